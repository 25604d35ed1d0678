"""The report on input selection: Figure 1a and Table 1, with what lies behind them."""

from collections.abc import Iterator, Mapping

import numpy as np

from ovarian_desktop.evaluation.cases import Floats
from ovarian_desktop.exam.variables import PAIR_INPUTS
from ovarian_desktop.reports.charts import LineChart, Panels
from ovarian_desktop.reports.document import Block, Figure, Paragraph, Table
from ovarian_desktop.reports.studies.published import beside
from ovarian_desktop.reports.wording import decimal
from ovarian_desktop.research.studies.multiclass.sample import MulticlassSample, Pair, pair_title
from ovarian_desktop.research.studies.multiclass.selection import (
    FAMILIES,
    FOLDS,
    MOST_INPUTS,
    SIZES,
    PairwiseSelection,
)

_FAMILY_TITLES = [
    f"{selector}, {'RBF' if kernel == 'rbf' else kernel} kernel" for selector, kernel in FAMILIES
]


def selectors_compared(sample: MulticlassSample, selection: PairwiseSelection) -> Iterator[Block]:
    comparisons = selection.comparisons
    validated = {pair: comparison.validated for pair, comparison in comparisons.items()}
    tested = {pair: comparison.tested for pair, comparison in comparisons.items()}
    means = {"Cross-validation": _mean(validated), "Test cases": _mean(tested)}
    leaders = [_FAMILY_TITLES[aucs.mean(axis=1).argmax()] for aucs in means.values()]
    yield Paragraph(
        f"For each pair of types, the {len(sample.names)} candidates are ranked on the training "
        "cases by automatic relevance determination with a linear kernel (ARD-lin) and an RBF "
        "kernel (ARD-RBF), and by rank-one updates (R1U). Twelve Bayesian LS-SVMs on the best 3, 5 "
        f"and 8 inputs are then compared by {selection.runs} × {FOLDS}-fold cross-validation."
    )
    yield Paragraph(
        f"The highest mean AUC here is that of “{leaders[0]}” in cross-validation, and of "
        f"“{leaders[1]}” on the test cases. In the paper R1U did best; it gives this "
        "comparison as a plot only."
    )
    yield Figure(
        "figure-1a",
        "Figure 1a. ARD against rank-one updates",
        Panels({title: _by_size(aucs) for title, aucs in means.items()}, same_scale=True),
        "AUC averaged over the pairs. Cross-validation, the paper's measure, flatters every "
        "selector, since the inputs were ranked on the cases that the folds then reuse. The test "
        "cases had no part in the ranking, but are few.",
    )
    yield _twelve("twelve-models", "The twelve models: mean cross-validated AUC", validated)
    yield _twelve("twelve-models-test", "The twelve models: AUC on the test cases", tested)
    yield Table(
        "rankings",
        "Each selector's best inputs",
        ("Pair", "Selector", "Inputs, best first"),
        [
            (pair_title(pair), selector, sample.named(ranking[:MOST_INPUTS]))
            for pair, comparison in comparisons.items()
            for selector, ranking in comparison.rankings.items()
        ],
        "R1U adds inputs one by one. The paper describes the backward search too, but does not "
        "compare it.",
        labels=3,
    )


def final_inputs(sample: MulticlassSample, selection: PairwiseSelection) -> Iterator[Block]:
    choices = selection.choices
    yield Paragraph(
        f"The {len(selection.promising)} inputs that R1U placed earliest for any pair are ranked "
        f"again for each pair: {sample.named(selection.promising)}. Each pair keeps the fewest "
        "whose cross-validated AUC is within one standard error of its highest."
    )
    ours = [choice.columns for choice in choices.values()]
    theirs = [PAIR_INPUTS[pair] for pair in choices]
    table = Table(
        "table-1",
        "Table 1. Selected inputs for each pair",
        ("Pair", "Inputs"),
        [
            *zip(map(pair_title, choices), map(sample.named, ours), strict=True),
            ("Different inputs in all", str(len(set().union(*ours)))),
        ],
        labels=2,
    )
    yield beside(
        table,
        ["inputs"],
        [*([", ".join(names)] for names in theirs), [str(len(set().union(*theirs)))]],
    )
    curves = {pair_title(pair): choice.aucs.mean(axis=0) for pair, choice in choices.items()}
    sizes = 1 + np.arange(len(next(iter(curves.values()))))
    yield Figure(
        "number-of-inputs",
        "How many inputs each pair needs",
        LineChart(
            {title: (sizes, aucs) for title, aucs in curves.items()},
            "Number of inputs",
            "Mean cross-validated AUC",
        ),
    )
    yield Table(
        "number-of-inputs",
        "Mean cross-validated AUC by number of inputs",
        ("Pair", *map(str, sizes), "Kept"),
        [
            (title, *map(decimal, aucs), str(len(kept)))
            for (title, aucs), kept in zip(curves.items(), ours, strict=True)
        ],
    )


def _mean(aucs: Mapping[Pair, Floats]) -> Floats:
    return np.asarray(np.mean(list(aucs.values()), axis=0))


def _by_size(aucs: Floats) -> LineChart:
    lines = {title: (SIZES, row) for title, row in zip(_FAMILY_TITLES, aucs, strict=True)}
    return LineChart(lines, "Number of inputs", "Mean AUC")


def _twelve(name: str, title: str, aucs: Mapping[Pair, Floats]) -> Table:
    columns = np.array([*aucs.values(), _mean(aucs)])
    return Table(
        name,
        title,
        ("Selector and kernel", "Inputs", *map(pair_title, aucs), "Mean"),
        [
            (family, str(size), *map(decimal, columns[:, row, place]))
            for row, family in enumerate(_FAMILY_TITLES)
            for place, size in enumerate(SIZES)
        ],
    )
