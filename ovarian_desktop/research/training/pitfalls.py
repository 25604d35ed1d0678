"""What in a set of cases would make a model look better, or other, than it is, in sentences."""

import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from scipy import stats

from ovarian_desktop.evaluation.discrimination import AUC, auc_estimate
from ovarian_desktop.evaluation.sample_size import cases_needed
from ovarian_desktop.exam.fields import label_of
from ovarian_desktop.exam.variables import CA125, matrix, variable
from ovarian_desktop.research.training.cases import Cases, rarer
from ovarian_desktop.research.training.inputs import Column, order_tells

_KNOWN_SIGNS = ("Age", "Meno", CA125, "Asc", "solid_mm", "Sol", "Pap", "Irreg", "Colsc4")
"""Findings that go with malignancy in both papers and in every published score that has them."""

_ASSUMED_R2 = 0.5
"""Nagelkerke's R² of a model with an AUC near 0.88, which is modest for this diagnosis."""


def pitfalls(cases: Cases, columns: Mapping[str, Column]) -> list[str]:
    """The gravest first."""
    return [
        *reversed_outcomes(cases),
        *(_giveaway(column) for column in columns.values() if column.gives_away),
        *_copies(cases),
        *_telling_order(cases),
        *_telling_gaps([column for column in columns.values() if column.telling_gaps]),
    ]


def reversed_outcomes(cases: Cases) -> list[str]:
    """Each source is judged alone: a reversed file could hide among rightly coded saved cases."""
    return [
        f"The outcome looks reversed. In {source}, the known signs of malignancy (age, CA 125, "
        f"ascites and the like) go with the cases marked benign: their AUC is {area.value:.2f}. "
        "Check which value of the outcome column means malignant."
        for source, area in known_signs(cases).items()
        if area.value < 0.4 and area.high < 0.5
    ]


def known_signs(cases: Cases) -> dict[str, AUC]:
    """How well the known signs, unweighted, predict the outcome in each source that has any."""
    areas = {}
    for source, part in _by_source(cases):
        table = matrix(part.findings, _KNOWN_SIGNS)
        answered = np.count_nonzero(~np.isnan(table), axis=0)
        if answered.any() and rarer(part.malignant) >= 2:
            ranks = stats.rankdata(table, axis=0, nan_policy="omit") / (answered + 1)
            areas[source] = auc_estimate(part.malignant, np.nansum(ranks - 0.5, axis=1))
    return areas


def _by_source(cases: Cases) -> Iterator[tuple[str, Cases]]:
    for source in cases.rows_read:
        yield source, Cases(tuple(case for case in cases.used if case.source == source))


def _giveaway(column: Column) -> str:
    if column.numbers_rows:
        why = "It numbers the rows, and they are in order of outcome. It cannot be an input."
    else:
        why = (
            "It separates benign from malignant almost without error, as only something known "
            "after surgery would. It is not a default input."
        )
    return f"{column.label} gives away the outcome. {why}"


def _copies(cases: Cases) -> Iterator[str]:
    copies = sum(len(group) - 1 for group in cases.twins)
    # In a large file a few rows are alike by chance.
    if copies > len(cases) / 200:
        yield (
            f"Some cases look like copies. {copies:,} rows have exactly the findings of another, "
            "under a different ID or date. Validation keeps each with its twin, but its intervals "
            "are then too narrow. If they are copies, delete them."
        )


def _telling_order(cases: Cases) -> Iterator[str]:
    for source, part in _by_source(cases):
        by_id = _tells(part, [_last_number(each.values) for each in part.findings])
        by_row = _tells(part, [case.row for case in part.used])
        if by_id and by_row:
            culprit = "patient ID and the row order give"
        elif by_id or by_row:
            culprit = "patient ID gives" if by_id else "row order gives"
        else:
            continue
        yield (
            f"The {culprit} away the outcome. The cases in {source} are largely sorted by outcome. "
            "Neither ID nor order is ever an input, and validation never splits by them. If benign "
            "and malignant cases were collected separately, their shares are not your clinic's "
            "prevalence."
        )


def _last_number(values: Mapping[str, str]) -> int | None:
    numbers = re.findall(r"\d{1,15}", values.get("patient_id", ""))
    return int(numbers[-1]) if numbers else None


def _tells(cases: Cases, places: Sequence[int | None]) -> bool:
    positions = np.array(places, dtype=float)
    known = ~np.isnan(positions)
    return order_tells(cases.malignant[known], positions[known])


def _telling_gaps(columns: Sequence[Column]) -> Iterator[str]:
    if not columns:
        return
    counts = dict.fromkeys(
        f"{label_of(variable(each.name).field)} in {each.missing_malignant} malignant and "
        f"{each.missing_benign} benign cases"
        for each in columns
    )
    consequence = "None is a default input"
    if any(column.name == CA125 for column in columns):
        consequence += (
            ", but for CA 125: cases without it are left out of the model that uses it, which then "
            "sees another share of cancers than your clinic does"
        )
    yield (
        "Missing values give away the outcome. These are missing far more often with one outcome: "
        f"{'; '.join(counts)}. {consequence}."
    )


def sample_size(cases: Cases, inputs: int) -> str:
    prevalence = float(cases.malignant.mean())
    needed = cases_needed(inputs, prevalence, _ASSUMED_R2)
    figures = (
        f"A model with {inputs} {'input' if inputs == 1 else 'inputs'} needs about {needed:,} "
        f"cases at this share of cancers, and there are {len(cases):,} (the criteria of Riley et "
        f"al. 2019, for a Nagelkerke R² of {_ASSUMED_R2})."
    )
    if len(cases) >= needed:
        return f"The sample is large enough. {figures}"
    advice = "Expect wide intervals."
    if needed > cases_needed(1, prevalence, _ASSUMED_R2):
        advice += " Fewer inputs, or starting from ADNEX, may serve better."
    return f"The sample is small. {figures} {advice}"
