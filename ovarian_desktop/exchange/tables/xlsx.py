"""Excel workbooks.

calamine reads stored values, and knows nothing of formats. So a cell that shows something other
than its stored value is first rewritten, in the XML, as the text that it shows.
"""

import io
import re
import zipfile
from collections.abc import Callable, Mapping
from datetime import date
from functools import reduce
from html import escape
from typing import Any
from xml.etree.ElementTree import fromstring

import python_calamine as calamine

from ovarian_desktop.exchange.tables.number_formats import formatter
from ovarian_desktop.exchange.tables.sheets import (
    EPOCH_1900,
    EPOCH_1904,
    Cell,
    Sheet,
    check_extents,
    fill_merged,
)

Formatters = Mapping[bytes, Callable[[float], str]]
"""By the number of a cell's style."""

_FILLED_CELL = re.compile(rb"""r=["']([A-Za-z]+)([0-9]+)["'][^>]*(?<!/)>\s*<[^/]""")
_FORMULA = rb'<c (r="\w+")(?![^>]*t="str")[^>]*><f[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v>%s</v>)?</c>'
_UNCALCULATED = rb'<c \1 t="str"><v>#FORMULA NEVER CALCULATED!</v></c>'
_STYLED_NUMBER = (
    rb"""(?P<start><(?P<ns>\w+:|)c)(?=[^>]*\ss=["'](?P<style>%s)["'])(?![^>]*\st=["'][^n])"""
    rb"""(?=[^>]*(?P<place>\sr=["']\w+["'])|)[^>]*(?<!/)>\s*"""
    rb"(?:<(?P=ns)f[^>]*(?:/>|>[^<]*</(?P=ns)f>)\s*)?<(?P=ns)v>(?P<number>[-+.\dEe]+)(?=<)"
)
_BUILT_IN_FORMATS: dict[str | None, str] = {"9": "0%", "10": "0.00%"}


def read_xlsx(parts: dict[str, bytes]) -> list[Sheet]:
    """From the archive's files, which are used up."""
    check_extents(_extent(xml) for xml in parts.values() if b"sheetData" in xml)
    settings = parts.get("xl/workbook.xml", b"")
    epoch = EPOCH_1904 if re.search(rb"""date1904=["'](1|true)""", settings) else EPOCH_1900
    formatters = _formatters(parts.get("xl/styles.xml"))
    # Scripts write a formula with no result, or with 0 and a request to calculate on opening.
    uncalculated = _FORMULA % (b"0?" if b"fullCalcOnLoad" in settings else b"")
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        while parts:
            name, xml = parts.popitem()
            if b"sheetData" in xml:
                xml = re.sub(uncalculated, _UNCALCULATED, xml) if b"</f>" in xml else xml
                xml = _as_shown(xml, formatters)
            archive.writestr(name, xml)
            del xml
    content.seek(0)
    with calamine.CalamineWorkbook.from_filelike(content) as book:
        content.close()
        return [
            _sheet(book.get_sheet_by_name(each.name, load_merged_cells=True), each, epoch)
            for each in book.sheets_metadata
            if each.typ == calamine.SheetTypeEnum.WorkSheet
        ]


def _formatters(styles: bytes | None) -> Formatters:
    if not styles:
        return {}
    root = fromstring(styles)
    codes = _BUILT_IN_FORMATS | {
        each.get("numFmtId"): each.get("formatCode", "")
        for each in root.iterfind("{*}numFmts/{*}numFmt")
    }
    return {
        b"%d" % number: show
        for number, style in enumerate(root.iterfind("{*}cellXfs/{*}xf"))
        if (show := formatter(codes.get(style.get("numFmtId"), "")))
    }


def _as_shown(xml: bytes, formatters: Formatters) -> bytes:
    def shown(cell: re.Match[bytes]) -> bytes:
        text = escape(formatters[cell["style"]](float(cell["number"]))).encode()
        return b'%s%s t="str"><%sv>%s' % (cell["start"], cell["place"] or b"", cell["ns"], text)

    return re.sub(_STYLED_NUMBER % b"|".join(formatters), shown, xml) if formatters else xml


def _extent(xml: bytes) -> tuple[int, int]:
    """The last row and column with a value. The library would fill in every cell up to there."""
    letters, rows = set[bytes](), 0
    step = 1 << 18  # In pieces, so that the window's thread gets its turns.
    for start in range(0, len(xml), step):
        if cells := _FILLED_CELL.findall(xml, start, start + step + 1000):
            names, digits = zip(*cells, strict=True)
            letters.update(names)
            rows = max(rows, *(int(each[:18]) for each in set(digits)))
    numbers = (reduce(lambda sum_, each: sum_ * 26 + each % 32, name[:9], 0) for name in letters)
    return rows, max(numbers, default=0)


def _sheet(sheet: calamine.CalamineSheet, about: calamine.SheetMetadata, epoch: date) -> Sheet:
    last_row, last_column = sheet.end or (0, 0)
    check_extents([(last_row + 1, last_column + 1)])
    rows: list[list[Cell]] = [
        [cell if type(cell) is float or type(cell) is str else _as_cell(cell) for cell in row]
        for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)
    ]
    fill_merged(
        rows, ((top, bottom, left) for (top, left), (bottom, _) in sheet.merged_cell_ranges)
    )
    hidden = about.visible != calamine.SheetVisibleEnum.Visible
    return Sheet(sheet.name, rows, hidden=hidden, epoch=epoch)


def _as_cell(value: Any) -> Cell:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, calamine.CellError):
        return value.value
    return float(value) if isinstance(value, int) else str(value)
