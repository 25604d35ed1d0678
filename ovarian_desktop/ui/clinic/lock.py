"""Noticing that nobody is there, and hiding the window's content until somebody signs in."""

import time
from collections.abc import Callable
from typing import TypeGuard

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtGui import QWindow
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow, QWidget
from shiboken6 import isValid

from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.ui.clinic import accounts
from ovarian_desktop.ui.widgets.forms import WIDTH, DialogForm
from ovarian_desktop.ui.widgets.panels import Card, column, row
from ovarian_desktop.ui.widgets.text import Notice, button, label

_INPUT = (QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress, QEvent.Type.Wheel)


def _application() -> QApplication:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    return app


class IdleWatch(QObject):
    """Watches native windows, which see all input first. A filter on the whole application would
    call Python for every event of every widget."""

    idle = Signal()

    def __init__(self, window: QWidget, minutes: Callable[[], float]) -> None:
        super().__init__(window)
        self._minutes = minutes
        self._last_input = time.time()  # not a timer: the time asleep counts too
        self._timer = QTimer(self, interval=1000)
        self._timer.timeout.connect(self._check)
        self._timer.start()
        _application().focusWindowChanged.connect(self._watch)
        self._watch(window.windowHandle())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _INPUT:
            self._check()
            self._last_input = time.time()
        return False

    def _watch(self, window: QWindow | None) -> None:
        if window:
            window.installEventFilter(self)

    def _check(self) -> None:
        if abs(time.time() - self._last_input) > 60 * self._minutes():
            self._last_input = time.time()
            self.idle.emit()


class LockScreen(QWidget):
    """Covers the window, puts away its dialogs and stops its shortcuts, until `lift`."""

    def __init__(
        self, window: QMainWindow, user: str, unlocked: Callable[[Clinic | None], object]
    ) -> None:
        """`unlocked` is given whoever has signed in, or None for signing out."""
        super().__init__(window, autoFillBackground=True)
        self._window, self._focused = window, window.focusWidget()
        self._put_off: list[QWidget] = []
        self.form = DialogForm(
            accounts.credentials(user),
            "Unlock",
            accounts.check_credentials,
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
        self.warning = Notice()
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
        _application().installEventFilter(self)
        self.setGeometry(window.rect())
        self.show()
        self.form.focus_first_gap()

    def lift(self, *, for_the_same_user: bool) -> None:
        _application().removeEventFilter(self)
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
