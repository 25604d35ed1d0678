"""The commands that show and copy a report."""

from collections.abc import Callable

from PySide6.QtGui import QGuiApplication

from ovarian_desktop.reports.exam.page import as_plain_text
from ovarian_desktop.reports.exam.report import omissions
from ovarian_desktop.ui.exam.screen import ExamScreen
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.widgets.messages import present


class ReportCommands:
    def __init__(self, screen: ExamScreen, session: Session, show_exam: Callable[[], None]) -> None:
        self._screen, self._session, self._show_exam = screen, session, show_exam

    def preview(self) -> None:
        from ovarian_desktop.ui.report.dialog import ReportDialog

        self._show_exam()
        present(ReportDialog(self._session, self._screen.window()), modal=True)

    def copy(self) -> None:
        self._show_exam()
        QGuiApplication.clipboard().setText(as_plain_text(self._session.report()))
        if lacking := omissions(self._session.assessment):
            self._screen.announce(f"! Copied as text. {lacking}", "caution")
        else:
            self._screen.announce("✓ The report is copied as text.", "good")
