import time

import pytest

from ovarian_desktop.learning.threads import side_by_side
from ovarian_desktop.progress import Cancelled, silent


def test_results_keep_the_order_of_the_items():
    def slower_first(item, progress):
        time.sleep(0.002 * (5 - item))
        return item**2

    assert side_by_side(slower_first, range(5), silent, "Fold") == [0, 1, 4, 9, 16]


def test_cancelling_stops_the_running_items_and_starts_no_more():
    started = []

    def cancel_once_begun(done, step):
        if started:
            raise Cancelled

    def endless(item, progress):
        started.append(item)
        while True:
            time.sleep(0.005)
            progress(0.5, "")

    with pytest.raises(Cancelled):
        side_by_side(endless, range(1000), cancel_once_begun, "Fold")
    assert len(started) < 500
