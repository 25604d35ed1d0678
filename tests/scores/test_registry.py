"""A score that is declared in one place appears everywhere."""

import csv

import pytest
from sklearn.metrics import roc_auc_score

from ovarian_desktop.assessment.results import demonstration_models
from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.cohorts.simulation import simulate
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exam.findings import examine
from ovarian_desktop.exchange.tables.writing import write_table
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.reports.document import Table
from ovarian_desktop.reports.exam.assess_file import assess_file
from ovarian_desktop.reports.exam.columns import lesion_records
from ovarian_desktop.reports.exam.facts import all_facts
from ovarian_desktop.reports.exam.issuing import issued_with
from ovarian_desktop.reports.exam.page import as_plain_text
from ovarian_desktop.reports.exam.report import exam_report
from ovarian_desktop.reports.exam.top_line_wording import top_line_text
from ovarian_desktop.reports.monitoring import monitoring_report
from ovarian_desktop.reports.validation.summary import validation_figures
from ovarian_desktop.research.training.cases import Source, assemble
from ovarian_desktop.research.validation.external import ValidationPlan, validate
from ovarian_desktop.scores.registry import SCORES, Score
from ovarian_desktop.ui.results.pane import ResultsPane
from ovarian_desktop.ui.session import Session
from tests.made_up import answers, assessed
from tests.record.examples import ADMIN, FIRST_FORMAT

SIZE = Score(
    "size", "Size index", ("lesion_mm",), lambda found: found.need("lesion_mm")[0], cut_off=40,
    line=6, columns={"size_index": float},
)  # fmt: skip


@pytest.fixture(autouse=True)
def declared(monkeypatch):
    monkeypatch.setitem(SCORES, SIZE.id, SIZE)


def test_it_is_on_the_screen_in_the_advice_the_report_and_the_facts(qtbot):
    session = Session(Settings(oncology_centre=False))
    qtbot.addWidget(pane := ResultsPane(session))
    session.load(Exam.of([answers()]))
    assert pane.scores.lines[-1].row[:4] == (
        "Size index",
        "45",
        "At or above the cut-off of 40",
        True,
    )
    assert "referral by Size index, but not by" in top_line_text(session.assessment).remarks[0]
    assert "Size index: 45" in as_plain_text(exam_report(session.assessment))
    assert all_facts(demonstration_models())[-1].title == "Size index"


def test_it_is_in_the_csv_and_in_what_the_record_keeps(tmp_path):
    write_table(tmp_path / "in.csv", list(answers()), [list(answers().values())])
    assess_file(tmp_path / "in.csv", tmp_path / "out.csv")
    (row,) = csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8").splitlines())
    assert list(row.items())[-1] == ("size_index", "45")
    (kept,) = issued_with(assessed(answers())).results["lesions"]
    assert kept["scores"]["size"] == {"value": 45, "positive": True}


def test_it_is_compared_with_the_others():
    lesions = [examine(row) for row in simulate(100, seed=1, cohort="iota")]
    validation = validate(assemble([Source("cases.csv", lesions)]), ValidationPlan())
    sizes = [each.values["lesion_mm"] for each in lesions]
    expected = roc_auc_score([each.malignant for each in lesions], sizes)
    assert validation_figures(validation)["scores"]["size"]["auc"] == pytest.approx(expected)


def test_it_is_monitored_on_a_record_from_before_it_was_declared():
    Clinic.restore(FIRST_FORMAT / "varied.ovbackup", *ADMIN)
    with Clinic.sign_in(*ADMIN) as clinic:
        (table,) = (
            each for each in monitoring_report(clinic).every(Table) if each.name == "scores"
        )
    assert any(row[0].startswith("Size index") for row in table.rows)


def test_a_comparator_is_kept_but_stays_off_the_screen_and_the_csv():
    found = assessed(answers())
    assert issued_with(found).results["lesions"][0]["scores"]["ca125"]["value"] == 15
    assert "CA 125 alone" not in as_plain_text(exam_report(found))
    assert "ca125" not in lesion_records(found)[0]
