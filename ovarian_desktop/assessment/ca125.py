"""What CA 125 does to this patient's risk, and what a pending result could change."""

from bisect import bisect_left
from functools import cache
from itertools import repeat
from typing import NamedTuple

import numpy as np

from ovarian_desktop.assessment.advice import Advice, leading_lesion, lesion_advice, may_guide_care
from ovarian_desktop.assessment.assess import Assessment
from ovarian_desktop.assessment.results import Results, with_scores
from ovarian_desktop.exam.findings import Findings, NotGiven
from ovarian_desktop.scores.adnex import adnex
from ovarian_desktop.scores.bands import Band

CURVE = np.geomspace(2, 10_000, 48).tolist()
# Every value that the form takes, to two significant figures.
_LADDER = [
    *range(1, 10),
    *(digits * 10**power for power in range(4) for digits in range(10, 100)),
    100_000,
]
_UNUSED = NotGiven()

Curves = dict[str, list[float]]
"""The risk at each CA 125 of CURVE, all else as found, by the id of each model with a result."""


def ca125_curves(assessment: Assessment, lesion: int) -> Curves:
    results = assessment.lesions[lesion]
    variants = [_with_ca125(results.findings, value) for value in CURVE]
    curves = {}
    if results.adnex:
        curves["adnex"] = [adnex(variant).risk for variant in variants]
    if not isinstance(results.lssvm, NotGiven):
        model = assessment.models.risk
        risks = model.probabilities(model.design(variants), assessment.thresholds.prevalence)
        if not np.isnan(risks).any():
            curves["lssvm"] = risks.tolist()
    return curves


class TippingPoint(NamedTuple):
    value: int | None
    """None if the advice changes at any value."""
    rises: bool
    """The advice changes above the value, and otherwise below it."""
    advice: Advice
    results: Results


def tipping_points(assessment: Assessment) -> list[TippingPoint] | None:
    """At which values the exam's next step would change. None unless the result is pending."""
    lesions, now = [each.findings for each in assessment.lesions], assessment.top_line
    if not lesions[0].is_empty("ca125") or not assessment.finished or now.band is None:
        return None
    model = assessment.models.risk

    @cache
    def advice_at(value: float) -> tuple[Advice, Results]:
        variants = [_with_ca125(findings, value) for findings in lesions]
        prevalence, unused = assessment.thresholds.prevalence, repeat(_UNUSED)
        risks = model.assess(variants, prevalence) if may_guide_care(model) else unused
        results = with_scores(variants, risks, unused)
        advice = [lesion_advice(each, model) for each in results]
        lead = leading_lesion(results, advice)
        return advice[lead], results[lead]

    def step(advice: Advice) -> int:
        # Intermediate and high risk have the same next step.
        return min(advice.concern, Band.INTERMEDIATE)

    def first_at(level: int) -> int:
        # No risk falls as CA 125 rises, so bisection finds each change.
        return bisect_left(_LADDER, level, key=lambda value: step(advice_at(value)[0]))

    def point(rung: int, rises: bool, always: bool) -> TippingPoint:
        return TippingPoint(None if always else _LADDER[rung], rises, *advice_at(_LADDER[rung]))

    rises = {first_at(level + 1) for level in range(step(now), Band.INTERMEDIATE)} - {len(_LADDER)}
    points = [point(rung, True, rung == 0) for rung in sorted(rises)]
    if same := first_at(step(now)):
        points.append(point(same - 1, False, same == len(_LADDER)))
    return points


def _with_ca125(findings: Findings, value: float) -> Findings:
    return Findings({**findings.values, "ca125": value}, findings.problems)
