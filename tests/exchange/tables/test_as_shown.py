"""A cell means what its program shows, and a fault in one cell spoils that cell alone."""

import zipfile
from datetime import date
from pathlib import Path

import pytest
import xlsxwriter

from ovarian_desktop.exchange.tables.importing import read_cases, read_exams
from ovarian_desktop.exchange.tables.number_formats import formatter
from ovarian_desktop.exchange.tables.options import ImportOptions
from ovarian_desktop.refusal import Refusal
from tests.exchange.tables.formats import write_ods, write_sav, write_xlsx

HERE = Path(__file__).parent
HER = {"patient_id": "00123", "exam_date": date(2020, 4, 3)}
LESIONS = [
    {**HER, "side": side, "LYM": 12.5, "lesion_mm": 82, "bilateral": True}
    for side in ("left", "right")
]
HEADER = ["id", "date", "side", "LYM", "lesion size"]


def values(imported):
    return [dict(lesion.values) for lesion in imported.findings]


@pytest.mark.parametrize(
    ("code", "number", "shown"),
    [
        ("0%", 0.07, "7%"),
        ("0.0%", -0.12345, "-12.3450%"),
        ("00000", 123, "00123"),
        ("000", 12345, "12345"),
        (r"000\-0000", 120034, "012-0034"),
        ('"OV-"000', 7, "OV-007"),
        ('0.0 "cm";[Red]-0.0', 8.25, "8.25 cm"),
        ('General" kg"', 70, "70 kg"),
        ('"<"0', 5, "<5"),
        ('0"%"', 12, "12%"),
    ],
)
def test_a_format_adds_its_signs_and_rounds_nothing(code, number, shown):
    assert formatter(code)(float(number)) == shown


@pytest.mark.parametrize(
    "code",
    ["General", "0", "0.00", "#,##0", "0.00E+00", "# ?/?", "@", "d/m/yyyy", "mm:ss.0", "0.0_ "],
)
def test_a_format_that_adds_nothing_leaves_the_number(code):
    assert formatter(code) is None


def test_csv(saved):
    rows = (f"00123,2020-04-03,{side},12.5%,8.2 cm" for side in ("left", "right"))
    assert values(read_cases(saved(",".join(HEADER), *rows))) == LESIONS


def test_xlsx(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx", {"date_1904": True}) as book:
        sheet = book.add_worksheet()
        padded, percent, cm = (book.add_format({"num_format": f}) for f in ("00000", 9, '0 "cm"'))
        sheet.write_row("A1", HEADER)
        sheet.merge_range("A2:A3", 123, padded)
        sheet.merge_range("B2:B3", 42462)
        sheet.write_column("C2", ["left", "right"])
        sheet.write_number("D2", 0.125, percent)
        sheet.write_formula("D3", "=1/8", percent, 0.125)
        sheet.write_column("E2", [8.2, "82 mm"], cm)
    assert values(read_cases(path)) == LESIONS


def test_xls():
    assert values(read_cases(HERE / "excel-97-formats.xls")) == LESIONS


def test_ods(tmp_path):
    def cell(kind, value, shown, more=""):
        stored = f'office:value-type="{kind}" office:value="{value}" {more}'
        return f"<table:table-cell {stored}><text:p>{shown}</text:p></table:table-cell>"

    merged = 'table:number-rows-spanned="2"'
    day = cell("date", 0, "03/04/20", f'{merged} office:date-value="2020-04-03"')
    starts = {
        "left": cell("float", 123, "00123", merged) + day,
        "right": '<table:covered-table-cell table:number-columns-repeated="2"/>',
    }
    rest = cell("percentage", 0.125, "13 %") + cell("float", 8.2, "8,2<text:s/>cm")
    rows = "".join(
        f"<table:table-row>{start}{cell('string', 0, side)}{rest}</table:table-row>"
        for side, start in starts.items()
    )
    write_ods(path := tmp_path / "a.ods", HEADER, [], rows)
    assert values(read_cases(path)) == LESIONS


@pytest.mark.parametrize("name", ["stata.dta", "sas.xpt"])
def test_stata_and_sas_with_a_date_beyond_the_calendar(name):
    imported = read_cases(HERE / name)
    assert values(imported) == [
        {**HER, "age": 61, "ri": 0.45, "ascites": True},
        {"patient_id": "00007", "ri": 0.5, "ascites": False},
    ]
    assert [(each.row, each.column) for each in imported.problems] == [(2, "date")]


def test_spss_text_in_another_encoding_stops_nothing_and_can_be_named(tmp_path):
    write_sav(path := tmp_path / "a.sav", ["age", "v"], [[61, 1]], labels={"v": {1: "XXXX"}})
    path.write_bytes(path.read_bytes().replace(b"XXXX", "囊肿".encode("gbk")))
    assert values(read_exams(path)) == [{"age": 61}]
    named = read_exams(path, ImportOptions(encoding="gbk"))
    assert named.table.columns[1].labels == {"1": "囊肿"}


def test_an_id_that_a_spreadsheet_has_rounded_is_a_problem(tmp_path, saved):
    book = write_xlsx(tmp_path / "a.xlsx", A=[["id", "age"], [1e11, 61], [1234567890123456, 61]])
    text = saved("id,age", "100000000000,61", "1E+11,61")
    for imported in map(read_cases, (book, text)):
        assert [row.get("patient_id") for row in values(imported)] == ["100000000000", None]
        assert "export it as text" in imported.findings[1].problems["patient_id"]


NAMES = {
    "cp1252": ["Zoë Müller", "Muñoz", "Hélène", "Søren", "Inês"],
    "cp1250": ["Dvořáková", "Šťastná", "Wiśniewska", "Kovačić"],
    "cp1251": ["Иванова Мария", "Петрова"],
    "cp932": ["山田 花子", "すずき"],
}


@pytest.mark.parametrize("encoding", NAMES)
def test_a_few_names_among_many_figures_show_the_code_page(saved, encoding):
    names = [*["Smith"] * 300, *NAMES[encoding]]
    imported = read_cases(saved("name,age", *(f"{name},61" for name in names), encoding=encoding))
    assert [row["patient_name"] for row in values(imported)] == names
    assert f"({encoding})" in imported.notes[0]


def test_a_named_encoding_is_used_and_a_wrong_one_garbles_no_id(saved):
    path = saved("id,age", "Ψ-1,61", "A-2,40", encoding="cp1253")
    assert values(read_cases(path, ImportOptions(encoding="cp1253")))[0]["patient_id"] == "Ψ-1"
    wrong = read_cases(path, ImportOptions(encoding="utf-8"))
    assert "patient_id" not in values(wrong)[0]
    assert "--encoding" in wrong.findings[0].problems["patient_id"]
    with pytest.raises(Refusal, match="no encoding “greekish”"):
        read_cases(path, ImportOptions(encoding="greekish"))


def test_text_that_a_database_has_padded(saved):
    assert values(read_cases(saved("id,age", "Zoë\0\0\0\0,61")))[0]["patient_id"] == "Zoë"


def test_a_password_and_an_archive_are_called_so(tmp_path):
    def archive(name, text):
        with zipfile.ZipFile(path := tmp_path / "a", "w") as file:
            file.writestr(name, text)
        return path.read_bytes()

    plain = archive("cases.csv", "age\n61")
    flags = plain.index(b"PK\x01\x02") + 8
    causes = {
        plain: "zip archive",
        plain[:flags] + b"\x01" + plain[flags + 1 :]: "password",
        archive("META-INF/manifest.xml", "<manifest:encryption-data/>"): "password",
        b"\x1c\0\0\0\0\0\0\0ENCRYPTEDSAV\x15\0\0\0": "password",
    }
    for content, cause in causes.items():
        (path := tmp_path / "b").write_bytes(content)
        with pytest.raises(Refusal, match=cause):
            read_cases(path)


def test_of_thousands_of_markers_only_those_that_are_named_are_read(tmp_path):
    header = ["age", *(f"miR-{number}" for number in range(2588))]
    path = write_xlsx(tmp_path / "a.xlsx", A=[header, [61, *range(2588)]])
    assert values(read_cases(path, inputs=["age", "mir-2587"])) == [{"age": 61, "miR-2587": 2587}]
