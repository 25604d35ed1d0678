"""Which findings move this lesion's LS-SVM risk, up and down."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics

from ovarian_desktop.assessment.reasons import Reasons, reasons
from ovarian_desktop.models.risk import Risk
from ovarian_desktop.reports.exam.model_wording import finding_text, risk_wording
from ovarian_desktop.reports.exam.score_table import withheld
from ovarian_desktop.scores.bands import percent
from ovarian_desktop.ui.results.later import ChartPage, after_a_pause
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.theme import colours, font
from ovarian_desktop.ui.widgets.picture import LEFT, RIGHT, Canvas, Picture

_FIGURE = 44


def _points(move: float) -> str:
    return f"{100 * move:+z.1f}".replace("-", "−")


class ReasonBars(Picture):
    def __init__(self) -> None:
        super().__init__("Findings that move the risk")
        self.moves: tuple[tuple[str, float], ...] = ()

    def show_moves(self, moves: tuple[tuple[str, float], ...]) -> None:
        self.moves = moves
        self.setMinimumHeight(16 * len(moves))
        self.setAccessibleDescription("; ".join(f"{name} {_points(move)}" for name, move in moves))
        self.update()

    def draw(self, canvas: Canvas) -> None:
        if not self.moves:
            return
        scheme, step = colours(), min(24, self.height() / len(self.moves))
        metrics = QFontMetrics(font(12))
        longest = max(metrics.horizontalAdvance(name) for name, _ in self.moves)
        names = min(longest + 12, self.width() // 2)
        down = max(0, *(-move for _, move in self.moves))
        up = max(0, *(move for _, move in self.moves))
        # A floor of five points keeps trifling moves from filling the chart.
        start = names + (_FIGURE if down else 0)
        per_unit = (self.width() - start - _FIGURE) / max(down + up, 0.05)
        zero = start + down * per_unit
        for position, (name, move) in enumerate(self.moves):
            top, length = position * step, abs(move) * per_unit
            text = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, names)
            canvas.write(QRectF(0, top, names, step), text, scheme.text)
            bar = QRectF(zero if move > 0 else zero - length, top + step * 0.2, length, step * 0.6)
            canvas.block(bar, scheme.danger if move > 0 else scheme.good)
            left, flags = (bar.right() + 4, LEFT) if move > 0 else (bar.left() - _FIGURE - 4, RIGHT)
            canvas.write(QRectF(left, top, _FIGURE, step), _points(move), scheme.text, flags)
        canvas.line([(zero, 0), (zero, step * len(self.moves))], scheme.outline)


class ReasonsPage(ChartPage):
    def __init__(self, session: Session) -> None:
        super().__init__(session, chart := ReasonBars())
        self.bars = chart

    def refresh(self) -> None:
        assessment, lesion = self._session.assessment, self._session.lesion
        findings, risk = assessment.lesions[lesion][:2]
        self.worker.abandon()
        self.bars.show_moves(())
        if not isinstance(risk, Risk) or withheld(assessment.advice[lesion]):
            self.caption.setText("The reasons appear once the LS-SVM has a result.")
            return
        self.caption.setText(risk.model.card.title)
        shown = risk_wording(risk, assessment).malignant

        def show(found: Reasons | None) -> None:
            assert found is not None
            self.caption.setText(
                f"{risk.model.card.title}: percentage points from {percent(found.typical, ())} "
                f"for its typical case to {shown} for this lesion."
            )
            self.bars.show_moves(
                tuple((finding_text(name, findings), move) for name, move in found.moves)
            )

        self.worker.start(after_a_pause(lambda: reasons(assessment, lesion)), show)
