"""How the record tells that two exams, or an exam and a training row, are the same patient."""

import hashlib
import unicodedata

from ovarian_desktop.exam.fields import FIELDS
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.parsing import as_text


def key_of_id(patient_id: str) -> str:
    """Case and stray spaces do not matter. Punctuation does: 1-23 is not 12-3."""
    return " ".join(patient_id.casefold().split())


def key_of_row(row: Findings) -> str:
    """A row without a patient ID can be known only by its answers."""
    return key_of_id(row.values.get("patient_id", "")) or fingerprint(row)


def fingerprint(*lesions: Findings) -> str:
    """The same for the same findings, whatever the outcome and whoever is named in them."""
    answers = [
        [(name, as_text(row.values[name])) for name in sorted(row.values.keys() & _FINDINGS)]
        for row in lesions
    ]
    return hashlib.blake2b(repr(answers).encode(), digest_size=16).hexdigest()


_FINDINGS = FIELDS.keys() - {"outcome", "patient_id", "patient_name", "examiner", "oncology_centre"}


def searchable(text: str) -> str:
    """Text without case or accents, which nobody types when looking for a name."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
