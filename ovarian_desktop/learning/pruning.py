"""Sparse approximation (section 3.2.3): drop the easy cases, whose support values are negative."""

from collections.abc import Callable

import numpy as np

from ovarian_desktop.learning.arrays import Flags, Indices, in_blocks
from ovarian_desktop.learning.cases import WeightedCases
from ovarian_desktop.learning.latent import Solution
from ovarian_desktop.learning.solving import solve

_FEWEST_IN_A_CLASS = 5
_AGREEMENT = 0.7
"""The least correlation with the unpruned model's outputs, over all the training cases."""


def pruned(
    cases: WeightedCases, whole: Solution, retune: Callable[[WeightedCases, float | None], Solution]
) -> tuple[Solution, Indices]:
    """The last sound model on the way to all-positive support values, and the rows it keeps.

    The paper's loop can empty a class. And tuned on the hard cases alone, the evidence can find
    no signal at all, or one that holds only near the boundary.
    """
    solution, kept = whole, np.arange(len(cases))

    def supporting() -> Flags:
        """αᵢ = γ eᵢ > 0."""
        targets = cases.targets[kept]
        return targets * (targets - solution.fitted) > 0

    def is_sound(trial: Solution) -> bool:
        outputs = in_blocks(trial.latent, cases.inputs)
        (own, shared), (_, other) = np.cov(outputs, whole.fitted)
        has_signal = trial.evidence.effective_parameters >= min(
            2, whole.evidence.effective_parameters
        )
        return has_signal and bool(shared > _AGREEMENT * np.sqrt(own * other))

    while not supporting().all():
        while not (support := supporting()).all():
            fewer = cases.rows(kept[support])
            if min((fewer.targets > 0).sum(), (fewer.targets < 0).sum()) < _FEWEST_IN_A_CLASS:
                return solution, kept
            trial = solve(fewer, solution.evidence.gamma, solution.latent.basis.sigma)
            if not is_sound(trial):
                return solution, kept
            solution, kept = trial, kept[support]
        trial = retune(cases.rows(kept), solution.latent.basis.sigma)
        if not is_sound(trial):
            break
        solution = trial
    return solution, kept
