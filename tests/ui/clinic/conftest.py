import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QFileDialog,
    QMenu,
    QMessageBox,
)

from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.ui.clinic.menu import ClinicMenu
from ovarian_desktop.ui.clinic.worklists import WORKLISTS
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.widgets.worker import Worker
from ovarian_desktop.ui.window import Window
from tests.record.examples import ADMIN
from tests.ui.user import press


class User:
    """Works the real window with keys and clicks, and answers its message boxes."""

    def __init__(self, qtbot):
        self.qtbot = qtbot
        self.window = Window(Session(Settings(oncology_centre=False)))
        self.session = self.window.session
        self.window.show()
        self.answers, self.read = [], []
        self.reader = QTimer(interval=5, timeout=self._read_messages)
        self.reader.start()

    def _read_messages(self):
        for box in self.window.findChildren(QMessageBox):
            if box.isVisible():
                self.read.append(box.text())
                asks = len(box.buttons()) > 1
                self.click(box, (self.answers or ["Cancel"]).pop(0) if asks else "OK")

    def settle(self):
        self.qtbot.wait(1)
        self.qtbot.waitUntil(
            lambda: not any(worker.busy for worker in self.window.findChildren(Worker)),
            timeout=30_000,
        )

    def was_told(self, words):
        self.qtbot.waitUntil(lambda: any(words in text for text in self.read))

    def click(self, within, text):
        buttons = within.findChildren(QAbstractButton)
        (found,) = (b for b in buttons if b.text().replace("&", "") == text and b.isVisible())
        at = found.rect().center()
        at.setX(8)
        self.qtbot.mouseClick(found, Qt.MouseButton.LeftButton, pos=at)

    def press(self, keys):
        """Off screen there is no window manager to hand the keyboard back after a dialog."""
        self.qtbot.wait(1)
        self.window.activateWindow()
        self.qtbot.waitUntil(lambda: QApplication.activeWindow() is self.window)
        press(keys)

    def type(self, **fields):
        for name, text in fields.items():
            self._retype(self.window.exam.form.questions[name].control, text)

    def _retype(self, control, text):
        if hasattr(control, "selectAll"):
            control.selectAll()
        self.qtbot.keyClicks(control, text)

    @property
    def dialog(self):
        shown = [each for each in self.window.findChildren(QDialog) if each.isVisible()]
        return shown[-1] if shown else None

    def fill(self, *texts, form=None):
        """Type the answers of a form from its top, and press Enter."""
        form = form or self.dialog.form
        for control, text in zip(form.questions.values(), texts, strict=False):
            self._retype(control, text)
        self.qtbot.keyClick(next(iter(form.questions.values())), Qt.Key.Key_Return)
        self.settle()

    def sign_in(self, credentials=ADMIN):
        self.click(self.window.status, "Sign in")
        self.fill(*credentials)

    def choose(self, text):
        """From the Clinic menu."""
        actions = self.window.findChild(ClinicMenu).actions()
        (action,) = (a for a in actions if a.text().replace("&", "") == text)
        action.trigger()

    def more(self, text):
        """From the chosen case's menu."""
        (menu,) = self.tab("Cases").content.panel.findChildren(QMenu)
        (action,) = (a for a in menu.actions() if a.text().replace("&", "") == text)
        assert action.isVisible()
        action.trigger()

    def worklist(self, waiting):
        """The patient IDs on it."""
        tab = self.tab("Cases").content
        at = tab.worklist.tabRect(list(WORKLISTS).index(waiting)).center()
        self.qtbot.mouseClick(tab.worklist, Qt.MouseButton.LeftButton, pos=at)
        self.settle()
        return [row[1] for row in tab.table.rows]

    def tab(self, title):
        tabs = self.window.tabs
        (position,) = (n for n in range(tabs.count()) if tabs.tabText(n) == title)
        at = tabs.tabBar().tabRect(position).center()
        self.qtbot.mouseClick(tabs.tabBar(), Qt.MouseButton.LeftButton, pos=at)
        self.settle()
        return tabs.currentWidget()

    def leave(self):
        """As a crash would: without a question."""
        self.reader.stop()
        self.window.shut_down()
        self.window.deleteLater()


@pytest.fixture
def arrive(qtbot, cheap_passwords):
    users = []

    def open_window():
        users.append(User(qtbot))
        return users[-1]

    yield open_window
    for user in users:
        user.settle()
        user.leave()


@pytest.fixture
def user(clinic, arrive):
    """Signed in as "admin" to the record that `clinic` has open too."""
    user = arrive()
    user.sign_in()
    return user


@pytest.fixture
def pick_file(monkeypatch):
    """Stands in for the system's file dialogs."""

    def pick(path):
        for name in ("getOpenFileName", "getSaveFileName"):
            monkeypatch.setattr(QFileDialog, name, lambda *_, **__: (str(path), ""))
        return path

    return pick
