"""A floor and a ceiling for the link, for data in which some outcomes are simply wrong.

    p = floor + (ceiling − floor) × expit(link)

Without them the link flattens everywhere to allow for a few confident misses.
"""

from dataclasses import dataclass

import numpy as np

from ovarian_desktop.learning.arrays import Floats
from ovarian_desktop.learning.priors import expit

_PRIOR_RATE = 60.0
"""Of the exponential prior on the floor, and on one minus the ceiling."""
_LEAST_GAIN = 4.0
"""In log posterior. A floor rules out every lower risk, so it needs clear support."""
_LARGEST = 0.2


@dataclass(frozen=True)
class Asymptotes:
    floor: float
    ceiling: float
    floor_deviation: float
    ceiling_deviation: float

    def __call__(self, log_odds: Floats, deviations: float = 0) -> Floats:
        """The log-odds of p, with both asymptotes moved up by so many standard deviations."""
        floor = np.clip(self.floor + deviations * self.floor_deviation, 0, 0.5)
        ceiling = np.clip(self.ceiling + deviations * self.ceiling_deviation, 0.5, 1)
        with np.errstate(divide="ignore"):
            positive = np.logaddexp(np.log(floor), np.log(ceiling) + log_odds)
            negative = np.logaddexp(np.log(1 - floor), np.log(1 - ceiling) + log_odds)
        bounded: Floats = positive - negative
        return bounded


def fit_asymptotes(
    design: Floats, targets: Floats, weights: Floats, start: Floats, prior: Floats, least: float
) -> tuple[Floats, Floats, Asymptotes] | None:
    """The link's coefficients, their covariance and the asymptotes, if the data clearly want any.

    `start` is the coefficients without asymptotes, `prior` their means and standard deviations,
    and `least` the lowest slope.
    """
    mean, precision = prior[0], prior[1] ** -2

    def risks(point: Floats) -> tuple[Floats, Floats]:
        """p and its Jacobian, where `point` is the coefficients, the floor and 1 − the ceiling."""
        q, span = expit(design @ point[:-2]), 1 - point[-2:].sum()
        jacobian = np.column_stack([design * (span * q * (1 - q))[:, None], 1 - q, -q])
        return (point[-2] + span * q).clip(1e-12, 1 - 1e-12), jacobian

    def cost(point: Floats) -> tuple[float, Floats]:
        (p, jacobian), apart = risks(point), point[:-2] - mean
        loss = -weights @ (targets * np.log(p) + (1 - targets) * np.log1p(-p))
        gradient = (weights * (p - targets) / (p * (1 - p))) @ jacobian
        gradient += np.append(precision * apart, [_PRIOR_RATE] * 2)
        return float(loss + precision @ apart**2 / 2 + _PRIOR_RATE * point[-2:].sum()), gradient

    without, gradient = cost(np.append(start, [0, 0]))
    if gradient[-2:].min() >= 0:
        return None
    # Imported here because few fits come this far, and predicting needs numpy alone.
    from scipy.optimize import minimize

    bounds = [(None, None), *[(least, None)] * (len(start) - 1), *[(0, _LARGEST)] * 2]
    found = minimize(cost, np.append(start, [0.02, 0.02]), jac=True, bounds=bounds)
    if without - found.fun < _LEAST_GAIN:
        return None
    p, jacobian = risks(found.x)
    information = (jacobian.T * (weights / (p * (1 - p)))) @ jacobian
    covariance = np.linalg.inv(information + np.diag([*precision, *[_PRIOR_RATE**2] * 2]))
    floor, gap = found.x[-2:].tolist()
    asymptotes = Asymptotes(floor, 1 - gap, *np.sqrt(covariance.diagonal()[-2:]).tolist())
    return found.x[:-2], covariance[:-2, :-2], asymptotes
