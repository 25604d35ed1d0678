"""A cohort as the protocol needs it (3.1): tumour types, candidate inputs, and one split."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from ovarian_desktop.evaluation.cases import Flags, Floats, varying
from ovarian_desktop.evaluation.splits import Split, stratified_holdouts
from ovarian_desktop.exam.variables import (
    CA125,
    OF_THE_PAPERS,
    PAIR_INPUTS,
    TUMOUR_TYPES,
    matrix,
)
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.studies.cohort import StudyCohort

LEAST_OF_A_TYPE = 10
"""Patients: enough for five folds of the training cases, with a few left to test on."""

CANDIDATES = tuple(name for name in OF_THE_PAPERS if name not in (CA125, "Smooth"))
"""The paper names no serum marker. Smooth is the opposite of Irreg, and ARD would keep both."""

_TRAIN_SHARE = 754 / 1066
_LEAST_INPUTS = 3

Pair = tuple[str, str]
Columns = tuple[int, ...]


@dataclass(frozen=True)
class PairCases:
    """Some cases of two types. `X` has NaN for a gap, and `y` marks the second type."""

    X: Floats
    y: Flags
    patients: Sequence[Hashable]


@dataclass(frozen=True)
class MulticlassSample:
    cohort: StudyCohort
    types: tuple[str, ...]
    labels: NDArray[np.str_]
    names: tuple[str, ...]
    """The candidates that vary among the training cases: the columns of `X`."""
    X: Floats
    split: Split

    @property
    def pairs(self) -> list[Pair]:
        """In the paper's order."""
        return [pair for pair in PAIR_INPUTS if set(pair) <= set(self.types)]

    @property
    def lacking_paper_inputs(self) -> list[str]:
        wanted = dict.fromkeys(name for pair in self.pairs for name in PAIR_INPUTS[pair])
        return [name for name in wanted if name not in self.names]

    def of_pair(self, pair: Pair, *, test: bool = False) -> PairCases:
        side = self.split.test if test else self.split.train
        rows, patients = side[np.isin(self.labels[side], pair)], self.cohort.cases.patients
        return PairCases(
            self.X[rows], self.labels[rows] == pair[1], [patients[row] for row in rows]
        )

    def named(self, columns: Sequence[int]) -> str:
        return ", ".join(self.names[column] for column in columns)


def pair_title(pair: Pair) -> str:
    return f"{pair[0].capitalize()} vs {pair[1]}"


def sample_of(cohort: StudyCohort) -> MulticlassSample:
    """A type with too few patients is left out, as long as three types remain."""
    cases = cohort.cases
    outcomes = (lesion.values["outcome"] for lesion in cases.findings)
    counts = Counter(outcome for outcome, _ in set(zip(outcomes, cases.patients, strict=True)))
    types = tuple(kind for kind in TUMOUR_TYPES if counts[kind] >= LEAST_OF_A_TYPE)
    if len(types) < 3:
        found = ", ".join(f"{counts[kind]:,} {kind}" for kind in TUMOUR_TYPES)
        if untyped := counts["malignant"]:
            found += f". {untyped:,} more say only “malignant”"
        raise Refusal(
            f"This study needs at least {LEAST_OF_A_TYPE} patients with each of three types of "
            f"tumour. The outcomes in {cohort.source} are {found}."
        )
    for outcome in sorted(counts.keys() - types):
        reason = "malignant, of no stated type" if outcome == "malignant" else f"too few {outcome}"
        cases = cases.without((x.values["outcome"] == outcome for x in cases.findings), reason)

    labels = np.array([lesion.values["outcome"] for lesion in cases.findings])
    (split,) = stratified_holdouts(
        labels, cases.patients, repeats=1, train_share=_TRAIN_SHARE, seed=cohort.seed
    )
    X = matrix(cases.findings, CANDIDATES)
    varies = varying(X[split.train])
    names = tuple(compress(CANDIDATES, varies))
    if len(names) < _LEAST_INPUTS:
        raise Refusal(
            f"This study chooses among the exam's findings, and needs at least {_LEAST_INPUTS} "
            f"that vary. In {cohort.source} there are {len(names)}."
        )
    return MulticlassSample(replace(cohort, cases=cases), types, labels, names, X[:, varies], split)
