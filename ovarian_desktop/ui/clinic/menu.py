"""The Clinic menu."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from ovarian_desktop.ui.account.login import Login
from ovarian_desktop.ui.clinic.locking import Locking
from ovarian_desktop.ui.clinic.saving import Saving

if TYPE_CHECKING:
    from ovarian_desktop.record.clinic import Clinic


class ClinicMenu(QMenu):
    def __init__(self, login: Login, saving: Saving, locking: Locking) -> None:
        super().__init__("&Clinic", login.window)
        self._login, self._saving = login, saving
        self._sign_in = self.addAction("Sign &in…", saving.sign_in)
        self._once_signed_in = [
            self.addAction("&Lock", QKeySequence("Ctrl+L"), locking.lock),
            self.addAction("Sign &out", self._sign_out),
            self.addAction(
                "Change your &password…", lambda: login.with_user(self._change_password)
            ),
            self.addAction("Your full &name…", lambda: login.with_user(self._change_full_name)),
        ]
        self.addSeparator()
        self.addAction(
            "&Users, backups and audit trail…", lambda: login.with_administrator(self._administer)
        )
        self.addAction("&Restore a backup…", self._restore)
        login.changed.connect(self._offer_actions)
        self._offer_actions()

    def _offer_actions(self) -> None:
        self._sign_in.setEnabled(self._login.clinic is None)
        for action in self._once_signed_in:
            action.setEnabled(self._login.clinic is not None)

    def _sign_out(self) -> None:
        if self._saving.may_discard():
            self._login.clear_and_admit(None)

    def _change_password(self, clinic: Clinic) -> None:
        from ovarian_desktop.ui.account.passwords import change_password

        change_password(self._login.window, clinic)

    def _change_full_name(self, clinic: Clinic) -> None:
        from ovarian_desktop.ui.clinic.users_page import change_full_name

        change_full_name(self._login.window, clinic, clinic.users.own(), self._login.changed.emit)

    def _administer(self, clinic: Clinic) -> None:
        from ovarian_desktop.ui.clinic.administration import Administration

        Administration(self._login.window, clinic)

    def _restore(self) -> None:
        if not self._login.clinic or self._saving.may_discard():
            self._login.restore()
