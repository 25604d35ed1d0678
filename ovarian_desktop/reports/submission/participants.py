"""The cases as a clinical journal describes them: Table 1, and what is missing."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ovarian_desktop.exam.fields import FIELDS
from ovarian_desktop.exam.variables import variable
from ovarian_desktop.reports.document import Block, Paragraph, Table
from ovarian_desktop.reports.wording import NONE, p_value, percent
from ovarian_desktop.research.training.cases import Cases
from ovarian_desktop.research.validation.missingness import Missingness

# The form records these in bands, so a median would be of the bands' stand-in numbers.
_COUNTS = {
    "locules": {"1": (1, 1), "2 to 10": (2, 10), "over 10": (11, np.inf)},
    "papillations": {"0": (0, 0), "1 to 3": (1, 3), "over 3": (4, np.inf)},
}


def answer_label(name: str) -> str:
    """Of a field, of a symbol that stands for one, or of a clinic's own column."""
    if name == "impression":
        return "Examiner's impression"
    return FIELDS[name].label if name in FIELDS else variable(name).label


def characteristics(cases: Cases, names: Sequence[str]) -> Table:
    groups = {"All": np.full(len(cases), True), "Benign": ~cases.malignant}
    groups["Malignant"] = cases.malignant
    rows = []
    for name in names:
        answers = [
            [
                each.values[name]
                for each, counts in zip(cases.findings, members, strict=True)
                if counts and name in each.values
            ]
            for members in groups.values()
        ]
        rows += [(label, f"{len(answers[0]):,}", *cells) for label, cells in _rows(name, answers)]
    return Table(
        "table-1",
        "Table 1. The cases, by outcome",
        (
            "Characteristic",
            "Answered",
            *(f"{title} (n = {members.sum():,})" for title, members in groups.items()),
        ),
        rows,
        "The median (quartiles), or the number (percent), among the cases that were answered. "
        "Borderline tumours count as malignant.",
    )


def _rows(name: str, groups: Sequence[Sequence[Any]]) -> Iterator[tuple[str, list[str]]]:
    field, label = FIELDS.get(name), answer_label(name)
    if all(isinstance(each, bool) for each in groups[0]) or variable(name).binary:
        yield label, [_share(sum(map(bool, each)), len(each)) for each in groups]
    elif name in _COUNTS:
        for title, (low, high) in _COUNTS[name].items():
            cells = [_share(sum(low <= n <= high for n in each), len(each)) for each in groups]
            yield f"{label}: {title}", cells
    elif field and (isinstance(groups[0][0], str) or name == "colour_score"):
        counts = [Counter(map(str, each)) for each in groups]
        for choice in field.choices:
            if counts[0][choice.value]:
                cells = [_share(each[choice.value], each.total()) for each in counts]
                yield f"{label}: {choice.label}", cells
    else:
        unit = f" ({field.unit})" if field and field.unit else ""
        yield f"{label}{unit}", list(map(_quartiles, groups))


def _share(count: int, total: int) -> str:
    return f"{count:,} ({percent(count / total)}%)" if total else NONE


def _quartiles(values: Sequence[float]) -> str:
    if not values:
        return NONE
    low, median, high = (
        f"{x:,.0f}" if abs(x) >= 100 else f"{x:.3g}" for x in np.quantile(values, (0.25, 0.5, 0.75))
    )
    return f"{median} ({low} to {high})"


def missing_data(cases: Cases, missing: Mapping[str, Missingness]) -> Block:
    if not missing:
        return Paragraph("No answer is missing.")
    malignant = int(cases.malignant.sum())
    return Table(
        "missing-data",
        "Missing or unreadable answers",
        ("Characteristic", "All", "Benign", "Malignant", "p"),
        [
            (
                answer_label(name),
                _share(each.benign + each.malignant, len(cases)),
                _share(each.benign, len(cases) - malignant),
                _share(each.malignant, malignant),
                p_value(each.p),
            )
            for name, each in missing.items()
        ],
        "A question that cannot apply, such as a Doppler index without flow, is not missing. The p "
        "is Fisher's, for missing more often with one outcome.",
    )
