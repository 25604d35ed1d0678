"""Message boxes, in plain text, and showing a dialog."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QMessageBox, QWidget

from ovarian_desktop.refusal import Refusal

Code = TypeVar("Code")
PRODUCT = "Ovarian Desktop"


def _box(parent: QWidget | None, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, PRODUCT, "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def _notify(parent: QWidget | None, icon: QMessageBox.Icon, text: str) -> None:
    box = _box(parent, icon, text)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if parent:
        box.open()
    else:
        box.exec()


def tell(parent: QWidget | None, text: str) -> None:
    """Given a parent, this returns at once and the box stays until it is dismissed."""
    _notify(parent, QMessageBox.Icon.Information, text)


def warn(parent: QWidget | None, text: str) -> None:
    _notify(parent, QMessageBox.Icon.Warning, text)


def choose(parent: QWidget, question: str, answers: Mapping[Code, str]) -> Code | None:
    """The code of the answer that was chosen, or None for Cancel, which is the default."""
    box = _box(parent, QMessageBox.Icon.Question, question)
    role = QMessageBox.ButtonRole.AcceptRole
    buttons = {code: box.addButton(text, role) for code, text in answers.items()}
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    chosen = box.clickedButton()
    box.deleteLater()
    return next((code for code, button in buttons.items() if button is chosen), None)


def ask(parent: QWidget, question: str, yes: str) -> bool:
    return bool(choose(parent, question, {True: yes}))


def present(dialog: QDialog, *, modal: bool = False) -> None:
    """Show a dialog beside its parent, in place of an earlier one of its kind."""
    parent = dialog.parent()
    for earlier in parent.findChildren(type(dialog)) if parent else ():
        if earlier is not dialog:
            earlier.close()
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if dialog.testAttribute(Qt.WidgetAttribute.WA_Resized):
        dialog.resize(dialog.size().boundedTo(dialog.screen().availableSize() * 0.94))
    dialog.setModal(modal)
    dialog.show()


@contextmanager
def showing_refusals(parent: QWidget) -> Iterator[None]:
    """A Refusal ends the block and is shown."""
    try:
        yield
    except Refusal as refusal:
        warn(parent, str(refusal))
