"""Rows that describe the same case: within a file, or between a file, the record and a model."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ovarian_desktop.exam.fields import CLINICAL, FIELDS
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.parsing import as_text
from ovarian_desktop.exam.variables import CA125, matrix

Values = Mapping[str, Any]

# A clinic's own columns count as findings, so this lists what does not.
_NOT_MEASURED = FIELDS.keys() - {*CLINICAL, "simulated"}
_COINCIDENCE = 1e-3
_SHUFFLES = 4

# Digests are stored in records and model files, so a new field must not join either of these.
_IN_FINGERPRINT = sorted((
    "exam_date", "age", "postmenopausal", "pregnant", "history_ovarian_cancer", "ca125", "side",
    "finding", "lesion_type", "lesion_mm", "solid_mm", "locules", "papillations", "wall",
    "thick_septa", "content", "shadows", "typical_lesion", "colour_score", "papillary_flow", "pi",
    "ri", "psv", "tamx", "bilateral", "ascites", "metastases", "impression", "simulated",
))  # fmt: skip
_IN_EVERY_DIGEST = ("Age", CA125, "lesion_mm")
"""Yes/no inputs alone would match many women."""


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


def fingerprint(*lesions: Findings) -> str:
    """The same for the same findings and date, whatever the outcome and whoever is named."""
    answers = [
        [(name, as_text(row.values[name])) for name in _IN_FINGERPRINT if name in row.values]
        for row in lesions
    ]
    return hashlib.blake2b(repr(answers).encode(), digest_size=16).hexdigest()


def input_digests(findings: Sequence[Findings], inputs: Iterable[str]) -> list[str]:
    """A digest of a model's inputs in each row. It holds no ID, so a renumbered copy matches."""
    return _digests(_digested(findings, inputs))


def among_digests(
    findings: Sequence[Findings], inputs: Iterable[str], digests: Iterable[str]
) -> NDArray[np.bool_]:
    """Which rows have one of these `input_digests`. None, if chance explains the matches."""
    known, rows = set(digests), _digested(findings, inputs)
    seen = np.array([digest in known for digest in _digests(rows)], dtype=bool)
    # With one measurement taken from another such case, what still matches does so by chance.
    finest = np.argmin(
        [np.square(np.unique(column, return_counts=True)[1]).sum() for column in rows.T]
    )
    by_outcome = np.argsort([bool(lesion.malignant) for lesion in findings], kind="stable")
    by_chance = 0.0
    for _ in range(_SHUFFLES):
        rows[by_outcome, finest] = np.roll(rows[by_outcome, finest], 1)
        by_chance += sum(digest in known for digest in _digests(rows)) / _SHUFFLES
    seen &= seen.sum() > by_chance + 3 * np.sqrt(by_chance + 1 / _SHUFFLES)
    return seen


def _digested(findings: Sequence[Findings], inputs: Iterable[str]) -> NDArray[np.float64]:
    return matrix(findings, sorted({*_IN_EVERY_DIGEST, *inputs}))


def _digests(rows: NDArray[np.float64]) -> list[str]:
    return [
        hashlib.sha256(",".join(f"{value:z.4g}" for value in row).encode()).hexdigest()[:12]
        for row in rows.tolist()
    ]
