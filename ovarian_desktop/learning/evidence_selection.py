"""Forward selection of inputs by the evidence (sections 3.2.2 and 4.2)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ovarian_desktop.learning.arrays import Standardiser, checked_outcomes, checked_training_inputs
from ovarian_desktop.learning.cases import WeightedCases, training_order
from ovarian_desktop.learning.evidence import Evidence
from ovarian_desktop.learning.exact import solve_exactly
from ovarian_desktop.learning.factor import linear_factor
from ovarian_desktop.learning.kernels import check_kernel
from ovarian_desktop.learning.refinement import refined
from ovarian_desktop.learning.spectrum import Moments, Spectrum
from ovarian_desktop.learning.threads import one_thread
from ovarian_desktop.learning.width import best_width, landmarks_for, spectra
from ovarian_desktop.progress import Progress, silent

_WEAKEST = 3
_SHORTLIST = 3
_EXACT_CASES = 450
"""Up to here an exact fit costs no more than a good factor."""
_WIDEST_SCREEN = 3.0
"""In roots of the number of inputs. A wider RBF would overlook inputs that act through curves."""

# The upper end of each reading of 2 log B. The paper gives 2.2 and 10; the range between is split.
_READINGS = ((0, "against"), (2.2, "very weak"), (5, "weak to moderate"), (10, "strong"))


@dataclass(frozen=True)
class ForwardStep:
    """The model after adding `column`, and its Bayes factor against the one before."""

    column: int
    log_evidence: float
    two_log_bayes_factor: float
    sigma: float | None


@dataclass(frozen=True)
class ForwardSelection:
    steps: tuple[ForwardStep, ...]
    dropped: tuple[int, ...]
    """The columns set aside at the start, weakest first."""

    @property
    def inputs(self) -> tuple[int, ...]:
        """The columns, in the order they were chosen."""
        return tuple(step.column for step in self.steps)

    @property
    def log_evidence(self) -> float:
        return self.steps[-1].log_evidence


def two_log_bayes_factor(log_evidence: float, reference: float) -> float:
    """2 log B₁₀, for two models of the same cases."""
    return 2 * (log_evidence - reference)


def reading(two_log_b: float) -> str:
    """The strength, in words, of the evidence for a model."""
    return next((words for limit, words in _READINGS if two_log_b < limit), "decisive")


def select_by_evidence(
    X: ArrayLike, y: ArrayLike, kernel: str = "rbf", *, progress: Progress = silent
) -> ForwardSelection:
    """Add the input that raises the evidence most, until none raises it.

    The three weakest on their own are set aside first, but never more than a quarter of all.
    The best input is kept even with the evidence against it, since a model needs one.
    """
    check_kernel(kernel)
    table = checked_training_inputs(X)
    outcomes = checked_outcomes(y, len(table))
    rows, _ = training_order(table, outcomes)
    cases = WeightedCases.labelled(Standardiser.of(table[rows])(table[rows]), outcomes[rows])
    with one_thread():
        return _select(
            cases, _LinearSearch(cases) if kernel == "linear" else _RbfSearch(cases), progress
        )


@dataclass(frozen=True)
class _Scored:
    columns: list[int]
    log_evidence: float
    gamma: float
    sigma: float | None = None


class _LinearSearch:
    """Every subset's moments are part of those of all the inputs."""

    def __init__(self, cases: WeightedCases) -> None:
        self.moments = Moments.of(linear_factor(cases.inputs.shape[1]), cases)

    def score(self, columns: list[int]) -> _Scored:
        evidence = Spectrum.of_factor(self.moments.columns(columns)).evidence()
        return _Scored(columns, evidence.log_evidence, evidence.gamma)

    def extend(self, model: _Scored, left: list[int], tick: Callable[[], None]) -> _Scored:
        tick()
        return max((self.score([*model.columns, column]) for column in left), key=_evidence)


class _RbfSearch:
    """Candidates are screened at the current model's σ, and only the best few get their own."""

    def __init__(self, cases: WeightedCases) -> None:
        self.cases = cases

    def score(self, columns: list[int], start: float | None = None) -> _Scored:
        cases = self.cases.columns(columns).merged()
        width = best_width(cases, start=start, grow=len(cases) > _EXACT_CASES)
        evidence, sigma = width.evidence, width.sigma
        if len(cases) <= _EXACT_CASES and not width.is_exact:
            gamma, sigma = refined(cases, width, free_gamma=True)
            evidence = solve_exactly(cases, gamma, sigma).evidence
        return _Scored(columns, evidence.log_evidence, evidence.gamma, sigma)

    def extend(self, model: _Scored, left: list[int], tick: Callable[[], None]) -> _Scored:
        assert model.sigma is not None
        inputs = len(model.columns) + 1
        sigma = min(model.sigma, _WIDEST_SCREEN * inputs**0.5)
        # For a wide RBF the same model has γ ∝ σ².
        gamma = model.gamma * (sigma / model.sigma) ** 2

        def screen(column: int) -> float:
            tick()
            cases = self.cases.columns([*model.columns, column]).merged()
            if cases.count <= _EXACT_CASES:  # Not by rows: all are to be screened in one way.
                return solve_exactly(cases, gamma, sigma).evidence.log_evidence
            return spectra(cases, landmarks_for(inputs))(sigma).evidence().log_evidence

        shortlist = sorted(left, key=screen, reverse=True)[:_SHORTLIST]
        scored = (self.score([*model.columns, column], sigma) for column in shortlist)
        return max(scored, key=_evidence)


def _evidence(model: _Scored) -> float:
    return model.log_evidence


def _select(
    cases: WeightedCases, search: _LinearSearch | _RbfSearch, progress: Progress
) -> ForwardSelection:
    inputs = cases.inputs.shape[1]
    alone = []
    for column in range(inputs):
        progress(0.1 * column / inputs, "Scoring each input alone")
        alone.append(search.score([column]))
    weakest_first = sorted(range(inputs), key=lambda column: alone[column].log_evidence)
    varies = np.ptp(cases.inputs, axis=0) > 0
    dropped = weakest_first[: min(_WEAKEST, inputs // 4)]
    left = [column for column in range(inputs) if column not in dropped and varies[column]]
    steps: list[ForwardStep] = []

    def tick() -> None:
        # The number of steps is not known beforehand.
        progress(1 - 0.9 * 0.85 ** len(steps), f"Choosing input {len(steps) + 1} by the evidence")

    model = alone[weakest_first[-1]]
    spread = float(cases.targets.var() * len(cases))
    before = Evidence(len(cases), 0, 1, spread, 0).log_evidence
    while not steps or model.log_evidence > before + 1e-6:
        gain = two_log_bayes_factor(model.log_evidence, before)
        steps.append(ForwardStep(model.columns[-1], model.log_evidence, gain, model.sigma))
        before = model.log_evidence
        left = [column for column in left if column not in model.columns]
        if left:
            model = search.extend(model, left, tick)
    return ForwardSelection(tuple(steps), tuple(dropped))
