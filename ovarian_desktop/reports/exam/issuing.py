"""Saving an exam with its results and their wording, as the examiner was given them."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any

from ovarian_desktop.assessment.assess import Assessment, assess_exam
from ovarian_desktop.assessment.issued import issued_results_of_each
from ovarian_desktop.assessment.results import Models
from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.exam.earlier import by_lesion
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exam.fields import FIELDS
from ovarian_desktop.exam.findings import NotGiven
from ovarian_desktop.exam.parsing import Unreadable, parse
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.values import (
    CaseVersion,
    DoubtKind,
    IdentityDoubt,
    Issued,
    Version,
)
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.exam.advice_wording import model_name
from ovarian_desktop.reports.exam.columns import lesion_records_of_each
from ovarian_desktop.reports.exam.page import LOGO
from ovarian_desktop.reports.exam.report import exam_report

_OF_THE_RULE = ("guideline", "referral_risk")
_DOUBTS = {
    DoubtKind.AMENDED_ID: "This exam was saved under the ID {known}.",
    DoubtKind.AMENDED_DATE: "This exam was saved with the date {known}.",
    DoubtKind.AMENDED_WOMAN: "This may be another woman: the saved exam says {known}.",
    DoubtKind.OTHER_NAME: "The ID {id} is already in the record as {known}.",
    DoubtKind.OTHER_BIRTH_DATE: "The ID {id} is already in the record as born on {known}.",
    DoubtKind.OTHER_AGE: "The ID {id} is already in the record as aged {known} on {on}.",
    DoubtKind.SAME_DAY: "{id} already has a saved exam of {known}.",
}


def require_identity(exam: Exam) -> None:
    """A case that cannot be found again, or placed in time, is not worth saving."""
    lesion = exam.findings()[0]
    for field in (FIELDS["patient_id"], FIELDS["exam_date"]):
        if field.name not in lesion.values:
            problem = lesion.problems.get(field.name, "it is empty")
            raise Refusal(f"To save the exam, complete {field.label}: {problem}.")


def save_exam(
    clinic: Clinic,
    assessment: Assessment,
    *,
    amends: CaseVersion | None = None,
    reason: str = "",
    draft: str = "",
    sign: bool = False,
) -> CaseVersion:
    """Keep the exam with exactly the results that were on the screen."""
    require_identity(assessment.exam)
    return clinic.cases.save(
        assessment.exam,
        _with_report(assessment),
        amends=amends,
        reason=reason,
        draft=draft,
        sign=sign,
    )


def add_ca125(
    clinic: Clinic, version: Version, text: str, models: Models, settings: Settings
) -> Assessment:
    """Assess the exam again with its late result, as a new version."""
    try:
        if parse(FIELDS["ca125"], text) is None:
            raise Unreadable("it is empty")
    except Unreadable as problem:
        raise Refusal(f"CA 125: {problem}.") from None
    answers = {name: old for name, old in version.exam.patient.items() if name != "ca125_status"}
    exam = replace(version.exam, patient=answers | {"ca125": text.strip()})
    patient_id, day = map(exam.findings()[0].values.get, ("patient_id", "exam_date"))
    her = clinic.patients.known(patient_id or "", before=day, without=version.of.case)
    assessment = assess_exam(exam, models, settings, by_lesion(her.earlier if her else ()))
    clinic.cases.save(
        assessment.exam, _with_report(assessment), amends=version.of, reason="CA 125 added"
    )
    return assessment


def doubt_text(doubt: IdentityDoubt, exam: Exam) -> str:
    return _DOUBTS[doubt.kind].format(id=exam.patient_id, known=doubt.known, on=doubt.on)


def issued_with(assessment: Assessment) -> Issued:
    return issued_with_each([assessment])[0]


def issued_with_each(assessments: Sequence[Assessment]) -> list[Issued]:
    codes, words = issued_results_of_each(assessments), list(lesion_records_of_each(assessments))
    return list(map(_issued, assessments, codes, words))


def _issued(assessment: Assessment, codes: dict[str, Any], lesions: list[dict[str, Any]]) -> Issued:
    for lesion in lesions:  # only the exam says who she is, so an erasure has one place to look
        del lesion["patient_id"]
    rule, used = assessment.settings, dict.fromkeys(_models_used(assessment))
    settings = vars(rule.thresholds) | {name: getattr(rule, name) for name in _OF_THE_RULE}
    return Issued(codes, settings, list(used), lesions[0]["exam_advice"], lesions)


def _models_used(assessment: Assessment) -> Iterator[str]:
    for results in assessment.lesions:
        for result in (results.lssvm, results.types):
            if not isinstance(result, NotGiven):
                yield f"{result.model.card.title}, version {result.model.card.version}"
        if results.adnex:
            yield model_name(results.adnex)


def _with_report(assessment: Assessment) -> Issued:
    report = asdict(exam_report(assessment))
    del report["standing"]
    logo = report.pop("pictures").get(LOGO, b"")
    return replace(issued_with(assessment), report=report, logo=logo)


def is_as_issued(assessment: Assessment, before: Issued) -> bool:
    """Whether the same answers still meet the same models and thresholds, and advice."""
    now, then = (
        (each.results["advice"], each.models, each.settings)
        for each in (issued_with(assessment), before)
    )
    return now == then
