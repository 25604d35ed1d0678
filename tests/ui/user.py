"""What a user does and sees, for tests of the real window."""

import re

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox

from ovarian_desktop.exam.exam import Exam

SIMPLE_CYST = "A-1\n\n\n35\nnnnnnln145\ns1n\n1bnn15\n"
"""A whole exam, as it is typed."""


def press(keys):
    """Type into whatever has the focus. A new line is Enter, and {Ctrl+N} is that key."""
    strokes = re.findall(r"\{.+?\}|.", keys.replace("\n", "{Return}"))
    for stroke in strokes:
        if len(stroke) == 1:
            QTest.keyClicks(QApplication.focusWidget(), stroke)
        else:
            chord = QKeySequence(stroke[1:-1])[0]
            QTest.keyClick(QApplication.focusWidget(), chord.key(), chord.keyboardModifiers())
    QApplication.processEvents()
    return len(strokes)


def click(widget):
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton)
    QApplication.processEvents()


def retype(window, name, keys):
    window.exam.form.focus(name)
    press(keys)


def fill(window, *lesions):
    """Open an exam with these parsed answers, without typing them."""
    window.session.load(Exam.of(lesions))
    QApplication.processEvents()


def focused():
    return QApplication.focusWidget().parent().field.name


def seen(widget):
    """The text of every label that is on show."""
    return "\n".join(each.text() for each in widget.findChildren(QLabel) if each.isVisible())


def on_paper(qtbot, dialog):
    """The text of a print dialog's pages, once they are laid out."""
    qtbot.waitUntil(lambda: dialog.preview.pages is not None)
    pages = dialog.preview.pages
    return "\n".join(map(pages.text, range(len(pages))))


def opened(qtbot, window, kind):
    """The dialog of this kind, once it has the keyboard."""
    (dialog,) = (each for each in window.findChildren(kind) if each.isVisible())
    with qtbot.waitActive(dialog):
        dialog.activateWindow()
    return dialog


def will_answer(text):
    """Press this button in the question that is about to be asked."""

    def answer():
        box = QApplication.activeModalWidget()
        assert isinstance(box, QMessageBox)
        click(next(each for each in box.buttons() if each.text().replace("&", "") == text))

    QTimer.singleShot(0, answer)
