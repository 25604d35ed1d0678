"""Backups: one zip file of the encrypted database, the wrapped keys and the settings."""

import secrets
import zipfile
from collections.abc import Callable, Hashable
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from ovarian_desktop.locations import data_folder
from ovarian_desktop.progress import Progress, silent
from ovarian_desktop.record import keys, schema, users
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.database import FILE, Connection, Database
from ovarian_desktop.record.faults import plain_faults
from ovarian_desktop.record.folders import clear_abandoned, outside_the_record, staging
from ovarian_desktop.record.settings import settings_file
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.saving import atomic_write

SUFFIX = ".ovbackup"
KEYS, SETTINGS = "keys.json", "settings.json"
BY_HAND = "backup saved"
INTERVAL = timedelta(minutes=15)

_FOLDER, _BACKED_UP, _OUTDATED = "backup folder", "backed up to audit entry", "backups outdated"
_STAMP = "%Y%m%dT%H%M%S.%fZ"
_CHUNK = 1 << 22
# The latest backup is kept of each of so many hours, days and months in which there were any.
_ROTATION: tuple[tuple[int, Callable[[datetime], Hashable]], ...] = (
    (3, lambda at: (at.date(), at.hour)),
    (7, lambda at: at.date()),
    (6, lambda at: (at.year, at.month)),
)


@dataclass(frozen=True, order=True)
class Backup:
    made_at: datetime
    path: Path


def default_folder() -> Path:
    return data_folder().resolve() / "backups"


def back_up(clinic: Clinic, path: Path, progress: Progress = silent) -> None:
    """A backup to take away. The program never removes it."""
    clinic.require_administrator("save a backup")
    _write(clinic.database, outside_the_record(path), progress)
    clinic.audit(BY_HAND, str(path.absolute()))


def back_up_if_due(clinic: Clinic, progress: Progress = silent, *, leaving: bool = False) -> None:
    """Make the automatic backup if the record has changed and the last is old, then thin them.

    For a user who is `leaving`, any change is due: there may be no other chance for days.
    """
    with clinic.reading() as db:
        outdated, backed_up = schema.fact(db, _OUTDATED), schema.fact(db, _BACKED_UP)
        query = "SELECT id FROM audit WHERE action NOT LIKE 'sign%' ORDER BY id DESC LIMIT 1"
        change = str(db.execute(query).fetchone()[0])

    def is_due(earlier: list[Backup]) -> bool:
        recent = any(abs(datetime.now(UTC) - each.made_at) < INTERVAL for each in earlier)
        return not earlier or bool(outdated) or (change != backed_up and (leaving or not recent))

    def rotate_in(place: Path) -> bool:
        earlier = _automatic_in(clinic.database, place)
        if due := is_due(earlier):
            _rotate(clinic.database, place, None if outdated else earlier, progress)
        return due

    try:
        made = rotate_in(folder(clinic))
    except Refusal:
        if folder(clinic) != default_folder():  # a drive that is away must not mean no backup
            rotate_in(default_folder())
        raise
    if made:
        with clinic.writing() as db:
            schema.set_fact(db, _BACKED_UP, change)
            if schema.fact(db, _OUTDATED) == outdated:  # no other erasure came in between
                schema.set_fact(db, _OUTDATED, "")


def outdate(db: Connection) -> None:
    """Note that the backups so far hold erased data, so that the next one replaces them all."""
    schema.set_fact(db, _OUTDATED, secrets.token_hex(8))


def after_restore(db: Connection) -> None:
    """The backup that follows an erasure is made while the mark is still set.

    Left on, the mark would make the restored record remove the backups made since.
    """
    schema.set_fact(db, _OUTDATED, "")


def before_upgrade(database: Database, old_format: int) -> None:
    """Kept on this disk, which cannot be away, and never rotated."""
    _write(database, _new_name(database, default_folder(), f"format{old_format}"), silent)


def kept(backups: list[Backup]) -> set[Backup]:
    """Those that the rotation keeps, of backups given latest first."""
    keep: set[Backup] = set()
    for count, period in _ROTATION:
        latest: dict[Hashable, Backup] = {}
        for backup in backups:
            latest.setdefault(period(backup.made_at), backup)
        keep.update(list(latest.values())[:count])
    return keep


def automatic(clinic: Clinic) -> list[Backup]:
    """This record's automatic backups, the latest first."""
    return _automatic_in(clinic.database, folder(clinic))


def folder(clinic: Clinic) -> Path:
    with clinic.reading() as db:
        return Path(schema.fact(db, _FOLDER) or default_folder())


def move_to(clinic: Clinic, place: Path, progress: Progress = silent) -> None:
    """Keep the automatic backups in another folder, once a first one has been written there."""
    clinic.require_administrator("choose the backup folder")
    place = outside_the_record(place.resolve())
    before = folder(clinic)
    _write(clinic.database, _new_name(clinic.database, place, "auto"), progress)
    with clinic.writing() as db:
        schema.set_fact(db, _FOLDER, "" if place == default_folder() else str(place))
        clinic.note(db, "backup folder changed", str(place))
        if before not in (place, default_folder()):
            clinic.note(db, BY_HAND, f"those left in {before}")


def _rotate(
    database: Database, place: Path, earlier: list[Backup] | None, progress: Progress
) -> None:
    """Add a backup and thin the `earlier` ones. With None, no other of this record's is left."""
    clear_abandoned(place)
    new = Backup(datetime.now(UTC), _new_name(database, place, "auto"))
    # Nothing is removed until this has read, and so authenticated, the whole record.
    _write(database, new.path, progress)
    with plain_faults(place):
        if earlier is None:
            pattern = f"{_prefix(database)}-*"
            unwanted = {*place.glob(pattern), *default_folder().glob(pattern)} - {new.path}
        else:
            unwanted = {backup.path for backup in set(earlier) - kept([new, *earlier])}
        for path in unwanted:
            path.unlink(missing_ok=True)


def _automatic_in(database: Database, place: Path) -> list[Backup]:
    prefix, found = f"{_prefix(database)}-auto-", []
    with plain_faults(place):
        for path in place.glob(f"{prefix}*{SUFFIX}"):
            with suppress(ValueError):  # a copy that somebody has renamed is theirs
                made_at = datetime.strptime(path.stem, prefix + _STAMP).replace(tzinfo=UTC)
                found.append(Backup(made_at, path))
    return sorted(found, reverse=True)


def _prefix(database: Database) -> str:
    """Names this record, so that it never rotates away the backups of another."""
    with database.reading() as db:
        return f"clinic-{schema.fact(db, 'record')}"


def _new_name(database: Database, place: Path, kind: str) -> Path:
    with plain_faults(place):
        place.mkdir(exist_ok=True)
    return place / f"{_prefix(database)}-{kind}-{datetime.now(UTC):{_STAMP}}{SUFFIX}"


def _write(database: Database, path: Path, progress: Progress) -> None:
    key = database.key  # the user may sign out before this ends
    with staging() as scratch:
        snapshot = scratch / FILE
        progress(0, "Copying the record")
        with database.connection() as db:
            db.execute("VACUUM INTO ?", (str(snapshot),))  # encrypted with the same key
        with closing(Database(snapshot, key)) as copy, copy.reading() as db:
            slots = users.slots(db)
        size = snapshot.stat().st_size
        with atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:
            archive.writestr(KEYS, keys.to_bytes(slots))
            if settings_file().exists():
                archive.writestr(SETTINGS, settings_file().read_bytes())
            with snapshot.open("rb") as source, archive.open(FILE, "w", force_zip64=True) as member:
                while chunk := source.read(_CHUNK):
                    progress(0.7 + 0.3 * source.tell() / size, "Writing the backup")
                    member.write(chunk)
