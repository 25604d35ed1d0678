"""The controls for typed answers, and for a choice from a long list."""

import datetime
from contextlib import suppress

from PySide6.QtCore import QDate, QLocale, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLineEdit, QPlainTextEdit, QSizePolicy

from ovarian_desktop.exam.declaration import Field, Kind
from ovarian_desktop.exam.parsing import Unreadable, parse
from ovarian_desktop.ui.exam.choices import ROW_HEIGHT
from ovarian_desktop.ui.theme import Tone, restyle
from ovarian_desktop.ui.widgets.text import label

_LONGEST_LINE = 200


def date_text(date: datetime.date) -> str:
    """With the month by name, in the English that the parser reads."""
    return QLocale.c().toString(QDate(date.year, date.month, date.day), "d MMM yyyy")


class TextBox(QLineEdit):
    """Text is kept exactly as typed: the parser judges it, and no validator alters it."""

    edited = Signal(str)

    def __init__(self, field: Field) -> None:
        super().__init__(maxLength=_LONGEST_LINE)
        self._field = field
        self._width = 84 if field.kind is Kind.NUMBER else 108
        if field.diameters and field.low:
            self._width = 136
        self.setFixedHeight(ROW_HEIGHT)
        self.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Fixed)
        self.textEdited.connect(lambda text: self.edited.emit(self._stored(text)))
        if field.unit:
            unit = label(field.unit, "muted", pixels=12)
            layout = QHBoxLayout(self)
            layout.setContentsMargins(0, 0, 7, 0)
            layout.addWidget(unit, alignment=Qt.AlignmentFlag.AlignRight)
            self.setTextMargins(0, 0, unit.sizeHint().width() + 2, 0)
            # A unit that was typed is the one that counts.
            self.textChanged.connect(lambda text: unit.setHidden(text.endswith("m")))

    def sizeHint(self) -> QSize:
        return QSize(self._width, ROW_HEIGHT)

    def show_answer(self, text: str, tone: Tone) -> None:
        if text != self._stored(self.text()):
            self.setText(self._shown(text))
        restyle(self, tone=tone)

    def _stored(self, typed: str) -> str:
        return typed

    def _shown(self, stored: str) -> str:
        return stored


class DateBox(TextBox):
    """A slashed date is read in the system's order, and shown back with its month by name."""

    def __init__(self, field: Field) -> None:
        super().__init__(field)
        order = QLocale().dateFormat(QLocale.FormatType.ShortFormat)
        self.day_first = order.find("d") < order.find("M")
        self.setPlaceholderText("dd/mm/yyyy" if self.day_first else "mm/dd/yyyy")

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.setText(self._shown(self._stored(self.text())))
        super().focusOutEvent(event)

    def _stored(self, typed: str) -> str:
        with suppress(Unreadable):
            return str(parse(self._field, typed, day_first=self.day_first) or typed)
        return typed

    def _shown(self, stored: str) -> str:
        with suppress(Unreadable):
            if isinstance(date := parse(self._field, stored), datetime.date):
                return date_text(date)
        return stored


class ParagraphBox(QPlainTextEdit):
    edited = Signal(str)

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True, undoRedoEnabled=False)
        self._showing = False
        self.setFixedHeight(3 * ROW_HEIGHT - 12)
        self.textChanged.connect(self._changed)

    def sizeHint(self) -> QSize:
        return QSize(260, self.maximumHeight())

    def text(self) -> str:
        return self.toPlainText()

    def show_answer(self, text: str, tone: Tone) -> None:
        if text != self.text():
            self._showing = True
            self.setPlainText(text)
            self._showing = False
        restyle(self, tone=tone)

    def _changed(self) -> None:
        if not self._showing:
            self.edited.emit(self.text())


class ListBox(QComboBox):
    """Typing a name's first letters chooses it, Space opens the list, and Delete clears it."""

    edited = Signal(str)

    def __init__(self, field: Field) -> None:
        super().__init__(maxVisibleItems=len(field.choices) + 1)
        self.setFixedHeight(ROW_HEIGHT)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.addItem("", "")
        for choice in field.choices:
            self.addItem(choice.label, choice.value)
        self.activated.connect(lambda: self.edited.emit(self.text()))

    def text(self) -> str:
        return str(self.currentData() or "")

    def show_answer(self, value: str, tone: Tone) -> None:
        self.setCurrentIndex(max(self.findData(value), 0))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.edited.emit("")
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
