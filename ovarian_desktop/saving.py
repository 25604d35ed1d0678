"""Writing a file so that a failure leaves the earlier one whole, and a kill leaves no copy."""

import os
import secrets
import shutil
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, cast

from ovarian_desktop.locations import BACKUP_SUFFIX, DATABASE, SAVE_SUFFIX, record_folder
from ovarian_desktop.refusal import Refusal

PARTIAL = "[0-9a-f]" * 12 + ".partial"
"""The names that files have for a moment before they take their place."""


def refuse_overwriting(inputs: Iterable[Path | None], outputs: Iterable[Path | None]) -> None:
    """Each output must be a file of its own: no input, and no other output."""
    taken = list(filter(None, inputs))
    for output in filter(None, outputs):
        if any(_same_file(output, other) for other in taken):
            raise Refusal(f"The results would overwrite {output}. Choose another output file.")
        taken.append(output)


def _same_file(first: Path, second: Path) -> bool:
    both_exist = first.exists() and second.exists()
    return first.samefile(second) if both_exist else first.resolve() == second.resolve()


@contextmanager
def atomic_write(path: Path, *, of_the_record: bool = False) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is completely on disk.

    Only a file that is `of_the_record` may replace one of the record's files or a backup.
    """
    try:
        # A device or a pipe, such as /dev/stdout, is written to and never replaced.
        streamed = path.is_char_device() or path.is_fifo()
        if not (streamed or of_the_record):
            _protect_the_record(path)
        with path.open("wb") if streamed else _beside(path.resolve()) as file:
            yield file
    except OSError as error:
        cause = error.strerror
        if isinstance(error, FileNotFoundError):
            cause = "its folder does not exist"
        elif isinstance(error, PermissionError):
            cause = "it is open in another program, or it or its folder is read-only"
        raise Refusal(f"{path} could not be written: {cause}.") from error


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(f"The folder {folder} could not be made: {error.strerror}.") from error


def outside_the_record(path: Path) -> Path:
    """`path`, unless writing it could overwrite the record itself."""
    if path.resolve().is_relative_to(record_folder().resolve()):
        raise Refusal(f"{record_folder()} holds the clinic record itself. Choose another folder.")
    return path


def _protect_the_record(path: Path) -> None:
    is_backup = outside_the_record(path).suffix.lower() in (BACKUP_SUFFIX, SAVE_SUFFIX)
    # A backup that was made by hand can have any name.
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        is_backup |= DATABASE in archive.namelist()
    if is_backup:
        raise Refusal(f"{path} is a backup's name. Choose another file.")


@contextmanager
def _beside(path: Path) -> Iterator[BinaryIO]:
    # A rename is atomic only within a folder, and no patient data may go to a temporary one.
    partial = path.parent / f"{secrets.token_hex(6)}.partial"
    mode = path.stat().st_mode & 0o777 if path.exists() else 0o666  # A private file stays private.
    try:
        with _vanishing(path.parent, mode) as file:
            yield file
            _flush(file)
            try:
                _link(file, partial)
            except OSError:  # FAT and some network drives have no links
                _copy(file, partial, mode)
        rename(partial, path)
    finally:
        with suppress(OSError):
            partial.unlink()


def _vanishing(folder: Path, mode: int) -> BinaryIO:
    """A file that the system removes with its process, however that ends."""
    if sys.platform == "linux":
        # Not by tempfile, which forbids a later link.
        with suppress(OSError):
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_RDWR, mode), "w+b")
    # On Windows tempfile would try names for ever in a folder that refuses it.
    (probe := folder / secrets.token_hex(6)).touch(exist_ok=False)
    probe.unlink()
    return cast(BinaryIO, tempfile.TemporaryFile(dir=folder))


def _link(file: BinaryIO, name: Path) -> None:
    if sys.platform == "win32":
        os.link(file.name, name)
    else:
        # The path is absolute: a folder's descriptor only makes Python follow it to the file.
        os.link(f"/proc/self/fd/{file.fileno()}", name, src_dir_fd=file.fileno())


def _copy(file: BinaryIO, name: Path, mode: int) -> None:
    """A kill during the copy leaves it behind, so the next one clears such leftovers."""
    for leftover in name.parent.glob(PARTIAL):
        with suppress(OSError):
            if abs(time.time() - leftover.stat().st_mtime) > 60:
                leftover.unlink()
    file.seek(0)
    with open(name, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as copy:
        shutil.copyfileobj(file, copy)
        _flush(copy)


def _flush(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())


def rename(source: Path, target: Path) -> None:
    """Rename so that it outlasts a power cut.

    It waits out the moment for which a virus scanner holds a file open on Windows.
    """
    for attempts_left in reversed(range(11)):
        try:
            source.replace(target)
            break
        except PermissionError:
            if not attempts_left:
                raise
            time.sleep(0.05)
    with suppress(OSError):  # Windows opens no folder; NTFS logs a rename itself
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
