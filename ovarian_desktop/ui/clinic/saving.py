"""Saving the exam on the screen, and taking up one that was left unfinished."""

from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.values import CaseVersion
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.exam.issuing import (
    doubt_before_saving,
    is_another_exam,
    issued_with,
    require_identity,
    save_exam,
)
from ovarian_desktop.ui.clinic.desk import ClinicDesk
from ovarian_desktop.ui.clinic.wording import moment, patient
from ovarian_desktop.ui.widgets.forms import FormDialog
from ovarian_desktop.ui.widgets.inputs import line
from ovarian_desktop.ui.widgets.messages import ask, showing_refusals

_AS_NEW, _CORRECT = "Save as a new exam", "Correct the saved exam"


def save(desk: ClinicDesk) -> None:
    with showing_refusals(desk.window):
        if desk.session.is_example:
            raise Refusal("An example is no patient, so it is not saved. Start a new exam.")
        require_identity(desk.session.exam)
        if desk.open_exam.unsaved or desk.open_exam.reassessed:
            desk.with_user(lambda clinic: _save(desk, clinic))


def _save(desk: ClinicDesk, clinic: Clinic) -> None:
    here, window, assessment = desk.open_exam, desk.window, desk.session.assessment
    amends, draft = here.case, here.draft

    def saved(version: CaseVersion) -> None:
        here.saved_as(version, issued_with(assessment))
        desk.cases_changed.emit()

    with showing_refusals(window):
        if amends:
            before = clinic.cases.versions(amends.case)[0].exam
            if is_another_exam(before, assessment.exam):
                question = (
                    f"You opened the exam of {patient(before)}. "
                    f"It now reads {patient(assessment.exam)}."
                )
                answer = ask(window, question, _AS_NEW, _CORRECT)
                if answer is None:
                    return
                amends = amends if answer == _CORRECT else None
        doubt = doubt_before_saving(clinic, assessment.exam, amends)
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


def offer_draft(desk: ClinicDesk) -> None:
    """The user's latest unfinished exam, other than the one on the screen."""
    if (clinic := desk.clinic) is None:
        return
    with showing_refusals(desk.window):
        waiting = [each for each in clinic.drafts.unfinished() if each.id != desk.open_exam.draft]
        if not waiting:
            return
        draft = waiting[0]
        question = f"An exam was left unfinished on {moment(draft.kept_at)}: {patient(draft.exam)}."
        answer = ask(desk.window, question, "Continue it", "Delete it")
        if answer == "Delete it":
            clinic.drafts.discard(draft.id)
        elif answer and desk.may_discard():
            desk.open_exam.resume(draft)
            desk.exam_wanted.emit()
        desk.cases_changed.emit()
