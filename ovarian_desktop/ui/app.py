"""`ovarian-desktop`: opens the window."""

import os
import sys
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from ovarian_desktop import __version__
from ovarian_desktop.locations import RESOURCES
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.ui import appearance, faults, theme
from ovarian_desktop.ui.garbage import Collector, collection_paused
from ovarian_desktop.ui.widgets.messages import PRODUCT, warn

if TYPE_CHECKING:
    from ovarian_desktop.ui.window import Window


def open_window() -> "Window":
    """Settings that cannot be used must not stop a clinic: it goes on with their spare."""
    from ovarian_desktop.assessment.settings import Settings
    from ovarian_desktop.record.settings import load_settings, spare_settings
    from ovarian_desktop.ui.session import Session
    from ovarian_desktop.ui.window import Window

    theme.prepare()
    try:
        window = Window(Session(load_settings()))
    except Refusal as refusal:
        window = Window(Session(spare := spare_settings()))
        which = "The default settings" if spare == Settings() else "Those"
        text = f"{refusal} {which} are in use: check them under Exam > Settings."
        QTimer.singleShot(0, window, lambda: warn(window, text))
    # Only now: under a style sheet, Qt styles a widget again each time that it gains a parent.
    theme.follow(appearance.preference())
    window.fit_to_screen()
    return window


def start() -> tuple[QApplication, "Window"]:
    # Or pydantic would search every installed package for plugins, and show them what it checks.
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "__all__"
    # All that is made here lives until the end. Searching it for garbage would only slow the
    # start, and later a keystroke now and then.
    with collection_paused(freeze=True):
        app = QApplication(sys.argv)
        app.setApplicationName(PRODUCT)
        app.setApplicationVersion(__version__)
        app.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
        Collector(app)
        sys.excepthook = faults.handle
        window = open_window()
    return app, window


def main() -> int:
    app, _window = start()
    return app.exec()
