"""What follows from acting on a score: errors by decision level, rejection, net benefit."""

from dataclasses import astuple, dataclass
from itertools import repeat

import numpy as np
from numpy.typing import ArrayLike

from ovarian_desktop.evaluation.cases import Flags, Floats, as_flags, scored, with_risks
from ovarian_desktop.evaluation.intervals import (
    Z95,
    ConfidenceBand,
    Estimate,
    proportion,
    wald,
)

_THRESHOLDS = np.arange(1, 51) / 100
"""The risks, 1% to 50%, at which someone might reasonably choose to refer a patient."""


@dataclass(frozen=True)
class Confusion:
    """Decisions against outcomes. A measure is None where it would be a share of no cases."""

    true_positives: int
    false_positives: int
    true_negatives: int
    false_negatives: int

    @property
    def cases(self) -> int:
        return (
            self.true_positives + self.false_positives + self.true_negatives + self.false_negatives
        )

    @property
    def accuracy(self) -> Estimate | None:
        return proportion(self.true_positives + self.true_negatives, self.cases)

    @property
    def sensitivity(self) -> Estimate | None:
        return proportion(self.true_positives, self.true_positives + self.false_negatives)

    @property
    def specificity(self) -> Estimate | None:
        return proportion(self.true_negatives, self.true_negatives + self.false_positives)

    @property
    def ppv(self) -> Estimate | None:
        return proportion(self.true_positives, self.true_positives + self.false_positives)

    @property
    def npv(self) -> Estimate | None:
        return proportion(self.true_negatives, self.true_negatives + self.false_negatives)

    @property
    def measures(self) -> tuple[Estimate | None, ...]:
        """The five measures, in the order of `MEASURES`."""
        return self.accuracy, self.sensitivity, self.specificity, self.ppv, self.npv


MEASURES = ("Accuracy", "Sensitivity", "Specificity", "PPV", "NPV")


@dataclass(frozen=True)
class DecisionCurve:
    """Net benefit by threshold, of acting on the risks and of acting on everyone."""

    thresholds: Floats
    band: ConfidenceBand
    treat_all: Floats

    @property
    def net_benefit(self) -> Floats:
        return self.band.value


def confusion(outcomes: ArrayLike, decisions: ArrayLike) -> Confusion:
    """Count yes/no decisions, such as an examiner's own diagnoses, against the outcomes."""
    positive = as_flags(decisions)
    y, _ = scored(outcomes, positive)
    cells = (y & positive, ~y & positive, ~y & ~positive, y & ~positive)
    return Confusion(*(int(cell.sum()) for cell in cells))


def at_level(outcomes: ArrayLike, scores: ArrayLike, level: float) -> Confusion:
    """Count the decisions when a score at or above `level` is called positive."""
    y, values = scored(outcomes, scores)
    return confusion(y, values >= level)


def uncertain(scores: ArrayLike, margin: float) -> Flags:
    """The cases to reject: those whose decision score is inside 0.5 ± `margin` (Lu et al., 4.5)."""
    values = np.asarray(scores, dtype=float)
    return (values > 0.5 - margin) & (values < 0.5 + margin)


def net_benefit(counts: Confusion, threshold: float) -> Estimate:
    """(true positives − false positives · t / (1 − t)) / cases, at the threshold t."""
    return _mean_gain(counts.true_positives, counts.false_positives, counts.cases, threshold)


def gain_over_treating_all(counts: Confusion, threshold: float) -> Estimate:
    """The paired difference in net benefit, to which only the cases called negative contribute."""
    lost = _mean_gain(counts.false_negatives, counts.true_negatives, counts.cases, threshold)
    return Estimate(-lost.value, -lost.high, -lost.low)


def _mean_gain(found: int, alarms: int, cases: int, threshold: float) -> Estimate:
    """The mean of a gain that is 1, −t / (1 − t) or 0 for each case, with its 95% interval.

    The interval is Wald's with z²/2 cases added to each of the two counts, as Agresti and Coull
    do for a share: the plain one has no width while no cancer is missed, and so is far too narrow.
    """
    harm, added = threshold / (1 - threshold), Z95**2 / 2
    shares = (np.array([found, alarms]) + added) / (cases + 3 * added)
    centre = shares @ (1, -harm)
    interval = wald(centre, np.sqrt((shares @ (1, harm**2) - centre**2) / (cases + 3 * added)))
    value = (found - alarms * harm) / cases
    return Estimate(value, min(interval.low, value), max(interval.high, value))


def decision_curve(outcomes: ArrayLike, risks: ArrayLike) -> DecisionCurve:
    """`risks` must be the patients' risks, not scores moved by an adjusted prior."""
    y, values = with_risks(outcomes, risks)
    found, alarms = (
        cases.size - np.sort(cases).searchsorted(_THRESHOLDS) for cases in (values[y], values[~y])
    )
    gains = map(_mean_gain, found, alarms, repeat(y.size), _THRESHOLDS)
    harm, prevalence = _THRESHOLDS / (1 - _THRESHOLDS), y.mean()
    return DecisionCurve(
        _THRESHOLDS,
        ConfidenceBand(*np.transpose(list(map(astuple, gains)))),
        prevalence - (1 - prevalence) * harm,
    )
