"""Where the form's questions stand: the quick path, and the optional details.

A large screen, or an exam without a lesion, has room for both. Otherwise they take turns.
"""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from ovarian_desktop.exam.declaration import Field, Place
from ovarian_desktop.exam.fields import FIELDS, fields_at
from ovarian_desktop.ui.exam import prompts
from ovarian_desktop.ui.exam.lesion_bar import LesionBar
from ovarian_desktop.ui.exam.question import Question
from ovarian_desktop.ui.exam.question_row import QuestionRow
from ovarian_desktop.ui.widgets.panels import Card, column, row
from ovarian_desktop.ui.widgets.text import button, label, note

_FINDINGS = (Place.TYPE, Place.STRUCTURE, Place.CONTENT, Place.TYPICAL, Place.FLOW, Place.OPINION)
_DETAILS = ((Place.REFERRAL, Place.TECHNIQUE), (Place.UTERUS,), (Place.SUMMARY,), (Place.OWN_PLAN,))
_MARGIN = 10
_USUAL_WIDTH = 800
_HEIGHT_FOR_BOTH = 900


def _card(*parts: QWidget) -> Card:
    card = Card(*parts, spacing=2)
    card.body.setContentsMargins(_MARGIN, 2, _MARGIN, 5)
    return card


class FormSheet(QWidget):
    turning = Signal()
    """The other page is wanted."""

    def __init__(self) -> None:
        super().__init__()
        self.room = _USUAL_WIDTH
        self.on_details = False
        self._both, self._has_lesion = False, True
        self.lesion_bar = LesionBar()
        self.turn = button("", self.turning.emit, "quiet")
        self.turn.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.turn.setToolTip("Indication, uterus, Doppler indices, conclusion and more (Ctrl+D)")
        self.earlier = note(role="body")
        self.earlier.hide()
        self.details_heading = label(role="muted", pixels=12, bold=True)

        corner = QWidget()
        corner.setLayout(line := row(None, self.turn))
        line.setAlignment(self.turn, Qt.AlignmentFlag.AlignBottom)
        self._patient = [
            QuestionRow(fields_at(Place.IDENTITY)),
            QuestionRow(fields_at(Place.HISTORY), after=corner),
            QuestionRow([*prompts.OVARIES.values(), *fields_at(Place.OVARIES)]),
        ]
        self._tabs = QuestionRow([*fields_at(Place.SIDE), prompts.SAME_LESION], self.lesion_bar)
        self._findings = [QuestionRow(fields_at(place)) for place in _FINDINGS]
        self._pelvis = QuestionRow(fields_at(Place.PELVIS, Place.MARKERS))
        self._unit = QuestionRow([prompts.UNIT], after=QWidget())
        self._of_lesion = QuestionRow(fields_at(Place.INDICES, Place.EARLIER))
        self._details = [self._of_lesion, *(QuestionRow(fields_at(*each)) for each in _DETAILS)]
        self._last_card = _card(self._pelvis, self._unit)
        self._details_card = _card(self.details_heading, *self._details)
        cards = (_card(*self._patient, self.earlier), _card(self._tabs, *self._findings))
        self.setLayout(column(*cards, self._last_card, self._details_card, None, spacing=4))
        self._index()
        self._show_page()

    @property
    def rows(self) -> list[QuestionRow]:
        quick = (*self._patient, self._tabs, *self._findings, self._pelvis, self._unit)
        return [*quick, *self._details]

    def ask_also(self, own_fields: Sequence[Field]) -> list[Question]:
        """Whatever the clinic's own model asks, such as HE4. Gives the questions that are new."""
        own = (field for field in own_fields if field.name not in FIELDS)
        self._pelvis.hide()
        self._pelvis.deleteLater()
        self._pelvis = QuestionRow([*fields_at(Place.PELVIS, Place.MARKERS), *own])
        self._pelvis.fold(self.room)
        self._last_card.body.insertWidget(0, self._pelvis)
        self._index()
        return self._pelvis.questions

    def fit(self, width: int, height: int) -> None:
        self.room, self._both = width - 2 * (_MARGIN + 1), height >= _HEIGHT_FOR_BOTH
        self._show_page()
        for each in self.rows:
            each.fold(self.room)

    def refold_tabs(self) -> None:
        self._tabs.fold(self.room)

    def is_open(self, question: Question) -> bool:
        """Whether it awaits an answer, on either page."""
        absent = not self._has_lesion and question in self._lesions_own
        return question.asked and not absent and not question.isHidden()

    def reveal(self, question: Question) -> None:
        """Turn to its page, unless it stands on both."""
        if question not in self._on_both and self.on_details != (question in self.details):
            self.on_details = not self.on_details
            self._show_page()

    def show_lesion(self, name: str) -> None:
        """Without a name there is no lesion, and its questions leave the form."""
        self.details_heading.setText(f"Optional: {name}, and the report" if name else "Optional")
        if self._has_lesion != bool(name):
            self._has_lesion = bool(name)
            self._show_page()

    def show_remarks(self) -> None:
        for each in self.rows:
            each.show_remarks()
        self._unit.setVisible(not self._unit.questions[0].isHidden())
        given = sum(bool(question.answer.text) for question in self.details)
        mark = "! " if any(question.answer.problem for question in self.details) else ""
        more = f"{mark}Details ({given})" if given else f"{mark}Details"
        self.turn.setText("‹ Back to the findings" if self.on_details else f"{more} ›")

    def _index(self) -> None:
        def of(*rows: QuestionRow) -> list[Question]:
            return [question for each in rows for question in each.questions]

        self.questions = {question.field.name: question for question in of(*self.rows)}
        """By field name, in the order in which they are asked."""
        self.details = of(*self._details)
        self._on_both = of(*self._patient, self._tabs)
        self._lesions_own = of(self._tabs, *self._findings, self._of_lesion)
        for first, second in pairwise(self.questions.values()):
            QWidget.setTabOrder(first.control, second.control)

    def _show_page(self) -> None:
        both = self._both or not self._has_lesion
        quick = both or not self.on_details
        # What leaves goes first, so that the form is never taller than either page.
        shown: dict[QWidget, bool] = dict.fromkeys(self._findings, quick and self._has_lesion)
        shown |= {self._last_card: quick, self._details_card: both or self.on_details}
        shown |= dict.fromkeys((self._tabs.questions[0], self._of_lesion), self._has_lesion)
        shown[self.turn] = not both
        for widget in sorted(shown, key=shown.__getitem__):
            widget.setVisible(shown[widget])
        self.show_remarks()
