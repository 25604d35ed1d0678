"""From a file to checked findings. Every command and the window import through here."""

from collections import Counter
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ovarian_desktop.exam.assembly import examine_rows
from ovarian_desktop.exam.declaration import Field, Kind
from ovarian_desktop.exam.fields import FIELDS, PERSONAL
from ovarian_desktop.exam.findings import EXAM, Findings
from ovarian_desktop.exam.parsing import Unreadable, Value
from ovarian_desktop.exchange.tables.categories import outcome_codes
from ovarian_desktop.exchange.tables.coding import IGNORED, Coding, Corrections, corrected, quoted
from ovarian_desktop.exchange.tables.files import choose_table, read_tables
from ovarian_desktop.exchange.tables.headers import TARGETS
from ovarian_desktop.exchange.tables.layout import DataColumn, DataTable
from ovarian_desktop.exchange.tables.mapping import MappedColumn, find_column, map_columns
from ovarian_desktop.exchange.tables.options import NO_OPTIONS, ImportOptions
from ovarian_desktop.exchange.tables.remembered import recall
from ovarian_desktop.exchange.tables.sheets import Cell
from ovarian_desktop.progress import Progress, portion, silent
from ovarian_desktop.refusal import Refusal

ROW = "row"
"""The name under which findings hold a problem of their whole row."""

_NAMES = {name for name in PERSONAL if FIELDS[name].kind is Kind.TEXT} - {"patient_id"}
_NOT_ASSESSED = {"outcome", "impression", *_NAMES}


@dataclass(frozen=True)
class RowProblem:
    row: int
    column: str
    message: str

    def __str__(self) -> str:
        return f"Row {self.row}{', ' if self.column else ''}{self.column}: {self.message}"


@dataclass(frozen=True)
class Imported:
    """One `Findings` for each of the table's rows, in order, whatever is wrong with it."""

    findings: list[Findings]
    table: DataTable
    columns: tuple[MappedColumn, ...]
    notes: tuple[str, ...] = ()
    """What the user should know about how the file was read."""

    @property
    def rows(self) -> Sequence[int]:
        return self.table.rows

    @property
    def skipped(self) -> Mapping[int, str]:
        return self.table.skipped

    @property
    def own_fields(self) -> tuple[Field, ...]:
        return tuple(each.field for each in self.columns if each.field and each.is_own)

    @cached_property
    def problems(self) -> list[RowProblem]:
        headers = {each.field.name: each.column.header for each in self.columns if each.field}
        return [
            RowProblem(row, headers.get(name, ""), message)
            for row, lesion in zip(self.rows, self.findings, strict=True)
            for name, message in lesion.problems.items()
            if name in (ROW, EXAM) or name in headers
        ]

    @property
    def summary(self) -> str:
        text = f"{len(self.rows):,} {'row' if len(self.rows) == 1 else 'rows'} read"
        if faulty := sum(bool(lesion.problems) for lesion in self.findings):
            text += f", {faulty:,} with problems"
        reasons = Counter(self.skipped.values())
        passed = ", ".join(f"{count:,} {reason}" for reason, count in reasons.items())
        return f"{text}. Rows passed over: {passed}." if passed else f"{text}."

    def name_of(self, header: str) -> str | None:
        """The name under which the findings hold a column, if it was read."""
        column = find_column(self.table.columns, header)
        read = (each.field.name for each in self.columns if each.field and each.column is column)
        return next(read, None)

    def require(self, names: Container[str]) -> None:
        """Refuse, with the cause, if the column of one of these fields has an open question."""
        lines = [
            f"  “{each.column.header}”: {question.text} {question.fix}\n"
            for each in self.columns
            for question in each.questions
            if each.field and each.field.name in names and question.blocks_import
        ]
        if lines:
            raise Refusal(
                f"The file can be read in more than one way.\n{''.join(lines)}"
                "Or open the file on the Admin tab's Data page and answer there: "
                "the answers then hold for every file with these columns."
            )


def read_cases(
    path: Path,
    options: ImportOptions = NO_OPTIONS,
    *,
    own: Sequence[Field] | None = None,
    optional: Collection[str] = (),
    progress: Progress = silent,
) -> Imported:
    """Cases to learn from or to keep. Whatever the file leaves open is refused with its cause.

    `own` are the other columns that are needed; by default all that could be inputs are offered.
    For those, and for the `optional` fields, an open question only leaves its cells as problems.
    """
    table, corrections, notes = _open(path, options.sheet, progress)
    outcome, malignant = options.outcome, options.malignant
    if outcome is not None or malignant is not None:
        column = _outcome_column(table, corrections, outcome)
        kept = corrections.get(column.header, Coding()).codes
        codes = kept if malignant is None else outcome_codes(column, malignant)
        corrections = corrected(corrections, column.header, Coding("outcome", codes=codes))
    columns = map_columns(table, corrections, own)
    imported = import_table(table, columns, notes, portion(progress, 0.5, 1))
    imported.require({*TARGETS, *(field.name for field in own or ())}.difference(optional))
    return imported


def read_exams(
    path: Path,
    options: ImportOptions = NO_OPTIONS,
    *,
    own: Sequence[Field] = (),
    progress: Progress = silent,
) -> Imported:
    """Exams to assess. A doubt is a problem of the rows that it concerns, and stops no other."""
    table, corrections, notes = _open(path, options.sheet, progress)
    for column in table.columns:
        coding = corrections.get(column.header, Coding())
        target = coding.target or (column.match.field.name if column.match else None)
        if target in _NOT_ASSESSED:
            corrections = corrected(corrections, column.header, Coding(IGNORED))
        elif target == "exam_date":
            # Dates serve only to tell a patient's exams apart, which either order does.
            corrections = corrected(corrections, column.header, Coding(day_first=True))
    columns = map_columns(table, corrections, own)
    if not any(each.field and each.field.kind not in (Kind.TEXT, Kind.DATE) for each in columns):
        found = quoted(column.header for column in table.columns)
        raise Refusal(
            f"No column of {path.name} is a finding of the exam. Its headers are {found}. "
            "Name the columns age, ca125, lesion_type and so on, as the manual lists them."
        )
    return import_table(table, columns, notes, portion(progress, 0.5, 1))


def import_table(
    table: DataTable,
    columns: tuple[MappedColumn, ...],
    notes: Sequence[str] = (),
    progress: Progress = silent,
) -> Imported:
    """Read the rows as mapped. Cells that await an answer become problems."""
    read = {each.field.name: each for each in columns if each.field}
    values: list[dict[str, Value]] = [{} for _ in table.rows]
    problems: list[dict[str, str]] = [{} for _ in table.rows]
    for position, fault in table.faults.items():
        problems[position][ROW] = fault
    for done, (name, mapped) in enumerate(read.items()):
        progress(0.6 * done / len(read), "Checking the rows")
        readable, faults = _by_cell(mapped)
        _enter(values, name, mapped.column.cells, readable)
        _enter(problems, name, mapped.column.cells, faults)
    findings = examine_rows(zip(values, problems, strict=True), table.rows)
    return Imported(findings, table, columns, (*notes, *table.notes, *_notes(columns)))


def _enter(
    rows: list[dict[str, Any]], name: str, cells: Sequence[Cell], by_cell: Mapping[Cell, Any]
) -> None:
    if by_cell:
        for row, entry in zip(rows, map(by_cell.get, cells), strict=True):
            if entry is not None:
                row[name] = entry


def _by_cell(mapped: MappedColumn) -> tuple[dict[Cell, Value], dict[Cell, str]]:
    """The value of each distinct cell, or else what is wrong with it."""
    awaiting = {
        text: f"{question.text} {question.fix}".rstrip(".")
        for question in mapped.questions
        for text in (mapped.readings if question.cells is None else question.cells)
    }
    values, faults = {}, {}
    for cell, text in mapped.column.texts.items():
        reading = mapped.readings.get(text)
        if isinstance(reading, Unreadable):
            faults[cell] = str(reading)
        elif reading is not None and text in awaiting:
            faults[cell] = awaiting[text]
        elif reading is not None:
            values[cell] = reading
    return values, faults


def _notes(columns: Sequence[MappedColumn]) -> Iterator[str]:
    for each in columns:
        for question in each.questions:
            left = "is not read" if question.cells is None else "has cells that are not read"
            yield f"“{each.column.header}” {left}. {question.text} {question.fix}"
        if each.field and each.coding.unit not in (None, each.field.unit):
            units = f"from {each.coding.unit} to {each.field.unit}"
            yield f"“{each.column.header}” was converted {units}."
    unused = (each.column for each in columns if not each.field)
    if unread := quoted(column.header for column in unused if not column.match):
        yield f"Columns that are no exam field and were not read: {unread}."


def _open(
    path: Path, sheet: str | None, progress: Progress
) -> tuple[DataTable, Corrections, list[str]]:
    progress(0, f"Opening {path.name}")
    tables = read_tables(path)
    table = choose_table(tables, sheet)
    if not table.rows:
        raise Refusal(f"{path.name} has a header but no rows below it.")
    progress(0.3, "Matching the columns")
    corrections = recall(table)
    notes = []
    if len(tables) > 1:
        notes.append(f"Only the sheet “{table.name}” was read.")
    if corrections:
        notes.append("The corrections that were made for these columns in the window apply.")
    return table, corrections, notes


def _outcome_column(table: DataTable, corrections: Corrections, name: str | None) -> DataColumn:
    if name is None:
        mapped = map_columns(table, corrections, ())
        column = next((each.column for each in mapped if each.coding.target == "outcome"), None)
    else:
        column = find_column(table.columns, name)
    if column is None:
        found = quoted((each.header for each in table.columns), most=60)
        raise Refusal(
            f"There is no column “{name or 'outcome'}”. Give --outcome one of these: {found}."
        )
    return column
