"""The whole report, and where the data fell short of the protocol."""

from collections.abc import Iterator

import numpy as np

from ovarian_desktop.evaluation.predictions import Predictions
from ovarian_desktop.exam.fields import label_of
from ovarian_desktop.exam.variables import MODEL1, SYMBOLS
from ovarian_desktop.reports.document import Block, Document, Paragraph
from ovarian_desktop.reports.results import ResultsReport
from ovarian_desktop.reports.studies.binary.data import exploration, homogeneity
from ovarian_desktop.reports.studies.binary.examiner import against_examiner
from ovarian_desktop.reports.studies.binary.selection import selection
from ovarian_desktop.reports.studies.binary.validation import many_splits, one_split, summary
from ovarian_desktop.reports.studies.cohort import study_document, unused
from ovarian_desktop.research.studies.binary.runs import CALIBRATED, FEATURED
from ovarian_desktop.research.studies.binary.study import BinaryStudy


def binary_report(study: BinaryStudy) -> Document:
    sample, run, runs = study.sample, study.first, study.holdouts
    by_time = not study.why_not_temporal
    sections = {
        "Summary": [summary(run, runs, by_time)],
        "The data": exploration(sample),
        "Input selection": selection(study),
        "Temporal validation" if by_time else "One random split": one_split(run),
        "Randomised validation": many_splits(runs),
        "The model and the examiner": against_examiner(sample, run, runs),
        "Calibration and net benefit": _calibration_and_benefit(study.risks),
    }
    if by_time:
        sections["Homogeneity over time"] = homogeneity(sample, run.split)
    title = "Benign or malignant: Bayesian LS-SVMs by the protocol of Lu et al. (2003)"
    paper = "Artificial Intelligence in Medicine 28, 281–306"
    return study_document(sample.cohort, title, paper, _shortfalls(study), sections)


def _calibration_and_benefit(risks: Predictions) -> Iterator[Block]:
    yield Paragraph(
        "The paper reports neither. These are risks for the test cases of Table 2, at the "
        "training cases' share of cancers instead of the adjusted prior. The calibrated model has "
        "the posterior that patients get in place of the paper's: a logistic link on its "
        "leave-one-out outputs, which never falls as CA 125 rises."
    )
    drawn = ResultsReport(risks.only((FEATURED, CALIBRATED, "Logistic 1")))
    yield ResultsReport(risks).calibration_table()
    yield from (drawn.calibration_figure(), drawn.decision_figure())


def _shortfalls(study: BinaryStudy) -> Iterator[str]:
    sample, first = study.sample, study.first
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
    if study.why_not_temporal:
        yield (
            f"There is no temporal validation and no homogeneity analysis. "
            f"{study.why_not_temporal} Input selection and Tables 2, 3 and 6 use one random split "
            "instead, which is the easier test."
        )
    elif undated := sample.y.size - first.split.train.size - first.split.test.size:
        yield f"Cases without an exam_date are used in the random splits only: {undated:,}."
