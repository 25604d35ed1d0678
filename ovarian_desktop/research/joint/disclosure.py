"""Which inputs would give patients away, if their sums of products were sent.

Take any sum of columns that is the same for all patients but one. Its products with the other
columns are her whole row. The simplest such sum is a yes/no input that she alone has. The next is
the difference of two inputs that agree in everyone else.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import combinations, product

import numpy as np

from ovarian_desktop.evaluation.cases import Floats
from ovarian_desktop.exam.variables import variable

FEWEST_IN_A_GROUP = 5
_MOST_COMBINED = 3


def too_few(patients: int) -> bool:
    return 0 < patients < FEWEST_IN_A_GROUP


def singling_out(
    columns: Mapping[str, Floats], patients: Sequence[Hashable], optional: Sequence[str]
) -> set[str]:
    """Those of `optional` to withhold, so that no sum of the rest sets one to four patients apart.

    The other columns are known to the reader whatever is withheld. Of a sum's inputs, the one
    that stands first in `optional` goes.
    """
    numbers = {patient: number for number, patient in enumerate(patients)}
    who, withheld = np.array([numbers[patient] for patient in patients]), set[str]()
    most_rows = (FEWEST_IN_A_GROUP - 1) * np.bincount(who).max()

    def is_revealing(values: Floats) -> bool:
        levels, counts = np.unique_counts(values)
        apart = values != levels[counts.argmax()]
        return bool(apart.sum() <= most_rows) and too_few(np.unique(who[apart]).size)

    def withhold(names: Sequence[str]) -> None:
        if withheld.isdisjoint(names):
            withheld.update([name for name in optional if name in names][:1])

    yes_no = [name for name, values in columns.items() if np.isin(values, (0, 1)).all()]
    for signs in _sums(list(columns), yes_no):
        if withheld.isdisjoint(signs) and is_revealing(
            np.sum([sign * columns[name] for name, sign in signs.items()], axis=0)
        ):
            withhold(list(signs))
    # A longer sum that isolates one row shows as a leverage of 1.
    while True:
        kept, before = [name for name in yes_no if name not in withheld], len(withheld)
        design = np.column_stack([*(columns[name] for name in kept), np.ones(who.size)])
        solved = np.linalg.pinv(design, 1e-10).T
        for weights in solved[(design * solved).sum(axis=1) > 1 - 1e-9]:
            withhold([name for name, w in zip(kept, weights, strict=False) if abs(w) > 1e-9])
        if len(withheld) == before:
            return withheld


def _sums(names: list[str], yes_no: list[str]) -> Iterator[dict[str, int]]:
    """Each column; two or three yes/no ones, added or subtracted; all answers to one question."""
    yield from ({name: 1} for name in names)
    for size in range(2, _MOST_COMBINED + 1):
        for chosen, signs in product(combinations(yes_no, size), product((1, -1), repeat=size - 1)):
            yield dict(zip(chosen, (1, *signs), strict=True))
    for field in dict.fromkeys(variable(name).field for name in yes_no):
        yield {name: 1 for name in yes_no if variable(name).field == field}
