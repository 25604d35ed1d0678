"""What is done to a saved case: a late CA 125, and erasing the patient."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QCheckBox

from ovarian_desktop.assessment.assess import Assessment
from ovarian_desktop.assessment.issued import exam_codes
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exam.fields import FIELDS
from ovarian_desktop.exam.names import key_of_id
from ovarian_desktop.exam.sizes import open_sizes
from ovarian_desktop.progress import Progress
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.values import Traces, Version
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.exam.advice_wording import BANDS
from ovarian_desktop.reports.exam.issuing import add_ca125
from ovarian_desktop.reports.exam.top_line_wording import top_line_text
from ovarian_desktop.ui.account.login import Login
from ovarian_desktop.ui.clinic.open_exam import OpenExam
from ovarian_desktop.ui.clinic.wording import plan_in_list
from ovarian_desktop.ui.widgets.forms import Control, FormDialog
from ovarian_desktop.ui.widgets.inputs import choice, line
from ovarian_desktop.ui.widgets.messages import showing_refusals, tell, warn
from ovarian_desktop.ui.wording import patient, sentences

_ADVICE = ("action", "rescan_months", "band", "flags")
_UNITS = {"": "", "mm": "mm", "cm": "cm"}
_MOST_COPIES_LISTED = 6


def _sizes_without_unit(exam: Exam) -> dict[tuple[int, str], str]:
    """Each one's caption, by lesion and field. Unsettled, they could hold up the new advice."""
    lesions = exam.findings()
    several = sum(each.has_lesion for each in lesions) > 1
    return {
        (at, name): f"{FIELDS[name].label}{f' of lesion {at + 1}' if several else ''}, "
        f"typed as {exam.lesions[at][name].strip()}"
        for at, findings in enumerate(lesions)
        for name in open_sizes(findings)
    }


def late_ca125(login: Login, here: OpenExam, clinic: Clinic, version: Version) -> None:
    models, settings, field = here.session.models, here.session.settings, FIELDS["ca125"]
    sizes = _sizes_without_unit(version.exam)

    def added(assessment: Assessment) -> None:
        if here.case == version.of and not here.unsaved:
            here.open(clinic.cases.version(version.of.case))
        login.cases_changed.emit()
        top = top_line_text(assessment)
        was, now = version.issued.results["advice"], exam_codes(assessment)
        changed = any(was[code] != now[code] for code in _ADVICE if code in was)
        before = sentences(plan_in_list(was), BANDS.get(was["band"]) if "action" in was else "")
        paragraphs = (
            patient(version.exam),
            f"The advice has changed. It was: {before}" if changed else "The advice is unchanged.",
            "Now: " + sentences(top.next_step, top.headline, top.basis, *top.notes),
            "The amended report is a draft until it is signed." if version.signature else "",
        )
        (warn if changed else tell)(login.window, "\n\n".join(filter(None, paragraphs)))

    def not_expected() -> None:
        with showing_refusals(login.window):
            clinic.outcomes.expect_no_ca125(version.of.case)
            login.cases_changed.emit()

    def add(answers: list[Any], _: Progress) -> Assessment:
        result, *units = answers
        exam = version.exam
        for (size, caption), unit in zip(sizes.items(), units, strict=True):
            if not unit:
                raise Refusal(f"{caption}: choose mm or cm.")
            exam = exam.with_unit(*size, unit)
        return add_ca125(clinic, replace(version, exam=exam), result, models, settings)

    questions: dict[str, Control] = {
        f"{field.label} ({field.unit})": line(hint="such as 35, or >5000"),
        **{caption: choice(_UNITS) for caption in sizes.values()},
    }
    FormDialog(
        login.window,
        "Add the CA 125",
        f"{patient(version.exam)}\nThe exam is assessed again, and saved as a new version.",
        questions,
        "Save",
        add,
        added,
        {"None is expected": not_expected},
    )


def erase_patient(login: Login, here: OpenExam, clinic: Clinic, version: Version) -> None:
    case, her_id = version.of.case, version.exam.patient_id
    found = clinic.erasure.traces(case)
    proof = her_id or str(case)
    questions: dict[str, Control] = {f"Type {proof} to confirm": line()}
    if found.models:
        questions["Delete these models too"] = QCheckBox()

    def erase(answers: list[Any], progress: Progress) -> Traces:
        if key_of_id(answers[0]) != key_of_id(proof):
            raise Refusal(f"That is not {proof}. Nothing was erased.")
        progress(0.5, "Erasing, and replacing the backups")
        return clinic.erasure.erase(case, with_models=any(answers[1:]))

    def erased(gone: Traces) -> None:
        if (here.case and here.case.case in gone.cases) or (
            her_id and key_of_id(here.session.exam.patient_id) == key_of_id(her_id)
        ):
            here.drop_draft()
            here.session.load(Exam())
        login.models_changed()
        login.cases_changed.emit()
        if gone.unfinished:
            warn(
                login.window,
                f"Her exams are out of the record, but the erasure is not finished. "
                f"{gone.unfinished} It is tried again every minute while somebody is signed in.",
            )

    FormDialog(
        login.window,
        "Erase this patient",
        _warning(version, found),
        questions,
        "Erase",
        erase,
        erased,
    )


def _warning(version: Version, found: Traces) -> str:
    exams = "Her exam" if len(found.cases) == 1 else f"All her {len(found.cases)} exams"
    paragraphs = [
        patient(version.exam),
        f"{exams} will be erased, with every version, histology and draft. The automatic backups "
        "are then replaced by one without her. This cannot be undone.",
        "No model in the record was trained on her, as far as her ID shows.",
    ]
    if found.models:
        models = (f"•  {each.name}{' (in use)' if each.active else ''}" for each in found.models)
        paragraphs[-1] = "\n".join(
            (
                "These models were trained on her. One trained with version 0.1.0 may keep her "
                "findings, without name or ID:",
                *models,
            )
        )
    if found.copies:
        copies = [f"•  {copy}" for copy in found.copies[-_MOST_COPIES_LISTED:]]
        if earlier := len(found.copies) - len(copies):
            copies.append(f"•  {earlier} earlier ones, which the audit trail lists")
        paragraphs.append("\n".join(("She may be in these too, which you must remove:", *copies)))
    return "\n\n".join(paragraphs)
