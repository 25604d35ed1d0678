"""Writing a file so that a failure leaves the earlier one whole."""

import os
import secrets
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ovarian_desktop.refusal import Refusal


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
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is completely on disk."""
    try:
        # A device or a pipe, such as /dev/stdout, is written to and never replaced.
        streamed = path.is_char_device() or path.is_fifo()
        with path.open("wb") if streamed else _beside(path.resolve()) as file:
            yield file
    except OSError as error:
        cause = error.strerror
        if isinstance(error, FileNotFoundError):
            cause = "its folder does not exist"
        elif isinstance(error, PermissionError):
            cause = "it is open in another program, or it or its folder is read-only"
        raise Refusal(f"{path} could not be written: {cause}.") from error


@contextmanager
def _beside(path: Path) -> Iterator[BinaryIO]:
    # A rename is atomic only within a folder, and no patient data may go to a temporary one.
    partial = path.parent / f"{secrets.token_hex(6)}.partial"
    mode = path.stat().st_mode & 0o777 if path.exists() else 0o666  # A private file stays private.
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        rename(partial, path)
    finally:
        with suppress(OSError):
            partial.unlink()


def rename(source: Path, target: Path) -> None:
    """Rename, waiting out the moment for which a virus scanner holds a file open on Windows."""
    for _ in range(10):
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(0.05)
    source.replace(target)
