"""The exam on the screen as the record sees it: saved or not, and its draft meanwhile."""

from __future__ import annotations

import os
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.ui.account.login import Login
from ovarian_desktop.ui.session import Session

if TYPE_CHECKING:
    from ovarian_desktop.record.clinic import Clinic
    from ovarian_desktop.record.values import CaseVersion, KeptDraft, Version

_DRAFT_DELAY_MS = 300


class OpenExam(QObject):
    changed = Signal()
    opened = Signal()
    """A saved or unfinished exam has been put on the form."""
    wanted = Signal()
    """The window should show the form."""
    drafted = Signal(str)
    """Why the draft could not be kept, or an empty text once it has been."""

    def __init__(self, session: Session, login: Login) -> None:
        super().__init__(login)
        self.session, self._login = session, login
        self.case: CaseVersion | None = None
        """The saved version that the exam was opened from, or last saved as."""
        self.version: Version | None = None
        """That version as the record has it. An unfinished amendment that was taken up has none."""
        self.confirmed: set[object] = set()
        """The doubts about who she is, or which lesion, that the user has answered."""
        self._saved: Exam | None = None
        # Its own queue, since every write must happen, and in order; a Worker drops earlier ones.
        self._writer = ThreadPoolExecutor(max_workers=1)
        self._timer = QTimer(self, interval=_DRAFT_DELAY_MS, singleShot=True)
        self._timer.timeout.connect(self._queue_draft)
        session.edited.connect(self._edited)
        session.configured.connect(self.changed)
        session.replaced.connect(self._begin)
        login.leaving.connect(self._wait)
        login.changed.connect(self._edited)
        login.cases_changed.connect(self._read_again)
        self._begin()

    @property
    def unsaved(self) -> bool:
        """Whether there is work to lose. What the form stamps by itself is none."""
        exam = self.session.exam
        blank = set(exam.patient) <= {"exam_date", "examiner"} and not any(exam.lesions)
        if self.session.is_example or (blank and not self.case):
            return False
        return exam != self._saved

    @property
    def reassessed(self) -> bool:
        """Whether a saved exam's results have moved, through other models or settings."""
        if self.version is None:
            return False
        from ovarian_desktop.reports.exam.issuing import is_as_issued

        return not is_as_issued(self.session.assessment, self.version.issued)

    @property
    def as_issued(self) -> Version | None:
        """The saved version, if the screen shows exactly that."""
        return None if self.unsaved or self.reassessed else self.version

    def open(self, version: Version) -> None:
        self.session.load(version.exam)
        self._is_saved_as(version)
        self.opened.emit()

    def resume(self, draft: KeptDraft) -> None:
        self.session.load(draft.exam)
        self.case, self.draft = draft.amends, draft.id
        self.changed.emit()
        self.opened.emit()
        self.wanted.emit()

    def saved_as(self, version: Version) -> None:
        self._is_saved_as(version)
        self._login.cases_changed.emit()

    def other_drafts(self, clinic: Clinic) -> list[KeptDraft]:
        return [each for each in clinic.drafts.unfinished() if each.id != self.draft]

    def keep_draft(self) -> None:
        """Wait until the draft is on the disk. Refuses if it cannot be put there."""
        if written := self._queue_draft():
            written.result()

    def drop_draft(self) -> None:
        self._queue_draft(wanted=False)

    def _wait(self) -> None:
        """Until no write is under way or to come."""
        self._timer.stop()
        self._writer.submit(lambda: None).result()

    def _is_saved_as(self, version: Version) -> None:
        self.case, self.version, self._saved = version.of, version, self.session.exam
        self.changed.emit()

    def _read_again(self) -> None:
        """It may have been signed or withdrawn in the Cases tab."""
        if (clinic := self._login.clinic) and self.version:
            with suppress(Refusal):
                self.version = clinic.cases.version(*self.version.of)
            self.changed.emit()

    def _begin(self) -> None:
        self._timer.stop()
        self.case = self.version = self._saved = None
        self.confirmed = set()
        self.draft = os.urandom(8).hex()
        self.changed.emit()

    def _edited(self) -> None:
        if self._login.clinic and not self._timer.isActive():
            self._timer.start()
        self.changed.emit()

    def _queue_draft(self, wanted: bool = True) -> Future[None] | None:
        self._timer.stop()
        if self._login.clinic is None:
            return None
        exam = self.session.exam if wanted and self.unsaved else None
        return self._writer.submit(self._write, self._login.clinic, self.draft, exam, self.case)

    def _write(
        self, clinic: Clinic, draft: str, exam: Exam | None, case: CaseVersion | None
    ) -> None:
        try:
            if exam:
                clinic.drafts.keep(draft, exam, case)
            else:
                clinic.drafts.discard(draft)
        except Refusal as refusal:
            self.drafted.emit(str(refusal))
            if exam:
                raise
        else:
            self.drafted.emit("")
