"""The multi-class classifiers of Van Calster et al. Prediction needs numpy alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ovarian_desktop.learning.arrays import (
    Floats,
    Indices,
    checked_inputs,
    checked_training_inputs,
)
from ovarian_desktop.learning.classifier import LSSVM
from ovarian_desktop.learning.coupling import couple
from ovarian_desktop.learning.kernel_logistic import KernelLogistic, fit_kernel_logistic
from ovarian_desktop.learning.kernels import check_kernel
from ovarian_desktop.learning.lssvm import fit_lssvm
from ovarian_desktop.refusal import Refusal

METHODS = ("lssvm-pc", "klr-pc", "mklr")
MAX_CLASSES = 20
_LABEL = (str, Number, np.bool_)

Inputs = Mapping[tuple[Any, Any], Sequence[int]]
"""For a pair of classes, in either order, the columns that tell them apart."""


@dataclass(frozen=True, eq=False)
class Submodel:
    """A model of some classes on some columns: one pair, or in MKLR all classes at once."""

    classes: tuple[int, ...]
    """Places in `Multiclass.classes`, rising. A pair's second class is its LS-SVM's positive."""
    columns: tuple[int, ...]
    model: LSSVM | KernelLogistic

    def log_odds(self, X: Floats) -> dict[tuple[int, int], Floats]:
        """Of the first class of each key against the second."""
        own = X[:, self.columns]
        if isinstance(self.model, LSSVM):
            return {(self.classes[1], self.classes[0]): self.model.log_odds(own)}
        scores = dict(zip(self.classes, self.model.scores(own).T, strict=True))
        return {(a, b): scores[a] - scores[b] for a, b in combinations(self.classes, 2)}


@dataclass(frozen=True, eq=False)
class Multiclass:
    method: str
    classes: tuple[Any, ...]
    """The labels, sorted."""
    width: int
    """The number of columns it was given, whether or not a part uses them."""
    parts: tuple[Submodel, ...]

    def probabilities(self, X: ArrayLike) -> Floats:
        """(cases, classes), in the order of `classes`, at the training set's class shares."""
        table = checked_inputs(X, self.width)
        # MKLR's odds agree with each other, so coupling hands back its own probabilities.
        return couple(
            {pair: values for part in self.parts for pair, values in part.log_odds(table).items()}
        )


def fit_multiclass(
    X: ArrayLike,
    labels: ArrayLike,
    method: str = "lssvm-pc",
    kernel: str = "linear",
    inputs: Inputs | None = None,
    *,
    prune: bool = False,
    posterior: str = "calibrated",
) -> Multiclass:
    """Fit to inputs `X` (cases, inputs) and one label, a number or a text, for each case.

    "lssvm-pc" and "klr-pc" fit each pair of classes on that pair's cases, and so with its own
    prior, and couple the results. A pair that `inputs` leaves out uses every column. "mklr" fits
    all classes at once, on every column that any pair uses. `prune` and `posterior` are those of
    `fit_lssvm`.
    """
    if method not in METHODS:
        raise Refusal(f"The method must be one of {', '.join(METHODS)}, not {method!r}.")
    if method != "lssvm-pc" and (prune or posterior != "calibrated"):
        raise Refusal(f"Only lssvm-pc can be pruned or take another posterior, not {method}.")
    check_kernel(kernel)
    table = checked_training_inputs(X)
    classes, codes = _encoded(labels, len(table))
    chosen = _columns_by_pair(inputs or {}, classes, table.shape[1])

    def part(members: tuple[int, ...], columns: tuple[int, ...]) -> Submodel:
        rows = np.isin(codes, members)
        own, own_codes = table[rows][:, columns], np.searchsorted(members, codes[rows])
        if method == "lssvm-pc":
            lssvm = fit_lssvm(own, own_codes, kernel, prune=prune, posterior=posterior)
            return Submodel(members, columns, lssvm)
        return Submodel(members, columns, fit_kernel_logistic(own, own_codes, kernel))

    if method == "mklr":
        chosen = {tuple(range(len(classes))): tuple(sorted(set().union(*chosen.values())))}
    return Multiclass(method, classes, table.shape[1], tuple(map(part, chosen, chosen.values())))


def _encoded(labels: ArrayLike, cases: int) -> tuple[tuple[Any, ...], Indices]:
    """The sorted classes, and each case's place among them."""
    # As objects, since an array of texts would turn a gap into a class named "nan".
    given = np.asarray(labels, dtype=object)
    if given.shape != (cases,):
        raise Refusal(f"There are {cases} cases, but the labels have shape {given.shape}.")
    gaps = [not isinstance(label, _LABEL) or label != label or label == "" for label in given]
    if any(gaps):
        raise Refusal(f"The label in row {gaps.index(True) + 1} is missing, or no text or number.")
    if len({isinstance(label, str) for label in given}) > 1:
        raise Refusal("The labels must be all texts or all numbers.")
    classes, codes, counts = np.unique(given.tolist(), return_inverse=True, return_counts=True)
    if not 2 <= len(classes) <= MAX_CLASSES:
        raise Refusal(
            f"Training needs 2 to {MAX_CLASSES} classes, but the labels hold {len(classes)}."
        )
    if counts.min() < 2:
        raise Refusal(f"Each class needs 2 cases or more, but {classes[counts.argmin()]} has 1.")
    return tuple(classes.tolist()), codes


def _columns_by_pair(
    inputs: Inputs, classes: tuple[Any, ...], width: int
) -> dict[tuple[int, ...], tuple[int, ...]]:
    given: dict[tuple[int, ...], tuple[int, ...]] = {}
    for names, wanted in inputs.items():
        pair = tuple(place for place, label in enumerate(classes) if label in names)
        if len(pair) != 2 or len(names) != 2:
            raise Refusal(f"Inputs are given for {names}, which is not a pair from {classes}.")
        columns = tuple(np.unique(wanted))
        if np.asarray(columns).dtype.kind not in "iu" or not 0 <= columns[0] <= columns[-1] < width:
            raise Refusal(f"The inputs of {names} must be column numbers from 0 to {width - 1}.")
        if given.setdefault(pair, tuple(map(int, columns))) != columns:
            raise Refusal(f"Two different sets of inputs are given for {names}.")
    return {
        pair: given.get(pair, tuple(range(width))) for pair in combinations(range(len(classes)), 2)
    }
