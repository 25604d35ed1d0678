"""When backups are made, and which of them and of the journal's files are kept."""

import secrets
from collections.abc import Callable, Hashable, Iterable
from datetime import UTC, datetime, timedelta
from pathlib import Path

from ovarian_desktop.progress import Progress, silent
from ovarian_desktop.record import archive, journal, schema
from ovarian_desktop.record.account import Topic
from ovarian_desktop.record.archive import AUTOMATIC, Archive
from ovarian_desktop.record.database import Connection, Database
from ovarian_desktop.record.faults import Damaged, plain_faults
from ovarian_desktop.record.folders import default_backup_folder
from ovarian_desktop.record.journal import Journal, Position, position_of, saves_in
from ovarian_desktop.record.locks import staging
from ovarian_desktop.record.values import Backup, Event
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.saving import PARTIAL, atomic_write, outside_the_record

INTERVAL = timedelta(minutes=15)

_FOLDER, _OUTDATED = "backup folder", "backups outdated"
# The latest backup is kept of each of so many hours, days and months in which there were any.
_ROTATION: tuple[tuple[int, Callable[[datetime], Hashable]], ...] = (
    (3, lambda at: (at.date(), at.hour)),
    (7, lambda at: at.date()),
    (6, lambda at: (at.year, at.month)),
)


class Backups(Topic):
    _checked = False
    """The copies of the record have been read through since the sign-in."""

    @property
    def recovered(self) -> int:
        """How many saves the record lacked since the sign-in, and got back from the journal."""
        return self._account.database.recovered

    @property
    def found_damage(self) -> bool:
        """The record has been found damaged, and takes no more saves."""
        return self._account.database.damaged

    def back_up(self, path: Path, progress: Progress = silent) -> None:
        """A backup to take away. The program never removes it."""
        self._account.require_administrator("save a backup")
        outside_the_record(path)
        with staging(progress) as scratch:
            archive.write(self._account.database, scratch, lambda _: path, progress)
        with self._account.writing() as db:
            self._account.note(db, "backup saved", str(path.absolute()), Event.COPY)

    def back_up_if_due(self, progress: Progress = silent, *, leaving: bool = False) -> None:
        """Bring the backup folder up to date, and finish any erasure. Call it after each save.

        It first checks the whole record, unless the sign-in has. For a user who is `leaving`,
        any change makes a backup due.
        """
        if not self._account.database.checked:
            progress(0, "Checking the record")
            self._account.database.check()
        with staging(progress) as scratch:
            with self._account.reading() as db:
                outdated, place = schema.fact(db, _OUTDATED), folder_of(db)

            def update(place: Path) -> None:
                with plain_faults(place):
                    if self._send_saves(place, leaving) or outdated:
                        path_for = archive.name_in(place)
                        archive.write(self._account.database, scratch, path_for, progress)
                        self._remove_superseded(place, every=bool(outdated))

            try:
                update(place)
            except Refusal as refusal:
                if place != default_backup_folder() and not isinstance(refusal, Damaged):
                    update(default_backup_folder())  # a drive that is away must not mean no backup
                    if outdated:
                        self._empty_the_log()
                raise
        self._checked = True
        if outdated:
            self._empty_the_log()
            with self._account.writing() as db:
                if schema.fact(db, _OUTDATED) == outdated:  # no other erasure came in between
                    clear_outdated(db)

    def automatic(self) -> list[Backup]:
        """This record's automatic backups, the latest first."""
        place = self.folder()
        with plain_faults(place):
            return [Backup(each.made_at, each.path) for each in _automatic(place, self._position())]

    def folder(self) -> Path:
        with self._account.reading() as db:
            return folder_of(db)

    def move_to(self, place: Path, progress: Progress = silent) -> None:
        """Keep the automatic backups in another folder, once a first one has been written there."""
        self._account.require_administrator("choose the backup folder")
        place, before = outside_the_record(place.resolve()), self.folder()
        with staging(progress) as scratch:
            with plain_faults(place):
                archive.write(self._account.database, scratch, archive.name_in(place), progress)
            with self._account.writing() as db:
                set_folder(db, place)
                self._account.note(db, "backup folder changed", str(place))
                if before not in (place, default_backup_folder()):
                    self._account.note(db, "backup saved", f"those left in {before}", Event.COPY)
            back_up_here(self._account.database, scratch)  # from which a restore learns the way

    def _position(self) -> Position:
        with self._account.reading() as db:
            return position_of(db)

    def _send_saves(self, place: Path, leaving: bool) -> bool:
        """Give `place` the saves since its last backup, and say whether it needs a new one."""
        now = self._position()
        last = next((each for each in _automatic(place, now) if now.same_line(each.position)), None)
        if last is None or not (self._checked or archive.is_sound(last.path)):
            return True
        is_old = abs(datetime.now(UTC) - last.made_at) >= INTERVAL
        is_due = now > last.position and (leaving or is_old)
        there, theirs = saves_in(place, now.record), Journal(self._account.database.key, place)
        for number in range(last.position.number + 1, now.number + 1):
            save = now._replace(number=number)
            if save not in there:
                if not (own := save.file_in(default_backup_folder())).exists():
                    return True
                save.file_in(place).parent.mkdir(exist_ok=True)
                with atomic_write(save.file_in(place), of_the_record=True) as file:
                    file.write(own.read_bytes())
            if not (is_due or (self._checked and save in there) or theirs.read(save) is not None):
                return True
        return is_due

    def _remove_superseded(self, place: Path, *, every: bool) -> None:
        """Thin the backups in `place`, or remove `every` copy but the new one, here and there."""
        now, places = self._position(), {place, default_backup_folder()}
        backups = _automatic(place, now)
        own = [each for each in backups if now.same_line(each.position)]
        keep = {own[0]} if every else kept(backups)
        # Saves stay for as long as the backup before the last could need them.
        covered = own[0 if every else min(1, len(own) - 1)].position
        unwanted = [
            each.path
            for each in (archive.listed(places, now.record) if every else backups)
            if each not in keep
        ]
        for folder in places:
            unwanted += (
                path
                for save, path in saves_in(folder, now.record).items()
                if (save <= covered if now.same_line(save) else every)
            )
            unwanted += folder.glob(PARTIAL)
            unwanted += (folder / journal.FOLDER).glob(PARTIAL) if every else ()
        for path in unwanted:
            path.unlink(missing_ok=True)

    def _empty_the_log(self) -> None:
        with self._account.database.connection() as db:
            # The write-ahead log still holds the pages as they were.
            if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise Refusal(
                    "The erased data are still in the record's log, because other work is reading "
                    "the record, perhaps in another running copy of the program."
                )


def folder_of(db: Connection) -> Path:
    return Path(schema.fact(db, _FOLDER) or default_backup_folder())


def set_folder(db: Connection, place: Path) -> None:
    place = outside_the_record(place.resolve())
    schema.set_fact(db, _FOLDER, "" if place == default_backup_folder() else str(place))


def outdate(db: Connection) -> None:
    """Note that the copies so far hold erased data, so that the next backup replaces them all."""
    schema.set_fact(db, _OUTDATED, secrets.token_hex(8))


def is_outdated(db: Connection) -> bool:
    return bool(schema.fact(db, _OUTDATED))


def clear_outdated(db: Connection) -> None:
    schema.set_fact(db, _OUTDATED, "")


def back_up_here(database: Database, scratch: Path, elsewhere: Path | None = None) -> None:
    """A backup for the journal to build on. It is on this disk, which cannot be away."""
    places = [*([elsewhere.resolve()] if elsewhere else []), default_backup_folder()]
    for place in dict.fromkeys(places):
        with plain_faults(place):
            archive.write(database, scratch, archive.name_in(place), silent)


def before_upgrade(database: Database, scratch: Path, old_format: int) -> None:
    """Never rotated."""
    path_for = archive.name_in(default_backup_folder(), f"format{old_format}")
    archive.write(database, scratch, path_for, silent)


def kept(backups: Iterable[Archive]) -> set[Archive]:
    """Those that the rotation keeps, of backups given latest first.

    The last of each line is among them: it holds what a restore of an older one went back on.
    """
    by_line: dict[Hashable, Archive] = {}
    by_period: list[dict[Hashable, Archive]] = [{} for _ in _ROTATION]
    for backup in backups:
        by_line.setdefault(backup.position.line, backup)
        for latest, (count, period) in zip(by_period, _ROTATION, strict=True):
            if len(latest) < count:
                latest.setdefault(period(backup.made_at), backup)
    return {backup for latest in (by_line, *by_period) for backup in latest.values()}


def _automatic(place: Path, of: Position) -> list[Archive]:
    return [each for each in archive.listed([place], of.record) if each.kind == AUTOMATIC]
