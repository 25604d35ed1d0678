"""The whole protocol, from a cohort to its report."""

from collections.abc import Iterator

import numpy as np

from ovarian_desktop.evaluation.splits import stratified_holdouts
from ovarian_desktop.exam.fields import label_of
from ovarian_desktop.exam.variables import MODEL1, SYMBOLS
from ovarian_desktop.progress import Progress, portion, silent
from ovarian_desktop.reports.document import Document
from ovarian_desktop.research.studies.binary.data import exploration, homogeneity
from ovarian_desktop.research.studies.binary.examiner import against_examiner
from ovarian_desktop.research.studies.binary.risks import calibration_and_benefit
from ovarian_desktop.research.studies.binary.runs import run_models
from ovarian_desktop.research.studies.binary.sample import (
    FirstSplit,
    Sample,
    first_split,
    sample_of,
)
from ovarian_desktop.research.studies.binary.selection import selection
from ovarian_desktop.research.studies.binary.validation import many_splits, one_split, summary
from ovarian_desktop.research.studies.cohort import StudyCohort, unused


def run_binary_study(
    cohort: StudyCohort, *, seed: int = 0, holdouts: int = 30, progress: Progress = silent
) -> Document:
    sample = sample_of(cohort)
    first = first_split(sample, seed)
    splits = stratified_holdouts(sample.y, sample.cohort.patients, repeats=holdouts, seed=seed)
    run = run_models(sample, first.split)
    chosen = list(selection(sample, run, portion(progress, 0, 0.2)))
    runs = []
    for done, split in enumerate(splits):
        progress(0.2 + 0.8 * done / holdouts, f"Random split {done + 1} of {holdouts}")
        runs.append(run_models(sample, split))

    sections = {
        "Summary": [summary(run, runs, first.by_time)],
        "The data": exploration(sample),
        "Input selection": chosen,
        "Temporal validation" if first.by_time else "One random split": one_split(run),
        "Randomised validation": many_splits(runs),
        "The model and the examiner": against_examiner(sample, run, runs),
        "Calibration and net benefit": calibration_and_benefit(sample, run),
    }
    if first.by_time:
        sections["Homogeneity over time"] = homogeneity(sample, first.split)
    title = "Benign or malignant: Bayesian LS-SVMs by the protocol of Lu et al. (2003)"
    paper = "Artificial Intelligence in Medicine 28, 281–306"
    return sample.cohort.report(title, paper, seed, _shortfalls(sample, first), sections)


def _shortfalls(sample: Sample, first: FirstSplit) -> Iterator[str]:
    yield from unused(SYMBOLS, sample.symbols)
    if lacking := ", ".join(symbol for symbol in MODEL1 if symbol not in sample.symbols):
        yield (
            f"MODEL1 lacks {lacking}, so the models here are not those of the paper's figures "
            "beside them."
        )
    gaps = np.isnan(sample.X).sum(axis=0)
    if counts := [
        f"{symbol} {count:,}"
        for symbol, count in zip(SYMBOLS, gaps, strict=True)
        if count and symbol in sample.symbols
    ]:
        yield (
            "The paper's data had no gaps. Here a gap takes the median of its split's training "
            f"cases, or in the RMI their commonest answer. Gaps by variable: {', '.join(counts)}."
        )
    if sample.lacking_for_rmi == ["metastases"]:
        yield (
            "Most cases do not say whether metastases were seen, so the RMI here counts only its "
            "other four ultrasound features, and may do worse than the full index."
        )
    elif sample.lacking_for_rmi:
        fields = ", ".join(map(label_of, sample.lacking_for_rmi))
        yield f"The RMI is left out, since most cases lack: {fields}."
    if not first.by_time:
        yield (
            f"There is no temporal validation and no homogeneity analysis. {first.why_not_by_time} "
            "Input selection and Tables 2, 3 and 6 use one random split instead, which is the "
            "easier test."
        )
    elif undated := sample.y.size - first.split.train.size - first.split.test.size:
        yield f"Cases without an exam_date are used in the random splits only: {undated:,}."
