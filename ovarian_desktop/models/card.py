"""What is known about a model beside its numbers: where it came from and how well it did."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from pydantic import StrictBool


class TopLineRole(StrEnum):
    """How a model counts in the top line: only in the way that held-out cases supported."""

    REPLACES_ADNEX = "replaces-adnex"
    HIGHER_OF_TWO = "higher-of-two"
    PANEL_ONLY = "panel-only"


@dataclass(frozen=True)
class Validation:
    """Figures on cases that the model was not fitted to."""

    method: str
    """Such as "5 × 5-fold cross-validation"."""
    cases: int
    auc: float
    auc_low: float
    auc_high: float
    calibration_slope: float | None


@dataclass(frozen=True)
class JointValidation(Validation):
    """Random-effects summaries over centres, each scored by a model of the others."""

    failed: tuple[str, ...]
    """The codes of the activation checks that those summaries fail."""


@dataclass(frozen=True)
class ModelCard:
    name: str
    version: str
    """A digest of the training data and the options: it tells models of one name apart."""
    source: str
    """The training data, in words."""
    created: str
    program_version: str
    simulated: StrictBool
    """Some training row was simulated. Such a model stays a demonstration model."""
    counts: dict[str, int]
    """Training cases by outcome."""
    validation: JointValidation | Validation | None = None
    top_line: TopLineRole = TopLineRole.PANEL_ONLY

    @property
    def joins_top_line(self) -> bool:
        return self.top_line is not TopLineRole.PANEL_ONLY

    @cached_property
    def title(self) -> str:
        """The name as it stands beside any of the model's numbers."""
        if self.simulated:
            return f"{self.name} (demonstration model, simulated patients)"
        return self.name
