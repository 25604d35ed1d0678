"""Patients: how the record tells that two exams, or an exam and a training row, are one woman's."""

import base64
import secrets
from collections.abc import Iterable

from ovarian_desktop.exam.duplicates import fingerprint
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.names import key_of_id
from ovarian_desktop.record.database import Connection


def key_of_row(row: Findings) -> str:
    """A row without a patient ID can be known only by its answers."""
    return key_of_id(row.values.get("patient_id", "")) or fingerprint(row)


def new_study_code() -> str:
    """Random, so that it says nothing about her. At 60 bits, no two will be equal."""
    return "S-" + base64.b32encode(secrets.token_bytes(10)).decode()[:12]


def register(db: Connection, rows: Iterable[Findings]) -> list[str]:
    """Each row's patient. She is added if she is new."""
    keys = list(map(key_of_row, rows))
    query = "INSERT INTO patients VALUES (?, ?) ON CONFLICT (key) DO NOTHING"
    db.executemany(query, [(key, new_study_code()) for key in keys])
    return keys


def keys_of(db: Connection, rows: Iterable[Findings]) -> list[str]:
    """Each row's patient, whether it gives her ID or her study code."""
    return [key_of_code(db, key) or key for key in map(key_of_row, rows)]


def key_of_code(db: Connection, text: str) -> str | None:
    query = "SELECT key FROM patients WHERE study_code = ?"
    found = db.execute(query, (text.strip().upper(),)).fetchone()
    return found[0] if found else None


def id_of(db: Connection, study_code: str) -> str | None:
    """Her ID as it was last written."""
    query = "SELECT patient_id FROM exams WHERE patient = ? ORDER BY exam_date DESC, id DESC"
    key = key_of_code(db, study_code)
    return db.execute(query, (key,)).fetchone()[0] if key else None


def correct_id(db: Connection, case: int, row: Findings) -> None:
    """If her only exam moves to an ID that is new to the record, her study code goes with it."""
    old, new = of_case(db, case), key_of_row(row)
    others = "SELECT 1 FROM exams WHERE patient IN (?, ?) AND id != ?"
    if old != new and not db.execute(others, (old, new, case)).fetchone():
        (code,) = db.execute("SELECT study_code FROM patients WHERE key = ?", (old,)).fetchone()
        db.execute("UPDATE patients SET study_code = ? WHERE key = ?", (new_study_code(), old))
        db.execute("INSERT INTO patients VALUES (?, ?)", (new, code))


def of_case(db: Connection, case: int) -> str:
    return str(db.execute("SELECT patient FROM exams WHERE id = ?", (case,)).fetchone()[0])


def remove_if_unused(db: Connection, key: str) -> None:
    """An ID that was mistyped, and has been corrected, is no patient."""
    used = "SELECT 1 FROM exams WHERE patient = key"
    db.execute(f"DELETE FROM patients WHERE key = ? AND NOT EXISTS ({used})", (key,))
