"""Whether predicted risks come true at the predicted rate."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import optimize, special

from ovarian_desktop.evaluation.cases import Flags, Floats, require_both, with_risks
from ovarian_desktop.evaluation.intervals import Estimate, wald, wilson

# A risk of exactly 0 or 1 has no log-odds, and would let one case decide every figure.
_NEAREST_TO_CERTAIN = 1e-12
_LEAST_SPREAD = 0.01
"""Of the log-odds. Risks closer together than this would get a slope in the thousands."""
_MOST_GROUPS = 10
_CASES_PER_GROUP = 20
_LEAST_EXPECTED = 2
_SPAN = 0.75


@dataclass(frozen=True)
class RiskGroup:
    """Cases of similar predicted risk."""

    predicted: float
    observed: Estimate
    cases: int


@dataclass(frozen=True)
class Calibration:
    slope: Estimate | None
    """Ideally 1; under 1 the risks are too extreme. None where no finite slope exists: the risks
    are all but the same, or separate the outcomes completely."""
    intercept: Estimate
    """With the slope held at 1. Ideally 0; above 0 the risks are too low on the whole."""
    brier: float
    log_loss: float
    groups: tuple[RiskGroup, ...]
    curve: tuple[tuple[float, float], ...]
    """Predicted risk and smoothed observed share, over the middle 98% of the risks."""


def calibration(outcomes: ArrayLike, risks: ArrayLike) -> Calibration:
    y, values = with_risks(outcomes, risks)
    require_both(y, 1, "Calibration")
    log_odds = log_odds_of(values)
    along = np.linspace(np.quantile(values, 0.01), np.quantile(values, 0.99), 30)
    return Calibration(
        slope=_slope(y, log_odds),
        intercept=_intercept(y, log_odds),
        brier=float(np.mean((values - y) ** 2)),
        log_loss=_log_loss(y, log_odds),
        groups=tuple(_groups(y, values)),
        curve=tuple((risk, _smoothed(y, values, risk)) for risk in along.tolist()),
    )


def slope_and_intercept(outcomes: ArrayLike, risks: ArrayLike) -> tuple[Estimate | None, Estimate]:
    """As in `calibration`, without the cost of its curve."""
    y, values = with_risks(outcomes, risks)
    return _slope(y, log_odds_of(values)), _intercept(y, log_odds_of(values))


def log_odds_of(risks: Floats) -> Floats:
    return np.asarray(special.logit(risks.clip(_NEAREST_TO_CERTAIN, 1 - _NEAREST_TO_CERTAIN)))


def _log_loss(y: Flags, log_odds: Floats) -> float:
    return float(-special.log_expit(np.where(y, log_odds, -log_odds)).mean())


def _shift(y: Flags, log_odds: Floats) -> float:
    """What to add to every log-odds for the expected count to equal the observed one."""
    overall = special.logit(y.mean())
    return float(
        optimize.brentq(
            lambda shift: special.expit(log_odds + shift).mean() - y.mean(),
            overall - log_odds.max() - 1,
            overall - log_odds.min() + 1,
        )
    )


def _weights(log_odds: Floats) -> Floats:
    """Each case's Fisher information, p(1 − p)."""
    return np.asarray(special.expit(log_odds) * special.expit(-log_odds))


def _intercept(y: Flags, log_odds: Floats) -> Estimate:
    shift = _shift(y, log_odds)
    return wald(shift, _weights(log_odds + shift).sum() ** -0.5)


def _slope(y: Flags, log_odds: Floats) -> Estimate | None:
    """The logistic regression of the outcome on the log-odds, as the root of its profile score.

    Bracketing cannot fail to converge, where Newton's steps do on nearly separated outcomes.
    """
    positives, negatives = log_odds[y], log_odds[~y]
    overlap = min(positives.max() - negatives.min(), negatives.max() - positives.min())
    if overlap < 1e-9 or np.ptp(log_odds) < _LEAST_SPREAD:
        return None
    centred = log_odds - log_odds.mean()

    def fitted(slope: float) -> Floats:
        return np.asarray(slope * centred + _shift(y, slope * centred))

    def score(slope: float) -> float:
        return float(centred @ (y - special.expit(fitted(slope))))

    reach = 2.0
    while score(reach) > 0 or score(-reach) < 0:
        reach *= 4
    slope = optimize.brentq(score, -reach, reach, xtol=1e-10)
    weights = _weights(fitted(slope))
    information = weights @ (centred - np.average(centred, weights=weights)) ** 2
    return wald(slope, information**-0.5)


def _groups(y: Flags, risks: Floats) -> Iterator[RiskGroup]:
    """Up to ten, joined until each expects a few cases of either outcome: fewer show only noise.

    Equal risks share a group, so the order of rows is immaterial.
    """

    def expects_enough(members: Flags) -> bool:
        return bool(min(risks[members].sum(), (1 - risks[members]).sum()) >= _LEAST_EXPECTED)

    count = min(max(y.size // _CASES_PER_GROUP, 2), _MOST_GROUPS)
    part = np.sort(risks).searchsorted(risks) * count // y.size
    first = 0
    for last in np.unique(part):
        members, rest = (first <= part) & (part <= last), part > last
        if not rest.any() or (expects_enough(members) and expects_enough(rest)):
            observed = wilson(int(y[members].sum()), int(members.sum()))
            yield RiskGroup(float(risks[members].mean()), observed, int(members.sum()))
            first = last + 1


def _smoothed(y: Flags, risks: Floats, risk: float) -> float:
    """Loess: a line through the nearest `_SPAN` of the cases, with tricube weights, at `risk`."""
    distances = np.abs(risks - risk)
    # Slightly wider, so that cases which tie at the edge keep some weight.
    reach = np.quantile(distances, _SPAN, method="inverted_cdf") * 1.001 + 1e-12
    weights = (1 - np.minimum(distances / reach, 1) ** 3) ** 3
    weights /= weights.sum()
    centre = weights @ risks
    slope = weights @ ((risks - centre) * y) / (weights @ (risks - centre) ** 2 + 1e-15)
    return float(np.clip(weights @ y + slope * (risk - centre), 0, 1))
