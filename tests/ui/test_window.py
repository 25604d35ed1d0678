import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAction
from PySide6.QtWidgets import QApplication, QDialog, QHeaderView, QMessageBox, QWidget

from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.record.settings import settings_file
from ovarian_desktop.ui import faults
from ovarian_desktop.ui.about import SelfTestDialog
from ovarian_desktop.ui.app import open_window
from ovarian_desktop.ui.exam.examples import examples
from ovarian_desktop.ui.guide import Guide
from ovarian_desktop.ui.widgets.worker import Worker
from tests.ui.user import SIMPLE_CYST, opened, press, seen, will_answer


def choose(window, text):
    (action,) = (each for each in window.findChildren(QAction) if each.text() == text)
    action.trigger()


def controls(top):
    """All that Tab can reach, on show or not. Qt names the parts of a table or a combo box."""
    return [
        each
        for each in top.findChildren(QWidget)
        if each.focusPolicy() & Qt.FocusPolicy.TabFocus
        and each.focusProxy() is None
        and each.window() is top
        and not isinstance(each, QHeaderView)
        and not each.objectName().startswith(("qt_", "Scroll"))
    ]


def nameless(top):
    return [
        (type(each).__name__, type(each.parent()).__name__)
        for each in controls(top)
        if not each.isHidden()
        and not each.accessibleName()
        and not QAccessible.queryAccessibleInterface(each).text(QAccessible.Text.Name)
    ]


def test_the_exam_screen_starts_without_the_training_libraries():
    script = (
        "import sys; from ovarian_desktop.ui.app import start; app, window = start();"
        "print(window.isVisible(), {'scipy', 'sklearn', 'matplotlib'} & {*sys.modules})"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert run.stdout.strip() == "True set()"


def test_every_control_on_every_tab_has_an_accessible_name(window, clinic, qtbot):
    window.login.admit(clinic)
    window.open_example(examples()["Cyst with papillations"])
    for position in range(4):
        window.tabs.setCurrentIndex(position)
        workers = window.findChildren(Worker)
        qtbot.waitUntil(lambda busy=workers: not any(each.busy for each in busy), timeout=60_000)
        QApplication.processEvents()
        assert any(window.tabs.currentWidget().isAncestorOf(each) for each in controls(window))
        assert nameless(window) == []


@pytest.mark.parametrize("key", ["{F1}", "{F2}", "{F3}", "{Ctrl+P}", "{Ctrl+,}"])
def test_every_control_in_a_dialog_has_an_accessible_name(window, qtbot, key):
    press(key)
    dialog = opened(qtbot, window, QDialog)
    assert controls(dialog)
    assert nameless(dialog) == []


def test_every_control_of_the_exam_screen_shows_that_it_has_the_focus(window):
    unmarked = []
    for control in filter(QWidget.isVisible, controls(window)):
        control.clearFocus()
        before = control.grab().toImage()
        control.setFocus(Qt.FocusReason.TabFocusReason)
        if control.grab().toImage() == before:
            unmarked.append(control)
    assert unmarked == []


def test_no_key_has_two_meanings(window):
    keys = [key for each in window.findChildren(QAction) if (key := each.shortcut().toString())]
    assert len(keys) == len(set(keys)) > 15


def test_closing_asks_about_unsaved_work(window):
    press(SIMPLE_CYST)
    will_answer("Cancel")
    assert not window.close()
    assert window.session.assessment.finished


def test_an_example_comes_from_the_menu_and_new_exam_removes_its_mark(window):
    choose(window, "Dermoid")
    assert "EXAMPLE" in seen(window.exam)
    press("{Ctrl+N}")
    assert window.session.exam == Exam()
    assert "EXAMPLE" not in seen(window.exam)


def test_f1_opens_the_sonographers_guide(window, qtbot):
    press("{F1}")
    assert opened(qtbot, window, Guide).page.toPlainText().startswith("Guide for sonographers")


def test_the_self_test_runs_from_the_help_menu(window, qtbot):
    choose(window, "&Self-test")
    dialog = opened(qtbot, window, SelfTestDialog)
    qtbot.waitUntil(lambda: "checks passed" in dialog.verdict.text(), timeout=20_000)
    assert {row[0] for row in dialog.table.rows} == {"Passed"}


def test_about_says_that_this_is_no_certified_device(window):
    choose(window, "&About")
    assert "not a certified medical device" in window.findChild(QMessageBox).text()


def test_damaged_settings_are_reported_and_the_defaults_used(qtbot):
    settings_file().parent.mkdir()
    settings_file().write_text("{", encoding="utf-8")
    qtbot.addWidget(window := open_window())
    qtbot.waitUntil(lambda: window.findChild(QMessageBox) is not None)
    assert "damaged" in window.findChild(QMessageBox).text()
    assert window.exam.results.centre_question.isVisible()


def test_a_fault_gives_one_dialog_and_a_log_without_patient_data_and_keeps_the_exam(window):
    press(SIMPLE_CYST)
    exam = window.session.exam
    with pytest.raises(ValueError) as caught:
        try:
            {}[exam.patient["patient_id"]]
        except KeyError:
            float(exam.patient["patient_id"])
    for _ in range(2):
        faults.handle(caught.type, caught.value, caught.tb)
    (box,) = window.findChildren(QMessageBox)
    log = faults.log_file().read_text(encoding="utf-8")
    assert all(part in log for part in ("ValueError", "KeyError", "test_window.py"))
    assert "A-1" in str(caught.value)
    assert "A-1" not in log + box.text()
    assert window.session.exam is exam
