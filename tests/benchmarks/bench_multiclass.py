"""The second paper: input selection, the three classifiers, coupling and the whole study."""

from functools import partial
from itertools import combinations

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import make_classification
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LogisticRegression, RidgeClassifierCV
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from ovarian_desktop.learning.coupling import couple
from ovarian_desktop.learning.multiclass import METHODS, fit_multiclass
from ovarian_desktop.learning.rank_one import backward_rank_one, forward_rank_one
from ovarian_desktop.learning.relevance import rank_by_relevance
from tests.benchmarks.harness import Row, seconds
from tests.conftest import SHARED


def selection(cases):
    X, y = make_classification(cases, 36, n_informative=8, weights=[0.75], random_state=0)
    size = f"36 inputs, {cases:,} cases"
    peer = SequentialFeatureSelector(RidgeClassifierCV(), n_features_to_select=8)
    yield Row(
        f"Rank-one selection, 8 of {size}",
        seconds(lambda: forward_rank_one(X, y, 8)),
        seconds(lambda: peer.fit(X, y), repeats=1) if cases == 754 else None,
        "SequentialFeatureSelector around RidgeClassifierCV",
        at_most=1 / 50,
    )
    yield Row(f"Backward rank-one selection, {size}", seconds(lambda: backward_rank_one(X, y), 1))
    for kernel in ("linear", "rbf"):
        yield Row(f"ARD, {kernel}, {size}", seconds(partial(rank_by_relevance, X, y, kernel), 1))


def classifiers(cases):
    X, labels = make_classification(
        cases, 11, n_informative=6, n_classes=4, weights=[0.75, 0.16, 0.05], random_state=0
    )
    for kernel in ("linear", "rbf"):
        for method in METHODS:
            fit = partial(fit_multiclass, X, labels, method, kernel)
            yield Row(f"{method}, {kernel}, 11 inputs, {cases:,} cases", seconds(fit, repeats=1))


def cardiotocography():
    table = np.loadtxt(SHARED / "data" / "cardiotocography.csv", delimiter=",", skiprows=1)
    X, states = table[:, :21], table[:, -1]

    def ours(*recipe, **options):
        return lambda X, labels: fit_multiclass(X, labels, *recipe, **options).probabilities

    def peer(model):
        return lambda X, labels: make_pipeline(StandardScaler(), model).fit(X, labels).predict_proba

    fits = {f"{m}, {kernel}": ours(m, kernel) for kernel in ("linear", "rbf") for m in METHODS}
    fits["lssvm-pc, linear, pruned"] = ours("lssvm-pc", prune=True)
    fits["LogisticRegression"] = peer(LogisticRegression(max_iter=1000))
    fits["calibrated SVC"] = peer(CalibratedClassifierCV(SVC()))
    for name, fit in fits.items():
        held_out = np.empty((len(X), 3))
        for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(X, states):
            held_out[test] = fit(X[train], states[train])(X[test])
        aucs = roc_auc_score(states, held_out, multi_class="ovr", average=None).round(3)
        work = f"Cardiotocography, {name}: AUCs {aucs}, log loss"
        yield Row(work, log_loss(states, held_out), unit="")


def run():
    for cases in (754, 7540):
        yield from selection(cases)
        yield from classifiers(cases)
    rng = np.random.default_rng(0)
    log_odds = {pair: rng.normal(size=100_000) for pair in combinations(range(4), 2)}
    yield Row("Coupling four classes, 100,000 rows", seconds(lambda: couple(log_odds)))
    if SHARED.is_dir():
        yield from cardiotocography()
