"""This lesion's risk against CA 125, by ADNEX and by the LS-SVM."""

import math

from PySide6.QtCore import QRectF, Qt

from ovarian_desktop.assessment.ca125 import CURVE, Curves, ca125_curves
from ovarian_desktop.reports.exam.score_table import withheld
from ovarian_desktop.scores.bands import REFERRAL_RISK, percent
from ovarian_desktop.ui.results.later import ChartPage, after_a_pause
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.theme import colours
from ovarian_desktop.ui.widgets.picture import CENTRE, DASHED, RIGHT, SOLID, Canvas, Picture

_NAMES = {"adnex": "ADNEX", "lssvm": "LS-SVM"}
_RISK_TICKS = (0.01, REFERRAL_RISK, 0.5, 0.9)
_CA125_TICKS = (10, 35, 100, 300, 1000, 3000)


class Ca125Chart(Picture):
    def __init__(self) -> None:
        super().__init__("Risk against CA 125")
        self.setMinimumHeight(130)
        self.curves: Curves = {}
        self._measured: float | None = None
        self.threshold = REFERRAL_RISK

    def show_curves(self, curves: Curves, measured: float | None = None) -> None:
        self.curves, self._measured = curves, measured
        spans = (
            f"{_NAMES[name]} from {percent(risks[0])} to {percent(risks[-1])}"
            for name, risks in curves.items()
        )
        self.setAccessibleDescription("; ".join(spans))
        self.update()

    def draw(self, canvas: Canvas) -> None:
        if not self.curves:
            return
        scheme = colours()
        plot = QRectF(self.rect()).adjusted(32, 4, -56, -18)
        first, last = CURVE[0], CURVE[-1]

        def x_of(ca125: float) -> float:
            return plot.left() + plot.width() * math.log(ca125 / first, last / first)

        def y_of(risk: float) -> float:
            return plot.bottom() - plot.height() * math.sqrt(risk)

        apart = (tick for tick in _RISK_TICKS if abs(y_of(tick) - y_of(self.threshold)) > 12)
        for risk in (*apart, self.threshold):
            y, grid = y_of(risk), scheme.outline if risk == self.threshold else scheme.line
            canvas.line([(plot.left(), y), (plot.right(), y)], grid)
            canvas.write(QRectF(0, y - 8, 28, 16), f"{risk:.0%}", scheme.muted, RIGHT, pixels=11)
        below = plot.bottom() + 3
        canvas.line([(plot.left(), plot.bottom()), (plot.right(), plot.bottom())], scheme.outline)
        for value in _CA125_TICKS:
            area = QRectF(x_of(value) - 25, below, 50, 14)
            canvas.write(area, str(value), scheme.muted, CENTRE, pixels=11)
        canvas.write(QRectF(plot.right() + 5, below, 50, 14), "U/mL", scheme.muted, pixels=11)
        if self._measured is not None and first <= self._measured <= last:
            x = x_of(self._measured)
            canvas.line([(x, plot.top()), (x, plot.bottom())], scheme.text, 1, Qt.PenStyle.DotLine)
        pens = {"adnex": (scheme.text, SOLID), "lssvm": (scheme.info, DASHED)}
        label_top = -14.0
        for name, risks in sorted(self.curves.items(), key=lambda curve: -curve[1][-1]):
            colour, style = pens[name]
            points = [(x_of(x), y_of(y)) for x, y in zip(CURVE, risks, strict=True)]
            canvas.line(points, colour, 2, style)
            label_top = max(points[-1][1] - 7, label_top + 14)
            area = QRectF(plot.right() + 5, label_top, 52, 14)
            canvas.write(area, _NAMES[name], colour, pixels=11, bold=True)


class Ca125Page(ChartPage):
    def __init__(self, session: Session) -> None:
        super().__init__(session, chart := Ca125Chart())
        self.chart = chart

    def refresh(self) -> None:
        assessment, lesion = self._session.assessment, self._session.lesion
        measured = assessment.lesions[lesion].findings.values.get("ca125")
        self.chart.threshold = assessment.settings.referral_risk
        self.chart.show_curves({})

        def show(curves: Curves) -> None:
            sentences = ["Risk against CA 125, with all else as found."]
            if not curves:
                sentences = ["The curves appear once ADNEX or the LS-SVM has a result."]
            elif measured is not None and CURVE[0] <= measured <= CURVE[-1]:
                sentences.append("The dotted line is her result.")
            if "lssvm" in curves:
                sentences.append(f"The dashed curve is {assessment.models.risk.card.title}.")
            self.caption.setText(" ".join(sentences))
            self.chart.show_curves(curves, measured)

        hidden = withheld(assessment.advice[lesion])
        self.worker.start(
            after_a_pause(lambda: {} if hidden else ca125_curves(assessment, lesion)), show
        )
