"""The shapes in which REDCap and Castor export: events, repeating instruments and checkboxes."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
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
    return _with_checkboxes_joined(_with_rows_joined(table))


def _with_rows_joined(table: DataTable) -> DataTable:
    """REDCap gives a patient a row for each event, and for each instance of a repeating form.

    The rows that describe lesions are kept. Her other rows fill their empty cells.
    """
    instruments, events = _texts(table, "repeatinstrument"), _texts(table, "eventname")
    if not any(instruments) and not any(events):
        return table
    records = defaultdict[object, list[int]](list)
    for at, record in enumerate(table.columns[0].cells):
        records[(at,) if record == "" or at in table.faults else record].append(at)
    lesions = _lesion_rows(table, instruments)
    sources = {
        at: found
        for positions in records.values()
        for at, found in _sources(positions, lesions, events)
    }
    kept = sorted(sources)

    def joined(column: DataColumn) -> Iterator[Cell]:
        # Of what was recorded after the scan, only the histology belongs to it.
        depth = None if column.match and column.match.field.name == "outcome" else -1
        for at in kept:
            tiers = ({column.cells[row] for row in rows} - {""} for rows in sources[at][:depth])
            given = next(filter(None, tiers), {""})
            yield SEVERAL_ANSWERS if len(given) > 1 else given.pop()

    absorbed = (row for at, row in enumerate(table.rows) if at not in sources)
    return replace(
        table,
        columns=tuple(replace(column, cells=list(joined(column))) for column in table.columns),
        rows=[table.rows[at] for at in kept],
        skipped={**table.skipped, **dict.fromkeys(absorbed, "joined to the patient's lesion rows")},
        faults={new: table.faults[old] for new, old in enumerate(kept) if old in table.faults},
    )


def _sources(
    positions: list[int], lesions: set[int], events: Sequence[str]
) -> Iterator[tuple[int, list[list[int]]]]:
    """A patient's rows to keep, each with the rows that fill it, in order of precedence.

    These are itself, its event, the events since her last scan, and the events after all scans.
    """
    by_event = defaultdict[str, list[int]](list)
    for at in positions:
        by_event[events[at]].append(at)
    scans = [event for event, rows in by_event.items() if lesions.intersection(rows)] or [*by_event]
    later = [at for at in positions if at > by_event[scans[-1]][-1] and events[at] not in scans]
    earlier: list[int] = []
    for event, rows in by_event.items():
        if event not in scans:
            earlier = [*earlier, *rows]
            continue
        kept = [at for at in rows if at in lesions] or rows[:1]
        others = sorted(set(rows).difference(kept))
        for at in kept:
            yield at, [[at], others, earlier, later if event == scans[-1] else []]
        earlier = []


def _texts(table: DataTable, name: str) -> list[str]:
    """A bookkeeping column, under its raw name or its label. If it is absent, empty cells."""
    for column in table.columns:
        if plain(column.title).removeprefix("redcap") == name:
            return [column.texts[cell] for cell in column.cells]
    return [""] * len(table.rows)


def _lesion_rows(table: DataTable, instruments: Sequence[str]) -> set[int]:
    """The filled rows of the form that has the most lesion fields. The base row is a form too."""
    fields, rows = Counter[str](), set[int]()
    for column in table.columns:
        if column.match and column.match.field.name in PER_LESION:
            filled = [at for at, cell in enumerate(column.cells) if cell != ""]
            fields.update(sorted({instruments[at] for at in filled}))
            rows.update(filled)
    if not fields:  # The headers are yet to be mapped: take the form that repeats most.
        fields, rows = (
            Counter(filter(None, instruments)),
            {at for at, it in enumerate(instruments) if it},
        )
    form = max(fields, key=fields.__getitem__, default="")
    return {at for at in rows if instruments[at] == form}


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
