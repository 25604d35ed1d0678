"""Backups: one zip file of the encrypted database, the wrapped keys and the settings."""

import secrets
import zipfile
from collections.abc import Callable, Hashable
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from ovarian_desktop.progress import Progress, silent
from ovarian_desktop.record import keys, schema, users
from ovarian_desktop.record.account import Topic
from ovarian_desktop.record.database import FILE, Connection, Database
from ovarian_desktop.record.faults import plain_faults
from ovarian_desktop.record.folders import (
    clear_abandoned,
    default_backup_folder,
    outside_the_record,
    staging,
)
from ovarian_desktop.record.settings import settings_file
from ovarian_desktop.record.values import BACKUP_SUFFIX, Backup, Event
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.saving import atomic_write

KEYS, SETTINGS = "keys.json", "settings.json"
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


class Backups(Topic):
    def back_up(self, path: Path, progress: Progress = silent) -> None:
        """A backup to take away. The program never removes it."""
        self._account.require_administrator("save a backup")
        _write(self._account.database, outside_the_record(path), progress)
        with self._account.writing() as db:
            self._account.note(db, "backup saved", str(path.absolute()), Event.COPY)

    def back_up_if_due(self, progress: Progress = silent, *, leaving: bool = False) -> None:
        """Make the automatic backup if the record has changed and the last is old, then thin them.

        For a user who is `leaving`, any change is due: there may be no other chance for days.
        """
        with self._account.reading() as db:
            outdated, backed_up = schema.fact(db, _OUTDATED), schema.fact(db, _BACKED_UP)
            query = "SELECT id FROM audit WHERE event != ? ORDER BY id DESC LIMIT 1"
            change = str(db.execute(query, (Event.SESSION.value,)).fetchone()[0])

        def is_due(earlier: list[Backup]) -> bool:
            recent = any(abs(datetime.now(UTC) - each.made_at) < INTERVAL for each in earlier)
            return (
                not earlier or bool(outdated) or (change != backed_up and (leaving or not recent))
            )

        def rotate_in(place: Path) -> bool:
            earlier = _automatic_in(self._account.database, place)
            if due := is_due(earlier):
                _rotate(self._account.database, place, None if outdated else earlier, progress)
            return due

        try:
            made = rotate_in(self.folder())
        except Refusal:
            if (
                self.folder() != default_backup_folder()
            ):  # a drive that is away must not mean no backup
                rotate_in(default_backup_folder())
            raise
        if made:
            with self._account.writing() as db:
                schema.set_fact(db, _BACKED_UP, change)
                if schema.fact(db, _OUTDATED) == outdated:  # no other erasure came in between
                    schema.set_fact(db, _OUTDATED, "")

    def automatic(self) -> list[Backup]:
        """This record's automatic backups, the latest first."""
        return _automatic_in(self._account.database, self.folder())

    def folder(self) -> Path:
        with self._account.reading() as db:
            return Path(schema.fact(db, _FOLDER) or default_backup_folder())

    def move_to(self, place: Path, progress: Progress = silent) -> None:
        """Keep the automatic backups in another folder, once a first one has been written there."""
        self._account.require_administrator("choose the backup folder")
        place = outside_the_record(place.resolve())
        before = self.folder()
        _write(self._account.database, _new_name(self._account.database, place, "auto"), progress)
        with self._account.writing() as db:
            schema.set_fact(db, _FOLDER, "" if place == default_backup_folder() else str(place))
            self._account.note(db, "backup folder changed", str(place))
            if before not in (place, default_backup_folder()):
                self._account.note(db, "backup saved", f"those left in {before}", Event.COPY)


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
    _write(database, _new_name(database, default_backup_folder(), f"format{old_format}"), silent)


def kept(backups: list[Backup]) -> set[Backup]:
    """Those that the rotation keeps, of backups given latest first."""
    keep: set[Backup] = set()
    for count, period in _ROTATION:
        latest: dict[Hashable, Backup] = {}
        for backup in backups:
            latest.setdefault(period(backup.made_at), backup)
        keep.update(list(latest.values())[:count])
    return keep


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
            unwanted = {*place.glob(pattern), *default_backup_folder().glob(pattern)} - {new.path}
        else:
            unwanted = {backup.path for backup in set(earlier) - kept([new, *earlier])}
        for path in unwanted:
            path.unlink(missing_ok=True)


def _automatic_in(database: Database, place: Path) -> list[Backup]:
    prefix, found = f"{_prefix(database)}-auto-", []
    with plain_faults(place):
        for path in place.glob(f"{prefix}*{BACKUP_SUFFIX}"):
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
    return place / f"{_prefix(database)}-{kind}-{datetime.now(UTC):{_STAMP}}{BACKUP_SUFFIX}"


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
