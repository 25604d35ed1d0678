"""The user's corrections, kept for the next file that has the same headers.

Headers and cells are stored as digests, since a cell can be anything that a patient said.
"""

import hashlib
import json
from dataclasses import asdict, replace
from pathlib import Path

from ovarian_desktop.exam.parsing import spelling
from ovarian_desktop.exchange.tables.coding import Coding, Corrections
from ovarian_desktop.exchange.tables.headers import comparable
from ovarian_desktop.exchange.tables.layout import DataColumn, DataTable
from ovarian_desktop.locations import data_folder
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.saving import atomic_write

_VERSION = 2
"""Format 1 lacks epochs and rows that are left out, and is read as it is."""
_ITSELF = "as written"
_SMALL_CODES = frozenset("012345")


def remember(table: DataTable, corrections: Corrections) -> None:
    columns = {
        _key(column): {"coding": asdict(_without_cells(coding)), "scale": _scale(column)}
        for column in table.columns
        if (coding := corrections.get(column.header))
    }
    path = _path(table)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(f"The corrections could not be kept: {error.strerror}.") from error
    with atomic_write(path) as file:
        file.write(
            json.dumps({"version": _VERSION, "columns": columns}, indent=1, default=str).encode()
        )


def recall(table: DataTable) -> Corrections:
    path = _path(table)
    if not path.is_file():
        return {}
    from pydantic import TypeAdapter

    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] not in (1, _VERSION):
            raise ValueError(stored["version"])
        codings = TypeAdapter(Coding)
        return {
            column.header: _applied_to(
                column, codings.validate_python(kept["coding"]), kept["scale"]
            )
            for column in table.columns
            if (kept := stored["columns"].get(_key(column)))
        }
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise Refusal(
            "The corrections that were kept for these columns are damaged, or come from a newer "
            f"version. Delete {path} and make them again."
        ) from error


def _without_cells(coding: Coding) -> Coding:
    codes = {
        _digest(spelling(text)): _ITSELF if meaning == text else meaning
        for text, meaning in coding.codes.items()
    }
    return replace(coding, codes=codes)


def _applied_to(column: DataColumn, kept: Coding, scale: list[str]) -> Coding:
    codes = {
        text: text if meaning == _ITSELF else meaning
        for text in (column.counts if kept.codes else ())
        if (meaning := kept.codes.get(_digest(spelling(text)))) is not None
    }
    # "1 is no" was said of a column of 1 and 2. It must not reach a column of 0 and 1.
    if not set(_scale(column)) <= set(scale):
        codes = {text: to for text, to in codes.items() if spelling(text) not in _SMALL_CODES}
    return replace(kept, codes=codes)


def _scale(column: DataColumn) -> list[str]:
    return sorted(_SMALL_CODES.intersection(map(spelling, column.counts)))


def _path(table: DataTable) -> Path:
    headers = " ".join(sorted(_key(column) for column in table.columns if not column.derived))
    return data_folder() / "column-mappings" / f"{_digest(headers)}.json"


def _key(column: DataColumn) -> str:
    return _digest(comparable(column.header))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
