"""Widgets in a line that folds when the screen is too narrow for it, as at 200%."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

_HIDDEN_ON_PURPOSE = Qt.WidgetAttribute.WA_WState_ExplicitShowHide


class Folding(QVBoxLayout):
    def __init__(self, widgets: Sequence[QWidget], stretches: Sequence[int], spacing: int) -> None:
        super().__init__()
        self.setContentsMargins(0, 0, 0, 0)
        self.setSpacing(min(spacing, 3))
        self._gap = spacing
        self.hold(widgets, stretches)

    def hold(self, widgets: Sequence[QWidget], stretches: Sequence[int]) -> None:
        self._stretches = dict(zip(widgets, stretches, strict=True))
        self._lay_out([list(widgets)])

    def fold(self, width: int) -> None:
        lines: list[list[QWidget]] = [[]]
        used = 0
        for widget in self._stretches:
            needed = max(widget.sizeHint().width(), widget.minimumWidth())
            if widget.isHidden() and widget.testAttribute(_HIDDEN_ON_PURPOSE):
                needed = -self._gap
            if lines[-1] and used + needed > width:
                lines.append([])
                used = 0
            lines[-1].append(widget)
            used += needed + self._gap
        if lines != self._lines:
            self._lay_out(lines)

    def _lay_out(self, lines: list[list[QWidget]]) -> None:
        while old := self.takeAt(0):
            if emptied := old.layout():
                emptied.deleteLater()
                while emptied.takeAt(0):
                    pass
        self._lines = lines
        for widgets in lines:
            line = QHBoxLayout()
            line.setSpacing(self._gap)
            self.addLayout(line)
            for widget in widgets:
                line.addWidget(widget, self._stretches[widget])
            if not any(self._stretches[widget] for widget in widgets):
                line.addStretch(1)
