"""Unfinished exams, kept as they are typed so that a crash loses none."""

from dataclasses import dataclass
from datetime import datetime

from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.record.cases import CaseVersion, exam_from, exam_text, latest
from ovarian_desktop.record.clinic import Clinic, login_of
from ovarian_desktop.record.database import now
from ovarian_desktop.record.patients import key_of_id


@dataclass(frozen=True)
class Draft:
    id: str
    kept_at: datetime
    exam: Exam
    amends: CaseVersion | None


def keep(clinic: Clinic, draft: str, exam: Exam, amends: CaseVersion | None) -> None:
    """`draft` names this exam, so that two windows never overwrite each other."""
    patient = key_of_id(exam.patient.get("patient_id", ""))
    case = amends or (None, None)
    with clinic.writing() as db:
        if amends:
            latest(db, amends.case)  # refuses if the case has been erased meanwhile
        db.execute(
            "REPLACE INTO drafts VALUES (?, ?, ?, ?, ?, ?, ?)",
            (draft, login_of(clinic.user), now(), patient, exam_text(exam), *case),
        )


def discard(clinic: Clinic, draft: str) -> None:
    with clinic.writing() as db:
        db.execute("DELETE FROM drafts WHERE id = ?", (draft,))


def unfinished(clinic: Clinic) -> list[Draft]:
    """The signed-in user's own, the latest first."""
    with clinic.reading() as db:
        rows = db.execute(
            """SELECT id, kept_at, exam, case_id, version FROM drafts
            WHERE login = ? ORDER BY rowid DESC""",
            (login_of(clinic.user),),
        )
        return [
            Draft(id, datetime.fromisoformat(at), exam_from(exam), case and CaseVersion(case, n))
            for id, at, exam, case, n in rows
        ]
