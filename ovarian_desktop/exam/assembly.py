"""From rows to exams. The form, `assess` and the record's import all come through here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import starmap
from typing import Any

from ovarian_desktop.exam import rules
from ovarian_desktop.exam.fields import FIELDS, ONCE_PER_EXAM, label_of
from ovarian_desktop.exam.findings import EXAM, Findings, examine
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.exam.symbols import CODED_SYMBOLS, SYMBOL_FIELDS

Values = Mapping[str, Any]
Row = tuple[Values, Mapping[str, str]]
"""One lesion's parsed values, and the problems of the fields that could not be parsed."""

MOST_ROWS = 20
"""Of one exam."""

_SHARED = frozenset((*ONCE_PER_EXAM, "oncology_centre"))
_SHARED |= {name for name, symbol in CODED_SYMBOLS.items() if symbol.field in _SHARED}
_ORDER = (*FIELDS, *CODED_SYMBOLS)


def examine_lesions(rows: Sequence[Row]) -> list[Findings]:
    """Examine the rows of one exam. What is asked once holds for all, in whichever it stands."""
    return list(starmap(examine, _with_bilateral(_sharing(rows, _SHARED))))


def examine_rows(rows: Iterable[Row], numbers: Sequence[int] | None = None) -> list[Findings]:
    """Examine a table, exam by exam, and keep its order. `numbers` name the rows in problems."""
    table = list(rows)
    exams = _grouped(values for values, _ in table)
    for position, fault in dict(_incomplete(table, exams, numbers)).items():
        values, problems = table[position]
        table[position] = values, {**problems, EXAM: fault}
    # Nearly every row of a large file is one lesion alone, with nothing to share or settle.
    joined = [
        (positions, [table[at] for at in positions])
        for positions in _within_limit(exams.values())
        if len(positions) > 1 or table[positions[0]][0].get("finding") in rules.NO_MASS
    ]
    shared = _SHARED | _own_of_the_patient([rows for _, rows in joined])
    for positions, rows in joined:
        for at, row in zip(positions, _with_bilateral(_sharing(rows, shared)), strict=True):
            table[at] = row
    return list(starmap(examine, table))


def exams_in(lesions: Iterable[Values]) -> list[list[int]]:
    """The positions of each exam's rows in a table. They share patient ID and date."""
    return list(_within_limit(_grouped(lesions).values()))


def _grouped(lesions: Iterable[Values]) -> dict[tuple[Any, Any], list[int]]:
    exams = defaultdict[tuple[Any, Any], list[int]](list)
    for position, values in enumerate(lesions):
        patient = values.get("patient_id")
        exams[patient, position if patient is None else values.get("exam_date")].append(position)
    return dict(exams)


def _within_limit(exams: Iterable[list[int]]) -> Iterator[list[int]]:
    for positions in exams:
        if len(positions) <= MOST_ROWS:
            yield positions
        else:
            yield from ([position] for position in positions)


def _incomplete(
    table: Sequence[Row], exams: Mapping[tuple[Any, Any], list[int]], numbers: Sequence[int] | None
) -> Iterator[tuple[int, str]]:
    """The rows of exams that may have lost a row, or gained another's, each with the cause."""
    numbers = numbers or range(1, len(table) + 1)
    above: list[int] = []
    for position, (values, _) in enumerate(table):
        if "patient_id" in values:
            above = exams[values["patient_id"], values.get("exam_date")]
        elif 0 < len(above) <= MOST_ROWS and not _disagreements(
            [table[at] for at in (*above, position)]
        ):
            fault = (
                f"row {numbers[position]} has no patient ID that can be read, and may belong to "
                f"the exam of row {numbers[above[0]]}"
            )
            yield from ((at, fault) for at in (*above, position))
        else:
            above = []
    for (patient, date), positions in exams.items():
        if len(positions) > MOST_ROWS:
            fault = (
                f"{len(positions):,} rows have this patient ID and date, but an exam holds at "
                f"most {MOST_ROWS}"
            )
            yield from ((at, fault) for at in positions)
        elif date and patient is not None:
            for stray in exams.get((patient, None), ())[:MOST_ROWS]:
                if not _disagreements([table[at] for at in (*positions, stray)]):
                    fault = (
                        f"row {numbers[stray]} has no date that can be read, and may belong to "
                        f"the exam of row {numbers[positions[0]]}"
                    )
                    yield from ((at, fault) for at in (*positions, stray))


def _own_of_the_patient(exams: Sequence[Sequence[Row]]) -> Set[str]:
    """A clinic's own columns, such as HE4, but for those that differ within some exam."""
    own = {name for rows in exams for values, _ in rows for name in values}
    own -= {*FIELDS, *SYMBOL_FIELDS}
    return own.difference(*(_disagreements(rows, own) for rows in exams if own))


def _disagreements(rows: Sequence[Row], names: Set[str] = _SHARED) -> set[str]:
    first: dict[str, Any] = {}
    return {
        name
        for values, _ in rows
        for name in values.keys() & names
        if first.setdefault(name, values[name]) != values[name]
    }


def _sharing(rows: Sequence[Row], shared: Set[str]) -> Sequence[Row]:
    if len(rows) == 1:
        return rows
    if differing := _disagreements(rows):
        labels = map(label_of, sorted(differing, key=_ORDER.index))
        fault = f"the rows of this patient and date disagree on {listed(labels)}"
        return [(values, {**problems, EXAM: fault}) for values, problems in rows]
    answers = {name: values[name] for values, _ in rows for name in values.keys() & shared}
    # A CA 125 that cannot be read on one row is not a pending one on the next.
    faults = {
        name: f"in another row of this exam, {problem}"
        for _, problems in rows
        for name, problem in problems.items()
        if name in shared and name not in answers
    }
    return [({**answers, **values}, {**faults, **problems}) for values, problems in rows]


def _with_bilateral(rows: Sequence[Row]) -> Sequence[Row]:
    if (both := rules.is_bilateral(values for values, _ in rows)) is None:
        return rows
    fault = (
        "there is a lesion on each side, but Bilateral is no"
        if both
        else "one side has no lesion, but Bilateral is yes"
    )
    return [
        (values, {**problems, "bilateral": fault})
        if values.get("bilateral", both) != both
        else ({**values, "bilateral": both}, problems)
        for values, problems in rows
    ]
