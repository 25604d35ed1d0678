"""An exam's results as codes and numbers, ready for JSON: what the record keeps.

The keys are stored, so they never change. A score that gave no value is absent. "declared"
lists the scores that existed when the exam was saved.
"""

from typing import Any

from ovarian_desktop.assessment.advice import Advice
from ovarian_desktop.assessment.assess import Assessment
from ovarian_desktop.assessment.results import Results
from ovarian_desktop.models.risk import Risk
from ovarian_desktop.scores.registry import SCORES

LSSVM = "lssvm"
"""The id of the LS-SVM in use, among the scores' ids."""


def issued_results(assessment: Assessment) -> dict[str, Any]:
    lesions = [
        {"advice": advice_codes(advice, results), "scores": _scores(results, assessment)}
        for results, advice in zip(assessment.lesions, assessment.advice, strict=True)
    ]
    lead = assessment.leading
    exam = advice_codes(assessment.top_line, assessment.lesions[lead])
    exam |= {"finished": assessment.finished, "leading": lead}
    return {"advice": exam, "lesions": lesions, "declared": list(SCORES)}


def advice_codes(advice: Advice, results: Results) -> dict[str, Any]:
    return {
        "band": advice.band and int(advice.band),
        "finished": advice.finished,
        "pregnant": bool(results.findings.values.get("pregnant")),
        "orads": results.orads and results.orads.category,
    }


def _scores(results: Results, assessment: Assessment) -> dict[str, dict[str, Any]]:
    scores: dict[str, dict[str, Any]] = {
        score.id: {"value": value, "positive": score.positive(value, results.findings)}
        for score in SCORES.values()
        if (value := results.value(score)) is not None
    }
    if isinstance(risk := results.lssvm, Risk):
        card = risk.model.card
        scores[LSSVM] = {
            "value": risk.risk,
            "positive": assessment.scale(risk).decision(risk.risk).malignant,
            "model": card.name,
            "version": card.version,
            "simulated": card.simulated,
        }
    return scores
