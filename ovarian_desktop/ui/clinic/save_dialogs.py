"""Between Save or Sign and the record: why an exam is amended, and who signs it."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtWidgets import QWidget

from ovarian_desktop.assessment.issued import exam_codes
from ovarian_desktop.exam.attachments import apart_from
from ovarian_desktop.exam.changes import changes
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.progress import Progress
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.values import CaseVersion, Version
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.exam.issuing import save_exam
from ovarian_desktop.ui.clinic import identity
from ovarian_desktop.ui.clinic.comparison import later_comparisons, settle_same_lesions
from ovarian_desktop.ui.clinic.open_exam import OpenExam
from ovarian_desktop.ui.clinic.wording import change_lines, plan_in_list, still_in_the_pacs
from ovarian_desktop.ui.widgets.forms import Control, FormDialog
from ovarian_desktop.ui.widgets.inputs import line
from ovarian_desktop.ui.wording import patient

_COMPARED = ("patient_id", "exam_date", "lesion_mm")


def save_open_exam(window: QWidget, clinic: Clinic, here: OpenExam, *, sign: bool) -> None:
    amends, draft = here.case, here.draft
    if amends:
        if (as_new := identity.is_new_exam(window, clinic, here, amends)) is None:
            return
        if as_new:
            saved = clinic.cases.version(*amends).exam
            here.session.edit(apart_from(here.session.exam, saved))
            amends = None
    if not (identity.may_save(window, clinic, here, amends) and settle_same_lesions(window, here)):
        return
    assessment = here.session.assessment
    here.keep_draft()  # so that no draft is written after the save has removed it

    def save(reason: str = "") -> Version:
        saved = save_exam(clinic, assessment, amends=amends, reason=reason, draft=draft, sign=sign)
        return clinic.cases.version(saved.case)

    if not (amends or sign):
        here.saved_as(save())
        return
    paragraphs, questions = [patient(assessment.exam)], dict[str, Control]()
    versions = clinic.cases.versions(amends.case) if amends else []
    needs_reason = any(each.signature for each in versions)
    if amends:
        paragraphs += _amendment(amends, versions[0].exam, assessment.exam)
        changed = {each.field for each in changes(versions[0].exam, assessment.exam)}
        if not changed.isdisjoint(_COMPARED):
            paragraphs += filter(None, [later_comparisons(clinic, versions[0])])
        if "patient_id" in changed:
            paragraphs += filter(None, [still_in_the_pacs(clinic.pacs.sends(amends.case))])
        hint = "printed on the amended report" if needs_reason else "optional"
        questions["Reason"] = line(hint=hint)
    if sign:
        paragraphs += _signing(clinic, exam_codes(assessment))
        questions |= _full_name_question(clinic)
    elif needs_reason:
        paragraphs.append("The new version is a draft until it is signed.")

    def work(answers: list[Any], progress: Progress) -> Version:
        reason = answers.pop(0).strip() if amends else ""
        if needs_reason and not reason:
            raise Refusal("This report has been signed, so say why it is amended.")
        _keep_full_name(clinic, answers)
        return save(reason)

    title = f"Amend case {amends.case}" if amends else "Sign the report"
    action = "Save and sign" if sign else "Save"
    FormDialog(window, title, "\n\n".join(paragraphs), questions, action, work, here.saved_as)


def sign_saved(
    window: QWidget, clinic: Clinic, version: Version, then: Callable[[], object]
) -> None:
    def work(answers: list[Any], progress: Progress) -> None:
        _keep_full_name(clinic, answers)
        clinic.cases.sign(version.of)

    if version.signature:
        raise Refusal(f"{version.signature.name} has already signed this report.")
    intro = "\n\n".join(
        (patient(version.exam), *_signing(clinic, version.issued.results["advice"]))
    )
    questions = _full_name_question(clinic)
    FormDialog(window, "Sign the report", intro, questions, "Sign", work, lambda _: then())


def _amendment(amends: CaseVersion, before: Exam, after: Exam) -> list[str]:
    lines = change_lines(changes(before, after), after)
    return [
        "\n".join(lines) or "No answer has changed, but the results have been worked out again.",
        f"This adds version {amends.number + 1}. The earlier ones stay as they were issued.",
    ]


def _signing(clinic: Clinic, advice: Mapping[str, Any]) -> list[str]:
    plan = f"Plan: {plan_in_list(advice)}." if advice["finished"] else "The exam is unfinished."
    signer = f"You sign as {clinic.full_name}. " if _has_full_name(clinic) else ""
    return [f"{plan}\n{signer}Any later change makes an amended report."]


def _has_full_name(clinic: Clinic) -> bool:
    return bool(clinic.users.own().full_name)


def _full_name_question(clinic: Clinic) -> dict[str, Control]:
    asked = {"Your full name": line(hint="asked once; as your reports should print it")}
    return {} if _has_full_name(clinic) else {**asked}


def _keep_full_name(clinic: Clinic, answers: list[str]) -> None:
    for name in answers:
        if not name.strip():
            raise Refusal("Give your full name: the report is signed with it.")
        clinic.users.set_full_name(clinic.user, name)
