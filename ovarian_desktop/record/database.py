"""Transactions on one encrypted SQLCipher file, from any thread."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeAlias

import sqlcipher3

from ovarian_desktop.record.faults import Damaged, plain_faults
from ovarian_desktop.record.journal import Journal, PrimaryKeys, position_of, watch
from ovarian_desktop.refusal import Refusal

Connection: TypeAlias = sqlcipher3.Connection

PATIENCE_SECONDS = 3.0
"""How long a write waits for another one before it is refused."""

_CACHED_STATEMENTS = 1000
"""Above all that are ever run. Once its cache is full, sqlcipher3 compiles each new one anew."""
_PRAGMAS = (
    "cipher_log_level = NONE",
    "cipher_compatibility = 4",  # a later SQLCipher may change its defaults
    "foreign_keys = ON",
    "recursive_triggers = ON",  # so that the journal sees the rows that REPLACE deletes
    "secure_delete = ON",  # overwrite what is erased
    "synchronous = FULL",  # on the disk before it is acknowledged
    "temp_store = MEMORY",  # temporary files would not be encrypted
    "cache_size = -32000",  # in kB: the search index of 100,000 exams stays decrypted
)


def now() -> str:
    """The present as it is stored: UTC, in a spelling that sorts."""
    return datetime.now(UTC).isoformat(timespec="seconds")


class _Watched(sqlcipher3.Connection):  # type: ignore[misc]
    keys: PrimaryKeys | None = None
    """Set once the journal watches this connection."""


class Database:
    """Each transaction borrows its own connection, so a long read never holds up a save."""

    def __init__(self, path: Path, key: bytes) -> None:
        self.path = path
        self.key = key
        self.journal: Journal | None = None
        """Once it is set, every write goes there too."""
        self.damaged = False
        self.checked = False
        """`check` has passed since it was opened."""
        self.recovered = 0
        """How many saves the file lacked, and has been given from the journal."""
        self._idle: list[Connection] = []
        self._guard = threading.Lock()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self.connection() as db:
            db.execute("BEGIN")
            yield db
            db.execute("COMMIT")

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """All of the block is on the disk when it ends, or none of it."""
        if self.damaged:
            raise Damaged(self.path)
        with self.connection() as db:
            if self.journal and db.keys is None:
                db.keys = watch(db)
            db.execute("BEGIN IMMEDIATE")
            while self.journal and position_of(db).next.file_in(self.journal.places[0]).exists():
                db.execute("ROLLBACK")  # another copy was killed between its file and its commit
                self.catch_up()
                db.execute("BEGIN IMMEDIATE")
            before = db.total_changes
            yield db
            changed = db.total_changes > before
            file = self.journal.append(db, db.keys) if self.journal and changed else None
            try:
                db.execute("COMMIT")
            except sqlcipher3.Error:
                if file:
                    file.unlink()
                raise

    def catch_up(self) -> None:
        """Apply the saves that the journal has and the file lacks, as after damage to its log."""
        assert self.journal
        with self.replaying() as db:
            last = self.journal.last(position_of(db))
            if last <= position_of(db):
                return
            self._check(db)  # a log that broke off can leave pages of different ages
            count = self.journal.replay(db)
            if last > position_of(db):
                raise Damaged(self.path)
        self.recovered += count

    @contextmanager
    def replaying(self) -> Iterator[Connection]:
        """A transaction for `Journal.replay`: not journalled itself, and without foreign keys."""
        with self.connection(fresh=True) as db:
            db.execute("PRAGMA foreign_keys = OFF")
            db.execute("BEGIN IMMEDIATE")
            yield db
            db.execute("COMMIT")

    def check(self) -> None:
        """Read and authenticate every page that is in use, from the disk and not from a cache."""
        with self.connection(fresh=True) as db:
            self._check(db)
        self.checked = True

    def _check(self, db: Connection) -> None:
        if db.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
            raise Damaged(self.path)

    @contextmanager
    def connection(self, *, fresh: bool = False) -> Iterator[Connection]:
        """For statements outside a transaction. A `fresh` one has no page in its cache."""
        try:
            with plain_faults(self.path):
                with self._guard:
                    if not self.key:
                        raise Refusal("You are no longer signed in. Sign in and try again.")
                    db = self._idle.pop() if self._idle and not fresh else self._connect()
                try:
                    yield db
                except BaseException:
                    db.close()  # which also rolls back
                    raise
        except Damaged:
            self.damaged = True
            raise
        with self._guard:
            if self.key and not fresh:
                self._idle.append(db)
            else:
                db.close()

    def close(self) -> None:
        """Forget the key. Transactions under way finish; no other starts."""
        with self._guard:
            self.key = b""
            while self._idle:
                self._idle.pop().close()

    def _connect(self) -> Connection:
        db = sqlcipher3.connect(
            self.path,
            timeout=PATIENCE_SECONDS,
            isolation_level=None,
            check_same_thread=False,
            factory=_Watched,
            cached_statements=_CACHED_STATEMENTS,
        )
        try:
            for pragma in (f"key = \"x'{self.key.hex()}'\"", *_PRAGMAS):
                db.execute(f"PRAGMA {pragma}")
        except BaseException:
            db.close()
            raise
        return db
