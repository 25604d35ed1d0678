"""Assessing one exam: what the exam screen shows, the report prints and the record keeps."""

from dataclasses import dataclass, replace

from ovarian_desktop.assessment.advice import (
    Advice,
    leading_lesion,
    lesion_advice,
    lesion_name,
    top_line,
)
from ovarian_desktop.assessment.results import Models, Results, assess_lesions
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exam.parsing import as_text
from ovarian_desktop.models.decision import RiskScale, Thresholds, risk_scale
from ovarian_desktop.models.risk import Risk
from ovarian_desktop.record.settings import Settings


@dataclass(frozen=True)
class Assessment:
    exam: Exam
    """As assessed: the clinic's own answer on oncology centre is in it."""
    models: Models
    thresholds: Thresholds
    lesions: tuple[Results, ...]
    advice: tuple[Advice, ...]
    """Each lesion's own."""
    leading: int
    top_line: Advice

    @property
    def finished(self) -> bool:
        return all(each.finished for each in self.advice)

    def name(self, lesion: int) -> str:
        return lesion_name(self.lesions[lesion].findings, lesion)

    def scale(self, risk: Risk | None = None) -> RiskScale:
        """The thresholds of the model that gave `risk`, or of the one in use."""
        model = risk.model if risk else self.models.risk
        return risk_scale(self.thresholds, model.prevalence)


def assess_exam(exam: Exam, models: Models, settings: Settings) -> Assessment:
    if settings.oncology_centre is not None and not exam.patient.get("oncology_centre"):
        centre = as_text(settings.oncology_centre)
        exam = replace(exam, patient={**exam.patient, "oncology_centre": centre})
    lesions = assess_lesions(exam.findings(models.own_fields), models, settings.thresholds)
    advice = [lesion_advice(results, models.risk) for results in lesions]
    return Assessment(
        exam,
        models,
        settings.thresholds,
        tuple(lesions),
        tuple(advice),
        leading_lesion(lesions, advice),
        top_line(lesions, advice),
    )
