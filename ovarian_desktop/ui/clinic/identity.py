"""The questions about whose exam this is, before it is saved, printed or copied."""

from PySide6.QtWidgets import QWidget

from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.values import CaseVersion, DoubtKind, IdentityDoubt
from ovarian_desktop.reports.exam.issuing import doubt_text
from ovarian_desktop.ui.clinic.open_exam import OpenExam
from ovarian_desktop.ui.widgets.messages import ask, choose
from ovarian_desktop.ui.wording import who

_OF_AN_AMENDMENT = (DoubtKind.AMENDED_ID, DoubtKind.AMENDED_DATE, DoubtKind.AMENDED_WOMAN)
_OF_THE_DAY = (DoubtKind.SAME_DAY, DoubtKind.AMENDED_DATE)


def is_new_exam(
    window: QWidget, clinic: Clinic, here: OpenExam, amends: CaseVersion
) -> bool | None:
    """Asks if the amendment changes who she is, or the day. None for Cancel."""
    exam = here.session.exam
    if not any(each.kind in _OF_AN_AMENDMENT for each in clinic.patients.doubts(exam, amends)):
        return False
    saved = clinic.cases.version(amends.case).exam
    question = (
        f"This may be another woman's exam, or another day's.\n\n"
        f"Case {amends.case} was saved as: {who(saved)}.\nIt now reads: {who(exam)}."
    )
    return choose(window, question, {True: "Save as a new exam", False: "Correct the saved exam"})


def may_save(window: QWidget, clinic: Clinic, here: OpenExam, amends: CaseVersion | None) -> bool:
    doubts = clinic.patients.doubts(here.session.exam, amends)
    return _confirmed(
        window, here, [d for d in doubts if d.kind not in _OF_AN_AMENDMENT], "Save it"
    )


def may_report(window: QWidget, clinic: Clinic, here: OpenExam) -> bool:
    doubts = clinic.patients.doubts(here.session.exam, here.case)
    return _confirmed(window, here, [d for d in doubts if d.kind not in _OF_THE_DAY], "It is right")


def _confirmed(window: QWidget, here: OpenExam, doubts: list[IdentityDoubt], yes: str) -> bool:
    """A doubt that the user has answered is not raised again while she stays the same."""
    exam = here.session.exam
    if new := [each for each in doubts if (who(exam), each) not in here.confirmed]:
        causes = " ".join(doubt_text(each, exam) for each in new)
        if not ask(window, f"{causes}\n\nThe form says: {who(exam)}. Is that right?", yes):
            return False
        here.confirmed |= {(who(exam), each) for each in new}
    return True
