"""An exam's report as it will be printed, with the ways to send it on."""

from functools import partial

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QWidget

from ovarian_desktop.reports.exam.page import ExamReport, as_html, as_plain_text
from ovarian_desktop.reports.exam.report import omissions
from ovarian_desktop.ui.report.pages import print_report
from ovarian_desktop.ui.report.print_dialog import PrintDialog, Printout
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.widgets.text import button


class ReportDialog(PrintDialog):
    """Of the session's exam, unless a `saved` report is given."""

    def __init__(self, session: Session, parent: QWidget, saved: ExamReport | None = None) -> None:
        super().__init__(parent, _printout(saved or session.report()))
        self._session, self._saved = session, saved
        self.demonstration = QCheckBox("Include &demonstration models")
        self.copy = button("&Copy as text", self._copy)
        self.controls.insertWidget(self.controls.indexOf(self.save), self.copy)
        if saved is None:
            self.controls.insertWidget(0, self.demonstration)
            self.demonstration.toggled.connect(self._refresh)
            session.assessed.connect(self._refresh)
            self.notice.say(omissions(session.assessment), "caution")

    def report(self) -> ExamReport:
        return self._saved or self._session.report(demonstration=self.demonstration.isChecked())

    def _refresh(self) -> None:
        self.show_printout(_printout(self.report()))
        self.notice.say(omissions(self._session.assessment), "caution")

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(as_plain_text(self.report()))
        self.notice.say("Copied as text.", "good")


def _printout(report: ExamReport) -> Printout:
    her_id, name, day, *_ = (value for _, value in report.identity)
    draw = partial(print_report, report)
    return Printout(f"Report: {her_id}, {name}", f"report {her_id} {day}", as_html(report), draw)
