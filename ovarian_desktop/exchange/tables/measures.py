"""Columns of numbers and dates: decimal mark, unit, order of day and month, missing codes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from statistics import median_low

from ovarian_desktop.exam.declaration import Field, Kind
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.exam.parsing import (
    UNITS,
    Ambiguous,
    DecimalMark,
    as_text,
    date_readings,
    number_readings,
)
from ovarian_desktop.exchange.tables.coding import (
    CASTOR_CODES,
    DAY_COUNT,
    Coding,
    ColumnQuestion,
    Readings,
    is_missing,
    without_flag,
)
from ovarian_desktop.exchange.tables.layout import DataColumn, DataTable
from ovarian_desktop.exchange.tables.number_formats import percent
from ovarian_desktop.exchange.tables.sheets import EPOCH_1904, EPOCH_1960, EPOCH_1970

# A mark is surely decimal after a lone 0, or before other than three digits.
_DECIMAL_MARK = re.compile(r"^[<>-]? ?(?:0|\d*(?![.,]\d{3}\b))([.,])\d+[^\d\n.,]*$", re.MULTILINE)
_FINE_DECIMAL_COMMA = re.compile(r"-?(0,\d{3}|\d+,\d{4})")
_MISSING_CODES = (99, 999, 9999, 99999, 888, 8888, 777, 7777, 999.9, 99.9)
_NEGATIVE_CODES = {-1, -9, -77, -88, -777, -888, -999, -9999, *map(int, CASTOR_CODES)}
NINES = (999, 9999, 99999)
"""Codes so usual that they are a measurement only if written with the unit."""
_CELL_UNIT = re.compile(r"[<>]?[-\d.,]+( ?%|[^\W\d]{2,4}|[^\W\d]+/[^\W\d]+| \D\S*| 10\S+/\w+)")
"""Not a single letter without a space: 3c is a stage."""
_SMALL = {"cm": (30, 1), "m/s": (1, 3)}
"""A column without a unit may be in this one if it is mostly this small, in so many values."""


def usual_mark(columns: Iterable[DataColumn]) -> str | None:
    """The decimal mark of most of the typed numbers that surely have one."""
    typed = "\n".join(cell for column in columns for cell in column.texts if isinstance(cell, str))
    marks = Counter(_DECIMAL_MARK.findall(typed))
    return None if marks["."] == marks[","] else marks.most_common(1)[0][0]


def evident_decimal(column: DataColumn, points_by_default: bool) -> DecimalMark | None:
    """The mark that this column shows to be decimal, even before three digits."""
    usual = usual_mark([column])
    if usual == ",":
        # Among 12,5 and 30,1 a lone 1,250 may still be a thousand, typed by another hand.
        return "," if any(map(_FINE_DECIMAL_COMMA.match, column.counts)) else None
    return "." if usual or points_by_default else None


def proven_day_first(column: DataColumn) -> bool | None:
    """The order of day and month, if some dates allow only one and none only the other."""
    orders = {next(iter(each)) for each in map(date_readings, column.counts) if len(each) == 1}
    return orders.pop() if len(orders) == 1 else None


def unit_in_cells(column: DataColumn, field: Field) -> str | None:
    """The unit in most cells of a clinic's own column, if its header does not name one."""
    units = Counter[str]()
    for text, count in column.counts.items():
        if not text[-1].isdigit() and (found := _CELL_UNIT.fullmatch(without_flag(field, text))):
            units[found[1].strip()] += count
    if re.search(r"[%/(\[]", field.name):
        return "%" if "%" in field.name and "%" in units else None
    answered = units and column.count_of(text for text in column.counts if not is_missing(text))
    return next((unit for unit, count in units.items() if 2 * count > (answered or 0)), None)


def epoch_questions(column: DataColumn, field: Field, table: DataTable) -> Iterator[ColumnQuestion]:
    """Dates that are numbers count from the table's epoch only if no other gives a likely date."""
    counts = {text: int(found[1]) for text in column.counts if (found := DAY_COUNT.fullmatch(text))}
    if not counts:
        return
    count, year = median_low(counts.values()), date.today().year
    years = range(1900, year - 9) if field.name == "birth_date" else range(1980, year + 2)
    # A workbook says which of Excel's two epochs it has. A text file does not.
    epochs = (table.epoch, *([EPOCH_1904] if table.separator else []), EPOCH_1960, EPOCH_1970)
    days = {epoch: epoch + timedelta(count) for epoch in epochs}
    days = {epoch: day for epoch, day in days.items() if epoch == table.epoch or day.year in years}
    if len(days) > 1:
        yield ColumnQuestion(
            f"Programs count days from different years. Which day is {count}?",
            "Write the dates as year-month-day.",
            {f"{day.day} {day:%B %Y}": Coding(epoch=epoch) for epoch, day in days.items()},
            frozenset(counts),
        )


def questions(
    column: DataColumn, field: Field, coding: Coding, readings: Readings
) -> Iterator[ColumnQuestion]:
    if doubtful := [text for text, value in readings.items() if isinstance(value, Ambiguous)]:
        yield _which_date(doubtful) if field.kind is Kind.DATE else _which_number(field, doubtful)
    if field.kind in (Kind.NUMBER, Kind.COUNT):
        # Not bounds such as >5000, nor what the user has already explained.
        numbers = {
            text: value
            for text, value in readings.items()
            if isinstance(value, int | float) and text[0] not in "<>" and text not in coding.codes
        }
        yield from _missing_code_questions(column, field, numbers)
        yield from _negative_code_questions(numbers)
        if coding.unit is None:
            yield from _unit_questions(column, field, numbers)
        elif coding.unit == "%":
            yield from _fraction_questions(numbers)


def _which_date(texts: list[str]) -> ColumnQuestion:
    dates = {order: f"{date.day} {date:%B %Y}" for order, date in date_readings(texts[0]).items()}
    return ColumnQuestion(
        f"Does {texts[0]} mean {dates[True]} or {dates[False]}?",
        "Write the dates as year-month-day.",
        {
            f"Day first: {dates[True]}": Coding(day_first=True),
            f"Month first: {dates[False]}": Coding(day_first=False),
        },
        frozenset(texts),
    )


def _which_number(field: Field, texts: list[str]) -> ColumnQuestion:
    readings = number_readings(field, without_flag(field, texts[0]))
    numbers = {mark: as_text(number) for mark, number in readings.items()}
    return ColumnQuestion(
        f"Does {texts[0]} mean {numbers['.']} or {numbers[',']}?",
        "Write thousands without a mark, and decimals with other than three digits.",
        {f"It is {number}": Coding(decimal=mark) for mark, number in numbers.items()},
        frozenset(texts),
    )


def _missing_code_questions(
    column: DataColumn, field: Field, numbers: dict[str, float]
) -> Iterator[ColumnQuestion]:
    counted = field.kind is Kind.COUNT
    codes = (9, 88, *_MISSING_CODES) if counted else _MISSING_CODES
    if set(codes).isdisjoint(numbers.values()):
        return
    counts = Counter[float]()
    for text, number in numbers.items():
        counts[number] += column.counts[text]
    always_asked = (99, 999) if counted else NINES
    for code in filter(counts.get, codes):
        texts = [text for text, number in numbers.items() if number == code and text[-1].isdigit()]
        is_spike = _is_spike(code, counts)
        if texts and (is_spike or code in always_asked):
            as_measured = f", or write “{code} {field.unit}” if it is meant" if field.unit else ""
            yield ColumnQuestion(
                f"Is {code} a measurement, or a code for not assessed?",
                f"Empty those cells if it is a code{as_measured}.",
                _missing_or_measured(texts),
                frozenset(texts),
                blocks_import=is_spike,
            )


def _negative_code_questions(numbers: dict[str, float]) -> Iterator[ColumnQuestion]:
    """Usual codes that lie far below all other values. A column of -1 and 1 is two answers."""
    values = set(numbers.values())
    lowest = min([0, *(values - _NEGATIVE_CODES)])
    codes = {code for code in values & _NEGATIVE_CODES if code < 4 * lowest}
    if codes and values != {-1, 1}:
        texts = [text for text, number in numbers.items() if number in codes]
        named = listed((f"{code:g}" for code in sorted(codes, reverse=True)), "or")
        yield ColumnQuestion(
            f"Is {named} a measurement, or a code for not assessed?",
            "Empty those cells if it is a code.",
            _missing_or_measured(texts),
            frozenset(texts),
        )


def _missing_or_measured(texts: list[str]) -> dict[str, Coding]:
    return {
        "Not assessed": Coding(codes=dict.fromkeys(texts, "")),
        "A measurement": Coding(codes={text: text for text in texts}),
    }


def _fraction_questions(numbers: dict[str, float]) -> Iterator[ColumnQuestion]:
    """Beside 12%, a bare 0.12 may be a percentage that has lost its format."""
    bare = {text: number for text, number in numbers.items() if 0 < number <= 1 and "%" not in text}
    if bare:
        text, number = next(iter(bare.items()))
        yield ColumnQuestion(
            f"Does {text} mean {percent(number)} or {text}%?",
            "Write every cell with its percent sign.",
            {
                f"It is {percent(number)}": Coding(codes={t: percent(bare[t]) for t in bare}),
                f"It is {text}%": Coding(codes={t: t for t in bare}),
            },
            frozenset(bare),
        )


def _is_spike(code: float, counts: Counter[float]) -> bool:
    """Whether a value is far more common than its neighbours, as a measurement would not be."""
    near = (n for value, n in counts.items() if 0 < abs(value - code) < max(4, 0.15 * code))
    # 99 is an everyday size or level, so it takes more to doubt it.
    return counts[code] > 2 * max(near, default=0) + (2 if code < 900 else 0)


def _unit_questions(
    column: DataColumn, field: Field, numbers: dict[str, float]
) -> Iterator[ColumnQuestion]:
    for unit in _SMALL.keys() & UNITS.get(field.unit, ()):
        largest, fewest = _SMALL[unit]
        bare = [text for text, number in numbers.items() if number and text[-1].isdigit()]
        sizes = [text for text in bare if numbers[text] not in _MISSING_CODES]
        small = [text for text in sizes if numbers[text] <= largest]
        if len(small) >= fewest and 3 * column.count_of(small) >= 2 * column.count_of(sizes):
            yield ColumnQuestion(
                f"Its values are small, such as {small[0]}. Is it in {unit} or in {field.unit}?",
                f"End its header with ({unit}) or ({field.unit}).",
                {f"In {each}": Coding(unit=each) for each in (unit, field.unit)},
                frozenset(bare),
            )
