from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.ui.clinic import idle
from ovarian_desktop.ui.widgets.messages import tell
from tests.record.examples import ADMIN, SONOGRAPHER, save, sonographer


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(minutes=0, time=lambda: clock.minutes * 60)
    monkeypatch.setattr(idle, "time", clock)
    return clock


def on_show(user):
    """The visible widgets that are not the lock screen, or the bare window under it."""
    screen = user.window.locking.screen
    return [
        each
        for each in QApplication.allWidgets()
        if each.isVisible() and each not in (user.window, screen) and not screen.isAncestorOf(each)
    ]


def test_idleness_locks_and_any_key_puts_it_off(clock, user):
    user.press("{Ctrl+1}")
    for clock.minutes in (9, 18):
        QTest.keyClick(user.window.windowHandle(), Qt.Key.Key_Shift)
    assert user.window.locking.screen is None
    clock.minutes = 29
    user.qtbot.waitUntil(lambda: user.window.locking.screen is not None)


def test_the_lock_hides_tabs_dialogs_and_late_messages_and_keeps_the_exam(user, clinic):
    save(clinic, "EX-2")
    user.type(patient_id="EX-1", age="44")
    before, signed_in = user.session.exam, user.window.login.clinic
    user.click(user.tab("Cases"), "Outcome…")
    user.reader.stop()
    user.window.locking.lock()
    tell(user.window, "EX-2 has changed.")
    for key in "PNT,":
        user.press(f"{{Ctrl+{key}}}")
    user.qtbot.wait(10)
    assert on_show(user) == []
    form = user.window.locking.screen.form
    user.fill("admin", "wrong password", form=form)
    assert on_show(user) == []
    user.fill(*ADMIN, form=form)
    assert (user.session.exam, user.window.login.clinic) == (before, signed_in)
    assert user.window.tabs.isVisible()
    assert user.dialog.text() == "EX-2 has changed."


def test_a_colleague_gets_an_empty_form_and_the_exam_waits_for_its_owner(user, clinic):
    sonographer(clinic).close()
    user.type(patient_id="EX-1")
    user.press("{Ctrl+L}")
    user.fill(*SONOGRAPHER, form=user.window.locking.screen.form)
    assert (user.window.login.clinic.user, user.session.exam) == ("sonographer", Exam())
    assert [each.exam.patient["patient_id"] for each in clinic.drafts.unfinished()] == ["EX-1"]


def test_closing_a_locked_window_asks_nothing_and_keeps_the_draft(user, clinic):
    user.type(patient_id="EX-1")
    user.press("{Ctrl+L}")
    assert user.window.close()
    assert (user.read, len(clinic.drafts.unfinished())) == ([], 1)


@pytest.mark.parametrize("signs_out", [False, True])
def test_the_days_last_exam_is_backed_up_on_leaving(user, clinic, signs_out, tmp_path, monkeypatch):
    (at_sign_in,) = clinic.backups.automatic()
    user.type(patient_id="EX-1")
    user.press("{Ctrl+S}")
    if signs_out:
        user.choose("Sign out")
    assert user.window.close()
    latest = clinic.backups.automatic()[0]
    assert latest > at_sign_in
    monkeypatch.setenv("OVARIAN_HOME", str(tmp_path / "new machine"))
    Clinic.restore(latest.path, *ADMIN)
    with Clinic.sign_in(*ADMIN) as restored:
        assert [each.patient_id for each in restored.search.find()] == ["EX-1"]


def test_signing_out_takes_the_patients_off_the_screen(user, clinic):
    save(clinic)
    cases = user.tab("Cases")
    user.click(cases, "Open")
    user.choose("Sign out")
    assert (cases.content, user.session.exam) == (None, Exam())
