"""Asking for a line of text, a password, one of some options, or where a file should go."""

from collections.abc import Mapping
from itertools import chain, count
from pathlib import Path
from typing import Any

import platformdirs
from PySide6.QtWidgets import QComboBox, QFileDialog, QLineEdit, QStyle, QWidget


def line(text: str = "", hint: str = "") -> QLineEdit:
    return QLineEdit(text, placeholderText=hint, maxLength=500)


def folder_line(folder: Path) -> QLineEdit:
    """A folder to type, or to pick with the button at its end or with Alt+Down."""
    edit = line(str(folder))

    def browse() -> None:
        if chosen := QFileDialog.getExistingDirectory(edit, "Choose a folder", edit.text()):
            edit.setText(str(Path(chosen)))

    icon = edit.style().standardIcon(QStyle.StandardPixmap.SP_DirOpenIcon)
    action = edit.addAction(icon, QLineEdit.ActionPosition.TrailingPosition)
    action.setText("Browse")
    action.setShortcut("Alt+Down")
    action.triggered.connect(browse)
    return edit


def secret(hint: str = "") -> QLineEdit:
    return QLineEdit(placeholderText=hint, echoMode=QLineEdit.EchoMode.Password)


def choice(options: Mapping[Any, str], current: object = None) -> QComboBox:
    """`options` are labels by value."""
    box = QComboBox()
    for value, text in options.items():
        box.addItem(text, value)
    box.setCurrentIndex(max(box.findData(current), 0))
    return box


def where_to_save(parent: QWidget, title: str, name: str, kinds: str) -> Path | None:
    # Given a folder that does not exist, Qt would start in the program's own.
    documents = platformdirs.user_documents_path()
    start = (documents if documents.is_dir() else Path.home()) / name
    if not (chosen := QFileDialog.getSaveFileName(parent, title, str(start), kinds)[0]):
        return None
    # Qt's own dialog adds no suffix, so it has not asked about replacing the file that has one.
    completed = Path(chosen + start.suffix)
    return Path(chosen) if Path(chosen).suffix or completed.exists() else completed


def where_to_put_folder(parent: QWidget, name: str) -> Path | None:
    """A new folder of this name, in one that the user chooses. An earlier one is never replaced."""
    start = str(platformdirs.user_documents_path())
    if not (chosen := QFileDialog.getExistingDirectory(parent, f"Where to put {name}", start)):
        return None
    names = chain([name], (f"{name}-{number}" for number in count(2)))
    return next(folder for each in names if not (folder := Path(chosen, each)).exists())
