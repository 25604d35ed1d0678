"""Rows that describe the same case, within a file or between a file and the clinic's record."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

Values = Mapping[str, Any]

_NOT_MEASURED = frozenset(
    ("patient_id", "patient_name", "exam_date", "examiner", "oncology_centre", "outcome")
)
_COINCIDENCE = 1e-3


def twins(rows: Sequence[Values], chance: float = _COINCIDENCE) -> list[list[int]]:
    """Groups of rows whose findings are all equal, and too particular to be so by chance.

    Two simple cysts in a file of yes/no columns are alike without being copies. The `chance` that
    some other row matches is taken from how common each of the row's answers is.
    """
    alike = defaultdict[frozenset[tuple[str, Any]], list[int]](list)
    for position, values in enumerate(rows):
        alike[frozenset((name, values[name]) for name in _measured(values))].append(position)
    counts = Counter(answer for answers in alike for answer in answers)
    return [
        positions
        for answers, positions in alike.items()
        if len(positions) > 1
        and len(alike) * math.prod(counts[each] / len(alike) for each in answers) < chance
    ]


def linked(patients: Sequence[Hashable], groups: Iterable[Sequence[int]]) -> list[Hashable]:
    """Each row's patient, once those who share one of these groups of rows count as one."""
    merged: dict[Hashable, Hashable] = {}

    def root(patient: Hashable) -> Hashable:
        while patient in merged:
            patient = merged[patient]
        return patient

    for group in groups:
        first, *others = dict.fromkeys(root(patients[position]) for position in group)
        merged |= dict.fromkeys(others, first)
    return list(map(root, patients))


def repeated(rows: Sequence[Values], sources: Sequence[Hashable]) -> Iterator[tuple[int, int]]:
    """Pairs of an earlier row and a later one that describe the same lesion at the same exam."""
    of_patient = defaultdict[str, list[int]](list)
    for later, values in enumerate(rows):
        if (patient := values.get("patient_id")) is None:
            continue
        # A column of codes read as IDs would make this quadratic; no woman has so many lesions.
        for earlier in of_patient[patient][-50:]:
            if _same_lesion(rows[earlier], values, sources[earlier] == sources[later]):
                yield earlier, later
                break
        else:
            of_patient[patient].append(later)
    for first, *others in twins(rows):
        for later in others:
            # Within one source, differing IDs, dates or sides say that these are two cases.
            same_source = sources[first] == sources[later]
            identity = ("patient_id", "exam_date", "side") if same_source else ("side",)
            if _agree(rows[first], rows[later], identity):
                yield first, later


def _same_lesion(first: Values, second: Values, same_source: bool) -> bool:
    """Of two rows with one patient ID."""
    if not _agree(first, second, ("exam_date", "side")):
        return False
    if same_source:
        # One ovary can hold two lesions, so a single differing finding tells them apart.
        return _agree(first, second, _measured(first))
    # A study file may round or correct what was saved; it may also number other women alike.
    return "age" not in first or "age" not in second or abs(first["age"] - second["age"]) <= 1


def _agree(first: Values, second: Values, names: Iterable[str]) -> bool:
    return all(first[name] == second[name] for name in names if name in first and name in second)


def _measured(values: Values) -> set[str]:
    return values.keys() - _NOT_MEASURED
