"""Containers: a card, an empty screen's advice, and a row that follows a worker."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QProgressBar,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from ovarian_desktop.ui.widgets.text import button, label
from ovarian_desktop.ui.widgets.worker import Worker

Part = QWidget | QLayout | None
"""None is a stretch."""


def _fill(layout: QBoxLayout, parts: tuple[Part, ...], spacing: int, margin: int) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)


def row(*parts: Part, spacing: int = 8, margin: int = 0) -> QHBoxLayout:
    _fill(layout := QHBoxLayout(), parts, spacing, margin)
    return layout


def column(*parts: Part, spacing: int = 8, margin: int = 0) -> QVBoxLayout:
    _fill(layout := QVBoxLayout(), parts, spacing, margin)
    return layout


def scrolling(content: QWidget, name: str) -> QScrollArea:
    """`content`, with scroll bars for a screen that is too small for it."""
    area = QScrollArea(widgetResizable=True)
    area.setAccessibleName(name)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


class Card(QFrame):
    """A raised panel. Its parts stand in the column `body`."""

    def __init__(self, *parts: Part, spacing: int = 8) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.body = column(*parts, spacing=spacing)
        self.body.setContentsMargins(12, 8, 12, 8)
        self.setLayout(self.body)


class EmptyState(QWidget):
    """What a screen with nothing on it says: why, what to do next, and the buttons for that."""

    def __init__(self, title: str, advice: str, *buttons: QWidget) -> None:
        super().__init__()
        self.title = label(title, "title")
        self.advice = label(advice, "muted", wrap=True)
        self.advice.setFixedWidth(460)
        for text in (self.title, self.advice):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        parts = (self.title, row(None, self.advice, None), row(None, *buttons, None))
        self.setLayout(column(None, *parts, None, spacing=12))


class ProgressRow(QWidget):
    """A worker's step, its bar and Cancel, shown only while it is busy."""

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self.step = label(role="muted")
        self.bar = QProgressBar(textVisible=False, maximum=1000)
        self.bar.setAccessibleName("Progress")
        self.cancel = button("Cancel", worker.cancel)
        self.setLayout(row(self.bar, self.step, self.cancel))
        self.step.setMinimumWidth(260)
        self.hide()
        worker.progressed.connect(self._advance)
        worker.busy_changed.connect(self._begin_or_end)

    def _advance(self, done: float, step: str) -> None:
        self.bar.setValue(round(done * self.bar.maximum()))
        self.step.setText(step)

    def _begin_or_end(self, busy: bool) -> None:
        self._advance(0, "")
        self.setVisible(busy)
