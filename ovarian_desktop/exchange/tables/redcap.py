"""The shapes in which REDCap and Castor export: repeating instruments, and checkboxes."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from ovarian_desktop.exam.fields import PER_LESION
from ovarian_desktop.exam.parsing import plain
from ovarian_desktop.exchange.tables import headers
from ovarian_desktop.exchange.tables.coding import SEVERAL_ANSWERS, is_missing
from ovarian_desktop.exchange.tables.layout import DataColumn, DataTable
from ovarian_desktop.exchange.tables.sheets import Cell

_TICKED = {"1", "checked", "true", "yes"}
_UNTICKED = {"", "0", "unchecked", "false", "no"}


def reshaped(table: DataTable) -> DataTable:
    """With one row for each lesion, and one column for each question."""
    return _with_checkboxes_joined(_with_instruments_joined(table))


def _with_instruments_joined(table: DataTable) -> DataTable:
    """REDCap gives a patient a base row, and one more for each instance of a repeating form.

    The rows of the form that describes lesions are kept. Her other rows fill their empty cells.
    """
    instruments = _texts(table, "repeatinstrument")
    if not any(instruments):
        return table
    main = _lesion_instrument(table, instruments)
    records = defaultdict[object, list[int]](list)
    keys = zip(table.columns[0].cells, _texts(table, "eventname"), strict=True)
    for position, (record, event) in enumerate(keys):
        alone = record == "" or position in table.faults
        records[position if alone else (record, event)].append(position)
    donors: dict[int, list[int]] = {}
    for positions in records.values():
        lesions = [at for at in positions if instruments[at] == main] or positions[:1]
        donors |= dict.fromkeys(lesions, sorted(set(positions).difference(lesions)))
    kept = sorted(donors)

    def joined(cells: Sequence[Cell], position: int) -> Cell:
        if cells[position] != "":
            return cells[position]
        given = {cells[at] for at in donors[position]} - {""}
        return SEVERAL_ANSWERS if len(given) > 1 else next(iter(given), "")

    absorbed = (row for at, row in enumerate(table.rows) if at not in donors)
    return replace(
        table,
        columns=tuple(
            replace(column, cells=[joined(column.cells, at) for at in kept])
            for column in table.columns
        ),
        rows=[table.rows[at] for at in kept],
        skipped={**table.skipped, **dict.fromkeys(absorbed, "joined to the patient's lesion rows")},
        faults={new: table.faults[old] for new, old in enumerate(kept) if old in table.faults},
    )


def _texts(table: DataTable, name: str) -> list[str]:
    """A bookkeeping column, under its raw name or its label. If it is absent, empty cells."""
    for column in table.columns:
        if plain(column.title).removeprefix("redcap") == name:
            return [column.texts[cell] for cell in column.cells]
    return [""] * len(table.rows)


def _lesion_instrument(table: DataTable, instruments: Sequence[str]) -> str:
    """The form that fills the most lesion fields. The base row's name is empty."""
    filled = Counter[str]()
    for column in table.columns:
        if column.match and column.match.field.name in PER_LESION:
            pairs = zip(instruments, column.cells, strict=True)
            filled.update(sorted({instrument for instrument, cell in pairs if cell != ""}))
    return max(filled, key=filled.__getitem__, default="")


def _with_checkboxes_joined(table: DataTable) -> DataTable:
    """Boxes that are one question's answers get a column that holds the ticked one."""
    groups = defaultdict[str, dict[str, DataColumn]](dict)
    for column in table.columns:
        if found := headers.checkbox(column.title):
            name, option = found
            groups[name][option] = column
    columns = {column.header: [column] for column in table.columns}
    for name, boxes in groups.items():
        if len(boxes) < 2 or name in columns or not _is_one_question(name, boxes):
            continue
        by_row = zip(*(map(box.texts.get, box.cells) for box in boxes.values()), strict=True)
        answers = [_ticked(dict(zip(boxes, map(str, row), strict=True))) for row in by_row]
        for box in boxes.values():
            # Where no box is ticked the question was not answered, so no box says "no".
            cells = [
                cell if answer else "" for cell, answer in zip(box.cells, answers, strict=True)
            ]
            columns[box.header] = [replace(box, cells=cells, joined_into=name)]
        first = next(iter(boxes.values()))
        columns[first.header].insert(0, DataColumn(name, answers, name, derived=True))
    return replace(table, columns=tuple(each for run in columns.values() for each in run))


def _is_one_question(name: str, options: Collection[str]) -> bool:
    found = headers.match(name)
    return bool(found and found.field.choices) or {"yes", "no"} <= set(map(plain, options))


def _ticked(boxes: dict[str, str]) -> str:
    ticked = {
        # A cell that is neither ticked nor empty is passed on, to be asked about.
        option if text.casefold() in _TICKED else text
        for option, text in boxes.items()
        if text == option != "0" or text.casefold() not in _UNTICKED
        if not is_missing(text)
    }
    return SEVERAL_ANSWERS if len(ticked) > 1 else next(iter(ticked), "")
