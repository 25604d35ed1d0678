"""The questions between Save and the record: whose exam it is, and why it is amended."""

from PySide6.QtWidgets import QWidget

from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.values import CaseVersion, DoubtKind
from ovarian_desktop.reports.exam.issuing import (
    doubt_text,
    issued_with,
    save_exam,
)
from ovarian_desktop.ui.clinic.open_exam import OpenExam
from ovarian_desktop.ui.widgets.forms import FormDialog
from ovarian_desktop.ui.widgets.inputs import line
from ovarian_desktop.ui.widgets.messages import ask, choose, showing_refusals
from ovarian_desktop.ui.wording import patient


def save_open_exam(window: QWidget, clinic: Clinic, here: OpenExam) -> None:
    assessment, amends, draft = here.session.assessment, here.case, here.draft

    def saved(version: CaseVersion) -> None:
        here.saved_as(version, issued_with(assessment))

    with showing_refusals(window):
        if amends:
            before = clinic.cases.versions(amends.case)[0].exam
            kinds = {each.kind for each in clinic.patients.doubts(assessment.exam, amends)}
            if kinds & {DoubtKind.AMENDED_ID, DoubtKind.AMENDED_DATE}:
                question = (
                    f"You opened the exam of {patient(before)}. "
                    f"It now reads {patient(assessment.exam)}."
                )
                answers = {True: "Save as a new exam", False: "Correct the saved exam"}
                if (as_new := choose(window, question, answers)) is None:
                    return
                amends = None if as_new else amends
        doubt = " ".join(
            doubt_text(each, assessment.exam)
            for each in clinic.patients.doubts(assessment.exam, amends)
            if each.kind not in (DoubtKind.AMENDED_ID, DoubtKind.AMENDED_DATE)
        )
        if doubt and not ask(window, f"{doubt} Is this exam right as it is?", "Save it"):
            return
        here.keep_draft()  # so that no draft is written after the save has removed it
        if amends is None:
            saved(save_exam(clinic, assessment, draft=draft))
            return
        FormDialog(
            window,
            f"Amend case {amends.case}",
            f"This adds version {amends.number + 1}. The earlier ones stay as they were issued.",
            {"Reason": line(hint="optional")},
            "Save",
            lambda why, _: save_exam(clinic, assessment, amends=amends, reason=why[0], draft=draft),
            saved,
        )
