"""Findings that no score weighs enough, and the least that each calls for."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any

from ovarian_desktop.assessment.plan import Plan, PlanAction
from ovarian_desktop.exam.parsing import AsTyped

CA125_LIMITS = {True: 35, False: 200}
"""In U/mL, by whether she is postmenopausal (ACOG 174, RCOG 62)."""
_GROWTH = 0.5


class Flag(StrEnum):
    """The record keeps these values."""

    ACUTE_PAIN = "acute-pain"
    IMPRESSION = "impression"
    CA125 = "ca125"
    GROWTH = "growth"
    HISTORY = "history"
    INHERITED_RISK = "inherited-risk"


AT_LEAST = dict.fromkeys(Flag, Plan(PlanAction.GYNAECOLOGIST)) | {
    Flag.ACUTE_PAIN: Plan(PlanAction.GYNAECOLOGIST, today=True),
    Flag.IMPRESSION: Plan(PlanAction.SPECIALIST_IMAGING),
}


def flags_of(values: Mapping[str, Any], abnormal: bool, growth: float) -> tuple[Flag, ...]:
    """`abnormal` is a lesion above O-RADS 1."""
    get, flags = values.get, []
    if get("acute_pain"):
        flags.append(Flag.ACUTE_PAIN)
    if get("impression") == "malignant":
        flags.append(Flag.IMPRESSION)
    if is_over(get("ca125", 0), CA125_LIMITS[get("postmenopausal", False)]):
        flags.append(Flag.CA125)
    if abnormal:
        if growth >= _GROWTH:
            flags.append(Flag.GROWTH)
        if get("history_ovarian_cancer"):
            flags.append(Flag.HISTORY)
        if get("inherited_risk"):
            flags.append(Flag.INHERITED_RISK)
    return tuple(flags)


def is_over(value: float, limit: float) -> bool:
    """A result of ">35" is over 35."""
    return value > limit or (value == limit and isinstance(value, AsTyped) and ">" in value.text)
