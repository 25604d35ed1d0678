"""The clinic's own models. A kernel model holds patients' rows, so it lives in the record."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.record import backups
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.database import Connection, now
from ovarian_desktop.record.folders import outside_the_program
from ovarian_desktop.record.patients import key_of_row
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.saving import atomic_write

Kind = Literal["risk", "type"]
"""Benign against malignant, or four classes. One model of each kind can be active."""

EXPORTED = "model exported"
_ACTIVATE = "activate a model"


@dataclass(frozen=True)
class LocalModel:
    id: int
    name: str
    kind: Kind
    notes: dict[str, Any]
    added_at: datetime
    added_by: str
    erased_patients: int
    """How many of the patients that it was trained on have since been erased."""
    active: bool


@dataclass(frozen=True)
class Activation:
    at: datetime
    user: str
    kind: Kind
    action: str
    name: str
    """The model in use from then on, or an empty text for none."""


def add(
    clinic: Clinic,
    *,
    name: str,
    kind: Kind,
    file: bytes,
    notes: Mapping[str, Any],
    trained_on: Iterable[Findings],
) -> LocalModel:
    patients = {key_of_row(findings) for findings in trained_on}
    with clinic.writing("add a model") as db:
        model = db.execute(
            "INSERT INTO models (name, kind, added_at, added_by, notes) VALUES (?, ?, ?, ?, ?)",
            (name, kind, now(), clinic.user, json.dumps(notes)),
        ).lastrowid
        db.execute("INSERT INTO model_files VALUES (?, ?)", (model, file))
        db.executemany("INSERT INTO model_patients VALUES (?, ?)", [(p, model) for p in patients])
        clinic.note(db, "model added", name)
        return described(db, model)


def listed(clinic: Clinic) -> list[LocalModel]:
    """The newest first."""
    with clinic.reading() as db:
        ids = db.execute("SELECT id FROM models ORDER BY id DESC").fetchall()
        return [described(db, model) for (model,) in ids]


def load(clinic: Clinic, model: int) -> bytes:
    with clinic.reading() as db:
        described(db, model)
        return bytes(
            db.execute("SELECT file FROM model_files WHERE model = ?", (model,)).fetchone()[0]
        )


def has_seen(clinic: Clinic, model: int, rows: Iterable[Findings]) -> list[bool]:
    """For each row, whether its patient is among those that the model was trained on."""
    with clinic.reading() as db:
        query = "SELECT patient FROM model_patients WHERE model = ?"
        patients = {patient for (patient,) in db.execute(query, (model,))}
    return [key_of_row(row) in patients for row in rows]


def active(clinic: Clinic, kind: Kind) -> LocalModel | None:
    with clinic.reading() as db:
        model = _latest(db, kind).model
        return described(db, model) if model else None


def activate(clinic: Clinic, model: int) -> None:
    """Whether the model is good enough is for the caller to have checked."""
    with clinic.writing(_ACTIVATE) as db:
        chosen = described(db, model)
        if not chosen.active:
            _switch(clinic, db, chosen.kind, "activated", model, _latest(db, chosen.kind).id)


def deactivate(clinic: Clinic, kind: Kind) -> None:
    with clinic.writing(_ACTIVATE) as db:
        if (latest := _latest(db, kind)).model:
            _switch(clinic, db, kind, "deactivated", None, latest.id)


def roll_back(clinic: Clinic, kind: Kind) -> LocalModel | None:
    """Undo the last change that still stands, and give the model that is then active, if any."""
    with clinic.writing(_ACTIVATE) as db:
        latest = _latest(db, kind)
        if latest.model is None and latest.undo is None:
            raise Refusal("There is no activation to roll back.")
        query = "SELECT model, undo FROM activations WHERE id = ?"
        model, undo = db.execute(query, (latest.undo,)).fetchone() or (None, None)
        _switch(clinic, db, kind, "rolled back", model, undo)
        return described(db, model) if model else None


def history(clinic: Clinic) -> list[Activation]:
    """The latest first."""
    with clinic.reading() as db:
        rows = db.execute("SELECT at, user, kind, action, name FROM activations ORDER BY id DESC")
        return [Activation(datetime.fromisoformat(at), *rest) for at, *rest in rows]


def export(clinic: Clinic, model: int, path: Path) -> None:
    """Write the model's file, in clear: the caller warns that it holds patients' rows."""
    with clinic.writing("export a model") as db:
        clinic.note(db, EXPORTED, f"{described(db, model).name}, to {path}")
        with atomic_write(outside_the_program(path)) as file:
            file.write(load(clinic, model))


def delete(clinic: Clinic, model: int) -> None:
    with clinic.writing("delete a model") as db:
        remove(clinic, db, described(db, model))


def remove(clinic: Clinic, db: Connection, model: LocalModel) -> None:
    if model.active:
        _switch(clinic, db, model.kind, "deactivated", None, _latest(db, model.kind).id)
    if model.erased_patients:
        backups.outdate(db)
    db.execute("DELETE FROM models WHERE id = ?", (model.id,))
    clinic.note(db, "model deleted", model.name)


def described(db: Connection, model: int) -> LocalModel:
    row = db.execute(
        "SELECT name, kind, notes, added_at, added_by, erased_patients FROM models WHERE id = ?",
        (model,),
    ).fetchone()
    if row is None:
        raise Refusal("That model is no longer in the clinic record.")
    name, kind, notes, at, by, erased = row
    is_active = _latest(db, kind).model == model
    added_at = datetime.fromisoformat(at)
    return LocalModel(model, name, kind, json.loads(notes), added_at, by, erased, is_active)


@dataclass(frozen=True)
class _Step:
    id: int | None = None
    model: int | None = None
    undo: int | None = None


def _latest(db: Connection, kind: Kind) -> _Step:
    query = "SELECT id, model, undo FROM activations WHERE kind = ? ORDER BY id DESC LIMIT 1"
    return _Step(*db.execute(query, (kind,)).fetchone() or ())


def _switch(
    clinic: Clinic, db: Connection, kind: Kind, action: str, model: int | None, undo: int | None
) -> None:
    name = described(db, model).name if model else ""
    db.execute(
        "INSERT INTO activations VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
        (now(), clinic.user, kind, action, model, name, undo),
    )
    clinic.note(db, f"model {action}", f"now in use: {name or 'none'}")
