"""The preview's corrections as command-line options, and back."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ovarian_desktop.exam.parsing import UNITS, Unreadable
from ovarian_desktop.exchange.tables.categories import outcome_codes
from ovarian_desktop.exchange.tables.coding import (
    IGNORED,
    LEFT_OUT,
    OWN,
    Coding,
    ColumnQuestion,
    Corrections,
    corrected,
    quoted,
    read_text,
)
from ovarian_desktop.exchange.tables.headers import TARGETS, match
from ovarian_desktop.exchange.tables.layout import DataColumn, DataTable
from ovarian_desktop.exchange.tables.mapping import (
    SIMULATED,
    column_of_field,
    exam_fields,
    find_column,
    is_locked,
    map_columns,
)
from ovarian_desktop.exchange.tables.options import ImportOptions
from ovarian_desktop.exchange.tables.sheets import EPOCHS
from ovarian_desktop.refusal import Refusal

_ANSWERS = {
    "ignore": Coding(IGNORED),
    "own-input": Coding(OWN),
    "day-first": Coding(day_first=True),
    "month-first": Coding(day_first=False),
    "decimal-point": Coding(decimal="."),
    "decimal-comma": Coding(decimal=","),
    **{unit: Coding(unit=unit) for units in UNITS.values() if len(units) > 1 for unit in units},
    **{f"days-since-{name}": Coding(epoch=epoch) for name, epoch in EPOCHS.items()},
}
_MISSING, _AS_WRITTEN = "missing", "as-written"


def how_to_answer(header: str, question: ColumnQuestion) -> Iterator[str]:
    """A line for each way to settle a question."""
    for text, proposed in question.proposals.items():
        yield f"{proposed:<10}  {text}"
    if question.proposals:
        yield "To confirm these: --accept-histology"
    else:
        for label, change in question.answers.items():
            yield f"{label}: {as_options(header, change)}"
    if question.proposals or not question.answers:
        yield f'To say what a value means: --answer "{header}:VALUE=MEANING"'
        yield f'To leave out its rows: --leave-out "{header}=VALUE"'


def as_options(header: str, change: Coding) -> str:
    """What to type in order to make this correction."""
    if change.target in TARGETS:
        return _option("column", f"{change.target}={header}")
    if not change.codes:
        word = next(word for word, coding in _ANSWERS.items() if coding == change)
        return _option("answer", f"{header}={word}")
    values = defaultdict[str, list[str]](list)
    for text, meaning in change.codes.items():
        values[_AS_WRITTEN if meaning == text else meaning or _MISSING].append(text)
    return " ".join(
        _option("leave-out", f"{header}={value}")
        if meaning == LEFT_OUT
        else _option("answer", f"{header}:{value}={meaning}")
        for meaning, texts in values.items()
        for value in (texts if "," in "".join(texts) else [",".join(texts)])
    )


def _option(name: str, value: str) -> str:
    return '--{} "{}"'.format(name, value.replace('"', '\\"'))


def with_options(table: DataTable, corrections: Corrections, options: ImportOptions) -> Corrections:
    """The options outrank what was remembered."""
    for text in options.column:
        corrections = corrected(corrections, *_mapping(table, text))
    if options.outcome is not None or options.malignant is not None:
        outcome = _outcome(table, corrections, options.outcome)
        kept = corrections.get(outcome.header, Coding()).codes if options.malignant is None else {}
        corrections = corrected(corrections, outcome.header, Coding("outcome", codes=kept))
    changes = [_answer(table, corrections, text) for text in options.answer]
    changes += [_left_out(table, corrections, text) for text in options.leave_out]
    # A new target starts a column afresh, so those come first.
    for header, change in sorted(changes, key=lambda each: each[1].target is None):
        corrections = corrected(corrections, header, change)
    if options.malignant is not None:
        explained = corrections[outcome.header].codes
        codes = outcome_codes(outcome, options.malignant, explained)
        corrections = corrected(corrections, outcome.header, Coding(codes={**codes, **explained}))
    return corrections


def with_histology_accepted(table: DataTable, corrections: Corrections) -> Corrections:
    outcome = _outcome(table, corrections, None)
    alone = replace(table, columns=(outcome,))
    for question in map_columns(alone, corrections, ())[0].questions:
        corrections = corrected(corrections, outcome.header, Coding(codes=question.proposals))
    return corrections


def _mapping(table: DataTable, text: str) -> tuple[str, Coding]:
    name, equals, header = text.partition("=")
    found = match(name)
    if not (equals and found) or found.field.name == SIMULATED:
        raise Refusal(
            f'--column takes a field and a header, as in ca125="Marker 1", not “{text}”. '
            "The manual lists the fields."
        )
    column = _column(table, {}, header, "--column")
    if is_locked(column):
        raise Refusal(f"“{column.header}” marks simulated patients, and cannot be anything else.")
    # lesion_cm says what the unit is. lesion_mm is only the field's name.
    unit = None if found.unit == found.field.unit else found.unit
    return column.header, Coding(found.field.name, unit=unit)


def _answer(table: DataTable, corrections: Corrections, text: str) -> tuple[str, Coding]:
    subject, _, answer = (part.strip() for part in text.rpartition("="))
    if answer in _ANSWERS:
        return _column(table, corrections, subject, "--answer").header, _ANSWERS[answer]
    if not (answer and (split := _header_and_value(table, corrections, subject, ":"))):
        raise Refusal(
            f"--answer “{text}” is not understood. Write HEADER:VALUE=MEANING, or HEADER= and one "
            f"of: {', '.join(_ANSWERS)}. The headers are {_headers(table)}."
        )
    column, value = split
    meaning = "" if answer == _MISSING else answer
    field = exam_fields(table, corrections).get(column.header)
    if (
        field
        and answer != _AS_WRITTEN
        and isinstance(fault := read_text(field, Coding(), meaning), Unreadable)
    ):
        raise Refusal(f"--answer “{text}”: {fault}; or write {_MISSING} or {_AS_WRITTEN}.")
    # A value need not occur, so that one command serves every export of a study.
    texts = column.spelt_as(value)
    return column.header, Coding(codes={t: t if answer == _AS_WRITTEN else meaning for t in texts})


def _left_out(table: DataTable, corrections: Corrections, text: str) -> tuple[str, Coding]:
    split = _header_and_value(table, corrections, text, "=")
    column, value = split or (_outcome(table, corrections, None), text)
    return column.header, Coding(codes=dict.fromkeys(column.require_values(value), LEFT_OUT))


def _header_and_value(
    table: DataTable, corrections: Corrections, text: str, mark: str
) -> tuple[DataColumn, str] | None:
    """Headers and values may both contain the mark, so each place is tried."""
    for at in (at for at, character in enumerate(text) if character == mark):
        if column := _find(table, corrections, text[:at]):
            return column, text[at + 1 :].strip()
    return None


def _find(table: DataTable, corrections: Corrections, name: str) -> DataColumn | None:
    return find_column(table.columns, name) or column_of_field(table, corrections, name)


def _column(table: DataTable, corrections: Corrections, name: str, option: str) -> DataColumn:
    if column := _find(table, corrections, name):
        return column
    raise Refusal(f"There is no column “{name}”. Give {option} one of these: {_headers(table)}.")


def _outcome(table: DataTable, corrections: Corrections, name: str | None) -> DataColumn:
    chosen = None if name else column_of_field(table, corrections, "outcome")
    return chosen or _column(table, corrections, name or "outcome", "--outcome")


def _headers(table: DataTable) -> str:
    return quoted((column.header for column in table.columns), most=60)
