import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from ovarian_desktop.exchange.tables.importing import read_cases
from ovarian_desktop.exchange.tables.writing import write_table
from ovarian_desktop.ui.admin.import_preview import ImportPreview
from tests.exchange.tables.formats import write_xlsx

HEADER = ["Age", "Menopause", "Lesion (cm)", "TYPE"]
ROWS = [[61, 2, 8.2, 0], [], [410, 1, 4, 1], [35, 1, 5, 1]]


@pytest.fixture
def preview(qtbot):
    qtbot.addWidget(shown := ImportPreview())
    with qtbot.waitActive(shown):
        shown.resize(1300, 520)
        shown.show()
        shown.activateWindow()
    return shown


@pytest.fixture
def settle(qtbot, preview):
    return lambda: qtbot.waitUntil(lambda: not preview.worker.busy)


@pytest.fixture
def path(tmp_path, preview, settle):
    write_table(file := tmp_path / "cases.csv", HEADER, ROWS)
    preview.open(file)
    settle()
    return file


@pytest.fixture
def answer(qtbot, preview, settle):
    def click(text):
        (chosen,) = [each for each in preview.editor.answers if each.text() == text]
        qtbot.mouseClick(chosen, Qt.MouseButton.LeftButton)
        settle()

    return click


def choose(qtbot, box, text):
    box.showPopup()
    box.view().setCurrentIndex(box.model().index(box.findText(text), 0))
    qtbot.keyClick(box.view(), Qt.Key.Key_Return)


def column_of(preview, name):
    return [lesion.values.get(name) for lesion in preview.imported.findings]


def test_an_open_question_holds_the_rows_back_until_it_is_answered(preview, path, answer):
    assert preview.imported is None
    assert preview.editor.question.text() == "Which of 1 and 2 means yes?"
    assert preview.columns.rows[2][:4] == ("Lesion (cm)", "Lesion size", "Complete", "cm → mm")
    answer("2 is yes, 1 is no")
    assert column_of(preview, "postmenopausal") == [True, False, False]
    assert [cells[:2] for cells in preview.problems.rows] == [("4", "Age")]
    assert "3 rows read, 1 with problems. Rows passed over: 1 empty." in preview.notice.text()


def test_the_keyboard_reaches_the_answers(qtbot, preview, path, settle):
    preview.columns.setFocus()
    for key in (Qt.Key.Key_Tab, Qt.Key.Key_Tab, Qt.Key.Key_Space):
        qtbot.keyClick(QApplication.focusWidget(), key)
    settle()
    assert column_of(preview, "postmenopausal") == [True, False, False]
    assert preview.columns.hasFocus()


def test_corrections_reach_the_command_line_until_they_are_forgotten(
    qtbot, preview, path, answer, settle
):
    answer("2 is yes, 1 is no")
    preview.columns.selectRow(3)
    choose(qtbot, preview.editor.target, "Outcome")
    assert preview.imported is None
    settle()
    answer("0 is malignant, 1 is benign")
    assert column_of(preview, "outcome") == ["malignant", "benign", "benign"]
    assert read_cases(path).findings == preview.imported.findings
    qtbot.mouseClick(preview.undo, Qt.MouseButton.LeftButton)
    settle()
    preview.open(path)
    settle()
    assert preview.imported is None


def test_a_problem_leads_to_its_value_which_can_be_set_aside(qtbot, preview, path, answer, settle):
    answer("2 is yes, 1 is no")
    preview.problems.selectRow(0)
    preview.editor.values.selectRow(0)
    choose(qtbot, preview.editor.meaning, "Not assessed")
    settle()
    assert (column_of(preview, "age"), preview.problems.rows) == ([61, None, 35], [])


def test_diagnoses_are_confirmed_in_one_table(qtbot, preview, tmp_path, answer, settle):
    cells = ["Dermoid", "serous borderline", "HGSC", "Controls", "Controls"]
    write_table(path := tmp_path / "a.csv", ["age", "Histology"], [[50, cell] for cell in cells])
    preview.open(path)
    settle()
    assert preview.imported is None
    assert [(row[0], row[2]) for row in preview.editor.values.rows] == [
        ("⚠ No class", "Controls"),
        ("Benign?", "Dermoid"),
        ("Borderline?", "serous borderline"),
        ("Primary invasive?", "HGSC"),
    ]
    preview.editor.values.selectRow(3)
    choose(qtbot, preview.editor.meaning, "Metastatic")
    settle()
    answer("Confirm these classes")
    answer("Leave these rows out")
    assert column_of(preview, "outcome") == ["benign", "borderline", "metastatic"]
    assert [row[0] for row in preview.skipped.rows] == ["5", "6"]
    assert read_cases(path).findings == preview.imported.findings


def test_the_encoding_is_shown_and_another_can_be_named(qtbot, preview, tmp_path, settle):
    (path := tmp_path / "a.csv").write_text("name,age\nŞahin Yılmaz,61", encoding="cp1254")
    preview.open(path)
    settle()
    assert preview.encoding.isVisible()
    assert "not in UTF-8" in preview.notice.text()
    choose(qtbot, preview.encoding, "Turkish (cp1254)")
    settle()
    assert column_of(preview, "patient_name") == ["Şahin Yılmaz"]
    assert preview.encoding.currentText() == "Turkish (cp1254)"


def test_another_sheet(qtbot, preview, tmp_path, settle):
    header = ["age", "ca125"]
    preview.open(write_xlsx(tmp_path / "a.xlsx", A=[header, [61, 9]], B=[header, [40, 9]]))
    settle()
    assert "Other sheets hold cases too" in preview.notice.text()
    choose(qtbot, preview.sheet, "Sheet: B")
    settle()
    assert column_of(preview, "age") == [40]


def test_a_file_that_cannot_be_read_replaces_the_last_with_its_cause(preview, path, settle):
    preview.open(path.with_name("absent.csv"))
    settle()
    assert (preview.path, preview.columns.rows) == (None, [])
    assert preview.notice.text().startswith("absent.csv cannot be read.")
