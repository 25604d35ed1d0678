"""What each column of a table is read as: the program's proposal, under the user's corrections."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse

from ovarian_desktop.exam.declaration import Field, Kind, Level, yes_no
from ovarian_desktop.exam.parsing import UNITS, Unreadable, Value, plain, unit_named
from ovarian_desktop.exam.variables import VARIABLES
from ovarian_desktop.exchange.tables import categories, headers, measures
from ovarian_desktop.exchange.tables.coding import (
    IGNORED,
    OWN,
    Coding,
    ColumnQuestion,
    Corrections,
    Readings,
    read_text,
)
from ovarian_desktop.exchange.tables.headers import TARGETS
from ovarian_desktop.exchange.tables.layout import DataColumn, DataTable

SIMULATED = "simulated"
BOOKKEEPING = re.compile(
    r"redcap_.*|.*_complete|complete\?.*|repeat inst(ance|rument)|event name|filter_\$|unnamed.*"
    r"|case_number|case_version|lesion_number",  # the record's own, in its exports
    re.IGNORECASE,
)
_SAMPLE = 300
_MOST_YES_NO_SPELLINGS = 10
_FIGURE = re.compile(r"-?[0-9]{1,15}(\.[0-9]{1,15})?")


@dataclass(frozen=True)
class MappedColumn:
    column: DataColumn
    field: Field | None
    """None if the column is ignored."""
    coding: Coding
    readings: Readings
    questions: tuple[ColumnQuestion, ...] = ()

    @property
    def is_own(self) -> bool:
        return self.coding.target == OWN


def map_columns(
    table: DataTable,
    corrections: Corrections,
    own: Sequence[Field] | None = None,
    inputs: Collection[str] = (),
) -> tuple[MappedColumn, ...]:
    """`own` are the only other columns to read.

    None asks for all that could be inputs, or if `inputs` are named, for those among them.
    """
    # No correction may pass simulated patients off as real ones.
    marks_simulation = [column.header for column in table.columns if is_locked(column)]
    corrections = {
        header: coding
        for header, coding in corrections.items()
        if header not in marks_simulation and coding.target != SIMULATED
    }
    # A model keeps its own column, even if the header has since come to mean an exam field.
    names = {field.name for field in own or ()}
    claimable = [
        each
        for each in table.columns
        if each.header not in names or _chosen(corrections, each) in TARGETS or is_locked(each)
    ]
    fields, doubts = _exam_fields(claimable, corrections)
    spare = [
        column
        for column in table.columns
        if column.header not in fields and _chosen(corrections, column) != IGNORED
    ]
    if inputs:
        spare = [column for name in inputs if (column := find_column(spare, name))]
    fields |= _candidates(spare, corrections) if own is None else _requested(spare, own)
    read = [(column, fields[column.header]) for column in table.columns if column.header in fields]
    from_one = any(categories.counts_from_one(column, field) for column, field in read)
    numbers = [column for column, field in read if field.kind is Kind.NUMBER]
    # Where commas part the cells, 1.250 has a decimal point, unless the file shows otherwise.
    points = table.separator == "," and measures.usual_mark(numbers) != ","

    def mapped(column: DataColumn) -> MappedColumn:
        if (field := fields.get(column.header)) is None:
            return MappedColumn(column, None, Coding(IGNORED), {})
        correction = replace(corrections.get(column.header, Coding()), target=None)
        dated = Coding(epoch=table.epoch if field.kind is Kind.DATE else None)
        coding, readings = _read(column, field, dated.amended(correction), points)
        if column.header in doubts:
            return MappedColumn(column, field, coding, readings, (doubts[column.header],))
        questions = [
            *categories.questions(column, field, coding, readings, from_one),
            *measures.questions(column, field, coding, readings),
        ]
        if field.kind is Kind.DATE and not correction.epoch:
            questions += measures.epoch_questions(column, field, table)
        if field.kind is Kind.YES_NO and coding.target != OWN:
            questions += categories.unticked_questions(column, readings, correction.codes)
        return MappedColumn(column, field, coding, readings, tuple(questions))

    return tuple(map(mapped, table.columns))


def _read(
    column: DataColumn, field: Field, correction: Coding, points: bool
) -> tuple[Coding, Readings]:
    """What a column's own cells prove outranks an answer that was given for an earlier file."""
    coding, mark = _proposal(column, field).amended(correction), None
    if field.kind is Kind.NUMBER:
        mark = measures.evident_decimal(column, points and not coding.decimal)
    elif field.kind is Kind.DATE and (proven := measures.proven_day_first(column)) is not None:
        coding = replace(coding, day_first=proven)
    evident = replace(coding, decimal=mark or coding.decimal)
    readings: dict[str, Value | Unreadable | None] = {}
    if coding.target == OWN and field.kind is Kind.NUMBER and not coding.codes:
        # Nearly every cell of a wide file is a stored number, or a figure with a decimal point.
        readings = {
            text: float(text)
            for cell, text in column.texts.items()
            if isinstance(cell, float) or (mark == "." and _FIGURE.fullmatch(text))
        }
    # That 12.5 has a decimal point says nothing of 1,250: only the user makes a mark a thousand's.
    for text in filterfalse(readings.__contains__, column.counts):
        readings[text] = read_text(field, evident if mark and mark in text else coding, text)
    return evident, readings


def is_locked(column: DataColumn) -> bool:
    return column.match is not None and column.match.field.name == SIMULATED


def _chosen(corrections: Corrections, column: DataColumn) -> str | None:
    return corrections.get(column.header, Coding()).target


def exam_fields(table: DataTable, corrections: Corrections) -> dict[str, Field]:
    """By header."""
    return _exam_fields(table.columns, corrections)[0]


def column_of_field(table: DataTable, corrections: Corrections, name: str) -> DataColumn | None:
    fields = exam_fields(table, corrections)
    return next(
        (c for c in table.columns if c.header in fields and fields[c.header].name == name), None
    )


def _exam_fields(
    candidates: Sequence[DataColumn], corrections: Corrections
) -> tuple[dict[str, Field], dict[str, ColumnQuestion]]:
    """The one column for each field, and the questions about whether it is the right one."""
    claims = defaultdict[str, list[DataColumn]](list)
    for column in candidates:
        target = _chosen(corrections, column) or _matched(column)
        if target is not None and target in TARGETS:
            claims[target].append(column)
    fields, doubts = {}, {}
    for name, columns in claims.items():
        field = TARGETS[name]
        if len(columns) > 1:
            ranks = [_rank(column, field, corrections) for column in columns]
            columns = [
                each for each, rank in zip(columns, ranks, strict=True) if rank == max(ranks)
            ]
        first = columns[0]
        fields[first.header] = field
        if others := [each.header for each in columns if each.cells != first.cells]:
            doubts[first.header] = ColumnQuestion(
                f"“{others[0]}” could also be {field.label}. Is this the column to use?",
                "Rename or remove the one that is not meant.",
                {"Use this one": Coding(name), "Use the other": Coding(IGNORED)},
            )
        elif not _chosen(corrections, first) and first.match and first.match.doubt:
            in_unit = f" in {field.unit}" if field.unit else ""
            doubts[first.header] = ColumnQuestion(
                f"Its header says “{first.match.doubt}”. Is it {field.label}{in_unit}?",
                f"If so, rename it {name}; if not, give it a name of its own.",
                {"Yes": Coding(name), "No": Coding(IGNORED)},
            )
    return fields, doubts


def _matched(column: DataColumn) -> str | None:
    found = column.match
    if found is None or not (found.exact or _fits(column, found.field, 0.5)):
        return None
    name = found.field.name
    return "Pap" if name == "papillations" and categories.says_yes_without_count(column) else name


def _rank(column: DataColumn, field: Field, corrections: Corrections) -> tuple[int, ...]:
    """Of several columns for one field, the highest is used. Equals are asked about."""
    names = [plain(name) for name in (field.name, field.label, *field.synonyms)]
    name = plain(column.title)
    # Any ID will do, so the order of the synonyms may decide. Any measurement will not.
    listed = names.index(name) if name in names else len(names)
    return (
        _chosen(corrections, column) is not None,
        _fits(column, field, 0.5),
        bool(column.match and column.match.exact),
        not (column.match and column.match.doubt),
        -listed if field.kind is Kind.TEXT else name == names[0],
    )


def _fits(column: DataColumn, field: Field, share: float = 0.8) -> bool:
    """Whether this share of the answers can be read as the field."""
    coding = replace(_proposal(column, field), decimal=".", day_first=True)
    sample = column.counts.most_common(_SAMPLE)
    read, unread, remaining = 0, 0, sum(count for _, count in sample)
    for text, count in sample:
        value, remaining = read_text(field, coding, text), remaining - count
        unread += count if isinstance(value, Unreadable) else 0
        read += 0 if value is None or isinstance(value, Unreadable) else count
        if read + remaining < share * (read + unread + remaining):
            return False
    return read > 0


def _candidates(columns: Sequence[DataColumn], corrections: Corrections) -> dict[str, Field]:
    fields = {}
    for column in columns:
        taken = column.header in TARGETS or column.header in VARIABLES
        name = f"{column.header} (own)" if taken else column.header
        definition = "A column of the clinic's own."
        flag = yes_no(name, name, Level.EXAM, definition, optional=True)
        number = Field(
            name, name, Kind.NUMBER, Level.EXAM, definition, censored=True, optional=True
        )
        wanted = _chosen(corrections, column) == OWN
        # A second ID, date or outcome would give the answer away, and measures nothing.
        second = column.joined_into or (
            column.match and column.match.exact and not column.match.doubt
        )
        if not wanted and (second or BOOKKEEPING.fullmatch(column.header)):
            continue
        if len(column.counts) > _MOST_YES_NO_SPELLINGS and _mostly_figures(column):
            fields[column.header] = number  # Spares a wide file two trial readings of each column.
        elif _fits(column, flag, 1) or (_fits(column, flag) and not _fits(column, number)):
            fields[column.header] = flag
        elif wanted or _fits(column, number):
            fields[column.header] = number
    return fields


def _mostly_figures(column: DataColumn) -> bool:
    return column.count_of(filter(_FIGURE.fullmatch, column.counts)) >= 0.8 * column.counts.total()


def _requested(columns: Sequence[DataColumn], own: Sequence[Field]) -> dict[str, Field]:
    return {column.header: field for field in own if (column := find_column(columns, field.name))}


def find_column(columns: Sequence[DataColumn], name: str) -> DataColumn | None:
    """The one column that a user means by `name`, however she spells it."""
    found = (
        [each for each in columns if name in (each.header, f"{each.header} (own)")]
        or [each for each in columns if headers.comparable(each.header) == headers.comparable(name)]
        or [each for each in columns if headers.same_column(each.header, name)]
    )
    return found[0] if len(found) == 1 else None


def _proposal(column: DataColumn, field: Field) -> Coding:
    """What the header and the file's labels say."""
    found, is_own = column.match, TARGETS.get(field.name) is not field
    if is_own:
        unit = measures.unit_in_cells(column, field) if field.kind is Kind.NUMBER else None
    else:
        unit = found.unit if found and found.field.unit == field.unit else None
        # A header that names no field may still name its unit, as "Marker 1 (cm)" does.
        stated = (unit_named(remark) for remark in headers.split(column.title)[1])
        unit = unit or next((each for each in stated if each in UNITS.get(field.unit, ())), None)
    return Coding(
        OWN if is_own else field.name,
        unit=unit,
        day_first=headers.stated_day_first(column.title) if field.kind is Kind.DATE else None,
        codes=categories.propose_codes(column, field) if field.choices or column.labels else {},
    )
