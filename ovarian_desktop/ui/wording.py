"""How the screens write a time, a patient and a run of sentences."""

from datetime import datetime

from ovarian_desktop.exam.exam import Exam


def moment(at: datetime) -> str:
    return f"{at.astimezone():%Y-%m-%d %H:%M}"


def sentences(*parts: str | None) -> str:
    return " ".join(f"{part.removesuffix('.')}." for part in parts if part)


def patient(exam: Exam) -> str:
    parts = (exam.patient.get(name) for name in ("patient_id", "patient_name", "exam_date"))
    return ", ".join(filter(None, parts)) or "no patient ID"
