"""One figure from several centres' own, by a random-effects meta-analysis."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import optimize, special

from ovarian_desktop.evaluation.discrimination import AUC
from ovarian_desktop.evaluation.intervals import Z95, Estimate, wald

_HIGHEST_AUC = 0.999


@dataclass(frozen=True)
class RandomEffects(Estimate):
    """The mean over centres, with Wald's interval."""

    tau: float
    """The standard deviation between centres, on the scale of the analysis."""
    i_squared: float
    """The share of the variation that chance does not explain."""


def random_effects(values: ArrayLike, errors: ArrayLike) -> RandomEffects:
    """τ² by restricted maximum likelihood, and I² as Higgins and Thompson define it from τ²."""
    y, variances = np.asarray(values, dtype=float), np.square(np.asarray(errors, dtype=float))

    def score(between: float) -> float:
        w = 1 / (variances + between)
        return float(w**2 @ (y - w @ y / w.sum()) ** 2 - w.sum() + w @ w / w.sum())

    most = 4 * (np.ptp(y) ** 2 + variances.max())
    between = optimize.brentq(score, 0, most, xtol=1e-14) if score(0) > 0 else 0
    fixed, w = 1 / variances, 1 / (variances + between)
    typical = (y.size - 1) * fixed.sum() / (fixed.sum() ** 2 - fixed @ fixed)
    mean = wald(w @ y / w.sum(), w.sum() ** -0.5)
    share = float(between / (between + typical))
    return RandomEffects(mean.value, mean.low, mean.high, float(np.sqrt(between)), share)


def across_centres(estimates: Sequence[Estimate | None]) -> RandomEffects | None:
    """Of the centres that have the figure, if two do. AUCs are combined as logits."""
    found = [each for each in estimates if each and each.high > each.low]
    if len(found) < 2:
        return None
    if len(areas := [each for each in found if isinstance(each, AUC)]) < len(found):
        errors = [(each.high - each.low) / (2 * Z95) for each in found]
        return random_effects([each.value for each in found], errors)
    logits = random_effects(*np.transpose(list(map(_logit_and_error, areas))))
    value, low, high = special.expit([logits.value, logits.low, logits.high]).tolist()
    return RandomEffects(value, low, high, logits.tau, logits.i_squared)


def _logit_and_error(area: AUC) -> tuple[float, float]:
    value = float(np.clip(area.value, 1 - _HIGHEST_AUC, _HIGHEST_AUC))
    if value == area.value and area.se:
        return special.logit(value), area.se / (value * (1 - value))
    # A perfect ranking has no logit and no variance, but it has an interval.
    return special.logit(value), (area.high - area.low) / (2 * Z95 * value * (1 - value))
