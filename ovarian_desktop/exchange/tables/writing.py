"""Tables out, as CSV or as a workbook, in the spelling that the importer reads back."""

import csv
import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache
from itertools import islice, zip_longest
from math import isfinite
from pathlib import Path
from types import NoneType

from pydantic_core import to_json

from ovarian_desktop.refusal import Refusal
from ovarian_desktop.saving import atomic_write

Rows = Iterable[Sequence[object]]

_FIGURE = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?%?(?: (?:\(|to |± )(?:[-+\d.,%() ]|to)*)?"
FORMULA = re.compile(rf"(?!{_FIGURE}\Z)\s*[=+\-@].", re.DOTALL)
"""Text that a spreadsheet would run on opening a CSV file: not -0.2, nor -0.2 (-0.6 to 0.2)."""

_LONGEST_CELL = 32_767


def write_table(path: Path, header: Sequence[str], rows: Rows, *, for_excel: bool = False) -> None:
    """Write a workbook if the name ends in .xlsx, tabs for .tsv, and otherwise CSV.

    None and NaN become empty cells, booleans `yes` and `no`, and no cell becomes a formula.
    `for_excel` adds the byte-order mark without which Excel garbles accents. Scripts trip on it.
    """
    suffix = path.suffix.lower()
    if suffix in {".xls", ".xlsb", ".xlsm", ".ods", ".sav"}:
        raise Refusal(f"{suffix} files cannot be written. End the name in .csv or .xlsx.")
    with atomic_write(path) as file:
        if suffix == ".xlsx":
            file.write(_workbook(header, rows))
        else:
            file.write(BOM_UTF8 if for_excel else b"")
            file.writelines(_delimited(header, rows, "\t" if suffix == ".tsv" else ","))


def _delimited(header: Sequence[str], rows: Rows, separator: str) -> Iterator[bytes]:
    # A table of results repeats a few texts many times. Typed, so that True is not taken for 1.
    spelt = lru_cache(4096, typed=True)(_csv_cell)

    def column(cells: Sequence[object]) -> Iterable[str]:
        return _floats(cells) if set(map(type, cells)) <= {float, NoneType} else map(spelt, cells)

    remaining = iter(rows)
    batch: Sequence[Sequence[object]] = [header]
    while batch:
        writer = csv.writer(text := io.StringIO(), delimiter=separator)
        writer.writerows(zip(*map(column, zip_longest(*batch)), strict=True))
        yield text.getvalue().encode()
        batch = list(islice(remaining, 500))


def _csv_cell(value: object) -> str:
    if isinstance(plain := _plain(value), float):
        return _floats([plain])[0]
    return f"'{plain}" if FORMULA.match(str(plain)) else str(plain)


def _floats(cells: Sequence[object]) -> list[str]:
    """The shortest digits that read back, ten times as fast as by `repr`."""
    texts = to_json(cells).decode()[1:-1] + ","
    figures = texts.replace("null", "").replace("NaN", "").replace(".0,", ",").split(",")[:-1]
    return [f"{Decimal(f):f}" if "e-" in f else f for f in figures] if "e-" in texts else figures


def _plain(value: object) -> str | float | date:
    """Any value as text, a finite number or a date."""
    if isinstance(value, float):
        if not isfinite(value):
            return "" if value != value else str(value)
        return int(value) if value.is_integer() and abs(value) < 1e15 else float(value)
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str | int | date):
        return value
    if hasattr(value, "item"):  # A numpy scalar.
        return _plain(value.item())
    return str(value)


def _workbook(header: Sequence[str], rows: Rows) -> bytes:
    import xlsxwriter

    content = io.BytesIO()
    # In memory, because the library's temporary files would hold patients' data.
    with xlsxwriter.Workbook(content, {"in_memory": True, "remove_timezone": True}) as book:
        sheet = book.add_worksheet()
        bold = book.add_format({"bold": True})
        day = book.add_format({"num_format": "yyyy-mm-dd"})
        moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm"})
        sheet.freeze_panes(1, 0)
        for column, name in enumerate(header):
            sheet.write_string(0, column, name, bold)
            sheet.set_column(column, column, max(len(name) + 3, 16))
        for row, values in enumerate(rows, 1):
            if row >= sheet.xls_rowmax:
                raise Refusal("A workbook cannot hold this many rows. Write a .csv file instead.")
            for column, cell in enumerate(map(_plain, values)):
                if isinstance(cell, date):
                    sheet.write_datetime(
                        row, column, cell, moment if isinstance(cell, datetime) else day
                    )
                elif not isinstance(cell, str):
                    sheet.write_number(row, column, cell)
                elif len(cell) > _LONGEST_CELL:
                    raise Refusal(
                        f"Row {row + 1}, {header[column]}, is too long for a workbook's cell. "
                        "Write a .csv file instead."
                    )
                elif cell:
                    sheet.write_string(row, column, cell)
    return content.getvalue()
