"""OpenDocument workbooks. Their XML holds what calamine omits: merges, and each cell as shown."""

import io
import re
from collections.abc import Iterator
from datetime import date
from xml.etree.ElementTree import Element, iterparse

from ovarian_desktop.exchange.tables.number_formats import percent
from ovarian_desktop.exchange.tables.sheets import (
    EPOCH_1900,
    Cell,
    Sheet,
    check_extents,
    fill_merged,
)

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text")
)
_ROW, _PARAGRAPH = f"{_TABLE}table-row", f"{_TEXT}p"
_TYPE, _VALUE = f"{_OFFICE}value-type", f"{_OFFICE}value"
_REPEATS, _SPAN = f"{_TABLE}number-columns-repeated", f"{_TABLE}number-rows-spanned"
_SPACES = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}
_BARE_NUMBER = re.compile(r"#*|[-−(]?(?!0\d)[\d.,'’\s]+(E[-+]?\d+)?\)?")


def read_ods(xml: bytes) -> list[Sheet]:
    sheets, extents = list[Sheet](), list[tuple[int, int]]()
    epoch, hidden_styles = EPOCH_1900, set[str | None]()
    rows, merges = list[list[Cell]](), list[tuple[int, int, int]]()
    height = width = 0
    for _, element in iterparse(io.BytesIO(xml)):
        if element.tag == _ROW:
            top = height
            height += int(element.get(f"{_TABLE}number-rows-repeated", 1))
            # Empty rows and cells repeat to the sheet's edge, so only filled ones are laid out.
            if runs := list(_filled_runs(element)):
                width = max(width, runs[-1][1])
                check_extents([*extents, (height, width)])
                row: list[Cell] = [""] * runs[-1][1]
                for start, end, cell, span in runs:
                    row[start:end] = [cell] * (end - start)
                    if span:
                        merges.append((top, top + int(span) - 1, start))
                rows += [row.copy() if at >= top else [] for at in range(len(rows), height)]
            element.clear()
        elif element.tag == f"{_TABLE}table":
            for row in rows:
                row += [""] * (width - len(row))
            fill_merged(rows, merges)
            hidden = element.get(f"{_TABLE}style-name", "") in hidden_styles
            sheets.append(Sheet(element.get(f"{_TABLE}name", ""), rows, hidden=hidden, epoch=epoch))
            extents.append((len(rows), width))
            rows, merges, height, width = [], [], 0, 0
        elif element.tag == f"{_STYLE}style":
            if any(part.get(f"{_TABLE}display") == "false" for part in element):
                hidden_styles.add(element.get(f"{_STYLE}name"))
        elif element.tag == f"{_TABLE}null-date":
            epoch = date.fromisoformat(element.get(f"{_TABLE}date-value", str(epoch))[:10])
    return sheets


def _filled_runs(row: Element) -> Iterator[tuple[int, int, Cell, str | None]]:
    """Each run of equal cells: its first column, the one after its last, its value and rowspan."""
    end = 0
    for element in row:
        start, end = end, end + int(element.get(_REPEATS, 1))
        if (cell := _as_cell(element)) != "":
            yield start, end, cell, element.get(_SPAN)


def _as_cell(element: Element) -> Cell:
    shown = "\n".join([_text(part) for part in element if part.tag == _PARAGRAPH])
    match element.get(_TYPE):
        case "float" if _BARE_NUMBER.fullmatch(shown):
            return float(element.get(_VALUE, ""))  # With the digits that the format rounds away.
        case "percentage":
            return percent(float(element.get(_VALUE, "")))
        case "date":
            return element.get(f"{_OFFICE}date-value", shown).replace("T", " ")
        case "boolean":
            return element.get(f"{_OFFICE}boolean-value", shown).upper()
    return shown or element.get(f"{_OFFICE}string-value", "")


def _text(element: Element) -> str:
    text = element.text or _SPACES.get(element.tag, "")
    for part in element:
        text += _text(part) + (part.tail or "")
    return text
