"""SPSS data files, with their labels and declared missing values."""

import io
from typing import Any

import pyreadstat

from ovarian_desktop.exchange.tables.sheets import (
    MAX_CELLS,
    MAX_ROWS,
    ROWS_ABOVE_DATA,
    Cell,
    Sheet,
    check_size,
)
from ovarian_desktop.refusal import Refusal


def read_spss(content: bytes) -> Sheet:
    try:
        _, about = pyreadstat.read_sav(io.BytesIO(content), metadataonly=True, output_format="dict")
        width = len(about.column_names)
        check_size(about.number_rows or 0, width)
        # A file need not say how many cases it has. Declared missing values arrive as None.
        most = min(MAX_ROWS + ROWS_ABOVE_DATA, MAX_CELLS // max(width, 1))
        columns, _ = pyreadstat.read_sav(
            io.BytesIO(content), output_format="dict", row_limit=most + 1
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise Refusal("It is a damaged SPSS file. Save it again, or export it as CSV.") from error
    cases = list(zip(*(map(_as_cell, column) for column in columns.values()), strict=True))
    check_size(len(cases), width)
    names = about.column_names
    return Sheet(
        "",
        [names, *cases],
        first_row=0,  # SPSS numbers its cases from 1.
        descriptions={at: label for at, label in enumerate(about.column_labels) if label},
        value_labels={
            names.index(name): {_as_cell(code): label for code, label in labels.items()}
            for name, labels in about.variable_value_labels.items()
        },
    )


def _as_cell(value: Any) -> Cell:
    if value is None or value != value:
        return ""
    return float(value) if isinstance(value, int | float) else str(value)
