"""The tables, as the steps that lead from an empty file to today's format.

A released step never changes: add one, and the record is backed up before it runs.
"""

from ovarian_desktop.record import first_format
from ovarian_desktop.record.database import Connection, Database
from ovarian_desktop.record.faults import Damaged, NewerFormat

# Format 1 also had tables of cases, which `first_format` empties into those of the second step.
_FIRST = """
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
CREATE TABLE users (login TEXT PRIMARY KEY, name TEXT NOT NULL, role TEXT NOT NULL) STRICT;
CREATE TABLE slots (owner TEXT PRIMARY KEY, slot TEXT NOT NULL) STRICT;
CREATE TABLE audit (
    id INTEGER PRIMARY KEY, at TEXT NOT NULL, user TEXT NOT NULL, action TEXT NOT NULL,
    detail TEXT NOT NULL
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
ALTER TABLE users ADD COLUMN full_name TEXT NOT NULL DEFAULT '';
-- key is her ID without case or stray spaces; without an ID, a digest of her findings.
CREATE TABLE patients (key TEXT PRIMARY KEY, study_code TEXT NOT NULL UNIQUE) STRICT, WITHOUT ROWID;
-- One for each saved exam, which users call a case, with what lists need of its latest version.
-- A number is never used again after an erasure. first_audit orders it among the audit entries.
-- sides are those that it settles. withdrawn and follow_up_ended are reasons.
-- `worklists.relist` derives outcomes, awaits_histology and due, which is planned_for while open.
CREATE TABLE exams (
    id INTEGER PRIMARY KEY AUTOINCREMENT, version INTEGER NOT NULL, first_audit INTEGER NOT NULL,
    patient TEXT NOT NULL REFERENCES patients ON DELETE CASCADE, imported_as TEXT UNIQUE,
    patient_id TEXT NOT NULL, patient_name TEXT NOT NULL, birth_date TEXT NOT NULL DEFAULT '',
    age REAL, exam_date TEXT NOT NULL, words TEXT NOT NULL, simulated INTEGER NOT NULL,
    top_line TEXT NOT NULL, advice TEXT NOT NULL DEFAULT '{}', sides TEXT NOT NULL DEFAULT '',
    lacks_ca125 INTEGER NOT NULL, ca125_expected INTEGER NOT NULL DEFAULT 1, signed INTEGER,
    planned_for TEXT, follow_up_ended TEXT NOT NULL DEFAULT '', withdrawn TEXT NOT NULL DEFAULT '',
    outcomes TEXT NOT NULL DEFAULT '', awaits_histology INTEGER NOT NULL DEFAULT 0, due TEXT
) STRICT;
CREATE INDEX exams_search ON exams
    (exam_date, id, words, lacks_ca125, ca125_expected, awaits_histology, signed, withdrawn);
CREATE INDEX exams_due ON exams (due, id, exam_date, words, withdrawn) WHERE due IS NOT NULL;
CREATE INDEX exams_patient ON exams (patient, exam_date);
CREATE TABLE logos (digest TEXT PRIMARY KEY, picture BLOB NOT NULL) STRICT;
-- answers is JSON. issued and report are as `packing` has them.
CREATE TABLE exam_versions (
    exam INTEGER NOT NULL REFERENCES exams ON DELETE CASCADE, number INTEGER NOT NULL,
    saved_at TEXT NOT NULL, saved_by TEXT NOT NULL, reason TEXT NOT NULL, program TEXT NOT NULL,
    patient TEXT NOT NULL, answers TEXT NOT NULL, issued BLOB NOT NULL,
    report BLOB, logo TEXT REFERENCES logos, signed_by TEXT, signed_at TEXT, signed_as TEXT,
    PRIMARY KEY (exam, number)
) STRICT;
CREATE INDEX exam_versions_patient ON exam_versions (patient);
-- The answers name a lesion's images, and hold the linked study. exam is null until one is saved.
-- patient is whom it was attached to, and study is the UID of a DICOM image's.
CREATE TABLE images (
    id TEXT PRIMARY KEY, exam INTEGER REFERENCES exams ON DELETE CASCADE, draft TEXT NOT NULL,
    patient TEXT NOT NULL, study TEXT NOT NULL, added_at TEXT NOT NULL
) STRICT;
CREATE INDEX images_exam ON images (exam);
-- Apart, so that a save neither rewrites nor journals them.
CREATE TABLE image_files (
    image TEXT PRIMARY KEY REFERENCES images ON DELETE CASCADE, jpeg BLOB NOT NULL
) STRICT;
-- A signed version on its way to the PACS. problem is that of the last attempt.
CREATE TABLE sends (
    exam INTEGER NOT NULL REFERENCES exams ON DELETE CASCADE, number INTEGER NOT NULL,
    series_uid TEXT NOT NULL, instance_uid TEXT NOT NULL, sent_at TEXT, problem TEXT NOT NULL,
    PRIMARY KEY (exam, number)
) STRICT;
CREATE INDEX sends_unsent ON sends (exam) WHERE sent_at IS NULL;
-- The names among the answers that are no field.
CREATE TABLE own_columns (name TEXT PRIMARY KEY) STRICT;
CREATE TABLE exam_models (
    exam INTEGER NOT NULL REFERENCES exams ON DELETE CASCADE, model TEXT NOT NULL,
    PRIMARY KEY (exam, model)
) STRICT, WITHOUT ROWID;
CREATE INDEX exam_models_model ON exam_models (model);
CREATE TABLE exam_drafts (
    id TEXT PRIMARY KEY, login TEXT NOT NULL, kept_at TEXT NOT NULL, patient TEXT NOT NULL,
    answers TEXT NOT NULL, exam INTEGER REFERENCES exams ON DELETE CASCADE, version INTEGER
) STRICT;

-- A lesion lasts across versions and exams. Its outcome is empty until it is known.
CREATE TABLE lesions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    patient TEXT NOT NULL REFERENCES patients ON DELETE CASCADE,
    outcome TEXT NOT NULL DEFAULT '', diagnosis TEXT NOT NULL DEFAULT '', date TEXT,
    stage TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX lesions_patient ON lesions (patient);
-- A lesion in an exam's latest version. blind_version is the last version that was saved before
-- the outcome was known, and is null until then.
CREATE TABLE scans (
    exam INTEGER NOT NULL REFERENCES exams ON DELETE CASCADE,
    lesion INTEGER NOT NULL REFERENCES lesions ON DELETE CASCADE,
    position INTEGER NOT NULL, side TEXT NOT NULL, blind_version INTEGER,
    sent_on INTEGER NOT NULL DEFAULT 0, to_rescan INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (exam, lesion)
) STRICT, WITHOUT ROWID;
CREATE INDEX scans_lesion ON scans (lesion);
-- `findings` lists her rows' fingerprints, by which she is known under another ID.
ALTER TABLE model_patients ADD COLUMN findings TEXT NOT NULL DEFAULT '';
-- Who each exported model was trained on, by the model's version. Its file does not say.
CREATE TABLE exported_patients (
    patient TEXT NOT NULL, version TEXT NOT NULL, findings TEXT NOT NULL,
    PRIMARY KEY (patient, version)
) STRICT, WITHOUT ROWID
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
    found = db.execute("PRAGMA user_version").fetchone()[0]
    for step in STEPS[found:]:
        for statement in step.split(";\n"):  # executescript would commit on its own
            db.execute(statement)
        if found == 1 and step is _SECOND:
            first_format.migrate(db)
    db.execute(f"PRAGMA user_version = {len(STEPS)}")


def fact(db: Connection, name: str) -> str:
    """One of the record's few single values, or an empty text."""
    row = db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
    return row[0] if row else ""


def set_fact(db: Connection, name: str, value: str) -> None:
    db.execute("REPLACE INTO facts VALUES (?, ?)", (name, value))
