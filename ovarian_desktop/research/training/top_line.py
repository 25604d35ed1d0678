"""What a model would do to referrals, and so in which way it may count in the top line."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ovarian_desktop.evaluation.cases import Flags
from ovarian_desktop.evaluation.predictions import FEWEST_TO_COMPARE, Predictions
from ovarian_desktop.learning.priors import shift_prior
from ovarian_desktop.models.card import TopLineRole

CANDIDATE, ACTIVE, LOGISTIC, ADNEX, ORIGINAL = (
    "candidate",
    "active",
    "logistic",
    "adnex",
    "original",
)
"""Ids in the table of held-out predictions. The original is a model before its recalibration."""
ORADS_5 = "orads_5"
"""An attribute of that table. Such a lesion is referred whatever its risk."""
UNANSWERED = "unanswered"
"""Another: the case lacks an input that is often missing, so an exam would give her no risk."""


@dataclass(frozen=True)
class ReferralPolicy:
    """How the clinic's exams turn a risk into a referral."""

    threshold: float = 0.1
    prevalence: float | None = None
    """The clinic's. Left open, that of the held-out cases."""
    adnex_leads: bool = True
    """False where the clinic lets O-RADS or RMI lead. Then no local model changes the top line."""
    model_prevalences: Mapping[str, float] = field(default_factory=dict)
    """By id, for the local models. An exam moves their risks from this to the clinic's."""
    active_role: TopLineRole = TopLineRole.PANEL_ONLY

    @property
    def terms(self) -> tuple[float, float | None]:
        """The settings on which a model's role depends."""
        return self.threshold, self.prevalence


@dataclass(frozen=True)
class Referrals:
    """Each figure is per woman."""

    missed: float
    needless: float
    net_benefit: float


@dataclass(frozen=True)
class ReferralComparison:
    held_out: Predictions
    policy: ReferralPolicy

    @cached_property
    def with_adnex(self) -> Predictions:
        """The cases on which the top line's rules can be compared."""
        table = self.held_out
        scored = table[ADNEX].scored if ADNEX in table else np.full(len(table), False)
        return table.take(scored & np.logical_not(table.attributes.get(UNANSWERED, False)))

    @property
    def beats_referring_all(self) -> bool:
        return self.alone.net_benefit > self.everyone.net_benefit

    @property
    def alone(self) -> Referrals:
        """By the candidate's risk and nothing else."""
        return self._counted(self.held_out, self._above(self.held_out, CANDIDATE))

    @property
    def everyone(self) -> Referrals:
        return self._counted(self.held_out, np.full(len(self.held_out), True))

    def under(self, role: TopLineRole) -> Referrals:
        """With the candidate in this role."""
        return self._counted(self.with_adnex, self._referred(self.with_adnex, CANDIDATE, role))

    def supports(self, role: TopLineRole) -> bool:
        """Its net benefit in this role is no lower than ADNEX's, and above referring everyone."""
        table, ours = self.with_adnex, self.under(role).net_benefit
        everyone = self._counted(table, np.full(len(table), True)).net_benefit
        return ours >= self.under(TopLineRole.PANEL_ONLY).net_benefit and ours > everyone

    def today_and_after(self, role: TopLineRole) -> tuple[int, Referrals, Referrals] | None:
        """On how many cases, and with what result. None if ADNEX scores too few."""
        table, active = self.with_adnex, self.policy.active_role
        if table.rarer < FEWEST_TO_COMPARE:
            return None
        if ACTIVE in table and active is not TopLineRole.PANEL_ONLY:
            # Where the active model gives no risk the exam rests on ADNEX, and so does this.
            scored = table.take(table[ACTIVE].scored)
            table = scored if scored.rarer >= FEWEST_TO_COMPARE else table
        today, after = self._referred(table, ACTIVE, active), self._referred(table, CANDIDATE, role)
        return len(table), self._counted(table, today), self._counted(table, after)

    def _referred(self, table: Predictions, id: str, role: TopLineRole) -> Flags:
        referred = self._above(table, ADNEX)
        if id in table and role is TopLineRole.REPLACES_ADNEX:
            referred = np.where(table[id].scored, self._above(table, id), referred)
        elif id in table and role is TopLineRole.HIGHER_OF_TWO:
            referred |= self._above(table, id)
        return np.asarray(referred | table.attributes.get(ORADS_5, False), dtype=bool)

    def _above(self, table: Predictions, id: str) -> Flags:
        risks, policy = table[id].values, self.policy
        if policy.prevalence is not None and id in policy.model_prevalences:
            risks = shift_prior(risks, policy.model_prevalences[id], policy.prevalence)
        return risks >= policy.threshold

    def _counted(self, table: Predictions, referred: Flags) -> Referrals:
        y, threshold = table.outcomes, self.policy.threshold
        prevalence = self.policy.prevalence or float(y.mean())
        found = prevalence * float(referred[y].mean())
        needless = (1 - prevalence) * float(referred[~y].mean())
        return Referrals(
            prevalence - found, needless, found - needless * threshold / (1 - threshold)
        )
