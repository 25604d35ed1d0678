"""The calibrated posterior: a logistic link from the latent output to the probability."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from ovarian_desktop.learning.arrays import Flags, Floats
from ovarian_desktop.learning.asymptotes import Asymptotes, fit_asymptotes
from ovarian_desktop.learning.kernels import Basis
from ovarian_desktop.learning.latent import Solution, Variance
from ovarian_desktop.learning.logistic_newton import posterior_mode

# The (mean, standard deviation) of each coefficient's prior. A latent output that estimates
# 2p − 1 has slope 2 at even odds; one that corrects log-odds, and log-odds themselves, have 1.
INTERCEPT = (0.0, 100.0)
LATENT_SLOPE = (2.0, 5.0)
CUBIC_SLOPE = (0.0, 1.0)
CORRECTION_SLOPE = (1.0, 0.5)
OFFSET_SLOPE = (1.0, 0.5)
LEAST_SLOPE = 0.01

INTERVAL_LEVEL = 0.95
"""How often an interval is meant to hold the true probability."""

# Both were set on simulated data, where the interval otherwise misses most extreme risks.
_SHAPE_ERROR = 0.25
_SHRINKAGE_CASES = 12


@dataclass(frozen=True, eq=False)
class Link:
    """log-odds = coefficients · [1, predictors]. No slope is negative."""

    coefficients: Floats
    covariance: Floats

    def __call__(self, predictors: Floats) -> Floats:
        log_odds: Floats = self.coefficients[0] + predictors @ self.coefficients[1:]
        return log_odds

    def variance(self, predictors: Floats) -> Floats:
        design = _with_intercept(predictors)
        variance: Floats = ((design @ self.covariance) * design).sum(axis=1)
        return variance


@dataclass(frozen=True, eq=False)
class CalibratedPosterior:
    """The link's predictors are the latent output, and then its cube or a hybrid's offset."""

    link: Link
    asymptotes: Asymptotes | None
    basis: Basis
    latent_variance: Variance
    """Of the terms of `basis`."""
    has_cubic_term: bool
    """An output that levels off near ±1, as an unpruned RBF's does, needs a link that steepens."""
    shrinkage: float
    """The share by which the link's linear term may be too small, because the cases are few."""
    shape_error: float
    """The relative error allowed for the link's shape, which more cases do not reduce."""
    level: float
    """Of the interval."""

    def log_odds(self, latent: Floats, offset: Floats | None) -> Floats:
        log_odds = self.link(_predictors(latent, offset, self.has_cubic_term))
        return self.asymptotes(log_odds) if self.asymptotes else log_odds

    def limits(
        self, latent: Floats, offset: Floats | None, latent_variance: Floats
    ) -> tuple[Floats, Floats]:
        """Of the log-odds, from the latent output's variance, the link's, and the allowances."""
        predictors = _predictors(latent, offset, self.has_cubic_term)
        linear = self.link.coefficients[1]
        cubic = self.link.coefficients[2] if self.has_cubic_term else 0
        slope = linear + 3 * cubic * latent.clip(-1, 1) ** 2
        variance = (
            (slope**2 + self.link.covariance[1, 1]) * latent_variance
            + self.link.variance(predictors)
            + (self.shape_error * linear * latent) ** 2
        )
        deviations = NormalDist().inv_cdf((1 + self.level) / 2)
        centre, margin = self.link(predictors), deviations * np.sqrt(variance)
        shortfall = self.shrinkage * linear * latent
        low, high = centre - margin + shortfall.clip(max=0), centre + margin + shortfall.clip(min=0)
        if self.asymptotes:
            return self.asymptotes(low, -deviations), self.asymptotes(high, deviations)
        return low, high


def calibrate(
    left_out: Floats,
    offset: Floats | None,
    y: Flags,
    weights: Floats,
    solution: Solution,
    has_cubic_term: bool,
) -> CalibratedPosterior:
    """From each case's leave-one-out output."""
    slopes = [LATENT_SLOPE] if offset is None else [CORRECTION_SLOPE, OFFSET_SLOPE]
    if has_cubic_term:
        slopes.append(CUBIC_SLOPE)
    predictors = _predictors(left_out, offset, has_cubic_term)
    link, asymptotes = fit_link(predictors, y, slopes, weights), None
    design, prior = _with_intercept(predictors), np.array([INTERCEPT, *slopes]).T
    if found := fit_asymptotes(design, _targets(y), weights, link.coefficients, prior, LEAST_SLOPE):
        link, asymptotes = Link(*found[:2]), found[2]
    rarer = int(min(y.sum(), (~y).sum()))
    return calibrated_posterior(link, solution, rarer, asymptotes, has_cubic_term)


def calibrated_posterior(
    link: Link,
    solution: Solution,
    rarer: int,
    asymptotes: Asymptotes | None = None,
    has_cubic_term: bool = False,
) -> CalibratedPosterior:
    """`rarer` is the number of cases in the smaller class."""
    return CalibratedPosterior(
        link=link,
        asymptotes=asymptotes,
        basis=solution.latent.basis,
        latent_variance=solution.variance,
        has_cubic_term=has_cubic_term,
        shrinkage=_SHRINKAGE_CASES / rarer,
        shape_error=_SHAPE_ERROR,
        level=INTERVAL_LEVEL,
    )


def _predictors(latent: Floats, offset: Floats | None, has_cubic_term: bool) -> Floats:
    second = latent.clip(-1, 1) ** 3 if has_cubic_term else offset
    return latent[:, None] if second is None else np.column_stack([latent, second])


def fit_link(
    predictors: Floats, y: Flags, slopes: list[tuple[float, float]], weights: Floats | float = 1
) -> Link:
    """Fit to (cases, predictors), with the prior of each predictor's slope in `slopes`."""
    design, targets = _with_intercept(predictors), _targets(y)
    mean, deviation = np.array([INTERCEPT, *slopes]).T.copy()
    coefficients, covariance = posterior_mode(design, targets, mean, deviation**-2, weights)
    held = np.zeros(len(mean), dtype=bool)
    # A negative slope would reverse its predictor: hold it just above 0, and refit the rest.
    while (falling := np.append(False, coefficients[1:] < LEAST_SLOPE / 2) & ~held).any():
        held |= falling
        mean[held], deviation[held] = LEAST_SLOPE, 1e-8
        coefficients, _ = posterior_mode(design, targets, mean, deviation**-2, weights)
    return Link(coefficients, covariance)


def _targets(y: Flags) -> Floats:
    """Platt's, a little short of 0 and 1, keep separable classes from giving certainty."""
    positives = int(y.sum())
    return np.where(y, 1 - 1 / (positives + 2), 1 / (len(y) - positives + 2))


def _with_intercept(predictors: Floats) -> Floats:
    return np.column_stack([np.ones(len(predictors)), predictors])
