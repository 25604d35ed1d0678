"""A few questions and one button, whose work runs in the background and may be refused."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import pairwise
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QFormLayout,
    QLayout,
    QLineEdit,
    QPushButton,
    QWidget,
)

from ovarian_desktop.progress import Progress
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.ui.widgets.panels import Part, ProgressRow, column, row
from ovarian_desktop.ui.widgets.text import NoticeLabel, button, label
from ovarian_desktop.ui.widgets.worker import Worker

Result = TypeVar("Result")
Control = QLineEdit | QComboBox | QCheckBox
Work = Callable[[list[Any], Progress], Result]
"""Called off the window's thread, with the answers in the order of the questions. One that is
disabled is empty."""

WIDTH = 480


def _answer(control: Control) -> Any:
    if not control.isEnabledTo(control.window()):
        return ""
    if isinstance(control, QComboBox):
        return control.currentData()
    return control.isChecked() if isinstance(control, QCheckBox) else control.text()


def _is_empty_password(control: Control) -> bool:
    is_secret = isinstance(control, QLineEdit) and control.echoMode() == QLineEdit.EchoMode.Password
    return is_secret and not _answer(control)


class DialogForm(QWidget):
    """After a refusal everything typed is still there, with the cause beneath it."""

    def __init__(
        self,
        questions: Mapping[str, Control],
        action: str,
        work: Work[Result],
        then: Callable[[Result], object],
        *other_buttons: Part,
    ) -> None:
        super().__init__()
        self.questions, self._work, self._then = questions, work, then
        self.worker = Worker(self)
        self.problem = NoticeLabel()
        self.go = button(action, self.submit, "primary")
        grid = QFormLayout(labelAlignment=Qt.AlignmentFlag.AlignLeft)
        for text, control in questions.items():
            control.setAccessibleName(text)
            if isinstance(control, QCheckBox):
                control.setText(text)
                grid.addRow(control)
            else:
                grid.addRow(label(text), control)
        buttons = row(*other_buttons, self.go)
        self.setLayout(column(grid, self.problem, ProgressRow(self.worker), buttons, spacing=10))
        # The main button comes straight after the questions, wherever it stands.
        others = [part for part in reversed(other_buttons) if isinstance(part, QWidget)]
        for before, after in pairwise([*questions.values(), self.go, *others]):
            self.setTabOrder(before, after)

    def focus_first_gap(self) -> None:
        controls = self.questions.values()
        gaps = [each for each in controls if each.isEnabled() and not _answer(each)]
        next(iter(gaps or controls), self.go).setFocus()

    def submit(self) -> None:
        if not self.worker.busy:
            answers, work = list(map(_answer, self.questions.values())), self._work
            self.problem.say("")
            self.worker.start(lambda progress: work(answers, progress), self._then, self._refused)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif isinstance(focused := self.window().focusWidget(), QPushButton):
            focused.click()
        elif lacking := [each for each in self.questions.values() if _is_empty_password(each)]:
            lacking[0].setFocus()  # Enter moves on, as in the exam
        elif self.questions:
            self.submit()

    def _refused(self, refusal: Refusal) -> None:
        self.problem.say(str(refusal), "danger")
        if isinstance(focused := self.window().focusWidget(), QLineEdit):
            focused.selectAll()


class FormDialog(QDialog):
    """Opens at once, closes when its work is done, and then calls `then` with the result."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        intro: str,
        questions: Mapping[str, Control],
        action: str,
        work: Work[Result],
        then: Callable[[Result], object],
        instead: Mapping[str, Callable[[], object]] | None = None,
    ) -> None:
        """`instead` are other ways out, by the text of their buttons."""
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        ways_out = [
            button(text, partial(self._leave_for, way), "quiet")
            for text, way in (instead or {}).items()
        ]
        self.cancel = button("Cancel", self.reject)
        done = partial(self._leave_for, then)
        self.form = DialogForm(questions, action, work, done, *ways_out, None, self.cancel)
        # The progress bar brings its own Cancel.
        self.form.worker.busy_changed.connect(self.cancel.setHidden)
        self.form.worker.cancelled.connect(self.reject)
        layout = column(
            label(title, "title"), label(intro, wrap=True), self.form, spacing=10, margin=16
        )
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.form.setMinimumWidth(WIDTH)
        self.setLayout(layout)
        self.open()
        self.form.focus_first_gap()

    def reject(self) -> None:
        """Work that is past stopping still lands, so that nothing is done without a word."""
        if self.form.worker.busy:
            self.form.worker.cancel()
        else:
            super().reject()

    def _leave_for(self, then: Callable[..., object], *result: object) -> None:
        if not self.form.worker.busy:
            self.accept()
            then(*result)
