"""From a spreadsheet to an exam with the clinic's own model, and back again."""

import pytest
import xlsxwriter
from PySide6.QtWidgets import QFileDialog

from ovarian_desktop.assessment.advice import may_guide_care
from ovarian_desktop.cohorts.simulation import simulate
from ovarian_desktop.exam.findings import Needs, examine
from ovarian_desktop.models.card import TopLineRole
from ovarian_desktop.models.file import save_model
from ovarian_desktop.models.fitting import fit_risk_model
from tests.made_up import CANCER, answers
from tests.ui.admin.researcher import Researcher, write_cases, write_small_clinic
from tests.ui.user import fill, retype, seen


def messy_workbook(path, cases=620):
    """A title, an empty row, centimetres, Y and N, a pasted row, and 0 for cancer."""
    header = ["Study ID", "Age", "Menopause", "CA-125 (kU/L)", "Lesion (cm)", "Ascites"]
    rows = [
        [
            *(row["patient_id"], row["age"], "NY"[row["postmenopausal"]], row["ca125"]),
            *(row["lesion_mm"] / 10, "NY"[row["ascites"]]),
            round(40 * (1 + row["solid_mm"] / 10) * 1.3 ** row["colour_score"], 1),
            int(row["outcome"] == "benign"),
        ]
        for row in simulate(cases, seed=1)
    ]
    rows[5][3] = "NA"
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "Operated masses")
        for number, cells in enumerate([[*header, "HE4", "Histology"], *rows, [], rows[0]], 2):
            sheet.write_row(number, 0, cells)
    return path


def say_what_means_cancer(researcher, column, value):
    researcher.go_to("Data")
    preview = researcher.page.preview
    if not preview.editor.answers:
        assert not researcher.page.go.isEnabled(), "no column is the outcome yet"
        researcher.choose(preview.outcome, column)
        researcher.settle()
    (answer,) = (
        each for each in preview.editor.answers if each.text().startswith(f"{value} is mal")
    )
    researcher.click(answer)


@pytest.fixture
def researcher(window, clinic):
    window.login.admit(clinic)
    return Researcher(window)


def test_a_messy_workbook_becomes_the_model_of_the_next_exam(
    researcher, window, tmp_path, monkeypatch, qtbot
):
    researcher.open(messy_workbook(tmp_path / "study.xlsx"))
    assert not researcher.page.go.isEnabled(), "what 0 means is still open"
    say_what_means_cancer(researcher, "Histology", "0")
    researcher.onward()
    flow = researcher.page.view.document.sections[0].blocks[0].rows
    assert ("Left out: a repeat of an earlier row", "1", "Row 625 of the file") in flow
    assert flow[-1][:2] == ("Used", "620")

    researcher.onward()
    researcher.tick("HE4")
    researcher.train_quickly("With HE4")
    assert researcher.step == "Compare"
    assert "on 619 cases" in researcher.page.verdict.text()

    report = tmp_path / "report.html"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(report), ""))
    researcher.click(researcher.page.export)
    assert "TRIPOD+AI" in report.read_text(encoding="utf-8")

    researcher.activate()
    assert researcher.page.table.rows[0][0] == "With HE4"
    assert not researcher.bench.pages[4].go.isEnabled(), "it is not activated twice"
    window.show_exam()
    with qtbot.waitActive(window):
        window.activateWindow()
    fill(window, answers(CANCER))
    assert str(window.session.assessment.lesions[0].lssvm) == str(Needs("HE4"))
    retype(window, "HE4", "900\n")
    result = window.session.assessment.lesions[0].lssvm
    assert result.risk > 0.5 and "With HE4" in seen(window.exam)
    assert not may_guide_care(result.model), "it never met ADNEX"

    researcher = Researcher(window)
    researcher.click(researcher.page.go, "Roll back")
    assert window.session.models.risk.card.simulated
    assert window.session.own_fields == ()
    assert researcher.bench.outcome.text() == "Rolled back. In use: no local model."


def test_a_small_clinic_is_led_to_recalibrate_adnex(researcher, window, tmp_path):
    researcher.open(write_small_clinic(tmp_path / "cases.csv"))
    researcher.onward()
    assert "enough to recalibrate ADNEX" in seen(researcher.page)
    researcher.onward()
    assert researcher.page.go.text() == "Recalibrate and validate"
    researcher.onward()
    researcher.onward()
    assert "Per 100 women, today's top line misses" in seen(researcher.page)

    researcher.activate()
    assert "Replaces ADNEX" in researcher.page.table.rows[0]
    assert not researcher.page.outdated.text()
    assert window.session.models.risk.card.top_line is TopLineRole.REPLACES_ADNEX


def test_another_hospitals_model_is_validated_and_activated(
    researcher, window, tmp_path, monkeypatch
):
    theirs = [examine({**row, "simulated": False}) for row in simulate(300, seed=2)]
    path = tmp_path / "theirs.ovmodel"
    path.write_text("not a model")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    researcher.open(write_cases(tmp_path / "cases.csv", 150))
    researcher.onward()
    researcher.onward()
    researcher.open_advanced()
    researcher.choose(researcher.page.model, "A model file")
    researcher.onward()
    assert researcher.step == "Train" and "theirs.ovmodel" in researcher.bench.outcome.text()

    inputs = ("Age", "L_CA125", "Asc", "Irreg", "Sol")
    save_model(fit_risk_model(theirs, inputs, name="Theirs", kernel="linear"), path)
    researcher.onward()
    assert "by external validation" in researcher.page.verdict.text()
    researcher.activate()
    assert window.session.models.risk.card.name == "Theirs"


def test_a_reversed_outcome_is_one_button_from_being_corrected(researcher, tmp_path):
    researcher.open(messy_workbook(tmp_path / "study.xlsx", 60))
    say_what_means_cancer(researcher, "Histology", "1")
    researcher.onward()
    researcher.click(researcher.page.recode)
    say_what_means_cancer(researcher, "Histology", "0")
    researcher.onward()
    assert not researcher.page.recode.isVisible()


def test_soochows_traps_are_shown_and_its_model_stays_off_the_top_line(researcher, window, shared):
    researcher.open(shared / "data" / "soochow.csv")
    say_what_means_cancer(researcher, "TYPE", "1")
    researcher.onward()
    shown = seen(researcher.page)
    assert "The outcome looks reversed" in shown
    assert "CA 125 in 0 malignant and 17 benign" in shown

    researcher.click(researcher.page.recode)
    say_what_means_cancer(researcher, "TYPE", "0")
    researcher.onward()
    assert "reversed" not in seen(researcher.page)
    researcher.train_quickly()
    researcher.activate()

    model = window.session.models.risk
    assert {each.name for each in model.inputs} == {"Age", "Meno", "L_CA125"}
    assert model.card.validation.cases == 332
    assert model.companion is None and not may_guide_care(model)
