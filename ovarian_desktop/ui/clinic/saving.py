"""Saving the exam on the screen, and asking about unsaved work before another takes its place."""

from __future__ import annotations

from enum import Enum, auto
from typing import TYPE_CHECKING

from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.ui.account.login import Login
from ovarian_desktop.ui.clinic.open_exam import OpenExam
from ovarian_desktop.ui.widgets.messages import choose, showing_refusals
from ovarian_desktop.ui.wording import moment, patient

if TYPE_CHECKING:
    from ovarian_desktop.record.clinic import Clinic
    from ovarian_desktop.record.values import Version


class _Unsaved(Enum):
    KEEP = auto()
    DISCARD = auto()


class Saving:
    def __init__(self, login: Login, open_exam: OpenExam) -> None:
        self.open_exam, self._login = open_exam, login
        self._window, self._session = login.window, open_exam.session

    def save(self, *, sign: bool = False) -> None:
        from ovarian_desktop.reports.exam.issuing import require_identity
        from ovarian_desktop.ui.clinic.save_dialogs import save_open_exam

        def save_in(clinic: Clinic) -> None:
            with showing_refusals(self._window):
                save_open_exam(self._window, clinic, self.open_exam, sign=sign)

        with showing_refusals(self._window):
            if self._session.is_example:
                raise Refusal("An example is no patient, so it is not saved. Start a new exam.")
            require_identity(self._session.exam)
            if (version := self.open_exam.as_issued) is None:
                self._login.with_user(save_in)
            elif sign:
                self.sign_saved(version)

    def sign_saved(self, version: Version) -> None:
        from ovarian_desktop.ui.clinic.save_dialogs import sign_saved

        signed = self._login.cases_changed.emit
        self._login.with_user(lambda clinic: sign_saved(self._window, clinic, version, signed))

    def may_discard(self) -> bool:
        """Whether the exam may leave the screen now. Unsaved work is asked about first."""
        if not self.open_exam.unsaved:
            return True
        # Named, since the Cases tab may be showing another patient.
        question = f"The open exam ({patient(self._session.exam)}) has changes that are not saved."
        answer = choose(
            self._window, question, {_Unsaved.KEEP: "Save", _Unsaved.DISCARD: "Discard"}
        )
        if answer is _Unsaved.DISCARD:
            self.open_exam.drop_draft()
        elif answer is _Unsaved.KEEP:
            self.save()  # which may have more to ask, and then the exam stays
        return answer is _Unsaved.DISCARD or not self.open_exam.unsaved

    def load(self, exam: Exam, example: bool = False) -> None:
        if self.may_discard():
            self._session.load(exam, example)

    def sign_in(self) -> None:
        """Sign in if need be, and offer the user's latest unfinished exam."""
        self._login.with_user(self._offer_draft)

    def _offer_draft(self, clinic: Clinic) -> None:
        with showing_refusals(self._window):
            if not (waiting := self.open_exam.other_drafts(clinic)):
                return
            draft = waiting[0]
            question = (
                f"An exam was left unfinished on {moment(draft.kept_at)}: {patient(draft.exam)}."
            )
            answers = {_Unsaved.KEEP: "Continue it", _Unsaved.DISCARD: "Delete it"}
            answer = choose(self._window, question, answers)
            if answer is _Unsaved.DISCARD:
                clinic.drafts.discard(draft.id)
            elif answer and self.may_discard():
                self.open_exam.resume(draft)
            self._login.cases_changed.emit()
