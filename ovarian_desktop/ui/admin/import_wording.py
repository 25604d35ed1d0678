"""A file's mapping in words, for the import preview."""

from collections.abc import Iterator, Mapping
from itertools import islice

from ovarian_desktop.exam.declaration import Kind
from ovarian_desktop.exam.fields import FIELDS
from ovarian_desktop.exam.parsing import Unreadable, as_text
from ovarian_desktop.exchange.tables.coding import LEFT_OUT
from ovarian_desktop.exchange.tables.mapping import MappedColumn

COLUMN_HEADINGS = ("Column", "Read as", "State", "Coding", "First values")
VALUE_HEADINGS = ("In the file", "Rows", "Read as")
DIAGNOSIS_HEADINGS = ("Class", "Rows", "Diagnosis in the file")
NOT_ASSESSED = "not assessed"


def column_row(mapped: MappedColumn, problems: int) -> tuple[str, ...]:
    column, field = mapped.column, mapped.field
    if field is None:
        target, state = f"Part of “{column.joined_into}”" if column.joined_into else "Not used", ""
    else:
        kind = "yes/no" if field.kind is Kind.YES_NO else "number"
        target = f"Own input ({kind})" if mapped.is_own else field.label
        state = _state(mapped, problems)
    samples = " · ".join(_short(text) for text in islice(column.counts, 5))
    return column.header, target, state, ", ".join(_coding(mapped)), samples


def _state(mapped: MappedColumn, problems: int) -> str:
    if mapped.questions:
        return "⚠ Question"
    if problems:
        return f"⚠ {counted(problems, 'problem')}"
    counts = mapped.column.counts
    answered = sum(counts[text] for text, value in mapped.readings.items() if value is not None)
    gaps = len(mapped.column.cells) - answered
    return f"{gaps:,} {NOT_ASSESSED}" if gaps else "Complete"


def _coding(mapped: MappedColumn) -> Iterator[str]:
    coding, field = mapped.coding, mapped.field
    if field and coding.unit not in (None, field.unit):
        yield f"{coding.unit} → {field.unit}" if field.unit else f"in {coding.unit}"
    if coding.decimal == ",":
        yield "decimal comma"
    if coding.day_first is not None:
        yield "day first" if coding.day_first else "month first"
    codes = [
        f"{text} → {meaning or NOT_ASSESSED}" for text, meaning in islice(coding.codes.items(), 9)
    ]
    yield from (
        codes if len("".join(codes)) <= 40 else [f"{counted(len(coding.codes), 'value')} recoded"]
    )


def value_rows(mapped: MappedColumn, most: int = 500) -> dict[str, tuple[str, str, str]]:
    """Distinct texts with their readings: first those in doubt, then the most common."""
    counts = mapped.column.counts
    asked = {text for question in mapped.questions for text in question.cells or ()}
    whole_column = any(question.cells is None for question in mapped.questions)
    proposals, diagnoses = proposals_of(mapped), holds_diagnoses(mapped)
    faulty = [
        text
        for text, value in mapped.readings.items()
        if text not in proposals and (text in asked or isinstance(value, Unreadable))
    ]
    classes = {choice.value: choice.label for choice in FIELDS["outcome"].choices}

    def reading(text: str) -> str:
        if mapped.field is None:
            return ""
        value = mapped.readings[text]
        if text in proposals:
            return f"{classes[proposals[text]]}?"
        if mapped.coding.codes.get(text) == LEFT_OUT:
            return "left out"
        if diagnoses and value is not None and not whole_column:
            return "⚠ No class" if isinstance(value, Unreadable) else classes[str(value)]
        if whole_column or text in asked:
            return "?"
        if isinstance(value, Unreadable):
            return f"⚠ {value}"
        return NOT_ASSESSED if value is None else as_text(value)

    def cells(text: str) -> tuple[str, str, str]:
        label = mapped.column.label_of(text)
        shown, rows = text if label == text else f"{text} ({label})", f"{counts[text]:,}"
        # A diagnosis is long, and would push its class out of sight.
        return (reading(text), rows, shown) if diagnoses else (shown, rows, reading(text))

    # Every proposal is listed, since the user confirms them all at once.
    texts = (*faulty[:most], *proposals, *dict(counts.most_common(most)))
    return {text: cells(text) for text in texts}


def holds_diagnoses(mapped: MappedColumn) -> bool:
    in_words = any(len(mapped.column.label_of(text)) > 16 for text in mapped.column.counts)
    return mapped.coding.target == "outcome" and (in_words or bool(proposals_of(mapped)))


def proposals_of(mapped: MappedColumn) -> Mapping[str, str]:
    return next((question.proposals for question in mapped.questions if question.proposals), {})


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def _short(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= 24 else f"{line[:23]}…"
