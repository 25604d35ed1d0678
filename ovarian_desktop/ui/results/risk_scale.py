"""One scale of risk that carries the patient, the decision levels and the uncertain zone."""

import math

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor

from ovarian_desktop.models.decision import RiskScale
from ovarian_desktop.models.risk import Risk
from ovarian_desktop.ui.theme import Tone, colours
from ovarian_desktop.ui.widgets.picture import CENTRE, LEFT, RIGHT, Canvas, Picture

_TICKS = (1, 5, 10, 25, 50, 75, 95)
_EDGE = 8
_TRACK_TOP, _TRACK_HEIGHT = 17, 14
_WORD = 60


class RiskScalePicture(Picture):
    def __init__(self) -> None:
        super().__init__("Risk scale")
        self.setFixedHeight(48)
        self.faint = False
        """For a demonstration model."""
        self._scale: RiskScale | None = None
        self._patient: tuple[float, float, float] | None = None

    def show_risk(self, scale: RiskScale, risk: Risk | None) -> None:
        patient = (risk.low, risk.risk, risk.high) if risk else None
        if risk and not risk.has_interval:
            patient = (risk.risk, risk.risk, risk.risk)
        if (scale, patient) != (self._scale, self._patient):
            self._scale, self._patient = scale, patient
            self.update()

    def x_of(self, risk: float) -> float:
        """A square-root axis: the decisions are made at low risks, so those get the room."""
        return _EDGE + math.sqrt(risk) * (self.width() - 2 * _EDGE)

    def _span(self, low: float, high: float) -> QRectF:
        return QRectF(self.x_of(low), _TRACK_TOP, self.x_of(high) - self.x_of(low), _TRACK_HEIGHT)

    def draw(self, canvas: Canvas) -> None:
        if self._scale is None:
            return
        scheme, track = colours(), self._span(0, 1)
        canvas.block(track, scheme.line, 4)
        zone = self._span(*self._scale.uncertain)
        tone: Tone = "plain" if self.faint else "caution"
        hatch = scheme.outline if self.faint else scheme.caution
        canvas.fillRect(zone, QColor(scheme.wash(tone)))
        canvas.fillRect(zone, QBrush(QColor(hatch), Qt.BrushStyle.BDiagPattern))
        for tick in _TICKS:
            area = QRectF(self.x_of(tick / 100) - 20, track.bottom() + 3, 40, 14)
            canvas.write(area, f"{tick}%", scheme.muted, CENTRE, pixels=11)
        self._draw_levels(canvas, self._scale, track)
        if self._patient:
            low, x, high = map(self.x_of, self._patient)
            middle, ink = track.center().y(), scheme.muted if self.faint else scheme.info
            canvas.block(QRectF(low - 1, middle - 4, high - low + 2, 8), scheme.card, 4)
            canvas.block(QRectF(low, middle - 3, high - low, 6), ink, 3)
            canvas.dot(x, middle, 8, scheme.card)
            canvas.dot(x, middle, 6.5, ink)

    def _draw_levels(self, canvas: Canvas, scale: RiskScale, track: QRectF) -> None:
        scheme = colours()
        for x in map(self.x_of, scale.levels.values()):
            canvas.line([(x, track.top()), (x, track.bottom())], scheme.muted)
        x = self.x_of(scale.cut_off)
        canvas.line([(x, 2), (x, track.bottom() + 2)], scheme.text, 2)
        for left, word, side in ((x - 5 - _WORD, "benign", RIGHT), (x + 5, "malignant", LEFT)):
            if left >= 0 and left + _WORD <= self.width():
                canvas.write(QRectF(left, 0, _WORD, 15), word, scheme.muted, side, pixels=11)
