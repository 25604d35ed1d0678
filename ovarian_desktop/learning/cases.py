"""The least-squares problem that an LS-SVM solves."""

from dataclasses import dataclass, replace
from math import prod
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ovarian_desktop.learning.arrays import Flags, Floats, Indices

_FEW = 0.02
_MANY = 0.25
_TIMES_CHANCE = 100
_FEWEST_PATTERNS = 12


@dataclass(frozen=True, eq=False)
class WeightedCases:
    """Minimise ½ wᵀw + ½ γ Σ weightᵢ (targetᵢ − wᵀφ(zᵢ) − b)² (eqs. 1 and 2)."""

    inputs: Floats
    """Standardised, (cases, inputs)."""
    targets: Floats
    weights: Floats
    absorbed: int = 0
    """How many more cases there are than rows, after `merged`."""
    within: float = 0
    """The weighted sum of squares of the cases' targets about their own row's."""

    @classmethod
    def labelled(cls, Z: Floats, y: Flags) -> Self:
        """The paper's problem: targets of ±1, and equal weights."""
        return cls(Z, np.where(y, 1.0, -1.0), np.ones(len(y)))

    def __len__(self) -> int:
        return len(self.targets)

    @property
    def count(self) -> int:
        return len(self) + self.absorbed

    def merged(self) -> Self:
        """One row for all the cases with the same inputs. The fit and its evidence are the same.

        Yes/no findings leave far fewer rows, and an exact fit costs the cube of their number.
        """
        _, first, row = np.unique(_as_bytes(self.inputs), return_index=True, return_inverse=True)
        if len(first) in (1, len(self)):
            return self
        weights = np.bincount(row, self.weights).astype(np.float64)
        targets = np.bincount(row, self.weights * self.targets) / weights
        within = self.within + float(self.weights @ (self.targets - targets[row]) ** 2)
        return type(self)(self.inputs[first], targets, weights, self.count - len(first), within)

    def rows(self, kept: Indices) -> Self:
        """Of cases that have not been merged."""
        return type(self)(self.inputs[kept], self.targets[kept], self.weights[kept])

    def columns(self, kept: list[int]) -> Self:
        return replace(self, inputs=self.inputs[:, kept])


def training_order(
    X: Floats, y: Flags | Indices, *, drop_copies: bool = True
) -> tuple[Indices, Indices]:
    """The rows to train on, whatever order they came in, and how many rows each stands for.

    Where rows were copied, as in a file pasted twice, the evidence concludes that outcomes are
    free of noise, and a case left out is predicted by its copy. `drop_copies` keeps one of each.
    """
    order = _as_bytes(np.column_stack([X, y])).argsort(kind="stable")
    X, y = X[order], y[order]
    is_first = np.append(True, (X[1:] != X[:-1]).any(axis=1))
    if not drop_copies or (~is_first).mean() <= _FEW:
        return order, np.ones_like(order)
    pattern = is_first.cumsum() - 1
    sizes = np.bincount(pattern)
    is_mixed = np.bincount(pattern, y != y[is_first][pattern]) > 0
    # Different patients with the same answers are no copies. They now and then differ in outcome,
    # or else they are few, and about as many as chance gives.
    by_chance = (_tied_share(np.unique_counts(column).counts) for column in X.T)
    are_copies = (
        len(sizes) >= _FEWEST_PATTERNS
        and is_mixed.sum() <= _FEW * (sizes > 1).sum()
        and ((~is_first).mean() > _MANY or _tied_share(sizes) > _TIMES_CHANCE * prod(by_chance))
    )
    kept = np.flatnonzero(is_first | is_mixed[pattern] | (not are_copies))
    return order[kept], np.diff(kept, append=len(order))


def _as_bytes(table: Floats) -> NDArray[np.void]:
    """Each row as one value, which sorts many times faster than by columns."""
    table = np.ascontiguousarray(table + 0.0)  # −0.0 + 0.0 has 0.0's bytes.
    return table.view(f"V{table.itemsize * table.shape[1]}").ravel()


def _tied_share(sizes: Indices) -> float:
    """The share of all pairs of rows that lie within one of the groups of these sizes."""
    return float(sizes @ (sizes - 1) / (sizes.sum() * (sizes.sum() - 1)))
