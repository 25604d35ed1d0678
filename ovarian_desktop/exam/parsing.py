"""The one parser, for what is typed into the form and for the cells of a file.

It never guesses: text with two possible readings is refused, with both named.
"""

import datetime
import math
import re
import unicodedata
from contextlib import suppress
from functools import cache
from typing import Literal, Self

from ovarian_desktop.exam.declaration import Choice, Field, Kind
from ovarian_desktop.refusal import Refusal

Value = bool | int | float | str | datetime.date
DecimalMark = Literal[".", ","]

UNITS: dict[str, dict[str, float]] = {
    "mm": {"mm": 1, "cm": 10},
    "cm/s": {"cm/s": 1, "m/s": 100, "mm/s": 0.1},
    "U/mL": {"U/mL": 1},
    "years": {"years": 1},
    "months": {"months": 1},
}
"""For each field's unit, the units that it can be converted from, with the factor."""

_UNIT_SPELLINGS = {
    "mm": "mm|millimet(re|er)s?",
    "cm": "cm|centimet(re|er)s?",
    "cm/s": "cm[/_]?s(ec)?",
    "m/s": "m[/_]s(ec)?",
    "mm/s": "mm[/_]s(ec)?",
    "U/mL": "(i?u|i?e|ui|units)[/_]?ml|ki?[ue][/_]?l",
    "years": "y|yrs?|years?",
    "months": "months?",
}
_MARKS: tuple[DecimalMark, ...] = (".", ",")
_SIMPLE = re.compile(r"[0-9]{1,15}(\.([0-9]{1,2}|[0-9]{4,}))?")
_NUMBER = re.compile(r"([<>≤≥]=?|)\s*([-+]?[0-9.,]+(?:e[-+]?[0-9]+)?)\s*(.*)", re.IGNORECASE)
_SPACED_THOUSANDS = re.compile(r"(?<![0-9.,])[1-9][0-9]{0,2}([ '’][0-9]{3})+(?![0-9])")
_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_TIMES = re.compile(r"\s*[x×*]\s*", re.IGNORECASE)
_DASHES = str.maketrans("−–—", "---")

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_TIME = re.compile(r"[\sT]\d{1,2}:\d\d[\d:.]* ?([ap]m)? ?(z|utc|[-+][\d:]+)?$", re.IGNORECASE)
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ")
_DATE_PART = re.compile(r"([0-9]{1,4}(?![0-9])|[a-z]{3,})(?:st|nd|rd|th)?(?: of)?[-/.,\s年月日]*")
_DATE = re.compile(f"(?:{_DATE_PART.pattern}){{3}}")
_ISO_DATE = re.compile(r"(19[1-9]|20[0-9])[0-9]-[0-9]{2}-[0-9]{2}")
_SPREADSHEET_EPOCH = datetime.date(1899, 12, 30)


class Unreadable(Refusal):
    """Text is not a possible value of its field."""


class Ambiguous(Unreadable):
    """Text could be either of two values."""


class AsTyped(float):
    """A bound or a band, such as >5000 or 3-10: it counts as a number and prints as typed."""

    text: str

    def __new__(cls, number: float, text: str) -> Self:
        self = super().__new__(cls, number)
        self.text = text
        return self


class Diameters(AsTyped):
    """Two or three diameters of one thing. They count as the largest."""

    each: tuple[float, ...]

    def __new__(cls, *each: float) -> Self:
        self = super().__new__(cls, max(each), " x ".join(map(as_text, each)))
        self.each = each
        return self


class Bare(float):
    """A small size that was typed without its unit."""


class BareDiameters(Diameters, Bare):
    pass


def plain(text: str) -> str:
    """Text without case, spaces or punctuation: the form in which names are compared."""
    return "".join(filter(str.isalnum, text.casefold()))


def spelling(text: str) -> str:
    """The form in which answers are compared: as `plain`, but -1, 0.1 and >1 are not 1."""
    text = _normal(text).casefold().rstrip(".")
    if re.match(r"[^\W\d]|\d\W+[^\W\d]", text) and text[-1].isalpha():
        return plain(text)
    return re.sub(r"^(\d+)(\.0+|,00?)(e\+?0+)?$", r"\1", text.replace(" ", ""))


def unit_named(text: str) -> str | None:
    """The usual spelling of a unit: U/mL for kU/L."""
    text = _normal(text).replace(" ", "").rstrip(".")
    matching = (unit for unit, ways in _UNIT_SPELLINGS.items() if re.fullmatch(ways, text, re.I))
    return next(matching, None)


def _normal(text: str) -> str:
    """Full-width characters, no-break spaces and typographic dashes, as a keyboard has them."""
    text = text.strip()
    if text.isascii():
        return text
    # Not superscripts, which the same normalisation would turn into digits: 12² is not 122.
    return "".join(
        each if each.isdigit() and not each.isdecimal() else unicodedata.normalize("NFKC", each)
        for each in unicodedata.normalize("NFC", text)
    ).translate(_DASHES)


def parse(
    field: Field,
    text: str,
    *,
    decimal: DecimalMark | None = None,
    day_first: bool | None = None,
    unit: str | None = None,
) -> Value | None:
    """The value of `text`, or None if it is empty.

    A file may know its decimal mark, its order of day and month, and its unit. These settle only
    what the text itself leaves open.
    """
    text = text.strip()
    if not text:
        return None
    match field.kind:
        case Kind.NUMBER if field.diameters and _TIMES.search(text):
            return _parse_diameters(field, text, decimal, unit)
        case Kind.NUMBER:
            return parse_number(field, text, decimal, unit)
        case Kind.TEXT if len(text) > field.high:
            raise Unreadable(f"it is longer than {field.high:,} characters")
        case Kind.TEXT:
            return unicodedata.normalize("NFC", text)
        case Kind.DATE:
            date = parse_date(text, day_first)
            # Nobody was born in the future: there, 61 stands for 1961.
            unborn = field.identifies and date > datetime.date.today()
            short_year = str(date.year) not in text
            return date.replace(year=date.year - 100) if unborn and short_year else date
        case Kind.COUNT:
            return _parse_count(field, text, decimal)
        case Kind.YES_NO:
            return _parse_choice(field, text) == "yes"
        case Kind.CHOICE:
            return _parse_choice(field, text)


def as_text(value: Value) -> str:
    """The text that `parse` reads back as `value`, whatever the decimal mark is taken to be."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, AsTyped):
        return value.text
    if not isinstance(value, float):
        return str(value)
    text = float.__repr__(value).removesuffix(".0")
    # 1.250 could be read as 1250; with a fourth decimal it cannot.
    return f"{text}0" if text[-4:-3] == "." and _LIKE_THOUSANDS.fullmatch(text) else text


def parse_number(
    field: Field, text: str, decimal: DecimalMark | None = None, unit: str | None = None
) -> float:
    if unit in (None, field.unit) and _SIMPLE.fullmatch(text) and field.allows(float(text)):
        return float(text)  # Nearly every cell of a large file.
    readings = number_readings(field, text, unit)
    numbers = sorted({readings[decimal]} if decimal in readings else set(readings.values()))
    possible = [number for number in numbers if field.allows(number)]
    if not possible:
        given = f"{text} {unit}" if unit not in (None, field.unit) and text[-1].isdigit() else text
        raise Unreadable(f"{given} is impossible: the range is {field.range_text}")
    # Where thousands are usual, 125,000 is not 125 merely because it is above the range.
    if len(possible) > 1 or (len(numbers) > 1 and field.high > 1000):
        low, high = map(as_text, numbers)
        raise Ambiguous(f"{text} could be {low} or {high}: write one of those")
    return possible[0]


def _parse_diameters(
    field: Field, text: str, decimal: DecimalMark | None, unit: str | None
) -> Diameters:
    parts = _TIMES.split(_normal(text))
    if len(parts) > 3 or not all(parts):
        raise Unreadable(f"“{text}” is not a size: write up to three diameters, as 42 x 35 x 30")
    last = _NUMBER.fullmatch(parts[-1])
    unit = (unit_named(last[3]) if last else None) or unit
    try:
        each = [parse_number(field, part, decimal, unit) for part in parts]
    except Unreadable as error:
        raise Unreadable(f"in “{text}”, {error}") from None
    return Diameters(*each)


def number_readings(field: Field, text: str, unit: str | None = None) -> dict[DecimalMark, float]:
    """The number in the field's unit, for each decimal mark under which the text is one."""
    joined = _SPACED_THOUSANDS.sub(lambda found: re.sub(r"\D", "", found[0]), _normal(text))
    found = _NUMBER.fullmatch(joined)
    bound, digits, written_unit = found.groups() if found else ("", "", "")
    readings = {mark: number for mark in _MARKS if (number := _read(digits, mark)) is not None}
    if not readings or (bound and not field.censored):
        raise Unreadable(f"“{text}” is not a number")
    if (factor := _factor(field, text, written_unit or unit)) != 1:
        readings = {mark: round(number * factor, 9) for mark, number in readings.items()}
    if bound:
        return {mark: AsTyped(each, bound + as_text(each)) for mark, each in readings.items()}
    return readings


def _factor(field: Field, text: str, unit: str | None) -> float:
    # A clinic's own column declares no unit, but may name one: HE4 (pmol/L), or LYM%.
    named = field.name.casefold().rstrip(")]")
    if not unit or re.search(rf"([(\[]|(?=%)){re.escape(unit.casefold())}$", named):
        return 1
    factor = UNITS.get(field.unit, {}).get(unit_named(unit) or "")
    if factor is None:
        raise Unreadable(f"“{text}” is not a number" + (f" in {field.unit}" if field.unit else ""))
    return factor


def _read(digits: str, decimal: str) -> float | None:
    """The number, given its decimal mark. The other mark may only group thousands."""
    grouping = "," if decimal == "." else "."
    if grouping in digits.partition(decimal)[2]:
        return None
    whole = digits.partition(decimal)[0]
    if grouping in whole and not re.fullmatch(rf"[-+]?[1-9]\d{{0,2}}([{grouping}]\d{{3}})+", whole):
        return None
    try:
        number = float(digits.replace(grouping, "").replace(decimal, "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _parse_count(field: Field, text: str, decimal: DecimalMark | None) -> float:
    if choice := _choices(field).get(spelling(text)):
        band = choice.counts_as
        return int(choice.value) if band is None else AsTyped(band, choice.value)
    number = parse_number(field, text, decimal)
    if not number.is_integer():
        raise Unreadable(f"{text} is not a whole number")
    return int(number)


def _parse_choice(field: Field, text: str) -> str:
    if choice := _choices(field).get(spelling(text)):
        return choice.value
    options = ", ".join(choice.value for choice in field.choices)
    raise Unreadable(f"“{text}” is not one of: {options}")


@cache
def _choices(field: Field) -> dict[str, Choice]:
    return {
        spelling(name): choice
        for choice in field.choices
        for name in (choice.value, choice.label, *choice.synonyms)
    }


def parse_date(text: str, day_first: bool | None = None) -> datetime.date:
    readings = date_readings(text)
    if not readings:
        raise Unreadable(f"“{text}” is not a date: write it as year-month-day")
    if day_first is not None and day_first in readings:
        return readings[day_first]
    first, *others = sorted(set(readings.values()))
    if others:
        raise Ambiguous(f"{text} could be {first} or {others[0]}: write one of those")
    return first


def date_readings(text: str) -> dict[bool, datetime.date]:
    """The date if days come before months (True) and if they do not, where it is possible.

    Not by dateutil, which guesses: it takes 32/03/20 for 2032, and 3/4 for a day of this year.
    """
    if _ISO_DATE.fullmatch(text):  # As the record and most files have it.
        with suppress(ValueError):
            return dict.fromkeys((True, False), datetime.date.fromisoformat(text))
    text = _WEEKDAY.sub("", _TIME.sub("", _normal(text)).casefold().rstrip(" ,"))
    if re.fullmatch(r"[2-6][0-9]{4}([.,][0-9]+)?", text):  # A spreadsheet's count of days.
        return dict.fromkeys((True, False), _SPREADSHEET_EPOCH + datetime.timedelta(int(text[:5])))
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", text)
    if not _DATE.fullmatch(text) or len(parts := _DATE_PART.findall(text)) != 3:
        return {}
    first, second, third = parts
    if first.isalpha():
        orders = [(third, first, second)] * 2
    elif len(first) == 4:
        orders = [(first, second, third)] * 2
    elif second.isalpha() or text.count(".") >= 2:  # Nobody who writes dots puts the month first.
        orders = [(third, second, first)] * 2
    else:
        orders = [(third, second, first), (third, first, second)]
    dates = zip((True, False), (_date(*order) for order in orders), strict=True)
    return {day_first: date for day_first, date in dates if date}


def _date(year: str, month: str, day: str) -> datetime.date | None:
    named = [number for number, name in enumerate(_MONTHS, 1) if name.startswith(month)]
    try:
        century = 0 if len(year) != 2 else 2000 if int(year) < 69 else 1900
        date = datetime.date(century + int(year), named[0] if named else int(month), int(day))
    except ValueError:
        return None
    return date if 1900 < date.year < 2100 else None
