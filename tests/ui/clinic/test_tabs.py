from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit

from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exchange.tables.writing import write_table
from ovarian_desktop.record import search
from ovarian_desktop.record.values import Histology, Waiting
from tests.made_up import answers, assessed
from tests.record.examples import ADMIN, SONOGRAPHER, sonographer
from tests.ui.clinic.scans import scan


def listed(tab):
    return [row[1] for row in tab.table.rows]


def test_empty_tabs_say_what_to_do(user):
    assert "Ctrl+S" in user.tab("Cases").content.advice.text()
    assert user.tab("Monitoring").content.empty.isVisible()


def test_a_case_is_found_and_reopened_from_the_keyboard(user, clinic):
    scan(clinic, "EX-1", "2025-01-06", lesion_mm=30.0)
    scan(clinic, "EX-1", patient_name="<b>First</b>")
    scan(clinic, "EX-2")
    tab = user.tab("Cases").content
    user.qtbot.keyClicks(tab.search, "first")
    user.settle()
    assert listed(tab) == ["EX-1"]
    assert user.window.minimumSizeHint().width() <= 1366 / 2  # at 200%
    assert tab.panel.title.textFormat() == Qt.TextFormat.PlainText
    assert [row[1] for row in tab.panel.scans.rows] == ["45", "30"]
    controls = tab.findChildren(QLineEdit) + tab.findChildren(QComboBox)
    controls += [tab.table, *tab.panel.findChildren(type(tab.table))]
    assert all(each.accessibleName() for each in controls)
    user.qtbot.keyClick(tab.search, Qt.Key.Key_Down)
    user.qtbot.keyClick(user.window.focusWidget(), Qt.Key.Key_Return)
    assert user.window.exam.isVisible()
    assert (user.session.exam.patient["patient_id"], user.window.open_exam.case) == ("EX-1", (2, 1))


def test_scrolling_to_the_end_brings_more_cases(user, clinic, monkeypatch):
    monkeypatch.setattr(search, "PAGE", 40)
    monkeypatch.setattr("ovarian_desktop.ui.clinic.cases_tab.PAGE", 40)
    for number in range(45):
        scan(clinic, f"EX-{number}")
    tab = user.tab("Cases").content
    tab.table.scrollToBottom()
    user.settle()
    assert len(set(listed(tab))) == 45


def test_a_late_ca125_that_changes_the_advice_says_so_and_reaches_the_open_exam(user, clinic):
    scan(clinic, "EX-1", ca125=None, age=70.0, postmenopausal=True, lesion_mm=90.0)
    scan(clinic, "EX-2")
    tab = user.tab("Cases").content
    assert user.worklist(Waiting.CA125) == ["EX-1"]
    user.click(tab, "Open")
    user.click(user.tab("Cases"), "Add CA 125…")
    user.fill("900")
    user.was_told("It was: Scan again in 12 months. Almost certainly benign.")
    assert (listed(tab), user.session.exam.patient["ca125"]) == ([], "900")
    user.qtbot.keyClicks(tab.search, "#1")
    user.settle()
    assert ("CA 125 (U/mL)", "900", "was –") in tab.panel.findings.rows
    user.qtbot.keyClick(tab.panel.version, Qt.Key.Key_Down)
    assert tab.panel.warning.text() == "Superseded by version 2."
    assert "Almost certainly benign" in tab.panel.top_line.text()


def test_a_late_ca125_asks_the_unit_of_a_size_that_was_saved_without_one(user, clinic):
    saved = scan(clinic, "EX-1", ca125=None, lesion_mm="18")
    user.tab("Cases")
    assert user.worklist(Waiting.CA125) == ["EX-1"]
    user.click(user.tab("Cases"), "Add CA 125…")
    user.fill("20")
    assert user.dialog.form.problem.text() == "Lesion size, typed as 18: choose mm or cm."
    user.fill("20", "c")
    user.was_told("Now: See a gynaecologist")
    assert clinic.cases.versions(saved.case)[0].exam.lesions[0]["lesion_mm"] == "18 cm"


def test_histology_entered_in_the_cases_tab_reaches_monitoring(user, clinic, pick_file, tmp_path):
    saved = scan(clinic, "EX-1")
    assert user.tab("Monitoring").content.view.document is None
    user.click(user.tab("Cases"), "Outcome…")
    user.fill("Bo", "serous")
    assert clinic.outcomes.of_case(saved.case) == {0: Histology("borderline", "serous")}
    tab = user.tab("Monitoring").content
    assert "Malignant: 1." in tab.summary.text()
    report = pick_file(tmp_path / "report.html")
    user.click(tab, "Save as a report…")
    user.click(user.dialog, "Save")
    user.was_told("report.html")
    assert report.exists()


def test_erasing_names_the_model_needs_her_id_and_clears_the_screen(user, clinic):
    scan(clinic, "EX-1")
    rows = assessed(answers(patient_id="EX-1")).exam.findings()
    clinic.models.add(name="Ward model", kind="risk", file=b"", notes={}, trained_on=rows)
    (before,) = clinic.backups.automatic()
    user.click(user.tab("Cases"), "Open")
    user.more("Erase this patient…")
    assert any("Ward model" in each.text() for each in user.dialog.findChildren(QLabel))
    user.fill("EX-2")
    assert len(clinic.search.find()) == 1
    user.fill("EX-1")
    assert (listed(user.tab("Cases").content), user.session.exam) == ([], Exam())
    assert not before.path.exists()


def test_a_sonographer_who_exports_is_asked_for_an_administrator(
    clinic, arrive, pick_file, tmp_path
):
    sonographer(clinic).close()
    scan(clinic, "EX-1", patient_name="Wombat")
    user, path = arrive(), pick_file(tmp_path / "cases.csv")
    user.sign_in(SONOGRAPHER)
    user.click(user.tab("Cases"), "Export…")
    user.fill(*SONOGRAPHER)
    assert "not an administrator" in user.dialog.form.problem.text()
    user.fill(*ADMIN)
    user.fill()
    assert clinic.patients.known("EX-1").study_code.encode() in path.read_bytes()
    assert b"Wombat" not in path.read_bytes()


def test_a_file_is_previewed_and_imported(user, tmp_path):
    rows = [answers(patient_id="EX-1", outcome="benign"), answers(patient_id="EX-2", outcome="")]
    write_table(tmp_path / "old.csv", list(rows[0]), [row.values() for row in rows])
    user.click(user.tab("Cases"), "Import…")
    dialog = user.dialog
    dialog.preview.open(tmp_path / "old.csv")
    user.qtbot.waitUntil(dialog.go.isEnabled)
    user.click(dialog, "Import")
    user.settle()
    assert dialog.outcome.text() == "Rows added: 2."
    user.click(dialog, "Close")
    assert sorted(listed(user.tab("Cases").content)) == ["EX-1", "EX-2"]


def test_an_administrator_manages_users_and_reads_the_trail(user, clinic):
    user.choose("Users, backups and audit trail…")
    dialog = user.dialog
    user.click(dialog, "Add a user…")
    user.fill("sonographer", "Sam Example", "", *[SONOGRAPHER[1]] * 2)
    assert dialog.users.table.rows == [
        ("admin", "Administrator", ""),
        ("sonographer", "Sonographer", "Sam Example"),
    ]
    dialog.users.table.selectRow(1)
    user.answers = ["Change", "Remove"]
    user.click(dialog, "Change role…")
    assert clinic.users.listed()[1].role == "administrator"
    dialog.users.table.selectRow(1)
    user.click(dialog, "Remove…")
    dialog.tabs.setCurrentWidget(dialog.audit)
    user.settle()
    actions = [row[2] for row in dialog.audit.table.rows[:3]]
    assert actions == ["user removed", "role changed", "user added"]


def test_a_backup_restores_on_a_new_machine(user, clinic, arrive, pick_file, tmp_path, monkeypatch):
    scan(clinic, "EX-1")
    code = clinic.users.replace_recovery_code()
    pick_file(tmp_path / "stick.ovbackup")
    user.choose("Users, backups and audit trail…")
    user.dialog.tabs.setCurrentIndex(1)
    user.click(user.dialog, "Save a backup…")
    user.settle()
    monkeypatch.setenv("OVARIAN_HOME", str(tmp_path / "new machine"))
    successor = arrive()
    successor.choose("Restore a backup…")
    successor.fill("successor", code)
    successor.fill(code, "successor", "new password", "new password")
    successor.was_told("restored. Cases in it: 1.")
    assert listed(successor.tab("Cases").content) == ["EX-1"]


def test_a_restore_that_is_called_off_leaves_the_exam(user, pick_file):
    user.type(patient_id="EX-1")
    user.press("{Ctrl+S}")
    pick_file("")
    user.choose("Restore a backup…")
    assert user.session.exam.patient["patient_id"] == "EX-1"


def test_a_restore_that_another_copy_prevents_leaves_the_record(user, clinic, pick_file, tmp_path):
    clinic.backups.back_up(pick_file(tmp_path / "stick.ovbackup"))
    scan(clinic, "EX-1")
    user.choose("Restore a backup…")
    user.fill(*ADMIN)
    assert "another running copy" in user.dialog.form.problem.text()
    user.click(user.dialog, "Cancel")
    user.sign_in()
    assert listed(user.tab("Cases").content) == ["EX-1"]
