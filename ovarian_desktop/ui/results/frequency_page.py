"""For talking with the patient: her risk as women in 100, from a validated model only."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPolygonF
from PySide6.QtWidgets import QWidget

from ovarian_desktop.assessment.reasons import women_in_100
from ovarian_desktop.reports.exam.top_line_wording import frequency_text
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.theme import colours
from ovarian_desktop.ui.widgets.panels import column
from ovarian_desktop.ui.widgets.picture import Canvas, Picture
from ovarian_desktop.ui.widgets.text import label, note, say

_WITHHELD = (
    "Her risk appears here as women in 100 once the exam is finished, if it rests on a validated "
    "model and neither a flag nor O-RADS points higher."
)
_COLUMNS, _ROWS = 20, 5
_DRESS = ((-0.1, 0.34), (0.1, 0.34), (0.27, 0.86), (-0.27, 0.86))


class IconArray(Picture):
    """Those with a tumour are filled and the others outlined, so colour is not the only signal."""

    def __init__(self) -> None:
        super().__init__("100 women")
        self.setMinimumHeight(100)
        self.count: int | None = None

    def draw(self, canvas: Canvas) -> None:
        if self.count is None:
            return
        scheme = colours()
        across = self.width() / _COLUMNS
        size = min(self.height() / _ROWS, 1.3 * across)
        for woman in range(_COLUMNS * _ROWS):
            line, place = divmod(woman, _COLUMNS)
            x, y, affected = (place + 0.5) * across, line * size, woman < self.count
            canvas.setPen(QColor(scheme.info if affected else scheme.outline))
            canvas.setBrush(QColor(scheme.info) if affected else Qt.BrushStyle.NoBrush)
            canvas.drawEllipse(QRectF(x - 0.12 * size, y + 0.05 * size, 0.24 * size, 0.24 * size))
            canvas.drawPolygon(QPolygonF([QPointF(x + a * size, y + b * size) for a, b in _DRESS]))


class FrequencyPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.sentence = label(role="heading", wrap=True)
        self.source = note()
        self.women = IconArray()
        layout = column(self.sentence, self.source, self.women, spacing=4)
        layout.setStretch(2, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        assessment = self._session.assessment
        found = women_in_100(assessment)
        sentence, source = frequency_text(assessment) or ("", _WITHHELD)
        say(self.sentence, sentence)
        say(self.source, source)
        self.women.count = min(found.women, 99) if found else None
        self.women.setAccessibleDescription(self.sentence.text())
        self.women.update()
