"""What can go wrong with the record's files, in words that say what to do."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ovarian_desktop.refusal import Refusal

UNCHANGED = "Nothing was changed."

_FULL = f"The disk that holds {{}} is full. {UNCHANGED} Free some space and try again."
_READ_ONLY = (
    f"This account has no access to {{}}, or may only read it. {UNCHANGED} "
    "Check that the folder is there and is not read-only, and try again."
)
_BUSY = (
    "The clinic record in {} is busy with other work, perhaps in another running copy of the "
    f"program. {UNCHANGED} Try again when that has finished."
)
_FAILED = f"The disk that holds {{}} failed, or is full. {UNCHANGED}"
_DATABASE_FAULTS = {
    "FULL": _FULL,
    "READONLY": _READ_ONLY,
    "CANTOPEN": _READ_ONLY,
    "PERM": _READ_ONLY,
    "BUSY": _BUSY,
    "IOERR": _FAILED,
}


class Damaged(Refusal):
    """The record, or a backup, does not read back as it was written."""

    def __init__(self, place: Path, state: str = "damaged") -> None:
        super().__init__(
            f"{place} is {state}. It was left as it is, and nothing more is saved into it. "
            "Restore the latest sound backup: the saves since then are put back too."
        )


class NewerFormat(Refusal):
    def __init__(self, place: Path) -> None:
        super().__init__(
            f"{place} was written by a newer version of this program, and was left as it is. "
            "Install that version to open it."
        )


@contextmanager
def plain_faults(place: Path) -> Iterator[None]:
    """Turn the faults of disks and databases into refusals."""
    try:
        yield
    except OSError as fault:
        if fault.errno in (errno.ENOSPC, errno.EDQUOT):
            raise Refusal(_FULL.format(place)) from fault
        if fault.errno in (errno.EACCES, errno.EROFS):
            raise Refusal(_READ_ONLY.format(place)) from fault
        raise Refusal(f"{place} cannot be used: {fault.strerror}.") from fault
    except Exception as fault:  # known by its attribute, so that start-up need not load SQLCipher
        kind = getattr(fault, "sqlite_errorname", "_").split("_")[1]
        if kind in ("CORRUPT", "NOTADB"):
            raise Damaged(place) from fault
        if kind in _DATABASE_FAULTS:
            raise Refusal(_DATABASE_FAULTS[kind].format(place)) from fault
        raise
