"""A model's risks for cases that it has not seen, beside its rivals' for the same cases."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ovarian_desktop.evaluation.calibration import Calibration, calibration
from ovarian_desktop.evaluation.cases import Flags, Floats
from ovarian_desktop.evaluation.discrimination import (
    AUC,
    AUCDifference,
    auc_estimate,
    compare_aucs,
)
from ovarian_desktop.exam.fields import label_of
from ovarian_desktop.exam.findings import Findings, Needs
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.wording import decimal_interval
from ovarian_desktop.research.training.cases import Cases, rarer
from ovarian_desktop.research.training.scoring import risks_of
from ovarian_desktop.scores.adnex import adnex
from ovarian_desktop.scores.rmi import rmi

ADNEX = "ADNEX"
RMI = "RMI I"
LOGISTIC = "Logistic regression"
ACTIVE = "Active model"

FEWEST_TO_COMPARE = 10
"""Of each outcome. With fewer, DeLong's normal approximation is not to be trusted."""

_IN_A_SENTENCE = {LOGISTIC: "logistic regression", ACTIVE: "the active model"}
_VERDICTS = WORSE, ALIKE, BETTER = "worse than", "not distinguishable from", "better than"


@dataclass(frozen=True)
class Rival:
    name: str
    scores: Floats
    """One for each case, and NaN where it has none."""
    note: str = ""
    """Why cases lack a score, or what else a reader must know."""


@dataclass(frozen=True)
class Contest:
    """The model against one rival, on the cases that both score."""

    rival: Rival
    malignant: Flags
    ours: AUC
    theirs: AUC
    difference: AUCDifference

    @property
    def verdict(self) -> str:
        if self.difference.p >= 0.05:
            return ALIKE
        return BETTER if self.difference.value > 0 else WORSE


@dataclass(frozen=True)
class HeldOut:
    """Each case appears once, as DeLong's method requires."""

    cases: Cases
    probabilities: Floats
    """A risk for each case, or a row of the four tumour types' probabilities."""
    rivals: Sequence[Rival]

    @cached_property
    def risks(self) -> Floats:
        return risks_of(self.probabilities)

    @cached_property
    def auc(self) -> AUC:
        return auc_estimate(self.cases.malignant, self.risks)

    @cached_property
    def calibration(self) -> Calibration:
        return calibration(self.cases.malignant, self.risks)

    @cached_property
    def contests(self) -> dict[str, Contest]:
        """By rival, of those that score enough cases."""
        found = {}
        for rival in self.rivals:
            both = ~np.isnan(rival.scores)
            y, ours, theirs = self.cases.malignant[both], self.risks[both], rival.scores[both]
            if rarer(y) >= FEWEST_TO_COMPARE:
                areas = auc_estimate(y, ours), auc_estimate(y, theirs)
                # A perfect score against a constant one has no test. It has no need of one.
                with suppress(Refusal):
                    found[rival.name] = Contest(rival, y, *areas, compare_aucs(y, ours, theirs))
        return found

    @property
    def headline(self) -> str:
        slope = self.calibration.slope
        fit = f"calibration slope {decimal_interval(slope, 2)}" if slope else "no calibration slope"
        return f"AUC {decimal_interval(self.auc)} and {fit} on {len(self.cases):,} cases"

    def verdict(self, subject: str) -> str:
        """One sentence, with the bad news first. `subject` is such as "candidate"."""
        clauses = []
        for verdict in _VERDICTS:
            rivals = [name for name, each in self.contests.items() if each.verdict == verdict]
            if rivals:
                clauses.append(f"{verdict} {listed(map(in_a_sentence, rivals))}")
        if not clauses:
            return f"The {subject} could not be compared with any other on these cases."
        return f"By AUC, the {subject} is {', and '.join(clauses)}."


def in_a_sentence(rival: str) -> str:
    return _IN_A_SENTENCE.get(rival, rival)


def published_rivals(findings: Sequence[Findings], *, with_ca125: bool = True) -> list[Rival]:
    """A model for use before CA 125 is back meets the scores that can be had by then."""
    rivals = [adnex_rival(findings, with_ca125=with_ca125)]
    if with_ca125:
        rivals.append(_published(RMI, findings, lambda lesion: rmi(lesion).value))
    return rivals


def adnex_rival(findings: Sequence[Findings], *, with_ca125: bool) -> Rival:
    rival = _published(ADNEX, findings, lambda lesion: adnex(lesion, use_ca125=with_ca125).risk)
    if with_ca125 or np.isnan(rival.scores).all():
        return rival
    return replace(rival, note=f"ADNEX is here its version without CA 125. {rival.note}".strip())


def _published(
    name: str, findings: Sequence[Findings], score: Callable[[Findings], float]
) -> Rival:
    scores, lacking = np.full(len(findings), np.nan), dict[str, None]()
    for position, lesion in enumerate(findings):
        try:
            scores[position] = score(lesion)
        except Needs as needs:
            lacking |= dict.fromkeys(needs.fields)
    if not (unscored := np.isnan(scores).sum()):
        return Rival(name, scores)
    which = "any" if unscored == len(findings) else f"{unscored:,}"
    wants = listed(map(label_of, lacking), "or")
    note = f"{name} cannot be worked out for {which} of the {len(findings):,} cases"
    return Rival(name, scores, f"{note}, for want of {wants}.")
