"""Timing how long the window's thread is held up."""

import time
from contextlib import contextmanager

from PySide6.QtCore import Qt, QTimer


@contextmanager
def heartbeat():
    """Yields the gaps between the ticks of a timer on the window's thread."""
    gaps, last = [], [time.perf_counter()]

    def tick():
        gaps.append(time.perf_counter() - last[0])
        last[0] += gaps[-1]

    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer, timeout=tick)
    timer.start()
    yield gaps
    timer.stop()
