"""What it costs that a model holds no training row: the figures of docs/model-files.md."""

from functools import partial

import numpy as np
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedShuffleSplit

from ovarian_desktop.learning import fit_lssvm
from ovarian_desktop.learning.row_free import row_free
from tests.benchmarks.bench_lssvm_accuracy import patients
from tests.benchmarks.harness import Row, seconds
from tests.conftest import SHARED
from tests.learning import datasets

RECIPES = {"RBF": {}, "pruned RBF": {"prune": True}}
"""A linear model's risks do not change at all."""


def held_out_loss(name, X, y):
    splits = list(StratifiedShuffleSplit(10, test_size=1 / 3, random_state=2).split(X, y))
    for recipe, options in RECIPES.items():
        losses = []
        for train, test in splits:
            exact = fit_lssvm(X[train], y[train], **options)
            models = row_free(exact, X[train]), exact
            losses.append([log_loss(y[test], each.probability(X[test])) for each in models])
        yield Row(f"Log loss: {name}, {recipe}", *np.mean(losses, axis=0), "exact", 1.02, unit="")


def interval_misses():
    for recipe, options in (RECIPES | {"linear": {"kernel": "linear"}}).items():
        for cases in (100, 265):
            missed = []
            for seed in range(1_000, 1_050):
                X, y, risk = (np.split(each, [cases]) for each in patients(cases + 500, seed))
                exact = fit_lssvm(X[0], y[0], rising=0, **options)
                limits = (each.interval(X[1]) for each in (row_free(exact, X[0]), exact))
                missed.append([np.mean((risk[1] < low) | (risk[1] > high)) for low, high in limits])
            work = f"Risks outside the interval: {cases} simulated patients, {recipe}"
            yield Row(work, *100 * np.mean(missed, axis=0), "exact", 1.5, unit="%")


def times():
    for cases in (420, 4_200, 42_000):
        X, y = datasets.patients(cases, 1)
        fit = partial(fit_lssvm, X, y, rising=0)
        ours = seconds(partial(row_free, fit(), X), 3)
        yield Row(f"Restating an RBF of {cases:,} cases", ours, seconds(fit, 3), "its fit", 3)


def real_sets():
    if not SHARED.is_dir():
        return {}
    masses, bleeds = (
        np.genfromtxt(SHARED / "data" / name, None, delimiter=",", names=True, encoding="utf-8")
        for name in ("adnex_sample.csv", "asah.csv")
    )
    findings = [masses[name] for name in masses.dtype.names[:12] if name != "ca125"]
    markers = [bleeds[name] for name in ("age", "wfns", "s100b", "ndka")]
    return datasets.real_sets(SHARED) | {
        "ADNEX sample": (np.c_[*findings, np.log(masses["ca125"])], masses["outcome5"] > 1),
        "aSAH": (np.column_stack(markers), bleeds["outcome"] == "Poor"),
    }


def run():
    for name, (X, y) in real_sets().items():
        yield from held_out_loss(name, X, y)
    yield from held_out_loss("630 simulated patients", *datasets.patients(630, 1))
    yield from interval_misses()
    yield from times()
