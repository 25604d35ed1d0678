"""Exams and results for the storage tests, which need no model."""

from pathlib import Path

from ovarian_desktop.exam.exam import LESION_ID, Exam
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.values import Issued, Role

FIRST_FORMAT = Path(__file__).parent / "first_format"
ADMIN = ("admin", "admin password")
SONOGRAPHER = ("sonographer", "sonographer password")


def exam(patient_id="EX-1", sides=("left",), **patient):
    lesions = tuple({"side": s, "lesion_type": "unilocular", "lesion_mm": "40"} for s in sides)
    return Exam(
        {"patient_id": patient_id, "exam_date": "2026-03-02", "age": "44"} | patient, lesions
    )


def issued(risk=0.25, model="model A", lesions=3, **plan):
    advice = {"band": 4, "finished": True, "pregnant": False, "orads": 4} | plan
    lesion = {"advice": advice, "scores": {"adnex": {"value": risk, "positive": risk >= 0.1}}}
    results = {"advice": advice | {"leading": 0}, "lesions": [lesion] * lesions, "declared": []}
    words = [{"adnex_risk": risk}] * lesions
    return Issued(results, {"level": 0.4}, [model], f"risk {risk}", words)


def as_typed(saved):
    """A saved exam without the identities that the record gave its lesions."""
    lesions = ({k: v for k, v in each.items() if k != LESION_ID} for each in saved.lesions)
    return Exam(saved.patient, tuple(lesions))


def save(clinic, *args, **kwargs):
    return clinic.cases.save(exam(*args, **kwargs), issued())


def sonographer(clinic):
    clinic.users.add(*SONOGRAPHER, Role.SONOGRAPHER)
    return Clinic.sign_in(*SONOGRAPHER)


def files(folder):
    """Every file's bytes, to show that a refusal left them alone."""
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
