"""The findings form. It is built from the fields' declaration and edits the session's exam."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QTextCursor

from ovarian_desktop.exam import rules
from ovarian_desktop.exam.declaration import Field, Level, Place
from ovarian_desktop.exam.earlier import linked
from ovarian_desktop.exam.exam import LESION_ID, Exam
from ovarian_desktop.exam.fields import SIDES
from ovarian_desktop.exam.ovaries import lesion_positions, state_of
from ovarian_desktop.exam.sizes import SIZES
from ovarian_desktop.reports.exam.remarks import NOT_ASKED, doubt_text
from ovarian_desktop.ui.exam import prompts
from ovarian_desktop.ui.exam.boxes import ParagraphBox
from ovarian_desktop.ui.exam.choices import ChoiceRow
from ovarian_desktop.ui.exam.draft import (
    MOST_LESIONS,
    FormState,
    UndoHistory,
    not_asked,
    slot_of,
    text_at,
)
from ovarian_desktop.ui.exam.question import Answer, Question
from ovarian_desktop.ui.exam.sheet import FormSheet
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.widgets.messages import ask
from ovarian_desktop.ui.widgets.text import say

_TYPING_PAUSE_MS = 1200
_WATCHED = (QEvent.Type.KeyPress, QEvent.Type.FocusIn, QEvent.Type.FocusOut)
_SIDE_OF = {field.name: side for side, field in prompts.OVARIES.items()}
_SAME, _UNIT = prompts.SAME_LESION.name, prompts.UNIT.name
_ROOM_FOR_FULL_TABS = 600


class Form(FormSheet):
    reached = Signal(object)
    """A question has taken the focus."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._state, self._history = FormState(session.exam), UndoHistory()
        self.examiner = ""
        """Whoever is signed in. A new exam takes it at its first answer, with the date."""
        self._own_fields: Sequence[Field] = ()
        # On the way to 45, an age of 4 is not yet a mistake.
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._typing.timeout.connect(self._refresh)
        self.lesion_bar.chosen.connect(self.choose_lesion)
        self.lesion_bar.adding.connect(self.add_lesion)
        self.lesion_bar.removing.connect(self.remove_lesion)
        self.turning.connect(self.turn_page)
        self._connect(self.questions.values())
        session.replaced.connect(self._start_again)
        session.assessed.connect(self._refresh)
        session.lesion_changed.connect(self._refresh)
        self._refresh()

    def fit(self, width: int, height: int) -> None:
        super().fit(width, height)
        self._refresh()

    def focus(self, name: str) -> None:
        self.reveal(self.questions[name])
        self.questions[name].control.setFocus(Qt.FocusReason.TabFocusReason)

    def resume(self) -> None:
        """Give the keyboard back to the question that last had it."""
        (self.focusWidget() or self.questions["patient_id"].control).setFocus()

    def turn_page(self) -> None:
        """To the optional details, or back to the first finding that is unanswered."""
        if not self.on_details:
            self.focus("indication")
            return
        order = [each for each in self.questions.values() if each not in self.details]
        start = order.index(self.questions["lesion_type"])
        asked = [each for each in order[start:] if self.is_open(each)]
        wanted = (each for each in asked if not (each.answer.text or each.field.optional))
        self.focus(next(wanted, asked[0]).field.name)

    def choose_lesion(self, number: int) -> None:
        """By its place among the tabs, from 0."""
        for position in lesion_positions(self._session.exam)[number : number + 1]:
            self._session.choose_lesion(position)

    def add_lesion(self) -> None:
        count = len(lesion_positions(self._session.exam))
        if count < MOST_LESIONS:
            self._commit(self._current().add_lesion(), "side")
            self.choose_lesion(count)
            self.focus("side")

    def remove_lesion(self) -> None:
        exam, position = self._session.exam, self._session.lesion
        if self.lesion_bar.remove.isHidden():
            return
        tab = self.lesion_bar.tabs[lesion_positions(exam).index(position)]
        question = f"Remove {tab.text()} and its answers?"
        if not exam.lesions[position] or ask(self, question, "Remove"):
            self._commit(self._current().remove_lesion(position), "side")

    def _connect(self, questions: Iterable[Question]) -> None:
        for question in questions:
            question.control.edited.connect(partial(self._answer, question))
            question.control.installEventFilter(self)
            if isinstance(question.control, ChoiceRow):
                question.control.answered.connect(partial(self._move_on, question))

    def _current(self) -> FormState:
        if self._state.exam is not self._session.exam:  # Undo must not take back another's edit.
            self._state, self._history = FormState(self._session.exam), UndoHistory()
        return self._state

    def _answer(self, question: Question, text: str) -> None:
        session, state, name = self._session, self._current(), question.field.name
        if state.exam == Exam():
            # Not when the form is cleared: that may have been yesterday evening.
            state = state.answer((None, "exam_date"), datetime.date.today().isoformat())
            state = state.answer((None, "examiner"), self.examiner)
        if typing := not question.field.choices or question.field.several_digits:
            self._typing.start()
        if name in _SIDE_OF:
            state = state.with_ovary(_SIDE_OF[name], text)
        elif name == _SAME:
            earlier = session.history[text][-1] if text else None
            state = state.with_lesion(
                session.lesion, linked(state.exam.lesions[session.lesion], earlier)
            )
        elif name != _UNIT:
            state = state.answer(slot_of(name, session.lesion), text)
        elif size := prompts.open_size(session):
            self.focus("metastases")  # The question may now leave. A stray M or C is harmless here.
            state = replace(state, exam=state.exam.with_unit(*size, text))
        self._commit(state, name, typing=typing)
        if name in _SIDE_OF:
            session.choose_lesion(next(self._undescribed(), session.lesion))

    def _commit(self, state: FormState, name: str, *, typing: bool = False) -> None:
        if state.exam != self._state.exam:
            self._history.note(self._state, self._session.lesion, name, typing=typing)
        self._show(state, self._session.lesion)

    def _show(self, state: FormState, lesion: int) -> None:
        self._state = state
        self._session.edit(state.exam, lesion)
        # What an answer brings with it, such as the name that an ID recalls, is undone with it.
        self._state = replace(state, exam=self._session.exam)

    def _undo(self, *, back: bool) -> None:
        now = self._current()
        if step := self._history.step(now, back=back):
            state, lesion, name = step
            self._typing.stop()
            self._show(state, lesion)
            if name in self.questions and self.is_open(self.questions[name]):
                self.focus(name)

    def _start_again(self) -> None:
        self._current()
        self._typing.stop()
        for question in self.questions.values():
            question.forget()
        self._refresh()
        self.reveal(self.questions["ascites"])
        self.focus("patient_id")

    def _undescribed(self, after: int = -1) -> Iterator[int]:
        exam = self._session.exam
        later = (at for at in lesion_positions(exam) if at > after)
        return (at for at in later if "lesion_type" not in exam.lesions[at])

    def _refresh(self) -> None:
        session = self._session
        if session.own_fields != self._own_fields:
            self._own_fields = session.own_fields
            self._connect(self.ask_also(session.own_fields))
        answers = self._prompted()
        findings = session.findings[session.lesion]
        reasons, doubts = not_asked(session.exam), rules.doubts(findings.values)
        awaited = prompts.awaited(session)
        for name, question in self.questions.items():
            slot, problem = slot_of(name, session.lesion), findings.problems.get(name, "")
            # A size's unit has a question of its own.
            doubt = doubt_text(doubts[name]) if name in doubts and name not in SIZES else ""
            remarked = not self._typing.isActive() or bool(question.answer.remark)
            settled = slot in reasons and not (problem or doubt)
            answer = answers.get(name) or Answer(
                text_at(session.exam, slot),
                findings.values.get(name),
                not_asked=NOT_ASKED[reasons[slot]] if settled else "",
                problem=problem if remarked else "",
                doubt=doubt if remarked else "",
                urgent=name in awaited,
            )
            question.show_answer(answer)
        positions = lesion_positions(session.exam)
        current = positions.index(session.lesion) if session.lesion in positions else None
        roomy = self.room >= _ROOM_FOR_FULL_TABS
        self.lesion_bar.show_lesions([session.findings[at] for at in positions], current, roomy)
        apart = bool(positions) and len(session.findings) > len(SIDES)
        # An ovary's only lesion goes by changing what is said of that ovary.
        self.lesion_bar.remove.setVisible(len(positions) > 1 or apart)
        self.show_lesion("" if current is None else f"lesion {current + 1}")
        self.refold_tabs()
        self.show_remarks()

    def _prompted(self) -> dict[str, Answer]:
        """Offer the questions that are no field, and give their answers."""
        session, exam = self._session, self._session.exam
        say(self.earlier, prompts.earlier_lesions(list(session.history.values())))
        on_show = session.lesion in lesion_positions(exam)
        self.questions[_SAME].offer(prompts.same_lesion(session) if on_show else None)
        unit = self.questions[_UNIT]
        size = None if self._typing.isActive() and unit.isHidden() else prompts.open_size(session)
        unit.offer(size and prompts.unit(session, *size))
        problem = next(filter(None, (f.problems.get("finding") for f in session.findings)), "")
        return {
            **{name: Answer(state_of(exam, s), problem=problem) for name, s in _SIDE_OF.items()},
            _SAME: Answer(exam.lesions[session.lesion].get(LESION_ID, "")),
            _UNIT: Answer(urgent=True),
        }

    def _move_on(self, start: Question) -> None:
        if self._typing.isActive():
            self._typing.stop()
            self._refresh()
        name, unit = start.field.name, self.questions[_UNIT]
        if self.is_open(unit) and (name == _UNIT or (name in SIZES and self._is_complete())):
            self.focus(_UNIT)
        elif name != _UNIT and (following := self._neighbour(start, 1, quick=True)):
            leaving = start.field.level is Level.LESION or name == "late_menopause"
            pending = next(self._undescribed(self._session.lesion), None)
            if leaving and following.field.place is Place.PELVIS and pending is not None:
                self._session.choose_lesion(pending)
                following = self._neighbour(self.questions["left_ovary"], 1, quick=True) or start
            self.focus(following.field.name)

    def _is_complete(self) -> bool:
        return "metastases" in self._session.exam.patient

    def _neighbour(self, start: Question, step: int, *, quick: bool = False) -> Question | None:
        """The quick path stays on its page, and passes what is seldom asked or already known."""
        order = list(self.questions.values())[::step]
        for question in order[order.index(start) + 1 :]:
            if quick and (question in self.details) != (start in self.details):
                return None
            known = question.field.name == "side" and question.answer.text and step > 0
            if self.is_open(question) and not (quick and (question.field.seldom or known)):
                return question
        return None

    def _move(self, start: Question, step: int, *, quick: bool = False) -> None:
        if question := self._neighbour(start, step, quick=quick):
            self.focus(question.field.name)

    def _navigate(self, question: Question, event: QKeyEvent) -> bool:
        undo, redo = QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo
        if event.matches(undo) or event.matches(redo):
            self._undo(back=event.matches(undo))
            return True
        if _moves_within(question, event):
            return False
        match event.key():
            case Qt.Key.Key_Return | Qt.Key.Key_Enter:
                self._move_on(question)
            case Qt.Key.Key_Down:
                self._move(question, 1)
            case Qt.Key.Key_Up:
                self._move(question, -1)
            case Qt.Key.Key_Backspace if not question.answer.text and not event.isAutoRepeat():
                self._move(question, -1, quick=True)
            case _ if question.field.several_digits and question.answer.text and _letter(event):
                # A letter is no part of a count, so it ends it and answers the next question.
                self._move_on(question)
                if (following := self.focusWidget()) and following is not question.control:
                    QCoreApplication.sendEvent(following, event)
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
            self.reveal(question)
            self.reached.emit(question)
        elif self._typing.isActive():
            self._typing.stop()
            self._refresh()
        return False


def _letter(event: QKeyEvent) -> bool:
    return event.text().isalpha() and not event.modifiers() & Qt.KeyboardModifier.ControlModifier


def _moves_within(question: Question, event: QKeyEvent) -> bool:
    """In a paragraph, Enter starts a line, and the arrows leave only from the first or last."""
    if not isinstance(question.control, ParagraphBox):
        return False
    cursor = question.control.textCursor()
    match event.key():
        case Qt.Key.Key_Up:
            return cursor.movePosition(QTextCursor.MoveOperation.Up)
        case Qt.Key.Key_Down:
            return cursor.movePosition(QTextCursor.MoveOperation.Down)
    return bool(question.answer.text)
