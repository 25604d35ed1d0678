"""The one table of predictions against outcomes: a row for each case, a column for each predictor.

Each case appears once, as DeLong's method requires. Every measure is of the cases that its
predictor scores, and is None where they are too few.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ovarian_desktop.evaluation.calibration import Calibration, calibration, slope_and_intercept
from ovarian_desktop.evaluation.cases import Flags, Floats, Rows
from ovarian_desktop.evaluation.decisions import Confusion, confusion
from ovarian_desktop.evaluation.discrimination import (
    AUC,
    AUCDifference,
    auc_estimate,
    compare_aucs,
)
from ovarian_desktop.evaluation.intervals import Estimate
from ovarian_desktop.refusal import Refusal

FEWEST_TO_COMPARE = 10
"""Of each outcome. With fewer, DeLong's normal approximation is not to be trusted."""

_LEAST_SHARED = 0.8

Verdict = Literal["worse", "alike", "better"]


@dataclass(frozen=True)
class Predictor:
    id: str
    values: Floats
    """Higher is more suspect. NaN where it gave no result."""
    is_risk: bool = True
    cut_off: float | None = None
    """A value at or above this is positive."""
    decisions: Flags | None = None
    """Which cases it called positive, where no single cut-off says so."""
    classes: Mapping[str, Floats] = field(default_factory=dict)
    """The probability of each class, from a multi-class model."""
    lacking: tuple[str, ...] = ()
    """The inputs whose absence left the gaps."""

    @property
    def scored(self) -> Flags:
        return ~np.isnan(self.values)

    @property
    def decides(self) -> bool:
        return self.decisions is not None or self.cut_off is not None

    def positive(self, cut_off: float | None = None) -> Flags:
        """Which cases it calls positive: at `cut_off`, or else by its own decisions or cut-off."""
        if cut_off is None and self.decisions is not None:
            return self.decisions
        level = self.cut_off if cut_off is None else cut_off
        if level is None:
            raise ValueError(f"{self.id} has no cut-off.")
        return self.values >= level

    def take(self, rows: Rows | Flags) -> "Predictor":
        return replace(
            self,
            values=self.values[rows],
            decisions=None if self.decisions is None else self.decisions[rows],
            classes={name: values[rows] for name, values in self.classes.items()},
        )


@dataclass(frozen=True)
class AucComparison:
    """Two predictors, on the cases that both score."""

    outcomes: Flags
    ours: AUC
    theirs: AUC
    difference: AUCDifference

    @property
    def verdict(self) -> Verdict:
        if self.difference.p >= 0.05:
            return "alike"
        return "better" if self.difference.value > 0 else "worse"


@dataclass(frozen=True)
class Predictions:
    outcomes: Flags
    predictors: Sequence[Predictor]
    attributes: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    """What else is known of each case, for subgroups and periods. None where it is unknown."""

    def __len__(self) -> int:
        return self.outcomes.size

    def __contains__(self, id: str) -> bool:
        return id in self.ids

    def __getitem__(self, id: str) -> Predictor:
        return self.predictors[self.ids.index(id)]

    @property
    def ids(self) -> list[str]:
        return [each.id for each in self.predictors]

    @property
    def risks(self) -> list[str]:
        return [each.id for each in self.predictors if each.is_risk]

    @property
    def rarer(self) -> int:
        """How many cases have the rarer outcome."""
        return int(min(self.outcomes.sum(), (~self.outcomes).sum()))

    def take(self, rows: Rows | Flags) -> "Predictions":
        return Predictions(
            self.outcomes[rows],
            [each.take(rows) for each in self.predictors],
            {name: values[rows] for name, values in self.attributes.items()},
        )

    def only(self, ids: Iterable[str]) -> "Predictions":
        """Those of these predictors that it has, in this order."""
        return replace(self, predictors=[self[id] for id in ids if id in self])

    def complete(self, *ids: str) -> "Predictions":
        """These predictors, on the cases that all of them score."""
        return self.only(ids).take(np.all([self[id].scored for id in ids], axis=0))

    def shared(self, subject: str) -> "Predictions":
        """`subject` and the others that can be drawn on the same cases without losing a fifth."""
        ids, least = [subject], _LEAST_SHARED * self[subject].scored.sum()
        # Risks come first, so that each keeps its colour in the figures that show risks alone.
        for other in sorted(self.comparisons(subject), key=lambda id: not self[id].is_risk):
            fewer = self.complete(*ids, other)
            if len(fewer) >= least and fewer.rarer >= FEWEST_TO_COMPARE:
                ids.append(other)
        return self.complete(*ids)

    def by(self, attribute: str) -> dict[Any, "Predictions"]:
        """The subgroup of each known value, in rising order."""
        values = self.attributes[attribute]
        return {value: self.take(values == value) for value in sorted(set(values) - {None})}

    def one_against_rest(self, attribute: str) -> dict[str, "Predictions"]:
        """For each class, the multi-class predictors. `attribute` holds the true classes."""
        models, true = (
            [each for each in self.predictors if each.classes],
            self.attributes[attribute],
        )
        classes = list(dict.fromkeys(name for each in models for name in each.classes))
        return {
            name: Predictions(
                true == name,
                [
                    Predictor(each.id, np.where(each.scored, each.classes[name], np.nan))
                    for each in models
                    if name in each.classes
                ],
            ).take(np.isin(true, classes))
            for name in classes
        }

    def pair(self, id: str) -> tuple[Flags, Floats]:
        """The outcomes and values of the cases that a predictor scores."""
        predictor = self[id]
        return self.outcomes[predictor.scored], predictor.values[predictor.scored]

    def auc(self, id: str, fewest: int = 2) -> AUC | None:
        return auc_estimate(*self.pair(id)) if self._enough(id, fewest) else None

    def calibration(self, id: str, fewest: int = 2) -> Calibration | None:
        possible = self[id].is_risk and self._enough(id, fewest)
        return calibration(*self.pair(id)) if possible else None

    def slope_and_intercept(self, id: str, fewest: int = 2) -> tuple[Estimate | None, ...]:
        possible = self[id].is_risk and self._enough(id, fewest)
        return slope_and_intercept(*self.pair(id)) if possible else (None, None)

    def confusion(self, id: str, cut_off: float | None = None) -> Confusion:
        scored = self[id].scored
        return confusion(self.outcomes[scored], self[id].positive(cut_off)[scored])

    def comparison(self, subject: str, other: str) -> AucComparison | None:
        both = self.complete(subject, other)
        if both.rarer < FEWEST_TO_COMPARE:
            return None
        y, ours, theirs = both.outcomes, both[subject].values, both[other].values
        try:
            difference = compare_aucs(y, ours, theirs)
        except Refusal:  # A perfect score against a constant one has no test.
            return None
        return AucComparison(y, auc_estimate(y, ours), auc_estimate(y, theirs), difference)

    def comparisons(self, subject: str) -> dict[str, AucComparison]:
        """Against each other predictor that scores enough of the same cases."""
        others = (id for id in self.ids if id != subject)
        return {id: found for id in others if (found := self.comparison(subject, id))}

    def _enough(self, id: str, fewest: int) -> bool:
        return bool(np.bincount(self.pair(id)[0], minlength=2).min() >= fewest)
