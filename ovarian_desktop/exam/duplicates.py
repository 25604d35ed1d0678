"""Rows that describe the same case: within a file, or between a file and the record."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ovarian_desktop.exam.fields import CLINICAL, FIELDS
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.parsing import as_text

Values = Mapping[str, Any]

# A clinic's own columns count as findings, so this lists what does not.
_NOT_MEASURED = FIELDS.keys() - {*CLINICAL, "simulated"}
_COINCIDENCE = 1e-3
_FALSE_DISCOVERIES = 0.05
_NEAR = 0.03
_MOST_LEVELS = 12
_SMALL_GROUP = 20

# Fingerprints are stored in records, so a new field must not join these.
_IN_FINGERPRINT = sorted((
    "exam_date", "age", "postmenopausal", "pregnant", "history_ovarian_cancer", "ca125", "side",
    "finding", "lesion_type", "lesion_mm", "solid_mm", "locules", "papillations", "wall",
    "thick_septa", "content", "shadows", "typical_lesion", "colour_score", "papillary_flow", "pi",
    "ri", "psv", "tamx", "bilateral", "ascites", "metastases", "impression", "simulated",
))  # fmt: skip


def distinct_rows(lesions: Iterable[Findings]) -> list[Findings]:
    """One exam's rows, without those that repeat another in every cell."""
    return list({frozenset(each.values.items()): each for each in lesions}.values())


def twins(rows: Sequence[Values], chance: float = _COINCIDENCE) -> list[list[int]]:
    """Groups of rows whose findings are all equal, and too particular to be so by chance.

    Two simple cysts in a file of yes/no columns are alike without being copies. The `chance` that
    some other row matches is taken from how common each of the row's answers is.
    """
    alike = defaultdict[frozenset[tuple[str, Any]], list[int]](list)
    for position, values in enumerate(rows):
        alike[_answers(values)].append(position)
    if len(alike) == len(rows):
        return []
    counts = Counter(answer for answers in alike for answer in answers)
    return [
        positions
        for answers, positions in alike.items()
        if len(positions) > 1
        and len(alike) * math.prod(counts[each] / len(alike) for each in answers) < chance
    ]


def near_twins(rows: Sequence[Values], chance: float | None = None) -> list[tuple[int, int]]:
    """Pairs of an earlier row and a later one with the same answers and nearly the same numbers.

    A pair counts if another row is unlikely to be so near by `chance`. Left open, that limit is
    Benjamini and Hochberg's: the more copies a file has, the less evidence each needs.
    """
    from scipy.spatial import KDTree  # The exam screen starts without scipy.

    first_with: dict[frozenset[tuple[str, Any]], int] = {}
    firsts = [first_with.setdefault(_answers(row), position) for position, row in enumerate(rows)]
    distinct = np.array(list(first_with.values()), dtype=int)
    groups, numbers = _in_tolerances([rows[position] for position in distinct])
    if not numbers.size:
        return []
    chances = np.full(len(rows), np.inf)
    chances[distinct] = _chance_of_neighbour(groups, numbers)
    rare = chances[distinct] < (chance or _FALSE_DISCOVERIES)
    tree = KDTree(np.column_stack([2 * groups, numbers])[rare])
    pairs = [(first, later) for later, first in enumerate(firsts) if first != later]
    pairs += map(tuple, distinct[rare][tree.query_pairs(1, np.inf, output_type="ndarray")].tolist())
    found = np.array([chances[first] for first, _ in pairs])
    if chance is None:
        ranked = np.sort(found)
        steps = _FALSE_DISCOVERIES * np.arange(1, found.size + 1) / len(distinct)
        chance = ranked[ranked <= steps].max(initial=0)
    return sorted(compress(pairs, found <= chance))


def _in_tolerances(rows: Sequence[Values]) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """A number for each row's discrete answers, and its measurements scaled so that 1 is near."""
    discrete, columns = [], []
    for name in sorted(set().union(*rows) - _NOT_MEASURED):
        answers = [row.get(name) for row in rows]
        given = [answer for answer in set(answers) if answer is not None]
        if len(given) <= _MOST_LEVELS or not all(isinstance(each, float) for each in given):
            discrete.append(answers)
            continue
        values = np.array(answers, dtype=float)
        discrete.append(np.isnan(values).tolist())
        # One year, one millimetre or one count, and a few percent of the value.
        whole = (name in FIELDS and FIELDS[name].unit == "mm") or not np.nansum(values % 1)
        least = 1.0 if whole else _NEAR * np.median(np.abs(given)) / 10
        scaled = np.sign(values) * np.log1p(np.abs(values) * _NEAR / least) / _NEAR
        columns.append(np.nan_to_num(scaled))
    numbered: dict[tuple[Any, ...], int] = {}
    groups = [numbered.setdefault(key, len(numbered)) for key in zip(*discrete, strict=True)]
    return np.array(groups, dtype=np.intp), np.array(columns).T


def _chance_of_neighbour(groups: NDArray[np.intp], numbers: NDArray[np.float64]) -> NDArray[Any]:
    """How many rows of its group are expected near each row, were the measurements independent.

    A measurement's spread is taken from the group, and for a small group mostly from all rows.
    """
    others = np.maximum(np.bincount(groups)[groups] - 1, 1)
    expected = others.astype(float)
    for column in numbers.T:
        overall = _within_one(column) / len(column)
        # Without the row itself and its suspected copy.
        in_group = np.maximum(_within_one(column + groups * (np.ptp(column) + 2)) - 2, 0)
        expected *= (in_group + _SMALL_GROUP * overall) / (others - 1 + _SMALL_GROUP)
    return expected


def _within_one(values: NDArray[np.float64]) -> NDArray[np.intp]:
    ordered = np.sort(values)
    return ordered.searchsorted(values + 1, "right") - ordered.searchsorted(values - 1)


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


def _answers(values: Values) -> frozenset[tuple[str, Any]]:
    return frozenset([each for each in values.items() if each[0] not in _NOT_MEASURED])


def _measured(values: Values) -> set[str]:
    return values.keys() - _NOT_MEASURED


def fingerprint(*lesions: Findings) -> str:
    """The same for the same findings and date, whatever the outcome and whoever is named."""
    answers = [
        [(name, as_text(row.values[name])) for name in _IN_FINGERPRINT if name in row.values]
        for row in lesions
    ]
    return hashlib.blake2b(repr(answers).encode(), digest_size=16).hexdigest()
