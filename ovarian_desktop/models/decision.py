"""From a patient's LS-SVM risk to a decision (sections 4.3 and 4.5 of the first paper).

Two priors are kept apart. The clinic's prevalence gives the patient's risk. The adjusted prior
gives a decision score, which is compared with the decision level and is not her risk.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, NamedTuple

from pydantic import Field

from ovarian_desktop.learning.priors import adjusted_prior, shift_prior

PAPER_LEVELS = (0.5, 0.4, 0.3)

Share = Annotated[float, Field(ge=0.001, le=0.999)]


@dataclass(frozen=True)
class Thresholds:
    prevalence: Share | None = None
    """The share of the clinic's masses that are malignant. None takes the model's own."""
    adjusted_prior: Share = 2 / 3
    cost_ratio: Annotated[float, Field(ge=0.01, le=1000)] | None = None
    """A missed cancer's cost over a false alarm's. If set, it replaces `adjusted_prior`."""
    level: Share = 0.4
    zone: Annotated[float, Field(ge=0, le=0.49)] = 0.2
    """Scores within this distance of 0.5 are uncertain."""


class Decision(NamedTuple):
    """The level always decides; the uncertain zone only adds a flag."""

    malignant: bool
    uncertain: bool


@dataclass(frozen=True)
class RiskScale:
    """The thresholds of one model, as risks, so that they share a scale with the patient."""

    prevalence: float
    adjusted_prior: float
    level: float
    levels: dict[float, float]
    """The risk at the level in use and at each of the paper's levels."""
    uncertain: tuple[float, float]

    @property
    def cut_off(self) -> float:
        return self.levels[self.level]

    def decision(self, risk: float) -> Decision:
        return Decision(risk >= self.cut_off, self.uncertain[0] < risk < self.uncertain[1])


@lru_cache
def risk_scale(thresholds: Thresholds, training_prevalence: float) -> RiskScale:
    prevalence = thresholds.prevalence or training_prevalence
    prior = thresholds.adjusted_prior
    if thresholds.cost_ratio is not None:
        prior = adjusted_prior(prevalence, thresholds.cost_ratio)

    def risk_at(score: float) -> float:
        return float(shift_prior(score, prior, prevalence))

    return RiskScale(
        prevalence,
        prior,
        thresholds.level,
        {level: risk_at(level) for level in (thresholds.level, *PAPER_LEVELS)},
        (risk_at(0.5 - thresholds.zone), risk_at(0.5 + thresholds.zone)),
    )
