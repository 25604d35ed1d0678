"""Input selection by rank-one updates of a linear LS-SVM (second paper, 2.4.2).

With centred inputs X, the LS-SVM's residuals are Ry, where R = (I + γXXᵀ)⁻¹ − 11ᵀ/N, and the
leave-one-out output of case i is y_i − (Ry)_i / R_ii. Adding (+) or removing (−) an input x changes
R by rank one:

    R′ = R − (Rx)(Rx)ᵀ / (xᵀRx ± 1/γ).

So R itself is never formed: RX, Ry and its diagonal score every candidate at once, with no refit.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ovarian_desktop.learning.arrays import (
    Flags,
    Floats,
    Standardiser,
    checked_outcomes,
    checked_training_inputs,
)
from ovarian_desktop.progress import Progress, silent

# γN from 0.1 to 1000: a lone input keeps from a tenth to all of its least-squares weight.
_GAMMAS_TIMES_CASES = np.logspace(-1, 3, 9)
_ADD, _REMOVE = 1, -1


@dataclass(frozen=True)
class InputRanking:
    """Columns, best first. `auc[i]` and `gamma[i]` belong to the model on the first i + 1."""

    columns: tuple[int, ...]
    auc: tuple[float, ...]
    gamma: tuple[float, ...]


def forward_rank_one(
    X: ArrayLike, y: ArrayLike, count: int | None = None, progress: Progress = silent
) -> InputRanking:
    """Add, `count` times (or until none is left), the input that gives the best LOO-AUC."""
    search = _Search(X, y)
    left = list(range(len(search.inputs)))
    count = len(left) if count is None else min(count, len(left))
    steps = []
    for done in range(count):
        progress(done / count, "Adding inputs by leave-one-out AUC")
        steps.append(search.take_best(left, _ADD))
    return InputRanking(*(zip(*steps, strict=True) if steps else ((), (), ())))


def backward_rank_one(X: ArrayLike, y: ArrayLike, progress: Progress = silent) -> InputRanking:
    """From all inputs, remove each time the one whose loss leaves the best LOO-AUC."""
    search = _Search(X, y)
    *others, last = kept = list(range(len(search.inputs)))
    for column in others:
        search.update(column, _ADD)
    steps = [search.take_best([last], _ADD)]
    while len(kept) > 1:
        progress(1 - (len(kept) - 1) / len(others), "Removing inputs by leave-one-out AUC")
        steps.append(search.take_best(kept, _REMOVE))
    columns, aucs, gammas = zip(*reversed(steps), strict=True)
    return InputRanking((*kept, *columns[:-1]), aucs, gammas)


class _Search:
    """The LS-SVM on the inputs chosen so far, for every γ of the grid at once."""

    def __init__(self, X: ArrayLike, y: ArrayLike) -> None:
        X = checked_training_inputs(X)
        cases = len(X)
        self.positive = checked_outcomes(y, cases)
        self.inputs = np.ascontiguousarray(Standardiser.of(X)(X).T)  # (inputs, N)
        self.targets = np.where(self.positive, 1.0, -1.0)
        self.gammas = _GAMMAS_TIMES_CASES / cases
        self.rx = np.tile(self.inputs, (len(self.gammas), 1, 1))  # (γ, inputs, N)
        self.ry = np.tile(self.targets - self.targets.mean(), (len(self.gammas), 1))
        self.diagonal = np.full_like(self.ry, 1 - 1 / cases)
        # A random mark for each value of each input: cases that agree on the chosen inputs, and
        # only those, have the same sum of marks.
        marks = np.random.default_rng(0).integers(2**48, size=self.inputs.shape)
        levels = np.array([np.unique(x, return_inverse=True)[1] for x in self.inputs])
        self.marks = np.take_along_axis(marks, levels, axis=1)
        self.profiles = np.zeros(cases, dtype=np.int64)

    def take_best(self, candidates: list[int], sign: int) -> tuple[int, float, float]:
        """Take out of `candidates` the change of highest LOO-AUC: its column, AUC and γ.

        Left out, a positive case always scores just under a negative one with the same inputs,
        since each takes its own label out of the model. That would put a strong yes/no finding
        below noise, so such pairs count as the ties they are.
        """
        wins = np.empty((len(candidates), len(self.gammas)))
        inputs = self.inputs[candidates]
        for g in range(len(self.gammas)):
            rx = self.rx[g, candidates]
            change = rx / (np.vecdot(rx, inputs) + sign / self.gammas[g])[:, None]
            ry = self.ry[g] - change * (rx @ self.targets)[:, None]
            left_out = self.targets - ry / (self.diagonal[g] - change * rx)
            wins[:, g] = _pairs_in_order(left_out, self.positive)
        for row, column in zip(wins, candidates, strict=True):
            row += _pairs_alike(self.profiles + sign * self.marks[column], self.positive) / 2
        place, tuned = divmod(int(wins.argmax()), len(self.gammas))
        pairs = self.positive.sum() * (~self.positive).sum()
        column = candidates.pop(place)
        self.update(column, sign)
        return column, float(wins[place, tuned] / pairs), float(self.gammas[tuned])

    def update(self, column: int, sign: int) -> None:
        for g, gamma in enumerate(self.gammas):
            rx = self.rx[g, column].copy()
            change = rx / (rx @ self.inputs[column] + sign / gamma)
            self.ry[g] -= change * (rx @ self.targets)
            self.diagonal[g] -= change * rx
            self.rx[g] -= np.outer(self.inputs @ rx, change)
        self.profiles += sign * self.marks[column]


def _pairs_in_order(scores: Floats, positive: Flags) -> NDArray[np.int64]:
    """For each row of scores, the Mann–Whitney count of positive cases above negative ones."""
    # Each score's last bit holds its label, since sorting is several times faster than argsort.
    tagged = (scores.view(np.int64) & ~1) | positive
    tagged.view(np.float64).sort(axis=1)
    count = int(positive.sum())
    return np.asarray((tagged & 1) @ np.arange(len(positive)) - count * (count - 1) // 2)


def _pairs_alike(profiles: NDArray[np.int64], positive: Flags) -> int:
    """How many pairs of a positive and a negative case share a profile."""
    negatives, positives = np.sort(profiles[~positive]), np.sort(profiles[positive])
    first, after = negatives.searchsorted(positives), negatives.searchsorted(positives, "right")
    return int((after - first).sum())
