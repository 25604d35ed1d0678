"""One line that says whether the exam is saved, who is signed in, and what needs attention."""

from collections.abc import Callable
from contextlib import suppress
from enum import Enum

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QWidget

from ovarian_desktop.record.folders import has_own_model, record_exists
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.ui.account.login import Login
from ovarian_desktop.ui.clinic.open_exam import OpenExam
from ovarian_desktop.ui.theme import restyle
from ovarian_desktop.ui.widgets.messages import warn
from ovarian_desktop.ui.widgets.panels import row
from ovarian_desktop.ui.widgets.text import button, label

_LOOK_UP_DELAY_MS = 300


class _Fault(Enum):
    BACKUP = "The backup failed"
    DRAFT = "The draft is not kept"


class StatusLine(QWidget):
    scans_wanted = Signal(str)
    """With the patient's ID."""

    def __init__(self, login: Login, open_exam: OpenExam, sign_in: Callable[[], object]) -> None:
        super().__init__()
        self._login, self._open_exam = login, open_exam
        self._faults: dict[_Fault, str] = {}
        self.fault = button("", self._explain_faults, "quiet")
        self.unfinished = button("", sign_in, "quiet")
        self.scans = button("", lambda: self.scans_wanted.emit(self._patient_id()), "quiet")
        self.exam = label(role="muted")
        self.user = label(role="muted")
        self.sign_in = button("Sign in", sign_in, "quiet")
        parts = (self.fault, self.unfinished, self.scans, self.exam, self.user, self.sign_in)
        for each in (self.fault, self.unfinished, self.scans, self.sign_in):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keyboard on the form
        self.setLayout(row(*parts, spacing=8))
        self._look_up_soon = QTimer(self, interval=_LOOK_UP_DELAY_MS, singleShot=True)
        self._look_up_soon.timeout.connect(self._look_up)
        login.changed.connect(self._show_user)
        login.cases_changed.connect(self._look_up)
        open_exam.changed.connect(self._show_exam)
        open_exam.drafted.connect(self._drafted)
        login.backup.finished.connect(lambda cause: self._note(_Fault.BACKUP, cause))
        self._show_user()

    def _show_user(self) -> None:
        clinic = self._login.clinic
        waiting = not clinic and record_exists()
        absent = "The clinic's own model is not in use" if waiting and has_own_model() else ""
        self.user.setText(f"Signed in as {clinic.user}" if clinic else absent)
        restyle(self.user, tone="caution" if absent else "plain")
        self.user.setVisible(bool(self.user.text()))
        self.sign_in.setVisible(waiting)
        self._faults.clear()
        self.fault.hide()
        self._show_exam()
        self._look_up()

    def _show_exam(self) -> None:
        self.exam.setText(self._state_of_exam())
        self.exam.setVisible(bool(self.exam.text()))
        if self._login.clinic:
            self._look_up_soon.start()

    def _state_of_exam(self) -> str:
        case, version = self._open_exam.case, self._open_exam.version
        if not case:
            return "Exam not saved" if self._open_exam.unsaved else ""
        if version and version.withdrawn:
            return f"Case {case.case} is withdrawn"
        if self._open_exam.unsaved:
            return f"Amending case {case.case}: not saved"
        if self._open_exam.reassessed:
            return f"Open case {case.case}: not as issued"
        if version and version.signature:
            return f"Open exam: case {case.case}, version {case.number}, signed"
        unsigned = ", unsigned" if version and version.is_draft else ""
        return f"Open exam: saved as case {case.case}, version {case.number}{unsigned}"

    def _look_up(self) -> None:
        scans = unfinished = 0
        if clinic := self._login.clinic:
            here = self._open_exam
            with suppress(Refusal):  # these are hints; a fault shows in the draft or the save
                found = clinic.search.scans_of(self._patient_id())
                scans = sum(not here.case or each.case != here.case.case for each in found)
                unfinished = len(here.other_drafts(clinic))
        # Named, since the Cases tab may be showing another patient. A single & marks a shortcut.
        her = self._patient_id().strip()[:24].replace("&", "&&")
        self.scans.setText(
            f"1 other scan of {her}…" if scans == 1 else f"{scans} other scans of {her}…"
        )
        self.scans.setVisible(scans > 0)
        self.unfinished.setText(f"{unfinished} unfinished…")
        self.unfinished.setVisible(unfinished > 0)

    def _patient_id(self) -> str:
        return self._open_exam.session.exam.patient_id

    def _drafted(self, cause: str) -> None:
        self._note(_Fault.DRAFT, cause)

    def _note(self, what: _Fault, cause: str) -> None:
        self._faults[what] = cause
        standing = [what.value for what, cause in self._faults.items() if cause]
        self.fault.setText(f"⚠ {standing[0]}…" if standing else "")
        self.fault.setVisible(bool(standing))

    def _explain_faults(self) -> None:
        causes = (f"{what.value}. {cause}" for what, cause in self._faults.items() if cause)
        warn(self.window(), "\n\n".join(causes))
