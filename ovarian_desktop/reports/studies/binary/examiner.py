"""The model against the examiner's own diagnosis (section 4.7)."""

from collections.abc import Iterator, Sequence
from statistics import fmean

import numpy as np

from ovarian_desktop.evaluation.decisions import at_level, confusion
from ovarian_desktop.reports.document import Block, Notice, Table
from ovarian_desktop.reports.studies.binary import PAPER
from ovarian_desktop.reports.studies.binary.validation import SHORT_HEADINGS, mean_cells
from ovarian_desktop.reports.studies.published import beside
from ovarian_desktop.reports.wording import NONE, decimal
from ovarian_desktop.research.studies.binary.runs import FEATURED, Run
from ovarian_desktop.research.studies.binary.sample import BinarySample

_LEVEL = 0.4


def against_examiner(sample: BinarySample, first: Run, holdouts: Sequence[Run]) -> Iterator[Block]:
    impressions = np.array(
        [case.values.get("impression", "") for case in sample.cohort.cases.findings]
    )
    given, suspected = impressions != "", impressions != "benign"
    has_examiner = given.any()
    if not has_examiner:
        yield Notice(
            "These data hold no examiner's diagnosis (the column impression), so Table 6 has our "
            "figures for the model only."
        )
    parts = {
        "training": ("(a) Training", [(first, first.split.train)]),
        "test": ("(b) Test", [(first, first.split.test)]),
        "holdouts": ("(c) Random splits, mean", [(run, run.split.test) for run in holdouts]),
    }
    ours, theirs = [], []
    for key, (part, sides) in parts.items():
        paper = PAPER["table_6"][key]
        by_model, by_examiner = [], []
        for run, side in sides:
            rows = side[given[side]] if has_examiner else side
            by_model.append(at_level(sample.y[rows], run.table[FEATURED].values[rows], _LEVEL))
            if has_examiner:
                by_examiner.append(confusion(sample.y[rows], suspected[rows]))
        for who, counts, published in (
            (FEATURED, by_model, paper["model"]),
            ("Examiner", by_examiner, paper["expert"]),
            *((name, [], figures) for name, figures in paper.get("others", {}).items()),
        ):
            cells = [NONE] * 6
            if counts:
                cells = [decimal(fmean(each.cases for each in counts), 0), *mean_cells(counts)]
            ours.append((part, who, *cells))
            theirs.append(published)
    table = Table(
        "table-6",
        "Table 6. The model and the examiner",
        ("Cases", "Diagnosis by", "n", *SHORT_HEADINGS),
        ours,
        f"The model decides at level {_LEVEL}. Where there are impressions, both are judged on the "
        "cases that have one, and an uncertain impression counts as malignant. Beside the examiner "
        "stands the paper's expert, its assessor 1. In (a) the model has seen the outcomes.",
        labels=2,
    )
    yield beside(table, SHORT_HEADINGS, theirs)
