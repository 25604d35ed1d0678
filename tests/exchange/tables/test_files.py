"""However a table is saved, it gives the same rows."""

import zipfile
from datetime import date
from pathlib import Path

import pytest
import xlsxwriter

from ovarian_desktop.exchange.tables import delimited, files, sheets, workbooks
from ovarian_desktop.exchange.tables.importing import read_cases, read_exams
from ovarian_desktop.exchange.tables.options import ImportOptions
from ovarian_desktop.exchange.tables.writing import write_table
from ovarian_desktop.refusal import Refusal
from tests.exchange.tables.formats import write_ods, write_sav, write_xlsx

HEADER = "patient_id,age,ca125,ascites"
FIRST, SECOND = "Zoë-1,61,1250.5,yes", "EX-2,31,12,no"
EXPECTED = [
    {"patient_id": "Zoë-1", "age": 61, "ca125": 1250.5, "ascites": True},
    {"patient_id": "EX-2", "age": 31, "ca125": 12, "ascites": False},
]
CELLS = [list(row.values()) for row in EXPECTED]


def values(imported):
    assert not imported.problems
    return [dict(lesion.values) for lesion in imported.findings]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize(("separator", "mark"), [",.", ";,", ";.", "\t,", "|.", (", ", ".")])
def test_separators_marks_and_encodings(saved, encoding, separator, mark):
    lines = [line.replace(",", separator).replace(".", mark) for line in (HEADER, FIRST, SECOND)]
    assert values(read_cases(saved(*lines, encoding=encoding))) == EXPECTED


@pytest.mark.parametrize("name", ["≥5", "Иванова", "临借践芳", "Dvořáková"])
def test_short_utf8_files_keep_their_text(saved, name):
    assert values(read_cases(saved("id,age,,,", f"{name},61,,,")))[0]["patient_id"] == name


@pytest.mark.parametrize(
    ("lines", "rows"),
    [
        (["Masses, benign and malignant", "", HEADER, FIRST, SECOND], [4, 5]),
        (["Date:,2024-01-05", "Examiner:,admin", HEADER, FIRST, SECOND], [4, 5]),
        (["sep=,", HEADER, FIRST, ",,,", "  ", SECOND, ",,,"], [3, 6]),
        (["Patient,,Findings,", HEADER, ",years,U/mL,", FIRST, SECOND], [4, 5]),
        (["patient_id,Details,,", ",age,ca125,ascites", FIRST, SECOND], [3, 4]),
        ([HEADER, FIRST, HEADER, SECOND, "Total,92,1262.5,", "* taken before surgery"], [2, 4]),
        ([f"{HEADER}\r{FIRST}\r\n{SECOND}"], [2, 3]),
        ([HEADER, "no.,yrs,kU/L,0=no 1=yes", FIRST, HEADER.upper(), SECOND, "\x1a"], [3, 5]),
        ([f"{HEADER},2020", f"{FIRST},", f"{SECOND},"], [2, 3]),
        ([HEADER, f"{FIRST},", f"{SECOND},"], [2, 3]),
    ],
)
def test_what_surrounds_the_table_is_passed_over_and_counted(saved, lines, rows):
    imported = read_cases(path := saved(*lines))
    assert (values(imported), imported.rows) == (EXPECTED, rows)
    text = path.read_text(encoding="utf-8").splitlines()
    filled = {number for number, line in enumerate(text, 1) if line}
    assert len(filled - {*imported.rows, *imported.skipped}) == 1  # The header.


def test_a_name_is_no_total_and_a_total_no_patient(saved):
    imported = read_cases(saved("name,age", "Min,61", "Subtotal,61", "Eva,31", "Mean,46", "SD,21"))
    assert (imported.rows, list(imported.skipped.values())) == ([2, 4], ["of totals"] * 3)


def test_empty_rows_past_the_limit_are_no_reason_to_refuse(saved, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_ROWS", 10)
    monkeypatch.setattr(delimited, "MAX_ROWS", 10)
    assert values(read_cases(saved(HEADER, FIRST, SECOND, *[",,,"] * 100))) == EXPECTED


@pytest.mark.parametrize(("encoding", "told"), [("cp1251", True), ("utf-8", False)])
def test_a_code_page_is_never_assumed_without_a_word(saved, encoding, told):
    imported = read_cases(saved("id,age", "Иванова,61", encoding=encoding))
    assert any("not in UTF-8" in note for note in imported.notes) == told


@pytest.mark.parametrize("placeholder", [0, ""])
def test_a_formula_that_was_never_calculated_is_a_problem(tmp_path, placeholder):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["solid_mm", 0])
        sheet.write_formula("A3", "=2*20", None, placeholder)
        sheet.write_formula("A4", "=2*20", None, 40)
    imported = read_exams(path)
    assert [lesion.values.get("solid_mm") for lesion in imported.findings] == [0, None, 40]
    assert "NEVER CALCULATED" in imported.findings[1].problems["solid_mm"]


def test_a_row_of_words_is_not_taken_for_the_header(saved):
    imported = read_cases(
        saved("site,class", "A,malignant", "B,benign"), ImportOptions(outcome="class")
    )
    assert [lesion.malignant for lesion in imported.findings] == [True, False]


@pytest.mark.parametrize(("row", "cells"), [("EX-1,61,1,250,", 5), ("EX-1,61,1", 3)])
def test_a_row_whose_cells_may_have_moved_is_not_read_and_stops_no_other(saved, row, cells):
    imported = read_exams(saved(HEADER, row, SECOND))
    assert [lesion.values for lesion in imported.findings] == [{"patient_id": "EX-1"}, EXPECTED[1]]
    assert str(imported.problems[0]).startswith(f"Row 2: it has {cells} cells under 4 headers")


def test_rows_under_a_second_header_in_another_order_are_not_read(saved):
    lines = [HEADER, FIRST, "patient_id,ca125,age,ascites", "EX-0,45,70,no", HEADER, SECOND]
    imported = read_exams(saved(*lines))
    expected = [EXPECTED[0], {"patient_id": "EX-0"}, EXPECTED[1]]
    assert [lesion.values for lesion in imported.findings] == expected
    assert "second header" in str(*imported.problems)


def test_an_unclosed_quotation_mark_swallows_no_row(saved):
    imported = read_exams(saved(HEADER, '"EX-0,50,9,no', FIRST, SECOND))
    assert [lesion.values for lesion in imported.findings[1:]] == EXPECTED
    assert [problem.row for problem in imported.problems] == [2]


def test_a_quoted_line_break_stays_in_its_cell(saved):
    lines = [f"{HEADER},remarks", f'{FIRST},"one, two\nthree"', f"{SECOND},"]
    imported = read_cases(saved(*lines))
    assert (values(imported), imported.rows) == (EXPECTED, [2, 3])


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_what_is_written_reads_back_whatever_the_file_is_called(tmp_path, suffix):
    row = {"patient_id": "=1+1", "exam_date": date(2020, 4, 3), "pi": 1.234, "ascites": True}
    write_table(path := tmp_path / f"a{suffix}", list(row), [list(row.values())])
    assert values(read_cases(path.rename(tmp_path / "misnamed.xls"))) == [row]


def test_xls():
    imported = read_cases(Path(__file__).with_name("excel-97.xls"))
    row = {"exam_date": date(2020, 4, 3), "age": 61, "ca125": 1.234, "ascites": True}
    assert (values(imported), imported.rows) == ([{"patient_id": "EX-1", **row}], [4])


def test_ods_with_the_empty_rows_that_fill_a_sheet(tmp_path):
    filler = (
        '<table:table-row table:number-rows-repeated="1048000">'
        '<table:table-cell table:number-columns-repeated="1024"/></table:table-row>'
    )
    rows = [[*row[:3], "yes" if row[3] else "no"] for row in CELLS]
    write_ods(path := tmp_path / "a.ods", HEADER.split(","), rows, filler)
    assert values(read_cases(path)) == EXPECTED


def test_spss_labels_and_declared_missing_values(tmp_path):
    write_sav(
        path := tmp_path / "a.sav",
        ["v1", "ca125", "ascites", "colour_score", "outcome"],
        [[61, 77, 1, 0, 0], [None, 1.234, 2, 3, 1], [40, 9, 9, 1, 2]],
        descriptions={"v1": "Age (years)"},
        labels={
            "ascites": {1: "No", 2: "Yes", 9: "Unknown"},
            "colour_score": {0: "none", 1: "minimal", 2: "moderate", 3: "strong"},
            "outcome": {0: "Cancer", 1: "Benign", 2: "Borderline"},
        },
        missing={"ca125": [77]},
    )
    imported = read_cases(path)
    assert imported.rows == [1, 2, 3]
    names = ("age", "ca125", "ascites", "colour_score", "outcome")
    assert [tuple(map(row.get, names)) for row in values(imported)] == [
        (61, None, False, 1, "malignant"),
        (None, 1.234, True, 4, "benign"),
        (40, 9, None, 2, "borderline"),
    ]


def test_the_sheet_with_the_cases_is_found_and_two_are_asked_about(tmp_path):
    table = [HEADER.split(","), *CELLS]
    notes = [["Variable", "Meaning"], ["age", "Age"], ["ca125", "Serum level"]]
    assert values(read_cases(write_xlsx(tmp_path / "a.xlsx", Notes=notes, Data=table))) == EXPECTED
    path = write_xlsx(tmp_path / "b.xlsx", Early=table, Late=table[:2])
    with pytest.raises(Refusal, match=r"“Early” and “Late”.*--sheet"):
        read_cases(path)
    assert values(read_cases(path, ImportOptions(sheet="late"))) == EXPECTED[:1]


def test_merged_cells_hold_for_each_row_and_errors_are_problems(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("B3", ["patient_id", "side", "ca125"])
        sheet.merge_range("B4:B5", "EX-1")
        sheet.write_column("C4", ["left", "right"])
        sheet.write_formula("D4", "=1/0", None, "#DIV/0!")
        sheet.write_blank("XFD1048576", None, book.add_format({"bold": True}))
    imported = read_cases(path)
    assert [lesion.values["patient_id"] for lesion in imported.findings] == ["EX-1", "EX-1"]
    assert list(map(str, imported.problems)) == [
        "Row 4, ca125: “#DIV/0!” is not a number",
        "Row 5, ca125: in another row of this exam, “#DIV/0!” is not a number",
    ]


def test_a_far_away_cell_is_refused_before_the_sheet_is_filled_in(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "age")
        sheet.write("XFD1048576", 1)
    with pytest.raises(Refusal, match="row 1,048,576 and column XFD"):
        read_cases(path)
    stray = (
        '<table:table-row table:number-rows-repeated="900000"><table:table-cell/></table:table-row>'
        '<table:table-row><table:table-cell table:number-columns-repeated="701"/>'
        '<table:table-cell office:value-type="float" office:value="1"/></table:table-row>'
    )
    write_ods(path := tmp_path / "a.ods", ["age"], [], stray)
    with pytest.raises(Refusal, match="row 900,002 and column ZZ"):
        read_cases(path)


def test_size_limits(tmp_path, saved, monkeypatch):
    with pytest.raises(Refusal, match="limit is 200,000 rows"):
        read_cases(saved("age", *["61"] * 200_100))
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 10**6)
    with zipfile.ZipFile(path := tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 2 * 10**6)
    with pytest.raises(Refusal, match="unpacks to more than the limit of 1 MB"):
        read_cases(path)
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 10)
    with pytest.raises(Refusal, match="larger than the limit"):
        read_cases(saved(HEADER, FIRST))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"age,ca125\n", "no rows"),
        (b"1,61,12\n2,31,40\n", "no row of column names"),
        (b"height,weight\n160,60\n", "No column"),
        (b"<html><table>", "web page"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        (b"$FL2 cut short", "damaged SPSS"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x01\x02\x81\x8d\x03\xff", "not a table"),
    ],
)
def test_what_holds_no_cases_is_refused_with_the_cause(tmp_path, content, cause):
    (path := tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(Refusal, match=cause):
        read_exams(path)
