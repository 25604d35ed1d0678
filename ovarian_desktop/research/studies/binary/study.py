"""The whole protocol, from a cohort to its results."""

from collections.abc import Sequence
from dataclasses import dataclass

from ovarian_desktop.evaluation.predictions import Predictions
from ovarian_desktop.evaluation.splits import stratified_holdouts
from ovarian_desktop.learning.threads import side_by_side
from ovarian_desktop.progress import Progress, portion, silent
from ovarian_desktop.research.studies.binary.runs import Run, held_out_risks, run_models
from ovarian_desktop.research.studies.binary.sample import BinarySample, first_split, sample_of
from ovarian_desktop.research.studies.binary.selection import InputSets, select_inputs
from ovarian_desktop.research.studies.cohort import StudyCohort


@dataclass(frozen=True)
class BinaryStudy:
    sample: BinarySample
    first: Run
    """The split of Tables 2, 3 and 6."""
    why_not_temporal: str
    """The refusal of the split by time, if `first` is a random split instead."""
    input_sets: InputSets
    holdouts: Sequence[Run]
    risks: Predictions


def run_binary_study(
    cohort: StudyCohort, *, holdouts: int = 30, progress: Progress = silent
) -> BinaryStudy:
    sample = sample_of(cohort)
    split, refusal = first_split(sample)
    patients = sample.cohort.cases.patients
    splits = stratified_holdouts(sample.y, patients, repeats=holdouts, seed=cohort.seed)
    first = run_models(sample, split)
    input_sets = select_inputs(sample, split, portion(progress, 0, 0.2))
    step = portion(progress, 0.2, 1)
    runs = side_by_side(lambda each, _: run_models(sample, each), splits, step, "Random split")
    return BinaryStudy(sample, first, refusal, input_sets, runs, held_out_risks(sample, first))
