"""Assessing one exam: what the exam screen shows, the report prints and the record keeps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from ovarian_desktop.assessment.advice import (
    Advice,
    leading_lesion,
    lesion_advice,
)
from ovarian_desktop.assessment.results import Models, Results, assess_lesions
from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.parsing import as_text
from ovarian_desktop.models.decision import RiskScale, Thresholds, risk_scale
from ovarian_desktop.models.risk import Risk

_BATCH = 4000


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

    @property
    def top_line(self) -> Advice:
        return self.advice[self.leading]

    @property
    def finished(self) -> bool:
        return all(each.finished for each in self.advice)

    def scale(self, risk: Risk | None = None) -> RiskScale:
        """The thresholds of the model that gave `risk`, or of the one in use."""
        model = risk.model if risk else self.models.risk
        return risk_scale(self.thresholds, model.prevalence)


def assess_exam(exam: Exam, models: Models, settings: Settings) -> Assessment:
    if settings.oncology_centre is not None and not exam.patient.get("oncology_centre"):
        centre = as_text(settings.oncology_centre)
        exam = replace(exam, patient={**exam.patient, "oncology_centre": centre})
    return next(assess_exams([exam.findings(models.own_fields)], models, settings, [exam]))


def assess_exams(
    exams: Sequence[Sequence[Findings]],
    models: Models,
    settings: Settings,
    typed: Sequence[Exam] = (),
) -> Iterator[Assessment]:
    """Many exams, faster than one by one. `typed` are the same exams as texts, if there are any."""
    blank = Exam()
    for start in range(0, len(exams), _BATCH):
        batch = exams[start : start + _BATCH]
        lesions = [each.at_centre(settings.oncology_centre) for exam in batch for each in exam]
        results = iter(assess_lesions(lesions, models, settings.thresholds))
        for position, exam in enumerate(batch, start):
            own = tuple(islice(results, len(exam)))
            advice = tuple([lesion_advice(each, models.risk) for each in own])
            yield Assessment(
                typed[position] if typed else blank,
                models,
                settings.thresholds,
                own,
                advice,
                leading_lesion(own, advice),
            )
