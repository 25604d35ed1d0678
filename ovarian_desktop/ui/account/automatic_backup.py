"""Backing up in the background while somebody is signed in, and once more when they leave."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from ovarian_desktop.refusal import Refusal
from ovarian_desktop.ui.widgets.worker import Worker

if TYPE_CHECKING:
    from ovarian_desktop.record.clinic import Clinic

_CHECK_MS = 5 * 60 * 1000


class AutomaticBackup(QObject):
    finished = Signal(str)
    """Why the backup failed, or an empty text."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._clinic: Clinic | None = None
        self._worker = Worker(window)
        self._closing = ThreadPoolExecutor(max_workers=1)
        self._timer = QTimer(self, interval=_CHECK_MS)
        self._timer.timeout.connect(self.start)
        self._timer.start()

    def start(self) -> None:
        """Make a backup if one is due."""
        if self._clinic:
            self._worker.start(
                self._clinic.backups.back_up_if_due,
                lambda _: self.finished.emit(""),
                lambda refusal: self.finished.emit(str(refusal)),
            )

    def hand_over(self, clinic: Clinic | None) -> None:
        """Close the last user's record, after a backup unless the next user will make one."""
        self._worker.abandon()
        if self._clinic and clinic:
            self._clinic.close()
        elif self._clinic:
            self._closing.submit(_back_up_and_close, self._clinic)
        self._clinic = clinic
        self.start()

    def wait(self) -> None:
        """Until the record of whoever has left is closed."""
        self._closing.submit(lambda: None).result()


def _back_up_and_close(clinic: Clinic) -> None:

    with clinic, suppress(Refusal):  # the next sign-in tries again, and shows the cause
        clinic.backups.back_up_if_due(leaving=True)
