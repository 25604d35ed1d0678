"""The Monitoring tab: the report, worked out in the background whenever it is shown."""

from collections.abc import Callable
from datetime import date
from functools import cache, partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QStackedWidget, QWidget

from ovarian_desktop.progress import Progress
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.reports.document import Document
from ovarian_desktop.ui.account.login import Login
from ovarian_desktop.ui.garbage import collection_paused
from ovarian_desktop.ui.widgets.document_view import DocumentView
from ovarian_desktop.ui.widgets.forms import FormDialog
from ovarian_desktop.ui.widgets.inputs import where_to_save
from ovarian_desktop.ui.widgets.messages import tell
from ovarian_desktop.ui.widgets.panels import EmptyState, ProgressRow, column, row
from ovarian_desktop.ui.widgets.text import button, label
from ovarian_desktop.ui.widgets.worker import Worker


class MonitoringTab(QWidget):
    def __init__(self, login: Login, clinic: Clinic, show_cases: Callable[[], object]) -> None:
        super().__init__()
        self._login, self._clinic = login, clinic
        self._stale = True
        self.worker = Worker(self)
        self.summary = label(role="heading", wrap=True)
        self.with_imported = QCheckBox("Include imported cases")
        self.with_imported.setChecked(True)
        self.export = button("Save as a report…", self._export)
        self.export.setEnabled(False)
        self.view = DocumentView("Monitoring report")
        self.empty = EmptyState(
            "No outcome yet",
            "Once a lesion has its histology, or has resolved or stayed stable, this shows how "
            "each score did. Enter that in the Cases tab, where worklists show what is awaited.",
            button("Go to the cases", show_cases, "primary"),
        )
        self.pages = QStackedWidget()
        self.pages.addWidget(self.view)
        self.pages.addWidget(self.empty)
        top = row(self.summary, self.with_imported, self.export)
        top.setStretch(0, 1)
        self.setLayout(column(top, ProgressRow(self.worker), self.pages))
        self.with_imported.toggled.connect(self._outdate)
        login.cases_changed.connect(self._outdate)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._stale:
            self._work_out()

    def _outdate(self) -> None:
        self._stale = True
        self.view.show_document(None)
        self.summary.clear()
        self.export.setEnabled(False)
        self.worker.abandon()
        if self.isVisible():
            self._work_out()

    def _work_out(self) -> None:
        clinic, with_imported = self._clinic, self.with_imported.isChecked()

        def work(progress: Progress) -> Document | None:
            return _load_report()(clinic, with_imported=with_imported, progress=progress)

        self.worker.start(work, self._show)

    def _show(self, report: Document | None) -> None:
        self._stale = False
        self.view.show_document(report)
        self.summary.setText(report.subtitle if report else "")
        self.export.setEnabled(report is not None)
        self.pages.setCurrentWidget(self.view if report else self.empty)

    def _export(self) -> None:
        if report := self.view.document:
            self._login.with_administrator(partial(_save_report, self._login.window, report))


@cache
def _load_report() -> Callable[..., Document | None]:
    """Searching scipy for garbage as it loads would stop the window again and again."""
    with collection_paused(freeze=True):
        from ovarian_desktop.reports.monitoring import monitoring_report
    return monitoring_report


def _save_report(window: QWidget, report: Document, clinic: Clinic) -> None:
    from ovarian_desktop.reports.monitoring import export_report

    name = f"monitoring-{date.today()}.html"
    if path := where_to_save(window, "Save the report", name, "Web page (*.html)"):
        FormDialog(
            window,
            "Save the monitoring report",
            f"{path.name} names no patient, but gives each missed cancer's case number and date.",
            {},
            "Save",
            lambda *_: export_report(clinic, report, path),
            lambda _: tell(window, f"The report is in {path}."),
        )
