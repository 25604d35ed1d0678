"""What the cases look like before any model is trained."""

from dataclasses import dataclass

from ovarian_desktop.research.training.cases import Cases
from ovarian_desktop.research.training.cross_validation import FOLDS
from ovarian_desktop.research.training.diagnostics import Diagnostics, diagnose
from ovarian_desktop.research.training.inputs import InputProfile, profile_inputs


@dataclass(frozen=True)
class Exploration:
    cases: Cases
    columns: dict[str, InputProfile]
    diagnostics: Diagnostics


def explore(cases: Cases) -> Exploration:
    cases.require_both_outcomes(FOLDS, "Training")
    columns = profile_inputs(cases)
    return Exploration(cases, columns, diagnose(cases, columns))
