"""Adding and removing users, and setting their roles and passwords."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from ovarian_desktop.progress import Progress
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.values import Role, User
from ovarian_desktop.ui.account.passwords import RecoveryCode, confirmed, new_password
from ovarian_desktop.ui.widgets.forms import FormDialog
from ovarian_desktop.ui.widgets.inputs import choice, line
from ovarian_desktop.ui.widgets.messages import ask, showing_refusals
from ovarian_desktop.ui.widgets.panels import column, row
from ovarian_desktop.ui.widgets.table import TableView
from ovarian_desktop.ui.widgets.text import button, label

_ROLES = {role.value: role.value.capitalize() for role in Role}


def full_name_line(name: str = "") -> QLineEdit:
    return line(name, "as reports should print it, with any title")


def change_full_name(
    parent: QWidget, clinic: Clinic, user: User, then: Callable[[], object]
) -> None:
    FormDialog(
        parent,
        f"Full name of {user.name}",
        "Reports that are already signed keep the name that they have.",
        {"Full name": full_name_line(user.full_name)},
        "Save",
        lambda answers, _: clinic.users.set_full_name(user.name, answers[0]),
        lambda _: then(),
    )


class UsersPage(QWidget):
    def __init__(self, clinic: Clinic) -> None:
        super().__init__()
        self._clinic = clinic
        self.table = TableView("Users", ("User", "Role", "Full name"))
        self.add = button("Add a user…", self._add, "primary")
        self.rename = button("Full name…", self._rename)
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
        buttons = row(
            self.add, self.rename, self.reset, self.change_role, self.remove, None, self.new_code
        )
        self.setLayout(column(roles, self.table, buttons))
        self.table.selected_changed.connect(self._offer)
        self._refresh()

    @property
    def _chosen(self) -> User:
        return self._users[self.table.selected or 0]

    def _refresh(self, *_: object) -> None:
        self._users = self._clinic.users.listed()
        self.table.show_rows(
            [(each.name, _ROLES[each.role], each.full_name) for each in self._users]
        )

    def _offer(self) -> None:
        """Your own password is changed from the menu, and your own role by somebody else."""
        other = self.table.selected is not None and self._chosen.name != self._clinic.user
        self.rename.setEnabled(self.table.selected is not None)
        for action in (self.reset, self.change_role, self.remove):
            action.setEnabled(other)

    def _add(self) -> None:
        def add(answers: list[Any], progress: Progress) -> None:
            name, full_name, role, *passwords = answers
            self._clinic.users.add(name, confirmed(*passwords), Role(role), full_name)

        questions = {
            "User name": line(),
            "Full name": full_name_line(),
            "Role": choice(_ROLES),
            **new_password(),
        }
        intro = "Let them type the password themselves, or change it after they sign in."
        FormDialog(self, "Add a user", intro, questions, "Add", add, self._refresh)

    def _rename(self) -> None:
        change_full_name(self, self._clinic, self._chosen, self._refresh)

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
