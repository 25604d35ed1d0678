"""How the screens write a time, a patient and a run of sentences."""

from datetime import datetime

from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exam.listing import sentence


def moment(at: datetime) -> str:
    return f"{at.astimezone():%Y-%m-%d %H:%M}"


def sentences(*parts: str | None) -> str:
    return " ".join(sentence(part) for part in parts if part)


def patient(exam: Exam) -> str:
    parts = (exam.patient.get(name) for name in ("patient_id", "patient_name", "exam_date"))
    return ", ".join(filter(None, parts)) or "no patient ID"


def who(exam: Exam) -> str:
    """All that an exam says of who she is, and its day."""
    values = exam.findings()[0].values
    forms = {"patient_id": "{}", "patient_name": "{}", "birth_date": "born {}", "age": "aged {:g}"}
    forms["exam_date"] = "scanned on {}"
    return ", ".join(form.format(values[name]) for name, form in forms.items() if name in values)
