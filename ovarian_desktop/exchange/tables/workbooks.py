"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
import zlib
from functools import reduce
from typing import Any

import python_calamine as calamine

from ovarian_desktop.exchange.tables.sheets import MAX_UNPACKED_BYTES, Cell, Sheet, check_size
from ovarian_desktop.refusal import Refusal

_STRAY = "If the table is smaller, delete the stray cells beyond it."
_DAMAGE = (
    calamine.CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    ValueError,
)
_FILLED_CELL = re.compile(rb"""r=["']([A-Za-z]+)([0-9]+)["'][^>]*(?<!/)>\s*<[^/]""")
_FORMULA = rb'<c (r="\w+")(?![^>]*t="str")[^>]*><f[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v>%s</v>)?</c>'
_UNCALCULATED = rb'<c \1 t="str"><v>#FORMULA NEVER CALCULATED!</v></c>'
_REPEATS = re.compile(rb"""number-(?:rows|columns)-repeated=["']([0-9]{1,18})""")


def read_workbook(content: bytes) -> list[Sheet]:
    try:
        if content.startswith(b"PK"):
            content = _prepared(content)
        with calamine.CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            # OpenDocument's merged cells are beyond the library.
            merges = b"opendocument" not in content[:100]
            return [
                _sheet(book.get_sheet_by_name(each.name, load_merged_cells=merges), each, merges)
                for each in book.sheets_metadata
                if each.typ == calamine.SheetTypeEnum.WorkSheet
            ]
    except Refusal:
        raise
    except _DAMAGE as error:
        if "EncryptedPackage".encode("utf-16-le") in content or "password" in str(error).lower():
            raise Refusal("It is protected by a password. Save a copy without one.") from error
        raise Refusal("It is damaged, or not a workbook. Save it again as xlsx or CSV.") from error


def _prepared(content: bytes) -> bytes:
    parts = _unpacked(content)
    _check_extents(parts)
    return _with_uncalculated_marked(parts) or content


def _unpacked(content: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise Refusal(
                f"It unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB. "
                "Save the table alone, as CSV."
            )
        if "xl/workbook.bin" in archive.namelist():
            raise Refusal("Binary workbooks (xlsb) cannot be read. Save it as xlsx.")
        parts = {}
        for part in archive.infolist():
            # Reading stops at the declared size, and fails if that was understated.
            with archive.open(part) as file:
                parts[part.filename] = file.read(part.file_size + 1)
        return parts


def _with_uncalculated_marked(parts: dict[str, bytes]) -> bytes | None:
    """The workbook with an error in each formula that has no result, if it has any.

    Scripts write such formulas with no value, or with 0 and a request to calculate on opening.
    """
    placeholder = b"0?" if b"fullCalcOnLoad" in parts.get("xl/workbook.xml", b"") else b""
    marked = {
        name: re.sub(_FORMULA % placeholder, _UNCALCULATED, xml) if b"</f>" in xml else xml
        for name, xml in parts.items()
    }
    if marked == parts:
        return None
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, xml in marked.items():
            archive.writestr(name, xml)
    return content.getvalue()


def _check_extents(parts: dict[str, bytes]) -> None:
    """Refuse what would exhaust the memory: the library fills in every cell up to the last."""
    extents = [_xlsx_extent(xml) for xml in parts.values() if b"sheetData" in xml]
    extents += map(_ods_extent, re.split(rb"<table:table\s", parts.get("content.xml", b""))[1:])
    for rows, columns in extents:
        check_size(rows, columns, "A sheet", _STRAY)
    # Many sheets, each within the limit, must not add up to more.
    widest = max((columns for _, columns in extents), default=0) or 1
    check_size(sum(rows * columns for rows, columns in extents) // widest, widest, "In all, it")


def _xlsx_extent(xml: bytes) -> tuple[int, int]:
    """The last row and column with a value. Cells that only have a format do not count."""
    letters, rows = set[bytes](), 0
    step = 1 << 18  # In pieces, so that the window's thread gets its turns.
    for start in range(0, len(xml), step):
        cells = _FILLED_CELL.findall(xml, start, start + step + 1000)
        letters.update(name for name, _ in cells)
        rows = max([rows, *(int(digits[:18]) for digits in {row for _, row in cells})])
    numbers = (reduce(lambda sum_, each: sum_ * 26 + each % 32, name[:9], 0) for name in letters)
    return rows, max(numbers, default=0)


def _ods_extent(xml: bytes) -> tuple[int, int]:
    row = last_row = last_column = 0
    for markup in re.split(rb"<table:table-row\b", xml)[1:]:
        attributes, _, cells = markup.partition(b">")
        row += 1 + _further_copies(attributes)
        if (last := cells.rfind(b"office:value-type")) >= 0:
            filled = cells[: cells.find(b">", last)]
            written = filled.count(b"<table:table-cell") + filled.count(b"<table:covered")
            last_row, last_column = row, max(last_column, written + _further_copies(filled))
    return last_row, last_column


def _further_copies(markup: bytes) -> int:
    return sum(int(count) - 1 for count in _REPEATS.findall(markup))


def _sheet(sheet: calamine.CalamineSheet, about: calamine.SheetMetadata, merges: bool) -> Sheet:
    last_row, last_column = sheet.end or (0, 0)
    check_size(last_row + 1, last_column + 1, f"Sheet “{sheet.name}”", _STRAY)
    rows: list[list[Cell]] = [
        [cell if type(cell) is float or type(cell) is str else _as_cell(cell) for cell in row]
        for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)
    ]
    # A patient's cell that is merged over the rows of her two lesions holds for both.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if merges else ():
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row) and any(cell != "" for cell in row):
                row[left] = rows[top][left]
    return Sheet(sheet.name, rows, hidden=about.visible != calamine.SheetVisibleEnum.Visible)


def _as_cell(value: Any) -> Cell:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, calamine.CellError):
        return value.value
    return float(value) if isinstance(value, int) else str(value)
