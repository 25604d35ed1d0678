"""The administrator's dialog: users, backups and the audit trail."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QTabWidget, QWidget

from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.values import AuditEntry
from ovarian_desktop.ui.clinic.backups_page import BackupsPage
from ovarian_desktop.ui.clinic.users_page import UsersPage
from ovarian_desktop.ui.widgets.inputs import line
from ovarian_desktop.ui.widgets.panels import column, row
from ovarian_desktop.ui.widgets.table import TableView
from ovarian_desktop.ui.widgets.text import button, label
from ovarian_desktop.ui.widgets.worker import Worker
from ovarian_desktop.ui.wording import moment

_AUDIT_SHOWN = 1000


class Administration(QDialog):
    def __init__(self, window: QWidget, clinic: Clinic) -> None:
        super().__init__(window)
        self.setWindowTitle("Users, backups and audit trail")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.users, self.backups, self.audit = (
            UsersPage(clinic),
            BackupsPage(clinic),
            AuditPage(clinic),
        )
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Administration")
        for page, title in (
            (self.users, "Users"),
            (self.backups, "Backups"),
            (self.audit, "Audit trail"),
        ):
            page.setContentsMargins(0, 8, 0, 0)
            self.tabs.addTab(page, title)
        self.tabs.currentChanged.connect(self.audit.refresh)
        self.setLayout(column(self.tabs, row(None, button("Close", self.reject)), margin=12))
        self.resize(QSize(820, 480).boundedTo(self.screen().availableSize() * 0.9))
        self.open()


class AuditPage(QWidget):
    def __init__(self, clinic: Clinic) -> None:
        super().__init__()
        self._clinic = clinic
        self.worker = Worker(self)
        self.search = line(hint="Search by user, action or case number")
        self.search.setAccessibleName("Search the audit trail")
        self.table = TableView("Audit trail", ("When", "User", "Action", "Detail"))
        self.extent = label(role="muted")
        self.setLayout(column(self.search, self.table, self.extent))
        self.search.textChanged.connect(self.refresh)

    def refresh(self) -> None:
        text = self.search.text().strip()
        self.worker.start(lambda _: self._clinic.audit.trail(text, _AUDIT_SHOWN), self._show)

    def _show(self, entries: list[AuditEntry]) -> None:
        self.table.show_rows([(moment(e.at), e.user, e.action, e.detail) for e in entries])
        self.extent.setText(
            f"The latest {_AUDIT_SHOWN:,} are shown. Search to reach earlier ones."
            if len(entries) == _AUDIT_SHOWN
            else f"Entries: {len(entries)}"
        )
