import re

import pytest
from PySide6.QtGui import QGuiApplication, QPageRanges
from PySide6.QtPrintSupport import QPrintDialog, QPrinter, QPrinterInfo
from PySide6.QtWidgets import QFileDialog, QMessageBox

from ovarian_desktop.ui.report.dialog import ReportDialog
from ovarian_desktop.ui.report.pages import Pages
from tests.made_up import answers
from tests.ui.user import SIMPLE_CYST, click, fill, on_paper, opened, press, seen

HER = {"patient_id": "EX-1", "patient_name": "First Example"}


def pages(pdf):
    return len(re.findall(rb"/Type /Page\b", pdf))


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
    fill(window, answers(HER, side="left", shadows=None))
    assert dialog.notice.text() == "This report is of an unfinished exam."
    fill(window, answers(patient_id="EX-1", side="left"))
    assert dialog.notice.text() == "This report has only one identifier."
    fill(window, answers(HER, side="left"))
    assert not dialog.notice.isVisible()


@pytest.fixture
def dialog(window, qtbot):
    press(SIMPLE_CYST + "{Ctrl+P}")
    return opened(qtbot, window, ReportDialog)


def test_demonstration_models_join_only_when_ticked(dialog, qtbot):
    assert "LS-SVM" not in on_paper(qtbot, dialog)
    dialog.demonstration.setFocus()
    press(" ")
    click(dialog.copy)
    for text in (on_paper(qtbot, dialog), QGuiApplication.clipboard().text()):
        assert "LS-SVM1 RBF (demonstration model, simulated patients)" in text


def test_it_is_saved_as_pdf_or_says_why_not(dialog, qtbot, tmp_path, monkeypatch):
    paths = [tmp_path / "absent" / "report.pdf", tmp_path / "report"]
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(paths.pop()), ""))
    with qtbot.waitSignal(dialog.sent):
        click(dialog.save)
    assert pages((tmp_path / "report.pdf").read_bytes()) == 1
    click(dialog.save)
    qtbot.waitUntil(lambda: dialog.findChild(QMessageBox) is not None)
    assert "could not be written" in dialog.findChild(QMessageBox).text()
    assert "Saved" not in dialog.notice.text()


@pytest.mark.parametrize(("asked", "printed"), [("", [0, 1, 2]), ("2-3", [1, 2]), ("1,3", [0, 2])])
def test_the_chosen_pages_go_to_the_printer(
    window, dialog, qtbot, tmp_path, monkeypatch, asked, printed
):
    def choose_a_printer(print_dialog):
        print_dialog.printer().setOutputFormat(QPrinter.OutputFormat.PdfFormat)
        print_dialog.printer().setOutputFileName(str(tmp_path / "printed.pdf"))
        print_dialog.printer().setPageRanges(QPageRanges.fromString(asked))
        return True

    def paint(self, painter, page, paint=Pages.paint):
        if isinstance(painter.device(), QPrinter):
            painted.append(page)
        paint(self, painter, page)

    painted = []
    fill(window, answers(comment="line\n" * 100))
    monkeypatch.setattr(QPrinterInfo, "availablePrinterNames", lambda: ["one"])
    monkeypatch.setattr(QPrintDialog, "exec", choose_a_printer)
    monkeypatch.setattr(Pages, "paint", paint)
    with qtbot.waitSignal(dialog.sent):
        click(dialog.print)
    assert painted == printed
    assert pages((tmp_path / "printed.pdf").read_bytes()) == len(printed)


def test_without_a_printer_it_says_so(dialog, monkeypatch):
    monkeypatch.setattr(QPrinterInfo, "availablePrinterNames", list)
    click(dialog.print)
    assert "no printer" in dialog.notice.text()
