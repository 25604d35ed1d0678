"""Signing, amending and withdrawing, and never for the wrong patient."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from ovarian_desktop.record.values import Waiting
from tests.ui.clinic.scans import scan
from tests.ui.user import SIMPLE_CYST, seen


@pytest.fixture
def copied(qapp):
    QGuiApplication.clipboard().setText("")
    return QGuiApplication.clipboard().text


def test_signing_asks_the_full_name_once_and_an_amendment_then_needs_its_reason(user, clinic):
    user.press(SIMPLE_CYST + "{Ctrl+Shift+S}")
    user.fill(" ")
    assert clinic.cases.count() == 0
    user.fill("Dr Ada Example")
    assert user.window.status.exam.text() == "Open exam: case 1, version 1, signed"
    user.type(age="36")
    user.press("{Ctrl+S}")
    assert "Age (years): 35 → 36" in seen(user.dialog)
    user.fill("")
    assert "say why" in user.dialog.form.problem.text()
    user.fill("a slip")
    assert user.worklist(Waiting.SIGNATURE) == ["A-1"]
    user.press("{Ctrl+Shift+S}")
    user.click(user.dialog, "Sign")
    user.settle()
    assert [each.signature.name for each in clinic.cases.versions(1)] == ["Dr Ada Example"] * 2
    assert user.window.status.exam.text() == "Open exam: case 1, version 2, signed"
    user.press("{Ctrl+N}B-2")
    assert user.session.exam.patient["examiner"] == "Dr Ada Example"


def test_report_commands_act_on_the_patient_in_view_and_name_her(user, clinic, copied):
    scan(clinic, "EX-2", patient_name="Second Example")
    user.type(patient_id="EX-1", patient_name="First Example")
    cases = user.tab("Cases").content
    user.press("{F9}")
    assert ("Second Example" in copied(), "EX-1" in copied()) == (True, False)
    assert "Second Example" in cases.panel.done.text()
    user.press("{Ctrl+Shift+S}")
    assert "Second Example" in seen(user.dialog)
    user.dialog.reject()
    user.press("{Ctrl+P}")
    assert "Second Example" in user.dialog.windowTitle()
    user.dialog.reject()
    user.press("nobody")
    user.settle()
    user.press("{F9}")
    user.was_told("No case is chosen")
    user.press("{Alt+1}{F9}")
    assert ("First Example" in copied(), "EX-2" in copied()) == (True, False)
    assert "First Example" in seen(user.window.exam)


def test_an_earlier_version_is_copied_as_it_was_issued(user, clinic, copied):
    user.press(SIMPLE_CYST + "{Ctrl+S}")
    user.type(lesion_mm="77")
    user.press("{Ctrl+S}")
    user.fill("measured again")
    panel = user.tab("Cases").content.panel
    user.qtbot.keyClick(panel.version, Qt.Key.Key_Down)
    user.press("{F9}")
    assert ("45 mm" in copied(), "77 mm" in copied()) == (True, False)
    assert "superseded" in copied().lower()
    assert not panel.commands.sign.isEnabled()


@pytest.mark.parametrize("key", ["{F9}", "{Ctrl+P}"])
def test_an_id_that_is_known_under_another_name_is_queried_once(user, clinic, copied, key):
    scan(clinic, "EX-1", patient_name="First Example")
    user.type(patient_id="EX-1", patient_name="Second Woman")
    user.press(key)
    user.was_told("already in the record as First Example")
    assert (copied(), user.dialog) == ("", None)
    user.answers = ["It is right"]
    user.press("{F9}")
    user.press("{Ctrl+S}")
    assert "Second Woman" in copied()
    assert (len(user.read), clinic.cases.count()) == (2, 2)


@pytest.mark.parametrize("change", [{"patient_name": "Second Woman"}, {"age": "39"}])
def test_an_amendment_that_changes_who_she_is_is_questioned(user, clinic, copied, change):
    scan(clinic, "EX-1", patient_name="First Example", age=58.0)
    user.click(user.tab("Cases"), "Open")
    user.type(**change)
    user.press("{F9}")
    user.press("{Ctrl+S}")
    assert ["another woman" in text for text in user.read] == [True, True]
    assert "First Example, aged 58" in user.read[1]
    assert (copied(), user.dialog, len(clinic.cases.versions(1))) == ("", None, 1)


def test_a_woman_who_comes_back_at_another_age_is_questioned(user, clinic):
    scan(clinic, "EX-1", age=58.0)
    user.type(patient_id="EX-1", age="39")
    user.press("{Ctrl+S}")
    user.was_told("aged 58")
    assert clinic.cases.count() == 1


def test_an_exam_is_withdrawn_with_a_reason_and_can_be_reinstated(user, clinic, copied):
    user.press(SIMPLE_CYST + "{Ctrl+S}")
    user.more("Withdraw this exam…")
    user.fill("")
    assert "Say why" in user.dialog.form.problem.text()
    user.fill("wrong patient")
    assert (user.worklist(None), user.worklist(Waiting.WITHDRAWN)) == ([], ["A-1"])
    assert clinic.audit.trail("withdrawn")[0].detail == "case 1"
    user.press("{Alt+1}{F9}")
    assert "withdrawn" in copied().lower()
    assert user.window.status.exam.text() == "Case 1 is withdrawn"
    user.more("Reinstate this exam")
    assert user.worklist(None) == ["A-1"]
