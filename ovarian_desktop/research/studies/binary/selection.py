"""Inputs chosen from the training cases, and how they fare beside the paper's (section 4.2)."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ovarian_desktop.evaluation.discrimination import auc_estimate, compare_aucs
from ovarian_desktop.exam.variables import MODEL1, MODEL2
from ovarian_desktop.learning.evidence_selection import (
    Selection,
    reading,
    select_by_evidence,
    two_log_bayes_factor,
)
from ovarian_desktop.learning.logistic import select_stepwise
from ovarian_desktop.progress import Progress, portion
from ovarian_desktop.reports.charts import LineChart
from ovarian_desktop.reports.document import Block, Figure, Paragraph, Table
from ovarian_desktop.reports.wording import NONE, decimal, decimal_interval, p_value
from ovarian_desktop.research.studies.binary import PAPER
from ovarian_desktop.research.studies.binary.runs import (
    FEATURED,
    KERNEL_NAMES,
    Run,
    as_in_the_paper,
)
from ovarian_desktop.research.studies.binary.sample import Sample
from ovarian_desktop.research.studies.published import beside

_PAPERS_CHOICE = {"linear": PAPER["selection"]["model_0"], "rbf": MODEL1}


def selection(sample: Sample, run: Run, progress: Progress) -> Iterator[Block]:
    symbols, train = sample.symbols, run.split.train
    X, y = sample.inputs(symbols, run.split)[train], sample.y[train]
    chosen = {
        "rbf": select_by_evidence(X, y, "rbf", progress=portion(progress, 0, 0.8)),
        "linear": select_by_evidence(X, y, "linear", progress=portion(progress, 0.8, 0.85)),
    }
    stepwise = select_stepwise(X, y, progress=portion(progress, 0.85, 1))

    yield Paragraph(
        f"Inputs are chosen from {len(symbols)} variables on the {train.size:,} training cases "
        "alone. The weakest on their own are set aside first. Then each step adds the variable "
        "that raises the evidence most, until none raises it."
    )
    yield from (_steps(kernel, result, symbols) for kernel, result in chosen.items())
    yield _evidence_figure(chosen)
    yield _kernels_compared(chosen)
    choices = [
        *((f"Evidence, {KERNEL_NAMES[k]}", k, result.inputs) for k, result in chosen.items()),
        ("Stepwise logistic", "rbf", stepwise),
    ]
    yield _sets_compared(
        sample,
        run,
        [
            *((name, k, [symbols[column] for column in columns]) for name, k, columns in choices),
            ("MODEL0", "linear", sample.available(_PAPERS_CHOICE["linear"])),
            ("MODEL1", "rbf", sample.available(MODEL1)),
            ("MODEL2", "rbf", sample.available(MODEL2)),
        ],
    )


def _steps(kernel: str, result: Selection, symbols: Sequence[str]) -> Table:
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


def _evidence_figure(chosen: Mapping[str, Selection]) -> Figure:
    paths = {
        f"{KERNEL_NAMES[kernel]} kernel": (
            np.arange(len(result.steps)) + 1,
            [step.log_evidence for step in result.steps],
        )
        for kernel, result in chosen.items()
    }
    chart = LineChart(paths, "Number of inputs", "Log evidence")
    return Figure("evidence", "The evidence during forward selection", chart)


def _kernels_compared(chosen: Mapping[str, Selection]) -> Paragraph:
    factor = two_log_bayes_factor(chosen["rbf"].log_evidence, chosen["linear"].log_evidence)
    return Paragraph(
        f"For the RBF model against the linear one, each with its own inputs, 2 log B is "
        f"{decimal(factor, 1)}: {reading(abs(factor))} evidence for the "
        f"{'RBF' if factor > 0 else 'linear'} model. The paper found "
        f"{PAPER['selection']['two_log_bayes_factor']}, decisive for the RBF model."
    )


def _sets_compared(
    sample: Sample, run: Run, sets: Sequence[tuple[str, str, Sequence[str]]]
) -> Table:
    y, featured = run.tested(FEATURED)

    def results(kernel: str, symbols: Sequence[str]) -> tuple[str, ...]:
        if not symbols:
            return (NONE,) * 3
        model, scores = as_in_the_paper(sample, run.split, symbols, kernel)
        tested = scores[run.split.test]
        return (
            decimal(model.log_evidence, 1),
            decimal_interval(auc_estimate(y, tested)),
            NONE if (tested == featured).all() else p_value(compare_aucs(y, tested, featured).p),
        )

    return Table(
        "input-sets",
        "Input sets compared, each in an LS-SVM fitted to these data",
        ("Set", "Kernel", "Inputs", "Log evidence", "Test AUC", "p against MODEL1"),
        [
            (name, KERNEL_NAMES[kernel], ", ".join(symbols) or "none", *results(kernel, symbols))
            for name, kernel, symbols in sets
        ],
        "MODEL0 to MODEL2 are the paper's sets; every figure is from these data. The evidence "
        "favours the sets that were chosen by it, and the test cases are the fair judge. In "
        "brackets: the 95% interval. The p is DeLong's.",
        labels=3,
    )
