from contextlib import closing

import pytest

from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.record.settings import save_settings
from ovarian_desktop.ui import theme
from ovarian_desktop.ui.garbage import Collector
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.window import Window


@pytest.fixture
def window(qtbot, qapp, monkeypatch):
    """The real window, active, in a clinic that has said it is no oncology centre."""
    # In the program's order: under a style sheet, building takes twice as long.
    monkeypatch.setattr(theme, "_current", None)
    qapp.setStyleSheet("")
    theme.prepare()
    save_settings(settings := Settings(oncology_centre=False))
    shown = Window(Session(settings))
    theme.apply(theme.LIGHT)
    # Emptied first, or closing would ask whether to save.
    qtbot.addWidget(shown, before_close_func=lambda last: last.session.load(Exam()))
    with qtbot.waitActive(shown):
        shown.show()
        shown.activateWindow()
    with closing(Collector(qapp)):
        yield shown
