"""The figures of docs/lssvm.md. None is a time, so they hold on any machine."""

from functools import cache
from itertools import product

import numpy as np
from scipy.optimize import minimize_scalar
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from ovarian_desktop.learning import fit_lssvm
from ovarian_desktop.learning.cases import WeightedCases, training_order
from ovarian_desktop.learning.solving import EXACT_CASES
from ovarian_desktop.learning.spectrum import Spectrum
from tests.benchmarks.harness import Row
from tests.conftest import SHARED
from tests.learning import datasets
from tests.learning.measures import coverage, pooled_calibration
from tests.learning.plain_lssvm import best_evidence, standardised

GENERATORS = (datasets.straight, datasets.curved, datasets.clinical)


def against_exhaustive(name, splits, search=best_evidence):
    """The exact evidence lost at the σ found, and what the best σ would do for new cases."""
    lost, losses = [], []
    for X, y, X_new, y_new in splits:
        rows, _ = training_order(X, y)
        model, (best, sigma) = fit_lssvm(X, y), search(X[rows], y[rows])
        rival = fit_lssvm(X, y, sigma=sigma)
        if len(X) > EXACT_CASES:
            lost.append(best - exact_evidence(X, y, model.sigma).log_evidence)
            rival = fit_lssvm(X, y, gamma=exact_evidence(X, y, sigma).gamma, sigma=sigma)
        else:
            lost.append(best - model.log_evidence)
        losses.append([log_loss(y_new, each.probability(X_new)) for each in (model, rival)])
    over, (ours, at_best) = sum(loss > 0.25 for loss in lost), np.mean(losses, axis=0)
    # A higher summit of the evidence is worth finding only if it predicts better.
    target = 0.25 if at_best < ours else None
    yield Row(
        f"Most evidence lost ({over} of {len(lost)} over): {name}", max(lost), target, unit=""
    )
    yield Row(f"Log loss: {name}", ours, at_best, "the best σ", 1.02, unit="")


def exact_evidence(X, y, sigma):
    return Spectrum.of_kernel(WeightedCases.labelled(standardised(X), y), sigma).evidence()


def coarse_search(X, y):
    """The plain equations would take many minutes on thousands of cases."""

    def cost(log_sigma):
        return -exact_evidence(X, y, np.exp(log_sigma)).log_evidence

    found = minimize_scalar(cost, bounds=(0.5, 3.5), options={"xatol": 0.05})
    return -found.fun, np.exp(found.x)


def drawn(sizes):
    for generate, (seed, cases) in product((*GENERATORS, datasets.patients), enumerate(sizes)):
        X, y, *_ = generate(cases + 2_000, 1_000 + seed)
        yield X[:cases], y[:cases], X[cases:], y[cases:]


def samples(X, y, repeats):
    for seed in range(1_000, 1_000 + repeats):
        order = np.random.default_rng(seed).permutation(len(y))
        train, test = np.split(order, [min(500, 2 * len(y) // 3)])
        yield X[train], y[train], X[test], y[test]


def width_search(real):
    yield from against_exhaustive("simulated, 30 to 100 cases", drawn([30, 60, 100] * 4))
    yield from against_exhaustive("simulated, 265 to 1,066", drawn([265] * 10 + [600, 1_066]))
    yield from against_exhaustive("simulated, 2,000", drawn([2_000]), coarse_search)
    for name, (X, y) in real.items():
        yield from against_exhaustive(name, samples(X, y, 12 if name == "Wisconsin" else 4))


def calibration_slopes(real):
    for name, (X, y) in real.items():
        ours, paper = (pooled_calibration(X, y, 20, posterior=p) for p in ("calibrated", "paper"))
        slope = ours.slope.value
        work = f"{name}: slope {slope:.2f} (paper's {paper.slope.value:.2f}), as a factor from 1"
        yield Row(work, max(slope, 1 / slope), 1.25, unit="")
        yield Row(f"{name}: log loss", ours.log_loss, unit="")
        yield Row(f"{name}: log loss of the paper's posterior", paper.log_loss, unit="")


@cache
def reference_model():
    """The cohort has no formula for its risk. A large model of 100,000 patients stands in."""
    steps = StandardScaler(), PolynomialFeatures(2), LogisticRegression(solver="newton-cholesky")
    return make_pipeline(*steps).fit(*datasets.patients(100_000, 0))


def patients(cases, seed):
    X, y = datasets.patients(cases, seed)
    return X, y, reference_model().predict_proba(X)[:, 1]


def interval_coverage():
    recipes = {"RBF": {}, "pruned RBF": {"prune": True}, "linear": {"kernel": "linear"}}
    for generate in (*GENERATORS, patients):
        for name, recipe in recipes.items():
            for cases, repeats in ((100, 50), (265, 50), (1_066, 15)):
                held = 100 * coverage(generate, cases, repeats, **recipe)
                yield Row(f"Coverage: {generate.__name__}, {name}, {cases:,} cases", held, unit="%")


def run():
    real = datasets.real_sets(SHARED) if SHARED.is_dir() else {}
    yield from calibration_slopes(real)
    yield from interval_coverage()
    yield from width_search(real)
