import numpy as np
import pytest

from ovarian_desktop.cohorts.simulation import COLUMNS, simulate
from ovarian_desktop.exam.findings import examine
from ovarian_desktop.exam.variables import SYMBOLS, matrix
from ovarian_desktop.exchange.tables.options import ImportOptions
from ovarian_desktop.exchange.tables.writing import write_table
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.document import Table
from ovarian_desktop.reports.studies.binary.report import binary_report
from ovarian_desktop.reports.studies.cohort import cautions, description, study_document
from ovarian_desktop.research.studies.binary.study import run_binary_study
from ovarian_desktop.research.studies.cohort import load_cohort

ROWS = simulate(100, seed=2)


def load(path, **options):
    return load_cohort(path, "leuven", 425, 0, ImportOptions(**options))


def saved(path, rows):
    write_table(path, COLUMNS, ([row.get(name) for name in COLUMNS] for row in rows))
    return path


def test_without_a_file_the_patients_are_simulated():
    assert description(load(None)) == (
        "425 cases from the simulated leuven cohort, of which 134 (31.5%) are malignant."
    )


def test_one_simulated_row_in_a_file_is_declared(tmp_path):
    rows = [ROWS[0], *({**row, "simulated": False} for row in ROWS[1:])]
    cohort = load(saved(tmp_path / "cases.csv", rows))
    assert study_document(cohort, "", "", [], {}).stamp == "Includes simulated patients"
    assert "no replication" in next(cautions(cohort.cases))


def test_rows_left_out_and_unreadable_answers_are_reported(tmp_path):
    rows = [{**ROWS[0], "outcome": None}, {**ROWS[1], "age": "old"}, *ROWS[2:]]
    cohort = load(saved(tmp_path / "cases.csv", rows))
    assert "99 cases from cases.csv" in description(cohort)
    assert "no outcome: 1." in description(cohort)
    assert "row 3, age" in [*cautions(cohort.cases)][-1]


def test_a_file_without_outcomes_is_told_how_to_name_them(tmp_path):
    write_table(path := tmp_path / "cases.csv", ["age", "TYPE"], [[40, 0], [50, 1]])
    with pytest.raises(Refusal, match="--outcome COLUMN"):
        load(path)


def test_a_reversed_outcome_is_refused(tmp_path):
    with pytest.raises(Refusal, match="reversed"):
        load(saved(tmp_path / "cases.csv", ROWS), outcome="outcome", malignant="benign")


def test_a_file_of_the_27_symbols_with_gaps_gives_a_whole_study(tmp_path):
    findings = [examine(row) for row in ROWS]
    X = matrix(findings, SYMBOLS)
    X[:7, SYMBOLS.index("Shadows")] = np.nan
    rows = [[*values, int(case.malignant)] for values, case in zip(X, findings, strict=True)]
    write_table(path := tmp_path / "symbols.csv", [*SYMBOLS, "cancer"], rows)
    cohort = load(path, outcome="cancer", malignant="1")
    assert matrix(cohort.cases.findings, SYMBOLS) == pytest.approx(X, nan_ok=True)

    document = binary_report(run_binary_study(cohort, holdouts=2))
    gaps, rmi, temporal = (notice.text for notice in document.notices)
    assert gaps.endswith("Shadows 7.")
    assert "other four ultrasound features" in rmi
    assert "100 of the 100 cases have no exam_date" in temporal
    assert [len(t.rows) for t in document.every(Table) if t.name == "table-5"] == [7]
