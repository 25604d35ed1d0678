"""What can go wrong with the record's files, in words that say what to do."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ovarian_desktop.refusal import Refusal

# Each is a cause, and what to do about it.
_FULL = ("The disk that holds {} is full.", "Free some space and try again.")
_READ_ONLY = (
    "This account has no access to {}, or may only read it.",
    "Check that the folder is there and is not read-only, and try again.",
)
_BUSY = (
    "The clinic record in {} is busy with other work, perhaps in another running copy of the "
    "program.",
    "Try again when that has finished.",
)
_FAILED = ("The disk that holds {} failed, or is full.", "")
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


class NotWritten(Refusal):
    """The disk or another writer was in the way, and the transaction was rolled back."""

    def __init__(self, place: Path, cause: str, advice: str) -> None:
        self._cause, self._advice = cause.format(place), advice
        super().__init__(self.with_outcome("Nothing was changed."))

    def with_outcome(self, outcome: str) -> str:
        """For work of several transactions, of which the earlier ones stand."""
        return f"{self._cause} {outcome} {self._advice}".rstrip()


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
            raise NotWritten(place, *_FULL) from fault
        if fault.errno in (errno.EACCES, errno.EROFS):
            raise NotWritten(place, *_READ_ONLY) from fault
        raise Refusal(f"{place} cannot be used: {fault.strerror}.") from fault
    except Exception as fault:  # known by its attribute, so that start-up need not load SQLCipher
        kind = getattr(fault, "sqlite_errorname", "_").split("_")[1]
        if kind in ("CORRUPT", "NOTADB"):
            raise Damaged(place) from fault
        if kind in _DATABASE_FAULTS:
            raise NotWritten(place, *_DATABASE_FAULTS[kind]) from fault
        raise
