"""Step three (3.4): the classifiers on the test cases, and their calibration."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from ovarian_desktop.evaluation.calibration import calibration
from ovarian_desktop.evaluation.cases import Flags, Floats
from ovarian_desktop.evaluation.decisions import decision_curve
from ovarian_desktop.evaluation.discrimination import auc_estimate, probability_of_best, roc_curve
from ovarian_desktop.exam.variables import PAIR_INPUTS
from ovarian_desktop.learning.gaps import fill_gaps
from ovarian_desktop.learning.multiclass import fit_multiclass
from ovarian_desktop.reports.charts import CalibrationChart, DecisionChart, Panels, RocChart
from ovarian_desktop.reports.document import Block, Figure, Paragraph, Table
from ovarian_desktop.reports.performance import (
    CALIBRATION_NOTE,
    NET_BENEFIT_NOTE,
    calibration_table,
)
from ovarian_desktop.reports.wording import decimal, decimal_interval
from ovarian_desktop.research.studies.multiclass.sample import Columns, Pair, Sample
from ovarian_desktop.research.studies.published import beside, published

_PAPERS_THREE = ("LSSVM-PC", "KLR-PC", "MKLR")
_CLASSIFIERS = {
    "LSSVM-PC": partial(fit_multiclass, method="lssvm-pc", prune=True, posterior="paper"),
    "KLR-PC": partial(fit_multiclass, method="klr-pc"),
    "MKLR": partial(fit_multiclass, method="mklr"),
    "LSSVM-PC, calibrated": partial(fit_multiclass, method="lssvm-pc", prune=True),
}

Predictions = Mapping[str, Mapping[str, Floats]]
"""By tumour type and then by classifier, each test case's probability of that type."""


def predict(sample: Sample, inputs: Mapping[Pair, Columns]) -> Predictions:
    X, new = fill_gaps(sample.X[sample.split.train], sample.X[sample.split.test])
    predictions: dict[str, dict[str, Floats]] = {kind: {} for kind in sample.types}
    for name, fit in _CLASSIFIERS.items():
        model = fit(X, sample.labels[sample.split.train], inputs=inputs)
        for kind, column in zip(model.classes, model.probabilities(new).T, strict=True):
            predictions[kind][name] = column
    return predictions


def discrimination(sample: Sample, predictions: Predictions, seed: int) -> Iterator[Block]:
    yield Paragraph(
        "Three classifiers with a linear kernel are fitted to the training cases. LSSVM-PC couples "
        "a pruned Bayesian LS-SVM for each pair, and KLR-PC a kernel logistic regression, each on "
        "that pair's inputs. MKLR fits all types at once, on the inputs of all pairs."
    )
    yield _table_2("table-2", "Table 2. Test set performance", sample, predictions, seed)
    curves = {
        kind.capitalize(): roc_curve(_is(sample, kind), risks["KLR-PC"])
        for kind, risks in predictions.items()
    }
    yield Figure(
        "figure-1b",
        "Figure 1b. Test set ROC curves of KLR-PC",
        RocChart(curves),
        "Each type against the rest.",
    )
    wanted = dict.fromkeys(name for pair in sample.pairs for name in PAIR_INPUTS[pair])
    if lacking := [name for name in wanted if name not in sample.names]:
        yield Paragraph(
            f"The paper's own inputs are not tried, since these data lack {', '.join(lacking)}."
        )
        return
    theirs = {pair: tuple(map(sample.names.index, PAIR_INPUTS[pair])) for pair in sample.pairs}
    title = "Table 2 again, with the paper's inputs in place of those selected here"
    yield _table_2("table-2-paper-inputs", title, sample, predict(sample, theirs), seed)


def calibration_and_benefit(sample: Sample, predictions: Predictions) -> Iterator[Block]:
    yield Paragraph(
        "The paper names calibration as still to be done, so nothing published stands beside "
        "these results. “LSSVM-PC, calibrated” is the form that the exam screen uses: each pair's "
        "probability comes from a logistic link fitted to leave-one-out outputs."
    )
    results = {
        kind.capitalize(): {name: calibration(_is(sample, kind), p) for name, p in risks.items()}
        for kind, risks in predictions.items()
    }
    tables = {title: calibration_table(each) for title, each in results.items()}
    first = next(iter(tables.values()))
    yield replace(
        first,
        title="Calibration of each type against the rest",
        header=("Type", *first.header),
        rows=[(title, *row) for title, table in tables.items() for row in table.rows],
        labels=2,
    )
    yield Figure(
        "calibration",
        "Calibration curves of each type",
        Panels({title: CalibrationChart(each) for title, each in results.items()}),
        f"{CALIBRATION_NOTE} Each panel has its own scale.",
    )
    yield Figure(
        "decision-curves",
        "Decision curves of each type",
        Panels(dict(_decision_chart(sample, kind, risks) for kind, risks in predictions.items())),
        f"{NET_BENEFIT_NOTE} Each panel counts its own type as the cancers to find.",
    )


def _is(sample: Sample, kind: str) -> Flags:
    return np.isin(sample.labels[sample.split.test], kind)


def _table_2(name: str, title: str, sample: Sample, predictions: Predictions, seed: int) -> Table:
    rows, theirs = [], []
    printed = published("van-calster")["table_2"]
    for kind, risks in predictions.items():
        y = _is(sample, kind)
        scores = {classifier: risks[classifier] for classifier in _PAPERS_THREE}
        for classifier, chance in probability_of_best(y, scores, seed=seed).items():
            area = decimal_interval(auc_estimate(y, scores[classifier]))
            rows.append((kind.capitalize(), classifier, str(y.sum()), area, decimal(chance, 2)))
            theirs.append(printed[kind][classifier])
    note = (
        "The AUC is of each type against the rest, with its 95% interval. P₁ is the share of "
        "1,000 bootstrap samples of the test cases in which the classifier has the highest AUC of "
        "the three."
    )
    header = ("Type", "Classifier", "Test cases", "AUC", "P₁")
    return beside(Table(name, title, header, rows, note, labels=2), ("AUC", "P₁"), theirs)


def _decision_chart(
    sample: Sample, kind: str, risks: Mapping[str, Floats]
) -> tuple[str, DecisionChart]:
    """Nobody is referred for being benign, so that type's panel shows its opposite."""
    y, title = _is(sample, kind), kind.capitalize()
    if kind == "benign":
        y, title, risks = ~y, "Any malignancy", {name: 1 - p for name, p in risks.items()}
    return title, DecisionChart({name: decision_curve(y, p) for name, p in risks.items()})
