"""When, and on which thread, Python collects garbage."""

import gc
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from operator import ge

from PySide6.QtCore import QObject, QTimer

_TICK_MS = 50
_YOUNG_OBJECTS = 2000
_COLLECTIONS_PER_OLDER = (10, 100)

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


class Collector(QTimer):
    """While it is open, garbage is collected on its own thread alone, which is the window's.

    Python would collect on whichever thread is allocating. A worker that destroys a closed
    dialog holds one of Qt's locks and waits for the interpreter, while the window's thread holds
    the interpreter and waits for that lock: the program freezes for good.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=_TICK_MS)
        self._held = ExitStack()
        self._held.enter_context(collection_paused())
        self.timeout.connect(self._collect)
        self.start()

    def close(self) -> None:
        self.stop()
        self._held.close()

    def _collect(self) -> None:
        young, *collections = gc.get_count()
        if young > _YOUNG_OBJECTS and _pauses == 1:
            middle_due, old_due = map(ge, collections, _COLLECTIONS_PER_OLDER)
            gc.collect(2 if old_due else 1 if middle_due else 0)
