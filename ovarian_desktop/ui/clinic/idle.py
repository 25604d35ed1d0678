"""Noticing that nobody is at the computer."""

import time
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtGui import QWindow
from PySide6.QtWidgets import QWidget

from ovarian_desktop.ui.theme import application

_INPUT = (QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress, QEvent.Type.Wheel)


class IdleWatch(QObject):
    """Watches native windows, which see all input first. A filter on the whole application would
    call Python for every event of every widget."""

    idle = Signal()

    def __init__(self, window: QWidget, minutes: Callable[[], float]) -> None:
        super().__init__(window)
        self._minutes = minutes
        self._last_input = time.time()  # not a timer: the time asleep counts too
        self._timer = QTimer(self, interval=1000)
        self._timer.timeout.connect(self._check)
        self._timer.start()
        application().focusWindowChanged.connect(self._watch)
        self._watch(window.windowHandle())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _INPUT:
            self._check()
            self._last_input = time.time()
        return False

    def _watch(self, window: QWindow | None) -> None:
        if window:
            window.installEventFilter(self)

    def _check(self) -> None:
        if abs(time.time() - self._last_input) > 60 * self._minutes():
            self._last_input = time.time()
            self.idle.emit()
