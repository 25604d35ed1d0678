"""What in a set of cases would make a model look better, or other, than it is."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ovarian_desktop.evaluation.discrimination import AUC
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.training.cases import NEAR_COPY, Cases
from ovarian_desktop.research.training.plausibility import (
    ImplausibleField,
    implausible_fields,
    known_signs,
    points_to_benign,
)

if TYPE_CHECKING:  # The record's import checks its outcomes here, and starts without scipy.
    from ovarian_desktop.research.training.inputs import InputProfile


@dataclass(frozen=True)
class Diagnostics:
    reversed_outcomes: Mapping[str, AUC]
    outcome_proxies: list[InputProfile]
    implausible: list[ImplausibleField]
    copies: int
    """Rows with all but the findings of another, if there are more than chance explains."""
    informative_missingness: list[InputProfile]


def diagnose(cases: Cases, columns: Mapping[str, InputProfile]) -> Diagnostics:
    copies = len(cases.copies) + len(cases.left_out.get(NEAR_COPY, ()))
    return Diagnostics(
        reversed_outcomes(cases),
        [each for each in columns.values() if each.outcome_proxy],
        implausible_fields(cases),
        copies if copies > len(cases) / 200 else 0,
        [each for each in columns.values() if each.informative_missingness],
    )


def reversed_outcomes(cases: Cases) -> dict[str, AUC]:
    """Each source is judged alone: a reversed file could hide among rightly coded saved cases."""
    areas = {source: known_signs(part) for source, part in cases.by_source().items()}
    return {source: area for source, area in areas.items() if area and points_to_benign(area)}


def reversed_outcome_message(source: str, area: AUC) -> str:
    return (
        f"The outcome looks reversed. In {source}, the known signs of malignancy (age, CA 125, "
        f"ascites and the like) go with the cases marked benign: their AUC is {area.value:.2f}. "
        "Check which value of the outcome column means malignant."
    )


def require_outcome_direction(cases: Cases, consequence: str = "") -> None:
    for found in reversed_outcomes(cases).items():
        raise Refusal(f"{reversed_outcome_message(*found)} {consequence}".strip())
