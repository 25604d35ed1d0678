"""How a column is read, and what must be asked before it can be."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from ovarian_desktop.exam.declaration import Field, Kind
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.exam.parsing import DecimalMark, Unreadable, Value, parse

OWN = "own input"
IGNORED = "ignored"

_MISSING = re.compile(
    r"#?n[./]?a\.?|n[./]?[dk]\.?|nan|#?null!?|[-–—.?]*|missing|unknown|unk|pending"
    r"|not (applicable|assessed|available|done|known|measured|operated|recorded)",
    re.IGNORECASE,
)
_CORRUPT_ID = re.compile(r"\d[.,]\d+[Ee]\+\d\d|#[A-Z0/ ]+[!?]")
"""Rounded, as 1.23E+11, or an error such as #REF!. Either would make many patients one."""


@dataclass(frozen=True)
class Coding:
    """All that decides how a column is read. What is None is left open."""

    target: str | None = None
    """A field's name, one of the paper's symbols, OWN or IGNORED."""
    unit: str | None = None
    decimal: DecimalMark | None = None
    day_first: bool | None = None
    codes: Mapping[str, str] = field(default_factory=dict)
    """For a cell's text, the text to read in its place. An empty one means not assessed."""

    def amended(self, change: "Coding") -> "Coding":
        """With all that `change` decides. A new target starts afresh."""
        if change.target is not None:
            return change
        return Coding(
            self.target,
            change.unit or self.unit,
            change.decimal or self.decimal,
            self.day_first if change.day_first is None else change.day_first,
            {**self.codes, **change.codes},
        )


Readings = Mapping[str, Value | Unreadable | None]
"""What each distinct text of a column is read as."""

Corrections = Mapping[str, Coding]
"""What the user has decided, by header."""


def corrected(corrections: Corrections, header: str, change: Coding) -> Corrections:
    """With one more decision. A field that is given to this column is taken from any other."""
    exclusive = change.target not in (None, OWN, IGNORED)
    others = {
        name: each
        for name, each in corrections.items()
        if not (exclusive and each.target == change.target)
    }
    return {**others, header: corrections.get(header, Coding()).amended(change)}


@dataclass(frozen=True)
class ColumnQuestion:
    """Something about a column that the file leaves open."""

    text: str
    fix: str
    """How to settle it in the file itself."""
    answers: Mapping[str, Coding]
    """By label."""
    cells: frozenset[str] | None = None
    """The texts that cannot be read until it is answered. None stands for the whole column."""
    blocks_import: bool = True
    """False for a rare cell that is probably right: setting it aside is enough."""


def quoted(texts: Iterable[str], most: int = 8) -> str:
    """A file's own words, in a sentence."""
    return listed((f"“{text[:60]}”" for text in texts), most=most)


def is_missing(text: str) -> bool:
    return bool(_MISSING.fullmatch(text))


def read_text(field: Field, coding: Coding, text: str) -> Value | Unreadable | None:
    """A cell's value, or why it has none, or None if it was not assessed."""
    text = coding.codes.get(text, text)
    # Na is a name, but two patients with the ID "NA" are not one patient.
    if (field.kind is not Kind.TEXT or field.name == "patient_id") and is_missing(text):
        return None
    if field.name == "patient_id":
        if _CORRUPT_ID.fullmatch(text):
            return Unreadable(f"{text} is an ID that a spreadsheet has spoilt: export it as text")
        if text.endswith(".0") and text[:-2].isdigit():  # Exported as a number, she is still 12.
            return text[:-2]
    try:
        return parse(
            field, text, decimal=coding.decimal, day_first=coding.day_first, unit=coding.unit
        )
    except Unreadable as error:
        return error.with_traceback(None)
