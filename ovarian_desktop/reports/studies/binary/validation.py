"""The models on held-out cases: one split (section 4.5), then many (section 4.6)."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from string import ascii_uppercase
from typing import Any

import numpy as np

from ovarian_desktop.evaluation.cases import Floats
from ovarian_desktop.evaluation.decisions import Confusion, at_level, uncertain
from ovarian_desktop.evaluation.discrimination import auc, auc_estimate, compare_aucs
from ovarian_desktop.evaluation.ranking import rank_models
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.charts import BoxChart
from ovarian_desktop.reports.document import Block, Figure, Notice, Paragraph, Table
from ovarian_desktop.reports.results import (
    MEASURE_HEADINGS,
    WILSON,
    ResultsReport,
    measure_cells,
)
from ovarian_desktop.reports.studies.binary import PAPER
from ovarian_desktop.reports.studies.published import beside
from ovarian_desktop.reports.wording import (
    NONE,
    decimal,
    decimal_interval,
    p_phrase,
    p_value,
    percent,
    plus_minus,
)
from ovarian_desktop.research.studies.binary.runs import FEATURED, Run

SHORT_HEADINGS = ("Acc. (%)", "Sens. (%)", "Spec. (%)", "PPV (%)", "NPV (%)")
_DRAWN = ("RMI", "Logistic 1", "LS-SVM1 linear", FEATURED)
_MARGINS = ("0", "0.1", "0.2", "0.3", "0.4")


def summary(first: Run, holdouts: Sequence[Run], by_time: bool) -> Paragraph:
    y, scores = first.test.pair(FEATURED)
    sentences = [
        f"On {y.size:,} {'later' if by_time else 'held-out'} cases, {FEATURED}, the model that the "
        f"paper recommends, has an AUC of {decimal_interval(auc_estimate(y, scores))}."
    ]
    for baseline in ("Logistic 1", "RMI"):
        if baseline in first.table:
            test = compare_aucs(y, scores, first.test.pair(baseline)[1])
            verdict = "higher than" if test.value > 0 else "lower than"
            sentences.append(
                f"It is {verdict if test.p < 0.05 else 'not distinguishable from'} the "
                f"{decimal(auc(*first.test.pair(baseline)))} of {baseline} ({p_phrase(test.p)})."
            )
    mean = fmean(auc(*run.test.pair(FEATURED)) for run in holdouts)
    sentences.append(f"Over {len(holdouts)} random splits its mean AUC is {decimal(mean)}.")
    return Paragraph(" ".join(sentences))


def one_split(run: Run) -> Iterator[Block]:
    y, _ = run.test.pair(FEATURED)
    yield Paragraph(
        f"The models are trained on {run.split.train.size:,} cases and tested on {y.size:,}, of "
        f"which {y.sum():,} are malignant; the paper had 265 and 160. Models 1 and 2 take the "
        "paper's input sets MODEL1 and MODEL2. Its own logistic models, LR1 and LR2, are called "
        "Logistic 1 and 2 here. Each LS-SVM is pruned and gives the paper's posterior. The scores "
        "use the adjusted prior of 2/3, so they are not the patients' risks."
    )

    def area(model: str) -> str:
        estimate = auc_estimate(*run.test.pair(model))
        return plus_minus(estimate.value, estimate.se, 4)

    yield _by_level(2, "Performance on the test cases", [run], "AUC ± SE", area)
    yield _pairwise_tests(run)
    yield replace(
        ResultsReport(run.test.only(_DRAWN)).roc_figure(), title="ROC curves on the test cases"
    )
    yield _rejection(run)


def many_splits(runs: Sequence[Run]) -> Iterator[Block]:
    models = runs[0].table.ids
    tested = {model: np.array([auc(*run.test.pair(model)) for run in runs]) for model in models}
    trained = {
        model: np.array([auc(*run.training.pair(model)) for run in runs]) for model in models
    }
    yield Paragraph(
        f"The cases are split at random {len(runs)} times, keeping the share of malignant cases, "
        "and every model is fitted anew each time. The paper made 30 such splits."
    )
    title = f"Mean performance on the test cases of {len(runs)} splits"
    yield _by_level(4, title, runs, "AUC ± SD", lambda model: _mean_and_sd(tested[model]))
    for number, side, areas in ((2, "test", tested), (3, "training", trained)):
        yield Figure(
            f"figure-{number}",
            f"Figure {number}. AUCs on the {side} cases of the {len(runs)} splits",
            BoxChart(areas, "AUC", notched=True),
            "Median and quartiles. The notch is the median's 95% interval.",
        )
    try:
        yield _ranked(tested)
    except Refusal as refusal:
        yield Notice(f"There is no Table 5. {refusal}")


def mean_cells(counts: Sequence[Confusion]) -> list[str]:
    """Each of the five measures, averaged over the splits in which it exists."""
    by_measure = zip(*(each.measures for each in counts), strict=True)
    shares = ([estimate.value for estimate in estimates if estimate] for estimates in by_measure)
    return [percent(fmean(values) if values else None) for values in shares]


def _mean_and_sd(areas: Floats) -> str:
    return plus_minus(areas.mean(), areas.std(ddof=1), 4)


def _by_level(
    number: int, title: str, runs: Sequence[Run], area_heading: str, area: Callable[[str], str]
) -> Table:
    """Table 2 or 4: each model at the decision levels that the paper reports for it."""
    paper: Mapping[str, Any] = PAPER[f"table_{number}"]
    ours, theirs = [], []
    digits = 1 if len(runs) > 1 else 0
    for model in runs[0].table.ids:
        kept = [run.support_vectors[model] for run in runs if model in run.support_vectors]
        summary = (decimal(fmean(kept), digits) if kept else NONE, area(model))
        for level, measures in paper[model]["levels"].items():
            counts = [run.test.confusion(model, float(level)) for run in runs]
            ours.append((model, level, *summary, *mean_cells(counts)))
            theirs.append((*paper[model]["summary"], *measures))
    figures = ("SV", area_heading, *SHORT_HEADINGS)
    table = Table(
        f"table-{number}",
        f"Table {number}. {title}",
        ("Model", "Level", *figures),
        ours,
        "A score at or above the level is called malignant. SV: support vectors left after "
        "pruning. Then accuracy, sensitivity, specificity, and the positive and negative "
        "predictive values.",
    )
    return beside(table, figures, theirs)


def _pairwise_tests(run: Run) -> Table:
    pairs = [
        (first, second)
        for first, others in PAPER["table_3"].items()
        for second in others
        if first in run.table and second in run.table
    ]
    tests = (
        compare_aucs(*run.test.pair(second), run.test.pair(first)[1]) for first, second in pairs
    )
    table = Table(
        "table-3",
        "Table 3. AUCs on the test cases, compared in pairs",
        ("Baseline", "Model", "Gain in AUC", "p"),
        [
            (*pair, decimal_interval(test), p_value(test.p))
            for pair, test in zip(pairs, tests, strict=True)
        ],
        "DeLong's two-sided test, with the 95% interval in brackets. As in the paper, no "
        "allowance is made for the number of tests.",
        labels=2,
    )
    return beside(table, ["p"], ([PAPER["table_3"][first][second]] for first, second in pairs))


def _rejection(run: Run) -> Table:
    y, scores = run.test.pair(FEATURED)
    rows = []
    for margin in _MARGINS:
        rejected = uncertain(scores, float(margin))
        kept = y[~rejected], scores[~rejected]
        rows.append(
            (
                margin,
                f"{rejected.sum()} ({rejected.mean():.0%})",
                decimal(auc(*kept) if np.unique(kept[0]).size == 2 else None, 4),
                *measure_cells(at_level(*kept, 0.5))[:3],
            )
        )
    table = Table(
        "rejection",
        f"{FEATURED} once the uncertain test cases are rejected",
        ("Margin t", "Rejected", "AUC", *MEASURE_HEADINGS[:3]),
        rows,
        "A case whose score lies inside 0.5 ± t is sent for further examination. The others are "
        f"decided at level 0.5. {WILSON}",
    )
    return beside(
        table, ("Rejected", "AUC", *SHORT_HEADINGS[:3]), map(PAPER["rejection"].get, _MARGINS)
    )


def _ranked(areas: Mapping[str, Floats]) -> Table:
    ranking = rank_models(areas)
    subgroups = dict(zip(ascii_uppercase, ranking.subsets, strict=False))
    table = Table(
        "table-5",
        "Table 5. The models in order of mean test AUC",
        ("Model", "AUC ± SD", "Subgroups"),
        [
            (
                model,
                _mean_and_sd(areas[model]),
                " ".join(letter for letter, members in subgroups.items() if model in members),
            )
            for model in ranking.order
        ],
        f"One-way ANOVA: F = {decimal(ranking.f, 2)}, {p_phrase(ranking.p)}. Models that share a "
        "letter do not differ at the 5% level by Tukey's comparison, which needs a difference of "
        f"{decimal(ranking.least_difference, 4)}. The splits reuse the same cases, so this "
        "describes these data and is no test about other patients.",
    )
    return beside(
        table,
        table.header[1:],
        ((PAPER["table_4"][name]["summary"][1], PAPER["table_5"][name]) for name in ranking.order),
    )
