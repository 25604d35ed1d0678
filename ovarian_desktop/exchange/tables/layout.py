"""Finding the table on a sheet: its header, its rows, and what merely stands around it."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import islice, zip_longest
from unicodedata import normalize

from ovarian_desktop.exam.parsing import as_text, spelling
from ovarian_desktop.exchange.tables import headers
from ovarian_desktop.exchange.tables.coding import is_missing, quoted
from ovarian_desktop.exchange.tables.sheets import (
    ROWS_ABOVE_DATA,
    Cell,
    Sheet,
    check_size,
    column_letters,
)
from ovarian_desktop.exchange.tables.writing import FORMULA
from ovarian_desktop.refusal import Refusal

Row = Sequence[Cell]

_HEADER = "repeating the header"
_TOTALS = {"total", "totals", "subtotal", "subtotals", "grand total"}
_STATISTIC = re.compile(r"(sum|mean|average|median|sd|min(imum)?|max(imum)?|count):?", re.I)
_INVISIBLE = "\u200b\u200e\u200f\ufeff\x1a"
"""Zero-width characters from web pages, and DOS's end-of-file mark."""


@dataclass(frozen=True)
class DataColumn:
    header: str
    """Unique within its table."""
    cells: Sequence[Cell]
    title: str = ""
    """The header as it was written, which may be empty or the same as another."""
    description: str = ""
    labels: Mapping[str, str] = field(default_factory=dict)
    """What the file itself says that its codes mean."""
    joined_into: str = ""
    """For a checkbox: the header of the column that holds its question's answer."""
    derived: bool = False
    """It was made from other columns, and is not in the file."""

    @cached_property
    def _cell_counts(self) -> Counter[Cell]:
        return Counter(self.cells)

    @cached_property
    def texts(self) -> dict[Cell, str]:
        """Each distinct cell as text. All further work is done once for each of these."""
        return {cell: text_of(cell) for cell in self._cell_counts}

    @cached_property
    def counts(self) -> Counter[str]:
        """How often each text occurs, empty cells apart."""
        counts = Counter[str]()
        for text, count in zip(self.texts.values(), self._cell_counts.values(), strict=True):
            if text:
                counts[text] = counts.get(text, 0) + count
        return counts

    def count_of(self, texts: Iterable[str]) -> int:
        return sum(self.counts[text] for text in texts)

    def label_of(self, text: str) -> str:
        """What the file says that a code means, or else the text itself."""
        return self.labels.get(spelling(text)) or self.labels.get(text, text)

    def spelt_as(self, values: str) -> list[str]:
        """The texts that a user means by a value or label, or by several with commas between."""
        for wanted in ({spelling(values)}, set(map(spelling, values.split(",")))):
            found = [t for t in self.counts if wanted & {spelling(t), spelling(self.label_of(t))}]
            if found:
                break
        return found

    def require_values(self, values: str) -> list[str]:
        """As `spelt_as`, where a value that never occurs is a mistake."""
        found = self.spelt_as(values)
        whole = spelling(values) in map(spelling, (*found, *map(self.label_of, found)))
        for value in () if whole else values.split(","):
            if not self.spelt_as(value):
                has = quoted(self.counts) or "none"
                raise Refusal(f"“{self.header}” never has the value {value}. It has {has}.")
        return found

    @cached_property
    def match(self) -> headers.Match | None:
        if self.joined_into:
            return None
        return headers.match(self.title) or headers.match(self.description)


@dataclass(frozen=True)
class DataTable:
    """Every row below the header is either in `rows` or, with the reason, in `skipped`."""

    name: str
    columns: tuple[DataColumn, ...]
    rows: Sequence[int]
    """Numbered as the user's spreadsheet shows them."""
    skipped: Mapping[int, str]
    faults: Mapping[int, str]
    """By position in `rows`: what is wrong with a row as a whole."""
    separator: str | None
    hidden: bool
    encoding: str | None
    epoch: date

    @property
    def recognised(self) -> int:
        return len({column.match.field.name for column in self.columns if column.match})


def text_of(cell: Cell) -> str:
    if not isinstance(cell, str):
        # A spreadsheet keeps 15 digits, so a longer number is not what was typed.
        return as_text(cell) if abs(cell) < 1e15 else f"{cell:.14E}"
    text = cell.strip().strip(_INVISIBLE)
    # The apostrophe with which an export keeps text from becoming a formula.
    return text[1:].strip() if text[:1] == "'" and FORMULA.match(text, 1) else text


def find_table(sheet: Sheet) -> DataTable | None:
    """The sheet's table, or None if no row looks like a header."""
    top = _header_position(sheet)
    if top is None:
        return None
    titles = [" ".join(normalize("NFKC", text_of(cell)).split()) for cell in sheet.rows[top]]
    skipped = {
        sheet.first_row + at: "above the header" for at in range(top) if _filled(sheet.rows[at])
    }
    header = _names(sheet.rows[top])
    numbers: list[int] = []
    body: list[Row] = []
    faults: dict[int, str] = {}
    under_other_header = False
    for number, row in enumerate(islice(sheet.rows, top + 1, None), sheet.first_row + top + 1):
        if reason := _reason_to_skip(row, header):
            skipped[number] = reason
            if reason == _HEADER:
                under_other_header = _names(row) != header
        elif not body and _gives_units(row):
            titles = [_with_unit(*pair) for pair in zip_longest(titles, row, fillvalue="")]
            skipped[number] = "of units"
        else:
            if under_other_header:
                faults[len(body)] = "it is under a second header that differs, so it is not read"
            numbers.append(number)
            body.append(row)
    # Only at the foot: higher up, Min is a name and SD are someone's initials.
    while len(body) > 1 and _is_statistic(body[-1]):
        body.pop()
        skipped[numbers.pop()] = "of totals"
        faults.pop(len(body), None)
    check_size(len(body), len(titles))
    faults |= _ragged(body, titles)
    for position, row in enumerate(body):
        if position in faults or len(row) != len(titles):
            # Of a faulty row only the first cell is sure to be in its own column.
            kept = row[: 1 if position in faults else len(titles)]
            body[position] = [*kept, *[""] * (len(titles) - len(kept))]
    above = sheet.rows[top - 1] if top else ()
    columns = _columns(sheet, titles, above, body)
    return DataTable(
        sheet.name,
        columns,
        numbers,
        skipped,
        faults,
        sheet.separator,
        sheet.hidden,
        sheet.encoding,
        sheet.epoch,
    )


def _filled(row: Row) -> list[str]:
    return [text for text in map(text_of, row) if text]


def _header_position(sheet: Sheet) -> int | None:
    """The first of the rows that look most like a header."""
    if sheet.first_row == 0:
        return 0
    best, most = None, 0
    filled_rows = ((at, texts) for at, row in enumerate(sheet.rows) if (texts := _filled(row)))
    for position, texts in islice(filled_rows, ROWS_ABOVE_DATA):
        score = headers.header_score(texts)
        if score > most:
            best, most = position, score
        elif not score and 3 < len(texts) <= most:
            break  # The data have begun, under a header that is wide enough for them.
    return best


def _names(row: Row) -> dict[str, int]:
    return {text.casefold(): at for at, text in enumerate(map(text_of, row)) if text}


def _reason_to_skip(row: Row, header: Mapping[str, int]) -> str | None:
    """Why a row below the header is no patient's."""
    first = next(filter(None, map(text_of, row)), "").casefold()
    if not first:
        return "empty"
    if first.rstrip(":") in _TOTALS:
        return "of totals"
    prose = first.startswith(("# ", "*", "`")) or first.count(" ") > 2
    if prose and len(header) > 1 and len(_filled(row)) == 1:
        return "with only a note"
    if first in header and 2 * len(_names(row).keys() & header) > len(_filled(row)):
        return _HEADER
    return None


def _is_statistic(row: Row) -> bool:
    name, *figures = _filled(row)
    return bool(_STATISTIC.fullmatch(name)) and all(map(headers.NUMERIC.fullmatch, figures))


def _gives_units(row: Row) -> bool:
    texts = [text for text in _filled(row) if not is_missing(text)]
    # Y is yes far more often than years.
    return 2 * sum(headers.is_remark(text) for text in texts if text not in "Yy") > len(texts)


def _with_unit(title: Cell, unit: Cell) -> str:
    text = text_of(unit).strip("()[]")
    said = text in ("", "-") or str(title).casefold().rstrip(")]").endswith(text.casefold())
    return str(title) if said else f"{title} ({text})"


def _ragged(body: list[Row], titles: list[str]) -> dict[int, str]:
    """The rows of a text file whose cells may have moved to a neighbour's column."""
    width = len(titles)
    lengths = Counter(map(len, body))
    # Some programs end every row with a separator. The header's length wins a tie.
    usual = max([width, *(each for each in lengths if each > width)], key=lengths.__getitem__)
    named = max(at for at, title in enumerate(titles, 1) if title)
    return {
        position: f"it has {len(row)} cells under {width} headers, so it is not read: look for a "
        f"{'stray' if len(row) > width else 'missing'} separator or a stray quotation mark"
        for position, row in enumerate(body)
        if len(row) < named or (len(row) > width and (len(row) != usual or _filled(row[width:])))
    }


def _columns(
    sheet: Sheet, titles: list[str], above: Row, body: list[Row]
) -> tuple[DataColumn, ...]:
    columns = []
    taken = set[str]()
    by_column = zip(*body, strict=True) if body else [()] * len(titles)
    for at, (title, cells) in enumerate(zip(titles, by_column, strict=False)):
        # In a header of two rows, a column without a group may be named in the upper one.
        upper = text_of(above[at]) if at < len(above) else ""
        if not title and headers.match(upper):
            title = upper
        if not title and not _filled(cells):
            continue
        place = f"column {column_letters(at)}"
        header = title or f"Unnamed {place}"
        if header in taken:
            header = f"{title}, {place}"
        taken.add(header)
        declared = {text_of(code): label for code, label in sheet.value_labels.get(at, {}).items()}
        labels = declared or headers.legend(title)
        columns.append(DataColumn(header, cells, title, sheet.descriptions.get(at, ""), labels))
    return tuple(columns)
