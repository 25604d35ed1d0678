"""One field on the form: its caption, its control, and what stands there while it is not asked."""

import math
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QVBoxLayout

from ovarian_desktop.exam.declaration import Field, Kind
from ovarian_desktop.exam.parsing import AsTyped, Diameters, as_text
from ovarian_desktop.exam.sizes import mean_diameter, volume_ml
from ovarian_desktop.reports.exam.remarks import millilitres
from ovarian_desktop.ui.exam.boxes import DateBox, ListBox, ParagraphBox, TextBox
from ovarian_desktop.ui.exam.choices import ChoiceRow
from ovarian_desktop.ui.theme import Tone, colours, font
from ovarian_desktop.ui.widgets.picture import CENTRE, DASHED, Canvas, Picture
from ovarian_desktop.ui.widgets.text import tooltip

_CAPTION = 16
_CAPTION_SPARE = 22
"""Room for a mark, or for a settled value."""


@dataclass(frozen=True)
class Answer:
    """All that a question shows."""

    text: str = ""
    value: Any = None
    not_asked: str = ""
    """The reason, if the question is not asked."""
    problem: str = ""
    doubt: str = ""
    urgent: bool = False
    """It stands out until it is answered."""

    @property
    def tone(self) -> Tone:
        return "danger" if self.problem else "caution" if self.doubt or self.urgent else "plain"

    @property
    def remark(self) -> str:
        return self.problem or self.doubt


Control = ChoiceRow | TextBox | ParagraphBox | ListBox


def _control(field: Field) -> Control:
    if field.choices:
        return ChoiceRow(field) if any(each.key for each in field.choices) else ListBox(field)
    if field.kind is Kind.DATE:
        return DateBox(field)
    return ParagraphBox() if field.free_text and math.isfinite(field.high) else TextBox(field)


class Question(Picture):
    def __init__(self, field: Field) -> None:
        super().__init__("")
        self.field = field
        self.answer = Answer()
        self.control = _control(field)
        self.control.setAccessibleName(f"{field.label} ({field.unit})".removesuffix(" ()"))
        self.control.setAccessibleDescription(field.definition)
        self.setToolTip(tooltip(field.definition))
        policy = self.control.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.control.setSizePolicy(policy)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, _CAPTION, 0, 0)
        layout.addWidget(self.control)
        if policy.verticalPolicy() == policy.Policy.Fixed:
            layout.addStretch()  # beside a taller question, it stays under its caption
        layout.addStrut(QFontMetrics(font(12)).horizontalAdvance(field.label) + _CAPTION_SPARE)

    def offer(self, field: Field | None) -> None:
        """For a question whose choices follow the exam. With None it leaves the form."""
        if field and field != self.field and isinstance(self.control, ChoiceRow):
            self.field, self.answer = field, Answer()
            self.control.offer(field)
            self.control.setAccessibleName(field.label)
            caption = QFontMetrics(font(12, bold=True)).horizontalAdvance(field.label) + 4
            self.setMinimumWidth(max(caption, self.control.sizeHint().width()))
            self.update()
        self.setVisible(field is not None)

    @property
    def asked(self) -> bool:
        return not self.answer.not_asked

    @property
    def caption(self) -> str:
        """The label, with a mark if something is wrong, or the value if it is not as typed."""
        answer = self.answer
        value, sound = answer.value, not answer.remark
        if isinstance(value, Diameters) and sound and self.field.low:
            volume = volume_ml(value)
            mean = f"Mean {mean_diameter(value):.0f} mm"
            return f"{mean} · {millilitres(volume)}" if volume else mean
        converted = self.field.unit and answer.text[-1:].isalpha()
        in_a_band = self.field.kind is Kind.COUNT and not any(
            each.key and each.value == answer.text for each in self.field.choices
        )
        if value is not None and (answer.not_asked or (sound and (converted or in_a_band))):
            return f"{self.field.label}: {as_text(value)}"
        mark = "! " if answer.problem else "? " if answer.doubt else ""
        return mark + self.field.label

    def show_answer(self, answer: Answer) -> None:
        if answer == self.answer:
            return
        self.answer = answer
        text = answer.text
        if self.field.choices and answer.value is not None:
            text = self._button_for(answer.value)
        self.control.show_answer(text, answer.tone)
        self.control.setEnabled(self.asked)
        self.control.setVisible(self.asked)
        notes = (text, answer.remark, self.field.definition)
        self.control.setAccessibleDescription(". ".join(filter(None, notes)))
        self.setAccessibleName("" if self.asked else f"{self.caption}. {answer.not_asked}")
        self.update()

    def forget(self) -> None:
        """Empty the control, and with it whatever could bring back the last patient."""
        self.show_answer(Answer())
        if isinstance(self.control, TextBox):
            self.control.setText("")

    def _button_for(self, value: Any) -> str:
        """The choice that holds a value. A count of 7 locules is in the band 4–10."""
        if self.field.kind is not Kind.COUNT:
            return as_text(value)
        text, buttons = as_text(value), [each for each in self.field.choices if each.key]
        if isinstance(value, AsTyped):
            return text
        reached = [each for each in buttons if (each.counts_as or int(each.value)) <= value]
        return reached[-1].value if reached else ""

    def draw(self, canvas: Canvas) -> None:
        scheme, answer = colours(), self.answer
        tone = "info" if self.control.hasFocus() and not answer.remark else answer.tone
        ink = scheme.muted if tone == "plain" else scheme.ink(tone)
        caption = QRectF(1, 0, self.width(), _CAPTION)
        canvas.write(caption, self.caption, ink, bold=tone != "plain")
        if not self.asked:
            box = QRectF(self.rect()).adjusted(0, _CAPTION, 0, 0)
            canvas.frame(box, scheme.line, style=DASHED)
            inside, flags = box.adjusted(3, -3, -3, 3), CENTRE | Qt.TextFlag.TextWordWrap
            canvas.write(inside, answer.not_asked, scheme.muted, flags, pixels=10)
