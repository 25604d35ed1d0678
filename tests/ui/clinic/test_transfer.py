import csv

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget

from ovarian_desktop.exchange.tables.writing import write_table
from ovarian_desktop.reports.case_export import own_columns
from tests.made_up import answers


def tick_first(user, columns):
    columns.setCurrentRow(0)
    user.qtbot.keyClick(columns, Qt.Key.Key_Space)


def test_only_the_columns_that_are_ticked_come_in_and_go_out(user, clinic, pick_file, tmp_path):
    row = answers({"patient_id": "EX-1", "HE4": 80, "Trial no": 17, "Tz phone": 5550123})
    write_table(tmp_path / "old.csv", list(row), [row.values()])
    user.click(user.tab("Cases"), "Import…")
    dialog = user.dialog
    dialog.preview.open(tmp_path / "old.csv")
    user.qtbot.waitUntil(lambda: dialog.identifiers.list.count() == 2)
    tick_first(user, dialog.identifiers.list)
    user.click(dialog, "Import")
    user.settle()
    user.click(dialog, "Close")
    assert own_columns(clinic) == ["HE4", "Trial no"]

    path = pick_file(tmp_path / "cases.csv")
    user.click(user.tab("Cases"), "Export…")
    tick_first(user, user.dialog.findChild(QListWidget))
    user.click(user.dialog, "Export")
    user.was_told("Lesions written")
    (written,) = csv.DictReader(path.read_text("utf-8-sig").splitlines())
    assert (written["HE4"], "Trial no" in written) == ("80", False)
    assert clinic.patients.id_of(written["patient_id"]) == "EX-1"
