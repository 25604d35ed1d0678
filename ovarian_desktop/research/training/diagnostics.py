"""What in a set of cases would make a model look better, or other, than it is."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import stats

from ovarian_desktop.evaluation.discrimination import AUC, auc_estimate
from ovarian_desktop.exam.variables import CA125, matrix
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.training.cases import Cases, rarer
from ovarian_desktop.research.training.inputs import InputProfile

_KNOWN_SIGNS = ("Age", "Meno", CA125, "Asc", "solid_mm", "Sol", "Pap", "Irreg", "Colsc4")
"""Findings that go with malignancy in both papers and in every published score that has them."""


@dataclass(frozen=True)
class Diagnostics:
    reversed_outcomes: Mapping[str, AUC]
    outcome_proxies: list[InputProfile]
    copies: int
    """Rows that have the findings of another, if there are more than chance explains."""
    informative_missingness: list[InputProfile]


def diagnose(cases: Cases, columns: Mapping[str, InputProfile]) -> Diagnostics:
    copies = len(cases.copies)
    return Diagnostics(
        reversed_outcomes(cases),
        [each for each in columns.values() if each.outcome_proxy],
        copies if copies > len(cases) / 200 else 0,
        [each for each in columns.values() if each.informative_missingness],
    )


def reversed_outcomes(cases: Cases) -> dict[str, AUC]:
    """Each source is judged alone: a reversed file could hide among rightly coded saved cases."""
    areas = known_signs(cases).items()
    return {source: area for source, area in areas if area.value < 0.4 and area.high < 0.5}


def reversed_outcome_message(source: str, area: AUC) -> str:
    return (
        f"The outcome looks reversed. In {source}, the known signs of malignancy (age, CA 125, "
        f"ascites and the like) go with the cases marked benign: their AUC is {area.value:.2f}. "
        "Check which value of the outcome column means malignant."
    )


def require_outcome_direction(cases: Cases, consequence: str = "") -> None:
    for found in reversed_outcomes(cases).items():
        raise Refusal(f"{reversed_outcome_message(*found)} {consequence}".strip())


def known_signs(cases: Cases) -> dict[str, AUC]:
    """How well the known signs, unweighted, predict the outcome in each source that has any."""
    areas = {}
    for source, part in cases.by_source().items():
        table = matrix(part.findings, _KNOWN_SIGNS)
        answered = np.count_nonzero(~np.isnan(table), axis=0)
        if answered.any() and rarer(part.malignant) >= 2:
            ranks = stats.rankdata(table, axis=0, nan_policy="omit") / (answered + 1)
            areas[source] = auc_estimate(part.malignant, np.nansum(ranks - 0.5, axis=1))
    return areas
