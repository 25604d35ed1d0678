"""The whole protocol, from a cohort to its results."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from ovarian_desktop.evaluation.predictions import Predictions, Predictor
from ovarian_desktop.exam.variables import PAIR_INPUTS
from ovarian_desktop.learning.gaps import fill_gaps
from ovarian_desktop.learning.multiclass import fit_multiclass
from ovarian_desktop.progress import Progress, portion, silent
from ovarian_desktop.research.studies.cohort import StudyCohort
from ovarian_desktop.research.studies.multiclass.sample import (
    Columns,
    MulticlassSample,
    Pair,
    sample_of,
)
from ovarian_desktop.research.studies.multiclass.selection import PairwiseSelection, select

_CLASSIFIERS = {
    "LSSVM-PC": partial(fit_multiclass, method="lssvm-pc", prune=True, posterior="paper"),
    "KLR-PC": partial(fit_multiclass, method="klr-pc"),
    "MKLR": partial(fit_multiclass, method="mklr"),
    "LSSVM-PC, calibrated": partial(fit_multiclass, method="lssvm-pc", prune=True),
}


@dataclass(frozen=True)
class MulticlassStudy:
    sample: MulticlassSample
    selection: PairwiseSelection
    test: Mapping[str, Predictions]
    """Each tumour type against the rest, on the test cases."""
    with_paper_inputs: Mapping[str, Predictions] | None
    """The same, unless the data lack one of those inputs."""


def run_multiclass_study(
    cohort: StudyCohort, *, runs: int = 20, progress: Progress = silent
) -> MulticlassStudy:
    """`runs` is how often five-fold cross-validation is repeated."""
    sample = sample_of(cohort)
    selection = select(sample, runs, portion(progress, 0, 0.97))
    progress(0.97, "Fitting the classifiers")
    ours = _predict(sample, {pair: each.columns for pair, each in selection.choices.items()})
    if sample.lacking_paper_inputs:
        return MulticlassStudy(sample, selection, ours, None)
    theirs = {pair: tuple(map(sample.names.index, PAIR_INPUTS[pair])) for pair in sample.pairs}
    return MulticlassStudy(sample, selection, ours, _predict(sample, theirs))


def _predict(sample: MulticlassSample, inputs: Mapping[Pair, Columns]) -> dict[str, Predictions]:
    train, test = sample.split.train, sample.split.test
    X, new = fill_gaps(sample.X[train], sample.X[test])
    predictors: dict[str, list[Predictor]] = {kind: [] for kind in sample.types}
    for id, fit in _CLASSIFIERS.items():
        model = fit(X, sample.labels[train], inputs=inputs)
        for kind, column in zip(model.classes, model.probabilities(new).T, strict=True):
            predictors[kind].append(Predictor(id, column))
    return {kind: Predictions(sample.labels[test] == kind, predictors[kind]) for kind in predictors}
