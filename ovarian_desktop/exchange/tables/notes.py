"""What the user is told about how a file was read, and what is still open."""

from collections.abc import Iterator, Sequence
from itertools import filterfalse, islice

from ovarian_desktop.exchange.tables.answers import (
    how_to_answer,
)
from ovarian_desktop.exchange.tables.coding import (
    ColumnQuestion,
    quoted,
)
from ovarian_desktop.exchange.tables.encoding import encoding_name
from ovarian_desktop.exchange.tables.layout import DataTable
from ovarian_desktop.exchange.tables.mapping import (
    BOOKKEEPING,
    MappedColumn,
)

_MOST_QUESTIONS_NOTED = 10


def question_text(mapped: MappedColumn, question: ColumnQuestion) -> str:
    ways = (*how_to_answer(mapped.column.header, question), f"Or in the file: {question.fix}")
    return "\n      ".join((question.text, *ways))


def encoding_notes(table: DataTable) -> list[str]:
    """A code page cannot be known for sure, so the user is told which one was used."""
    if table.encoding is None or table.encoding.lower().startswith("utf"):
        return []
    return [
        f"The file is not in UTF-8 and was read as {encoding_name(table.encoding)}. If names or "
        "IDs come out wrong, name its encoding in the preview or with --encoding."
    ]


def column_notes(columns: Sequence[MappedColumn]) -> Iterator[str]:
    exam_first = sorted(columns, key=lambda each: each.is_own)
    questions = ((each, question) for each in exam_first for question in each.questions)
    for each, question in islice(questions, _MOST_QUESTIONS_NOTED):
        left = "is not read" if question.cells is None else "has cells that are not read"
        yield f"“{each.column.header}” {left}. {question_text(each, question)}"
    if others := quoted(dict.fromkeys(each.column.header for each, _ in questions)):
        yield f"More questions are open, in {others}."
    for each in columns:
        if each.field and each.field.unit and each.coding.unit not in (None, each.field.unit):
            units = f"from {each.coding.unit} to {each.field.unit}"
            yield f"“{each.column.header}” was converted {units}."
        if each.field and not each.is_own and each.column.match and not each.column.match.exact:
            yield f"“{each.column.header}” was read as {each.field.label}."


def unread_columns(columns: Sequence[MappedColumn], most: int) -> str:
    unused = (each.column for each in columns if not (each.field or each.column.joined_into))
    unknown = (column for column in unused if not (column.match and column.match.exact))
    headers = (column.header for column in unknown)
    if found := quoted(filterfalse(BOOKKEEPING.fullmatch, headers), most):
        return (
            f"Columns that are no exam field and were not read: {found}. "
            'If one is, say which with --column FIELD="HEADER".'
        )
    return ""
