from datetime import date

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from ovarian_desktop.cohorts.simulation import simulate
from ovarian_desktop.evaluation.decisions import Confusion
from ovarian_desktop.exam.findings import examine
from ovarian_desktop.exam.variables import SYMBOLS
from ovarian_desktop.progress import Cancelled
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.document import Figure, Notice, Table
from ovarian_desktop.reports.studies.binary import PAPER
from ovarian_desktop.reports.studies.binary.report import binary_report
from ovarian_desktop.reports.studies.cohort import description
from ovarian_desktop.research.studies.binary.runs import run_models
from ovarian_desktop.research.studies.binary.sample import first_split, sample_of
from ovarian_desktop.research.studies.binary.study import run_binary_study
from ovarian_desktop.scores.rmi import rmi
from tests.research.studies.reading import cohort_of, records

ROWS = simulate(120, seed=1)
FEW_FIELDS = ("patient_id", "exam_date", "outcome", "age", "postmenopausal", "ca125")


def only(*names):
    return [{name: row[name] for name in names} for row in ROWS]


def study(rows, seed=0, **options):
    return binary_report(run_binary_study(cohort_of(rows, seed), holdouts=3, **options))


def said(document):
    return " ".join(notice.text for notice in (*document.notices, *document.every(Notice)))


@pytest.fixture(scope="module")
def report():
    return study(ROWS)


def test_every_table_and_figure_has_its_counterpart(report):
    tables, figures = ([block.name for block in report.every(kind)] for kind in (Table, Figure))
    assert {f"table-{n}" for n in range(1, 7)} | {"rejection", "homogeneity"} <= set(tables)
    assert {f"figure-{n}" for n in range(1, 4)} | {"calibration", "decision-curves"} <= set(figures)
    assert (len(set(tables)), len(set(figures))) == (len(tables), len(figures))
    assert [len(records(report, f"table-{n}")) for n in range(1, 7)] == [27, 22, 15, 14, 7, 8]


def test_simulated_patients_replicate_nothing(report):
    assert report.notices[0].text.startswith("This is no replication")
    assert report.stamp == "Simulated patients"


def test_only_the_papers_columns_are_marked_as_published(report):
    for table in report.every(Table):
        marked = table.header[len(table.header) - table.published :]
        assert list(marked) == [name for name in table.header if name.startswith("Paper: ")]


def test_table_2_scores_the_later_cases(report):
    later = ROWS[75:]
    y = np.array([row["outcome"] != "benign" for row in later])
    index = np.array([rmi(examine(row)).value for row in later])
    row = records(report, "table-2")[0]
    assert (row["Model"], row["Level"], row["Paper: Sens. (%)"]) == ("RMI", "100", "74.07")
    assert row["AUC ± SE"].startswith(f"{roc_auc_score(y, index):.4f} ±")
    assert row["Sens. (%)"] == f"{100 * np.mean(index[y] >= 100):.1f}"
    assert row["Spec. (%)"] == f"{100 * np.mean(index[~y] < 100):.1f}"


def test_the_models_learn(report):
    assert all(float(row["AUC ± SD"][:6]) > 0.8 for row in records(report, "table-5"))


def test_no_score_depends_on_the_test_cases_outcomes_or_on_each_other():
    rows = [dict(row) for row in ROWS]
    for row in rows[::7]:
        del row["postmenopausal"]
    altered = [*rows[:80], *({**r, "outcome": "benign", "postmenopausal": True} for r in rows[80:])]
    samples = [sample_of(cohort_of(each)) for each in (rows, altered)]
    split = first_split(samples[0])[0]
    before, after = (run_models(sample, split).table for sample in samples)
    for id in before.ids:
        assert after[id].values[:80] == pytest.approx(before[id].values[:80])


def test_runs_are_seeded_and_report_progress():
    rows, steps = only("outcome", "postmenopausal", "ascites"), []
    first = study(rows, seed=5, progress=lambda done, step: steps.append(done))
    assert steps == sorted(steps)
    assert steps[0] == 0 < steps[-1] < 1
    assert study(rows, seed=5).every(Table) == first.every(Table)
    assert records(study(rows, seed=6), "table-4") != records(first, "table-4")


def test_a_run_can_be_cancelled():
    def cancel(done, step):
        raise Cancelled

    with pytest.raises(Cancelled):
        study(ROWS, progress=cancel)


def test_what_the_data_do_not_allow_is_said():
    document = study(only("outcome", "postmenopausal"))
    for shortfall in ("MODEL1 lacks L_CA125", "RMI is left out", "no temporal", "no Figure 1"):
        assert shortfall in said(document)
    assert "replication" not in said(document)
    assert not document.stamp
    assert "RMI" not in {row["Model"] for row in records(document, "table-2")}
    assert not {"Temporal validation", "Homogeneity over time"} & {
        section.title for section in document.sections
    }


def test_the_examiner_is_judged_on_the_cases_with_an_impression():
    rows = only(*FEW_FIELDS)
    for row in rows[:100]:
        row["impression"] = "benign" if row["outcome"] == "benign" else "uncertain"
    model, examiner = records(study(rows), "table-6")[4:6]
    assert (model["n"], examiner["n"], examiner["Diagnosis by"]) == ("25", "25", "Examiner")
    assert examiner["Sens. (%)"] == examiner["Spec. (%)"] == "100.0"


def test_cases_without_ca125_are_left_out_and_counted():
    rows = only(*FEW_FIELDS)
    for row in [row for row in rows if row["outcome"] != "benign"][:10]:
        del row["ca125"]
    assert "no CA 125: 10 (10 malignant)." in description(sample_of(cohort_of(rows)).cohort)


@pytest.mark.parametrize(
    ("day", "cause"),
    [
        (lambda row: date(2024, 1, 1), "the same exam_date"),
        (lambda row: date(2024, 1, 1 + (row["outcome"] != "benign")), "every outcome"),
    ],
)
def test_dates_that_give_no_order_in_time_are_not_called_temporal(day, cause):
    rows = [{**row, "exam_date": day(row)} for row in only(*FEW_FIELDS)]
    assert cause in first_split(sample_of(cohort_of(rows)))[1]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [(ROWS[:30], "at least 20 benign and 20 malignant"), (only("outcome", "age"), "none of them")],
)
def test_too_little_is_refused(rows, cause):
    with pytest.raises(Refusal, match=cause):
        study(rows)


def test_the_published_figures_agree_with_each_other_but_for_two_misprints():
    # The paper's test set held 54 malignant and 106 benign cases, so a slip in copying shows.
    assert tuple(PAPER["table_1"]) == SYMBOLS
    rows = [row for model in PAPER["table_2"].values() for row in model["levels"].values()]
    impossible = []
    for row in (*rows, *PAPER["table_6"]["test"].values()):
        found = round(0.54 * float(row[1]))
        cleared = round(1.6 * float(row[0])) - found
        counts = Confusion(found, 106 - cleared, cleared, 54 - found)
        for cell, measure in zip(row, counts.measures, strict=True):
            if abs(float(cell) - 100 * measure.value) > 0.01:
                impossible.append(cell)
    assert impossible == ["75.96", "83.96"]
