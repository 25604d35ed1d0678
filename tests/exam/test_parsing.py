from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ovarian_desktop.exam.fields import FIELDS
from ovarian_desktop.exam.parsing import Ambiguous, Unreadable, as_text, parse, parse_date


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("ri", "0,45", 0.45),
        ("ri", ",450", 0.45),
        ("pi", "1,250", 1.25),
        ("ca125", "1,250.5", 1250.5),
        ("ca125", "1.250,5", 1250.5),
        ("ca125", "1\u00a0250,5", 1250.5),
        ("ca125", "1'250", 1250),
        ("ca125", "1.25E+03", 1250),
        ("ca125", "１２５", 125),
        ("ca125", "35 kU/L", 35),
        ("ca125", "> 5000.00", 5000),
        ("lesion_mm", "8,2 cm", 82),
        ("psv", "0.3 m/s", 30),
        ("age", "61 yrs", 61),
        ("locules", "3 – 10", 3),
        ("locules", "More than 10", 11),
        ("papillations", "2.0", 2),
        ("colour_score", "2 - minimal", 2),
        ("colour_score", "Moderate", 3),
        ("ascites", "1.0", True),
        ("ascites", "FALSE", False),
        ("lesion_type", "Multilocular Solid.", "multilocular-solid"),
        ("age", "  ", None),
    ],
)
def test_usual_spellings(name, text, value):
    assert parse(FIELDS[name], text) == value


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *(("ca125", text) for text in ("0", "-5", "nan", "inf", "1e999", "12 5", "1,2,3", "12²")),
        *(("lesion_mm", text) for text in ("80x40x30x20", "80 mL", ">80", "80-90", "1_0", "80%")),
        *(("ascites", text) for text in ("-1", "0.1", "1,000", "2", "no?", "yes/no")),
        ("papillations", "1.5"),
        ("colour_score", "5"),
    ],
)
def test_what_is_no_value_is_refused(name, text):
    with pytest.raises(Unreadable):
        parse(FIELDS[name], text)


def test_two_readings_are_both_named_and_a_known_mark_settles_only_those():
    ca125 = FIELDS["ca125"]
    with pytest.raises(Ambiguous, match=r"1\.25 or 1250"):
        parse(ca125, "1,250")
    assert [parse(ca125, "1,250", decimal=mark) for mark in ".,"] == [1250, 1.25]
    assert parse(ca125, "12.5", decimal=",") == 12.5


def test_a_level_above_the_range_is_not_taken_for_a_thousandth_of_it():
    with pytest.raises(Ambiguous, match="125 or 125000"):
        parse(FIELDS["ca125"], "125,000")


def test_a_cells_own_unit_outranks_the_columns():
    assert [parse(FIELDS["lesion_mm"], text, unit="cm") for text in ("8", "8 mm")] == [80, 8]


@pytest.mark.parametrize(
    "text",
    [
        *("2020-04-03", "2020/4/3", "20200403", "2020-04-03T23:30:00+02:00", "43924", "43924.7"),
        *("03.04.2020", "3.4.20", "3 Apr 2020", "03-APR-20", "03APR2020", "April 3rd, 2020"),
        *("3 April 2020 2:15 PM", "Friday, April 3, 2020", "3rd of April 2020", "2020年4月3日"),
    ],
)
def test_date_spellings(text):
    assert parse_date(text) == date(2020, 4, 3)


def test_day_and_month_are_never_guessed():
    with pytest.raises(Ambiguous, match="2020-03-04 or 2020-04-03"):
        parse_date("03/04/2020")
    assert parse_date("03/04/2020", day_first=False) == date(2020, 3, 4)
    assert parse_date("23/04/2020") == parse_date("4/23/2020") == date(2020, 4, 23)


@pytest.mark.parametrize(
    "text", ["2020", "April 2020", "3/4", "2020-13-01", "31.02.2020", "32/03/20", "61"]
)
def test_incomplete_and_impossible_dates(text):
    with pytest.raises(Unreadable):
        parse_date(text)


@given(
    st.floats(0.001, 100_000) | st.integers(1, 10**6).map(lambda n: n / 1000),
    st.sampled_from([None, ".", ","]),
)
def test_a_written_number_reads_back_under_any_mark(number, mark):
    assert parse(FIELDS["ca125"], as_text(number), decimal=mark) == number


@given(st.sampled_from(list(FIELDS.values())), st.text("0123456789.,-/<e :aprm²٣", max_size=12))
def test_any_text_gives_a_value_that_reads_back_or_a_refusal(field, text):
    try:
        value = parse(field, text)
    except Unreadable:
        return
    assert value is None or parse(field, as_text(value)) == value
