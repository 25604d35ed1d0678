"""Step three (3.4): the classifiers on the test cases, and their calibration."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from ovarian_desktop.evaluation.decisions import decision_curve
from ovarian_desktop.evaluation.discrimination import probability_of_best, roc_curve
from ovarian_desktop.evaluation.predictions import Predictions, Predictor
from ovarian_desktop.reports.charts import CalibrationChart, DecisionChart, Panels, RocChart
from ovarian_desktop.reports.document import Block, Figure, Paragraph, Table
from ovarian_desktop.reports.results import (
    CALIBRATION_NOTE,
    NET_BENEFIT_NOTE,
    ResultsReport,
)
from ovarian_desktop.reports.studies.published import beside, published
from ovarian_desktop.reports.wording import decimal, decimal_interval
from ovarian_desktop.research.studies.multiclass.study import MulticlassStudy

_PAPERS_THREE = ("LSSVM-PC", "KLR-PC", "MKLR")


def discrimination(study: MulticlassStudy) -> Iterator[Block]:
    seed = study.sample.cohort.seed
    yield Paragraph(
        "Three classifiers with a linear kernel are fitted to the training cases. LSSVM-PC couples "
        "a pruned Bayesian LS-SVM for each pair, and KLR-PC a kernel logistic regression, each on "
        "that pair's inputs. MKLR fits all types at once, on the inputs of all pairs."
    )
    yield _table_2("table-2", "Table 2. Test set performance", study.test, seed)
    curves = {
        kind.capitalize(): roc_curve(*each.pair("KLR-PC")) for kind, each in study.test.items()
    }
    yield Figure(
        "figure-1b",
        "Figure 1b. Test set ROC curves of KLR-PC",
        RocChart(curves),
        "Each type against the rest.",
    )
    if study.with_paper_inputs:
        title = "Table 2 again, with the paper's inputs in place of those selected here"
        yield _table_2("table-2-paper-inputs", title, study.with_paper_inputs, seed)
    else:
        lacking = ", ".join(study.sample.lacking_paper_inputs)
        yield Paragraph(f"The paper's own inputs are not tried, since these data lack {lacking}.")


def calibration_and_benefit(by_type: Mapping[str, Predictions]) -> Iterator[Block]:
    yield Paragraph(
        "The paper names calibration as still to be done, so nothing published stands beside "
        "these results. “LSSVM-PC, calibrated” is the form that the exam screen uses: each pair's "
        "probability comes from a logistic link fitted to leave-one-out outputs."
    )
    results = {kind.capitalize(): ResultsReport(each) for kind, each in by_type.items()}
    tables = {title: each.calibration_table() for title, each in results.items()}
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
        Panels({title: CalibrationChart(each.calibrations()) for title, each in results.items()}),
        f"{CALIBRATION_NOTE} Each panel has its own scale.",
    )
    yield Figure(
        "decision-curves",
        "Decision curves of each type",
        Panels(dict(map(_decision_chart, by_type, by_type.values()))),
        f"{NET_BENEFIT_NOTE} Each panel counts its own type as the cancers to find.",
    )


def _table_2(name: str, title: str, by_type: Mapping[str, Predictions], seed: int) -> Table:
    rows, theirs = [], []
    printed = published("van-calster")["table_2"]
    for kind, table in by_type.items():
        y, scores = table.outcomes, {id: table[id].values for id in _PAPERS_THREE}
        for classifier, chance in probability_of_best(y, scores, seed=seed).items():
            area = decimal_interval(table.auc(classifier))
            rows.append((kind.capitalize(), classifier, str(y.sum()), area, decimal(chance, 2)))
            theirs.append(printed[kind][classifier])
    note = (
        "The AUC is of each type against the rest, with its 95% interval. P₁ is the share of "
        "1,000 bootstrap samples of the test cases in which the classifier has the highest AUC of "
        "the three."
    )
    header = ("Type", "Classifier", "Test cases", "AUC", "P₁")
    return beside(Table(name, title, header, rows, note, labels=2), ("AUC", "P₁"), theirs)


def _decision_chart(kind: str, table: Predictions) -> tuple[str, DecisionChart]:
    """Nobody is referred for being benign, so that type's panel shows its opposite."""
    title = kind.capitalize()
    if kind == "benign":
        opposites = [Predictor(each.id, 1 - each.values) for each in table.predictors]
        title, table = "Any malignancy", Predictions(~table.outcomes, opposites)
    return title, DecisionChart({id: decision_curve(*table.pair(id)) for id in table.ids})
