"""The program's colours and type, light and dark.

Widgets take their look from two dynamic properties, `role` and `tone` (see `restyle`), or paint
themselves with `colours()`. Either way they follow a change of theme at once.
"""

from dataclasses import asdict, dataclass
from functools import cache
from string import Template
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from ovarian_desktop.locations import RESOURCES
from ovarian_desktop.ui.garbage import collection_paused

Tone = Literal["plain", "info", "good", "caution", "danger"]
Preference = Literal["system", "light", "dark"]
TEXT_PIXELS = 13


@dataclass(frozen=True)
class Colours:
    """Any ink (`text`, `muted`, a tone) meets WCAG AA on any ground (the first three, a wash)."""

    window: str
    card: str
    control: str
    line: str
    """Decoration only. A control's edge is drawn in `outline`."""
    outline: str
    text: str
    muted: str
    on_ink: str
    """Text on a fill of a tone's ink."""
    chosen: str
    """The fill of an answer, under white text. Dimmer than `info`, since a form is full of them."""
    info: str
    good: str
    caution: str
    danger: str
    info_wash: str
    good_wash: str
    caution_wash: str
    danger_wash: str

    def ink(self, tone: Tone) -> str:
        return self.text if tone == "plain" else str(getattr(self, tone))

    def wash(self, tone: Tone) -> str:
        return self.control if tone == "plain" else str(getattr(self, f"{tone}_wash"))


LIGHT = Colours(
    window="#eef1f4", card="#ffffff", control="#f5f7f9", line="#dce1e7", outline="#7f8a97",
    text="#17212b", muted="#55616e", on_ink="#ffffff", chosen="#2c6aa9",
    info="#125ea8", good="#126b45", caution="#835400", danger="#b0261e",
    info_wash="#e3effb", good_wash="#e1f4ea", caution_wash="#fdf1d6", danger_wash="#fde8e6",
)  # fmt: skip
DARK = Colours(
    window="#11161c", card="#1a212a", control="#232c37", line="#2f3a47", outline="#6c7a8a",
    text="#e2e8ef", muted="#a0acba", on_ink="#0d141b", chosen="#3878bc",
    info="#7db8f2", good="#6fd0a2", caution="#ebbd5f", danger="#ff9a90",
    info_wash="#19304a", good_wash="#15352a", caution_wash="#3a2f15", danger_wash="#44211f",
)  # fmt: skip

_TONES: tuple[Tone, ...] = ("info", "good", "caution", "danger")
_PALETTE = {
    "window": ("Window",),
    "card": ("Base", "ToolTipBase", "Light"),
    "control": ("AlternateBase", "Button", "Midlight"),
    "outline": ("Mid", "Dark", "Shadow"),
    "text": ("WindowText", "Text", "ButtonText", "ToolTipText", "BrightText"),
    "muted": ("PlaceholderText",),
    "info": ("Highlight", "Link", "LinkVisited", "Accent"),
    "on_ink": ("HighlightedText",),
}

_current: Colours | None = None


def application() -> QApplication:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    return app


def colours() -> Colours:
    return _current or LIGHT


def font(pixels: int = TEXT_PIXELS, *, bold: bool = False) -> QFont:
    result = QFont(QApplication.font())
    result.setPixelSize(pixels)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return result


@cache
def prepare() -> None:
    """The style and the type, by which widgets are measured as they are built."""
    QApplication.setStyle("Fusion")
    system = font()
    # DejaVu Sans, all that a bare Linux has, is an eighth wider than the screens are drawn for.
    if QFontInfo(system).family() == "DejaVu Sans":
        system.setStretch(QFont.Stretch.SemiCondensed)
    QApplication.setFont(system)


def follow(preference: Preference) -> None:
    """Show the theme that is preferred. Call it again when the system's changes."""
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    apply(DARK if preference == "dark" or (preference == "system" and system_is_dark) else LIGHT)


def apply(scheme: Colours) -> None:
    global _current
    if scheme is _current:
        return
    _current = scheme
    # Qt walks a list of bare pointers to every widget, and calls Python on the way. A collection
    # there would delete an abandoned widget that is still on the list.
    with collection_paused():
        prepare()
        # Replacing a sheet outright goes by Qt's cache of all that it has styled, and can crash on
        # Windows. Removing the sheet first discards that cache.
        application().setStyleSheet("")
        application().setPalette(_palette(scheme))
        application().setStyleSheet(_style_sheet(scheme))


def restyle(widget: QWidget, **properties: str) -> None:
    """Set `role` or `tone` on a widget that may already be showing."""
    if any(widget.property(name) != value for name, value in properties.items()):
        for name, value in properties.items():
            widget.setProperty(name, value)
        widget.style().polish(widget)
        widget.update()


def _palette(scheme: Colours) -> QPalette:
    palette = QPalette()
    for name, roles in _PALETTE.items():
        for role in map(QPalette.ColorRole.__getitem__, roles):
            palette.setColor(role, QColor(getattr(scheme, name)))
            if name == "text":
                palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(scheme.outline))
    return palette


def _style_sheet(scheme: Colours) -> str:
    template = Template((RESOURCES / "theme.qss").read_text(encoding="utf-8"))
    toned = (
        f'QLabel[tone="{tone}"] {{ color: {scheme.ink(tone)}; }}'
        f'QLabel[role="notice"][tone="{tone}"] {{ color: {scheme.text};'
        f" background: {scheme.wash(tone)}; border-color: {scheme.ink(tone)}; }}"
        f'QFrame[role="banner"][tone="{tone}"], QLabel[role="tag"][tone="{tone}"] {{'
        f" background: {scheme.wash(tone)}; border-color: {scheme.ink(tone)}; }}"
        for tone in _TONES
    )
    return template.substitute(asdict(scheme)) + "".join(toned)
