"""A row of labelled bars: ADNEX's five outcomes, or the tumour types."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF

from ovarian_desktop.ui.theme import colours
from ovarian_desktop.ui.widgets.picture import Canvas, Picture

_GAP = 8


class ShareBars(Picture):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setFixedHeight(36)
        self.faint = False
        self._bars: Sequence[tuple[str, str, float]] = ()

    def show_shares(self, bars: Sequence[tuple[str, str, float]]) -> None:
        """Each is a name, its figure as written, and its share from 0 to 1."""
        if bars != self._bars:
            self._bars = bars
            self.setAccessibleDescription(", ".join(f"{name} {figure}" for name, figure, _ in bars))
            self.update()
        self.setVisible(bool(bars))

    def draw(self, canvas: Canvas) -> None:
        scheme = colours()
        ink, fill = (scheme.muted, scheme.outline) if self.faint else (scheme.text, scheme.info)
        step = (self.width() - 8 + _GAP) / max(len(self._bars), 1)
        for position, (name, figure, share) in enumerate(self._bars):
            left, length = 4 + position * step, step - _GAP
            canvas.write(QRectF(left, 0, step, 14), name, scheme.muted, pixels=11)
            canvas.write(QRectF(left, 13, step, 15), figure, ink, bold=True)
            canvas.block(QRectF(left, 28, length, 5), scheme.line)
            canvas.block(QRectF(left, 28, length * share, 5), fill)
