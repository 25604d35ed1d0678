import gc
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from ovarian_desktop.ui.garbage import Collector, collection_paused


def test_garbage_is_destroyed_on_the_windows_thread_however_much_a_worker_allocates(qtbot, qapp):
    destroyed_on = []

    class Cycle:
        def __init__(self):
            self.itself = self

        def __del__(self):
            destroyed_on.append(threading.current_thread())

    def work():
        with collection_paused():  # whose end must not bring automatic collection back
            Cycle()
        return [[] for _ in range(20_000)]

    with closing(Collector(qapp)), ThreadPoolExecutor(1) as worker:
        kept = worker.submit(work).result()
        assert kept and not destroyed_on
        qtbot.waitUntil(lambda: bool(destroyed_on))
    assert destroyed_on == [threading.main_thread()]
    assert gc.isenabled()
