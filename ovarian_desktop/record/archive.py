"""A backup's file: one zip of the encrypted database, the wrapped keys and the settings."""

import re
import zipfile
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from ovarian_desktop.locations import BACKUP_SUFFIX, DATABASE
from ovarian_desktop.progress import Progress
from ovarian_desktop.record import keys, users
from ovarian_desktop.record.database import Database
from ovarian_desktop.record.faults import Damaged, plain_faults
from ovarian_desktop.record.journal import FIRST_LINE, Position, position_of, saves_in
from ovarian_desktop.record.settings import settings_file
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.saving import atomic_write

KEYS, SETTINGS = "keys.json", "settings.json"
AUTOMATIC = "auto"
_STAMP = "%Y%m%dT%H%M%S.%fZ"
_NAME = re.compile(r"clinic-(\w+)-(\w+)-(\d{8}T\d{6}\.\d+Z)(?:-(\d{3}\w*)-(\d+))?")
_CHUNK = _LARGEST_SMALL_PART = 1 << 22


class Archive(NamedTuple):
    """A backup that the program has named. They sort by position, which no clock can upset."""

    position: Position
    made_at: datetime
    kind: str
    path: Path


def name_in(place: Path, kind: str = AUTOMATIC) -> Callable[[Position], Path]:
    def path(at: Position) -> Path:
        place.mkdir(exist_ok=True)
        stamp = f"{datetime.now(UTC):{_STAMP}}-{at.line}-{at.number}"
        return place / f"clinic-{at.record}-{kind}-{stamp}{BACKUP_SUFFIX}"

    return path


def listed(places: Iterable[Path], record: str) -> list[Archive]:
    """A record's backups, the latest first. A copy that somebody has renamed is theirs."""
    found = []
    for place in set(places):
        for path in place.glob(f"clinic-{record}-*{BACKUP_SUFFIX}"):
            if name := _NAME.fullmatch(path.stem):
                with suppress(ValueError):
                    made_at = datetime.strptime(name[3], _STAMP).replace(tzinfo=UTC)
                    position = Position(record, name[4] or FIRST_LINE, int(name[5] or 0))
                    found.append(Archive(position, made_at, name[2], path))
    return sorted(found, reverse=True)


def positions(places: Collection[Path], record: str) -> list[Position]:
    """Those of a record's backups and saves."""
    saves = (save for place in places for save in saves_in(place, record))
    return [*saves, *(each.position for each in listed(places, record))]


def write(
    database: Database, scratch: Path, path_for: Callable[[Position], Path], progress: Progress
) -> None:
    """Copy the record, by way of `scratch`, to the file that `path_for` names."""
    key, snapshot = database.key, scratch / "snapshot.db"  # the user may sign out before this ends
    progress(0, "Copying the record")
    try:
        # Every page is read from the disk, and so authenticated. The copy has the same key.
        with database.connection(fresh=True) as db:
            db.execute("VACUUM INTO ?", (str(snapshot),))
        with closing(Database(snapshot, key)) as copy, copy.reading() as db:
            slots, position = users.slots(db), position_of(db)
        size, path = snapshot.stat().st_size, path_for(position)
        with atomic_write(path, of_the_record=True) as file, zipfile.ZipFile(file, "w") as archive:
            archive.writestr(KEYS, keys.to_bytes(slots))
            if settings_file().exists():
                archive.writestr(SETTINGS, settings_file().read_bytes())
            with snapshot.open("rb") as source, archive.open(DATABASE, "w", force_zip64=True) as to:
                while chunk := source.read(_CHUNK):
                    progress(0.7 + 0.3 * source.tell() / size, "Writing the backup")
                    to.write(chunk)
    finally:
        snapshot.unlink(missing_ok=True)


@contextmanager
def opened(path: Path) -> Iterator[zipfile.ZipFile]:
    if not zipfile.is_zipfile(path):
        cause = "is not a backup, or was cut short" if path.exists() else "does not exist"
        raise Refusal(f"{path} {cause}. Nothing was changed.")
    try:
        with plain_faults(path), zipfile.ZipFile(path) as archive:
            if not {KEYS, DATABASE} <= set(archive.namelist()):
                raise Refusal(f"{path} is not a backup of a clinic record. Nothing was changed.")
            for part in archive.infolist():
                # Stored as it is, nothing can unpack to more than the file's own size.
                packed = part.compress_type != zipfile.ZIP_STORED or part.flag_bits & 1
                if packed or (part.filename != DATABASE and part.file_size > _LARGEST_SMALL_PART):
                    raise Damaged(path)
            yield archive
    except (zipfile.BadZipFile, EOFError, NotImplementedError, UnicodeDecodeError) as fault:
        raise Damaged(path) from fault


def is_sound(path: Path) -> bool:
    with suppress(Refusal), opened(path) as archive:
        return archive.testzip() is None
    return False
