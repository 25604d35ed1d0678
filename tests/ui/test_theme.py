import gc
from itertools import product

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor, QGuiApplication, QStyleHints
from PySide6.QtWidgets import (
    QApplication,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyleOptionComboBox,
    QWidget,
)

from ovarian_desktop.ui import appearance, theme
from ovarian_desktop.ui.widgets.inputs import choice

TONES = ("info", "good", "caution", "danger")


def contrast(*pair):
    """WCAG 2's ratio."""

    def luminance(colour):
        channels = QColor(colour).getRgbF()[:3]
        linear = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
        return sum(weight * c for weight, c in zip((0.2126, 0.7152, 0.0722), linear, strict=True))

    darker, lighter = sorted(map(luminance, pair))
    return (lighter + 0.05) / (darker + 0.05)


def test_the_ratio_matches_a_published_one():
    assert contrast("#767676", "white") == pytest.approx(4.54, abs=0.005)


@pytest.mark.parametrize("scheme", [theme.LIGHT, theme.DARK], ids=["light", "dark"])
def test_text_and_controls_meet_wcag_aa(scheme):
    inks = (scheme.text, scheme.muted, *map(scheme.ink, TONES))
    plain = (scheme.window, scheme.card, scheme.control)
    text = [*product(inks, (*plain, *map(scheme.wash, TONES))), ("white", scheme.chosen)]
    text += product([scheme.on_ink], map(scheme.ink, TONES))
    assert [pair for pair in text if contrast(*pair) < 4.5] == []
    edges = product((scheme.outline, scheme.chosen), plain)
    assert [pair for pair in edges if contrast(*pair) < 3] == []


@pytest.mark.parametrize("scheme", [theme.LIGHT, theme.DARK], ids=["light", "dark"])
def test_an_unticked_box_in_a_list_can_be_seen(qtbot, scheme):
    theme.apply(scheme)
    qtbot.addWidget(names := QListWidget())
    QListWidgetItem("", names).setCheckState(Qt.CheckState.Unchecked)
    picture = names.viewport().grab().toImage()
    assert max(contrast(picture.pixelColor(x, 9), scheme.card) for x in range(24)) >= 3


def test_a_drop_down_box_has_room_to_spare_for_its_text(qtbot):
    """Windows draws a text up to two pixels wider than Qt measured it."""
    theme.apply(theme.LIGHT)
    qtbot.addWidget(box := choice({"letter": "Letter"}))
    box.adjustSize()
    box.initStyleOption(option := QStyleOptionComboBox())
    part = QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField
    room = box.style().subControlRect(*part, box).width() - 2  # its own margins
    assert room >= box.fontMetrics().horizontalAdvance("Letter") + 2


def background(window):
    QApplication.processEvents()
    return window.exam.grab().toImage().pixelColor(2, 200).name()


def test_the_window_follows_the_system_until_a_theme_is_chosen(window, monkeypatch):
    def system_turns(scheme):
        monkeypatch.setattr(QStyleHints, "colorScheme", lambda _: scheme)
        QGuiApplication.styleHints().colorSchemeChanged.emit(scheme)

    assert background(window) == theme.LIGHT.window
    system_turns(Qt.ColorScheme.Dark)
    assert background(window) == theme.DARK.window
    window.findChild(appearance.ThemeMenu).actions()[1].trigger()
    system_turns(Qt.ColorScheme.Dark)
    assert (background(window), appearance.preference()) == (theme.LIGHT.window, "light")


def test_no_widget_is_collected_while_qt_restyles_them_all(qtbot):
    """That crashed the program. Here the abandoned widget is only a stand-in, so it cannot."""
    collected, survived = [], []

    class Abandoned:
        def __del__(self):
            collected.append(True)

    class Restyled(QWidget):
        def changeEvent(self, event):
            if event.type() == QEvent.Type.StyleChange:
                garbage = Abandoned()
                garbage.itself = garbage
                del garbage
                self.made = [[] for _ in range(3 * gc.get_threshold()[0])]
                survived.append(not collected)

    theme.apply(theme.LIGHT)
    qtbot.addWidget(widget := Restyled())
    widget.ensurePolished()
    theme.apply(theme.DARK)
    assert survived and all(survived)
    assert gc.isenabled()
