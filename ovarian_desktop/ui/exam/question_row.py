"""Questions side by side, with what is wrong with any of them written underneath."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from ovarian_desktop.exam.declaration import Field, Place
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.ui.exam.choices import ChoiceRow
from ovarian_desktop.ui.exam.folding import Folding
from ovarian_desktop.ui.exam.question import Question
from ovarian_desktop.ui.theme import restyle
from ovarian_desktop.ui.widgets.panels import column
from ovarian_desktop.ui.widgets.text import note

_GAP = 8


class QuestionRow(QWidget):
    def __init__(
        self, fields: Sequence[Field], before: QWidget | None = None, after: QWidget | None = None
    ) -> None:
        """The questions share the row, unless they leave the spare room to `before` or `after`."""
        super().__init__()
        self.questions = [Question(field) for field in fields]
        self.remarks = note(role="body")
        shares: dict[QWidget, int] = {before: 1} if before else {}
        for each in self.questions:
            wide = 3 if each.field.free_text and each.field.place is not Place.IDENTITY else 1
            shares[each] = 0 if before or after else wide * each.sizeHint().width()
        shares |= {after: 1} if after else {}
        self._line = Folding(list(shares), list(shares.values()), _GAP)
        self.setLayout(column(self._line, self.remarks, spacing=1))
        self.remarks.hide()

    def fold(self, width: int) -> None:
        for question in self.questions:
            if isinstance(question.control, ChoiceRow):
                question.control.fold(width)
                question.updateGeometry()
        self._line.fold(width)

    def show_remarks(self) -> None:
        # Two answers that contradict each other share one remark.
        labels: dict[str, list[str]] = {}
        for question in self.questions:
            if (remark := question.answer.remark).strip():
                labels.setdefault(remark, []).append(question.field.label)
        text = "\n".join(f"{listed(names)}: {remark}" for remark, names in labels.items())
        if text != self.remarks.text():
            wrong = any(question.answer.problem for question in self.questions)
            restyle(self.remarks, tone="danger" if wrong else "caution")
            self.remarks.setText(text)
            self.remarks.setVisible(bool(text))
