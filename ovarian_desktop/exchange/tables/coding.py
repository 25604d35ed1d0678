"""How a column is read, and what must be asked before it can be."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta

from ovarian_desktop.exam.declaration import Field, Kind
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.exam.parsing import DecimalMark, Unreadable, Value, parse
from ovarian_desktop.exchange.tables.encoding import UNDECODED

OWN = "own input"
IGNORED = "ignored"
LEFT_OUT = "(row left out)"
"""As a value's meaning: its rows are no cases."""
SEVERAL_ANSWERS = "#SEVERAL ANSWERS!"
"""A cell that was made from others which disagree."""
CASTOR_CODES = ("-95", "-96", "-97", "-98", "-99")
DAY_COUNT = re.compile(r"([1-6][0-9]{4})([.,][0-9]+)?")
"""A date that is stored as a number of days."""

_MISSING = re.compile(
    r"#?n[./]?a\.?|n[./]?[dk]\.?|nan|#?null!?|[-–—.?]*|missing|unknown|unk|pending"
    r"|not (applicable|assessed|available|done|known|measured|operated|recorded|asked)"
    r"|##user_missing_9[5-9]##|missing \(.*\)|01-01-299[5-9]|299[5-9]-01-01",  # Castor's
    re.IGNORECASE,
)
_CORRUPT_ID = re.compile(r"\d([.,]\d+)?[Ee]\+\d+|#[A-Z0/ ]+[!?]")
"""Rounded, as 1.23E+11, or an error such as #REF!. Either would make many patients one."""
_FLAG = r"HH?|LL?|N|(?i:high|low|normal)"
_REFERENCE = r"(?i:ref\D{0,10})?(?:[\d.,]+ ?[-–]|<) ?[\d.,]+"
_LABORATORY_FLAG = re.compile(
    rf"(?<![/\s])(\s*[↑↓▲▼⬆⬇*]|((?<=\d)|\s+)({_FLAG})|\s*[(\[]({_FLAG}|{_REFERENCE})[)\]])+$"
)
"""What a laboratory prints after a result: high or low, and the reference range."""
_IN_ML_OR_MINUTES = re.compile(r"[(\[_ ](ml|min\w*)\b", re.IGNORECASE)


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
    epoch: date | None = None
    """Day 0 of dates that are numbers."""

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
            change.epoch or self.epoch,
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
    proposals: Mapping[str, str] = field(default_factory=dict)
    """For texts, the meanings that are put to the user to confirm."""


def quoted(texts: Iterable[str], most: int = 8) -> str:
    """A file's own words, in a sentence."""
    return listed((f"“{text[:60]}”" for text in texts), most=most)


def is_missing(text: str) -> bool:
    return bool(_MISSING.fullmatch(text))


def without_flag(field: Field, text: str, unit: str | None = None) -> str:
    """A laboratory result without what is printed after it: 420 for "420 H"."""
    if not field.censored or text[-1:].isdigit() or len(text) > 60:
        return text
    # Among mL or minutes, L and H may be litres and hours.
    return (
        text if _IN_ML_OR_MINUTES.search(f"{field.name} {unit}") else _LABORATORY_FLAG.sub("", text)
    )


def read_text(field: Field, coding: Coding, text: str) -> Value | Unreadable | None:
    """A cell's value, or why it has none, or None if it was not assessed."""
    text = coding.codes.get(text, text)
    if text == LEFT_OUT:
        return None
    if text == SEVERAL_ANSWERS:
        return Unreadable("the file gives her several answers that differ")
    if UNDECODED in text:
        return Unreadable(
            f"“{text}” is in another encoding: name it in the preview or with --encoding"
        )
    # Na is a name, but two patients with the ID "NA" are not one patient.
    if (field.kind is not Kind.TEXT or field.name == "patient_id") and is_missing(text):
        return None
    if field.name == "patient_id":
        if _CORRUPT_ID.fullmatch(text):
            return Unreadable(f"{text} is an ID that a spreadsheet has spoilt: export it as text")
        if text.endswith(".0") and text[:-2].isdigit():  # Exported as a number, she is still 12.
            return text[:-2]
    if coding.epoch and (days := DAY_COUNT.fullmatch(text)):
        text = str(coding.epoch + timedelta(int(days[1])))
    text, unit = without_flag(field, text, coding.unit), coding.unit
    if unit and not field.unit:  # A clinic's own column, whose cells name their unit.
        text, unit = re.sub(rf"(?i)(?<=[\d ]){re.escape(unit)}$", "", text), None
    try:
        return parse(field, text, decimal=coding.decimal, day_first=coding.day_first, unit=unit)
    except Unreadable as error:
        # Where such a code could be a value, it is asked about.
        return None if text.removesuffix(".0") in CASTOR_CODES else error.with_traceback(None)
