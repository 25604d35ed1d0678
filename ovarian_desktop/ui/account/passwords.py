"""The dialogs that end with somebody signed in, and those about passwords."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QLayout, QWidget

from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.progress import Progress
from ovarian_desktop.record.clinic import Clinic, models_in_use
from ovarian_desktop.record.values import SHORTEST_PASSWORD
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.ui.widgets.forms import WIDTH, Control, FormDialog
from ovarian_desktop.ui.widgets.inputs import line, secret
from ovarian_desktop.ui.widgets.messages import tell
from ovarian_desktop.ui.widgets.panels import Card, column, row
from ovarian_desktop.ui.widgets.text import button, label

SignedIn = Callable[[Clinic], object]


def new_password() -> dict[str, Control]:
    hint = f"at least {SHORTEST_PASSWORD} characters; a few words are best"
    return {"New password": secret(hint), "Once more": secret()}


def confirmed(password: str, again: str) -> str:
    if password != again:
        raise Refusal("The two passwords differ.")
    return password


def credentials(name: str = "") -> dict[str, Control]:
    return {"User name": line(name), "Password": secret()}


def check_credentials(answers: list[Any], progress: Progress) -> Clinic:
    progress(0.5, "Checking the password")
    clinic = Clinic.sign_in(*answers)
    with suppress(Refusal):  # only to unpack them here; a fault is shown after the sign-in
        models_in_use(clinic, Settings())
    return clinic


def sign_in(parent: QWidget, then: SignedIn, *, as_administrator: bool = False) -> None:
    def check(answers: list[Any], progress: Progress) -> Clinic:
        clinic = check_credentials(answers, progress)
        if as_administrator and not clinic.is_administrator:
            clinic.close()
            raise Refusal(f"{clinic.user} is not an administrator.")
        return clinic

    FormDialog(
        parent,
        "Sign in as an administrator" if as_administrator else "Sign in",
        "If you have forgotten your password, an administrator can set a new one.",
        credentials(),
        "Sign in",
        check,
        then,
        {"Use the recovery code…": partial(recover, parent, then)},
    )


def recover(parent: QWidget, then: SignedIn, name: str = "", code: str = "") -> None:
    def work(answers: list[Any], progress: Progress) -> Clinic:
        progress(0.5, "Checking the code")
        return Clinic.recover(answers[0], answers[1], confirmed(*answers[2:]))

    origin = "The backup is in place." if code else "The code was shown when the record was set up."
    FormDialog(
        parent,
        "Use the recovery code",
        f"{origin} The user you name, new or not, becomes an administrator with this password.",
        {"Recovery code": line(code), "User name": line(name), **new_password()},
        "Set the password",
        work,
        then,
    )


def change_password(parent: QWidget, clinic: Clinic) -> None:
    FormDialog(
        parent,
        "Change your password",
        "Backups made until now will still need the old one, or the recovery code.",
        {"Current password": secret(), **new_password()},
        "Change",
        lambda answers, _: clinic.users.change_password(answers[0], confirmed(*answers[1:])),
        lambda _: tell(parent, "Your password has been changed."),
    )


class RecoveryCode(QDialog):
    """Shown once, so it stays until the user says that the code is written down."""

    def __init__(self, parent: QWidget, code: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Recovery code")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.code = label(code, "title")
        self.code.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.code.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        advice = label(
            "If the passwords are lost, this code is the only way into the record and its backups: "
            "nobody can reset it for you. Whoever has it can read every case, so "
            "keep it locked away, and not on this computer. It is not shown again.",
            wrap=True,
        )
        advice.setFixedWidth(WIDTH)
        self.noted = QCheckBox("I have written it down")
        self.go_on = button("Continue", self.accept, "primary")
        self.go_on.setDefault(True)
        self.go_on.setEnabled(False)
        self.noted.toggled.connect(self.go_on.setEnabled)
        title = label("Write down the recovery code", "title")
        layout = column(
            title, advice, Card(self.code), row(self.noted, None, self.go_on), spacing=12, margin=16
        )
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        self.open()

    def reject(self) -> None:
        if self.noted.isChecked():
            super().reject()
