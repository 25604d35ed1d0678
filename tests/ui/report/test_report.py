import re

import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QFileDialog, QMessageBox

from ovarian_desktop.reports.exam.report import exam_report
from ovarian_desktop.ui.report.dialog import ReportDialog
from ovarian_desktop.ui.report.pages import as_pdf, page_layout, typeset
from tests.made_up import MANY_WITH_SOLID, answers, assessed
from tests.ui.user import SIMPLE_CYST, click, fill, opened, press, seen

WORDY = {**MANY_WITH_SOLID, "papillations": 4, "papillary_flow": True, "colour_score": 4}
WORDY |= {"pi": 0.5, "ri": 0.4, "psv": 30.0, "tamx": 20.0, "typical_lesion": "dermoid"}
WORDY |= {"lesion_mm": 12.5, "solid_mm": 2.5, "shadows": True, "ca125": None, "wall": "irregular"}
WORDY |= {"patient_name": "A very long name " * 5, "impression": "uncertain", "bilateral": True}


def pages(pdf):
    return len(re.findall(rb"/Type /Page\b", pdf))


@pytest.mark.parametrize(("paper", "points"), [("A4", b"595"), ("Letter", b"612")])
def test_two_wordy_lesions_fit_one_page(qapp, paper, points):
    exam = assessed(answers(WORDY, side="left"), answers(WORDY, side="right"))
    pdf = as_pdf(exam_report(exam, "Clinic", example=True, demonstration=True), paper)
    assert pages(pdf) == 1
    assert b"/MediaBox [0 0 " + points in pdf


@pytest.mark.parametrize(("lesions", "sheets"), [(3, 2), (4, 2), (6, 3)])
def test_each_further_pair_of_lesions_has_a_page_of_its_own(qapp, lesions, sheets):
    report = exam_report(assessed(*[answers(WORDY)] * lesions), "Clinic", demonstration=True)
    assert pages(as_pdf(report, "A4")) == sheets
    assert typeset(report, page_layout("A4")).toPlainText().count("IOTA LR2") == sheets


@pytest.mark.parametrize("name", ["<b>EX</b> &amp; <img src=x>", "見本 مثال Пример उदाहरण"])
def test_a_name_is_printed_as_it_was_typed(qapp, name):
    report = exam_report(assessed(answers(patient_name=name)), name)
    assert typeset(report, page_layout("A4")).toPlainText().count(name) == 2


def test_one_key_copies_the_report_as_text(window):
    press(SIMPLE_CYST + "{F9}")
    text = QGuiApplication.clipboard().text()
    assert "Patient ID: A-1" in text
    assert "Almost certainly benign" in text
    assert "LS-SVM" not in text


def test_a_report_without_a_patient_or_a_side_is_queried_however_it_leaves(window, qtbot):
    warning = "This report does not say whose it is and leaves out a lesion's side."
    fill(window, answers())
    press("{F9}")
    assert warning in seen(window.exam)
    press("{Ctrl+P}")
    dialog = opened(qtbot, window, ReportDialog)
    assert dialog.notice.text() == warning
    fill(window, answers(patient_id="EX-1", side="left", shadows=None))
    assert dialog.notice.text() == "This report is of an unfinished exam."
    fill(window, answers(patient_id="EX-1", side="left"))
    assert not dialog.notice.isVisible()


@pytest.fixture
def dialog(window, qtbot):
    press(SIMPLE_CYST + "{Ctrl+P}")
    return opened(qtbot, window, ReportDialog)


def test_demonstration_models_join_only_when_ticked(dialog):
    assert "LS-SVM" not in dialog.preview.toPlainText()
    dialog.demonstration.setFocus()
    press(" ")
    click(dialog.copy)
    for text in (dialog.preview.toPlainText(), QGuiApplication.clipboard().text()):
        assert "LS-SVM1 RBF (demonstration model, simulated patients)" in text


def test_it_is_saved_as_pdf_or_says_why_not(dialog, tmp_path, monkeypatch):
    paths = [tmp_path / "absent" / "report.pdf", tmp_path / "report"]
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(paths.pop()), ""))
    click(dialog.save)
    assert pages((tmp_path / "report.pdf").read_bytes()) == 1
    click(dialog.save)
    assert "could not be written" in dialog.findChild(QMessageBox).text()
    assert "Saved" not in dialog.notice.text()


def test_it_goes_to_the_printer(dialog, tmp_path, monkeypatch):
    def choose_a_printer(print_dialog):
        print_dialog.printer().setOutputFormat(QPrinter.OutputFormat.PdfFormat)
        print_dialog.printer().setOutputFileName(str(tmp_path / "printed.pdf"))
        return True

    monkeypatch.setattr(QPrintDialog, "exec", choose_a_printer)
    click(dialog.print)
    assert pages((tmp_path / "printed.pdf").read_bytes()) == 1
