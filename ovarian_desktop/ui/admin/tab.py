"""The researcher's tab, which decides who may see the workbench and drops it when they leave."""

from functools import cache
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QStackedLayout, QWidget

from ovarian_desktop.record.folders import record_exists
from ovarian_desktop.ui.account.login import Login
from ovarian_desktop.ui.garbage import collection_paused
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.widgets.panels import EmptyState
from ovarian_desktop.ui.widgets.text import button
from ovarian_desktop.ui.widgets.worker import Worker, abandon_work

if TYPE_CHECKING:
    from ovarian_desktop.ui.admin.workbench import Workbench


class AdminTab(QWidget):
    def __init__(self, session: Session, login: Login) -> None:
        super().__init__()
        self._session, self._login, self._clinic = session, login, login.clinic
        self.workbench: Workbench | None = None
        self.sign_in = button(
            "Sign in as an administrator",
            lambda: login.with_administrator(lambda _: None),
            "primary",
        )
        self._closed = EmptyState(
            "Training is for administrators",
            "Here a model is trained on the clinic's own patients, compared with the published "
            "scores, and put to use.",
            self.sign_in,
        )
        self._loading = EmptyState("One moment", "The statistical tools are being loaded.")
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._closed)
        self._stack.addWidget(self._loading)
        self._worker = Worker(self)
        login.changed.connect(self._follow_login)
        self._follow_login()

    def _follow_login(self) -> None:
        clinic = self._login.clinic
        allowed = clinic.is_administrator if clinic else not record_exists()
        # Whoever creates the record in order to activate a model keeps that model.
        if not allowed or self._clinic not in (None, clinic):
            self._drop_workbench()
        self._clinic = clinic
        if not allowed:
            self._stack.setCurrentWidget(self._closed)
        elif self.workbench:
            self.workbench.follow_record()
        else:
            self._stack.setCurrentWidget(self._loading)
            self._worker.start(lambda _: _load_tools(), self._open)

    def _open(self, build: "type[Workbench]") -> None:
        self.workbench = build(self._session, self._login, self)
        self._stack.setCurrentIndex(self._stack.addWidget(self.workbench))

    def _drop_workbench(self) -> None:
        self._worker.abandon()
        if self.workbench:
            abandon_work(self.workbench)
            self._stack.removeWidget(self.workbench)
            self.workbench.hide()
            self.workbench.deleteLater()
            self.workbench = None


@cache
def _load_tools() -> "type[Workbench]":
    """scipy and scikit-learn take a second to import, which the window must not wait for."""
    # Searching all that for garbage would stop the window for a tenth of a second at a time.
    with collection_paused(freeze=True):
        from ovarian_desktop.ui.admin.workbench import Workbench
    return Workbench
