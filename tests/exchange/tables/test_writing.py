import csv
import os
import zipfile
from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from ovarian_desktop.exchange.tables.writing import write_table
from ovarian_desktop.refusal import Refusal

FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "-2 (1)+A1", "@A1", "\t=A1", " =A1", "{=A1}"]


def written(path, row):
    write_table(path, [f"c{n}" for n in range(len(row))], [row])
    if path.suffix == ".xlsx":
        with CalamineWorkbook.from_path(path) as book:
            return book.get_sheet_by_index(0, load_merged_cells=False).to_python()[1]
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))[1]


def test_csv_spells_values_as_the_importer_reads_them(tmp_path):
    row = [
        True,
        np.False_,
        None,
        float("nan"),
        61.0,
        np.float64(0.1),
        -3,
        1.5e-5,
        date(2020, 4, 3),
        "é,\n",
    ]
    expected = ["yes", "no", "", "", "61", "0.1", "-3", "0.000015", "2020-04-03", "é,\n"]
    assert written(tmp_path / "a.csv", row) == expected


@given(st.lists(st.none() | st.floats(allow_infinity=False), min_size=1, max_size=5))
def test_a_column_of_numbers_reads_back_exactly(tmp_path_factory, numbers):
    write_table(path := tmp_path_factory.getbasetemp() / "numbers.csv", ["a"], zip(numbers))
    cells = [cell for (cell,) in csv.reader(path.read_text(encoding="utf-8").splitlines()[1:])]
    assert [float(cell) if cell else None for cell in cells] == [
        number if number == number else None for number in numbers
    ]


@given(st.lists(st.text('a,;" \r\n\t'), min_size=1, max_size=3))
def test_any_text_survives_a_standard_csv_reader(tmp_path_factory, row):
    assert written(tmp_path_factory.getbasetemp() / "any.csv", row) == row


def test_csv_disarms_formulas_and_leaves_numbers_and_bounds(tmp_path):
    assert written(tmp_path / "a.csv", FORMULAS[:-1]) == [f"'{text}" for text in FORMULAS[:-1]]
    harmless = ["-0.5", "+3", "-1e-05", "-4%", "<5", ">5000", "-", "a=b", "-0.20 (-0.63 to 0.22)"]
    assert written(tmp_path / "a.csv", harmless) == harmless


def test_workbook_keeps_types_and_holds_no_formula(tmp_path):
    path = tmp_path / "a.xlsx"
    row = [*FORMULAS, "007", "<5", -0.5, date(2020, 4, 3)]
    assert written(path, row) == row
    with zipfile.ZipFile(path) as archive:
        assert b"<f" not in archive.read("xl/worksheets/sheet1.xml")


def test_a_full_disk_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "a.csv"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Refusal, match="No space left"):
        write_table(path, ["a"], [[1]])
    assert [(file, file.read_bytes()) for file in tmp_path.iterdir()] == [(path, b"old")]


@pytest.mark.parametrize(
    ("name", "cell", "cause"),
    [
        ("absent/a.csv", 1, "folder does not exist"),
        ("a.ods", 1, r"\.csv or \.xlsx"),
        ("a.xlsx", "x" * 40_000, "too long"),
    ],
    ids=["folder", "format", "cell"],
)
def test_refusals_name_the_cause(tmp_path, name, cell, cause):
    with pytest.raises(Refusal, match=cause):
        write_table(tmp_path / name, ["a"], [[cell]])


def test_small_numbers_are_plain_decimals(tmp_path):
    write_table(path := tmp_path / "out.csv", ["a", "b"], [[1.2e-7, "x"], [0.5, -3e-9]])
    assert path.read_text().split() == ["a,b", "0.00000012,x", "0.5,-0.000000003"]
