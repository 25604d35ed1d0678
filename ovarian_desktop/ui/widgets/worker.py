"""Long work off the window's thread: a plain function goes in, and its result comes back."""

import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from ovarian_desktop.progress import Cancelled, Progress
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.ui.widgets.messages import warn

Result = TypeVar("Result")
_POLL_MS = 20


@dataclass
class _Task:
    """All that the two threads share. No Qt object is touched from the background."""

    then: Callable[[Any], object]
    refused: Callable[[Refusal], object]
    future: Future[Any] = field(default_factory=Future)
    latest: tuple[float, str] = (0.0, "")
    stopping: bool = False

    def report(self, done: float, step: str) -> None:
        if self.stopping:
            raise Cancelled
        self.latest = (done, step)


class Worker(QObject):
    """Runs one task at a time. Any exception but a Refusal goes to the last-resort handler."""

    progressed = Signal(float, str)
    busy_changed = Signal(bool)
    cancelled = Signal()

    def __init__(self, owner: QWidget) -> None:
        super().__init__(owner)
        self._owner = owner
        self._task: _Task | None = None
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)
        if app := QCoreApplication.instance():
            app.aboutToQuit.connect(self.abandon)

    @property
    def busy(self) -> bool:
        return self._task is not None

    def start(
        self,
        work: Callable[[Progress], Result],
        then: Callable[[Result], object],
        refused: Callable[[Refusal], object] | None = None,
    ) -> None:
        """Run `work`, and then `then` on the window's thread. An earlier task is abandoned.

        A Refusal goes to `refused`, or else into a message box.
        """
        self.abandon()
        task = _Task(then, refused or (lambda refusal: warn(self._owner, str(refusal))))
        self._task = task
        # First, since disabling a page is slow once the work competes for the interpreter.
        self.busy_changed.emit(True)
        # While a worker computes, the window waits this long at each call from Qt into Python.
        sys.setswitchinterval(0.0001)
        task.future = self._thread.submit(work, task.report)
        self._timer.start()

    def cancel(self) -> None:
        """Ask the task to stop. If it finishes first its work is done, so its result lands."""
        if self._task:
            self._task.stopping = True

    def abandon(self) -> None:
        """Stop the task, and never hear of it again."""
        if self._task:
            self.cancel()
            self._task.future.cancel()
            self._finish()

    def _finish(self) -> None:
        self._task = None
        self._timer.stop()
        self.busy_changed.emit(False)

    def _poll(self) -> None:
        task = self._task
        assert task is not None
        if not task.future.done():
            done, step = task.latest
            self.progressed.emit(done, "Stopping…" if task.stopping else step)
            return
        self._finish()
        try:
            result = task.future.result()
        except Cancelled:
            self.cancelled.emit()
        except Refusal as refusal:
            task.refused(refusal)
        else:
            task.then(result)


def abandon_work(within: QWidget) -> None:
    for worker in within.findChildren(Worker):
        worker.abandon()
