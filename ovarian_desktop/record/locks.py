"""What keeps several running copies of the program out of each other's way.

SQLite's own locks on an empty file give a shared and an exclusive lock that work alike on every
system and end with their process.
"""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import sqlcipher3

from ovarian_desktop.locations import data_folder
from ovarian_desktop.progress import Progress, silent
from ovarian_desktop.record.faults import plain_faults
from ovarian_desktop.refusal import Refusal

_IN_USE, _STAGING = "in-use.lock", "staging.lock"
_WAIT_SECONDS, _ATTEMPTS = 0.2, 1500


@contextmanager
def in_use(folder: Path) -> Iterator[None]:
    """Held by everyone who is signed in."""
    with plain_faults(folder):
        lock = _open(folder / _IN_USE)
    with closing(lock):
        with plain_faults(folder):
            lock.execute("BEGIN")
            lock.execute("SELECT * FROM sqlite_schema").fetchall()
        yield


@contextmanager
def alone(folder: Path) -> Iterator[None]:
    """Held while the record is swapped for another."""
    with plain_faults(folder), closing(_open(folder / _IN_USE)) as lock:
        if not _take(lock):
            raise Refusal(
                "Someone is signed in to another running copy of the program, perhaps under "
                "another Windows account. Nothing was changed. Close that copy and try again."
            )
        yield


@contextmanager
def staging(progress: Progress = silent) -> Iterator[Path]:
    """A temporary folder beside the record, from which one rename installs a whole new record.

    Only one exists at a time, so any other was left by a kill, and is removed. It is not from
    `tempfile`: what that makes is private to one Windows account.
    """
    home = data_folder()
    with plain_faults(home):
        home.mkdir(parents=True, exist_ok=True)
        with closing(_open(home / _STAGING, _WAIT_SECONDS)) as lock:
            for _ in range(_ATTEMPTS):
                if _take(lock):
                    break
                progress(0, "Waiting for another backup")
            else:
                raise Refusal("Another backup or restore is still under way. Try again later.")
            for abandoned in home.glob("staging-*"):
                shutil.rmtree(abandoned)
            (folder := home / f"staging-{secrets.token_hex(4)}").mkdir()
            try:
                yield folder
            finally:
                shutil.rmtree(folder, ignore_errors=True)


def _open(path: Path, timeout: float = 0) -> sqlcipher3.Connection:
    if path.exists() and path.stat().st_size:  # anything in it would read as a damaged database
        path.write_bytes(b"")
    return sqlcipher3.connect(path, timeout=timeout, isolation_level=None, check_same_thread=False)


def _take(lock: sqlcipher3.Connection) -> bool:
    try:
        lock.execute("BEGIN EXCLUSIVE")
    except sqlcipher3.OperationalError as fault:
        if fault.sqlite_errorname != "SQLITE_BUSY":
            raise
        return False
    return True
