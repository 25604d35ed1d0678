"""ROC curves and the area under them (Lu et al., 4.4).

A higher score always means the outcome. A score that points the wrong way gets an area under 0.5.
scipy and scikit-learn take a second to load, so an area alone does without them.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from math import erfc, sqrt

import numpy as np
from numpy.typing import ArrayLike

from ovarian_desktop.evaluation.cases import Floats, require_both, scored
from ovarian_desktop.evaluation.intervals import Z95, Estimate, wald
from ovarian_desktop.refusal import Refusal

_FEWEST_FOR_DELONG = 20
_BOOTSTRAP_SAMPLES = 1000


@dataclass(frozen=True)
class AUC(Estimate):
    se: float


@dataclass(frozen=True)
class AUCDifference(Estimate):
    """The first score's area less the second's, with DeLong's two-sided test."""

    z: float
    p: float


@dataclass(frozen=True)
class ROC:
    false_positive_rate: Floats
    sensitivity: Floats
    area: float


def roc_curve(outcomes: ArrayLike, scores: ArrayLike) -> ROC:
    import sklearn.metrics

    y, values = scored(outcomes, scores)
    area = auc(y, values)
    false_positive_rate, sensitivity, _ = sklearn.metrics.roc_curve(y, values)
    return ROC(false_positive_rate, sensitivity, area)


def auc(outcomes: ArrayLike, scores: ArrayLike) -> float:
    """The chance that a positive case outscores a negative one, a tie counting half."""
    y, values = scored(outcomes, scores)
    require_both(y, 1, "An AUC")
    return float(share_below(values[y], values[~y]).mean())


def auc_estimate(outcomes: ArrayLike, scores: ArrayLike) -> AUC:
    """The area with DeLong's standard error, and his interval where it can be trusted.

    From a few cases of an outcome his variance is often far too small, and at an area of 1 it is
    zero. The interval is then Newcombe's.
    """
    positives, negatives = _placements(outcomes, scores)
    area, se = float(positives.mean()), _standard_error(positives, negatives)
    sizes = positives.size, negatives.size
    if area in (0, 1) or min(sizes) < _FEWEST_FOR_DELONG:
        return AUC(area, _newcombe_low(area, *sizes), 1 - _newcombe_low(1 - area, *sizes), se)
    interval = wald(area, se)
    return AUC(area, max(interval.low, 0.0), min(interval.high, 1.0), se)


def compare_aucs(outcomes: ArrayLike, first: ArrayLike, second: ArrayLike) -> AUCDifference:
    """DeLong's test of two scores on the same cases.

    Each case must appear once, and have been held out from fitting either score.
    """
    positives, negatives = (
        ours - theirs
        for ours, theirs in zip(
            _placements(outcomes, first), _placements(outcomes, second), strict=True
        )
    )
    difference, se = float(positives.mean()), _standard_error(positives, negatives)
    if se < 1e-12:
        if abs(difference) > 1e-12:
            raise Refusal("These two AUCs cannot be tested: their difference has no spread.")
        return AUCDifference(0.0, 0.0, 0.0, z=0.0, p=1.0)
    interval, z = wald(difference, se), difference / se
    low, high = max(interval.low, -1.0), min(interval.high, 1.0)
    return AUCDifference(difference, low, high, z, p=erfc(abs(z) / sqrt(2)))


def probability_of_best(
    outcomes: ArrayLike, scores: Mapping[str, ArrayLike], seed: int = 0
) -> dict[str, float]:
    """The share of bootstrap samples in which each score has the highest area.

    This is P₁ of Van Calster et al., 3.4. Each outcome is resampled on its own, so that a rare
    one is in every sample. Scores that tie for first place share it.
    """
    checked = [scored(outcomes, values) for values in scores.values()]
    y, table = checked[0][0], np.array([values for _, values in checked])
    require_both(y, 1, "An AUC")
    positives, negatives = table[:, y], table[:, ~y]
    rng, wins = np.random.default_rng(seed), np.zeros(len(table))
    for _ in range(_BOOTSTRAP_SAMPLES):
        drawn = (rng.choice(cases, cases.shape[1], axis=1) for cases in (positives, negatives))
        areas = np.array([share_below(*pair).mean() for pair in zip(*drawn, strict=True)])
        best = areas > areas.max() - 1e-12
        wins += best / best.sum()
    return dict(zip(scores, (wins / _BOOTSTRAP_SAMPLES).tolist(), strict=True))


def share_below(values: Floats, others: Floats) -> Floats:
    """For each value, the share of `others` under it, a tie counting half. O(n log n)."""
    ordered = np.sort(others)
    below = ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")
    return np.asarray(below / (2 * ordered.size))


def _placements(outcomes: ArrayLike, scores: ArrayLike) -> tuple[Floats, Floats]:
    """DeLong's components V₁₀ and V₀₁: how much of the other class each case is ranked right of."""
    y, values = scored(outcomes, scores)
    require_both(y, 2, "The standard error of an AUC")
    return share_below(values[y], values[~y]), 1 - share_below(values[~y], values[y])


def _standard_error(positives: Floats, negatives: Floats) -> float:
    return sqrt(positives.var(ddof=1) / positives.size + negatives.var(ddof=1) / negatives.size)


def _newcombe_low(area: float, positives: int, negatives: int) -> float:
    """The lowest true area θ that leaves the sample's within 1.96 standard errors.

    The variance at θ is Hanley and McNeil's, with both class sizes replaced by their mean.
    """
    from scipy import optimize

    def excess(true: float) -> float:
        pairs = ((positives + negatives) / 2 - 1) * ((1 - true) / (2 - true) + true / (1 + true))
        return area - true - Z95 * sqrt(true * (1 - true) * (1 + pairs) / (positives * negatives))

    # At an area of 1, θ = 1 is a root too.
    return float(optimize.brentq(excess, 0, min(area, 1 - 1e-14))) if area else 0.0
