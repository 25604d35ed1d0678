"""The default recipe's held-out log loss, against the single recipes that it chooses among.

On the outside sets it is the mean of thirty 3:1 splits (eight of the largest). On simulated
patients it is the mean of twelve training sets, tested on 5,000 other patients.
"""

from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedShuffleSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ovarian_desktop.cohorts.simulation import simulate
from ovarian_desktop.exam.findings import examine
from ovarian_desktop.exchange.tables.options import ImportOptions
from ovarian_desktop.learning.priors import expit
from ovarian_desktop.progress import silent
from ovarian_desktop.research.training.adoption import Adoption, adopt
from ovarian_desktop.research.training.cases import Source, assemble
from ovarian_desktop.research.training.exploration import explore
from ovarian_desktop.research.training.files import CaseFile
from ovarian_desktop.research.training.fitting import fit_recipe
from ovarian_desktop.research.training.inputs import eligible_cases, inputs_for
from ovarian_desktop.research.training.recipe import Recipe, settled
from ovarian_desktop.research.training.scoring import filled_risks
from ovarian_desktop.scores.adnex import adnex
from tests.benchmarks.harness import Row
from tests.conftest import SHARED

PRUNED_RBF = Recipe(kernel="rbf", hybrid=False)
SINGLE = {
    "pruned RBF": PRUNED_RBF,
    "linear": Recipe(kernel="linear", hybrid=False),
    "RBF hybrid": Recipe(kernel="rbf", hybrid=True),
    "linear hybrid": Recipe(kernel="linear", hybrid=True),
}
OUTSIDE = {
    "Soochow": ("soochow.csv", "TYPE", "0"),
    "ADNEX sample": ("adnex_sample.csv", "outcome5", "2,3,4,5"),
    "aSAH": ("asah.csv", "outcome", "Poor"),
    "Wisconsin": ("wisconsin_biopsy.csv", "class", "malignant"),
    "Ripley": ("ripley_train.csv", "y", "1"),
    "Pima": ("pima_train.csv", "y", "1"),
}


def outside(file, outcome, malignant):
    options = ImportOptions(outcome=outcome, malignant=malignant)
    return CaseFile(SHARED / "data" / file, options).read((), None, silent)[1]


def simulated(cases, seed):
    return assemble([Source("simulated", [examine(row) for row in simulate(cases, seed)])])


def as_adnex_says(cases, seed, shift=0):
    """The same exams, with outcomes drawn from ADNEX's risks after a shift of its log-odds."""
    rows = simulate(cases, seed)
    risks = expit([adnex(examine(row)).log_odds + shift for row in rows])
    drawn = np.random.default_rng([seed, 1]).random(cases) < risks
    outcomes = np.where(drawn, "malignant", "benign").tolist()
    findings = [examine(row | {"outcome": each}) for row, each in zip(rows, outcomes, strict=True)]
    return assemble([Source("simulated", findings)])


def prepared(cases, recipe):
    """The cases that `train` would use, and its way of fitting some of them."""
    data = explore(cases)
    recipe = settled(recipe, len(data.cases), data.has_adnex)
    names = inputs_for(recipe, data.columns)
    eligible = eligible_cases(data.cases, names, recipe, data.columns)
    return eligible, lambda training: fit_recipe(training.findings, names, recipe, silent)


def loss(model, test):
    return log_loss(test.malignant, filled_risks(model, test.findings))


def on_outside_set(name, cases):
    eligible, default = prepared(cases, Recipe())
    rbf = prepared(cases, PRUNED_RBF)[1]
    splits = StratifiedShuffleSplit(
        30 if len(eligible) < 1000 else 8, test_size=0.25, random_state=0
    )
    pairs = [map(eligible.take, each) for each in splits.split(eligible.used, eligible.malignant)]
    yield from compared(name, pairs, default, rbf)
    if name in ("Ripley", "Pima"):
        test = outside(f"{name.lower()}_test.csv", "y", "1")
        yield from compared(f"{name}, its own test set", [(eligible, test)], default, rbf)


def compared(name, pairs, default, rbf):
    losses = []
    for training, test in pairs:
        plain = rbf(training)
        X, held_out = (plain.design(each.findings, fill=True) for each in (training, test))
        logistic = make_pipeline(StandardScaler(), LogisticRegression()).fit(X, training.malignant)
        theirs = log_loss(test.malignant, logistic.predict_proba(held_out))
        losses.append([loss(default(training), test), loss(plain, test), theirs])
    ours, *others = np.mean(losses, axis=0)
    against = ("pruned RBF", "logistic regression")[int(np.argmin(others))]
    yield Row(f"Default recipe, {name}", ours, min(others), against, 1.02, "log loss")


def in_another_hospital():
    """Trained on Soochow's age and CA 125, and tested on the ADNEX sample."""
    soochow, test = (outside(*OUTSIDE[name]) for name in ("Soochow", "ADNEX sample"))
    (eligible, default), (_, rbf) = (
        prepared(soochow, replace(each, inputs=("Age", "L_CA125")))
        for each in (Recipe(), PRUNED_RBF)
    )
    name, benign = "Soochow to another hospital", test.take(np.flatnonzero(~test.malignant))
    yield from compared(name, [(eligible, test)], default, rbf)
    ours, theirs = (
        (filled_risks(fit(eligible), benign.findings) >= 0.1).sum() for fit in (default, rbf)
    )
    yield Row(f"{name}: referred", ours, theirs, "pruned RBF", unit=f"of {len(benign)} benign")


def where_adnex_is_right():
    """No model can beat ADNEX here, so this is what training costs with nothing to correct."""
    test = as_adnex_says(5000, 999)
    published = log_loss(test.malignant, [adnex(lesion).risk for lesion in test.findings])
    yield Row("ADNEX, where it is right", published, unit="log loss")
    for size in (140, 420, 1000):
        fits = (prepared(as_adnex_says(size, 100 + seed), Recipe()) for seed in range(12))
        ours = np.mean([loss(fit(cases), test) for cases, fit in fits])
        yield Row(f"Default recipe, {size:,} such patients", ours, unit="log loss")
    for shift in (0, -1, 1):
        clinics = (adopt(as_adnex_says(140, seed, shift), Adoption()).main for seed in range(60))
        passed = sum(set(each.checks.failed) == {"real-patients"} for each in clinics)
        yield Row(f"Recalibration passes, 140 cases, ADNEX off by {shift}", passed, unit="of 60")


def run():
    yield from where_adnex_is_right()
    if (SHARED / "data").is_dir():
        yield from in_another_hospital()
        for name, file in OUTSIDE.items():
            yield from on_outside_set(name, outside(*file))
    test = simulated(5000, 999)
    published = log_loss(test.malignant, [adnex(lesion).risk for lesion in test.findings])
    for size in (140, 420, 1000):
        samples = [simulated(size, 100 + seed) for seed in range(12)]
        means = {
            name: np.mean(
                [loss(fit(cases), test) for cases, fit in (prepared(s, recipe) for s in samples)]
            )
            for name, recipe in {"default": Recipe(), **SINGLE}.items()
        }
        ours, work = means.pop("default"), f"Default recipe, {size:,} simulated patients"
        best = min(means, key=means.get)
        yield Row(work, ours, published, "ADNEX", unit="log loss")
        yield Row(work, ours, means[best], f"the best, {best}", 1.03, "log loss")
