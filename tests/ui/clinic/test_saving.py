import subprocess
import sys

from PySide6.QtCore import Qt

from ovarian_desktop.assessment.results import demonstration_models
from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.models.decision import Thresholds
from ovarian_desktop.models.file import to_bytes
from ovarian_desktop.record import cases, drafts
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.folders import record_exists
from ovarian_desktop.refusal import Refusal
from tests.record.examples import ADMIN, save


def test_the_window_starts_without_loading_the_record():
    code = (
        "import sys, ovarian_desktop.ui.window;"
        "print([name for name in sys.modules if name.startswith(('nacl', 'sqlcipher'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_the_first_save_creates_the_administrator_and_shows_the_recovery_code(arrive, home):
    user = arrive()
    user.type(patient_id="EX-1", age="44")
    assert not home.exists()
    user.press("{Ctrl+S}")
    user.fill("admin", "admin password", "admin passwrod")
    assert user.dialog.form.problem.text() == "The two passwords differ."
    assert not record_exists()
    user.fill("admin", "admin password", "admin password")
    code = user.dialog.code.text()
    user.qtbot.keyClick(user.dialog, Qt.Key.Key_Escape)
    user.click(user.dialog, "I have written it down")
    user.click(user.dialog, "Continue")
    assert user.window.status.exam.text() == "Open exam: saved as case 1, version 1, unsigned"
    with Clinic.recover(code, "second", "second password") as clinic:
        assert clinic.cases.versions(1)[0].exam.patient["age"] == "44"


def test_the_clinics_model_is_said_to_be_out_of_use_only_if_there_is_one(clinic, arrive):
    assert arrive().window.status.user.text() == ""
    file = to_bytes(demonstration_models().risk)
    model = clinic.models.add(name="Ward model", kind="risk", file=file, notes={}, trained_on=[])
    clinic.models.activate(model.id)
    assert "own model is not in use" in arrive().window.status.user.text()


def test_signing_in_asks_for_what_is_missing_and_names_the_user(clinic, arrive):
    user = arrive()
    user.sign_in(("admin",))
    assert user.dialog.focusWidget() is user.dialog.form.questions["Password"]
    user.fill("admin", "wrong password")
    assert "not right" in user.dialog.form.problem.text()
    user.fill(*ADMIN)
    assert user.window.status.user.text() == "Signed in as admin"


def test_saving_again_amends_and_leaves_no_draft(user, clinic):
    user.type(age="44")
    user.press("{Ctrl+S}")
    user.was_told("complete Patient ID")
    user.type(patient_id="EX-1")
    user.press("{Ctrl+S}")
    user.press("{Ctrl+S}")
    assert user.dialog is None
    user.type(age="45")
    user.press("{Ctrl+S}")
    user.fill("a slip")
    assert [version.reason for version in clinic.cases.versions(1)] == ["a slip", ""]
    user.window.open_exam.keep_draft()
    assert clinic.drafts.unfinished() == []


def test_typing_the_next_patient_over_a_saved_exam_does_not_overwrite_it(user, clinic):
    user.type(patient_id="EX-1")
    user.press("{Ctrl+S}")
    user.type(patient_id="EX-2")
    user.answers = ["Save as a new exam"]
    user.press("{Ctrl+S}")
    assert [(e.patient_id, e.version) for e in clinic.search.find()] == [("EX-2", 1), ("EX-1", 1)]


def test_a_known_id_shows_her_scans_and_another_name_is_doubted(user, clinic):
    save(clinic, "EX-1", patient_name="First Example")
    user.type(patient_id="EX-1", patient_name="Second Example")
    user.qtbot.waitUntil(user.window.status.scans.isVisible)
    user.press("{Ctrl+S}")
    user.was_told("already in the record as First Example")
    assert len(clinic.search.find()) == 1
    save(clinic, "EX-10")
    assert user.tab("Cases").content.panel.listed.patient_id == "EX-10"
    user.click(user.window.status, "1 other scan of EX-1…")
    assert user.tab("Cases").content.panel.listed.patient_id == "EX-1"


def test_a_new_exam_or_closing_asks_about_unsaved_work(user, clinic):
    user.type(patient_id="EX-1")
    user.press("{Ctrl+N}")
    user.was_told("The open exam (EX-1, ")
    assert not user.window.close()
    assert user.session.exam.patient["patient_id"] == "EX-1"
    user.answers = ["Save", "Discard"]
    user.press("{Ctrl+N}")
    user.type(patient_id="EX-2")
    user.window.open_exam.keep_draft()
    assert user.window.close()
    assert [each.patient_id for each in clinic.search.find()] == ["EX-1"]
    assert clinic.drafts.unfinished() == []


def test_an_unfinished_amendment_survives_a_crash(user, clinic, arrive):
    user.type(patient_id="EX-1")
    user.press("{Ctrl+S}")
    user.type(age="44")
    user.qtbot.waitUntil(lambda: bool(clinic.drafts.unfinished()))
    user.window.shut_down()
    again = arrive()
    again.answers = ["Continue it"]
    again.sign_in()
    assert again.session.exam == user.session.exam
    again.press("{Ctrl+S}")
    again.fill("")
    assert (len(clinic.cases.versions(1)), clinic.drafts.unfinished()) == (2, [])


def test_a_save_that_fails_says_so_and_keeps_the_exam(user, monkeypatch):
    def full(*args, **kwargs):
        raise Refusal("The disk is full.")

    monkeypatch.setattr(drafts.Drafts, "keep", full)
    monkeypatch.setattr(cases.SavedCases, "save", full)
    user.type(patient_id="EX-1")
    user.qtbot.waitUntil(user.window.status.fault.isVisible)
    user.answers = ["Save"]
    user.press("{Ctrl+N}")
    user.was_told("The disk is full.")
    assert user.session.exam.patient["patient_id"] == "EX-1"
    user.window.locking.lock()
    user.click(user.window.locking.screen, "Sign out")
    assert "will be lost" in user.window.locking.screen.warning.text()
    user.click(user.window.locking.screen, "Sign out")
    assert user.window.login.clinic is None


def test_results_that_are_no_longer_those_issued_are_flagged_and_can_be_saved(user, clinic):
    user.type(patient_id="EX-1")
    user.press("{Ctrl+S}")
    user.session.use_settings(Settings(thresholds=Thresholds(level=0.3)))
    assert "not as issued" in user.window.status.exam.text()
    user.press("{Ctrl+S}")
    user.fill("")
    assert user.window.status.exam.text() == "Open exam: saved as case 1, version 2, unsigned"
    assert clinic.cases.versions(1)[0].issued.settings["level"] == 0.3
