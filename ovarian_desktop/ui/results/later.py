"""Results that may take longer than a frame are worked out once the typing pauses."""

import time
from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from ovarian_desktop.progress import Progress
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.widgets.panels import column
from ovarian_desktop.ui.widgets.text import note
from ovarian_desktop.ui.widgets.worker import Result, Worker

_PAUSE_SECONDS = 0.04


def after_a_pause(work: Callable[[], Result]) -> Callable[[Progress], Result]:
    """For a Worker. Starting at once would hold Python's lock against the repaint."""

    def task(progress: Progress) -> Result:
        time.sleep(_PAUSE_SECONDS)
        progress(0, "")  # stops here if another key has come
        return work()

    return task


class ChartPage(QWidget):
    """A caption over a chart, and the worker that supplies the chart."""

    def __init__(self, session: Session, chart: QWidget) -> None:
        super().__init__()
        self._session = session
        self.worker = Worker(self)
        self.caption = note()
        self.setLayout(layout := column(self.caption, spacing=4))
        layout.addWidget(chart, 1)
