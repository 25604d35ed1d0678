"""Hiding the window's content until somebody signs in."""

from collections.abc import Callable
from typing import TypeGuard

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication, QDialog, QWidget
from shiboken6 import isValid

from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.ui.account import passwords
from ovarian_desktop.ui.theme import application
from ovarian_desktop.ui.widgets.forms import WIDTH, DialogForm
from ovarian_desktop.ui.widgets.panels import Card, column, row
from ovarian_desktop.ui.widgets.text import NoticeLabel, button, label


class LockScreen(QWidget):
    """Covers the window, puts away its dialogs and stops its shortcuts, until `lift`."""

    def __init__(
        self, window: QWidget, user: str, unlocked: Callable[[Clinic | None], object]
    ) -> None:
        """`unlocked` is given whoever has signed in, or None for signing out."""
        super().__init__(window, autoFillBackground=True)
        self._window, self._focused = window, window.focusWidget()
        self._put_off: list[QWidget] = []
        self.form = DialogForm(
            passwords.credentials(user),
            "Unlock",
            passwords.check_credentials,
            unlocked,
            button("Sign out", lambda: unlocked(None)),
            None,
        )
        advice = label(
            f"The exam is kept. If you sign out, or somebody else signs in, it waits for {user}'s "
            "next sign-in and the form is cleared.",
            "muted",
            wrap=True,
        )
        self.warning, self.warned = NoticeLabel(), False
        card = Card(label("Locked", "title"), advice, self.warning, self.form, spacing=12)
        card.body.setContentsMargins(18, 14, 18, 14)
        card.setFixedWidth(WIDTH + 40)
        self.setLayout(column(None, row(None, card, None), None))
        self._hidden = [
            child
            for child in window.children()
            if isinstance(child, QWidget) and not child.isWindow() and child.isVisibleTo(window)
        ]
        for child in self._hidden:
            child.hide()
        for other in filter(self._is_other_window, QApplication.topLevelWidgets()):
            # Most are cancelled. One that will not close, being busy, comes back afterwards.
            if other.isVisible() and not other.close():
                self._put_away(other)
        application().installEventFilter(self)
        self.setGeometry(window.rect())
        self.show()
        self.form.focus_first_gap()

    def warn(self, text: str) -> None:
        self.warned = True
        self.warning.say(text, "danger")

    def lift(self, *, for_the_same_user: bool) -> None:
        application().removeEventFilter(self)
        self.form.worker.abandon()
        self.hide()
        self.deleteLater()
        for child in self._hidden:
            child.show()
        if self._focused and isValid(self._focused):
            self._focused.setFocus()
        for other in filter(isValid, self._put_off):
            if not for_the_same_user:
                other.deleteLater()
            elif isinstance(other, QDialog):
                other.open()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.Resize and watched is self._window:
            self.setGeometry(self._window.rect())
        elif kind == QEvent.Type.Show and self._is_other_window(watched):
            # Background work has ended with a message, which may name a patient.
            QTimer.singleShot(0, self, lambda: self._put_away(watched))
        return kind == QEvent.Type.Shortcut

    def _is_other_window(self, each: QObject) -> TypeGuard[QWidget]:
        return isinstance(each, QWidget) and each.isWindow() and each is not self._window

    def _put_away(self, other: QWidget) -> None:
        if isValid(other):
            other.hide()
            self._put_off.append(other)
