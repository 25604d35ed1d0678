"""Who is signed in to the clinic record. The session uses that clinic's models meanwhile.

This is built at start-up, so whatever opens the record is imported only when it is first needed.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from ovarian_desktop.assessment.results import demonstration_models
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.record.folders import record_exists
from ovarian_desktop.record.settings import load_settings
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.ui.account.automatic_backup import AutomaticBackup
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.widgets.messages import showing_refusals, warn

if TYPE_CHECKING:
    from ovarian_desktop.record.clinic import Clinic


class Login(QObject):
    leaving = Signal()
    """`clinic` is about to be closed: finish writing to it."""
    changed = Signal()
    """Somebody has signed in or out, or the active models have changed."""
    cases_changed = Signal()

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self.window, self._session = window, session
        self.clinic: Clinic | None = None
        self.backup = AutomaticBackup(window)
        self.cases_changed.connect(self.backup.start)
        session.settings_changed.connect(self._use_models)

    def with_user(self, then: Callable[[Clinic], object], *, administrator: bool = False) -> None:
        """Call `then` once somebody is signed in, setting up the record first if there is none."""
        from ovarian_desktop.ui.account.passwords import sign_in
        from ovarian_desktop.ui.account.set_up import set_up

        def admitted(clinic: Clinic) -> None:
            self.admit(clinic)
            then(clinic)

        with showing_refusals(self.window):
            if self.clinic and (not administrator or self.clinic.is_administrator):
                then(self.clinic)
            elif record_exists():
                sign_in(self.window, admitted, as_administrator=administrator)
            else:
                set_up(self.window, admitted, self._after_restore)

    def with_administrator(self, then: Callable[[Clinic], object]) -> None:
        self.with_user(then, administrator=True)

    def admit(self, clinic: Clinic | None) -> None:
        """Put this user, or nobody, in the place of whoever is signed in. The exam stays."""
        self._hand_over(clinic)
        self.models_changed()

    def clear_and_admit(self, clinic: Clinic | None) -> None:
        self._session.load(Exam())
        self.admit(clinic)

    def models_changed(self) -> None:
        self._use_models()
        self.changed.emit()

    def restore(self) -> None:
        from ovarian_desktop.ui.account.restore import restore_backup

        self.backup.wait()
        restore_backup(self.window, self.clinic, self.admit, self._after_restore)

    def close(self) -> None:
        self._hand_over(None)
        self.backup.wait()

    def _hand_over(self, clinic: Clinic | None) -> None:
        self.leaving.emit()
        self.clinic = clinic
        self.backup.hand_over(clinic)

    def _use_models(self) -> None:
        models = demonstration_models(self._session.settings.demonstration_model)
        if self.clinic:
            from ovarian_desktop.record.clinic import models_in_use

            try:
                models = models_in_use(self.clinic, self._session.settings)
            except Refusal as refusal:
                warn(self.window, f"{refusal} The clinic's own model is not in use.")
        self._session.use_models(models)

    def _after_restore(self) -> None:
        # Case numbers may mean other patients in the backup.
        (self.clear_and_admit if self.clinic else self.admit)(None)
        with showing_refusals(self.window):
            self._session.use_settings(load_settings())
