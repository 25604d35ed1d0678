"""The active model as a comparator. Its risks for cases that it was trained on would flatter it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ovarian_desktop.evaluation.cases import Floats
from ovarian_desktop.evaluation.predictions import FEWEST_TO_COMPARE
from ovarian_desktop.evaluation.splits import Split
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.variables import CA125
from ovarian_desktop.models.file import Model
from ovarian_desktop.models.recalibration import recalibrate
from ovarian_desktop.models.risk import RiskModel
from ovarian_desktop.progress import Progress, portion
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.training.cases import Cases, rarer
from ovarian_desktop.research.training.cross_validation import tested
from ovarian_desktop.research.training.fitting import fit_recipe
from ovarian_desktop.research.training.inputs import gaps_in
from ovarian_desktop.research.training.recipe import Recipe
from ovarian_desktop.research.training.scoring import risks_of, uses_ca125

Basis = Literal["all-cases", "new-cases", "refitted", "not-refitted", "needs-ca125"]


@dataclass(frozen=True)
class ActiveRisks:
    risks: Floats
    basis: Basis
    lacking: int = 0
    """How many cases lack one of its inputs."""
    seen: int = 0
    """How many it was trained on."""


@dataclass(frozen=True)
class ActiveModel:
    id: int
    model: Model
    recipe: Recipe | None
    """None for ADNEX recalibrated, and for a model file."""
    offered: tuple[str, ...]
    """The inputs that its recipe had to work with."""
    has_seen: Callable[[Sequence[Findings]], list[bool]]
    """For each row, whether by the record it was trained on that patient."""

    def part(self, with_ca125: bool) -> Model:
        return self.model.parts[0 if with_ca125 else -1]

    def held_out(
        self, cases: Cases, splits: Sequence[Split], with_ca125: bool, progress: Progress
    ) -> ActiveRisks:
        """On the cases that are new to it. If those are few, its recipe is refitted instead."""
        test = cases.take(tested(splits))
        model, none = self.part(with_ca125), np.full(len(test), np.nan)
        if not with_ca125 and uses_ca125(model):
            return ActiveRisks(none, "needs-ca125")
        risks = risks_of(model.exam_probabilities(test.findings))
        scored = ~np.isnan(risks)
        seen = scored & np.array(self.has_seen(test.findings))
        counts, new = (int((~scored).sum()), int(seen.sum())), test.malignant[scored & ~seen]
        if not seen.any():
            return ActiveRisks(risks, "all-cases", *counts)
        # A handful of new cases could hide any loss, where the refit compares on all of them.
        if new.size >= scored.sum() / 4 and rarer(new) >= FEWEST_TO_COMPARE:
            return ActiveRisks(np.where(seen, np.nan, risks), "new-cases", *counts)
        try:
            return ActiveRisks(
                self._refit(cases, splits, with_ca125, progress), "refitted", *counts
            )
        except Refusal:
            return ActiveRisks(none, "not-refitted", *counts)

    def _refit(
        self, cases: Cases, splits: Sequence[Split], with_ca125: bool, progress: Progress
    ) -> Floats:
        names = [name for name in self.offered if with_ca125 or name != CA125]
        eligible = ~gaps_in(cases, CA125) | (CA125 not in names)
        risks = []
        for done, split in enumerate(splits):
            step = portion(progress, done / len(splits), (done + 1) / len(splits))
            training = cases.take(split.train[eligible[split.train]]).findings
            if self.recipe:
                model = fit_recipe(training, names, self.recipe, step)
            elif (part := self.part(with_ca125)).recalibration:
                model = recalibrated_part(part, training)
            else:
                raise Refusal("A model file comes without its recipe.")
            risks.append(risks_of(model.exam_probabilities(cases.take(split.test).findings)))
        return np.concatenate(risks)


def recalibrated_part(part: Model, findings: Sequence[Findings]) -> Model:
    if isinstance(part, RiskModel):
        return recalibrate(replace(part, companion=None), findings)
    return recalibrate(part, findings)
