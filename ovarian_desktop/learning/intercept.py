"""Recalibration in the large: one shift of a model's log-odds, shrunk towards none."""

from dataclasses import dataclass

import numpy as np

from ovarian_desktop.learning.arrays import Flags, Floats
from ovarian_desktop.learning.logistic_newton import posterior_mode

PRIOR_DEVIATION = 0.75
"""Of the shift. The prior expects a clinic's odds to lie within a factor of four of the model's."""


@dataclass(frozen=True)
class Recalibration:
    shift: float
    deviation: float
    """The shift's posterior standard deviation."""
    cases: int
    prevalence: float


def fit_intercept(log_odds: Floats, y: Flags) -> Recalibration:
    """The posterior mode of a in logit p = a + `log_odds`, where a ~ N(0, PRIOR_DEVIATION²)."""
    design, precision = np.ones((len(y), 1)), np.array([PRIOR_DEVIATION**-2])
    shift, variance = posterior_mode(
        design, y.astype(float), np.zeros(1), precision, offset=log_odds
    )
    return Recalibration(shift.item(), variance.item() ** 0.5, len(y), float(y.mean()))
