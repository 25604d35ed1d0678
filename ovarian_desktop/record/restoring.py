"""Putting a backup in the place of the record, on this machine or a new one."""

from collections.abc import Iterable
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.locations import DATABASE, data_folder, record_folder
from ovarian_desktop.progress import Progress, silent
from ovarian_desktop.record import access, archive, backups, journal, keys, schema, users
from ovarian_desktop.record.access import NotRecognised
from ovarian_desktop.record.account import Account, add_to_audit, login_of
from ovarian_desktop.record.database import Database, now
from ovarian_desktop.record.faults import Damaged, NewerFormat
from ovarian_desktop.record.folders import default_backup_folder, record_exists
from ovarian_desktop.record.journal import Journal, Position, position_of
from ovarian_desktop.record.locks import alone, staging
from ovarian_desktop.record.settings import save_settings, settings_from
from ovarian_desktop.record.values import Restored
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.saving import rename

_RESTORE = "replace the clinic record with a backup"
_NOT_THEN = (
    "That is neither this user's password nor the recovery code, as they were when the backup "
    "was made."
)


class _Unpacked(NamedTuple):
    folder: Path
    position: Position
    places: frozenset[Path]
    """Where its record's other backups and saves may be."""
    settings: Settings | None


def restore(
    path: Path,
    name: str,
    secret: str,
    signed_in: Account | None = None,
    progress: Progress = silent,
) -> Restored:
    """Restore with a password or the recovery code, as they were when the backup was made.

    A sound record goes back to the backup, and only for one of its administrators: `signed_in`,
    who is signed out by it, or whoever `name` and `secret` are there. A damaged or absent one is
    rolled forward, through later backups and the journal. What is replaced is set aside.
    """
    progress(0, "Checking the password")
    with archive.opened(path) as file:
        as_then = _unwrap(keys.from_bytes(file.read(archive.KEYS), path), name, secret)
    if not (opened := as_then or _unwrap(_present_slots(), name, secret)):
        raise NotRecognised(_NOT_THEN)
    key, slot = opened
    sound = _may_replace_a_sound_record(signed_in, slot.owner, secret)
    if sound and not as_then:
        raise NotRecognised(_NOT_THEN)
    with staging(progress) as scratch:
        progress(0.2, "Checking every page")
        chosen = _unpack(path, key, scratch / "0")
        base = chosen if sound else _latest(chosen, key)
        if sound and signed_in:  # so that going back can be undone by another restore
            backups.back_up_here(signed_in.database, scratch)
        progress(0.7, "Putting it in place")
        with closing(Database(base.folder / DATABASE, key)) as database:
            reached, incomplete = (base.position, False) if sound else _roll(database, base.places)
            others = archive.listed(base.places, reached.record)
            _prepare(database, path, name, (each.position for each in others), went_back=sound)
        if signed_in:
            signed_in.close()
        with alone(data_folder()):
            set_aside = _swap_in(base.folder)
            # If this fails, the next sign-in's backup does the same.
            with suppress(Refusal), closing(Database(record_folder() / DATABASE, key)) as database:
                backups.back_up_here(database, scratch)
    if settings := base.settings:
        save_settings(settings)
    newer = next((each.path for each in others if each.position > reached), None)
    by_code = slot.owner == keys.RECOVERY
    return Restored(by_code, reached > chosen.position, incomplete, newer, set_aside)


def _unwrap(slots: list[keys.Slot], name: str, secret: str) -> tuple[bytes, keys.Slot] | None:
    return keys.unwrap(slots, login_of(name), secret) or keys.unwrap(slots, keys.RECOVERY, secret)


def _present_slots() -> list[keys.Slot]:
    """A password that was changed after the last backup must still mend a damaged record."""
    try:
        return keys.read(record_folder())
    except Refusal:
        return []


def _may_replace_a_sound_record(signed_in: Account | None, owner: str, secret: str) -> bool:
    """False if there is none: then whoever opens a backup may restore it."""
    try:
        if signed_in:
            signed_in.database.check()
            if signed_in.database.damaged:
                return False
            signed_in.require_administrator(_RESTORE)
        elif record_exists():
            access.prove_administrator(owner, secret, _RESTORE)
    except Damaged:
        return False
    except NotRecognised:
        raise NotRecognised(
            "This workstation already has a clinic record, which that password does not open. "
            "Give the present password of one of its administrators, or sign in as one and "
            "restore from the Clinic menu."
        ) from None
    return record_exists()


def _unpack(path: Path, key: bytes, folder: Path) -> _Unpacked:
    settings = None
    with archive.opened(path) as file:
        with suppress(KeyError, ValueError):  # the cases matter more: go on without them
            settings = settings_from(file.read(archive.SETTINGS))
        file.extract(DATABASE, folder)
    try:
        with closing(Database(folder / DATABASE, key)) as database:
            schema.version(database)
            database.check()
            with database.reading() as db:
                places = (path.resolve().parent, default_backup_folder(), backups.folder_of(db))
                return _Unpacked(folder, position_of(db), frozenset(places), settings)
    except (Damaged, NewerFormat) as fault:
        raise type(fault)(path) from fault


def _latest(base: _Unpacked, key: bytes) -> _Unpacked:
    """The latest sound backup of the same record. Each may name another folder to look in."""
    tried: set[Path] = set()
    while later := [
        each.path
        for each in archive.listed(base.places, base.position.record)
        if each.position > base.position and each.path not in tried
    ]:
        tried.add(later[0])
        with suppress(Refusal):
            found = _unpack(later[0], key, base.folder.with_name(str(len(tried))))
            (base.folder / DATABASE).unlink()
            base = found._replace(places=found.places | base.places)
    return base


def _roll(database: Database, places: Iterable[Path]) -> tuple[Position, bool]:
    """Apply the journal. Gives the last save reached, and whether there are later ones."""
    saves = Journal(database.key, *places)
    with database.connection(fresh=True) as db:
        db.execute("PRAGMA foreign_keys = OFF")
        db.execute("BEGIN IMMEDIATE")
        saves.replay(db)
        db.execute("COMMIT")
        return position_of(db), saves.last(position_of(db)) > position_of(db)


def _prepare(
    database: Database, path: Path, name: str, others: Iterable[Position], *, went_back: bool
) -> None:
    with database.writing() as db:
        schema.upgrade(db)  # the backup itself is the copy from before the upgrade
        journal.start_line(db, others)
        keys.write(database.path.parent, users.slots(db))
        if went_back:
            # The backup that follows an erasure is made while the mark is still set. Left on,
            # the mark would remove the backups made since.
            backups.clear_outdated(db)
        add_to_audit(db, now(), name.strip(), "backup restored", str(path.absolute()))


def _swap_in(folder: Path) -> Path | None:
    aside = data_folder() / f"replaced-{datetime.now():%Y-%m-%d-%H%M%S-%f}"
    if record_exists():
        rename(record_folder(), aside)
    try:
        rename(folder, record_folder())
    except OSError:
        if aside.exists():
            rename(aside, record_folder())
        raise
    return aside if aside.exists() else None
