"""How the record tells that two exams, or an exam and a training row, are the same patient."""

from ovarian_desktop.exam.duplicates import fingerprint
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.record.values import key_of_id


def key_of_row(row: Findings) -> str:
    """A row without a patient ID can be known only by its answers."""
    return key_of_id(row.values.get("patient_id", "")) or fingerprint(row)
