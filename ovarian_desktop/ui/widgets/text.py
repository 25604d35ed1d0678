"""Labels and buttons whose text stays text: Qt would otherwise take `<b>` in a name for markup."""

import html
from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton

from ovarian_desktop.ui.theme import Tone, font, restyle

LabelRole = Literal["body", "title", "heading", "muted", "tag"]


def label(
    text: str = "",
    role: LabelRole = "body",
    *,
    wrap: bool = False,
    pixels: int | None = None,
    bold: bool = False,
) -> QLabel:
    result = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    result.setText(text)
    result.setProperty("role", role)
    if pixels:
        result.setFont(font(pixels, bold=bold))
    return result


def note(text: str = "", role: LabelRole = "muted") -> QLabel:
    """Small print, which wraps."""
    return label(text, role, wrap=True, pixels=12)


def say(target: QLabel, text: str) -> None:
    """Set a label's text. Without any it takes no room."""
    target.setText(text)
    # Showing a widget that has no parent yet would open it as a window.
    if not text or target.parentWidget():
        target.setVisible(bool(text))


def button(
    text: str, then: Callable[[], object], role: Literal["normal", "primary", "quiet"] = "normal"
) -> QPushButton:
    result = QPushButton(text, autoDefault=False)
    result.setProperty("role", role)
    result.clicked.connect(lambda: then())
    return result


def tooltip(*paragraphs: str) -> str:
    """Plain paragraphs as a tooltip, which Qt wraps only if it is markup."""
    return "".join(f"<p>{html.escape(text)}</p>" for text in paragraphs if text)


class NoticeLabel(QLabel):
    """A sentence on a tinted strip. It takes no room while it has nothing to say."""

    def __init__(self, text: str = "", tone: Tone = "info") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setProperty("role", "notice")
        self.say(text, tone)

    def say(self, text: str, tone: Tone = "info") -> None:
        restyle(self, tone=tone)
        say(self, text)
