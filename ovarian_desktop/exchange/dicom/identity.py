"""The right patient: nothing is attached or sent unless the identifiers agree.

A name or a time never makes a match. A PACS is no guard: it files whatever it is given.
"""

from ovarian_desktop.exam.attachments import ImagingStudy, study_of, typed_patient, with_study
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.refusal import Refusal


class OtherPatient(Refusal):
    """The message quotes identifiers, so it is shown and never stored or logged."""


def require_same(ours: ImagingStudy, theirs: ImagingStudy, what: str) -> None:
    """`what` is the subject of the refusal, such as "The image"."""
    _require_patient(ours, theirs, what)
    if not theirs.uid or ours.uid != theirs.uid:
        raise OtherPatient(f"{what} belongs to another study than the one this exam is linked to.")


def require_belongs(exam: Exam, theirs: ImagingStudy, what: str) -> None:
    """An exam that is not linked yet takes any study of hers from the day of the exam."""
    typed = typed_patient(exam)
    _require_patient(typed, theirs, what)
    if linked := study_of(exam):
        require_same(linked, theirs, what)
    elif not theirs.uid:
        raise OtherPatient(f"{what} names no study.")
    elif theirs.date and theirs.date != typed.date:
        raise OtherPatient(f"{what} is from {theirs.date}, which is not the day of this exam.")


def linked_study(exam: Exam) -> ImagingStudy:
    """The exam's study, provided that the form still says the same of her."""
    if (study := study_of(exam)) is None:
        raise Refusal("This exam is linked to no study. Choose her in the worklist first.")
    require_belongs(with_study(exam, None), study, "The linked study")
    return study


def _require_patient(ours: ImagingStudy, theirs: ImagingStudy, what: str) -> None:
    if not theirs.patient_id:
        raise OtherPatient(f"{what} has no patient ID, so nothing says that it is hers.")
    compared = {
        "patient ID": (ours.patient_id, theirs.patient_id),
        "date of birth": (ours.birth_date, theirs.birth_date),
    }
    if ours.issuer and theirs.issuer:
        compared["issuer of the ID"] = (ours.issuer, theirs.issuer)
    for name, (own, other) in compared.items():
        if own != other:
            raise OtherPatient(
                f"{what} may be another patient's. Its {name} is {other or 'not given'}, "
                f"and this exam's is {own or 'not given'}."
            )
