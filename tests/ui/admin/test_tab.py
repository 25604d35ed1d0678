import gc
import weakref

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from ovarian_desktop.cohorts.simulation import simulate
from ovarian_desktop.exam.findings import examine
from ovarian_desktop.models.file import load_model
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.values import Role
from ovarian_desktop.reports.case_files import import_cases
from ovarian_desktop.ui.admin import models_page
from tests.ui.admin.researcher import Researcher, write_cases
from tests.ui.user import click, seen


@pytest.fixture
def file(tmp_path):
    return write_cases(tmp_path / "cases.csv", 620)


@pytest.fixture
def small_file(tmp_path):
    return write_cases(tmp_path / "cases.csv", 100)


def explored(window, file):
    researcher = Researcher(window)
    researcher.open(file)
    researcher.onward()
    return researcher


def test_every_step_says_what_to_do_first(window):
    researcher = Researcher(window)
    for step, way in {"Explore": "Data", "Train": "Data", "Compare": "Train"}.items():
        researcher.go_to(step)
        researcher.click(
            researcher.bench.steps.currentWidget().findChild(type(researcher.tab.sign_in))
        )
        assert researcher.step == way


def test_once_there_is_a_record_only_an_administrator_gets_in(window, clinic):
    clinic.users.add("sonographer", "another password", Role.SONOGRAPHER)
    researcher = Researcher(window)
    assert researcher.bench is None and researcher.tab.sign_in.isVisible()

    window.login.admit(Clinic.sign_in("sonographer", "another password"))
    researcher.settle()
    assert researcher.bench is None


def test_a_lock_hides_the_cases_and_signing_out_drops_them(window, clinic, small_file):
    window.login.admit(clinic)
    researcher = explored(window, small_file)
    table = weakref.ref(researcher.bench.pages[0].preview.imported)
    document = weakref.ref(researcher.page.view.document)

    window.locking.lock()
    assert "From rows to cases" not in seen(window)
    window.login.admit(None)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    researcher.settle()
    gc.collect()
    assert (researcher.bench, table(), document()) == (None, None, None)


def test_a_model_trained_before_there_is_a_record_survives_setting_one_up(
    window, file, cheap_passwords
):
    researcher = explored(window, file)
    researcher.train_quickly("First")
    window.login.admit(Clinic.create("admin", "admin password")[0])
    researcher.activate()
    assert window.session.models.risk.card.name == "First"


def test_an_open_file_fits_a_small_screen_at_200_percent(window, tmp_path):
    researcher = Researcher(window)
    researcher.open(write_cases(tmp_path / "cases.csv", 20))
    least = researcher.bench.minimumSizeHint()
    assert least.width() <= 683 and least.height() <= 280


def test_cancelling_leaves_no_candidate(window, file):
    researcher = explored(window, file)
    researcher.onward()
    click(researcher.page.go)
    assert window.exam.isEnabled()
    researcher.click(researcher.bench.progress.cancel)

    assert "Cancelled" in researcher.bench.outcome.text()
    assert researcher.step == "Train" and researcher.page.go.isEnabled()
    researcher.go_to("Compare")
    assert researcher.page is None


def test_simulated_cases_are_named_and_cannot_be_activated(window, tmp_path, monkeypatch):
    researcher = explored(window, write_cases(tmp_path / "cases.csv", 620, drop=()))
    researcher.train_quickly()
    assert "620 of these cases are simulated" in seen(researcher.page)
    researcher.onward()
    assert not researcher.page.go.isEnabled()
    assert "✗  Real patients" in seen(researcher.page)

    asked, path = [], tmp_path / "ours.ovmodel"
    monkeypatch.setattr(models_page, "ask", lambda _, question, yes: asked.append(question) or yes)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    researcher.click(researcher.page.export)
    assert "no formal guarantee" in asked[0] and load_model(path).card.simulated

    controls = [
        each for each in researcher.bench.findChildren(QWidget) if each.inherits("QComboBox")
    ]
    assert controls and all(each.accessibleName() for each in controls)
    researcher.open(write_cases(tmp_path / "others.csv", 50))
    assert list(researcher.bench.pages) == [0], "results of other cases must not stay"


def test_saved_cases_and_a_file_count_each_case_once(window, clinic, tmp_path):
    import_cases(
        clinic, [examine(row) for row in simulate(60, seed=1)], range(60), window.session.settings
    )
    window.login.admit(clinic)
    researcher = Researcher(window)
    researcher.open(write_cases(tmp_path / "cases.csv", 60))
    researcher.page.saved.click()
    researcher.onward()

    flow = researcher.page.view.document.sections[0].blocks[0].rows
    assert [cells[1] for cells in flow] == ["60", "60", "60", "60"]
    assert flow[2][0] == "Left out: a repeat of an earlier row"


def test_the_comparison_with_adnex_cannot_be_dodged_by_not_naming_the_centre(window, tmp_path):
    researcher = Researcher(window)
    researcher.open(write_cases(tmp_path / "cases.csv", 60, drop=["oncology_centre"]))
    researcher.choose(researcher.page.centre, "Not stated")
    researcher.onward()
    assert researcher.step == "Data" and "oncology centre" in researcher.bench.outcome.text()


def test_the_inputs_follow_the_kind_of_model_until_the_user_picks_her_own(window, small_file):
    researcher = explored(window, small_file)
    researcher.onward()
    page = researcher.page
    assert page.go.isVisible() and not page.model.isVisible(), "one button, until Advanced"
    page.advanced.setFocus()
    QTest.keyClick(page.advanced, Qt.Key.Key_Space)
    QTest.keyClick(page.advanced, Qt.Key.Key_Tab)
    assert window.focusWidget() is page.model
    researcher.choose(page.model, "Tumour")
    assert "papillary_flow" in page.ticked and page.recipe.inputs == ()

    researcher.tick("Minimal flow")
    picked = page.ticked
    researcher.choose(page.selection, "Choose")
    assert page.recipe.inputs == picked and "Colsc2" in picked
