"""Columns whose cells can each be read, but which as a whole cannot be what their header says."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ovarian_desktop.evaluation.discrimination import AUC, auc_estimate, share_below
from ovarian_desktop.exam.variables import CA125, matrix
from ovarian_desktop.research.training.cases import Cases, rarer

FERTILE_UNDER, MENOPAUSAL_FROM = 40, 60
"""Ages at which hardly any woman is past the menopause, or hardly any still before it."""

_KNOWN_SIGNS = ("Age", "Meno", CA125, "Asc", "solid_mm", "Sol", "Pap", "Irreg", "Colsc4")
"""Findings that go with malignancy in both papers and in every published score that has them."""
_RISING = ("age", "postmenopausal", "ca125", "solid_mm", "colour_score", "ascites", "metastases")
_UNCOMMON = ("ascites", "metastases", "shadows", "bilateral", "history_ovarian_cancer")
_TYPICAL = {"lesion_mm": (15, 300), "solid_mm": (5, 200), "ca125": (6, 20_000)}
"""Where the median of the values above 0 must lie. Centimetres and logarithms fall short."""
_FEWEST = 20


@dataclass(frozen=True)
class ImplausibleField:
    field: str
    source: str
    kind: Literal["against-age", "scale", "too-common", "direction"]
    figure: float
    """The share that contradicts the ages, the median, the share of benign cases, or the AUC."""


def implausible_fields(cases: Cases) -> list[ImplausibleField]:
    """Each source is judged alone, and each field is named once for it."""
    found: dict[tuple[str, str], ImplausibleField] = {}
    for source, part in cases.by_source().items():
        for each in _implausible(source, part):
            found.setdefault((source, each.field), each)
    return list(found.values())


def _implausible(source: str, cases: Cases) -> Iterator[ImplausibleField]:
    fields = {*_RISING, *_UNCOMMON, *_TYPICAL}
    table = {
        name: np.array([lesion.values.get(name) for lesion in cases.findings], dtype=float)
        for name in fields
    }
    age, menopause = table["age"], table["postmenopausal"]
    clear = ~np.isnan(menopause) & ((age < FERTILE_UNDER) | (age >= MENOPAUSAL_FROM))
    against = menopause[clear] != (age[clear] >= MENOPAUSAL_FROM)
    if against.sum() >= 5 and against.mean() > 0.12:
        yield ImplausibleField("postmenopausal", source, "against-age", against.mean())
    for name, (low, high) in _TYPICAL.items():
        given = table[name][table[name] > 0]
        if given.size >= _FEWEST and not low <= (median := float(np.median(given))) <= high:
            yield ImplausibleField(name, source, "scale", median)
    for name in _UNCOMMON:
        benign = table[name][~cases.malignant & ~np.isnan(table[name])]
        if benign.size >= _FEWEST and benign.mean() > 0.7:
            yield ImplausibleField(name, source, "too-common", benign.mean())
    # If the signs as a whole point the wrong way, it is the outcome that is reversed.
    if (overall := known_signs(cases)) and overall.value > 0.5:
        for name in _RISING:
            given = ~np.isnan(table[name])
            if rarer(cases.malignant[given]) >= _FEWEST:
                area = auc_estimate(cases.malignant[given], table[name][given])
                if points_to_benign(area):
                    yield ImplausibleField(name, source, "direction", area.value)


def known_signs(cases: Cases) -> AUC | None:
    """How well the known signs, unweighted, predict the outcome. None if the cases hold none."""
    table = matrix(cases.findings, _KNOWN_SIGNS)
    if np.isnan(table).all() or rarer(cases.malignant) < 2:
        return None
    ranks = np.zeros(len(table))  # summed over the signs, each as a share about 0
    for sign in table.T:
        given = ~np.isnan(sign)
        ranks[given] += share_below(sign[given], sign[given]) - 0.5
    return auc_estimate(cases.malignant, ranks)


def points_to_benign(area: AUC) -> bool:
    return area.value < 0.4 and area.high < 0.5
