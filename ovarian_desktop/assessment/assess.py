"""Assessing exams: what the exam screen shows, the report prints and the record keeps."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from itertools import islice, repeat
from typing import NamedTuple

from ovarian_desktop.assessment.advice import (
    Advice,
    exam_advice,
    lesion_advice,
    may_guide_care,
    without_reassurance,
)
from ovarian_desktop.assessment.flags import Flag
from ovarian_desktop.assessment.plan import Plan, PlanAction, examiners_plan
from ovarian_desktop.assessment.results import Models, Results, assess_lesions, with_scores
from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.exam.earlier import EarlierLesion
from ovarian_desktop.exam.exam import LESION_ID, Exam
from ovarian_desktop.exam.findings import Findings, NotGiven, undescribed_sides
from ovarian_desktop.exam.parsing import as_text
from ovarian_desktop.exam.sizes import centimetre_readings
from ovarian_desktop.models.decision import RiskScale, Thresholds, risk_scale
from ovarian_desktop.models.risk import Risk

History = Mapping[str, Sequence[EarlierLesion]]
"""The record's earlier scans of each lesion, by the lesion's identity."""


class Assessment(NamedTuple):
    exam: Exam
    """As assessed: the clinic's own answer on oncology centre is in it."""
    models: Models
    settings: Settings
    lesions: tuple[Results, ...]
    advice: tuple[Advice, ...]
    """Each lesion's own."""
    leading: int
    plan: Plan | None
    """The rule's. In an unfinished exam it is None, or the least that is called for."""
    flags: Sequence[Flag]
    finished: bool
    """Nothing is left to answer, though an ovary may not have been assessable."""
    histories: Sequence[Sequence[EarlierLesion]] = ()
    """Each lesion's, if the record was asked."""
    unmatched: Sequence[EarlierLesion] = ()
    """The last scan of each earlier lesion that none of these is tied to."""

    @property
    def thresholds(self) -> Thresholds:
        return self.settings.thresholds

    @property
    def top_line(self) -> Advice:
        return self.advice[self.leading]

    @property
    def unsettled(self) -> tuple[tuple[int, str], ...]:
        """The position and field of each size whose unit must be settled."""
        return tuple((at, name) for at, own in enumerate(self.advice) for name in own.unsettled)

    @property
    def several(self) -> bool:
        """Whether more than one lesion is described. A normal ovary is none."""
        return len(self.lesions) > 1 and sum(each.findings.has_lesion for each in self.lesions) > 1

    @property
    def own_plan(self) -> Plan | None:
        """The examiner's, if they set another."""
        return examiners_plan(self.lesions[0].findings.values)

    @property
    def due(self) -> date | None:
        """The day of the next scan, by the examiner's plan if there is one."""
        plan, day = self.own_plan or self.plan, self.lesions[0].findings.values.get("exam_date")
        return plan.due(day) if plan and day else None

    @property
    def undescribed(self) -> list[str]:
        """The sides of which the exam says nothing."""
        return undescribed_sides([each.findings for each in self.lesions])

    @property
    def clears(self) -> bool:
        """Whether nothing need be done, on validated grounds that cover both sides."""
        if self.plan is None or self.plan.action is not PlanAction.NONE:
            return False
        return self.covers_both_sides and not self.lesions[0].findings.values.get("pregnant")

    @property
    def covers_both_sides(self) -> bool:
        first = self.lesions[0].findings.values
        if any(each.findings.values.get("finding") == "not-seen" for each in self.lesions):
            return False
        has_lesion = any(each.findings.has_lesion for each in self.lesions)
        return not self.undescribed or (has_lesion and first.get("bilateral") is False)

    @property
    def one_of_two(self) -> bool:
        """Both sides have a lesion, and only one is described."""
        return len(self.lesions) == 1 and bool(self.lesions[0].findings.values.get("bilateral"))

    def scale(self, risk: Risk | None = None) -> RiskScale:
        """The thresholds of the model that gave `risk`, or of the one in use."""
        model = risk.model if risk else self.models.risk
        return risk_scale(self.settings.thresholds, model.prevalence)

    def supposing(self, lesions: Sequence[Findings]) -> "Assessment":
        """The advice that other findings would get. Models that cannot guide it are left out."""
        model, unused = self.models.risk, repeat(NotGiven())
        guides = any(map(may_guide_care, model.parts))
        risks = model.assess(lesions, self.thresholds.prevalence) if guides else unused
        results = tuple(with_scores(lesions, risks, unused))
        return _advised(self.exam, self.models, self.settings, results, self.histories)


def assess_exam(
    exam: Exam, models: Models, settings: Settings, history: History | None = None
) -> Assessment:
    if settings.oncology_centre is not None and not exam.patient.get("oncology_centre"):
        centre = as_text(settings.oncology_centre)
        exam = replace(exam, patient={**exam.patient, "oncology_centre": centre})
    results = assess_lesions(exam.findings(models.own_fields), models, settings.thresholds)
    histories = [(history or {}).get(texts.get(LESION_ID, ""), ()) for texts in exam.lesions]
    assessment = _with_units_queried(_advised(exam, models, settings, tuple(results), histories))
    unmatched = [scans[-1] for scans in (history or {}).values() if scans not in histories]
    return assessment._replace(unmatched=unmatched)


def assess_exams(
    exams: Sequence[Sequence[Findings]], models: Models, settings: Settings
) -> list[Assessment]:
    """Some of a file's exams, faster than one by one."""
    lesions = [each.at_centre(settings.oncology_centre) for exam in exams for each in exam]
    results, blank = iter(assess_lesions(lesions, models, settings.thresholds)), Exam()
    by_exam = [tuple(islice(results, len(exam))) for exam in exams]
    return [_advised(blank, models, settings, own) for own in by_exam]


def _advised(
    exam: Exam,
    models: Models,
    settings: Settings,
    results: tuple[Results, ...],
    histories: Sequence[Sequence[EarlierLesion]] = (),
) -> Assessment:
    own = map(
        lesion_advice, results, repeat(models.risk), repeat(settings), histories or repeat(())
    )
    advice = without_reassurance(list(own))
    return Assessment(exam, models, settings, results, advice, *exam_advice(advice), histories)


def _with_units_queried(assessment: Assessment) -> Assessment:
    """A bare size holds up its lesion's advice if centimetres would change that lesion's plan."""
    lesions, advice = [each.findings for each in assessment.lesions], list(assessment.advice)
    for at, own in enumerate(assessment.advice):
        if own.finished and (readings := list(centimetre_readings(lesions[at]))):
            unsettled = tuple(
                name
                for name, larger in readings
                if assessment.supposing([*lesions[:at], larger, *lesions[at + 1 :]]).advice[at].plan
                != own.plan
            )
            advice[at] = own._replace(unsettled=unsettled, finished=not unsettled)
    return Assessment(*assessment[:4], tuple(advice), *exam_advice(advice), assessment.histories)
