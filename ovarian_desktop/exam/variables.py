"""The numbers that the papers' models take, derived from the clinical answers."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from operator import contains
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray


class HasValues(Protocol):
    """A lesion's `Findings`, which are themselves built from these variables."""

    @property
    def values(self) -> Mapping[str, Any]: ...


@dataclass(frozen=True)
class Variable:
    """One field's answer as a number."""

    name: str
    label: str
    field: str
    derive: Callable[[Any], float] = float
    level: str | int | None = None
    """For an indicator: the answer at which it is 1."""
    binary: bool = False
    no_flow: float | None = None
    """For a Doppler index: its value at colour score 1. These are our convention."""

    def of(self, values: Mapping[str, Any]) -> float:
        """Its value for one lesion, or NaN. A file may give it under its own name."""
        if self.no_flow is not None and values.get("colour_score") == 1:
            return self.no_flow
        if self.name != self.field and (given := values.get(self.name)) is not None:
            return float(given)
        answer = values.get(self.field)
        if answer is None:
            # A solid tumour's locules are not asked.
            uncounted = self.field == "locules" and values.get("lesion_type") == "solid"
            return 0.0 if uncounted else math.nan
        return self.derive(answer) if self.level is None else float(answer == self.level)

    def column(self, rows: Sequence[Mapping[str, Any]]) -> list[float]:
        """`of` each row. Where the answer alone decides, each distinct one is worked out once."""
        name, field = self.name, self.field
        given = name != field and any(map(contains, rows, repeat(name)))
        if given or self.no_flow is not None or field == "locules":
            return list(map(self.of, rows))
        answers = [row.get(field) for row in rows]
        numbers = {answer: self.of({field: answer}) for answer in set(answers)}
        return list(map(numbers.__getitem__, answers))


def _yes(name: str, label: str, field: str) -> Variable:
    return Variable(name, label, field, binary=True)


def _is(name: str, label: str, field: str, level: str | int) -> Variable:
    return Variable(name, label, field, level=level, binary=True)


CA125 = "L_CA125"
OVER_10_LOCULES = "locules_gt_10"
"""All that an export for ADNEX says about the locules."""

_FIRST_PAPER = (
    Variable("Age", "Age", "age"),
    _yes("Meno", "Postmenopausal", "postmenopausal"),
    Variable(CA125, "CA 125 (log)", "ca125", math.log),
    _is("Colsc2", "Minimal flow", "colour_score", 2),
    _is("Colsc3", "Moderate flow", "colour_score", 3),
    _is("Colsc4", "Very strong flow", "colour_score", 4),
    Variable("PI", "Pulsatility index", "pi", no_flow=2.0),
    Variable("RI", "Resistance index", "ri", no_flow=1.0),
    Variable("PSV", "Peak systolic velocity", "psv", no_flow=2.0),
    Variable("TAMX", "Time-averaged velocity", "tamx", no_flow=1.0),
    _yes("Asc", "Ascites", "ascites"),
    _is("Un", "Unilocular", "lesion_type", "unilocular"),
    _is("Unsol", "Unilocular-solid", "lesion_type", "unilocular-solid"),
    _is("Mul", "Multilocular", "lesion_type", "multilocular"),
    _is("Mulsol", "Multilocular-solid", "lesion_type", "multilocular-solid"),
    _is("Sol", "Solid tumour", "lesion_type", "solid"),
    _yes("Bilat", "Bilateral", "bilateral"),
    _is("Smooth", "Smooth wall", "wall", "smooth"),
    _is("Irreg", "Irregular wall", "wall", "irregular"),
    Variable("Pap", "Any papillation", "papillations", lambda count: float(count > 0), binary=True),
    _yes("Sept", "Septa over 3 mm", "thick_septa"),
    _yes("Shadows", "Acoustic shadows", "shadows"),
    _is("Lucent", "Anechoic content", "content", "anechoic"),
    _is("Low_level", "Low-level content", "content", "low-level"),
    _is("Mixed", "Mixed content", "content", "mixed"),
    _is("G_glass", "Ground-glass content", "content", "ground-glass"),
    _is("Haem", "Haemorrhagic content", "content", "haemorrhagic"),
)
_SECOND_PAPER = (
    Variable("lesion_mm", "Lesion size (mm)", "lesion_mm"),
    Variable("solid_mm", "Solid part (mm)", "solid_mm"),
    # The form stops counting at "more than three", so a file's larger counts stop there too.
    Variable("papillations", "Number of papillations", "papillations", lambda n: float(min(n, 4))),
    _yes("papillary_flow", "Flow in a papillation", "papillary_flow"),
    _yes("history_ovarian_cancer", "Earlier ovarian cancer", "history_ovarian_cancer"),
)
# The published scores use these too, so a clinic's own model may.
_OTHERS = (
    Variable(OVER_10_LOCULES, "More than 10 locules", "locules", lambda n: n > 10, binary=True),
    _yes("metastases", "Peritoneal deposits", "metastases"),
    _yes("oncology_centre", "Oncology centre", "oncology_centre"),
)

VARIABLES = {variable.name: variable for variable in (*_FIRST_PAPER, *_SECOND_PAPER, *_OTHERS)}
OF_THE_PAPERS = tuple(variable.name for variable in (*_FIRST_PAPER, *_SECOND_PAPER))
SYMBOLS = tuple(variable.name for variable in _FIRST_PAPER)
"""The 27 variables of the first paper's Table 1."""

# Section 4.2 of the first paper.
MODEL1 = (CA125, "Pap", "Sol", "Colsc3", "Bilat", "Meno", "Asc", "Shadows", "Colsc4", "Irreg")
MODEL2 = (CA125, "Asc", "Pap", "Meno", "Colsc3", "Colsc4", "Sol", "Irreg")

TUMOUR_TYPES = ("benign", "borderline", "invasive", "metastatic")
PAIR_INPUTS = {
    ("benign", "invasive"): ("Asc", "solid_mm", "Irreg", "Age", "Shadows"),
    ("benign", "borderline"): (
        "Age",
        "history_ovarian_cancer",
        "lesion_mm",
        "papillations",
        "papillary_flow",
    ),
    ("benign", "metastatic"): ("Asc", "solid_mm", "Irreg", "Sol"),
    ("borderline", "invasive"): ("Asc", "solid_mm", "Irreg", "Age", "Bilat"),
    ("invasive", "metastatic"): ("Asc", "Sol", "history_ovarian_cancer"),
    ("borderline", "metastatic"): ("Asc", "solid_mm", "Sol"),
}
"""Table 1 of the second paper."""


def variable(name: str) -> Variable:
    """A declared variable, or else a clinic's own column, such as HE4, taken as it is."""
    return VARIABLES.get(name) or Variable(name, name, name)


def matrix(findings: Sequence[HasValues], names: Sequence[str]) -> NDArray[np.float64]:
    """One row per lesion and one column per variable, with NaN where it is unanswered."""
    rows = [lesion.values for lesion in findings]
    columns = [variable(name).column(rows) for name in names]
    return np.array(columns, dtype=float).reshape(len(names), len(rows)).T.copy()
