"""A tab whose content exists only while somebody is signed in."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Generic, TypeVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from ovarian_desktop.record.folders import record_exists
from ovarian_desktop.ui.account.login import Login
from ovarian_desktop.ui.widgets.panels import EmptyState
from ovarian_desktop.ui.widgets.text import button
from ovarian_desktop.ui.widgets.worker import abandon_work

if TYPE_CHECKING:
    from ovarian_desktop.record.clinic import Clinic

Content = TypeVar("Content", bound=QWidget)


class Gate(QStackedWidget, Generic[Content]):
    """The content is built when it is first shown, which keeps the start and a sign-in quick."""

    def __init__(
        self,
        login: Login,
        title: str,
        sign_in: Callable[[], object],
        build: Callable[[Clinic], Content],
    ) -> None:
        super().__init__()
        self._login, self._build = login, build
        self._clinic: Clinic | None = None
        self.content: Content | None = None
        self.enter = button("", sign_in, "primary")
        self.closed = EmptyState(title, "", self.enter)
        self.addWidget(self.closed)
        self.setContentsMargins(8, 8, 8, 8)
        login.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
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
        if self.content and self._login.clinic is not self._clinic:
            abandon_work(self.content)
            self.removeWidget(self.content)
            self.content.deleteLater()
            self.content = None
        self._clinic = self._login.clinic
        if self._clinic and not self.content and self.isVisible():
            self.content = self._build(self._clinic)
            self.setCurrentIndex(self.addWidget(self.content))
