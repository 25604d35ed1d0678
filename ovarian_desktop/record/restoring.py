"""Putting a backup in the place of the record, on this machine or a new one."""

from collections.abc import Iterable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import NamedTuple

from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.locations import DATABASE, data_folder, record_folder
from ovarian_desktop.progress import Progress, silent
from ovarian_desktop.record import access, archive, backups, erasure, journal, keys, schema, users
from ovarian_desktop.record.access import NotRecognised
from ovarian_desktop.record.account import Account, add_to_audit, login_of
from ovarian_desktop.record.database import Database, now
from ovarian_desktop.record.faults import Damaged, NewerFormat
from ovarian_desktop.record.folders import default_backup_folder, record_exists, swap_in
from ovarian_desktop.record.journal import Journal, Position, position_of
from ovarian_desktop.record.locks import alone, staging
from ovarian_desktop.record.settings import save_settings, settings_file, settings_from
from ovarian_desktop.record.values import Restored
from ovarian_desktop.refusal import Refusal

_RESTORE = "replace the clinic record with a backup"
_MENDED_TO = "mended to"
"""The line and number that the last rolling forward reached."""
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


class _Present(NamedTuple):
    """What a sound record knows, and a backup from before must not make it forget."""

    erased: list[str]
    outdated: bool
    fell_short: bool
    """It was mended without the saves that the backup leads to, as their drive was away."""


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
    with ExitStack() as held, ExitStack() as staged:
        sound = _sound_record(held, signed_in, slot.owner, secret)
        if sound and not as_then:
            raise NotRecognised(_NOT_THEN)
        scratch = staged.enter_context(staging(progress))
        progress(0.2, "Checking every page")
        base = chosen = _unpack(path, key, scratch / "0")
        present = _knowledge(sound, chosen.position) if sound else None
        if sound:  # so that going back can be undone by another restore
            backups.back_up_here(sound, scratch)
        held.close()
        own = None if present else _own_line(chosen.position)
        if mending := not present or present.fell_short:
            base = _latest(chosen, key, chosen.position.line if present else own)
        progress(0.7, "Putting it in place")
        with closing(Database(base.folder / DATABASE, key)) as database:
            reached = _roll(database, base.places) if mending else base.position
            known = archive.positions(base.places, reached.record)
            erased = _prepare(database, path, name, known, present, reached if mending else None)
        incomplete = mending and any(
            each > reached for each in known if each.line in (reached.line, own)
        )
        lines = journal.lines_from(reached, known)
        others = archive.listed(base.places, reached.record)
        later = (each for each in others if each.position > reached and each.position.line in lines)
        newer = next((each.path for each in later), None)
        if signed_in:
            signed_in.close()
        with alone(data_folder()):
            set_aside = swap_in(base.folder, mended=reached.line == own and not incomplete)
            # If this fails, the next sign-in's backup does the same.
            with suppress(Refusal), closing(Database(record_folder() / DATABASE, key)) as database:
                backups.back_up_here(database, scratch)
    # The settings of the record that is being mended may be newer than its backup's.
    if base.settings and not (reached.line == own and _has_settings()):
        save_settings(base.settings)
    by_code, rolled = slot.owner == keys.RECOVERY, reached != chosen.position
    return Restored(by_code, rolled, incomplete, newer, set_aside, erased)


def _has_settings() -> bool:
    with suppress(OSError, ValueError):
        return bool(settings_from(settings_file().read_bytes()))
    return False


def _unwrap(slots: list[keys.Slot], name: str, secret: str) -> tuple[bytes, keys.Slot] | None:
    return keys.unwrap(slots, login_of(name), secret) or keys.unwrap(slots, keys.RECOVERY, secret)


def _present_slots() -> list[keys.Slot]:
    """A password that was changed after the last backup must still mend a damaged record."""
    try:
        return keys.read(record_folder())
    except Refusal:
        return []


def _sound_record(
    held: ExitStack, signed_in: Account | None, owner: str, secret: str
) -> Database | None:
    """Only an administrator may replace one. If there is none, whoever opens a backup may."""
    try:
        if signed_in and not signed_in.database.damaged:
            signed_in.database.check()
            signed_in.require_administrator(_RESTORE)
            return signed_in.database
        if not signed_in and record_exists():
            return access.as_administrator(held, owner, secret, _RESTORE)
    except Damaged:
        pass
    except NotRecognised:
        raise NotRecognised(
            "This workstation already has a clinic record, which that password does not open. "
            "Give the present password of one of its administrators, or sign in as one and "
            "restore from the Clinic menu."
        ) from None
    return None


def _knowledge(database: Database, chosen: Position) -> _Present:
    with database.reading() as db:
        if position_of(db).record != chosen.record:
            return _Present([], outdated=False, fell_short=False)
        line, _, number = schema.fact(db, _MENDED_TO).partition(" ")
        fell_short = line == chosen.line and chosen.number >= int(number)
        return _Present(erasure.erased_codes(db), backups.is_outdated(db), fell_short)


def _own_line(chosen: Position) -> str | None:
    """That of the record to be mended. Its own disk tells, which no other computer writes to."""
    last = max(archive.positions([default_backup_folder()], chosen.record), default=None)
    return last.line if last and (record_exists() or last.line >= chosen.line) else None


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


def _latest(base: _Unpacked, key: bytes, line: str | None) -> _Unpacked:
    """The latest sound backup of this `line`, or else of those that followed the base's.

    Each may name another folder to look in.
    """

    def candidates() -> list[Path]:
        at = base.position
        lines = (
            [line] if line else journal.lines_from(at, archive.positions(base.places, at.record))
        )
        return [
            each.path
            for each in archive.listed(base.places, at.record)
            if each.position.line in lines and (each.position > at or at.line not in lines)
        ]

    tried: set[Path] = set()
    while later := [path for path in candidates() if path not in tried]:
        tried.add(later[0])
        with suppress(Refusal):
            found = _unpack(later[0], key, base.folder.with_name(str(len(tried))))
            (base.folder / DATABASE).unlink()
            base = found._replace(places=found.places | base.places)
    return base


def _roll(database: Database, places: Iterable[Path]) -> Position:
    """Apply the journal. Gives the last save reached."""
    with database.replaying() as db:
        Journal(database.key, *places).replay(db)
        return position_of(db)


def _prepare(
    database: Database,
    path: Path,
    name: str,
    known: Iterable[Position],
    present: _Present | None,
    mended_to: Position | None,
) -> int:
    """Gives the number of patients who were erased again."""
    with database.writing() as db:
        schema.upgrade(db)  # the backup itself is the copy from before the upgrade
        journal.start_line(db, known)
        schema.set_fact(db, _MENDED_TO, f"{mended_to.line} {mended_to.number}" if mended_to else "")
        keys.write(database.path.parent, users.slots(db))
        add_to_audit(db, now(), name.strip(), "backup restored", str(path.absolute()))
        if not present:
            return 0
        # The backup that follows an erasure is made while the mark is still set. Left on, the
        # mark would remove the backups made since.
        (backups.outdate if present.outdated else backups.clear_outdated)(db)
        if erased := erasure.erase_again(db, present.erased):
            add_to_audit(db, now(), name.strip(), "patients erased again", str(erased))
        return erased
