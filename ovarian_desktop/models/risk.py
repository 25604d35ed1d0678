"""A model of the risk of malignancy: an LS-SVM on named inputs, or ADNEX recalibrated."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ovarian_desktop.exam.declaration import Field
from ovarian_desktop.exam.findings import Findings, Needs
from ovarian_desktop.learning.classifier import LSSVM
from ovarian_desktop.learning.intercept import Recalibration
from ovarian_desktop.learning.link import CalibratedPosterior
from ovarian_desktop.learning.priors import expit, prior_shift
from ovarian_desktop.models import inputs as named
from ovarian_desktop.models.card import ModelCard
from ovarian_desktop.models.inputs import STARTS, Array, Input

ADNEX_PREVALENCE = 0.33
"""About that of its development data. It serves only until ADNEX is recalibrated."""


class Risk(NamedTuple):
    """One lesion's posterior probability of malignancy, with its interval."""

    model: "RiskModel"
    """The model that gave it: the companion while CA 125 is pending."""
    risk: float
    low: float
    high: float
    """The limits are NaN if the model gives no interval."""
    out_of_range: tuple[str, ...]

    @property
    def has_interval(self) -> bool:
        return self.model.interval_level is not None


class Equation(NamedTuple):
    """risk = floor + (ceiling − floor) × expit(intercept + coefficients · a row of the design)."""

    intercept: float
    coefficients: Array
    floor: float
    ceiling: float


@dataclass(frozen=True, eq=False)
class RiskModel:
    card: ModelCard
    inputs: tuple[Input, ...]
    """In a hybrid model the last is ADNEX's log-odds, which the LS-SVM corrects."""
    fitted: LSSVM | None
    """None where ADNEX's log-odds are the only input, and are taken as they are."""
    companion: "RiskModel | None" = None
    """The model to use while CA 125 is pending."""
    recalibration: Recalibration | None = None

    @property
    def hybrid(self) -> bool:
        return self.inputs[-1].name in STARTS

    @property
    def prevalence(self) -> float:
        """The share of malignant cases at which its risks hold."""
        fit = self.recalibration or self.fitted
        return fit.prevalence if fit else ADNEX_PREVALENCE

    @property
    def interval_level(self) -> float | None:
        """None for ADNEX and the paper's posterior, which have no interval."""
        posterior = self.fitted and self.fitted.probabilities
        return posterior.level if isinstance(posterior, CalibratedPosterior) else None

    @property
    def equation(self) -> Equation | None:
        """None for an RBF and for the paper's posterior, which have no such equation."""
        intercept, slopes, floor, ceiling = 0.0, np.ones(1), 0.0, 1.0
        if fitted := self.fitted:
            posterior = fitted.probabilities
            if fitted.sigma is not None or not isinstance(posterior, CalibratedPosterior):
                return None
            intercept, slope, *of_adnex = posterior.link.coefficients
            weights = slope * fitted.function.weights * fitted.standardiser.gain
            intercept += slope * fitted.function.bias - weights @ fitted.standardiser.mean
            slopes = np.append(weights, of_adnex)
            if posterior.asymptotes:
                floor, ceiling = posterior.asymptotes.floor, posterior.asymptotes.ceiling
        # Multiplying the odds moves both asymptotes, and leaves a curve of the same form.
        factor = math.exp(self._shift(None))
        below, above = (factor * each + 1 - each for each in (floor, ceiling))
        intercept += math.log(above / below)
        return Equation(intercept, slopes, factor * floor / below, factor * ceiling / above)

    @property
    def parts(self) -> tuple["RiskModel", ...]:
        """The model itself, and then its companion if it has one."""
        return (self, self.companion) if self.companion else (self,)

    def part_for(self, lesion: Findings) -> "RiskModel":
        """The companion while CA 125 is pending, and otherwise the model itself."""
        return self.parts[-1] if lesion.is_empty("ca125") else self

    @property
    def own_fields(self) -> tuple[Field, ...]:
        inputs = {each.name: each for part in self.parts[::-1] for each in part.inputs}
        return named.own_fields(list(inputs.values()))

    def design(self, findings: Sequence[Findings], *, fill: bool = False) -> Array:
        return named.design(self.inputs, findings, fill=fill)

    def probabilities(self, rows: Array, prevalence: float | None = None) -> Array:
        """The risk for each row of a design, or NaN where it has a gap."""
        complete = named.complete(rows)
        risks = np.full(len(rows), np.nan)
        if complete.any():
            X, start = self._split(rows[complete])
            log_odds = self.fitted.log_odds(X, start) if self.fitted else start
            risks[complete] = expit(np.asarray(log_odds) + self._shift(prevalence))
        return risks

    def risks_and_limits(self, rows: Array, prevalence: float | None = None) -> Array:
        """(rows, 3): `probabilities`, and the lower and upper limit of each, or NaN."""
        complete = named.complete(rows)
        figures = np.full((len(rows), 3), np.nan)
        if self.fitted and self.interval_level and complete.any():
            log_odds = self.fitted.log_odds_and_limits(*self._split(rows[complete]))
            figures.T[:, complete] = expit(log_odds + self._shift(prevalence))
        else:
            figures[:, 0] = self.probabilities(rows, prevalence)
        return figures

    def assess(
        self, findings: Sequence[Findings], prevalence: float | None = None
    ) -> list[Risk | Needs]:
        """Each lesion's risk, or what it needs. Nothing is imputed."""
        chosen = list(map(self.part_for, findings))
        results = {
            part: iter(part._assess(_given_to(part, chosen, findings), prevalence))
            for part in self.parts
        }
        return [next(results[part]) for part in chosen]

    def exam_probabilities(self, findings: Sequence[Findings]) -> Array:
        """The risks that `assess` gives, without their intervals; NaN where there is none."""
        chosen, risks = list(map(self.part_for, findings)), np.empty(len(findings))
        for part in self.parts:
            rows = part.design(_given_to(part, chosen, findings))
            risks[[each is part for each in chosen]] = part.probabilities(rows)
        return risks

    def _assess(self, findings: Sequence[Findings], prevalence: float | None) -> list[Risk | Needs]:
        if not findings:
            return []
        rows = self.design(findings)
        complete = named.complete(rows)
        figures = self.risks_and_limits(rows, prevalence)
        beyond = named.out_of_range(self.inputs, rows)
        return [
            Risk(self, risk, low, high, beyond[at])
            if complete[at]
            else named.lacking(self.inputs, findings[at], rows[at].tolist())
            for at, (risk, low, high) in enumerate(figures.tolist())
        ]

    def _shift(self, prevalence: float | None) -> float:
        local = self.recalibration.shift if self.recalibration else 0
        return local + (0 if prevalence is None else prior_shift(self.prevalence, prevalence))

    def _split(self, rows: Array) -> tuple[Array, Array | None]:
        return (rows[:, :-1], rows[:, -1]) if self.hybrid else (rows, None)


def _given_to(
    part: RiskModel, chosen: Sequence[RiskModel], findings: Sequence[Findings]
) -> list[Findings]:
    return [lesion for lesion, each in zip(findings, chosen, strict=True) if each is part]
