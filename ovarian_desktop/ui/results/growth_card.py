"""The lesion on show against its earlier scans: the change in words, and its size over time."""

from PySide6.QtCore import QRectF

from ovarian_desktop.assessment.growth import Change
from ovarian_desktop.reports.exam.advice_wording import lesion_name
from ovarian_desktop.reports.exam.growth_wording import change_text, size_chart
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.theme import colours
from ovarian_desktop.ui.widgets.panels import Card, row
from ovarian_desktop.ui.widgets.picture import CENTRE, LEFT, RIGHT, Canvas, Picture
from ovarian_desktop.ui.widgets.text import note

_LABEL = 26


class GrowthChart(Picture):
    def __init__(self) -> None:
        super().__init__("Size over time")
        self.setFixedSize(190, 66)
        self.change: Change | None = None

    def show_change(self, change: Change) -> None:
        self.change = change
        points = (f"{each.day}: {each.mm:.0f} mm" for each in size_chart(change))
        self.setAccessibleDescription("; ".join(points))
        self.update()

    def draw(self, canvas: Canvas) -> None:
        if self.change is None:
            return
        scheme, sizes = colours(), size_chart(self.change)
        plot = QRectF(self.rect()).adjusted(13, 18, -13, -15)
        # From zero, so that a small change looks small.
        top = max(each.mm for each in sizes)
        points = [
            (plot.left() + each.at * plot.width(), plot.bottom() - plot.height() * each.mm / top)
            for each in sizes
        ]
        canvas.line([(0, plot.bottom()), (self.width(), plot.bottom())], scheme.line)
        canvas.line(points, scheme.info, 2)
        labelled = float("inf")
        for (x, y), each in reversed(list(zip(points, sizes, strict=True))):
            canvas.dot(x, y, 3, scheme.info)
            if labelled - x >= _LABEL:
                area, labelled = QRectF(x - _LABEL / 2, y - 18, _LABEL, 14), x
                canvas.write(area, f"{each.mm:.0f}", scheme.text, CENTRE, pixels=11, bold=True)
        axis = QRectF(0, plot.bottom() + 1, self.width(), 14)
        for each, side in ((sizes[0], LEFT), (sizes[-1], RIGHT)):
            canvas.write(axis, each.day, scheme.muted, side, pixels=11)


class GrowthCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.text, self.chart = note(role="body"), GrowthChart()
        self.body.addLayout(line := row(self.text, self.chart))
        self.body.setContentsMargins(12, 4, 10, 4)
        line.setStretch(0, 1)

    def refresh(self) -> None:
        assessment, lesion = self._session.assessment, self._session.lesion
        if change := assessment.advice[lesion].change:
            name = f"{lesion_name(assessment, lesion)}. " if assessment.several else ""
            self.text.setText(name + change_text(change))
            self.chart.show_change(change)
        self.setVisible(change is not None)
