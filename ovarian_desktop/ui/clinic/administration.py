"""The administrator's dialog: users, backups and the audit trail."""

from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QTabWidget, QWidget

from ovarian_desktop.progress import Progress
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.folders import default_backup_folder
from ovarian_desktop.record.values import BACKUP_SUFFIX, AuditEntry, Role, User
from ovarian_desktop.ui.clinic.accounts import BACKUP_FILES, RecoveryCode, confirmed, new_password
from ovarian_desktop.ui.clinic.desk import ClinicDesk
from ovarian_desktop.ui.clinic.wording import moment
from ovarian_desktop.ui.widgets.forms import FormDialog
from ovarian_desktop.ui.widgets.inputs import choice, line, where_to_save
from ovarian_desktop.ui.widgets.messages import ask, showing_refusals
from ovarian_desktop.ui.widgets.panels import ProgressRow, column, row
from ovarian_desktop.ui.widgets.table import TableView
from ovarian_desktop.ui.widgets.text import Notice, button, label
from ovarian_desktop.ui.widgets.worker import Worker

_ROLES = {role.value: role.value.capitalize() for role in Role}
_AUDIT_SHOWN = 1000


class Administration(QDialog):
    def __init__(self, desk: ClinicDesk, clinic: Clinic) -> None:
        super().__init__(desk.window)
        self.setWindowTitle("Users, backups and audit trail")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.users, self.backups, self.audit = Users(clinic), Backups(clinic), Audit(clinic)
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


class Users(QWidget):
    def __init__(self, clinic: Clinic) -> None:
        super().__init__()
        self._clinic = clinic
        self.table = TableView("Users", ("User", "Role"))
        self.add = button("Add a user…", self._add, "primary")
        self.reset = button("Set password…", self._reset)
        self.change_role = button("Change role…", self._change_role)
        self.remove = button("Remove…", self._remove)
        self.new_code = button("New recovery code…", self._new_code)
        roles = label(
            "A sonographer saves and amends exams and enters results. An administrator also "
            "trains and activates models, imports, exports, erases, and manages the rest.",
            "muted",
            wrap=True,
        )
        buttons = row(self.add, self.reset, self.change_role, self.remove, None, self.new_code)
        self.setLayout(column(roles, self.table, buttons))
        self.table.selected_changed.connect(self._offer)
        self._refresh()

    @property
    def _chosen(self) -> User:
        return self._users[self.table.selected or 0]

    def _refresh(self, *_: object) -> None:
        self._users = self._clinic.users.listed()
        self.table.show_rows([(each.name, _ROLES[each.role]) for each in self._users])

    def _offer(self) -> None:
        """Your own password is changed from the menu, and your own role by somebody else."""
        other = self.table.selected is not None and self._chosen.name != self._clinic.user
        for action in (self.reset, self.change_role, self.remove):
            action.setEnabled(other)

    def _add(self) -> None:
        def add(answers: list[Any], progress: Progress) -> None:
            self._clinic.users.add(answers[0], confirmed(*answers[2:]), Role(answers[1]))

        questions = {"User name": line(), "Role": choice(_ROLES), **new_password()}
        intro = "Let them type the password themselves, or change it after they sign in."
        FormDialog(self, "Add a user", intro, questions, "Add", add, self._refresh)

    def _reset(self) -> None:
        name = self._chosen.name
        FormDialog(
            self,
            f"Set the password of {name}",
            "The present one stops working at once.",
            new_password(),
            "Set",
            lambda answers, _: self._clinic.users.reset_password(name, confirmed(*answers)),
            self._refresh,
        )

    def _change_role(self) -> None:
        name = self._chosen.name
        (other,) = set(Role) - {self._chosen.role}
        question = f"Change the role of {name} to {other}?"
        self._confirm(question, "Change", lambda: self._clinic.users.set_role(name, other))

    def _remove(self) -> None:
        name = self._chosen.name
        question = f"Remove {name}? Their saved exams stay, and their unfinished ones pass to you."
        self._confirm(question, "Remove", lambda: self._clinic.users.remove(name))

    def _confirm(self, question: str, answer: str, change: Callable[[], None]) -> None:
        if ask(self, question, answer):
            with showing_refusals(self):
                change()
                self._refresh()

    def _new_code(self) -> None:
        FormDialog(
            self,
            "Make a new recovery code",
            "The present code will stop opening this record. Keep it for as long as you keep "
            "backups made until now, since the new one does not open those.",
            {},
            "Make a new code",
            lambda *_: self._clinic.users.replace_recovery_code(),
            lambda code: RecoveryCode(self, code),
        )


class Backups(QWidget):
    def __init__(self, clinic: Clinic) -> None:
        super().__init__()
        self._clinic = clinic
        self.worker = Worker(self)
        self.place = Notice()
        self.table = TableView("Automatic backups", ("Made", "File"))
        self.save = button("Save a backup…", self._save, "primary")
        self.move_to = button("Choose the automatic backups' folder…", self._move)
        self.outcome = Notice()
        buttons = row(self.save, self.move_to, None)
        self.setLayout(
            column(self.place, self.table, self.outcome, ProgressRow(self.worker), buttons)
        )
        self.worker.busy_changed.connect(self.save.setDisabled)
        self.worker.busy_changed.connect(self.move_to.setDisabled)
        self._refresh()

    def _refresh(self, *_: object) -> None:
        folder = self._clinic.backups.folder()
        text = f"Automatic backups go to {folder}."
        if folder == default_backup_folder():
            advice = "They would be lost with this disk: choose another drive or a network folder."
            self.place.say(f"{text} {advice}", "caution")
        else:
            self.place.say(text)
        with showing_refusals(self):
            made = self._clinic.backups.automatic()
            self.table.show_rows([(moment(each.made_at), each.path.name) for each in made])

    def _save(self) -> None:
        name = f"clinic-{date.today()}{BACKUP_SUFFIX}"
        if path := where_to_save(self, "Save a backup", name, BACKUP_FILES):
            self.worker.start(
                lambda progress: self._clinic.backups.back_up(path, progress),
                lambda _: self.outcome.say(f"The backup is in {path}.", "good"),
            )

    def _move(self) -> None:
        if chosen := QFileDialog.getExistingDirectory(self, "Folder for automatic backups"):
            self.worker.start(
                lambda progress: self._clinic.backups.move_to(Path(chosen), progress),
                self._refresh,
            )


class Audit(QWidget):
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
