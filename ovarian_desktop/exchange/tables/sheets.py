"""A file's cells before any meaning is given to them, and how many there may be."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta

from ovarian_desktop.refusal import Refusal

Cell = str | float
"""Text, or a number that the file stores as one and whose decimal mark is thus beyond doubt."""

MAX_FILE_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 500_000_000
MAX_ROWS = 200_000
MAX_COLUMNS = 20_000
MAX_CELLS = 12_000_000
ROWS_ABOVE_DATA = 50
"""How far down the header is looked for. These rows do not count towards the limit."""

EPOCH_1900, EPOCH_1904, EPOCH_1960 = date(1899, 12, 30), date(1904, 1, 1), date(1960, 1, 1)
EPOCH_1970 = date(1970, 1, 1)
EPOCHS = {"1900": EPOCH_1900, "1904": EPOCH_1904, "1960": EPOCH_1960, "1970": EPOCH_1970}
"""Day 0 of a date that is stored as a number: in Excel, in old Mac Excel, Stata and SAS, and R."""

PASSWORD = "It is protected by a password. Save a copy without one."
DAMAGED_WORKBOOK = "It is damaged, or not a workbook. Save it again as xlsx or CSV."


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: Sequence[Sequence[Cell]]
    """Empty ones included, so that a row's position gives its number."""
    first_row: int = 1
    hidden: bool = False
    separator: str | None = None
    """Of a text file."""
    descriptions: Mapping[int, str] = field(default_factory=dict)
    """A statistics program's variable labels, by column."""
    value_labels: Mapping[int, Mapping[Cell, str]] = field(default_factory=dict)
    encoding: str | None = None
    """None where the file itself settles it."""
    epoch: date = EPOCH_1900


def check_size(rows: int, columns: int, what: str = "The table", advice: str = "") -> None:
    if rows > MAX_ROWS + ROWS_ABOVE_DATA or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        # A text file's rows are counted before its columns are known, and the other way round.
        reach = [f"row {rows:,}"] if rows > 1 else []
        reach += [f"column {column_letters(columns - 1)}"] if columns > 1 else []
        raise Refusal(
            f"{what} reaches {' and '.join(reach)}. The limit is "
            f"{MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. "
            + (advice or "Split the file, or leave out columns.")
        )


def check_extents(extents: Iterable[tuple[int, int]]) -> None:
    """Of a workbook's sheets, in rows and columns. Many sheets must not add up to more."""
    cells, widest = 0, 1
    for rows, columns in extents:
        check_size(rows, columns, "A sheet", "If the table is smaller, delete the cells beyond it.")
        cells, widest = cells + rows * columns, max(widest, columns)
    check_size(cells // widest, widest, "In all, it")


def fill_merged(rows: Sequence[list[Cell]], merges: Iterable[tuple[int, int, int]]) -> None:
    """A cell that is merged over several rows holds for each. Merges are top, bottom and column."""
    for top, bottom, column in merges:
        for row in rows[top + 1 : bottom + 1]:
            if column < len(row) and any(cell != "" for cell in row):
                row[column] = rows[top][column]


def day_text(epoch: date, count: float, unit: timedelta) -> str:
    """A stored date as year-month-day. One beyond the calendar spoils its own cell only."""
    try:
        return str(datetime.combine(epoch, time()) + count * unit).removesuffix(" 00:00:00")
    except (OverflowError, ValueError):
        return "#DATE OUT OF RANGE!"


def column_letters(position: int) -> str:
    """A, B, … Z, AA, as a spreadsheet heads its columns."""
    before, last = divmod(max(position, 0), 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)
