"""Logistic regression with a Gaussian prior on a few coefficients, by Newton's method."""

import numpy as np

from ovarian_desktop.learning.arrays import Floats
from ovarian_desktop.learning.priors import expit


def posterior_mode(
    design: Floats,
    targets: Floats,
    mean: Floats,
    precision: Floats,
    weights: Floats | float = 1,
    offset: Floats | float = 0,
) -> tuple[Floats, Floats]:
    """The most probable coefficients, and Laplace's covariance about them.

    `targets` lie from 0 to 1. Each coefficient has its own prior `mean` and `precision`.
    """

    def cost(coefficients: Floats) -> float:
        log_odds = design @ coefficients + offset
        misfit = (weights * (np.logaddexp(0, log_odds) - targets * log_odds)).sum()
        return float(misfit + precision @ (coefficients - mean) ** 2 / 2)

    coefficients, current = mean, cost(mean)
    for _ in range(100):
        p = expit(design @ coefficients + offset)
        gradient = (weights * (p - targets)) @ design + precision * (coefficients - mean)
        covariance = np.linalg.inv(
            (design.T * (weights * p * (1 - p))) @ design + np.diag(precision)
        )
        step = covariance @ gradient
        if gradient @ step < 1e-9:
            break
        while (trial := cost(coefficients - step)) > current:
            step /= 2
        coefficients, current = coefficients - step, trial
    return coefficients - step, covariance.astype(np.float64)
