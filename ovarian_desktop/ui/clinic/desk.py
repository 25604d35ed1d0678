"""The window's one door to the clinic record: who is signed in, and what they may do.

This is built at start-up, so whatever opens the record is imported only when it is first needed.
"""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from ovarian_desktop.assessment.results import demonstration_models
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.record.folders import record_exists
from ovarian_desktop.record.settings import load_settings
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.ui.clinic.open_exam import OpenExam
from ovarian_desktop.ui.clinic.status import Status
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.widgets.messages import ask, showing_refusals, warn
from ovarian_desktop.ui.widgets.worker import Worker

if TYPE_CHECKING:
    from ovarian_desktop.record.clinic import Clinic
    from ovarian_desktop.ui.clinic.lock import IdleWatch, LockScreen

_BACKUP_CHECK_MS = 5 * 60 * 1000


class ClinicDesk(QObject):
    changed = Signal()
    """Somebody has signed in or out, or the active models have changed."""
    cases_changed = Signal()
    backed_up = Signal(str)
    """Why the automatic backup failed, or an empty text."""
    exam_wanted = Signal()
    """An exam has been opened: the window should show it."""
    cases_wanted = Signal()
    """The window should show the Cases tab."""
    search_wanted = Signal(str)

    def __init__(self, window: QMainWindow, session: Session) -> None:
        super().__init__(window)
        self.window, self.session = window, session
        self.clinic: Clinic | None = None
        self.lock_screen: LockScreen | None = None
        self.open_exam = OpenExam(session, self)
        self.backup_worker = Worker(window)
        self._last_backups = ThreadPoolExecutor(max_workers=1)
        self._idle_watch: IdleWatch | None = None
        self._backup_timer = QTimer(self, interval=_BACKUP_CHECK_MS)
        self._backup_timer.timeout.connect(self.back_up)

        self.save_action = QAction("&Save", self, shortcut=QKeySequence("Ctrl+S"))
        self.save_action.triggered.connect(lambda: self.save())
        self.menu = QMenu("&Clinic", window)
        self._sign_in = self.menu.addAction("Sign &in…", self.sign_in)
        self._once_signed_in = [
            self.menu.addAction("&Lock", QKeySequence("Ctrl+L"), self.lock),
            self.menu.addAction("Sign &out", self.sign_out),
            self.menu.addAction("Change your &password…", self._change_password),
        ]
        self.menu.addSeparator()
        self.menu.addAction("&Users, backups and audit trail…", self._administer)
        self.menu.addAction("&Restore a backup…", self._restore)
        self.status = Status(self)
        self.changed.connect(self._offer_actions)
        session.settings_changed.connect(self._use_models)
        self._offer_actions()

    def cases_tab(self) -> QWidget:
        from ovarian_desktop.ui.clinic.cases_tab import CasesTab
        from ovarian_desktop.ui.clinic.gate import Gate

        return Gate(self, "Saved exams", CasesTab)

    def monitoring_tab(self) -> QWidget:
        from ovarian_desktop.ui.clinic.gate import Gate
        from ovarian_desktop.ui.clinic.monitoring_tab import MonitoringTab

        return Gate(self, "Monitoring", MonitoringTab)

    def sign_in(self) -> None:
        self.with_user(lambda _: self.offer_draft())

    def with_user(self, then: Callable[[Clinic], object], *, administrator: bool = False) -> None:
        """Call `then` once somebody is signed in, setting up the record first if there is none."""
        from ovarian_desktop.ui.clinic import accounts

        def admitted(clinic: Clinic) -> None:
            self.admit(clinic)
            then(clinic)

        with showing_refusals(self.window):
            if self.clinic and (not administrator or self.clinic.is_administrator):
                then(self.clinic)
            elif record_exists():
                accounts.sign_in(self.window, admitted, as_administrator=administrator)
            else:
                accounts.first_use(self.window, admitted, self._after_restore)

    def with_administrator(self, then: Callable[[Clinic], object]) -> None:
        self.with_user(then, administrator=True)

    def with_settings_rights(self, then: Callable[[Clinic | None], object]) -> None:
        """Until there is a record, the settings need no sign-in."""
        if record_exists():
            self.with_administrator(then)
        else:
            then(None)

    def admit(self, clinic: Clinic | None) -> None:
        """Put this user, or nobody, in the place of whoever is signed in. The exam stays."""
        from ovarian_desktop.ui.clinic.lock import IdleWatch

        self._release(relieved=clinic is not None)
        self.clinic = clinic
        self.open_exam.belongs_to(clinic)
        if clinic:
            self._idle_watch = IdleWatch(self.window, lambda: self.session.settings.idle_minutes)
            self._idle_watch.idle.connect(self.lock)
            self._backup_timer.start()
            self.back_up()
        self.models_changed()

    def sign_out(self) -> None:
        if self.may_discard():
            self._clear_and_admit(None)

    def models_changed(self) -> None:
        self._use_models()
        self.changed.emit()

    def lock(self) -> None:
        """The user stays signed in behind the lock, so that background work can finish."""
        from ovarian_desktop.ui.clinic.lock import LockScreen

        if self.clinic and not self.lock_screen:
            self.lock_screen = LockScreen(self.window, self.clinic.user, self._unlock)

    def save(self) -> None:
        from ovarian_desktop.ui.clinic.saving import save

        save(self)

    def offer_draft(self) -> None:
        from ovarian_desktop.ui.clinic.saving import offer_draft

        offer_draft(self)

    def may_discard(self) -> bool:
        """Whether the exam may leave the screen now. Unsaved work is asked about first."""
        if not self.open_exam.unsaved:
            return True
        if self.lock_screen:  # whoever is there must not be able to throw it away
            return self._draft_is_kept()
        from ovarian_desktop.ui.clinic.wording import patient

        # Named, since the Cases tab may be showing another patient.
        question = f"The open exam ({patient(self.session.exam)}) has changes that are not saved."
        answer = ask(self.window, question, "Save", "Discard")
        if answer == "Discard":
            self.open_exam.drop_draft()
        elif answer == "Save":
            self.save()  # which may have more to ask, and then the exam stays
        return answer == "Discard" or not self.open_exam.unsaved

    def back_up(self) -> None:

        if clinic := self.clinic:
            self.backup_worker.start(
                lambda progress: clinic.backups.back_up_if_due(progress),
                lambda _: self.backed_up.emit(""),
                lambda refusal: self.backed_up.emit(str(refusal)),
            )

    def close(self) -> None:
        """For when the window closes. It leaves the screen before the last backup is done."""
        self.window.hide()
        self._lift_lock(for_the_same_user=False)
        self._release(relieved=False)
        self._await_last_backup()

    def _release(self, *, relieved: bool) -> None:
        """Unless another user takes over, nobody would back up what this one has saved."""
        self.open_exam.wait()
        self._backup_timer.stop()
        self.backup_worker.abandon()
        if self._idle_watch:
            self._idle_watch.deleteLater()
        if self.clinic and relieved:
            self.clinic.close()
        elif self.clinic:
            self._last_backups.submit(_back_up_and_close, self.clinic)
        self.clinic = self._idle_watch = None

    def _await_last_backup(self) -> None:
        self._last_backups.submit(lambda: None).result()

    def _unlock(self, clinic: Clinic | None) -> None:
        if clinic and self.clinic and clinic.user == self.clinic.user:
            clinic.close()
            self._lift_lock(for_the_same_user=True)
        elif self._draft_is_kept():
            self._clear_and_admit(clinic)
            self._lift_lock(for_the_same_user=False)
        elif clinic:
            clinic.close()

    def _lift_lock(self, *, for_the_same_user: bool) -> None:
        if self.lock_screen:
            self.lock_screen.lift(for_the_same_user=for_the_same_user)
        self.lock_screen = None

    def _draft_is_kept(self) -> bool:
        """The second attempt goes through regardless, or the window could stay locked for good."""
        assert self.lock_screen
        try:
            self.open_exam.keep_draft()
        except Refusal as refusal:
            if not self.lock_screen.warning.text():
                text = f"If you do that again, the exam will be lost. {refusal}"
                self.lock_screen.warning.say(text, "danger")
                return False
        return True

    def _clear_and_admit(self, clinic: Clinic | None) -> None:
        self.session.load(Exam())
        self.admit(clinic)

    def _use_models(self) -> None:
        models = demonstration_models(self.session.settings.demonstration_model)
        if self.clinic:
            from ovarian_desktop.record.clinic import models_in_use

            try:
                models = models_in_use(self.clinic, self.session.settings)
            except Refusal as refusal:
                warn(self.window, f"{refusal} The clinic's own model is not in use.")
        self.session.use_models(models)

    def _offer_actions(self) -> None:
        self._sign_in.setEnabled(self.clinic is None)
        for action in self._once_signed_in:
            action.setEnabled(self.clinic is not None)

    def _change_password(self) -> None:
        from ovarian_desktop.ui.clinic.accounts import change_password

        self.with_user(lambda clinic: change_password(self.window, clinic))

    def _administer(self) -> None:
        from ovarian_desktop.ui.clinic.administration import Administration

        self.with_administrator(lambda clinic: Administration(self, clinic))

    def _restore(self) -> None:
        from ovarian_desktop.ui.clinic.accounts import restore_backup

        if self.clinic and not self.may_discard():
            return
        self._await_last_backup()
        restore_backup(self.window, self.clinic, self.admit, self._after_restore)

    def _after_restore(self) -> None:
        if self.clinic:  # case numbers may mean other patients in the backup
            self.session.load(Exam())
        self.admit(None)
        with showing_refusals(self.window):
            self.session.use_settings(load_settings())


def _back_up_and_close(clinic: Clinic) -> None:

    with clinic, suppress(Refusal):  # the next sign-in tries again, and shows the cause
        clinic.backups.back_up_if_due(leaving=True)
