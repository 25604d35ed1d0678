"""A recipe's risks for cases that it was not fitted to."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from ovarian_desktop.evaluation.cases import Floats, Rows
from ovarian_desktop.evaluation.discrimination import auc
from ovarian_desktop.evaluation.predictions import FEWEST_TO_COMPARE
from ovarian_desktop.evaluation.splits import Split, repeated_folds, temporal_split
from ovarian_desktop.exam.duplicates import linked, near_twins, twins
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.variables import matrix
from ovarian_desktop.learning.logistic import fit_logistic
from ovarian_desktop.learning.threads import side_by_side
from ovarian_desktop.models.file import Model
from ovarian_desktop.progress import Progress
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.training.cases import Cases, rarer
from ovarian_desktop.research.training.recipe import Recipe
from ovarian_desktop.research.training.scoring import risks_of

Fit = Callable[[Sequence[Findings], Progress], Model]

FOLDS = 5
_LIKELY_COPIES = 0.25
"""Keeping two women in one fold by mistake does no harm, so it takes little evidence."""


@dataclass(frozen=True)
class CrossValidation:
    method: str
    fit: Fit
    splits: Sequence[Split]
    """Of the one repeat that every figure comes from."""
    probabilities: Floats
    """In the order of `tested(splits)`."""
    repeat_aucs: Sequence[float]
    models: Sequence[Model]
    """Of the folds of every repeat."""
    reported: Sequence[Model]
    """Those of `splits`."""


def cross_validate(
    cases: Cases,
    names: Sequence[str],
    recipe: Recipe,
    fit: Fit,
    progress: Progress,
    *,
    repeated: bool = True,
) -> CrossValidation:
    """Of several repeats the one with the median AUC is kept, so that all figures agree."""
    method, repeats = _splits(cases, names, recipe, repeated)

    def held_out(split: Split, step: Progress) -> tuple[Model, Floats]:
        model = fit(cases.take(split.train).findings, step)
        return model, model.probabilities(model.design(cases.take(split.test).findings, fill=True))

    every, folds = list(chain(*repeats)), len(repeats[0])
    done = side_by_side(held_out, every, progress, "Validating: fold", cases=len(every[0].train))
    models, risks = zip(*done, strict=True)
    results = [np.concatenate(risks[at : at + folds]) for at in range(0, len(every), folds)]
    areas = [
        auc(cases.malignant[tested(splits)], risks_of(probabilities))
        for splits, probabilities in zip(repeats, results, strict=True)
    ]
    median = int(np.argsort(areas, kind="stable")[len(areas) // 2])
    splits = repeats[median]
    reported = models[median * folds :][:folds]
    return CrossValidation(method, fit, splits, results[median], areas, models, reported)


def logistic_risks(cases: Cases, validation: CrossValidation) -> Floats:
    """With the candidate's inputs, transforms and medians in each fold, and any ADNEX log-odds."""
    risks = []
    for split, model in zip(validation.splits, validation.reported, strict=True):
        X = model.design(cases.findings, fill=True)
        fitted = fit_logistic(X[split.train], cases.malignant[split.train])
        risks.append(fitted.probability(X[split.test]))
    return np.concatenate(risks)


def tested(splits: Sequence[Split]) -> Rows:
    return np.concatenate([split.test for split in splits])


def _kept_together(cases: Cases, names: Sequence[str]) -> list[Hashable]:
    """A copied row with a new number or note is still a copy to a model that reads neither."""
    rows = [
        {name: value for name, value in zip(names, row, strict=True) if not math.isnan(value)}
        for row in matrix(cases.findings, names).tolist()
    ]
    # Through patients with several rows, chance matches could chain most of a file into one group.
    sizes = Counter(cases.patients)
    groups = (
        [row for row in group if sizes[cases.patients[row]] == 1]
        for group in (*twins(rows, _LIKELY_COPIES), *near_twins(rows, _LIKELY_COPIES))
    )
    return linked(cases.patients, filter(None, groups))


def _splits(
    cases: Cases, names: Sequence[str], recipe: Recipe, repeated: bool
) -> tuple[str, list[list[Split]]]:
    outcomes = [lesion.values["outcome"] for lesion in cases.findings]
    labels = outcomes if recipe.four_classes else cases.malignant
    if recipe.validation == "repeated":
        # The more cases, the less the figures depend on how they were dealt into folds.
        repeats = 5 if len(cases) <= 250 else 3 if len(cases) <= 600 else 1
        repeats = repeats if repeated else 1
        method = f"{repeats} × {FOLDS}-fold cross-validation".removeprefix("1 × ")
        patients = _kept_together(cases, names)
        return method, repeated_folds(labels, patients, folds=FOLDS, repeats=repeats)
    dates = np.array([each.values.get("exam_date") for each in cases.findings], "datetime64[D]")
    if undated := np.isnat(dates).sum():
        raise Refusal(f"Temporal validation needs exam dates, and {undated:,} cases have none.")
    if dates.min() == dates.max():
        raise Refusal("Temporal validation needs exams of different dates.")
    split = temporal_split(labels, dates, cases.patients)
    if rarer(cases.malignant[split.test]) < FEWEST_TO_COMPARE:
        raise Refusal(
            f"Temporal validation needs {FEWEST_TO_COMPARE} benign and {FEWEST_TO_COMPARE} "
            "malignant cases among the later exams. Use repeated cross-validation."
        )
    return f"temporal validation, trained on exams up to {dates[split.train].max()}", [[split]]
