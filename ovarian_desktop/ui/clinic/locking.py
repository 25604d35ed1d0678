"""When the window is locked, and what becomes of the exam when somebody else comes to it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from ovarian_desktop.refusal import Refusal
from ovarian_desktop.ui.account.login import Login
from ovarian_desktop.ui.clinic.idle import IdleWatch
from ovarian_desktop.ui.clinic.open_exam import OpenExam

if TYPE_CHECKING:
    from ovarian_desktop.record.clinic import Clinic
    from ovarian_desktop.ui.clinic.lock_screen import LockScreen


class Locking(QObject):
    """The user stays signed in behind the lock, so that background work can finish."""

    def __init__(self, login: Login, open_exam: OpenExam) -> None:
        super().__init__(login)
        self._login, self._open_exam = login, open_exam
        self.screen: LockScreen | None = None
        self._idle: IdleWatch | None = None
        login.changed.connect(self._watch)

    def lock(self) -> None:
        from ovarian_desktop.ui.clinic.lock_screen import LockScreen

        if (clinic := self._login.clinic) and not self.screen:
            self.screen = LockScreen(self._login.window, clinic.user, self._unlock)

    def lift(self, *, for_the_same_user: bool = False) -> None:
        if self.screen:
            self.screen.lift(for_the_same_user=for_the_same_user)
        self.screen = None

    def draft_is_kept(self) -> bool:
        """The second attempt goes through regardless, or the window could stay locked for good."""
        assert self.screen
        try:
            self._open_exam.keep_draft()
        except Refusal as refusal:
            if not self.screen.warned:
                self.screen.warn(f"If you do that again, the exam will be lost. {refusal}")
                return False
        return True

    def _watch(self) -> None:
        if self._idle:
            self._idle.deleteLater()
        self._idle = None
        if self._login.clinic:
            session = self._open_exam.session
            self._idle = IdleWatch(self._login.window, lambda: session.settings.idle_minutes)
            self._idle.idle.connect(self.lock)

    def _unlock(self, clinic: Clinic | None) -> None:
        if clinic and self._login.clinic and clinic.user == self._login.clinic.user:
            clinic.close()
            self.lift(for_the_same_user=True)
        elif self.draft_is_kept():
            self._login.clear_and_admit(clinic)
            self.lift()
        elif clinic:
            clinic.close()
