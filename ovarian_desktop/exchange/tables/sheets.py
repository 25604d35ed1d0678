"""A file's cells before any meaning is given to them, and how many there may be."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ovarian_desktop.refusal import Refusal

Cell = str | float
"""Text, or a number that the file stores as one and whose decimal mark is thus beyond doubt."""

MAX_FILE_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 250_000_000
MAX_ROWS = 200_000
MAX_COLUMNS = 2_000
MAX_CELLS = 12_000_000
ROWS_ABOVE_DATA = 50
"""How far down the header is looked for. These rows do not count towards the limit."""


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
    """SPSS's variable labels, by column."""
    value_labels: Mapping[int, Mapping[Cell, str]] = field(default_factory=dict)
    notes: Sequence[str] = ()
    """What the user should know about how it was read."""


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


def column_letters(position: int) -> str:
    """A, B, … Z, AA, as a spreadsheet heads its columns."""
    before, last = divmod(max(position, 0), 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)
