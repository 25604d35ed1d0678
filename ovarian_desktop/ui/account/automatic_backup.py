"""Backing up in the background while somebody is signed in, and once more when they leave."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QWidget

from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.restoring import recovered_in_words
from ovarian_desktop.ui.widgets.messages import warn
from ovarian_desktop.ui.widgets.worker import Worker

if TYPE_CHECKING:
    from ovarian_desktop.record.clinic import Clinic

_CHECK_MS = 60 * 1000


class AutomaticBackup(QObject):
    finished = Signal(str)
    """Why the backup failed, or an empty text."""
    _last_failed = Signal(str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._clinic: Clinic | None = None
        self._again = self._damage_shown = False
        self._worker = Worker(window)
        self._closing = ThreadPoolExecutor(max_workers=1)
        self._last_failed.connect(self._warn_of_last, Qt.ConnectionType.QueuedConnection)
        self._timer = QTimer(self, interval=_CHECK_MS)
        self._timer.timeout.connect(self.start)
        self._timer.start()

    def start(self) -> None:
        """Copy the latest saves to the backup folder, and make a backup if one is due."""
        self._again = self._worker.busy
        if self._clinic and not self._again:
            self._worker.start(
                self._clinic.backups.back_up_if_due,
                lambda _: self._done(""),
                lambda refusal: self._done(str(refusal)),
            )

    def hand_over(self, clinic: Clinic | None) -> None:
        """Close the last user's record, after a backup unless the next user will make one."""
        self._worker.abandon()
        if self._clinic and clinic:
            self._clinic.close()
        elif self._clinic:
            self._closing.submit(self._back_up_and_close, self._clinic, self._damage_shown)
        self._clinic, self._damage_shown = clinic, False
        self.start()
        if clinic and clinic.backups.recovered:
            warn(self._window, recovered_in_words(clinic.backups.recovered))

    def wait(self) -> None:
        """Until the record of whoever has left is closed, and any failure has been shown."""
        self._closing.submit(lambda: None).result()
        QCoreApplication.sendPostedEvents(self)

    def _done(self, cause: str) -> None:
        self.finished.emit(cause)
        if cause and self._clinic and self._clinic.backups.found_damage:
            if not self._damage_shown:
                self._damage_shown = True
                warn(self._window, f"{cause} The Clinic menu has Restore a backup.")
        elif self._again:
            self.start()

    def _back_up_and_close(self, clinic: Clinic, damage_shown: bool) -> None:
        with clinic:
            try:
                if clinic.is_open and not damage_shown:
                    clinic.backups.back_up_if_due(leaving=True)
            except Refusal as refusal:
                self._last_failed.emit(str(refusal))

    def _warn_of_last(self, cause: str) -> None:
        warn(self._window, f"The closing backup failed. {cause}")
