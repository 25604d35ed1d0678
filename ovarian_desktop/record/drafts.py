"""Unfinished exams, kept as they are typed so that a crash loses none."""

from datetime import datetime

from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exam.names import key_of_id
from ovarian_desktop.record.account import Topic, login_of
from ovarian_desktop.record.cases import exam_from, exam_text, latest
from ovarian_desktop.record.database import now
from ovarian_desktop.record.images import discard_unsaved
from ovarian_desktop.record.values import CaseVersion, KeptDraft


class Drafts(Topic):
    def keep(self, draft: str, exam: Exam, amends: CaseVersion | None) -> None:
        """`draft` names this exam, so that two windows never overwrite each other."""
        patient, case = key_of_id(exam.patient_id), amends or (None, None)
        with self._account.writing() as db:
            if amends:
                latest(db, amends.case)  # refuses if the case has been erased meanwhile
            db.execute(
                "REPLACE INTO exam_drafts VALUES (?, ?, ?, ?, ?, ?, ?)",
                (draft, login_of(self._account.user), now(), patient, exam_text(exam), *case),
            )

    def discard(self, draft: str) -> None:
        with self._account.writing() as db:
            discard_unsaved(db, draft)
            db.execute("DELETE FROM exam_drafts WHERE id = ?", (draft,))

    def unfinished(self) -> list[KeptDraft]:
        """The signed-in user's own, the latest first."""
        with self._account.reading() as db:
            rows = db.execute(
                """SELECT id, kept_at, answers, exam, version FROM exam_drafts
                WHERE login = ? ORDER BY rowid DESC""",
                (login_of(self._account.user),),
            )
            return [
                KeptDraft(
                    id, datetime.fromisoformat(at), exam_from(exam), case and CaseVersion(case, n)
                )
                for id, at, exam, case, n in rows
            ]
