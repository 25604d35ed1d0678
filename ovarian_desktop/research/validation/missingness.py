"""Which answers are missing, and whether that goes with the outcome."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

from ovarian_desktop.evaluation.cases import Flags
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.rules import not_asked
from ovarian_desktop.exam.variables import VARIABLES, variable
from ovarian_desktop.research.training.cases import Cases

_SYMBOLS = {
    field: [each.name for each in VARIABLES.values() if each.field == field != each.name]
    for field in {each.field for each in VARIABLES.values()}
}


@dataclass(frozen=True)
class Missingness:
    benign: int
    malignant: int
    p: float
    """Fisher's test of missingness against the outcome."""


def answered_names(findings: Sequence[Findings], fields: Iterable[str]) -> list[str]:
    """Those of the fields that were asked and answered, or the symbols that stand for them."""

    def count(name: str) -> int:
        return sum(name in lesion.values for lesion in findings)

    names = []
    for field in fields:
        answers = count(field)
        if symbols := [name for name in _SYMBOLS.get(field, ()) if count(name) > answers]:
            names += symbols
        elif any(field in each.values and field not in not_asked(each.values) for each in findings):
            names.append(field)
    return names


def is_missing(lesion: Findings, name: str) -> bool:
    """A question that cannot apply, such as a solid tumour's locules, is not missing."""
    field, values = variable(name).field, lesion.values
    return name not in values and field not in values and field not in not_asked(values)


def gaps(findings: Sequence[Findings], name: str) -> Flags:
    return np.array([is_missing(lesion, name) for lesion in findings], dtype=bool)


def missingness(cases: Cases, names: Iterable[str]) -> dict[str, Missingness]:
    """Of each name that has gaps."""
    found = {}
    for name in names:
        if (missing := gaps(cases.findings, name)).any():
            counts = [np.bincount(missing[cases.malignant == y], minlength=2) for y in (0, 1)]
            p = float(stats.fisher_exact(counts).pvalue)
            found[name] = Missingness(int(counts[0][1]), int(counts[1][1]), p)
    return found
