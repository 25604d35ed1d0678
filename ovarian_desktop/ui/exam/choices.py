"""A row of segmented buttons: one stop for the keyboard, and one key for each choice."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QFontMetrics, QIcon, QKeyEvent, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from ovarian_desktop.exam.declaration import Choice, Field
from ovarian_desktop.locations import RESOURCES
from ovarian_desktop.ui.exam.folding import Folding
from ovarian_desktop.ui.theme import Tone, colours, font
from ovarian_desktop.ui.widgets.picture import CENTRE, LEFT, Canvas, Picture
from ovarian_desktop.ui.widgets.text import tooltip

ROW_HEIGHT = 28
_DRAWING = 26
_RIM = 2
_SEGMENT = ROW_HEIGHT - 2 * _RIM
_KEY_CAP = QRectF(0, 0, 12, 13)


class Segment(QAbstractButton):
    def __init__(self, field: Field, choice: Choice) -> None:
        super().__init__()
        self.choice = choice
        self.setText(choice.label)
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Fixed)
        self.setAccessibleName(f"{field.label}: {choice.label}")
        self.setToolTip(tooltip(choice.definition or field.definition, f"Key: {choice.key}"))
        self._text_width = QFontMetrics(font(12, bold=True)).horizontalAdvance(choice.label)
        self._key_leads = choice.label.startswith(choice.key)
        if (drawing := RESOURCES / "drawings" / f"{field.name}-{choice.value}.svg").exists():
            self.setIcon(QIcon(str(drawing)))

    def sizeHint(self) -> QSize:
        text = self._text_width
        if self.icon().isNull():
            return QSize(max(text + 14, 28) if self._key_leads else max(text + 18, 40), _SEGMENT)
        return QSize(text + _DRAWING + 13, _DRAWING + 6)

    def nextCheckState(self) -> None:
        """The row decides what is checked."""

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """A double click would otherwise choose and then clear."""

    def paintEvent(self, event: QPaintEvent) -> None:
        scheme, chosen, area = colours(), self.isChecked(), QRectF(self.rect())
        canvas = Canvas(self)
        with canvas:
            if chosen or self.underMouse():
                fill = scheme.chosen if chosen else scheme.line
                canvas.block(area.adjusted(1, 1, -1, -1), fill, 3)
            flags = CENTRE | Qt.TextFlag.TextShowMnemonic
            if not self.icon().isNull():
                self.icon().paint(canvas, QRect(3, 3, _DRAWING, _DRAWING))
                area.setLeft(_DRAWING + 8)
                flags = LEFT | Qt.TextFlag.TextShowMnemonic
            # Keys are hinted only where they would work, which keeps the rest of the form quiet.
            row = self.parentWidget()
            hinted = row is not None and row.hasFocus()
            text = f"&{self.text()}" if hinted and self._key_leads else self.text()
            canvas.write(area, text, "white" if chosen else scheme.text, flags, bold=chosen)
            if hinted and not self._key_leads:
                canvas.block(_KEY_CAP, scheme.card, 4)
                canvas.frame(_KEY_CAP, scheme.info)
                canvas.write(_KEY_CAP, self.choice.key, scheme.info, CENTRE, pixels=10, bold=True)


class ChoiceRow(Picture):
    """Nothing is preselected. Delete, or a second click, takes an answer back."""

    edited = Signal(str)
    answered = Signal()
    """A choice was made with its key or the mouse, so the form may move on."""

    def __init__(self, field: Field) -> None:
        super().__init__(field.label)
        self._value = ""
        self._tone: Tone = "plain"
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.segments: Sequence[Segment] = []
        self._digits = ""
        self._line = Folding([], [], spacing=1)
        self._line.setContentsMargins(_RIM, _RIM, _RIM, _RIM)
        self.setLayout(self._line)
        self.offer(field)

    def offer(self, field: Field) -> None:
        for segment in self.segments:
            segment.hide()
            segment.deleteLater()
        self._field, self._value = field, ""
        self.segments = [Segment(field, choice) for choice in field.choices if choice.key]
        self._line.hold(self.segments, [segment.sizeHint().width() for segment in self.segments])
        for segment in self.segments:
            segment.clicked.connect(partial(self._clicked, segment.choice.value))

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._digits = ""
        super().focusInEvent(event)

    def fold(self, width: int) -> None:
        self._line.fold(width - 2 * _RIM)

    def show_answer(self, value: str, tone: Tone) -> None:
        if (value, tone) != (self._value, self._tone):
            self._value, self._tone = value, tone
            for segment in self.segments:
                segment.setChecked(segment.choice.value == value)
            self.update()

    def text(self) -> str:
        return self._value

    def _clicked(self, value: str) -> None:
        self.setFocus()
        if value == self._value:
            self.edited.emit("")
        else:
            self._choose(value)

    def _choose(self, value: str) -> None:
        self.edited.emit(value)
        self.answered.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        by_key = {segment.choice.key: segment.choice.value for segment in self.segments}
        values = list(by_key.values())
        key = event.text().upper()
        # A held key must not answer the questions that follow. Some keyboards shift their digits.
        if (event.isAutoRepeat() and key) or event.key() == Qt.Key.Key_Shift:
            return
        digits, self._digits = self._digits, ""
        if key.isdecimal() and self._field.several_digits:
            self._digits = digits + key
            self.edited.emit(self._digits)
        elif key == ">" and self._field.several_digits:  # Whoever types >10 in full is understood.
            self._digits = key
            self.edited.emit(by_key[key])
        elif key in by_key:
            self._choose(by_key[key])
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and self._value:
            self.edited.emit("")
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            step = 1 if event.key() == Qt.Key.Key_Right else -1
            now = values.index(self._value) if self._value in values else min(0, -step)
            self.edited.emit(values[(now + step) % len(values)])
        else:
            super().keyPressEvent(event)

    def draw(self, canvas: Canvas) -> None:
        scheme, area = colours(), QRectF(self.rect())
        canvas.block(area, scheme.wash(self._tone), 5)
        if self.hasFocus():
            canvas.frame(area, scheme.info, 2)
        else:
            canvas.frame(area, scheme.outline if self._tone == "plain" else scheme.ink(self._tone))
        for box in map(QWidget.geometry, self.segments):
            if box.x() > _RIM:
                canvas.block(QRectF(box.x() - 1, box.y() + 4, 1, box.height() - 8), scheme.line, 0)
