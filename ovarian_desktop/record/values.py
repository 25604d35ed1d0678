"""The plain values that go into the record and come out of it."""

from dataclasses import dataclass, field
from datetime import date as Date
from datetime import datetime
from enum import Enum, StrEnum, auto
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ovarian_desktop.exam.changes import AnswerChange
from ovarian_desktop.exam.earlier import EarlierLesion
from ovarian_desktop.exam.exam import Exam, Texts
from ovarian_desktop.exam.fields import FIELDS
from ovarian_desktop.exam.findings import Findings

SHORTEST_PASSWORD = 8


class Event(StrEnum):
    """The kind of an audit entry. Decisions read this, never the entry's words."""

    CHANGE = auto()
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
    full_name: str = ""


class CaseVersion(NamedTuple):
    case: int
    number: int

    @property
    def named(self) -> str:
        """As the audit trail has it."""
        return f"case {self.case}, version {self.number}"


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
    report: Any = field(default_factory=dict)
    """JSON from which the report prints again. Imported exams and those of format 1 have none."""
    logo: bytes = b""


class Signature(NamedTuple):
    name: str
    at: datetime
    user: str


@dataclass(frozen=True)
class Version:
    of: CaseVersion
    saved_at: datetime
    saved_by: str
    reason: str
    program: str
    exam: Exam
    issued: Issued
    signature: Signature | None = None
    withdrawn: str = ""
    """Why the whole case was withdrawn."""
    changes: tuple[AnswerChange, ...] = ()
    """Since the version before."""

    @property
    def is_draft(self) -> bool:
        """An exam that was imported, or saved before reports were kept, awaits no signature."""
        return bool(self.issued.report) and not self.signature


class Send(NamedTuple):
    """A signed version on its way to the PACS. Every attempt has the same UIDs."""

    of: CaseVersion
    patient_id: str
    patient_name: str
    series_uid: str
    instance_uid: str
    sent_at: datetime | None
    problem: str
    """Why the last attempt failed."""


@dataclass(frozen=True)
class KeptDraft:
    id: str
    kept_at: datetime
    exam: Exam
    amends: CaseVersion | None


PAGE = 200


DUE_WITHIN_DAYS = 30


class Waiting(Enum):
    """The worklists."""

    CA125 = auto()
    HISTOLOGY = auto()
    SIGNATURE = auto()
    DUE = auto()
    """For a scan, from today until `DUE_WITHIN_DAYS` from now."""
    OVERDUE = auto()
    WITHDRAWN = auto()


class Listed(NamedTuple):
    """A case's line in a list."""

    case: int
    version: int
    patient_id: str
    patient_name: str
    birth_date: str
    exam_date: str
    top_line: str
    outcomes: str
    simulated: int
    awaits_ca125: int
    awaits_histology: int
    signed: int | None
    """None if no signature is expected: the exam was imported, or saved in format 1."""
    withdrawn: str
    """The reason."""
    follow_up_ended: str
    """The reason."""
    advice: dict[str, Any]
    """The exam's, as `assessment.issued` defines it."""
    due: Date | None
    """The day of her next scan, while that is still to be done."""


NOT_OPERATED, RESOLVED, STABLE = "not-operated", "resolved", "stable"
HISTOLOGIES = tuple(choice.value for choice in FIELDS["outcome"].choices)
GONE = (*HISTOLOGIES, RESOLVED)
"""The outcomes after which a lesion is not scanned again."""
OUTCOMES = {choice.value: choice.label for choice in FIELDS["outcome"].choices} | {
    RESOLVED: "Resolved",
    STABLE: "Stable for a year or more",
    NOT_OPERATED: "Not operated",
}
"""Not operated is no outcome: it only takes a lesion off the worklist."""
STAGES = (
    "I", "IA", "IB", "IC", "II", "IIA", "IIB", "III", "IIIA", "IIIB", "IIIC", "IV", "IVA", "IVB",
)  # fmt: skip
"""FIGO's."""


@dataclass(frozen=True)
class Histology:
    """A lesion's outcome, which need not come from an operation: see `OUTCOMES`."""

    outcome: str
    diagnosis: str = ""
    """The pathologist's words."""
    date: Date | None = None
    """Of the operation, or of the scan that settled it."""
    stage: str = ""


@dataclass(frozen=True)
class Operated:
    """A lesion whose outcome is known, at one of its scans."""

    case: int
    lesion: int
    """Its position in the exam."""
    exam: Exam
    issued: Issued
    outcome: str
    imported: bool
    patient: str
    lesion_id: str


@dataclass(frozen=True)
class Scan:
    """One lesion at one exam."""

    case: int
    date: Date
    texts: Texts
    """Its answers, with those that are asked once."""
    advice: dict[str, Any]
    scores: dict[str, Any]


@dataclass(frozen=True)
class Lesion:
    id: str
    scans: list[Scan]
    """The oldest first."""
    outcome: Histology | None
    current: bool
    """It may still be there: it has not gone, and no later exam of its side is without it."""


@dataclass(frozen=True)
class Patient:
    patient_id: str
    name: str
    birth_date: Date | None
    study_code: str
    lesions: list[Lesion]

    @property
    def earlier(self) -> list[EarlierLesion]:
        """Every scan of the lesions that today's could be the same as, the oldest first."""
        scans = ((each.id, scan) for each in self.lesions if each.current for scan in each.scans)
        found = (EarlierLesion(id, s.date, s.texts, s.advice["orads"]) for id, s in scans)
        return sorted(found, key=lambda each: each.date)


class DoubtKind(Enum):
    """Why an exam may be another woman's, or be saved twice."""

    AMENDED_ID = auto()
    AMENDED_DATE = auto()
    AMENDED_WOMAN = auto()
    """The amendment changes her name, her date of birth or her age."""
    OTHER_NAME = auto()
    OTHER_BIRTH_DATE = auto()
    OTHER_AGE = auto()
    SAME_DAY = auto()


class IdentityDoubt(NamedTuple):
    kind: DoubtKind
    known: str
    """What the record has instead."""
    on: str
    """The date of the exam that has it."""


class ImportStatus(Enum):
    ADDED = auto()
    PRESENT = auto()
    COMPLETED = auto()
    """It was there, but without its histology, or an answer that its scores need."""
    DIFFERENT = auto()
    """The record has this patient's exam of that day with other findings or another outcome."""


@dataclass(frozen=True)
class Incoming:
    exam: Exam
    outcomes: dict[int, str]
    """By the lesion's position."""

    @cached_property
    def lesions(self) -> list[Findings]:
        return self.exam.findings()


class Outgoing(NamedTuple):
    version: Version
    study_code: str
    outcomes: dict[int, Histology]
    """By the lesion's position. An outcome stands only with the last scan before it."""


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
    """Those trained on her. One from format 1 may hold her findings, without name or ID."""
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
    erased_again: int
    """Patients in the backup who had been erased since it was made."""
