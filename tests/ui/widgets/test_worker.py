import threading

import pytest
from PySide6.QtWidgets import QMessageBox, QWidget

from ovarian_desktop.refusal import Refusal
from ovarian_desktop.ui.widgets.panels import ProgressRow, column
from ovarian_desktop.ui.widgets.worker import Worker
from tests.ui.user import click


@pytest.fixture
def owner(qtbot):
    qtbot.addWidget(widget := QWidget())
    widget.show()
    return widget


@pytest.fixture
def worker(owner):
    yield (running := Worker(owner))
    running.abandon()


def test_work_is_done_in_the_background_and_lands_on_the_windows_thread(worker, qtbot):
    threads = []
    worker.start(
        lambda _: threading.current_thread(),
        lambda background: threads.extend((background, threading.current_thread())),
    )
    qtbot.waitUntil(lambda: not worker.busy)
    assert threads[0] is not threading.main_thread()
    assert threads[1] is threading.main_thread()


def test_a_superseded_result_never_lands(worker, qtbot):
    started, release, landed = threading.Event(), threading.Event(), []
    worker.start(lambda _: (started.set(), release.wait(5), "old")[-1], landed.append)
    started.wait(5)
    worker.start(lambda _: "new", landed.append)
    release.set()
    qtbot.waitUntil(lambda: not worker.busy)
    assert landed == ["new"]


def test_progress_is_shown_and_cancel_stops_the_work(owner, worker, qtbot):
    def endless(progress):
        while not threading.Event().wait(0.005):
            progress(0.25, "Fitting")

    owner.setLayout(column(shown := ProgressRow(worker)))
    worker.start(endless, pytest.fail)
    qtbot.waitUntil(lambda: shown.step.text() == "Fitting")
    assert (shown.isVisible(), shown.bar.value()) == (True, 250)
    with qtbot.waitSignal(worker.cancelled):
        click(shown.cancel)
    assert not shown.isVisible()


def test_work_that_was_done_in_spite_of_cancel_is_reported(worker, qtbot):
    landed = []
    worker.start(lambda _: "imported", landed.append)
    worker.cancel()
    qtbot.waitUntil(lambda: landed == ["imported"])


def test_a_refusal_is_shown_as_plain_text(owner, worker, qtbot):
    def refuse(_):
        raise Refusal("<b>Row 3</b> is empty.")

    worker.start(refuse, pytest.fail)
    qtbot.waitUntil(lambda: not worker.busy)
    box = owner.findChild(QMessageBox)
    assert (box.text(), box.textFormat().name) == ("<b>Row 3</b> is empty.", "PlainText")


def test_a_fault_reaches_the_last_resort_handler(worker, qtbot):
    with qtbot.captureExceptions() as faults:
        worker.start(lambda _: 1 / 0, pytest.fail)
        qtbot.waitUntil(lambda: not worker.busy)
    assert faults[0][0] is ZeroDivisionError
