"""The Exam tab: the form with its help line, and the results beside it."""

from functools import cached_property, partial

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ovarian_desktop.ui.exam.boxes import ParagraphBox
from ovarian_desktop.ui.exam.form import Form
from ovarian_desktop.ui.exam.question import Question
from ovarian_desktop.ui.results.pane import ResultsPane
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.theme import Tone, restyle
from ovarian_desktop.ui.widgets.panels import column, row, scrolling
from ovarian_desktop.ui.widgets.text import label

_NARROWEST_RESULTS = 410
_GUTTERS = 36
"""The margins and a scroll bar."""


class ExamScreen(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.form = Form(session)
        self.results = ResultsPane(session)
        self.form_area = scrolling(self.form, "Findings")
        self.definition = label(role="muted", pixels=12)
        self.definition.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.keys = label(role="muted", pixels=12)
        help_line = row(self.definition, self.keys, spacing=16)
        help_line.setStretch(0, 1)
        panes = row(self.form_area, self.results)
        layout = column(panes, help_line, spacing=3)
        layout.setContentsMargins(8, 4, 8, 3)
        self.setLayout(layout)
        self.form.reached.connect(self._explain)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The results give way to the form until they are at their narrowest; then it folds."""
        spare = self.width() - self._unfolded_width - _GUTTERS
        if spare >= _NARROWEST_RESULTS:
            results = min(spare, round(0.39 * self.width()))
        else:
            results = min(_NARROWEST_RESULTS + 40, self.width() // 2)
        self.results.setFixedWidth(results)
        self.form.fit(self.width() - results - _GUTTERS, self.height())

    def minimumSizeHint(self) -> QSize:
        return QSize(640, 280)

    @cached_property
    def _unfolded_width(self) -> int:
        return self.form.sizeHint().width()

    def announce(self, text: str, tone: Tone) -> None:
        """It stays in the help line until the next question is reached."""
        restyle(self.definition, tone=tone)
        self.definition.setText(text)

    def _explain(self, question: Question) -> None:
        field = question.field
        restyle(self.definition, tone="plain")
        self.definition.setText(f"{field.label.partition(':')[0]}: {field.definition}")
        keys = " ".join(filter(None, (choice.key for choice in field.choices)))
        if field.several_digits:
            self.keys.setText("The number or >, then Enter  ·  Ctrl+Z undoes")
        elif keys:
            self.keys.setText(f"{keys} choose  ·  Enter skips  ·  Ctrl+Z undoes")
        elif isinstance(question.control, ParagraphBox):
            self.keys.setText("Tab goes on  ·  Ctrl+D goes back to the findings")
        else:
            self.keys.setText("Enter goes on  ·  ↑ goes back")
        # Once the form is laid out: the question may only now have appeared.
        QTimer.singleShot(0, question, partial(self.form_area.ensureWidgetVisible, question, 0, 24))
