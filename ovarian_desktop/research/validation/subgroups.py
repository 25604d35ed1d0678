"""Subgroups by a column of the researcher's choice."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ovarian_desktop.exam.fields import FIELDS, IDENTIFYING, label_of
from ovarian_desktop.exam.parsing import as_text
from ovarian_desktop.exchange.tables.importing import Imported
from ovarian_desktop.exchange.tables.mapping import find_column
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.training.cases import Cases

MOST_GROUPS = 30
_MOST_NUMBERS = 6
"""A column with more distinct numbers than this is cut into thirds, unless they are codes."""


@dataclass(frozen=True)
class Grouping:
    labels: NDArray[Any]
    """Each case's group, or None."""
    order: Sequence[str]


def groups_of(
    cases: Cases, columns: Iterable[str], imported: Imported | None = None
) -> dict[str, Grouping]:
    """By title. A column is a header of the file, or the name of a field. Dates give years."""
    groups = {}
    for column in columns:
        title, values = _values(cases, column, imported)
        groups[title] = _grouping(title, values)
    return groups


def usable_columns(cases: Cases, imported: Imported | None) -> dict[str, str]:
    """The title of each column that gives two or more subgroups."""
    names = [each.column.header for each in imported.columns if not each.field] if imported else []
    names += [name for name in FIELDS if name not in ("outcome", "postmenopausal")]
    names += [own.name for own in cases.own_fields]
    usable = {}
    for name in names:
        try:
            (usable[name],) = groups_of(cases, [name], imported)
        except Refusal:
            continue
    return usable


def _values(cases: Cases, column: str, imported: Imported | None) -> tuple[str, list[Any]]:
    name = (imported and imported.name_of(column)) or column
    if name in IDENTIFYING:
        raise Refusal(f"“{column}” says who a patient is, so it cannot define subgroups.")
    if any(name in lesion.values for lesion in cases.findings):
        return label_of(name), [lesion.values.get(name) for lesion in cases.findings]
    if not (imported and (found := find_column(imported.table.columns, column))):
        raise Refusal(f"There is no column “{column}” with answers to define subgroups by.")
    texts = (found.label_of(found.texts[cell]) for cell in found.cells)
    by_row = dict(zip(imported.rows, texts, strict=True))
    return found.header, [case.row and (by_row.get(case.row) or None) for case in cases.used]


def _grouping(title: str, values: Sequence[Any]) -> Grouping:
    values = [str(each.year) if isinstance(each, date) else each for each in values]
    known = [each for each in values if each is not None]
    if all(isinstance(each, int | float) for each in known) and not _are_codes(known):
        names = _thirds(known)
    else:
        names = {each: each if isinstance(each, str) else as_text(each) for each in sorted(known)}
    order = list(dict.fromkeys(names.values()))
    if len(order) < 2:
        raise Refusal(f"“{title}” is the same in all the cases, so it gives no subgroups.")
    if len(order) > min(MOST_GROUPS, len(values) / 5):
        raise Refusal(
            f"“{title}” gives {len(order):,} subgroups. There may be up to {MOST_GROUPS}, "
            "with five cases each on average."
        )
    return Grouping(np.array([names.get(each) for each in values], dtype=object), order)


def _are_codes(numbers: Sequence[float]) -> bool:
    """Few numbers, or whole ones from 0 or 1 up without a break, as centres are numbered."""
    distinct = set(numbers)
    counting = {*range(MOST_GROUPS + 1)} >= distinct and max(distinct, default=0) <= len(distinct)
    return len(distinct) <= _MOST_NUMBERS or counting


def _thirds(numbers: Sequence[float]) -> dict[Any, str]:
    edges = np.unique(np.quantile(numbers, [1 / 3, 2 / 3], method="inverted_cdf")).tolist()
    between = (f"> {low:g} to {high:g}" for low, high in pairwise(edges))
    names = [f"≤ {edges[0]:g}", *between, f"> {edges[-1]:g}"]
    return {number: names[np.searchsorted(edges, number)] for number in sorted(set(numbers))}
