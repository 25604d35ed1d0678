"""From a file of any supported format to its tables."""

from collections.abc import Sequence
from pathlib import Path

from ovarian_desktop.exchange.tables.coding import quoted
from ovarian_desktop.exchange.tables.delimited import read_delimited
from ovarian_desktop.exchange.tables.layout import DataTable, find_table
from ovarian_desktop.exchange.tables.redcap import reshaped
from ovarian_desktop.exchange.tables.sheets import MAX_FILE_BYTES, PASSWORD, Sheet
from ovarian_desktop.exchange.tables.statistical import read_statistical, statistical_format
from ovarian_desktop.refusal import Refusal

SUFFIXES: tuple[str, ...] = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods")
SUFFIXES += (".sav", ".zsav", ".dta", ".sas7bdat", ".xpt")


def read_tables(path: Path, encoding: str | None = None) -> list[DataTable]:
    """The table of each sheet that has one, the likeliest to hold the cases first."""
    try:
        sheets = _read_sheets(path, encoding)
        tables = [reshaped(table) for table in map(find_table, sheets) if table]
        if not tables:
            raise Refusal("It has no row of column names. Put one above the first case.")
    except Refusal as refusal:
        raise Refusal(f"{path.name} cannot be read. {refusal}") from refusal
    return sorted(
        tables, key=lambda each: (not each.rows, each.hidden, -each.recognised, -len(each.rows))
    )


def tables_with_cases(tables: Sequence[DataTable]) -> list[DataTable]:
    """The tables that could each be the one meant, such as a sheet for every year."""
    best, *others = tables
    enough = max(2, best.recognised / 2)
    return [best] + [
        each for each in others if each.rows and not each.hidden and each.recognised >= enough
    ]


def choose_table(tables: Sequence[DataTable], sheet: str | None) -> DataTable:
    if sheet is not None:
        for table in tables:
            if table.name.strip().casefold() == sheet.strip().casefold():
                return table
        names = quoted((each.name for each in tables), most=60)
        has = f"These have one: {names}." if tables[0].name else "The file has no sheets."
        raise Refusal(f"There is no sheet “{sheet}” with a table. {has}")
    if len(likely := tables_with_cases(tables)) > 1:
        raise Refusal(
            f"Several sheets hold cases: {quoted(each.name for each in likely)}. "
            "Choose one with --sheet NAME, or put all the rows on one sheet."
        )
    return tables[0]


def _read_sheets(path: Path, encoding: str | None) -> list[Sheet]:
    try:
        with path.open("rb") as file:
            too_large = path.stat().st_size > MAX_FILE_BYTES
            content = b"" if too_large else file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Refusal(f"{error.strerror}.") from error
    if too_large or len(content) > MAX_FILE_BYTES:
        raise Refusal(f"It is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")
    if not content.strip():
        raise Refusal("It is empty.")
    # The content decides, since exports are often misnamed. Each library loads only when needed.
    if content.startswith(b"PK\x03\x04"):
        from ovarian_desktop.exchange.tables.workbooks import read_workbook

        return read_workbook(content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        from ovarian_desktop.exchange.tables.xls import read_xls

        return read_xls(content)
    if content.startswith(b"ENCRYPTEDSAV", 8):
        raise Refusal(PASSWORD)
    if kind := statistical_format(content):
        return [read_statistical(content, kind, encoding)]
    return [read_delimited(content, encoding)]
