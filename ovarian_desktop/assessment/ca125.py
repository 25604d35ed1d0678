"""What CA 125 does to this patient's risk, and what a pending result could change."""

from bisect import bisect_left
from functools import cache
from itertools import repeat

import numpy as np

from ovarian_desktop.assessment.advice import Advice, lesion_advice, may_guide_care, top_line
from ovarian_desktop.assessment.assess import Assessment
from ovarian_desktop.assessment.results import with_scores
from ovarian_desktop.exam.findings import Findings, NotGiven
from ovarian_desktop.scores.adnex import Adnex, adnex
from ovarian_desktop.scores.bands import Band

CURVE = np.geomspace(2, 10_000, 48).tolist()
# Every value that the form takes, to two significant figures.
_LADDER = [
    *range(1, 10),
    *(digits * 10**power for power in range(4) for digits in range(10, 100)),
    100_000,
]
_UNUSED = NotGiven("Not part of the advice")

Curves = dict[str, list[float]]
"""The risk at each CA 125 of CURVE, all else as found, by each model that has its inputs."""


def ca125_curves(assessment: Assessment, lesion: int) -> Curves:
    results = assessment.lesions[lesion]
    variants = [_with_ca125(results.findings, value) for value in CURVE]
    curves = {}
    if isinstance(results.adnex, Adnex):
        curves["ADNEX"] = [adnex(variant).risk for variant in variants]
    if not isinstance(results.lssvm, NotGiven):
        model = assessment.models.risk
        risks = model.probabilities(model.design(variants), assessment.thresholds.prevalence)
        if not np.isnan(risks).any():
            curves["LS-SVM"] = risks.tolist()
    return curves


def pending_ca125(assessment: Assessment) -> str | None:
    """At which values the exam's next step would change. None unless the result is pending."""
    lesions, now = [each.findings for each in assessment.lesions], assessment.top_line
    if not lesions[0].is_empty("ca125") or not assessment.finished or now.band is None:
        return None
    model = assessment.models.risk

    @cache
    def advice_at(value: float) -> Advice:
        variants = [_with_ca125(findings, value) for findings in lesions]
        prevalence, unused = assessment.thresholds.prevalence, repeat(_UNUSED)
        risks = model.assess(variants, prevalence) if may_guide_care(model) else unused
        results = with_scores(variants, risks, unused)
        return top_line(results, [lesion_advice(each, model) for each in results])

    def step(advice: Advice) -> int:
        # Intermediate and high risk have the same next step.
        return min(advice.concern, Band.INTERMEDIATE)

    def first_at(level: int) -> int:
        # No risk falls as CA 125 rises, so bisection finds each change.
        return bisect_left(_LADDER, level, key=lambda value: step(advice_at(value)))

    def change(side: str, rung: int, always: bool) -> str:
        where = "at any value" if always else f"{side} about {_LADDER[rung]} U/mL"
        return f"{where} ({advice_at(_LADDER[rung]).next_step.lower()})"

    rises = {first_at(level + 1) for level in range(step(now), Band.INTERMEDIATE)} - {len(_LADDER)}
    changes = [change("above", rung, rung == 0) for rung in sorted(rises)]
    if same := first_at(step(now)):
        changes.append(change("below", same - 1, same == len(_LADDER)))
    if not changes:
        return "CA 125 is pending, but no value would change the advice."
    return f"CA 125 is pending: the advice changes {' and '.join(changes)}."


def _with_ca125(findings: Findings, value: float) -> Findings:
    return Findings({**findings.values, "ca125": value}, findings.problems)
