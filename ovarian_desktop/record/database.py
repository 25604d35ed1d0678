"""Transactions on one encrypted SQLCipher file, from any thread."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeAlias

import sqlcipher3

from ovarian_desktop.record.faults import plain_faults
from ovarian_desktop.refusal import Refusal

Connection: TypeAlias = sqlcipher3.Connection

FILE = "clinic.db"
PATIENCE_SECONDS = 3.0
"""How long a write waits for another one before it is refused."""

_PRAGMAS = (
    "cipher_log_level = NONE",
    "cipher_compatibility = 4",  # a later SQLCipher may change its defaults
    "foreign_keys = ON",
    "secure_delete = ON",  # overwrite what is erased
    "synchronous = FULL",  # on the disk before it is acknowledged
    "temp_store = MEMORY",  # temporary files would not be encrypted
    "cache_size = -32000",  # in kB: the search index of 100,000 exams stays decrypted
)


def now() -> str:
    """The present as it is stored: UTC, in a spelling that sorts."""
    return datetime.now(UTC).isoformat(timespec="seconds")


class Database:
    """Each transaction borrows its own connection, so a long read never holds up a save."""

    def __init__(self, path: Path, key: bytes) -> None:
        self.path = path
        self.key = key
        self._idle: list[Connection] = []
        self._guard = threading.Lock()

    def reading(self) -> AbstractContextManager[Connection]:
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[Connection]:
        """All of the block is on the disk when it ends, or none of it."""
        return self._transaction("BEGIN IMMEDIATE")

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        """For the few statements that cannot run inside a transaction."""
        with plain_faults(self.path):
            with self._guard:
                if not self.key:
                    raise Refusal("You are no longer signed in. Sign in and try again.")
                db = self._idle.pop() if self._idle else self._connect()
            try:
                yield db
            except BaseException:
                db.close()  # which also rolls back
                raise
            with self._guard:
                if self.key:
                    self._idle.append(db)
                else:
                    db.close()

    def close(self) -> None:
        """Forget the key. Transactions under way finish; no other starts."""
        with self._guard:
            self.key = b""
            while self._idle:
                self._idle.pop().close()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        with self.connection() as db:
            db.execute(begin)
            yield db
            db.execute("COMMIT")

    def _connect(self) -> Connection:
        db = sqlcipher3.connect(
            self.path, timeout=PATIENCE_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            for pragma in (f"key = \"x'{self.key.hex()}'\"", *_PRAGMAS):
                db.execute(f"PRAGMA {pragma}")
        except BaseException:
            db.close()
            raise
        return db


# Several copies of the program may share the record, but it must not be swapped under any of
# them. SQLite's own locks on an empty file give a shared and an exclusive lock that work alike
# on every system and end with their process.


def _lock(folder: Path) -> Connection:
    path = folder / "in-use.lock"
    if path.exists() and path.stat().st_size:  # anything in it would read as a damaged database
        path.write_bytes(b"")
    return sqlcipher3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)


@contextmanager
def in_use(folder: Path) -> Iterator[None]:
    """Held by everyone who is signed in."""
    with plain_faults(folder):
        lock = _lock(folder)
    with closing(lock):
        with plain_faults(folder):
            lock.execute("BEGIN")
            lock.execute("SELECT * FROM sqlite_schema").fetchall()
        yield


@contextmanager
def alone(folder: Path) -> Iterator[None]:
    """Held while the record is swapped for another."""
    with plain_faults(folder), closing(_lock(folder)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlcipher3.OperationalError as fault:
            if fault.sqlite_errorname != "SQLITE_BUSY":
                raise
            raise Refusal(
                "Someone is signed in to another running copy of the program, perhaps under "
                "another Windows account. Nothing was changed. Close that copy and try again."
            ) from fault
        yield
