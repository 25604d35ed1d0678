"""A model of the tumour types, on named inputs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ovarian_desktop.exam.declaration import Field
from ovarian_desktop.exam.findings import Findings, Needs
from ovarian_desktop.exam.variables import TUMOUR_TYPES
from ovarian_desktop.learning.intercept import Recalibration
from ovarian_desktop.learning.multiclass import Multiclass
from ovarian_desktop.models import inputs as named
from ovarian_desktop.models.card import ModelCard
from ovarian_desktop.models.inputs import Array, Input


class Types(NamedTuple):
    model: "TypeModel"
    probabilities: tuple[float, ...]
    """In the order of the model's `types`."""
    out_of_range: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class TypeModel:
    card: ModelCard
    inputs: tuple[Input, ...]
    fitted: Multiclass
    recalibration: Recalibration | None = None
    """Of the odds of all the malignant types against benign."""

    @cached_property
    def types(self) -> tuple[str, ...]:
        """All four, or the first three if no training case was a metastasis."""
        return tuple(name for name in TUMOUR_TYPES if name in self.fitted.classes)

    @property
    def parts(self) -> tuple["TypeModel", ...]:
        """As `RiskModel.parts`. A model of tumour types has no companion."""
        return (self,)

    def part_for(self, lesion: Findings) -> "TypeModel":
        return self

    @property
    def own_fields(self) -> tuple[Field, ...]:
        return named.own_fields(self.inputs)

    def design(self, findings: Sequence[Findings], *, fill: bool = False) -> Array:
        return named.design(self.inputs, findings, fill=fill)

    def probabilities(self, rows: Array) -> Array:
        """A column for each of `types`, with NaN where a row of the design has a gap."""
        complete = named.complete(rows)
        result = np.full((len(rows), len(self.types)), np.nan)
        if complete.any():
            order = [list(self.fitted.classes).index(name) for name in self.types]
            result[complete] = self.fitted.probabilities(rows[complete])[:, order]
        if self.recalibration:
            result[:, 1:] *= np.exp(self.recalibration.shift)
            result /= result.sum(axis=1, keepdims=True)
        return result

    def exam_probabilities(self, findings: Sequence[Findings]) -> Array:
        return self.probabilities(self.design(findings))

    def assess(self, findings: Sequence[Findings]) -> list[Types | Needs]:
        """Each lesion's probabilities, or what it needs. Nothing is imputed."""
        rows = self.design(findings)
        complete = named.complete(rows).tolist()
        beyond = named.out_of_range(self.inputs, rows)
        return [
            Types(self, tuple(shares), beyond[at])
            if complete[at]
            else named.lacking(self.inputs, findings[at], rows[at].tolist())
            for at, shares in enumerate(self.probabilities(rows).tolist())
        ]
