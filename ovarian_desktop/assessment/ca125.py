"""What CA 125 does to this patient's risk, and what a pending result could change."""

from bisect import bisect_left
from functools import cache
from typing import NamedTuple

import numpy as np

from ovarian_desktop.assessment.assess import Assessment
from ovarian_desktop.assessment.plan import PlanAction
from ovarian_desktop.exam.findings import Findings, NotGiven
from ovarian_desktop.scores.adnex import adnex

CURVE = np.geomspace(2, 10_000, 48).tolist()
# To two significant figures, over the values that a benign mass plausibly gives.
_LADDER = [*range(5, 100), *range(100, 1001, 10)]
HIGHEST_PLAUSIBLE = _LADDER[-1]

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
    """The last value at which the action is still another. None if there is none."""
    rises: bool
    """The action holds above the value, and otherwise below it."""
    action: PlanAction


def tipping_points(assessment: Assessment) -> list[TippingPoint] | None:
    """The values of CA 125 that would change the action. None unless the exam lacks only that."""
    lesions, plan = [each.findings for each in assessment.lesions], assessment.plan
    first = lesions[0]
    if not (plan and first.is_empty("ca125") and assessment.finished):
        return None
    if "postmenopausal" not in first.values:
        return None

    @cache
    def action_at(value: float) -> PlanAction:
        supposed = assessment.supposing([_with_ca125(findings, value) for findings in lesions])
        return max(each.least.action for each in supposed.advice)

    def first_at(action: int) -> int:
        # No plan eases as CA 125 rises, so bisection finds each change.
        return bisect_left(_LADDER, action, key=action_at)

    rungs = {first_at(action) for action in PlanAction if action > plan.action} - {len(_LADDER)}
    points = [
        TippingPoint(_LADDER[rung - 1] if rung else None, True, action_at(_LADDER[rung]))
        for rung in sorted(rungs)
    ]
    if same := first_at(plan.action):
        value = _LADDER[same] if same < len(_LADDER) else None
        points.append(TippingPoint(value, False, action_at(_LADDER[same - 1])))
    return points


def _with_ca125(findings: Findings, value: float) -> Findings:
    return Findings({**findings.values, "ca125": value}, findings.problems)
