"""An exam's report as it will be printed, with the ways to send it on."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QWidget

from ovarian_desktop.reports.exam.key_images import illustrated
from ovarian_desktop.reports.exam.page import ExamReport, as_plain_text
from ovarian_desktop.reports.exam.report import omissions
from ovarian_desktop.ui.report.pages import report_printout
from ovarian_desktop.ui.report.print_dialog import PrintDialog
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.widgets.text import button

if TYPE_CHECKING:
    from ovarian_desktop.record.clinic import Clinic


class ReportDialog(PrintDialog):
    """Of the session's exam, unless a `saved` report is given."""

    def __init__(
        self,
        session: Session,
        parent: QWidget,
        saved: ExamReport | None = None,
        clinic: Clinic | None = None,
    ) -> None:
        first = saved or illustrated(session.report(), session.exam, clinic)
        super().__init__(parent, report_printout(first))
        self._session, self._saved, self._clinic = session, saved, clinic
        self.preview.setAccessibleDescription(as_plain_text(first))
        self.demonstration = QCheckBox("Include &demonstration models")
        self.copy = button("&Copy as text", self._copy)
        self.controls.insertWidget(self.controls.indexOf(self.save), self.copy)
        if saved is None:
            self.controls.insertWidget(0, self.demonstration)
            self.demonstration.toggled.connect(self._refresh)
            session.assessed.connect(self._refresh)
            self.notice.say(omissions(session.assessment), "caution")

    def report(self) -> ExamReport:
        if self._saved:
            return self._saved
        report = self._session.report(demonstration=self.demonstration.isChecked())
        return illustrated(report, self._session.exam, self._clinic)

    def _refresh(self) -> None:
        self.show_printout(report_printout(report := self.report()))
        self.preview.setAccessibleDescription(as_plain_text(report))
        self.notice.say(omissions(self._session.assessment), "caution")

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(as_plain_text(self.report()))
        self.notice.say("Copied as text.", "good")
