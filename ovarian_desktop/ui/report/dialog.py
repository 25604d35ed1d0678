"""An exam's report as it will be printed, with the ways to send it on."""

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QWidget

from ovarian_desktop.reports.exam.page import ExamReport, as_plain_text
from ovarian_desktop.reports.exam.report import omissions
from ovarian_desktop.ui.report.pages import report_printout
from ovarian_desktop.ui.report.print_dialog import PrintDialog
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.widgets.text import button


class ReportDialog(PrintDialog):
    """Of the session's exam, unless a `saved` report is given."""

    def __init__(self, session: Session, parent: QWidget, saved: ExamReport | None = None) -> None:
        super().__init__(parent, report_printout(saved or session.report()))
        self._session, self._saved = session, saved
        self.preview.setAccessibleDescription(as_plain_text(saved or session.report()))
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
        self.show_printout(report_printout(report := self.report()))
        self.preview.setAccessibleDescription(as_plain_text(report))
        self.notice.say(omissions(self._session.assessment), "caution")

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(as_plain_text(self.report()))
        self.notice.say("Copied as text.", "good")
