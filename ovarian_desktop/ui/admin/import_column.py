"""One column of the import preview: its open question, and the means to correct how it is read."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QFormLayout, QGridLayout, QPushButton, QWidget

from ovarian_desktop.exam.declaration import Kind
from ovarian_desktop.exam.parsing import UNITS
from ovarian_desktop.exchange.tables.coding import IGNORED, LEFT_OUT, OWN, Coding, ColumnQuestion
from ovarian_desktop.exchange.tables.headers import TARGETS
from ovarian_desktop.exchange.tables.mapping import SIMULATED, MappedColumn, is_locked
from ovarian_desktop.ui.admin.import_wording import (
    DIAGNOSIS_HEADINGS,
    VALUE_HEADINGS,
    holds_diagnoses,
    proposals_of,
    value_rows,
)
from ovarian_desktop.ui.widgets.panels import Card
from ovarian_desktop.ui.widgets.table import TableView
from ovarian_desktop.ui.widgets.text import NoticeLabel, button, label

_TARGETS = {
    "Not used": Coding(IGNORED),
    "Own input, such as HE4": Coding(OWN),
    **{field.label: Coding(name) for name, field in TARGETS.items() if name != SIMULATED},
}
_WIDTH, _WIDTH_FOR_DIAGNOSES = 440, 640
_MARKS = {"Point: 1,250.5": Coding(decimal="."), "Comma: 1.250,5": Coding(decimal=",")}
_ORDERS = {"Day first": Coding(day_first=True), "Month first": Coding(day_first=False)}


class CodingBox(QComboBox):
    """A list of corrections, of which the one in force is shown."""

    def __init__(self, name: str, then: Callable[[Coding], object]) -> None:
        super().__init__(maxVisibleItems=20, placeholderText="Choose…")
        self.setAccessibleName(name)
        self._codings: list[Coding] = []
        self.activated.connect(lambda position: then(self._codings[position]))

    def offer(self, options: Mapping[str, Coding], current: Coding) -> None:
        self.clear()
        self.addItems(list(options))
        codings = self._codings = list(options.values())
        self.setCurrentIndex(codings.index(current) if current in codings else -1)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class ColumnEditor(Card):
    corrected = Signal(str, Coding)
    """The column's header, and the change."""

    def __init__(self) -> None:
        self.title = label(role="heading", wrap=True)
        self.question = NoticeLabel(tone="caution")
        self.answers: list[QPushButton] = []
        self._grid = QGridLayout()
        self._form = QFormLayout()
        self.values = TableView("Values of the column", VALUE_HEADINGS)
        self._value_form = QFormLayout()
        super().__init__(
            self.title, self.question, self._grid, self._form, self.values, self._value_form
        )
        self._mapped: MappedColumn | None = None
        self._texts: list[str] = []
        self.target = self._box(self._form, "Read as")
        self.unit = self._box(self._form, "Unit in the file")
        self.decimal = self._box(self._form, "Decimal mark")
        self.order = self._box(self._form, "Dates")
        self.meaning = self._box(self._value_form, "Selected value means")
        self.values.selected_changed.connect(self._offer_meanings)

    def _box(self, form: QFormLayout, name: str) -> CodingBox:
        form.addRow(name, box := CodingBox(name, self._correct))
        return box

    def _correct(self, change: Coding) -> None:
        if self._mapped and change != Coding(self._mapped.coding.target):
            self.corrected.emit(self._mapped.column.header, change)

    def _answer(self, change: Coding) -> None:
        assert self._mapped
        self.corrected.emit(self._mapped.column.header, change)

    def show_column(self, mapped: MappedColumn) -> None:
        self._mapped = mapped
        column, field, coding = mapped.column, mapped.field, mapped.coding
        self.title.setText(": ".join(filter(None, (column.header, column.description))))
        self._ask(mapped.questions[0] if mapped.questions else None)
        kind, proposing = field.kind if field else None, bool(proposals_of(mapped))
        units = {unit: Coding(unit=unit) for unit in UNITS.get(field.unit if field else "", ())}
        unit = coding.unit or (field.unit if field and not mapped.questions else None)
        self.target.offer(_TARGETS, Coding(coding.target))
        self.unit.offer(units, Coding(unit=unit))
        self.decimal.offer(_MARKS, Coding(decimal=coding.decimal))
        self.order.offer(_ORDERS, Coding(day_first=coding.day_first))
        self._form.setRowVisible(self.target, not (is_locked(column) or proposing))
        self._form.setRowVisible(self.unit, len(units) > 1)
        self._form.setRowVisible(self.decimal, kind is Kind.NUMBER)
        self._form.setRowVisible(self.order, kind is Kind.DATE)
        self._value_form.setRowVisible(self.meaning, field is not None and not is_locked(column))
        selected = self._selected_text()
        self._texts = list(rows := value_rows(mapped))
        diagnoses = holds_diagnoses(mapped)
        self.setFixedWidth(_WIDTH_FOR_DIAGNOSES if diagnoses else _WIDTH)
        self.values.show_rows([*rows.values()], DIAGNOSIS_HEADINGS if diagnoses else VALUE_HEADINGS)
        if selected in rows:
            self.values.selectRow(self._texts.index(selected))

    def _ask(self, question: ColumnQuestion | None) -> None:
        for old in self.answers:
            self._grid.removeWidget(old)
            old.hide()
            old.deleteLater()
        self.answers = []
        if question is None:
            self.question.say("")
            return
        by_list = "" if question.answers else " Select each below, and say what it means."
        if question.proposals:
            by_list = " To change one, select it and say below what it means."
        self.question.say(question.text + by_list, "caution")
        options = dict(question.answers)
        if Coding(IGNORED) not in options.values():
            options["Do not use this column"] = Coding(IGNORED)
        for position, (text, change) in enumerate(options.items()):
            self.answers.append(button(text.replace("&", "&&"), partial(self._answer, change)))
            self._grid.addWidget(self.answers[-1], *divmod(position, 2))

    @property
    def controls(self) -> list[QWidget]:
        """From top to bottom, for the Tab key."""
        boxes = (self.target, self.unit, self.decimal, self.order)
        return [*self.answers, *boxes, self.values, self.meaning]

    def _selected_text(self) -> str | None:
        position = self.values.selected
        return None if position is None else self._texts[position]

    def _offer_meanings(self) -> None:
        text, mapped = self._selected_text(), self._mapped
        self.meaning.setEnabled(text is not None)
        if text is None or mapped is None or mapped.field is None:
            self.meaning.offer({}, Coding())
            return
        meanings = {"What it says": text, "Not assessed": ""}
        meanings |= {choice.label: choice.value for choice in mapped.field.choices}
        if mapped.coding.target == "outcome":
            meanings["Leave these rows out"] = LEFT_OUT
        current = mapped.coding.codes.get(text, text)
        self.meaning.offer(
            {name: Coding(codes={text: meaning}) for name, meaning in meanings.items()},
            Coding() if text in proposals_of(mapped) else Coding(codes={text: current}),
        )
