"""The worklist's words, in the window and on the command line."""

from ovarian_desktop.exam.attachments import ImagingStudy

HEADER = ("Time", "Patient ID", "Name", "Date of birth", "Accession", "Procedure", "Indication")
GUESSED = (
    "The server does not say which character set it uses, so some letters may be wrong. "
    "An administrator can enter it."
)


def clock(study: ImagingStudy) -> str:
    digits = study.time.replace(":", "")
    return digits and f"{digits[:2]}:{digits[2:4] or '00'}"


def cells(study: ImagingStudy) -> list[str]:
    who = (study.patient_id, study.patient_name, study.birth_date)
    return [clock(study), *who, study.accession, study.description, study.indication]


def not_whole(cause: str) -> str:
    return cause and f"The list is not whole. {cause}"


def whose(study: ImagingStudy) -> str:
    born = f"born {study.birth_date}" if study.birth_date else "date of birth not given"
    accession = f", accession {study.accession}" if study.accession else ""
    return f"{study.patient_name or 'no name'} ({study.patient_id}, {born}{accession})"
