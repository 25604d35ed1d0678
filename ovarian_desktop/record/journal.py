"""The second copy of each save: one small encrypted file of the rows that a transaction changed.

A file is written before its transaction commits, so whatever has been acknowledged is in two
places. A backup and the files numbered after it give the record as it was last saved.
"""

import base64
import hashlib
import json
import re
import secrets
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from nacl.exceptions import CryptoError
from nacl.secret import SecretBox
from sqlcipher3 import Connection

from ovarian_desktop.locations import SAVE_SUFFIX
from ovarian_desktop.saving import atomic_write

FOLDER = "saves"
"""Its name within a folder of backups."""
FORMAT = 1
FIRST_LINE = "000"
"""That of a record from before there was a journal."""
_NAME = re.compile(r"clinic-(\w+)-(\d{3}\w*)-(\d+)" + re.escape(SAVE_SUFFIX))

PrimaryKeys = dict[str, str]
"""Each table's key columns, as an SQL list."""


class Position(NamedTuple):
    """A place in a record's history. Later ones are greater, whatever the clock said."""

    record: str
    line: str
    """Each restore or upgrade starts a line, so that different histories never mix.

    Its name is its count, a random part, and the number of the last save that came before it.
    """
    number: int
    """Transactions so far."""

    @property
    def next(self) -> "Position":
        return self._replace(number=self.number + 1)

    def same_line(self, other: "Position") -> bool:
        return self[:2] == other[:2]

    def file_in(self, backups: Path) -> Path:
        return backups / FOLDER / f"clinic-{self.record}-{self.line}-{self.number:09}{SAVE_SUFFIX}"


def position_of(db: Connection) -> Position:
    facts = dict(db.execute("SELECT * FROM facts WHERE name IN ('record', 'line', 'saves')"))
    return Position(facts["record"], facts.get("line", FIRST_LINE), int(facts.get("saves", 0)))


def start_line(db: Connection, others: Iterable[Position] = ()) -> None:
    """Begin a line that follows the record's present one, and the `others`."""
    known = [position_of(db), *others]
    count, after = int(max(known).line[:3]) + 1, max(each.number for each in known)
    line = f"{count:03}{secrets.token_hex(2)}_{after}"
    db.execute("REPLACE INTO facts VALUES ('line', ?), ('saves', ?)", (line, str(after)))


def lines_from(start: Position, known: Iterable[Position]) -> list[str]:
    """This line, and those that have taken its place in turn.

    A line that began while the one before it went on is a copy's, such as a rehearsed restore's.
    """
    last = {each.line: each.number for each in sorted([start, *known])}
    lines = [start.line]
    for line in last:
        if line > lines[-1] and int(line.partition("_")[2] or 0) >= last[lines[-1]]:
            lines.append(line)
    return lines


def saves_in(backups: Path, record: str) -> dict[Position, Path]:
    paths = (backups / FOLDER).glob(f"clinic-{record}-*{SAVE_SUFFIX}")
    found = ((_NAME.fullmatch(path.name), path) for path in paths)
    return {Position(name[1], name[2], int(name[3])): path for name, path in found if name}


def watch(db: Connection) -> PrimaryKeys:
    """Make this connection note the key of each row that it changes, in memory."""
    keys: PrimaryKeys = {}
    tables = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    for (table,) in db.execute(tables).fetchall():
        query = "SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk"
        columns = [f'"{name}"' for (name,) in db.execute(query, (table,))]
        keys[table] = ", ".join(columns)
        db.execute(f"CREATE TEMP TABLE changed_{table} ({keys[table]})")
        old, new = (", ".join(f"{row}.{name}" for name in columns) for row in ("old", "new"))
        for event, rows in {"INSERT": new, "DELETE": old, "UPDATE": f"{old}), ({new}"}.items():
            db.execute(
                f"""CREATE TEMP TRIGGER {event}_{table} AFTER {event} ON main.{table}
                BEGIN INSERT INTO changed_{table} VALUES ({rows}); END"""
            )
    return keys


class Journal:
    """Writes beside the backups in `place`, and reads there and in the `others`."""

    def __init__(self, key: bytes, place: Path, *others: Path) -> None:
        self.places = (place, *others)
        self._box = SecretBox(hashlib.blake2b(key=key, person=b"journal", digest_size=32).digest())

    def append(self, db: Connection, keys: PrimaryKeys) -> Path:
        """Number the open transaction, and write what it has changed."""
        position = position_of(db).next
        db.execute("REPLACE INTO facts VALUES ('saves', ?)", (str(position.number),))
        tables = []
        for table, key in keys.items():
            changed = f"SELECT DISTINCT * FROM changed_{table}"
            if removed := db.execute(changed).fetchall():
                # In the order of their changing, which a replay must keep: own columns go by it.
                query = f"SELECT {table}.* FROM ({changed}) CROSS JOIN {table} USING ({key})"
                rows = db.execute(query).fetchall()
                tables.append((table, key, removed, rows))
                db.execute(f"DELETE FROM changed_{table}")
        content = {"format": FORMAT, "position": position, "tables": tables}
        text = json.dumps(content, default=lambda blob: {"blob": base64.b64encode(blob).decode()})
        path = position.file_in(self.places[0])
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path, of_the_record=True) as file:
            # Most of it is packed already, and packing it again would only slow an import.
            file.write(self._box.encrypt(zlib.compress(text.encode(), zlib.Z_NO_COMPRESSION)))
        return path

    def replay(self, db: Connection) -> int:
        """Apply the saves that follow the database's last, and count them.

        Foreign keys must be off: the rows that a deletion cascaded to are in the file too.
        """
        count = 0
        while (tables := self.read(position_of(db).next)) is not None:
            for table, key, removed, rows in tables:
                db.executemany(f"DELETE FROM {table} WHERE ({key}) = {_slots(removed[0])}", removed)
                if rows:
                    db.executemany(f"INSERT INTO {table} VALUES {_slots(rows[0])}", rows)
            count += 1
        return count

    def read(self, position: Position) -> list[list[Any]] | None:
        """For each table: its name, its key, the keys that changed, and the rows that have them.

        None if there is no sound file of this save.
        """
        for place in self.places:
            with suppress(CryptoError, OSError):
                packed = self._box.decrypt(position.file_in(place).read_bytes())
                content = json.loads(zlib.decompress(packed), object_hook=_with_blobs)
                if (content["format"], *content["position"]) == (FORMAT, *position):
                    return list(content["tables"])
        return None

    def last(self, now: Position) -> Position:
        """The latest save of this line that has a file, sound or not."""
        found = (each for place in self.places for each in saves_in(place, now.record))
        return max(filter(now.same_line, found), default=now)


def _with_blobs(value: dict[str, Any]) -> object:
    return base64.b64decode(value["blob"]) if "blob" in value else value


def _slots(values: Iterable[object]) -> str:
    return f"({', '.join('?' for _ in values)})"
