"""Where the record lives, and where what leaves it may go."""

import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ovarian_desktop.locations import OWN_FOLDERS, data_folder
from ovarian_desktop.record.faults import plain_faults
from ovarian_desktop.refusal import Refusal

_ABANDONED_SECONDS = 3600
_HALF_WRITTEN = "[0-9a-f]" * 12 + ".partial"
"""As `saving.atomic_write` names them. Nothing else is touched: the folder may be shared."""


def record_folder() -> Path:
    """Holds the database and its key files, which appear and are replaced together."""
    return data_folder() / "record"


def default_backup_folder() -> Path:
    return data_folder().resolve() / "backups"


def record_exists() -> bool:
    try:
        return record_folder().exists()
    except OSError:  # the calculator must still start, and a sign-in will say what is wrong
        return True


def replaced_records() -> list[Path]:
    """The records that a restore has set aside."""
    return sorted(data_folder().glob("replaced-*"))


@contextmanager
def staging() -> Iterator[Path]:
    """A passing folder beside the record, from which one rename installs a whole new record.

    Not from `tempfile`: what that makes is private to one Windows account.
    """
    folder = data_folder() / f"staging-{secrets.token_hex(4)}"
    with plain_faults(data_folder()):
        folder.mkdir(parents=True)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def clear_abandoned(backups: Path) -> None:
    """Remove the copies of the database that a killed backup or restore left behind."""
    for path in (*data_folder().glob("staging-*"), *backups.glob(_HALF_WRITTEN)):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _ABANDONED_SECONDS:
                (shutil.rmtree if path.is_dir() else Path.unlink)(path)


def outside_the_record(path: Path) -> Path:
    """`path`, unless writing it could overwrite the record itself."""
    if path.resolve().is_relative_to(record_folder().resolve()):
        raise Refusal(f"{record_folder()} holds the clinic record itself. Choose another folder.")
    return path


def outside_the_program(path: Path) -> Path:
    """`path`, unless it would leave patients' rows where the program is shipped from."""
    if any(map(path.resolve().is_relative_to, OWN_FOLDERS)):
        raise Refusal("A model holds patients' rows: save it outside the program's own folders.")
    return outside_the_record(path)
