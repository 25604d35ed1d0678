"""The plain values that go into the record and come out of it."""

import unicodedata
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, StrEnum, auto
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exam.fields import FIELDS
from ovarian_desktop.exam.findings import Findings

BACKUP_SUFFIX = ".ovbackup"
SHORTEST_PASSWORD = 8


class Event(StrEnum):
    """The kind of an audit entry. Decisions read this, never the entry's words."""

    CHANGE = auto()
    SESSION = auto()
    """A sign-in, which makes no backup due."""
    COPY = auto()
    """Patient data left the record, so an erasure must list it."""


class Role(StrEnum):
    SONOGRAPHER = "sonographer"
    ADMINISTRATOR = "administrator"


@dataclass(frozen=True)
class AuditEntry:
    at: datetime
    user: str
    action: str
    detail: str


@dataclass(frozen=True)
class User:
    name: str
    role: Role


NOT_OPERATED = "not-operated"
"""Stands in the place of an outcome, to take a lesion off the worklist."""


class CaseVersion(NamedTuple):
    case: int
    number: int


@dataclass(frozen=True)
class Issued:
    """The results that the examiner was given, and all that they rested on beside the exam."""

    results: dict[str, Any]
    """Codes and numbers, as `assessment.issued` defines them. Decisions read only these."""
    settings: dict[str, Any]
    models: list[str]
    """Each model's name and version."""
    top_line: str
    lesions: list[dict[str, Any]]
    """The words as issued: each lesion's columns of `ovarian assess`, but for the patient's ID."""


@dataclass(frozen=True)
class Version:
    of: CaseVersion
    saved_at: datetime
    saved_by: str
    reason: str
    program: str
    exam: Exam
    issued: Issued


@dataclass(frozen=True)
class Draft:
    id: str
    kept_at: datetime
    exam: Exam
    amends: CaseVersion | None


PAGE = 200


class Waiting(Enum):
    """The worklists."""

    CA125 = auto()
    HISTOLOGY = auto()


@dataclass(frozen=True)
class Listed:
    """A case's line in a list."""

    case: int
    version: int
    patient_id: str
    patient_name: str
    exam_date: str
    top_line: str
    outcomes: str
    simulated: int
    awaits_ca125: int
    awaits_histology: int


OUTCOMES = {choice.value: choice.label for choice in FIELDS["outcome"].choices} | {
    NOT_OPERATED: "Not operated"
}


@dataclass(frozen=True)
class Histology:
    outcome: str
    diagnosis: str = ""
    """The pathologist's words."""


@dataclass(frozen=True)
class Operated:
    """A lesion whose outcome is known."""

    case: int
    lesion: int
    """Its position in the exam."""
    exam: Exam
    issued: Issued
    outcome: str
    imported: bool
    patient: str
    lesion_id: str


class ImportStatus(Enum):
    ADDED = auto()
    PRESENT = auto()
    COMPLETED = auto()
    """It was there, but without its histology or the answer on oncology centre."""
    DIFFERENT = auto()
    """The record has this patient's exam of that day with other findings or another outcome."""


@dataclass(frozen=True)
class Incoming:
    exam: Exam
    lesions: list[Findings]
    outcomes: dict[int, str]
    """By the lesion's position."""


ModelKind = Literal["risk", "type"]
"""Benign against malignant, or four classes. One model of each kind can be active."""


@dataclass(frozen=True)
class LocalModel:
    id: int
    name: str
    kind: ModelKind
    notes: dict[str, Any]
    added_at: datetime
    added_by: str
    erased_patients: int
    """How many of the patients that it was trained on have since been erased."""
    active: bool


@dataclass(frozen=True)
class Activation:
    at: datetime
    user: str
    kind: ModelKind
    action: str
    name: str
    """The model in use from then on, or an empty text for none."""


@dataclass(frozen=True)
class Traces:
    cases: list[int]
    models: list[LocalModel]
    """Those trained on her. A kernel model holds her findings, though not her name or ID."""
    copies: list[str]
    """Exports, manual backups and replaced records that may hold her, and that erasing leaves."""
    unfinished: str = ""
    """After an erasure: why the record's log or its automatic backups may still hold her."""


@dataclass(frozen=True, order=True)
class Backup:
    made_at: datetime
    path: Path


@dataclass(frozen=True)
class Restored:
    by_code: bool
    """The secret was the recovery code, not a password."""
    rolled_forward: bool
    """The record was damaged or absent, and got the saves that came after the backup."""
    incomplete: bool
    """Still later saves exist, which could not be read or reached."""
    newer: Path | None
    """A backup that is later than the restored record. It is kept."""
    set_aside: Path | None
    """Where the record that was replaced now is."""


def key_of_id(patient_id: str) -> str:
    """Case and stray spaces do not matter. Punctuation does: 1-23 is not 12-3."""
    return " ".join(patient_id.casefold().split())


def searchable(text: str) -> str:
    """Text without case or accents, which nobody types when looking for a name."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
