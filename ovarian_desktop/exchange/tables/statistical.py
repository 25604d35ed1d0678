"""SPSS, Stata and SAS data files, with their labels and declared missing values."""

import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from ovarian_desktop.exchange.tables.encoding import decode
from ovarian_desktop.exchange.tables.sheets import (
    EPOCH_1900,
    EPOCH_1960,
    MAX_CELLS,
    MAX_ROWS,
    ROWS_ABOVE_DATA,
    Cell,
    Sheet,
    check_size,
    day_text,
)
from ovarian_desktop.refusal import Refusal


@dataclass(frozen=True)
class StatisticalFormat:
    program: str
    signature: bytes
    """A pattern for the file's first bytes."""
    reader: str
    """pyreadstat's function."""
    epoch: date
    date_formats: dict[str, timedelta]
    """Patterns for the display formats of dates, each with the unit that they count."""


_DAY, _SECOND = timedelta(days=1), timedelta(seconds=1)
_SPSS_DATES = {"[AEJS]?DATE|YMDHMS": _SECOND}
_STATA_DATES = {"%-?t?d": _DAY, "%-?t[cC]": _SECOND / 1000}
_SAS_DATES = {
    "DATETIME|DATEAMPM|(E|B|IS)8601D[TN]": _SECOND,
    "DATE|DDMMYY|MMDDYY|YYMMDD|(E|B|IS)8601DA|WEEKDAT|WORDDAT": _DAY,
}
_FORMATS = (
    StatisticalFormat("SPSS", rb"\$FL[23]", "read_sav", date(1582, 10, 14), _SPSS_DATES),
    StatisticalFormat(
        "Stata", rb"<stata_dta>|[h-s][\x01\x02]\x01", "read_dta", EPOCH_1960, _STATA_DATES
    ),
    StatisticalFormat("SAS", rb"\0{12}\xc2\xea\x81\x60", "read_sas7bdat", EPOCH_1960, _SAS_DATES),
    StatisticalFormat("SAS", rb"HEADER RECORD\*{7}LIB", "read_xport", EPOCH_1960, _SAS_DATES),
)
_ZERO_PADDED = re.compile(r"(?:[NZ]|%0)(\d\d?)(?:\.0?f?)?")


def statistical_format(content: bytes) -> StatisticalFormat | None:
    return next((each for each in _FORMATS if re.match(each.signature, content)), None)


def read_statistical(content: bytes, kind: StatisticalFormat, encoding: str | None) -> Sheet:
    import pyreadstat

    def read(**options: Any) -> Any:
        # Latin-1 passes the bytes through, to be decoded cell by cell.
        as_bytes = {"encoding": "latin1"} if encoding else {}
        reader = getattr(pyreadstat, kind.reader)
        return reader(io.BytesIO(content), output_format="dict", **as_bytes, **options)

    def text(stored: str) -> str:
        return decode(stored.encode("latin1"), encoding) if encoding else stored

    try:
        _, about = read(metadataonly=True)
        names = about.column_names
        check_size(about.number_rows or 0, len(names))
        # A file need not say how many cases it has. Declared missing values arrive as None.
        most = min(MAX_ROWS + ROWS_ABOVE_DATA, MAX_CELLS // max(len(names), 1))
        columns, _ = read(row_limit=most + 1, disable_datetime_conversion=True)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        if encoding is None:  # One text outside the declared encoding stops the library.
            return read_statistical(content, kind, "utf-8")
        locked = ", or has a password" if kind.reader == "read_sas7bdat" else ""
        raise Refusal(
            f"It is a damaged {kind.program} file{locked}. Save it again, or export it as CSV."
        ) from error

    def cells(name: str, values: Any) -> list[Cell]:
        show = _display(kind, about.original_variable_types.get(name) or "")
        if about.readstat_variable_types[name] == "float":  # Single precision: 0.45, not 0.44999.
            values = [value and float(f"{value:.7g}") for value in values]
        return [
            text(it) if isinstance(it, str) else "" if it is None or it != it else show(float(it))
            for it in values
        ]

    cases = list(zip(*(cells(name, values) for name, values in columns.items()), strict=True))
    check_size(len(cases), len(names))
    return Sheet(
        "",
        [list(map(text, names)), *cases],
        first_row=0,  # These programs number their cases from 1.
        descriptions={at: text(label) for at, label in enumerate(about.column_labels) if label},
        value_labels={
            at: dict(zip(cells(name, labels), map(text, labels.values()), strict=True))
            for at, name in enumerate(names)
            if (labels := about.variable_value_labels.get(name))
        },
        encoding=encoding,
        epoch=EPOCH_1960 if kind.epoch == EPOCH_1960 else EPOCH_1900,
    )


def _display(kind: StatisticalFormat, code: str) -> Callable[[float], Cell]:
    """How the program shows a variable's numbers."""
    for pattern, unit in kind.date_formats.items():
        if re.match(pattern, code):
            return lambda count: day_text(kind.epoch, count, unit)
    if padded := _ZERO_PADDED.fullmatch(code):
        return lambda number: f"{number:0{padded[1]}.0f}" if number.is_integer() else number
    return float
