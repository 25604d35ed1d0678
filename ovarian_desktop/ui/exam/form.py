"""The findings form. It is built from the fields' declaration and edits the session's exam."""

import datetime
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from ovarian_desktop.exam import rules
from ovarian_desktop.exam.declaration import Field, Place
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exam.fields import FIELDS, fields_at
from ovarian_desktop.reports.exam.remarks import NOT_ASKED, doubt_text
from ovarian_desktop.ui.exam.choices import ChoiceRow
from ovarian_desktop.ui.exam.draft import MOST_LESIONS, Draft, not_asked, slot_of, text_at
from ovarian_desktop.ui.exam.lesion_bar import LesionBar
from ovarian_desktop.ui.exam.question import Answer, Question
from ovarian_desktop.ui.exam.question_row import QuestionRow
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.widgets.messages import ask
from ovarian_desktop.ui.widgets.panels import Card, column

_SELDOM = tuple(name for name, field in FIELDS.items() if field.seldom)
_PATIENT = (Place.IDENTITY, Place.HISTORY)
_LAST_ROW_QUESTION = 150
_MARGIN = 10
_USUAL_WIDTH = 800
_TYPING_PAUSE_MS = 1200
_WATCHED = (QEvent.Type.KeyPress, QEvent.Type.FocusIn, QEvent.Type.FocusOut)


class Form(QWidget):
    reached = Signal(object)
    """A question has taken the focus."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._draft = Draft(session.exam)
        self.examiner = ""
        """Whoever is signed in. A new exam takes it at its first answer, with the date."""
        self._own_fields: Sequence[Field] | None = None
        # On the way to 45, an age of 4 is not yet a mistake.
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._typing.timeout.connect(self._refresh)
        self.lesion_bar = LesionBar()
        self.lesion_bar.chosen.connect(self.show_lesion)
        self.lesion_bar.adding.connect(self.add_lesion)
        self.lesion_bar.removing.connect(self.remove_lesion)

        patient_rows = [QuestionRow(fields_at(place)) for place in _PATIENT]
        lesion_rows = [
            QuestionRow(fields_at(place), self.lesion_bar if place is Place.OVARY else None)
            for place in Place
            if place not in (*_PATIENT, Place.PELVIS)
        ]
        self._rows = [self._connected(row) for row in patient_rows + lesion_rows]
        self._room = _USUAL_WIDTH
        patient, lesion = Card(*patient_rows, spacing=3), Card(*lesion_rows, spacing=3)
        self._last_card = Card(spacing=3)
        for card in (patient, lesion, self._last_card):
            card.body.setContentsMargins(_MARGIN, 4, _MARGIN, 8)
        self.setLayout(column(patient, lesion, self._last_card, None, spacing=6))
        session.replaced.connect(self._start_again)
        session.assessed.connect(self._refresh)
        session.lesion_changed.connect(self._refresh)
        self._refresh()

    @property
    def questions(self) -> dict[str, Question]:
        """By field name, in the order in which they are asked."""
        return {question.field.name: question for row in self._rows for question in row.questions}

    def fold(self, width: int) -> None:
        self._room = width - 2 * (_MARGIN + 1)
        self._refresh()
        for row in self._rows:
            row.fold(self._room)

    def focus(self, name: str) -> None:
        self.questions[name].control.setFocus(Qt.FocusReason.TabFocusReason)

    def resume(self) -> None:
        """Give the keyboard back to the question that last had it."""
        (self.focusWidget() or self.questions["patient_id"].control).setFocus()

    def show_lesion(self, position: int) -> None:
        if position < len(self._session.exam.lesions):
            self._session.choose_lesion(position)

    def add_lesion(self) -> None:
        count = len(self._session.exam.lesions)
        if count < MOST_LESIONS:
            self._commit(self._current_draft().add_lesion())
            self.show_lesion(count)
            self.focus("side")

    def remove_lesion(self) -> None:
        lesions, position = self._session.exam.lesions, self._session.lesion
        question = f"Remove {self.lesion_bar.tabs[position].text()} and its answers?"
        if len(lesions) > 1 and (not lesions[position] or ask(self, question, "Remove")):
            self._commit(self._current_draft().remove_lesion(position))

    def _connected(self, row: QuestionRow) -> QuestionRow:
        for question in row.questions:
            question.control.edited.connect(partial(self._answer, question.field))
            question.control.installEventFilter(self)
            if isinstance(question.control, ChoiceRow):
                question.control.answered.connect(partial(self._move_on, question))
        return row

    def _lay_out_last_card(self, own_fields: Sequence[Field]) -> None:
        """The pelvis, and then whatever the clinic's own model asks, such as HE4."""
        if self._own_fields is not None:
            earlier = self._rows.pop()
            earlier.hide()
            earlier.deleteLater()
        self._own_fields = own_fields
        row = QuestionRow([*fields_at(Place.PELVIS), *own_fields], width=_LAST_ROW_QUESTION)
        self._rows.append(self._connected(row))
        row.fold(self._room)
        self._last_card.body.addWidget(row)
        for first, second in pairwise(self.questions.values()):
            QWidget.setTabOrder(first.control, second.control)

    def _current_draft(self) -> Draft:
        exam = self._session.exam
        return self._draft if self._draft.exam is exam else Draft(exam)

    def _answer(self, field: Field, text: str) -> None:
        draft = self._current_draft()
        if draft.exam == Exam():
            # Not when the form is cleared: that may have been yesterday evening.
            draft = draft.answer((None, "exam_date"), datetime.date.today().isoformat())
            draft = draft.answer((None, "examiner"), self.examiner)
        if not field.choices:
            self._typing.start()
        self._commit(draft.answer(slot_of(field.name, self._session.lesion), text))

    def _commit(self, draft: Draft) -> None:
        self._draft = draft
        self._session.edit(draft.exam)

    def _start_again(self) -> None:
        self._draft = Draft(self._session.exam)
        self._typing.stop()
        for question in self.questions.values():
            question.forget()
        self._refresh()
        self.focus("patient_id")

    def _refresh(self) -> None:
        session = self._session
        if session.own_fields != self._own_fields:
            self._lay_out_last_card(session.own_fields)
        findings = session.findings[session.lesion]
        reasons, doubts = not_asked(session.exam), rules.doubts(findings.values)
        for name, question in self.questions.items():
            slot, problem = slot_of(name, session.lesion), findings.problems.get(name, "")
            remarked = not self._typing.isActive() or bool(question.answer.remark)
            question.show_answer(
                Answer(
                    text_at(session.exam, slot),
                    findings.values.get(name),
                    not_asked=NOT_ASKED[reasons[slot]] if slot in reasons and not problem else "",
                    problem=problem if remarked else "",
                    doubt=doubt_text(doubts[name]) if remarked and name in doubts else "",
                )
            )
        for row in self._rows:
            row.show_remarks()
        self.lesion_bar.show_lesions(session.findings, session.lesion, self._room)

    def _move_on(self, question: Question) -> None:
        no_doppler = question.field.name == "pi" and not question.answer.text
        self._move(question, 1, _SELDOM + rules.DOPPLER_INDICES if no_doppler else _SELDOM)

    def _move(self, start: Question, step: int, passed: Sequence[str] = ()) -> None:
        order = list(self.questions.values())[::step]
        for question in order[order.index(start) + 1 :]:
            if question.asked and question.field.name not in passed:
                self.focus(question.field.name)
                return

    def _navigate(self, question: Question, event: QKeyEvent) -> bool:
        match event.key():
            case Qt.Key.Key_Return | Qt.Key.Key_Enter:
                self._move_on(question)
            case Qt.Key.Key_Down:
                self._move(question, 1)
            case Qt.Key.Key_Up:
                self._move(question, -1)
            case Qt.Key.Key_Backspace if not question.answer.text and not event.isAutoRepeat():
                self._move(question, -1, _SELDOM)
            case _:
                return False
        return True

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() not in _WATCHED or not isinstance(question := watched.parent(), Question):
            return False
        if isinstance(event, QKeyEvent):
            return self._navigate(question, event)
        question.update()
        if event.type() == QEvent.Type.FocusIn:
            self.reached.emit(question)
        elif self._typing.isActive():
            self._typing.stop()
            self._refresh()
        return False
