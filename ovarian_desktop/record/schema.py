"""The tables, as the steps that lead from an empty file to today's format.

A released step never changes: add one, and the record is backed up before it runs.
"""

from ovarian_desktop.record.database import Connection, Database
from ovarian_desktop.record.faults import Damaged, NewerFormat

_FIRST = """
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
CREATE TABLE users (login TEXT PRIMARY KEY, name TEXT NOT NULL, role TEXT NOT NULL) STRICT;
CREATE TABLE slots (owner TEXT PRIMARY KEY, slot TEXT NOT NULL) STRICT;
CREATE TABLE audit (
    id INTEGER PRIMARY KEY, at TEXT NOT NULL, user TEXT NOT NULL, action TEXT NOT NULL,
    detail TEXT NOT NULL
) STRICT;

-- What lists need of each case's latest version. A number is never used again after an erasure.
CREATE TABLE cases (
    id INTEGER PRIMARY KEY AUTOINCREMENT, version INTEGER NOT NULL,
    patient TEXT NOT NULL, patient_id TEXT NOT NULL, patient_name TEXT NOT NULL,
    exam_date TEXT NOT NULL, words TEXT NOT NULL, top_line TEXT NOT NULL,
    simulated INTEGER NOT NULL, lesions INTEGER NOT NULL, lacks_ca125 INTEGER NOT NULL,
    ca125_expected INTEGER NOT NULL DEFAULT 1, outcomes TEXT NOT NULL DEFAULT '',
    awaits_histology INTEGER NOT NULL DEFAULT 0, imported_as TEXT UNIQUE
) STRICT;
CREATE INDEX cases_search
    ON cases (exam_date, id, words, lacks_ca125, ca125_expected, awaits_histology);
CREATE INDEX cases_patient ON cases (patient, exam_date);
-- exam is JSON; issued is JSON under zlib, without which a version takes a whole page.
CREATE TABLE versions (
    case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE, number INTEGER NOT NULL,
    saved_at TEXT NOT NULL, saved_by TEXT NOT NULL, reason TEXT NOT NULL, program TEXT NOT NULL,
    patient TEXT NOT NULL, exam TEXT NOT NULL, issued BLOB NOT NULL,
    PRIMARY KEY (case_id, number)
) STRICT;
CREATE INDEX versions_patient ON versions (patient);
CREATE TABLE model_uses (
    case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE, model TEXT NOT NULL,
    PRIMARY KEY (case_id, model)
) STRICT, WITHOUT ROWID;
CREATE INDEX model_uses_model ON model_uses (model);
-- blind_version is the last version that was saved before the outcome was known.
CREATE TABLE histology (
    case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE, lesion INTEGER NOT NULL,
    outcome TEXT NOT NULL, diagnosis TEXT NOT NULL, blind_version INTEGER NOT NULL,
    PRIMARY KEY (case_id, lesion)
) STRICT, WITHOUT ROWID;
CREATE TABLE drafts (
    id TEXT PRIMARY KEY, login TEXT NOT NULL, kept_at TEXT NOT NULL, patient TEXT NOT NULL,
    exam TEXT NOT NULL, case_id INTEGER REFERENCES cases ON DELETE CASCADE, version INTEGER
) STRICT;

CREATE TABLE models (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, kind TEXT NOT NULL,
    added_at TEXT NOT NULL, added_by TEXT NOT NULL, erased_patients INTEGER NOT NULL DEFAULT 0,
    notes TEXT NOT NULL
) STRICT;
CREATE TABLE model_files (
    model INTEGER PRIMARY KEY REFERENCES models ON DELETE CASCADE, file BLOB NOT NULL
) STRICT;
CREATE TABLE model_patients (
    patient TEXT NOT NULL, model INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
    PRIMARY KEY (patient, model)
) STRICT, WITHOUT ROWID;
-- The last row of a kind names its active model; `undo` is the row that a rollback returns to.
CREATE TABLE activations (
    id INTEGER PRIMARY KEY, at TEXT NOT NULL, user TEXT NOT NULL, kind TEXT NOT NULL,
    action TEXT NOT NULL, model INTEGER REFERENCES models ON DELETE SET NULL, name TEXT NOT NULL,
    undo INTEGER REFERENCES activations
) STRICT
"""

_SECOND = """
ALTER TABLE audit ADD COLUMN event TEXT NOT NULL DEFAULT 'change';
UPDATE audit SET event = 'session' WHERE action LIKE 'sign%';
UPDATE audit SET event = 'copy' WHERE action IN ('cases exported', 'model exported', 'backup saved')
"""

STEPS = (_FIRST, _SECOND)
"""Each is SQL statements, separated by a semicolon at the end of a line."""


def version(database: Database) -> int:
    """The format of an existing record. A newer one is refused before anything is written."""
    with database.reading() as db:
        found: int = db.execute("PRAGMA user_version").fetchone()[0]
    if found > len(STEPS):
        raise NewerFormat(database.path)
    if found == 0:  # SQLite takes a file that was cut to nothing for a new database
        raise Damaged(database.path)
    return found


def upgrade(db: Connection) -> None:
    """Run the steps that are still to do, inside the caller's transaction."""
    for step in STEPS[db.execute("PRAGMA user_version").fetchone()[0] :]:
        for statement in step.split(";\n"):  # executescript would commit on its own
            db.execute(statement)
    db.execute(f"PRAGMA user_version = {len(STEPS)}")


def fact(db: Connection, name: str) -> str:
    """One of the record's few single values, or an empty text."""
    row = db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
    return row[0] if row else ""


def set_fact(db: Connection, name: str, value: str) -> None:
    db.execute("REPLACE INTO facts VALUES (?, ?)", (name, value))
