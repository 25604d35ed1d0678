"""From a file of each format to checked findings, and from rows to a file."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from ovarian_desktop.cohorts.simulation import COLUMNS, simulate
from ovarian_desktop.exam.findings import examine
from ovarian_desktop.exam.parsing import as_text
from ovarian_desktop.exam.variables import SYMBOLS, matrix
from ovarian_desktop.exchange.tables.importing import read_cases, read_exams
from ovarian_desktop.exchange.tables.writing import write_table
from tests.benchmarks.harness import Row, seconds
from tests.exchange.tables.formats import write_ods, write_sav

USUAL = 1_000


def _cell(value):
    return value if value is None or type(value) in (int, float) else as_text(value)


def _write_xls(path, header, rows):
    import xlwt

    book = xlwt.Workbook()
    sheet = book.add_sheet("Cases")
    for number, row in enumerate((header, *rows)):
        for column, value in enumerate(row):
            sheet.write(number, column, value)
    book.save(path)


def run():
    patients = simulate(10 * USUAL, seed=1)
    cells = [[_cell(patient.get(name)) for name in COLUMNS] for patient in patients]
    symbols = matrix(list(map(examine, patients)), SYMBOLS).tolist()
    formats = {
        "csv": (write_table, COLUMNS, cells),
        "xlsx": (write_table, COLUMNS, cells),
        "xls": (_write_xls, COLUMNS, cells),
        "ods": (write_ods, COLUMNS, cells),
        "sav": (write_sav, SYMBOLS, symbols),
    }
    with tempfile.TemporaryDirectory() as folder:
        for suffix, (write, header, rows) in formats.items():
            path = Path(folder, f"cases.{suffix}")
            for count in (USUAL, 10 * USUAL):
                writing = seconds(partial(write, path, header, rows[:count]), repeats=1)
                if write is write_table:
                    yield Row(f"Write {count:,} rows, {suffix}", writing)
                yield Row(f"Import {count:,} rows, {suffix}", seconds(partial(read_cases, path), 3))
        markers = np.random.default_rng(1).lognormal(3, 1, (350, 2588)).round(4).tolist()
        write_table(path := Path(folder, "wide.xlsx"), [f"miR-{n}" for n in range(2588)], markers)
        for inputs, which in ((["miR-7"], "one input"), ([], "every column")):
            reading = seconds(partial(read_cases, path, inputs=inputs), 1)
            yield Row(f"Import 350 rows of 2,588 columns, xlsx, {which}", reading)
        path = Path(folder, "exams.csv")
        write_table(path, COLUMNS, cells[:1])
        yield Row("Import one row, csv", seconds(partial(read_exams, path)))
        write_table(path, COLUMNS, ([f"SIM-{n}", *row[1:]] for n, row in enumerate(cells * 10)))
        yield Row("Import 100,000 rows, csv", seconds(partial(read_exams, path), 3), 3.5)
