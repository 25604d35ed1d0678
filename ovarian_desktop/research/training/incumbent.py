"""A finished model as a rival, and which cases it has seen: its risks for those flatter it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ovarian_desktop.evaluation.cases import Flags, Floats
from ovarian_desktop.evaluation.splits import Split
from ovarian_desktop.exam.duplicates import among_digests, input_digests
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.variables import CA125
from ovarian_desktop.models.file import Model
from ovarian_desktop.progress import Progress, portion
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.training.cases import Cases, rarer
from ovarian_desktop.research.training.comparison import ACTIVE, FEWEST_TO_COMPARE, Rival
from ovarian_desktop.research.training.fitting import fit_recipe
from ovarian_desktop.research.training.inputs import gaps_in
from ovarian_desktop.research.training.recipe import Recipe
from ovarian_desktop.research.training.scoring import risks_of
from ovarian_desktop.research.training.validation import tested


@dataclass(frozen=True)
class Incumbent:
    """The active model."""

    id: int
    model: Model
    recipe: Recipe
    offered: tuple[str, ...]
    """The inputs that its recipe had to work with."""
    has_seen: Callable[[Sequence[Findings]], list[bool]]
    """For each row, whether by the record it was trained on that patient."""


def as_rival(
    incumbent: Incumbent,
    cases: Cases,
    splits: Sequence[Split],
    with_ca125: bool,
    progress: Progress,
) -> Rival:
    """On the cases that are new to it, or if those are few, its recipe refitted in each fold."""
    held_out = cases.take(tested(splits))
    model = incumbent.model if with_ca125 else incumbent.model.parts[-1]
    if not with_ca125 and any(each.name == CA125 for each in model.inputs):
        return Rival(ACTIVE, np.full(len(held_out), np.nan), "The active model needs CA 125.")

    risks = risks_of(model.exam_probabilities(held_out.findings))
    scored = ~np.isnan(risks)
    known = np.array(incumbent.has_seen(held_out.findings))
    seen = scored & (known | trained_on(incumbent.model, held_out.findings))
    notes = []
    if lacking := (~scored).sum():
        notes.append(f"{lacking:,} of the {risks.size:,} cases lack an input of the active model.")
    if seen.any():
        notes.append(f"The active model was trained on {seen.sum():,} of these cases.")
        new = held_out.malignant[scored & ~seen]
        # A handful of new cases could hide any loss, where the refit compares on all of them.
        if new.size >= scored.sum() / 4 and rarer(new) >= FEWEST_TO_COMPARE:
            risks[seen] = np.nan
            notes.append("It is compared on the others alone.")
        else:
            try:
                risks = _refitted(incumbent, cases, splits, with_ca125, progress)
                notes.append("Its recipe stands in for it, fitted afresh in the same folds.")
            except Refusal:
                risks[:] = np.nan
                notes.append("Its recipe cannot be refitted.")
    return Rival(ACTIVE, risks, " ".join(notes))


def _refitted(
    incumbent: Incumbent,
    cases: Cases,
    splits: Sequence[Split],
    with_ca125: bool,
    progress: Progress,
) -> Floats:
    names = [name for name in incumbent.offered if with_ca125 or name != CA125]
    able = ~gaps_in(cases, CA125) | (CA125 not in names)
    risks = []
    for done, split in enumerate(splits):
        step = portion(progress, done / len(splits), (done + 1) / len(splits))
        teachers = cases.take(split.train[able[split.train]])
        model = fit_recipe(teachers.findings, names, incumbent.recipe, step)
        risks.append(risks_of(model.exam_probabilities(cases.take(split.test).findings)))
    return np.concatenate(risks)


def fingerprints(model: Model, findings: Sequence[Findings]) -> list[str]:
    return input_digests(findings, [each.name for each in model.inputs])


def trained_on(model: Model, findings: Sequence[Findings]) -> Flags:
    """Which rows the model or its companion was fitted to."""
    seen = among_digests(findings, [each.name for each in model.inputs], model.card.fingerprints)
    return seen | trained_on(model.parts[1], findings) if model.parts[1:] else seen
