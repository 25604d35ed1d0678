"""An exam's results as codes and numbers, ready for JSON: what the record keeps.

The keys are stored, so they never change. A score that gave no value is absent. "declared"
lists the scores that existed when the exam was saved.
"""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from ovarian_desktop.assessment.advice import Advice
from ovarian_desktop.assessment.assess import Assessment
from ovarian_desktop.assessment.plan import Plan
from ovarian_desktop.assessment.results import Results
from ovarian_desktop.models.risk import Risk
from ovarian_desktop.scores.registry import SCORES

LSSVM = "lssvm"
"""The id of the LS-SVM in use, among the scores' ids."""


def issued_results_of_each(assessments: Sequence[Assessment]) -> list[dict[str, Any]]:
    """Step by step, which for many exams is much faster than exam by exam."""
    results = [each for exam in assessments for each in exam.lesions]
    advice = [*map(lesion_codes, (own for exam in assessments for own in exam.advice), results)]
    exams = [exam for exam in assessments for _ in exam.lesions]
    lesions = (
        {"advice": codes, "scores": scores}
        for codes, scores in zip(advice, _scores(results, exams), strict=True)
    )
    return [
        {"advice": codes, "lesions": [*islice(lesions, len(exam.lesions))], "declared": [*SCORES]}
        for exam, codes in zip(assessments, list(map(exam_codes, assessments)), strict=True)
    ]


def exam_codes(assessment: Assessment) -> dict[str, Any]:
    lead, own, due = assessment.leading, assessment.own_plan, assessment.due
    return {
        **lesion_codes(assessment.top_line, assessment.lesions[lead]),
        **_plan_codes(assessment.plan),
        "flags": [flag.value for flag in assessment.flags],
        "finished": assessment.finished,
        "leading": lead,
        "clears": assessment.clears,
        "guideline": assessment.settings.guideline,
        "referral_risk": assessment.settings.referral_risk,
        "own_action": own.action.code if own else None,
        "own_rescan_months": own.months if own else None,
        "due": due.isoformat() if due else None,
    }


def lesion_codes(advice: Advice, results: Results) -> dict[str, Any]:
    return {
        "band": int(advice.band) if advice.band else None,
        "finished": advice.finished,
        "pregnant": bool(results.findings.values.get("pregnant")),
        "orads": advice.orads.category if advice.orads else None,
        **_plan_codes(advice.plan),
        "flags": [flag.value for flag in advice.flags],
        "growth": advice.change.growth if advice.change else None,
    }


def _plan_codes(plan: Plan | None) -> dict[str, Any]:
    if plan is None:
        return {"action": None, "rescan_months": None, "today": False}
    return {"action": plan.action.code, "rescan_months": plan.months, "today": plan.today}


def _scores(lesions: Sequence[Results], exams: Sequence[Assessment]) -> list[dict[str, Any]]:
    found: list[dict[str, Any]] = [{} for _ in lesions]
    for score in SCORES.values():
        for scores, results in zip(found, lesions, strict=True):
            if (value := results.value(score)) is not None:
                positive = score.positive(value, results.findings)
                scores[score.id] = {"value": value, "positive": positive}
    for scores, results, exam in zip(found, lesions, exams, strict=True):
        if isinstance(risk := results.lssvm, Risk):
            card = risk.model.card
            scores[LSSVM] = {
                "value": risk.risk,
                "positive": exam.scale(risk).decision(risk.risk).malignant,
                "model": card.name,
                "version": card.version,
                "simulated": card.simulated,
            }
    return found
