"""Saving an exam with its results and their wording, as the examiner was given them."""

from dataclasses import asdict, replace

from ovarian_desktop.assessment.assess import Assessment, assess_exam
from ovarian_desktop.assessment.issued import issued_results
from ovarian_desktop.assessment.results import Models
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exam.fields import FIELDS
from ovarian_desktop.exam.parsing import Unreadable, parse
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.settings import Settings
from ovarian_desktop.record.values import CaseVersion, Issued, Version, key_of_id, searchable
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.exam.columns import lesion_records

VERSION = ", version "
"""Stands between a model's title and its version."""

_MODEL_COLUMNS = ("lssvm_model", "types_model", "adnex_model")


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
) -> CaseVersion:
    """Keep the exam with exactly the results that were on the screen."""
    require_identity(assessment.exam)
    return clinic.cases.save(
        assessment.exam, issued_with(assessment), amends=amends, reason=reason, draft=draft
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
    exam = replace(version.exam, patient={**version.exam.patient, "ca125": text.strip()})
    assessment = assess_exam(exam, models, settings)
    clinic.cases.save(
        assessment.exam, issued_with(assessment), amends=version.of, reason="CA 125 added"
    )
    return assessment


def doubt_before_saving(clinic: Clinic, exam: Exam, amends: CaseVersion | None) -> str:
    """Why this may be the wrong patient, or the same exam twice. Empty if nothing suggests it."""
    values = exam.findings()[0].values
    others = [
        scan
        for scan in clinic.search.scans_of(values["patient_id"])
        if not amends or scan.case != amends.case
    ]
    name = set(searchable(values.get("patient_name", "")).replace(",", " ").split())
    for scan in others:
        known = set(searchable(scan.patient_name).replace(",", " ").split())
        if not (name <= known or known <= name):
            return f"The ID {scan.patient_id} is already in the record as {scan.patient_name}."
    if not amends and any(scan.exam_date == str(values["exam_date"]) for scan in others):
        return f"{values['patient_id']} already has a saved exam of {values['exam_date']}."
    return ""


def is_another_exam(before: Exam, after: Exam) -> bool:
    """Whether an amendment changes whose exam it is, or its day: usually a new exam was meant."""
    old, new = (exam.findings()[0].values for exam in (before, after))
    if "patient_id" in old and key_of_id(old["patient_id"]) != key_of_id(new["patient_id"]):
        return True
    return bool(old.get("exam_date", new["exam_date"]) != new["exam_date"])


def issued_with(assessment: Assessment) -> Issued:
    models, lesions = assessment.models, lesion_records(assessment)
    cards = (*(part.card for part in models.risk.parts), models.types.card)
    versioned = {card.title: f"{card.title}{VERSION}{card.version}" for card in cards}
    titles = (lesion[column] for lesion in lesions for column in _MODEL_COLUMNS)
    used = dict.fromkeys(versioned.get(title, title) for title in titles if isinstance(title, str))
    for lesion in lesions:  # only the exam says who she is, so an erasure has one place to look
        del lesion["patient_id"]
    results, settings = issued_results(assessment), asdict(assessment.thresholds)
    return Issued(results, settings, list(used), str(lesions[0]["exam_advice"]), lesions)


def is_as_issued(assessment: Assessment, before: Issued) -> bool:
    """Whether the same answers still meet the same models and thresholds, and advice."""
    today, advice = issued_with(assessment), before.results["advice"]
    same_advice = all(today.results["advice"].get(key) == advice[key] for key in advice)
    return same_advice and (today.models, today.settings) == (before.models, before.settings)
