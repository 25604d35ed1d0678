"""What a model must show on held-out cases before it is activated, and before it guides care."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from ovarian_desktop.evaluation.calibration import Calibration, calibration
from ovarian_desktop.evaluation.discrimination import AUC, auc_estimate
from ovarian_desktop.evaluation.intervals import Estimate, wald
from ovarian_desktop.evaluation.predictions import AucComparison, Predictions
from ovarian_desktop.exam.variables import TUMOUR_TYPES
from ovarian_desktop.models.card import JointValidation, TopLineRole
from ovarian_desktop.research.training.cases import Cases
from ovarian_desktop.research.training.diagnostics import reversed_outcomes
from ovarian_desktop.research.training.plausibility import (
    ImplausibleField,
    implausible_fields,
    known_signs,
)
from ovarian_desktop.research.training.scoring import MOST_FALLING
from ovarian_desktop.research.training.top_line import (
    ACTIVE,
    ADNEX,
    CANDIDATE,
    ReferralComparison,
    ReferralPolicy,
)

FEWEST_TO_TRAIN = 50
FEWEST_TO_ADOPT = 20
FEWEST_OF_A_TYPE = 20
LOWEST_AUC_LIMIT = 0.80
SLOPES = (0.8, 1.25)

Criterion = Literal[
    "real-patients",
    "posterior",
    "sample-size",
    "outcome-direction",
    "plausible-inputs",
    "new-patients",
    "across-centres",
    "miscalibration",
    "held-out-gain",
    "discrimination",
    "calibration",
    "adnex",
    "active",
    "risk-direction",
]
TopLineReason = Literal[
    "tumour-types", "refer-all", "too-few", "clearly-better", "no-lower", "lower", "adds-nothing"
]

_OF_THE_RANKING: tuple[Criterion, ...] = (
    "posterior", "discrimination", "calibration", "adnex", "risk-direction",
)  # fmt: skip
"""A new intercept changes none of these, so they are not asked of ADNEX itself."""
_OF_ALL_CENTRES: tuple[Criterion, ...] = ("sample-size", "discrimination")
"""One small site cannot show these. For a model that it helped to train, all the sites do."""


def outcome_counts(cases: Cases, *, by_type: bool = False) -> dict[str, int]:
    """Identical rows count once. Metastases count as a type only if there are any."""
    rows = (lesion for at, lesion in enumerate(cases.findings) if at not in cases.copies)
    found = Counter(lesion.values["outcome"] for lesion in rows)
    if by_type:
        return {name: found[name] for name in TUMOUR_TYPES if found[name] or name != "metastatic"}
    return {"benign": found.pop("benign", 0), "malignant": found.total()}


@dataclass(frozen=True)
class SampleSummary:
    """What the checks ask about the cases. It holds no row, so other sites' totals can fill it."""

    cases: int
    simulated: int
    counts: Mapping[str, int]
    """By outcome, with copies counted once."""
    reversed_outcomes: Mapping[str, AUC] = field(default_factory=dict)
    has_known_signs: bool = True
    implausible: Sequence[ImplausibleField] = ()

    @classmethod
    def of(cls, cases: Cases, fields: Collection[str], by_type: bool = False) -> "SampleSummary":
        """`fields` are those that the model, or ADNEX beside it, reads."""
        return cls(
            len(cases),
            cases.simulated,
            outcome_counts(cases, by_type=by_type),
            reversed_outcomes(cases),
            known_signs(cases) is not None,
            [each for each in implausible_fields(cases) if each.field in fields],
        )


@dataclass(frozen=True)
class ActivationChecks:
    held_out: Predictions
    """With the model as `CANDIDATE`, and where they can be had, `ADNEX` and `ACTIVE`."""
    sample: SampleSummary
    falling: float | None
    """The share of cases whose risk a sign of malignancy lowers, if any such sign is an input."""
    policy: ReferralPolicy = field(default_factory=ReferralPolicy)
    fewest: int = FEWEST_TO_TRAIN
    """Of each outcome."""
    calibrated_posterior: bool = True
    demonstration: bool = False
    """The model was trained on simulated patients, whatever these cases are."""
    original: str | None = None
    """For a recalibration, the id of the model as it was."""
    new_patients: bool | None = None
    """For a model file, whether these cases seem to be other than its training cases."""
    may_replace: bool = True
    """False if ADNEX lacked a CA 125 here that it would have beside this model in an exam."""
    joint: JointValidation | None = None
    """For a joint model, how it did across its centres."""
    took_part: bool = False
    """This clinic is one of them, and `held_out` is by the model of the others."""

    @cached_property
    def auc(self) -> AUC:
        return auc_estimate(*self.held_out.pair(CANDIDATE))

    @cached_property
    def calibration(self) -> Calibration:
        return calibration(*self.held_out.pair(CANDIDATE))

    @cached_property
    def original_intercept(self) -> Estimate | None:
        return calibration(*self.held_out.pair(self.original)).intercept if self.original else None

    @cached_property
    def referrals(self) -> ReferralComparison:
        return ReferralComparison(self.held_out, self.policy)

    @cached_property
    def comparisons(self) -> dict[str, AucComparison]:
        return self.held_out.comparisons(CANDIDATE)

    def log_loss_gain(self, other: str) -> Estimate:
        """How much lower the candidate's log loss is than another's, on the same cases."""
        table = self.referrals.with_adnex if other == ADNEX else self.held_out
        both = table.complete(CANDIDATE, other)
        ours, theirs = (
            -np.log(np.where(both.outcomes, risks, 1 - risks).clip(1e-12))
            for risks in (both[CANDIDATE].values, both[other].values)
        )
        gains = theirs - ours
        return wald(float(gains.mean()), float(gains.std(ddof=1) / np.sqrt(gains.size)))

    @cached_property
    def results(self) -> dict[Criterion, bool | None]:
        """Of the checks that apply. None where the data do not allow one: that is no obstacle."""
        sample, slope = self.sample, self.calibration.slope
        results: dict[Criterion, bool | None] = {
            "real-patients": not (sample.simulated or self.demonstration),
            "posterior": self.calibrated_posterior,
            "sample-size": min(sample.counts.values()) >= self.fewest,
            "outcome-direction": not sample.reversed_outcomes if sample.has_known_signs else None,
            "plausible-inputs": not sample.implausible,
        }
        if self.new_patients is not None:
            results["new-patients"] = self.new_patients
        if self.joint:
            results["across-centres"] = not self.joint.failed
        if self.original and self.original_intercept:
            results["miscalibration"] = excludes_zero(self.original_intercept)
            results["held-out-gain"] = self.log_loss_gain(self.original).value > 0
        results |= {
            "discrimination": discriminates(self.auc),
            "calibration": is_calibrated(slope),
            "adnex": self._no_worse_than(ADNEX),
            "active": self._no_worse_than(ACTIVE),
            "risk-direction": None if self.falling is None else self.falling <= MOST_FALLING,
        }
        skipped = _OF_THE_RANKING if self.original == ADNEX else ()
        skipped += _OF_ALL_CENTRES if self.joint and self.took_part else ()
        return {each: passed for each, passed in results.items() if each not in skipped}

    @property
    def failed(self) -> list[Criterion]:
        return [criterion for criterion, passed in self.results.items() if passed is False]

    @property
    def role(self) -> TopLineRole:
        """The way in which the held-out cases support its counting in the top line."""
        roles = {
            "clearly-better": TopLineRole.REPLACES_ADNEX,
            "no-lower": TopLineRole.HIGHER_OF_TWO,
        }
        return roles.get(self.role_reason, TopLineRole.PANEL_ONLY)

    @cached_property
    def role_reason(self) -> TopLineReason:
        referrals = self.referrals
        if self.held_out[CANDIDATE].classes:
            return "tumour-types"
        if not referrals.beats_referring_all:
            return "refer-all"
        table = referrals.with_adnex
        if table.rarer < self.fewest:
            return "too-few"
        if (
            self.may_replace
            and self._clearly_better
            and referrals.supports(TopLineRole.REPLACES_ADNEX)
        ):
            return "clearly-better"
        if not referrals.supports(TopLineRole.HIGHER_OF_TWO):
            return "lower"
        higher = (table[CANDIDATE].values > table[ADNEX].values).any()
        return "no-lower" if higher else "adds-nothing"

    @property
    def _clearly_better(self) -> bool:
        """A lower log loss than ADNEX's, and a significant gain in it, AUC or calibration."""
        gain = self.log_loss_gain(ADNEX)
        areas = self.referrals.with_adnex.comparison(CANDIDATE, ADNEX)
        if self.original == ADNEX:
            return gain.value > 0 and bool(self.results["miscalibration"])
        return gain.value > 0 and (gain.low > 0 or bool(areas and areas.verdict == "better"))

    def _no_worse_than(self, other: str) -> bool | None:
        found = self.comparisons.get(other)
        return found.verdict != "worse" if found else None


def discriminates(area: Estimate) -> bool:
    return area.low >= LOWEST_AUC_LIMIT


def is_calibrated(slope: Estimate | None) -> bool | None:
    return slope.high >= SLOPES[0] and slope.low <= SLOPES[1] if slope else None


def excludes_zero(estimate: Estimate) -> bool:
    return not estimate.low <= 0 <= estimate.high
