"""How the record tells that two exams, or an exam and a training row, are the same patient."""

import unicodedata

from ovarian_desktop.exam.duplicates import fingerprint
from ovarian_desktop.exam.findings import Findings


def key_of_id(patient_id: str) -> str:
    """Case and stray spaces do not matter. Punctuation does: 1-23 is not 12-3."""
    return " ".join(patient_id.casefold().split())


def key_of_row(row: Findings) -> str:
    """A row without a patient ID can be known only by its answers."""
    return key_of_id(row.values.get("patient_id", "")) or fingerprint(row)


def searchable(text: str) -> str:
    """Text without case or accents, which nobody types when looking for a name."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
