"""The linear LS-SVM from sums over cases that are never brought together.

Round 1 gives `Sums`, and from their total the latent output, exactly as the pooled rows would.
Round 2 gives `link_sums`, and from their total one Newton step of the link.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ovarian_desktop.learning.arrays import Flags, Floats, Standardiser
from ovarian_desktop.learning.cases import WeightedCases
from ovarian_desktop.learning.classifier import LSSVM
from ovarian_desktop.learning.factor import linear_factor
from ovarian_desktop.learning.latent import Latent, Solution
from ovarian_desktop.learning.link import (
    CORRECTION_SLOPE,
    INTERCEPT,
    LATENT_SLOPE,
    LEAST_SLOPE,
    OFFSET_SLOPE,
    CalibratedPosterior,
    Link,
    calibrated_posterior,
)
from ovarian_desktop.learning.priors import expit, logit
from ovarian_desktop.learning.solving import solve_on_moments
from ovarian_desktop.learning.spectrum import Moments

_WEIGHT_STEP = 0.01
_GENTLER = 2 / 3
"""Fisher's log-odds are too steep for yes/no inputs, and from there Newton's step overshoots."""


@dataclass(frozen=True, eq=False)
class Sums:
    positives: int
    mean: Floats
    squares: Floats
    """About `mean`. Both are unweighted, and give the standardisation."""
    moments: Moments
    """Of the inputs in their own units."""

    @classmethod
    def of(cls, cases: WeightedCases, y: Flags) -> Self:
        X = cases.inputs
        moments = Moments.of(linear_factor(X.shape[1]), cases)
        return cls(int(y.sum()), X.mean(axis=0), len(X) * X.var(axis=0), moments)

    @classmethod
    def total(cls, parts: Sequence["Sums"]) -> Self:
        """Sums about the common mean are those within the parts plus those between them."""
        counts = np.array([each.moments.cases for each in parts])
        weights = np.array([each.moments.weight for each in parts])
        plain = np.array([each.mean for each in parts])
        weighted = np.array([each.moments.means for each in parts])
        mean, means = counts @ plain / counts.sum(), weights @ weighted / weights.sum()
        squares = sum(each.squares for each in parts) + counts @ (plain - mean) ** 2
        between = (weighted - means).T * weights @ (weighted - means)
        products = sum(each.moments.products for each in parts) + between
        moments = Moments(int(counts.sum()), float(weights.sum()), means, products)
        return cls(sum(each.positives for each in parts), mean, squares, moments)

    @property
    def deviation(self) -> Floats:
        return np.sqrt(self.squares / (self.moments.cases - 1))

    def columns(self, kept: list[int]) -> Self:
        moments = self.moments.columns(kept)
        return replace(self, mean=self.mean[kept], squares=self.squares[kept], moments=moments)


def correction_weights(offset: Floats) -> Floats:
    """p (1 − p), rounded: a sum that holds one case alone would otherwise spell out her offset."""
    return _WEIGHT_STEP * np.maximum(np.round(expit(offset) * expit(-offset) / _WEIGHT_STEP), 1)


def correction_cases(rows: Floats, y: Flags, weights: Floats) -> WeightedCases:
    """One Newton step of logistic regression from the offset in the last column."""
    return WeightedCases(rows, (y - expit(rows[:, -1])) / weights, weights)


def fit_sums(sums: Sums, rising: int | None, takes_offset: bool) -> LSSVM:
    """With the link that `with_link` starts from. The output never falls with column `rising`.

    An offset, in the last column, is fitted as an input too, which corrects its slope. That weight
    then moves from the latent output to the link.
    """
    raw, varies = sums.moments, sums.deviation > 1e-9 * np.abs(sums.mean)
    gain = np.divide(1, sums.deviation, out=np.zeros_like(sums.mean), where=varies)
    scale = np.append(gain, 1)
    means = (raw.means - np.append(sums.mean, 0)) * scale
    moments = replace(raw, means=means, products=raw.products * np.outer(scale, scale))
    solution, inputs = _solve(moments, None), gain.size - takes_offset
    latent, evidence = solution.latent, solution.evidence
    if rising is not None and latent.weights[rising] < 0:
        squares = np.where(np.arange(gain.size) == rising, 0, sums.squares)
        return fit_sums(replace(sums, squares=squares), None, takes_offset)

    prevalence = sums.positives / raw.cases
    if takes_offset:
        slope = max(latent.weights[-1] * gain[-1], LEAST_SLOPE - 1)
        start = np.array([0, 1, 1 + slope])
        # Given the offset's weight, the others have the variance of a fit without it.
        solution = _solve(moments.columns(list(range(inputs))), evidence.gamma)
        bias = float(latent.bias - slope * sums.mean[-1])
        latent = Latent(solution.latent.basis, latent.weights[:-1], bias)
    else:
        # Least squares on ±1 is Fisher's discriminant, whose log-odds follow from its misfit.
        slope = 2 * evidence.zeta
        middle = raw.means[-1] * evidence.misfit / raw.products[-1, -1]
        start = _GENTLER * np.array([logit(prevalence) - slope * middle, slope])
    link = Link(start, np.diag(_link_prior(start)[1] ** 2))
    return LSSVM(
        standardiser=Standardiser(sums.mean[:inputs], gain[:inputs]),
        function=latent,
        rising=None,
        probabilities=calibrated_posterior(
            link, solution, min(sums.positives, raw.cases - sums.positives)
        ),
        takes_offset=takes_offset,
        prevalence=prevalence,
        gamma=float(evidence.gamma),
        effective_parameters=evidence.effective_parameters,
        log_evidence=evidence.log_evidence,
        support_vectors=raw.cases,
    )


def link_sums(
    whole: LSSVM, others: LSSVM, centre: Floats, rows: Floats, y: Flags
) -> tuple[Floats, Floats]:
    """The gradient and information of `whole`'s link, on one site's outputs from the others' fit.

    Leaving a site out also moves the mean target away from its own, and the link would learn to
    reverse that. So the two fits are made to agree at `centre`, the weighted mean of all rows.
    """
    start, inputs = posterior_of(whole).link.coefficients, len(whole.standardiser.mean)
    at_centre = centre[None, :inputs]
    latent = others.latent(rows[:, :inputs]) + whole.latent(at_centre) - others.latent(at_centre)
    latent += (rows - centre)[:, inputs:] @ (posterior_of(others).link.coefficients - start)[2:]
    design = np.column_stack([np.ones(len(y)), latent, rows[:, inputs:]])
    p = expit(design @ start)
    return (p - y) @ design, design.T * (p * (1 - p)) @ design


def with_link(whole: LSSVM, gradient: Floats, information: Floats) -> LSSVM:
    """From the totals of `link_sums`."""
    posterior = posterior_of(whole)
    mean, deviation = _link_prior(start := posterior.link.coefficients)
    precision = information + np.diag(deviation**-2)
    pull = information @ start - gradient + mean * deviation**-2
    covariance = np.linalg.inv(precision).astype(np.float64)
    coefficients, held = covariance @ pull, np.zeros(start.size, dtype=bool)
    # A negative slope would reverse its predictor: hold it just above 0, and solve for the rest.
    while (falling := np.append(False, coefficients[1:] < LEAST_SLOPE / 2)).any():
        held |= falling
        coefficients[held] = LEAST_SLOPE
        rest = pull - precision[:, held] @ coefficients[held]
        coefficients[~held] = np.linalg.solve(precision[np.ix_(~held, ~held)], rest[~held])
    return replace(whole, probabilities=replace(posterior, link=Link(coefficients, covariance)))


def _link_prior(start: Floats) -> Floats:
    slopes = [CORRECTION_SLOPE, (start[2], OFFSET_SLOPE[1])] if start[2:].size else [LATENT_SLOPE]
    return np.array([INTERCEPT, *slopes]).T


def _solve(moments: Moments, gamma: float | None) -> Solution:
    inputs = len(moments.means) - 1
    no_cases = WeightedCases(np.empty((0, inputs)), np.empty(0), np.empty(0))
    return solve_on_moments(moments, linear_factor(inputs), gamma, no_cases)


def posterior_of(model: LSSVM) -> CalibratedPosterior:
    assert isinstance(model.probabilities, CalibratedPosterior)
    return model.probabilities
