"""Excel 97 workbooks. They are read by xlrd, since calamine does not give a cell's format."""

import io
from datetime import timedelta

import xlrd

from ovarian_desktop.exchange.tables.number_formats import formatter
from ovarian_desktop.exchange.tables.sheets import (
    DAMAGED_WORKBOOK,
    EPOCH_1900,
    EPOCH_1904,
    PASSWORD,
    Cell,
    Sheet,
    check_extents,
    day_text,
    fill_merged,
)
from ovarian_desktop.refusal import Refusal


def read_xls(content: bytes) -> list[Sheet]:
    try:
        book = xlrd.open_workbook(
            file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except Exception as error:  # The library lets through whatever a damaged file causes.
        # An xlsx file with a password is wrapped in the same container as an xls file.
        locked = "EncryptedPackage".encode("utf-16-le") in content or "encrypted" in str(error)
        raise Refusal(PASSWORD if locked else DAMAGED_WORKBOOK) from error
    check_extents((sheet.nrows, sheet.ncols) for sheet in book.sheets())
    epoch = EPOCH_1904 if book.datemode else EPOCH_1900
    shown = {
        index: formatter(book.format_map[style.format_key].format_str or "")
        for index, style in enumerate(book.xf_list)
        if style.format_key in book.format_map
    }

    def as_cell(cell: xlrd.sheet.Cell) -> Cell:
        match cell.ctype:
            case xlrd.XL_CELL_NUMBER:
                show = shown.get(cell.xf_index)
                return show(cell.value) if show else float(cell.value)
            case xlrd.XL_CELL_DATE:
                return day_text(epoch, cell.value, timedelta(days=1))
            case xlrd.XL_CELL_BOOLEAN:
                return "TRUE" if cell.value else "FALSE"
            case xlrd.XL_CELL_ERROR:
                return str(xlrd.error_text_from_code.get(cell.value, "#ERROR!"))
        return str(cell.value)

    sheets = []
    for sheet in book.sheets():
        rows = [[*map(as_cell, row), *[""] * (sheet.ncols - len(row))] for row in sheet.get_rows()]
        fill_merged(rows, ((top, end - 1, left) for top, end, left, _ in sheet.merged_cells))
        sheets.append(Sheet(sheet.name, rows, hidden=bool(sheet.visibility), epoch=epoch))
    return sheets
