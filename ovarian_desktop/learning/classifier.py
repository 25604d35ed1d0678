"""A fitted LS-SVM. Prediction needs numpy alone."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ovarian_desktop.learning.arrays import (
    Floats,
    Standardiser,
    checked_inputs,
    checked_offset,
    in_blocks,
)
from ovarian_desktop.learning.latent import Latent
from ovarian_desktop.learning.link import CalibratedPosterior
from ovarian_desktop.learning.paper_posterior import PaperPosterior
from ovarian_desktop.learning.priors import expit, logit, prior_shift
from ovarian_desktop.learning.rising import Rearrangement
from ovarian_desktop.refusal import Refusal

POSTERIORS = ("calibrated", "paper")


@dataclass(frozen=True, eq=False)
class LSSVM:
    """A fitted model. Every `X` is (cases, inputs), in the units it was trained on."""

    standardiser: Standardiser
    function: Latent
    rising: Rearrangement | None
    probabilities: CalibratedPosterior | PaperPosterior
    takes_offset: bool
    prevalence: float
    gamma: float
    effective_parameters: float
    log_evidence: float
    """Eq. 20 before any pruning, so that models of the same cases can be compared."""
    support_vectors: int
    """The cases with a support value: all that were fitted, unless some were pruned."""
    is_row_free: bool = False
    """It has been through `row_free`. Otherwise training rows can be read or solved from it."""
    left_out: Floats | None = None
    """Each training case's leave-one-out log-odds, under the calibrated posterior. Never stored."""

    @property
    def sigma(self) -> float | None:
        return self.function.basis.sigma

    @property
    def kernel(self) -> str:
        return "linear" if self.sigma is None else "rbf"

    @property
    def posterior(self) -> str:
        return "paper" if isinstance(self.probabilities, PaperPosterior) else "calibrated"

    def latent(self, X: ArrayLike) -> Floats:
        """The output near ±1 whose sign is eq. 4; in a hybrid, the correction to the offset."""
        return latent_output(self.function, self.rising, self._standardised(X))

    def log_odds(self, X: ArrayLike, offset: ArrayLike | None = None) -> Floats:
        """Of the positive class, at the training prevalence."""
        Z = self._standardised(X)
        offsets = self._offsets(offset, len(Z))
        posterior = self.probabilities
        if isinstance(posterior, CalibratedPosterior):
            return posterior.log_odds(latent_output(self.function, self.rising, Z), offsets)

        def ratio(rows: Floats) -> Floats:
            return posterior.log_likelihood_ratio(rows, self.function(rows))

        def rising_ratio(rows: Floats) -> Floats:
            return ratio(rows) if self.rising is None else self.rising.rearranged(ratio, rows)

        return in_blocks(rising_ratio, Z) + logit(self.prevalence)

    def probability(
        self, X: ArrayLike, prior: float | None = None, offset: ArrayLike | None = None
    ) -> Floats:
        """Of the positive class, where its prior is `prior` or else the training prevalence."""
        return expit(self.log_odds(X, offset) + self._shift(prior))

    def interval(
        self, X: ArrayLike, prior: float | None = None, offset: ArrayLike | None = None
    ) -> tuple[Floats, Floats]:
        """The lower and upper limits of `probability`, at the posterior's level."""
        _, low, high = expit(self.log_odds_and_limits(X, offset) + self._shift(prior))
        return low, high

    def log_odds_and_limits(self, X: ArrayLike, offset: ArrayLike | None = None) -> Floats:
        """(3, cases): `log_odds`, and their lower and upper limits."""
        posterior = self.probabilities
        if not isinstance(posterior, CalibratedPosterior):
            raise Refusal("The paper's posterior has no interval; the calibrated one has.")
        Z = self._standardised(X)
        offsets = self._offsets(offset, len(Z))
        latent = latent_output(self.function, self.rising, Z)
        variance = in_blocks(lambda rows: posterior.latent_variance(posterior.basis(rows)), Z)
        limits = posterior.limits(latent, offsets, variance)
        return np.array([posterior.log_odds(latent, offsets), *limits])

    def _standardised(self, X: ArrayLike) -> Floats:
        return self.standardiser(checked_inputs(X, len(self.standardiser.mean)))

    def _offsets(self, offset: ArrayLike | None, cases: int) -> Floats | None:
        if (offset is not None) != self.takes_offset:
            state = "needs the offset it was" if self.takes_offset else "takes no offset: none was"
            raise Refusal(f"This model {state} trained with.")
        return None if offset is None else checked_offset(offset, cases)

    def _shift(self, prior: float | None) -> float:
        return 0 if prior is None else prior_shift(self.prevalence, prior)


def latent_output(function: Latent, rising: Rearrangement | None, Z: Floats) -> Floats:
    """The latent output, rearranged where an RBF must rise. A linear one is fitted to rise."""
    sigma = function.basis.sigma
    if rising is None or sigma is None:
        return in_blocks(function, Z)
    return in_blocks(lambda rows: rising.rearranged_rbf(function, sigma, rows), Z)
