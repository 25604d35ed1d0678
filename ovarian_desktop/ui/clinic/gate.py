"""A tab whose content exists only while somebody is signed in."""

from collections.abc import Callable

from PySide6.QtWidgets import QStackedWidget, QWidget

from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.folders import record_exists
from ovarian_desktop.ui.clinic.desk import ClinicDesk
from ovarian_desktop.ui.widgets.panels import EmptyState
from ovarian_desktop.ui.widgets.text import button
from ovarian_desktop.ui.widgets.worker import Worker


class Gate(QStackedWidget):
    def __init__(
        self, desk: ClinicDesk, title: str, build: Callable[[ClinicDesk, Clinic], QWidget]
    ) -> None:
        super().__init__()
        self._desk, self._build = desk, build
        self._clinic: Clinic | None = None
        self.content: QWidget | None = None
        self.enter = button("", desk.sign_in, "primary")
        self.closed = EmptyState(title, "", self.enter)
        self.addWidget(self.closed)
        self.setContentsMargins(8, 8, 8, 8)
        desk.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        exists = record_exists()
        self.enter.setText("Sign in…" if exists else "Set up the clinic record…")
        self.closed.advice.setText(
            "Sign in to see the clinic's cases."
            if exists
            else "Nothing is stored yet. Set up the encrypted record to save exams, add their "
            "histology, and see how well the scores do in this clinic."
        )
        if self._desk.clinic is self._clinic:
            return
        if self.content:
            for worker in self.content.findChildren(Worker):
                worker.abandon()
            self.removeWidget(self.content)
            self.content.deleteLater()
        self._clinic = self._desk.clinic
        self.content = self._build(self._desk, self._clinic) if self._clinic else None
        if self.content:
            self.setCurrentIndex(self.addWidget(self.content))
