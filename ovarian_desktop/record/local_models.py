"""The clinic's own models, and who each was trained on, which no model file says."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, get_args

from ovarian_desktop.exam.duplicates import fingerprint
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.models.file import Model, from_bytes, to_bytes
from ovarian_desktop.record import backups
from ovarian_desktop.record.account import Account, Topic
from ovarian_desktop.record.database import Connection, now
from ovarian_desktop.record.folders import outside_the_program, own_model_marker
from ovarian_desktop.record.patients import keys_of
from ovarian_desktop.record.values import Activation, Event, LocalModel, ModelKind
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.saving import atomic_write

_ACTIVATE, _EXPORT = "activate a model", "export a model"
_PARTICULARS = {"age", "ca125", "lesion_mm", "exam_date"}


class LocalModels(Topic):
    def __init__(self, account: Account) -> None:
        super().__init__(account)
        self._unpacked: dict[ModelKind, tuple[LocalModel, Model]] = {}
        with account.reading() as db:
            _mark(db)

    def add(
        self,
        *,
        name: str,
        kind: ModelKind,
        file: bytes,
        notes: Mapping[str, Any],
        trained_on: Iterable[Findings],
    ) -> LocalModel:
        with self._account.writing("add a model") as db:
            model = db.execute(
                "INSERT INTO models (name, kind, added_at, added_by, notes) VALUES (?, ?, ?, ?, ?)",
                (name, kind, now(), self._account.user, json.dumps(notes)),
            ).lastrowid
            db.execute("INSERT INTO model_files VALUES (?, ?)", (model, file))
            db.executemany(
                "INSERT INTO model_patients VALUES (?, ?, ?)",
                [(key, model, findings) for key, findings in _patients(db, trained_on).items()],
            )
            self._account.note(db, "model added", name)
            return described(db, model)

    def listed(self) -> list[LocalModel]:
        """The newest first."""
        with self._account.reading() as db:
            ids = db.execute("SELECT id FROM models ORDER BY id DESC").fetchall()
            return [described(db, model) for (model,) in ids]

    def active_model(self, kind: ModelKind) -> tuple[LocalModel, Model] | None:
        """A large kernel model takes a second to unpack, so the last one of each kind is kept."""
        entry = self.active(kind)
        if entry is None:
            self._unpacked.pop(kind, None)
        elif kind not in self._unpacked or self._unpacked[kind][0] != entry:
            name = f"The active model, {entry.name},"
            self._unpacked[kind] = entry, from_bytes(self.load(entry.id), name)
        return self._unpacked.get(kind)

    def load(self, model: int) -> bytes:
        with self._account.reading() as db:
            described(db, model)
            return bytes(
                db.execute("SELECT file FROM model_files WHERE model = ?", (model,)).fetchone()[0]
            )

    def has_seen(self, model: int, rows: Iterable[Findings]) -> list[bool]:
        """For each row, whether its patient is among those that the model was trained on."""
        with self._account.reading() as db:
            query = "SELECT patient, findings FROM model_patients WHERE model = ?"
            return _among(db, rows, dict(db.execute(query, (model,))))

    def note_export(self, version: str, trained_on: Iterable[Findings]) -> None:
        """Remember who a model was trained on that leaves as a file without being added."""
        with self._account.writing(_EXPORT) as db:
            rows = [(key, version, found) for key, found in _patients(db, trained_on).items()]
            db.executemany("INSERT OR IGNORE INTO exported_patients VALUES (?, ?, ?)", rows)

    def trained_on(self, version: str, rows: Iterable[Findings]) -> list[bool] | None:
        """As `has_seen`, for a model file. None if it was not exported from this record."""
        with self._account.reading() as db:
            query = "SELECT patient, findings FROM exported_patients WHERE version = ?"
            patients = dict(db.execute(query, (version,)))
            return _among(db, rows, patients) if patients else None

    def active(self, kind: ModelKind) -> LocalModel | None:
        with self._account.reading() as db:
            model = _latest(db, kind).model
            return described(db, model) if model else None

    def activate(self, model: int) -> None:
        """Whether the model is good enough is for the caller to have checked."""
        with self._account.writing(_ACTIVATE) as db:
            chosen = described(db, model)
            if not chosen.active:
                _switch(
                    self._account, db, chosen.kind, "activated", model, _latest(db, chosen.kind).id
                )

    def deactivate(self, kind: ModelKind) -> None:
        with self._account.writing(_ACTIVATE) as db:
            if (latest := _latest(db, kind)).model:
                _switch(self._account, db, kind, "deactivated", None, latest.id)

    def roll_back(self, kind: ModelKind) -> LocalModel | None:
        """Undo the last change that still stands, and give the model then active, if any."""
        with self._account.writing(_ACTIVATE) as db:
            latest = _latest(db, kind)
            if latest.model is None and latest.undo is None:
                raise Refusal("There is no activation to roll back.")
            query = "SELECT model, undo FROM activations WHERE id = ?"
            model, undo = db.execute(query, (latest.undo,)).fetchone() or (None, None)
            _switch(self._account, db, kind, "rolled back", model, undo)
            return described(db, model) if model else None

    def history(self) -> list[Activation]:
        """The latest first."""
        with self._account.reading() as db:
            rows = db.execute(
                "SELECT at, user, kind, action, name FROM activations ORDER BY id DESC"
            )
            return [Activation(datetime.fromisoformat(at), *rest) for at, *rest in rows]

    def export(self, model: int, path: Path) -> None:
        """Write the model's file. One of format 1 loses its patients' rows on the way."""
        with self._account.writing(_EXPORT) as db:
            name = described(db, model).name
            unpacked = from_bytes(self.load(model), name)
            db.execute(
                """INSERT OR IGNORE INTO exported_patients
                SELECT patient, ?, findings FROM model_patients WHERE model = ?""",
                (unpacked.card.version, model),
            )
            self._account.note(db, "model exported", f"{name}, to {path}", Event.COPY)
            with atomic_write(outside_the_program(path)) as file:
                file.write(to_bytes(unpacked))

    def delete(self, model: int) -> None:
        with self._account.writing("delete a model") as db:
            remove(self._account, db, described(db, model))


def _patients(db: Connection, rows: Iterable[Findings]) -> dict[str, str]:
    """Each patient's key, and the fingerprints of her rows that few other women could share."""
    table, patients = list(rows), dict[str, str]()
    for key, row in zip(keys_of(db, table), table, strict=True):
        is_particular = len(row.values.keys() & _PARTICULARS) >= len(_PARTICULARS) - 1
        patients[key] = patients.get(key, "") + (f" {fingerprint(row)}" if is_particular else "")
    return patients


def _among(db: Connection, rows: Iterable[Findings], patients: Mapping[str, str]) -> list[bool]:
    table, known = list(rows), set(" ".join(patients.values()).split())
    keys = zip(keys_of(db, table), table, strict=True)
    return [key in patients or fingerprint(row) in known for key, row in keys]


def remove(account: Account, db: Connection, model: LocalModel) -> None:
    if model.active:
        _switch(account, db, model.kind, "deactivated", None, _latest(db, model.kind).id)
    if model.erased_patients:
        backups.outdate(db)
    db.execute("DELETE FROM models WHERE id = ?", (model.id,))
    account.note(db, "model deleted", model.name)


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


def _latest(db: Connection, kind: ModelKind) -> _Step:
    query = "SELECT id, model, undo FROM activations WHERE kind = ? ORDER BY id DESC LIMIT 1"
    return _Step(*db.execute(query, (kind,)).fetchone() or ())


def _switch(
    account: Account,
    db: Connection,
    kind: ModelKind,
    action: str,
    model: int | None,
    undo: int | None,
) -> None:
    name = described(db, model).name if model else ""
    db.execute(
        "INSERT INTO activations VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
        (now(), account.user, kind, action, model, name, undo),
    )
    account.note(db, f"model {action}", f"now in use: {name or 'none'}")
    _mark(db)


def _mark(db: Connection) -> None:
    """Keep `has_own_model` true. It only prompts a sign-in, so a failure stops nothing."""
    with suppress(OSError):
        if any(_latest(db, kind).model for kind in get_args(ModelKind)):
            own_model_marker().touch()
        else:
            own_model_marker().unlink(missing_ok=True)
