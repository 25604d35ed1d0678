"""The design of a classifier (section 3.2): standardise, tune, prune, and fit the posterior."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ovarian_desktop.learning.arrays import (
    Flags,
    Floats,
    Indices,
    Standardiser,
    checked_offset,
    checked_outcomes,
    checked_training_inputs,
    in_blocks,
)
from ovarian_desktop.learning.cases import WeightedCases, training_order
from ovarian_desktop.learning.classifier import LSSVM, POSTERIORS, latent_output
from ovarian_desktop.learning.kernels import check_kernel
from ovarian_desktop.learning.latent import Solution
from ovarian_desktop.learning.link import OFFSET_SLOPE, CalibratedPosterior, calibrate, fit_link
from ovarian_desktop.learning.paper_posterior import PaperPosterior, fit_paper_posterior
from ovarian_desktop.learning.priors import expit
from ovarian_desktop.learning.pruning import pruned
from ovarian_desktop.learning.rising import Rearrangement
from ovarian_desktop.learning.solving import solve, tune, tuned_latent
from ovarian_desktop.learning.threads import one_thread
from ovarian_desktop.refusal import Refusal

_LEAST_WEIGHT = 0.01
"""Bounds the target of a case that the offset gets badly wrong, which would inflate the noise."""


@dataclass(frozen=True)
class FitOptions:
    """The options of `fit_lssvm`."""

    kernel: str
    gamma: float | None
    sigma: float | None
    prune: bool
    posterior: str
    rising: int | None

    def check(self, inputs: int, has_offset: bool) -> None:
        check_kernel(self.kernel)
        if self.posterior not in POSTERIORS:
            raise Refusal(
                f"The posterior must be {' or '.join(POSTERIORS)}, not {self.posterior!r}."
            )
        for name, value, least in (("gamma", self.gamma, 1e-10), ("sigma", self.sigma, 1e-4)):
            if value is not None and not least <= value <= 1e10:
                raise Refusal(f"{name} must be positive, from {least:g} to 1e10, not {value}.")
        if self.rising is not None and self.rising not in range(inputs):
            raise Refusal(f"rising must be a column from 0 to {inputs - 1}, not {self.rising}.")
        if has_offset and (self.prune or self.posterior == "paper"):
            raise Refusal("A model with an offset cannot be pruned or use the paper's posterior.")

    def tune(self, cases: WeightedCases, near: float | None = None) -> Solution:
        return tune(cases, self.kernel, self.gamma, self.sigma, near)


def fit(X: ArrayLike, y: ArrayLike, offset: ArrayLike | None, options: FitOptions) -> LSSVM:
    table = checked_training_inputs(X)
    outcomes = checked_outcomes(y, len(table))
    options.check(table.shape[1], offset is not None)
    offsets = None if offset is None else checked_offset(offset, len(table))
    known = table if offsets is None else np.column_stack([table, offsets])
    rows, copies = training_order(known, outcomes, drop_copies=options.gamma is None)
    table, offsets = table[rows], None if offsets is None else offsets[rows]
    with one_thread():
        model = _fit(table, outcomes[rows], copies, offsets, options)
    if model.left_out is None:
        return model
    every_row, _ = training_order(known, outcomes, drop_copies=False)
    return replace(model, left_out=np.repeat(model.left_out, copies)[every_row.argsort()])


def fit_latent(X: Floats, y: Flags, kernel: str) -> Callable[[Floats], Floats]:
    """The latent output of a default fit. It ranks cases, and saves fitting the link."""
    rows, _ = training_order(X, y)
    X, y = np.asfortranarray(X[rows]), y[rows]  # Sums down a few columns are faster so.
    standardiser = Standardiser.of(X)
    latent = tuned_latent(WeightedCases.labelled(standardiser(X), y), kernel)
    return lambda new: in_blocks(latent, standardiser(new))


def _fit(X: Floats, y: Flags, copies: Indices, offset: Floats | None, options: FitOptions) -> LSSVM:
    standardiser = Standardiser.of(X)
    Z = standardiser(X)
    cases = WeightedCases.labelled(Z, y) if offset is None else _residual_cases(Z, y, offset)
    whole = options.tune(cases)
    solution, kept = whole, np.arange(len(y))
    if options.prune:
        solution, kept = pruned(cases, whole, options.tune)

    rising = None
    if options.rising is not None and standardiser.gain[options.rising] > 0:
        trend = solution if options.kernel == "linear" else solve(cases, None, None)
        if trend.latent.weights[options.rising] < 0:
            # The fitted trend is negative, so drop the column: rearranging would reverse it.
            without = X.copy()
            without[:, options.rising] = 0
            return _fit(without, y, copies, offset, options)
        rising = Rearrangement.over(Z, options.rising)

    probabilities: CalibratedPosterior | PaperPosterior
    log_odds = None
    if options.posterior == "paper":
        probabilities = _paper_posterior(cases, y, solution)
    else:
        left_out = _left_out(cases, solution, kept, rising)
        has_cubic_term = options.kernel == "rbf" and len(kept) == len(y) and offset is None
        # Dropped copies still weigh in the link, which must hold at the prevalence of all rows.
        weights = copies / copies.mean()
        probabilities = calibrate(left_out, offset, y, weights, solution, has_cubic_term)
        log_odds = probabilities.log_odds(left_out, offset)
    return LSSVM(
        standardiser=standardiser,
        function=solution.latent,
        rising=rising,
        probabilities=probabilities,
        takes_offset=offset is not None,
        prevalence=float(copies @ y / copies.sum()),
        gamma=float(solution.evidence.gamma),
        effective_parameters=solution.evidence.effective_parameters,
        log_evidence=whole.evidence.log_evidence,
        support_vectors=len(kept),
        left_out=log_odds,
    )


def _residual_cases(Z: Floats, y: Flags, offset: Floats) -> WeightedCases:
    """One Newton step of kernel logistic regression from the recalibrated offset.

    That step is a weighted LS-SVM whose output is a correction in log-odds. Where the inputs add
    nothing, the evidence takes γ, and the correction with it, to 0.
    """
    p = expit(fit_link(offset[:, None], y, [OFFSET_SLOPE])(offset[:, None]))
    weights = np.maximum(p * (1 - p), _LEAST_WEIGHT)
    return WeightedCases(Z, (y - p) / weights, weights)


def _paper_posterior(cases: WeightedCases, y: Flags, solution: Solution) -> PaperPosterior:
    whole, outputs = solution, solution.fitted
    if len(outputs) < len(cases):
        whole = solve(cases, solution.evidence.gamma, solution.latent.basis.sigma)
        outputs = in_blocks(solution.latent, cases.inputs)
    return fit_paper_posterior(whole, cases.inputs, y, outputs)


def _left_out(
    cases: WeightedCases, solution: Solution, kept: Indices, rising: Rearrangement | None
) -> Floats:
    """Each case's output as a new patient would get it. A pruned case is left out already."""
    fitted = cases.rows(kept)
    if rising is None and len(kept) == len(cases):
        outputs = solution.fitted.copy()
    else:
        outputs = latent_output(solution.latent, rising, cases.inputs)
    # Leaving a case out also moves the mean target away from its class. Without a signal that
    # is all the outputs would show, and the link would learn to reverse them.
    total = fitted.weights.sum()
    pull = fitted.weights * (fitted.targets - fitted.weights @ fitted.targets / total)
    outputs[kept] += solution.left_out - solution.fitted + pull / (total - fitted.weights)
    return outputs
