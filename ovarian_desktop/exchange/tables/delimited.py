"""CSV and its relatives."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from ovarian_desktop.exchange.tables.encoding import decode, likeliest_encoding
from ovarian_desktop.exchange.tables.headers import header_score, match
from ovarian_desktop.exchange.tables.sheets import (
    MAX_FILE_BYTES,
    MAX_ROWS,
    ROWS_ABOVE_DATA,
    Sheet,
    check_size,
)
from ovarian_desktop.refusal import Refusal

if TYPE_CHECKING:
    from _csv import Reader

_SEPARATORS = "\t;|,"


def read_delimited(content: bytes, encoding: str | None) -> Sheet:
    encoding = encoding or likeliest_encoding(content)
    text = decode(content, encoding).replace("\0", "")  # Databases pad their text with it.
    if re.match(r"\s*<(!doctype|html|table|\?xml)", text, re.IGNORECASE):
        raise Refusal("It is a web page or XML. Open it in a spreadsheet and save it as xlsx.")
    lines = _lines(text)
    separator = max(_SEPARATORS, key=lambda each: _header_under(lines, each))
    if lines and not any(mark in lines[0] for mark in _SEPARATORS) and _is_spaced(lines):
        separator = " "
    check_size(1, max((line.count(separator) for line in lines[:ROWS_ABOVE_DATA]), default=0))
    check_size(len(lines), "".join(lines).count(separator) // max(len(lines), 1))
    rows = list(_records(lines, separator))
    # R begins each row with its name, in quotation marks, and gives that column no header.
    is_quoted = len(rows) > 1 and all(line.startswith('"') for line in lines)
    if is_quoted and all(len(row) == len(rows[0]) + 1 and row[-1] for row in rows[1:]):
        rows[0] = ("", *rows[0])
    return Sheet("", rows, separator=separator, encoding=encoding)


def _is_spaced(lines: list[str]) -> bool:
    """Whether spaces part the cells, as R writes by default, and not the words of one header."""
    header, *rows = _reader([line[:20_000] for line in lines[:2]], " ")
    known = {found.field.name for found in map(match, header) if found and found.exact}
    return len(known) > 1 and all(len(row) - len(header) in (0, 1) for row in rows)


def _lines(text: str) -> list[str]:
    if _breaks(text) > MAX_ROWS:
        # Excel writes empty rows as far down as they are formatted, which may be a million.
        filled = text.rstrip(f"{_SEPARATORS} \r\n")
        check_size(_breaks(filled) + 1, 1)
        text = filled + re.split("[\r\n]", text[len(filled) :], maxsplit=1)[0]
    return io.StringIO(text, newline="").readlines()


def _breaks(text: str) -> int:
    return max(text.count("\n"), text.count("\r"))


def _reader(lines: list[str], separator: str) -> "Reader":
    csv.field_size_limit(MAX_FILE_BYTES)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _header_under(lines: list[str], separator: str) -> tuple[int, int]:
    """The header shows the separator. In the rows, commas also occur in numbers and in prose."""
    top = [line[:20_000] for line in islice(filter(str.strip, lines), ROWS_ABOVE_DATA)]
    rows = [row for row in _reader(top, separator) if len(row) > 1]
    best = max((header_score([cell for cell in row if cell]) for row in rows), default=0)
    return best, "".join(top[:1]).count(separator)


def _records(lines: list[str], separator: str) -> Iterator[Sequence[str]]:
    reader = _reader(lines, separator)
    end = width = 0
    seen: dict[str, str] = {}
    for record in reader:
        start, end = end, reader.line_num
        if end > start + 1 and _holds_rows(lines[start:end], separator, width):
            for line in lines[start:end]:
                yield next(_reader([line.rstrip("\r\n")], separator), [])
        else:
            width = max(width, len(record))
            # One object for each distinct text halves the memory, and speeds all that follows.
            yield tuple(map(seen.setdefault, record, record))


def _holds_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether a quotation mark that was never closed has swallowed whole rows."""
    return width > 1 and sum(line.count(separator) >= width - 1 for line in lines) > 1
