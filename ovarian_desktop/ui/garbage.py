"""Holding off Python's garbage collector, from any thread."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_lock = threading.Lock()
_pauses = 0


@contextmanager
def collection_paused(*, freeze: bool = False) -> Iterator[None]:
    """With `freeze`, all that exists at the end is never searched for garbage again."""
    global _pauses
    with _lock:
        _pauses += 1
        gc.disable()
    try:
        yield
    finally:
        if freeze:
            gc.freeze()
        with _lock:
            _pauses -= 1
            if not _pauses:
                gc.enable()
