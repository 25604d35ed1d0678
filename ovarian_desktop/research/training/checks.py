"""What a model must show before it is activated, and before it joins the exam's top line."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from ovarian_desktop.evaluation.discrimination import AUC, auc_estimate
from ovarian_desktop.evaluation.intervals import Estimate
from ovarian_desktop.evaluation.predictions import Predictions
from ovarian_desktop.exam.variables import TUMOUR_TYPES
from ovarian_desktop.research.training.cases import Cases, rarer
from ovarian_desktop.research.training.diagnostics import known_signs, reversed_outcomes
from ovarian_desktop.research.training.scoring import MOST_FALLING

CANDIDATE, ACTIVE, LOGISTIC, ADNEX = "candidate", "active", "logistic", "adnex"
"""Ids in the table of held-out predictions."""

FEWEST_OF_TWO = 50
FEWEST_OF_FOUR = 20
LOWEST_AUC_LIMIT = 0.80
SLOPES = (0.8, 1.25)

Criterion = Literal[
    "real-patients",
    "posterior",
    "sample-size",
    "outcome-direction",
    "discrimination",
    "calibration",
    "adnex",
    "active",
    "risk-direction",
]


@dataclass(frozen=True)
class SampleSummary:
    """What the checks ask about the cases. It holds no row, so other sites' totals can fill it."""

    cases: int
    simulated: int
    counts: Mapping[str, int]
    """By outcome, with copies counted once."""
    reversed_outcomes: Mapping[str, AUC]
    has_known_signs: bool

    @classmethod
    def of(cls, cases: Cases, four_classes: bool = False) -> "SampleSummary":
        rows = (lesion for at, lesion in enumerate(cases.findings) if at not in cases.copies)
        found = Counter(lesion.values["outcome"] for lesion in rows)
        if four_classes:
            counts = {name: found[name] for name in TUMOUR_TYPES}
        else:
            counts = {"benign": found.pop("benign", 0), "malignant": found.total()}
        signs = bool(known_signs(cases))
        return cls(len(cases), cases.simulated, counts, reversed_outcomes(cases), signs)


@dataclass(frozen=True)
class ActivationChecks:
    held_out: Predictions
    """With the model as `CANDIDATE`, and where they can be had, `ADNEX` and `ACTIVE`."""
    sample: SampleSummary
    falling: float | None
    """The share of cases whose risk a sign of malignancy lowers, if any such sign is an input."""
    calibrated_posterior: bool = True

    @property
    def four_classes(self) -> bool:
        return bool(self.held_out[CANDIDATE].classes)

    @property
    def fewest(self) -> int:
        return FEWEST_OF_FOUR if self.four_classes else FEWEST_OF_TWO

    @cached_property
    def auc(self) -> AUC:
        return auc_estimate(*self.held_out.pair(CANDIDATE))

    @cached_property
    def slope(self) -> Estimate | None:
        fitted = self.held_out.calibration(CANDIDATE)
        return fitted.slope if fitted else None

    @cached_property
    def results(self) -> dict[Criterion, bool | None]:
        """None where the data do not allow a check, which is then no obstacle."""
        sample, slope = self.sample, self.slope
        verdicts = {id: each.verdict for id, each in self.held_out.comparisons(CANDIDATE).items()}
        return {
            "real-patients": not sample.simulated,
            "posterior": self.calibrated_posterior,
            "sample-size": min(sample.counts.values()) >= self.fewest,
            "outcome-direction": not sample.reversed_outcomes if sample.has_known_signs else None,
            "discrimination": self.auc.low >= LOWEST_AUC_LIMIT,
            "calibration": slope.high >= SLOPES[0] and slope.low <= SLOPES[1] if slope else None,
            "adnex": verdicts[ADNEX] != "worse" if ADNEX in verdicts else None,
            "active": verdicts[ACTIVE] != "worse" if ACTIVE in verdicts else None,
            "risk-direction": None if self.falling is None else self.falling <= MOST_FALLING,
        }

    @property
    def failed(self) -> list[Criterion]:
        return [criterion for criterion, passed in self.results.items() if passed is False]

    @property
    def matches_adnex(self) -> bool | None:
        """None without enough cases: a test that finds no difference among few shows nothing."""
        found = self.held_out.comparison(CANDIDATE, ADNEX)
        if self.four_classes or found is None or rarer(found.outcomes) < FEWEST_OF_TWO:
            return None
        return found.difference.value >= 0
