"""What the cases look like before any model is trained, and what they are enough for."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from ovarian_desktop.evaluation.predictions import FEWEST_TO_COMPARE
from ovarian_desktop.exam.duplicates import near_twins
from ovarian_desktop.research.training.cases import NEAR_COPY, Cases
from ovarian_desktop.research.training.checks import (
    FEWEST_OF_A_TYPE,
    FEWEST_TO_ADOPT,
    FEWEST_TO_TRAIN,
    outcome_counts,
)
from ovarian_desktop.research.training.cross_validation import FOLDS
from ovarian_desktop.research.training.diagnostics import Diagnostics, diagnose
from ovarian_desktop.research.training.inputs import (
    InputProfile,
    adnex_covers,
    profile_inputs,
    without_rare_metastases,
)

Study = Literal["validate", "adopt", "train", "types"]

FEWEST: dict[Study, int] = {
    "validate": FEWEST_TO_COMPARE,
    "adopt": FEWEST_TO_ADOPT,
    "train": FEWEST_TO_TRAIN,
    "types": FEWEST_OF_A_TYPE,
}


@dataclass(frozen=True)
class Exploration:
    cases: Cases
    """Without near-copies."""
    columns: dict[str, InputProfile]
    diagnostics: Diagnostics

    @cached_property
    def shortfalls(self) -> dict[Study, dict[str, int]]:
        """For each kind of study, how many more cases it needs of each outcome that is short."""
        binary = outcome_counts(self.cases)
        types = outcome_counts(without_rare_metastases(self.cases), by_type=True)
        return {
            study: {
                outcome: fewest - count
                for outcome, count in (types if study == "types" else binary).items()
                if count < fewest
            }
            for study, fewest in FEWEST.items()
        }

    @cached_property
    def has_adnex(self) -> bool:
        return adnex_covers(self.cases, self.columns)

    @property
    def recalibration_suits(self) -> bool:
        """The cases are too few for a model of their own, but enough to recalibrate ADNEX."""
        return self.has_adnex and bool(self.shortfalls["train"]) and not self.shortfalls["adopt"]


def explore(cases: Cases) -> Exploration:
    cases.require_both_outcomes(FOLDS, "Training")
    columns = profile_inputs(cases)
    if NEAR_COPY not in cases.left_out and (copies := _near_copies(cases, columns)):
        cases = cases.without((at in copies for at in range(len(cases))), NEAR_COPY)
        columns = profile_inputs(cases)
    return Exploration(cases, columns, diagnose(cases, columns))


def _near_copies(cases: Cases, columns: Mapping[str, InputProfile]) -> set[int]:
    numbering = {name for name, each in columns.items() if each.is_row_number}
    rows = [
        {name: value for name, value in lesion.values.items() if name not in numbering}
        for lesion in cases.findings
    ]
    y = cases.malignant
    copies = {later for earlier, later in near_twins(rows) if y[earlier] == y[later]}
    # A few may be other women after all. They stay, and validation keeps each with its twin.
    return copies if len(copies) > max(2, len(cases) / 100) else set()
