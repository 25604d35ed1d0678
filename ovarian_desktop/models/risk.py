"""A model of the risk of malignancy: an LS-SVM on named inputs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ovarian_desktop.exam.declaration import Field
from ovarian_desktop.exam.findings import Findings, Needs
from ovarian_desktop.learning.lssvm import LSSVM
from ovarian_desktop.models import inputs as named
from ovarian_desktop.models.card import Card
from ovarian_desktop.models.inputs import STARTS, Array, Input


class Risk(NamedTuple):
    """One lesion's posterior probability of malignancy, with its interval."""

    model: "RiskModel"
    """The model that gave it: the companion while CA 125 is pending."""
    risk: float
    low: float
    high: float
    """The limits are NaN under the paper's posterior, which has no interval."""
    out_of_range: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class RiskModel:
    card: Card
    inputs: tuple[Input, ...]
    """In a hybrid model the last is ADNEX's log-odds, which the LS-SVM corrects."""
    fitted: LSSVM
    companion: "RiskModel | None" = None
    """The model to use while CA 125 is pending."""

    @property
    def hybrid(self) -> bool:
        return self.inputs[-1].name in STARTS

    @property
    def prevalence(self) -> float:
        """The share of the training cases that were malignant."""
        return self.fitted.prevalence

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
            risks[complete] = self.fitted.probability(X, prevalence, start)
        return risks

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
        figures = np.full((len(rows), 3), np.nan)
        if complete.any():
            X, start = self._split(rows[complete])
            if self.fitted.posterior == "calibrated":
                figures.T[:, complete] = self.fitted.probability_and_interval(X, prevalence, start)
            else:
                figures[complete, 0] = self.fitted.probability(X, prevalence, start)
        beyond = named.out_of_range(self.inputs, rows)
        return [
            Risk(self, risk, low, high, beyond[at])
            if complete[at]
            else named.lacking(self.inputs, findings[at], rows[at].tolist())
            for at, (risk, low, high) in enumerate(figures.tolist())
        ]

    def _split(self, rows: Array) -> tuple[Array, Array | None]:
        return (rows[:, :-1], rows[:, -1]) if self.hybrid else (rows, None)


def _given_to(
    part: RiskModel, chosen: Sequence[RiskModel], findings: Sequence[Findings]
) -> list[Findings]:
    return [lesion for lesion, each in zip(findings, chosen, strict=True) if each is part]
