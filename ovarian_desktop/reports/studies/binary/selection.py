"""The report on input selection (section 4.2)."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ovarian_desktop.evaluation.discrimination import compare_aucs
from ovarian_desktop.exam.variables import MODEL1
from ovarian_desktop.learning.evidence_selection import (
    ForwardSelection,
    reading,
    two_log_bayes_factor,
)
from ovarian_desktop.reports.charts import LineChart
from ovarian_desktop.reports.document import Block, Figure, Paragraph, Table
from ovarian_desktop.reports.studies.binary import PAPER
from ovarian_desktop.reports.studies.published import beside
from ovarian_desktop.reports.wording import NONE, decimal, decimal_interval, p_value
from ovarian_desktop.research.studies.binary.runs import (
    KERNEL_NAMES,
)
from ovarian_desktop.research.studies.binary.selection import MODEL0, InputSets
from ovarian_desktop.research.studies.binary.study import BinaryStudy

_PAPERS_CHOICE = {"linear": MODEL0, "rbf": MODEL1}
_SETS = {"rbf": "Evidence, RBF", "linear": "Evidence, linear", "stepwise": "Stepwise logistic"}


def selection(study: BinaryStudy) -> Iterator[Block]:
    symbols, train = study.sample.symbols, study.first.split.train
    chosen = study.input_sets.by_evidence
    yield Paragraph(
        f"Inputs are chosen from {len(symbols)} variables on the {train.size:,} training cases "
        "alone. The weakest on their own are set aside first. Then each step adds the variable "
        "that raises the evidence most, until none raises it."
    )
    yield from (_steps(kernel, result, symbols) for kernel, result in chosen.items())
    yield _evidence_figure(chosen)
    yield _kernels_compared(chosen)
    yield _sets_compared(study.input_sets)


def _steps(kernel: str, result: ForwardSelection, symbols: Sequence[str]) -> Table:
    theirs = _PAPERS_CHOICE[kernel]
    rows = [
        (
            symbols[step.column],
            reading(step.two_log_bayes_factor),
            decimal(step.two_log_bayes_factor, 1),
            decimal(step.log_evidence, 1),
        )
        for step in result.steps
    ]
    rows += [(NONE,) * 4] * (len(theirs) - len(rows))
    dropped = ", ".join(symbols[column] for column in result.dropped) or "none"
    table = Table(
        f"selection-{kernel}",
        f"Forward selection with the {KERNEL_NAMES[kernel]} kernel",
        ("Step", "Input", "Evidence for it", "2 log B", "Log evidence"),
        [(str(number), *row) for number, row in enumerate(rows, 1)],
        f"B is the Bayes factor against the step before. Set aside at the start: {dropped}.",
        labels=3,
    )
    return beside(table, ["Input"], (theirs[step : step + 1] for step in range(len(rows))))


def _evidence_figure(chosen: Mapping[str, ForwardSelection]) -> Figure:
    paths = {
        f"{KERNEL_NAMES[kernel]} kernel": (
            np.arange(len(result.steps)) + 1,
            [step.log_evidence for step in result.steps],
        )
        for kernel, result in chosen.items()
    }
    chart = LineChart(paths, "Number of inputs", "Log evidence")
    return Figure("evidence", "The evidence during forward selection", chart)


def _kernels_compared(chosen: Mapping[str, ForwardSelection]) -> Paragraph:
    factor = two_log_bayes_factor(chosen["rbf"].log_evidence, chosen["linear"].log_evidence)
    return Paragraph(
        f"For the RBF model against the linear one, each with its own inputs, 2 log B is "
        f"{decimal(factor, 1)}: {reading(abs(factor))} evidence for the "
        f"{'RBF' if factor > 0 else 'linear'} model. The paper found "
        f"{PAPER['selection']['two_log_bayes_factor']}, decisive for the RBF model."
    )


def _sets_compared(sets: InputSets) -> Table:
    def results(id: str) -> tuple[str, ...]:
        if id not in sets.test:
            return (NONE,) * 3
        (y, scores), featured = sets.test.pair(id), sets.test["MODEL1"].values
        return (
            decimal(sets.log_evidence[id], 1),
            decimal_interval(sets.test.auc(id)),
            NONE if (scores == featured).all() else p_value(compare_aucs(y, scores, featured).p),
        )

    return Table(
        "input-sets",
        "Input sets compared, each in an LS-SVM fitted to these data",
        ("Set", "Kernel", "Inputs", "Log evidence", "Test AUC", "p against MODEL1"),
        [
            (_SETS.get(id, id), KERNEL_NAMES[kernel], ", ".join(symbols) or "none", *results(id))
            for id, (kernel, symbols) in sets.sets.items()
        ],
        "MODEL0 to MODEL2 are the paper's sets; every figure is from these data. The evidence "
        "favours the sets that were chosen by it, and the test cases are the fair judge. In "
        "brackets: the 95% interval. The p is DeLong's.",
        labels=3,
    )
