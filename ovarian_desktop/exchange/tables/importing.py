"""From a file to checked findings. Every command and the window import through here."""

from collections import Counter
from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Any

from ovarian_desktop.exam.assembly import examine_rows
from ovarian_desktop.exam.declaration import Field, Kind, Place
from ovarian_desktop.exam.fields import FREE_TEXT
from ovarian_desktop.exam.findings import EXAM, Findings
from ovarian_desktop.exam.parsing import Unreadable, Value
from ovarian_desktop.exam.variables import VARIABLES
from ovarian_desktop.exchange.tables.answers import (
    with_histology_accepted,
    with_options,
)
from ovarian_desktop.exchange.tables.coding import (
    IGNORED,
    LEFT_OUT,
    Coding,
    Corrections,
    corrected,
    quoted,
)
from ovarian_desktop.exchange.tables.files import choose_table, read_tables
from ovarian_desktop.exchange.tables.headers import TARGETS
from ovarian_desktop.exchange.tables.layout import DataColumn, DataTable
from ovarian_desktop.exchange.tables.mapping import (
    MappedColumn,
    exam_fields,
    find_column,
    map_columns,
)
from ovarian_desktop.exchange.tables.notes import (
    column_notes,
    encoding_notes,
    question_text,
    unread_columns,
)
from ovarian_desktop.exchange.tables.options import NO_OPTIONS, ImportOptions
from ovarian_desktop.exchange.tables.remembered import recall
from ovarian_desktop.exchange.tables.sheets import Cell
from ovarian_desktop.progress import Progress, portion, silent
from ovarian_desktop.refusal import Refusal

ROW = "row"
"""The name under which findings hold a problem of their whole row."""

_NAMES = set(FREE_TEXT) - {"patient_id"}
_NOT_ASSESSED = {"outcome", *_NAMES}
_NEEDED = {
    *(name for name, field in TARGETS.items() if not field.optional),
    *(variable.field for variable in VARIABLES.values()),
    *("exam_date", "side", "finding", "pregnant", "outcome", "simulated"),
}
"""The fields that models take, or that say what a row is. A doubt about another stops no file."""
_ONLY_PRINTED = (Place.REFERRAL, Place.TECHNIQUE, Place.UTERUS, Place.SUMMARY)
"""No result depends on the fields in these places, so a fault there costs no row."""


@dataclass(frozen=True)
class RowProblem:
    row: int
    column: str
    message: str

    def __str__(self) -> str:
        return f"Row {self.row}{', ' if self.column else ''}{self.column}: {self.message}"


@dataclass(frozen=True)
class Imported:
    """One `Findings` for each of `rows`, in order, whatever is wrong with it."""

    findings: list[Findings]
    table: DataTable
    columns: tuple[MappedColumn, ...]
    remarks: tuple[str, ...] = ()
    """The notes on the file as a whole."""
    left_out: frozenset[int] = frozenset()
    """The numbers of the rows that the user has said are no cases."""
    corrections: Corrections = field(default_factory=dict)
    """All that the user has said about the file."""
    used: Sequence[DataColumn | None] = ()
    """The columns whose cells the caller reads: see `using`."""

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """What the user should know about how the file was read."""
        unread = unread_columns([each for each in self.columns if each.column not in self.used], 8)
        notes = (*self.remarks, *encoding_notes(self.table), *column_notes(self.columns), unread)
        return tuple(filter(None, notes))

    @cached_property
    def rows(self) -> Sequence[int]:
        return [row for row in self.table.rows if row not in self.left_out]

    @property
    def skipped(self) -> Mapping[int, str]:
        return {**self.table.skipped, **dict.fromkeys(sorted(self.left_out), "left out as asked")}

    @property
    def unread(self) -> str:
        """For a message about a missing input: the columns that might hold it."""
        return unread_columns(self.columns, most=40)

    def using(self, headers: Iterable[str]) -> "Imported":
        """With these columns no longer noted as unread, since the caller reads their cells."""
        return replace(self, used=[find_column(self.table.columns, each) for each in headers])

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
            f"  “{each.column.header}”: {question_text(each, question)}\n"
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
    inputs: Collection[str] = (),
    optional: Collection[str] = (),
    progress: Progress = silent,
) -> Imported:
    """Cases to learn from or to keep. Whatever the file leaves open is refused with its cause.

    `own` are the other columns that are needed; by default all that could be inputs are offered,
    or if `inputs` are named, those alone. For the offered ones, and for the `optional` fields, an
    open question only leaves its cells as problems.
    """
    table, corrections, notes = _open(path, options, progress)
    corrections = with_options(table, corrections, options)
    if options.accept_histology:
        corrections = with_histology_accepted(table, corrections)
    columns = map_columns(table, corrections, own, inputs)
    imported = import_table(table, columns, notes, portion(progress, 0.5, 1))
    imported = leave_out(imported, corrections)
    imported.require({*_NEEDED, *(field.name for field in own or ())}.difference(optional))
    return imported


def read_exams(
    path: Path,
    options: ImportOptions = NO_OPTIONS,
    *,
    own: Sequence[Field] = (),
    progress: Progress = silent,
) -> Imported:
    """Exams to assess. A doubt is a problem of the rows that it concerns, and stops no other."""
    table, remembered, notes = _open(path, options, progress)
    # Every exam is assessed, whichever rows were once left out of training.
    for header, coding in remembered.items():
        codes = {text: meaning for text, meaning in coding.codes.items() if meaning != LEFT_OUT}
        remembered = {**remembered, header: replace(coding, codes=codes)}
    asked = corrections = with_options(table, remembered, options)
    for column in table.columns:
        chosen = corrections.get(column.header, Coding()).target
        if (chosen or (column.match and column.match.field.name)) in _NOT_ASSESSED:
            corrections = corrected(corrections, column.header, Coding(IGNORED))
    fields = exam_fields(table, corrections)
    dates = [header for header in fields if fields[header].kind is Kind.DATE]
    if {"age", "birth_date"} <= {each.name for each in fields.values()}:
        # The age is given, so a date of birth must not make the exam's date matter.
        (birth,) = (header for header in dates if fields[header].name == "birth_date")
        by_date = map_columns(table, corrections, ())
        if any(each.questions for each in by_date if each.column.header in set(dates) - {birth}):
            corrections = corrected(corrections, birth, Coding(IGNORED))
            dates.remove(birth)
    if len(dates) == 1 and fields[dates[0]].name == "exam_date":
        # Alone, this date only tells a patient's exams apart, which any reading of it does.
        corrections = corrected(corrections, dates[0], Coding(day_first=True, epoch=table.epoch))
    columns = map_columns(table, corrections, own)
    if not any(each.field and each.field.kind not in (Kind.TEXT, Kind.DATE) for each in columns):
        found = quoted(column.header for column in table.columns)
        raise Refusal(
            f"No column of {path.name} is a finding of the exam. Its headers are {found}. "
            "Name the columns age, ca125, lesion_type and so on, as the manual lists them, or "
            'say which is which with --column FIELD="HEADER".'
        )
    return leave_out(import_table(table, columns, notes, portion(progress, 0.5, 1)), asked)


def leave_out(imported: Imported, corrections: Corrections) -> Imported:
    """Without the rows that the user has said are no cases, such as healthy controls."""
    table, rows = imported.table, set[int]()
    for column in table.columns:
        codes = corrections[column.header].codes if column.header in corrections else {}
        if LEFT_OUT in codes.values():
            unwanted = (codes.get(column.texts[cell]) == LEFT_OUT for cell in column.cells)
            rows.update(compress(table.rows, unwanted))
    kept = compress(imported.findings, (row not in rows for row in table.rows))
    return replace(imported, findings=list(kept), left_out=frozenset(rows), corrections=corrections)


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
    left_empty = []
    for done, (name, mapped) in enumerate(read.items()):
        progress(0.6 * done / len(read), "Checking the rows")
        readable, faults = _by_cell(mapped)
        _enter(values, name, mapped.column.cells, readable)
        if faults and _is_spare(mapped, read):
            left_empty.append(mapped.column.header)
        else:
            _enter(problems, name, mapped.column.cells, faults)
    if left_empty:
        notes = [*notes, f"What could not be read in {quoted(left_empty)} was left empty."]
    findings = examine_rows(zip(values, problems, strict=True), table.rows)
    return Imported(findings, table, columns, tuple(notes))


def _is_spare(mapped: MappedColumn, read: Container[str]) -> bool:
    assert mapped.field
    gives_the_age_again = mapped.field.name == "birth_date" and "age" in read
    return gives_the_age_again or mapped.field.place in _ONLY_PRINTED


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


def _open(
    path: Path, options: ImportOptions, progress: Progress
) -> tuple[DataTable, Corrections, list[str]]:
    progress(0, f"Opening {path.name}")
    tables = read_tables(path, options.encoding)
    table = choose_table(tables, options.sheet)
    if not table.rows:
        raise Refusal(f"{path.name} has a header but no rows below it.")
    progress(0.3, "Matching the columns")
    corrections = recall(table)
    notes = []
    if len(tables) > 1:
        notes.append(f"Only the sheet “{table.name}” was read.")
    if corrections:
        notes.append("The corrections that were made for these columns in the window apply.")
    if options.accept_histology:
        notes.append("Diagnoses in words were given their proposed classes, as asked.")
    return table, corrections, notes
