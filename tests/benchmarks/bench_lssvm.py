"""Fitting and predicting, against neo-ls-svm and scikit-learn. Needs the `benchmark` extra."""

import tracemalloc
import warnings
from functools import partial

import numpy as np
from neo_ls_svm import NeoLSSVM
from sklearn.datasets import make_classification
from sklearn.metrics import log_loss

from ovarian_desktop.exam.variables import MODEL1
from ovarian_desktop.learning import fit_lssvm
from ovarian_desktop.learning.threads import one_thread
from tests.benchmarks.gaussian_process import fit_gaussian_process
from tests.benchmarks.harness import Row, seconds
from tests.conftest import SHARED
from tests.learning import datasets

HELD_OUT = 4_000
SEED = 2003
SPEED_UPS = {30: 2, 100: 2, 265: 3, 500: 2, 1_066: 6, 2_000: 2, 3_000: 2, 10_000: 6}
"""By the number of cases, how many times as fast as the fastest peer a fit must be."""

GENERATORS = {
    "straight": datasets.straight,
    "curved": datasets.curved,
    "clinical": datasets.clinical,
    "simulated patients": partial(datasets.patients, inputs=(*MODEL1, "Age")),
}


def fit_neo(X, y):
    with warnings.catch_warnings(action="ignore"):
        return NeoLSSVM().fit(X, y)


def at_its_best(fit, repeats):
    """A peer is faster on one BLAS thread at some sizes, and on all of them at others."""
    with one_thread():
        alone = seconds(fit, repeats)
    return min(alone, seconds(fit, repeats))


def against_peers(name, X, y, X_new, y_new, speed_up):
    work = f"{name}, {len(X):,} × {X.shape[1]}"
    repeats = 5 if len(X) < 2_000 else 2
    peers = {"neo-ls-svm": at_its_best(lambda: fit_neo(X, y), repeats)}
    if len(X) < 2_000:  # Beyond that the Gaussian process takes minutes, and gigabytes.
        peers["GaussianProcessRegressor"] = at_its_best(
            lambda: fit_gaussian_process(X, y), 5 if len(X) < 500 else 1
        )
    fastest = min(peers, key=peers.get)
    ours = seconds(lambda: fit_lssvm(X, y), 2 * repeats)
    yield Row(f"RBF fit: {work}", ours, peers[fastest], fastest, 1 / speed_up)
    yield held_out_loss(work, X, y, X_new, y_new)


def held_out_loss(work, X, y, X_new, y_new):
    # The peer gives some cases exactly 0 or 1. Clipping spares it an infinite loss.
    theirs = log_loss(y_new, fit_neo(X, y).predict_proba(X_new)[:, 1].clip(0.001, 0.999))
    loss = log_loss(y_new, fit_lssvm(X, y).probability(X_new))
    return Row(f"Held-out log loss: {work}", loss, theirs, "neo-ls-svm", 1.02, unit="")


def real_sets():
    if not SHARED.is_dir():
        return
    for name, (X, y) in datasets.real_sets(SHARED).items():
        order = np.random.default_rng(SEED).permutation(len(y))
        train, test = np.split(order, [1_066 if len(y) > 2_000 else min(265, 2 * len(y) // 3)])
        speed_up = SPEED_UPS[1_066 if len(train) > 265 else 265]
        yield from against_peers(name, X[train], y[train], X[test], y[test], speed_up)


def wrong_labels():
    """Four kinds of overlapping classes, and four of scikit-learn's well separated clusters."""
    for cases in (3_000, 10_000):
        drawn = {name: generate(cases + 10_000, SEED)[:2] for name, generate in GENERATORS.items()}
        for seed, (inputs, informative) in enumerate([(10, 5), (11, 6), (12, 8), (20, 8)], SEED):
            X, y = make_classification(
                cases + 10_000, inputs, n_informative=informative, flip_y=0, random_state=seed
            )
            drawn[f"clusters in {inputs} inputs"] = X, y > 0
        for name, (X, y) in drawn.items():
            (X, X_new), (y, y_new) = (
                np.split(each, [cases]) for each in (X, datasets.with_random_labels(y, SEED))
            )
            yield held_out_loss(f"{name}, {cases:,} cases, 8% of labels random", X, y, X_new, y_new)


def growth():
    X, y, _ = datasets.curved(100_000, SEED)
    tenth = seconds(lambda: fit_lssvm(X[:10_000], y[:10_000]), 3)
    whole = seconds(lambda: fit_lssvm(X, y), 1)
    yield Row("RBF fit: curved, 100,000 × 11", whole, tenth, "10,000 cases", 12)
    tracemalloc.start()
    fit_lssvm(X, y)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    yield Row("Its arrays at their peak", peak / 1e6, 2_000, unit="MB")


def prediction():
    X, y = datasets.patients(5_000, SEED)
    small, large = fit_lssvm(X[:425], y[:425], rising=0), fit_lssvm(X, y, rising=0)

    def with_interval(model, rows):
        return seconds(lambda: (model.probability(rows), model.interval(rows)))

    many = np.tile(X, (20, 1))
    yield Row("Risk and interval: 100,000 rows, 425-case model", with_interval(small, many))
    yield Row("Risk and interval: 2 rows, 5,000-case model", with_interval(large, X[:2]))
    yield Row("Log-odds: 1,024 rows, 5,000-case model", seconds(lambda: large.log_odds(X[:1_024])))


def run():
    for cases, speed_up in SPEED_UPS.items():
        for name, generate in GENERATORS.items():
            X, y, *_ = generate(cases + HELD_OUT, SEED)
            yield from against_peers(name, X[:cases], y[:cases], X[cases:], y[cases:], speed_up)
    yield from real_sets()
    yield from wrong_labels()
    yield from growth()
    yield from prediction()
