"""The report as it will be printed, with the ways to send it on."""

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QTextBrowser, QWidget

from ovarian_desktop.reports.exam.page import ExamReport, as_html, as_plain_text
from ovarian_desktop.reports.exam.report import omissions
from ovarian_desktop.saving import atomic_write
from ovarian_desktop.ui.report.pages import PAPERS, as_pdf, page_layout, print_report, usual_paper
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.theme import restyle
from ovarian_desktop.ui.widgets.inputs import where_to_save
from ovarian_desktop.ui.widgets.messages import showing_refusals
from ovarian_desktop.ui.widgets.panels import column, row
from ovarian_desktop.ui.widgets.text import NoticeLabel, button


class ReportDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self.setWindowTitle("Report")
        self.preview = QTextBrowser(openLinks=False)
        self.preview.setAccessibleName("The report")
        self.preview.document().setDocumentMargin(24)
        self.preview.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        restyle(self.preview, role="paper")
        self.demonstration = QCheckBox("Include &demonstration models")
        self.demonstration.toggled.connect(self._refresh)
        self.paper = QComboBox()
        self.paper.setAccessibleName("Paper size")
        self.paper.addItems(list(PAPERS))
        self.paper.setCurrentText(usual_paper())
        self.notice = NoticeLabel()
        self.copy = button("&Copy as text", self._copy)
        self.save = button("&Save PDF…", self._save)
        self.print = button("&Print…", self._print, "primary")
        self.print.setDefault(True)
        buttons = (self.copy, self.save, self.print, button("Close", self.reject))
        controls = row(self.demonstration, None, self.paper, *buttons)
        self.setLayout(column(self.preview, self.notice, controls, margin=10))
        self.resize(820, 680)
        session.assessed.connect(self._refresh)
        self._refresh()

    def report(self) -> ExamReport:
        return self._session.report(demonstration=self.demonstration.isChecked())

    def _refresh(self) -> None:
        self.preview.setHtml(as_html(self.report()))
        self.notice.say(omissions(self._session.assessment), "caution")

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(as_plain_text(self.report()))
        self.notice.say("Copied as text.", "good")

    def _save(self) -> None:
        patient = self._session.exam.patient
        words = ("report", patient.get("patient_id", ""), patient.get("exam_date", ""))
        name = re.sub(r"\W+", "-", " ".join(words)).strip("-")[:80]
        if chosen := where_to_save(self, "Save the report", f"{name}.pdf", "PDF (*.pdf)"):
            self.notice.say("")
            with showing_refusals(self):
                with atomic_write(chosen) as file:
                    file.write(as_pdf(self.report(), self.paper.currentText()))
                self.notice.say(f"Saved as {chosen}.", "good")

    def _print(self) -> None:
        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setPageLayout(page_layout(self.paper.currentText()))
        if QPrintDialog(printer, self).exec():
            self.notice.say("")
            with showing_refusals(self):
                print_report(self.report(), printer)
                self.notice.say("Sent to the printer.", "good")
