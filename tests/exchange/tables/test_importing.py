"""What headers and codes are taken to mean, and what is asked instead."""

import math
import shlex
from collections import defaultdict
from datetime import date
from itertools import product

import numpy as np
import pytest

from ovarian_desktop.cohorts.simulation import COLUMNS, simulate
from ovarian_desktop.exam.assembly import examine_rows
from ovarian_desktop.exam.declaration import Field, Kind, Level
from ovarian_desktop.exam.variables import SYMBOLS, matrix
from ovarian_desktop.exchange.tables.answers import as_options, with_options
from ovarian_desktop.exchange.tables.coding import LEFT_OUT, Coding
from ovarian_desktop.exchange.tables.files import read_tables
from ovarian_desktop.exchange.tables.headers import TARGETS, match
from ovarian_desktop.exchange.tables.importing import read_cases, read_exams
from ovarian_desktop.exchange.tables.mapping import map_columns
from ovarian_desktop.exchange.tables.options import ImportOptions
from ovarian_desktop.exchange.tables.remembered import remember
from ovarian_desktop.exchange.tables.writing import write_table
from ovarian_desktop.refusal import Refusal


@pytest.fixture
def one_column(saved):
    """A file with IDs and one more column, whose cells are given with spaces between."""

    def save(header, cells):
        rows = (f"EX-{number};{cell}" for number, cell in enumerate(cells.split()))
        return saved(f'id;"{header}"', *rows)

    return save


def answers(imported, name):
    return [lesion.values.get(name) for lesion in imported.findings]


def test_no_name_or_synonym_is_claimed_by_two_fields():
    for field in TARGETS.values():
        for name in (field.name, *field.synonyms):
            assert match(name).field is field, name


@pytest.mark.parametrize(
    ("header", "cells", "name", "expected"),
    [
        ("CA-125 (kU/L)", "35 >5000 NA n/a -", "ca125", [35, 5000, None, None, None]),
        ("ca125_u_ml", "35", "ca125", [35]),
        ("CA 125 (pre-op, IU/ml)", "35", "ca125", [35]),
        ("Lesion (cm)", "8,2 14", "lesion_mm", [82, 140]),
        ("lesion_cm", "8", "lesion_mm", [80]),
        ("Solid in cm", "2", "solid_mm", [20]),
        ("lesion_mm", "12 20", "lesion_mm", [12, 20]),
        ("PSV [m/s]", "0.3", "psv", [30]),
        ("Color score (1-4)", "1 4", "colour_score", [1, 4]),
        ("ASCITES", "Y n 1 0 TRUE Unchecked ja", "ascites", [1, 0, 1, 0, 1, 0, 1]),
        ("Ascites", "+ -", "ascites", [True, False]),
        ("Ascites (1=no, 2=yes)", "1 2", "ascites", [False, True]),
        ("Ascites (yes = 0, no = 1)", "1 0", "ascites", [False, True]),
        ("Menopausal status", "pre Post", "postmenopausal", [False, True]),
        ("Papillations", "yes no", "Pap", [True, False]),
        ("Papillations (y/n)", "1 0", "Pap", [True, False]),
        ("Papillations", "none 2 >3", "papillations", [0, 2, 4]),
        ("Morphology", "Solid-tumour", "lesion_type", ["solid"]),
        ("locules_gt_10", "1 0", "locules", [11, None]),
        ("Malignant", "1 0", "outcome", ["malignant", "benign"]),
        ("Histology", "Cancer BOT", "outcome", ["malignant", "borderline"]),
        ("ca125", "12.5 35.125", "ca125", [12.5, 35.125]),
        ("CA.125..U.mL.", "35", "ca125", [35]),
        ("Lesion..cm.", "8", "lesion_mm", [80]),
        ("psv", "0.8 0", "psv", [0.8, 0]),
        ("Ascites (choice=Yes)", "Checked", "ascites", [True]),
        ("age", "61\u200b", "age", [61]),
        ("ca125", "12,5 0,125 1,250", "ca125", [12.5, 0.125, 1.25]),
        ("ca125", "950 999U/mL 1020 99", "ca125", [950, 999, 1020, 99]),
        ("locules", "1 9 9 9 8 12", "locules", [1, 9, 9, 9, 8, 12]),
        ("Date", "03/04/2020 23/04/2020", "exam_date", [date(2020, 4, 3), date(2020, 4, 23)]),
        ("Date", "03/04/2020 4/23/2020", "exam_date", [date(2020, 3, 4), date(2020, 4, 23)]),
        ("Date (mm/dd/yyyy)", "03/04/2020", "exam_date", [date(2020, 3, 4)]),
        ("HE4 (pmol/L)", "41,5 >1500 NA 7pmol/L", "HE4 (pmol/L)", [41.5, 1500, None, 7]),
        (
            "ca125",
            "35H 420↑ 35kU/L(H) >5000HH 12(0-35) 999H",
            "ca125",
            [35, 420, 35, 5000, 12, 999],
        ),
        ("Preoperative serum CA125 (U/ML)", "35", "ca125", [35]),
        ("ca125_level_at_diagnosis", "35", "ca125", [35]),
        ("Largest tumour diameter (cm)", "8", "lesion_mm", [80]),
        ("Presence of ascites", "yes", "ascites", [True]),
        ("Postoperative CA125", "35", "ca125", [None]),
        ("Age at menarche", "12", "age", [None]),
        ("Preoperative pathology", "benign", "outcome", [None]),
        ("Ultrasound finding", "cyst", "finding", [None]),
        ("HE4", "63pmol/L↑ 70pmol/L NA NA 80", "HE4", [63, 70, None, None, 80]),
        ("Weight", "70kg 61kg", "Weight", [70, 61]),
        ("Stage", "3c 3c 1a", "Stage", [None] * 3),
        ("Sign", "-1 1", "Sign", [-1, 1]),
        ("Smoker", "Y N", "Smoker", [True, False]),
        ("Solid %", "40 80", "Solid %", [40, 80]),
    ],
)
def test_headers_and_codings(one_column, header, cells, name, expected):
    imported = read_cases(one_column(header, cells))
    assert (answers(imported, name), imported.problems) == (expected, [])


DOUBTS = [
    ("ca125", "35 1,250", "1250 or 1.25", "ca125", [35, None]),
    ("ca125", "35,5 1,250", "1250 or 1.25", "ca125", [35.5, None]),
    ("ca125", "12.5 1,250", "1250 or 1.25", "ca125", [12.5, None]),
    ("ca125", "12,5 1.250", "1.25 or 1250", "ca125", [12.5, None]),
    ("ca125", "35 125,000", "125000 or 125", "ca125", [35, None]),
    ("locules", "2 999", "Is 999 a measurement", "locules", [2, None]),
    ("papillations", "2 9 9 9", "Is 9 a measurement", "papillations", [2, None, None, None]),
    ("ascites", "1 2 2 0", "Which of 1 and 2 means yes", "ascites", [None] * 4),
    ("Lesion size", "8 9 85", "in cm or in mm", "lesion_mm", [None] * 3),
    ("Lesion size", "8 9cm", "in cm or in mm", "lesion_mm", [None, 90]),
    ("PSV", "0.3 0.2 0.4 1.1", "in m/s or in cm/s", "psv", [None] * 4),
    ("ca125", "35 999", "Is 999 a measurement", "ca125", [35, None]),
    ("ascites", "1 2 1", "Which of 1 and 2 means yes", "ascites", [None] * 3),
    ("ascites", "0 1 9 9", "What does “9” mean", "ascites", [False, True, None, None]),
    ("colour_score", "0 0 1 3", "from 0 to 3", "colour_score", [None] * 4),
    ("colour_score (0=geen, 1=weinig)", "0 0 1 3", "from 0 to 3", "colour_score", [None] * 4),
    ("lesion_type", "1 5", "What does “5” mean", "lesion_type", [None] * 2),
    ("Lesion size", "8 12,5", "in cm or in mm", "lesion_mm", [None] * 2),
    ("Lesion (mL)", "80", "says “mL”", "lesion_mm", [None]),
    ("Locules (0/1)", "0 1", "says “0/1”", "locules", [None] * 2),
    ("ca125", "35 1,250H", "1250 or 1.25", "ca125", [35, None]),
    ("Ascites (choice=Yes)", "Checked Unchecked", "not ticked", "ascites", [True, None]),
    ("CA 125 (log)", "3.2", "says “log”", "ca125", [None]),
]


@pytest.mark.parametrize(("header", "cells", "question", "name", "left"), DOUBTS)
def test_a_doubt_stops_training_and_in_assessment_only_its_rows(
    one_column, header, cells, question, name, left
):
    path = one_column(header, cells)
    with pytest.raises(Refusal, match=question):
        read_cases(path)
    imported = read_exams(path)
    assert answers(imported, name) == left
    assert len(imported.problems) == left.count(None)
    assert any(question in note for note in imported.notes)


OTHER_DOUBTS = [
    ("Date", "03/04/2020"),
    ("Date", "22008"),
    ("Time: HE4 (a=b)", "-95 -99 60"),
    ("LYM%", "12% 0.12"),
    ("outcome", "0 1"),
    ("outcome", "benign Controls Controls"),
]


@pytest.mark.parametrize(("header", "cells"), [doubt[:2] for doubt in DOUBTS] + OTHER_DOUBTS)
def test_every_answer_settles_its_question_alike_by_button_and_as_printed(
    one_column, header, cells
):
    (table,) = read_tables(one_column(header, cells))
    question = map_columns(table, {})[1].questions[0]
    for answer in question.answers.values():
        by_button = map_columns(table, {header: answer})[1]
        assert question not in by_button.questions
        words, typed = shlex.split(as_options(header, answer)), defaultdict(list)
        for option, value in zip(words[::2], words[1::2], strict=True):
            typed[option[2:].replace("-", "_")].append(value)
        by_options = map_columns(table, with_options(table, {}, ImportOptions(**typed)))[1]
        assert (by_options.coding, by_options.questions) == (by_button.coding, by_button.questions)


@pytest.mark.parametrize(
    ("count", "year"), [(43924, 1900), (42462, 1904), (22008, 1960), (18355, 1970)]
)
def test_a_count_of_days_from_each_epoch(one_column, count, year):
    options = ImportOptions(answer=[f"exam_date=days-since-{year}"])
    assert answers(read_cases(one_column("Date", str(count)), options), "exam_date") == [
        date(2020, 4, 3)
    ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"column": ["marker=M1"]}, "takes a field and a header"),
        ({"column": ["ca125=M2"]}, "no column “M2”.*“M1”"),
        ({"column": ["ascites=simulated"]}, "marks simulated patients"),
        ({"answer": ["M1=inches"]}, "not understood"),
        ({"answer": ["wall:1=rough"]}, "not one of: smooth, irregular"),
        ({"leave_out": ["wall=7"]}, "never has the value 7"),
    ],
)
def test_an_option_that_cannot_be_followed_is_refused(saved, options, cause):
    with pytest.raises(Refusal, match=cause):
        read_cases(saved("M1,wall,simulated", "35,1,yes"), ImportOptions(**options))


def test_a_mapped_column_keeps_the_unit_in_its_header(saved):
    imported = read_exams(saved("D1 (cm),M1", "8,35"), ImportOptions(column=["lesion_mm=d1"]))
    assert answers(imported, "lesion_mm") == [80]
    assert "were not read: “M1”" in imported.unread


def test_litres_are_no_flag_and_a_rare_unit_is_not_the_columns(saved):
    imported = read_cases(saved("fluid,size", *["500 mL,8"] * 4, "2 L,80 mm"))
    assert (answers(imported, "fluid")[3:], answers(imported, "size")[3:]) == (
        [500, None],
        [8, None],
    )


def test_a_models_own_column_stays_its_own_under_a_header_that_now_means_a_field(saved):
    own = Field(name := "Preoperative serum CA125", name, Kind.NUMBER, Level.EXAM, "")
    assert answers(read_exams(saved(f"age,{name}", "61,35"), own=[own]), name) == [35]


def test_rows_that_were_left_out_of_training_are_still_assessed(saved):
    path = saved("age,outcome", "61,benign", "40,Controls")
    remember(read_tables(path)[0], {"outcome": Coding(codes={"Controls": LEFT_OUT})})
    assert (read_cases(path).rows, read_exams(path).rows) == ([2], [2, 3])


@pytest.mark.parametrize(("name", "cells"), [("ca125", "950 999 1020"), ("locules", "1 99 2")])
def test_a_lone_row_of_nines_is_set_aside_and_stops_nothing(one_column, name, cells):
    imported = read_cases(one_column(name, cells))
    assert answers(imported, name)[1] is None
    assert [problem.row for problem in imported.problems] == [3]


def test_other_columns_never_make_a_mark_a_thousands(saved):
    assert answers(read_exams(saved("ri,ca125", '0.45,"1,250"')), "ca125") == [None]
    assert answers(read_exams(saved("ri,ca125", '"0,45",1.250')), "ca125") == [None]
    assert answers(read_exams(saved("ri,ca125", "0.45,1.250")), "ca125") == [1.25]


def test_labels_of_a_measurement_are_not_its_values(one_column):
    imported = read_exams(one_column("CA 125 (1=normal, 2=raised)", "1 2"))
    assert (answers(imported, "ca125"), len(imported.problems)) == ([None, None], 2)


CLEAN = [
    "patient_id,ca125,papillations,ascites,colour_score,Lesion size,psv",
    "EX-1,35.125,1,-,1,80,2",
    "EX-2,12.5,0,yes,2,45,20",
    "EX-3,999,0,no,3,120,1.5",
    "EX-4,950,1,no,4,60,14",
]
BAD_CELLS = [
    "abc",
    "2",
    "0",
    "+",
    "yes",
    '"12,5"',
    '"1,250"',
    "999",
    "8 cm",
    '"',
    "1,1",
    "a;b;" * 20,
]


@pytest.mark.parametrize("ending", ["", ","])
def test_a_row_reads_the_same_alone_and_beside_a_bad_row(saved, ending):
    header, *rows = CLEAN[0], *(row + ending for row in CLEAN[1:])
    alone = [read_exams(saved(header, row)).findings[0] for row in rows]
    for position, cell in product(range(7), BAD_CELLS):
        cells = ["EX-0", *CLEAN[2].split(",")[1:]]
        cells[position] = cell
        imported = read_exams(saved(header, ",".join(cells), *rows))
        assert imported.findings[1:] == alone, cells


def test_the_rarest_code_of_a_set_is_asked_about_too(one_column):
    (table,) = read_tables(one_column("outcome", "1 2 " * 30 + "3"))
    explained = {"outcome": Coding(codes={"1": "benign", "2": "invasive"})}
    (question,) = map_columns(table, explained)[1].questions
    assert question.text == "What does “3” mean?"


def test_only_ones_are_doubted_beside_a_column_of_ones_and_twos(saved):
    imported = read_exams(saved("ascites,shadows", "1,1", "2,1"))
    assert answers(imported, "shadows") == [None, None]


def test_one_slip_is_a_problem_of_its_cell_alone(saved):
    imported = read_cases(saved("age,Ascites", "61,yes", "610,ys", "40,no"))
    assert answers(imported, "age") == [61, None, 40]
    assert [(each.row, each.column) for each in imported.problems] == [(3, "age"), (3, "Ascites")]
    assert imported.summary == "3 rows read, 1 with problems."


def test_columns_that_assessment_does_not_use_raise_no_problem(saved):
    path = saved("date,age,outcome,HE4", "03/04/2020,61,0,999", "05/06/2020,40,1,30")
    assert read_exams(path).problems == []
    with pytest.raises(Refusal, match=r"(?s)3 April 2020 or 4 March.*--malignant"):
        read_cases(path)
    imported = read_cases(path, ImportOptions(malignant="0"), optional=["exam_date"])
    assert answers(imported, "HE4") == [None, 30]


def test_a_doubt_about_a_field_that_no_model_takes_stops_no_file(saved):
    imported = read_cases(saved("age,dob,route", "61,03/04/1960,1", "40,05/06/1981,2"))
    assert answers(imported, "age") == [61, 40]
    assert imported.problems == []
    assert "What could not be read in “dob” and “route” was left empty." in imported.notes
    assert read_cases(saved("ca125,dob", "61,03/04/1960")).problems


def test_a_date_of_birth_beside_the_age_does_not_make_the_exams_date_a_problem(saved):
    imported = read_exams(saved("id,date,dob,age", "1,03/04/2020,1960-03-20,60"))
    assert (imported.problems, answers(imported, "age")) == ([], [60])


def test_a_text_file_does_not_say_from_which_of_excels_epochs_it_counts(one_column):
    with pytest.raises(Refusal, match=r"(?s)2 April 2016.*3 April 2020"):
        read_cases(one_column("Date", "42462"))


@pytest.mark.parametrize(
    "lines",
    [
        ('"id" "age" "lesion_type"', '"1" 7 50 "unilocular solid"', '"2" 8 NA "solid"'),
        ('"id"\t"age"\t"lesion_type"', '"1"\t7\t50\t"unilocular solid"', '"2"\t8\tNA\t"solid"'),
        ("id age lesion_type", "7  50 unilocular-solid", "8  NA solid"),
    ],
)
def test_tables_as_r_writes_them(saved, lines):
    clean = saved("id,age,lesion_type", "7,50,unilocular-solid", "8,,solid", name="clean.csv")
    assert read_exams(saved(*lines)).findings == read_exams(clean).findings


def test_of_two_columns_for_a_field_the_plain_one_wins_and_equals_are_asked_about(saved):
    path = saved("Histology,Malignant,ID,Patient ID", "serous cystadenoma,0,1,EX-1")
    assert read_cases(path).findings[0].values == {"outcome": "benign", "patient_id": "EX-1"}
    with pytest.raises(Refusal, match="could also be CA 125"):
        read_cases(saved("ca125,ca125", "12,900"))


@pytest.mark.parametrize(
    "corrections",
    [
        {"simulated": Coding("ignored")},
        {"simulated": Coding(codes={"yes": "no"})},
        {"other": Coding("simulated")},
    ],
)
def test_no_correction_makes_simulated_patients_real(saved, corrections):
    path = saved("age,simulated,other", "61,yes,no")
    remember(read_tables(path)[0], corrections)
    assert answers(read_cases(path), "simulated") == [True]


def test_redcap_bookkeeping_is_no_input(saved):
    path = saved("record_id,redcap_repeat_instance,age,scan_complete,he4", "1,1,61,2,40")
    assert read_cases(path).findings[0].values == {"patient_id": "1", "age": 61, "he4": 40}


def test_ids_neither_merge_patients_nor_split_one(saved):
    imported = read_cases(saved("id,age", "NA,61", "1.23E+11,40", "007,50", "12.0,50", "#REF!,9"))
    assert answers(imported, "patient_id") == [None, None, "007", "12", None]


@pytest.mark.parametrize(
    ("cells", "malignant", "expected"),
    [
        ("0 1 NA 0.0", "0", [True, False, None, True]),
        ("1 2 3", "2,3", [False, True, True]),
        ("OC other", "oc", [True, False]),
        ("benign malignant", "benign", [True, False]),
    ],
)
def test_the_user_names_the_outcome(one_column, cells, malignant, expected):
    imported = read_cases(
        one_column("TYPE", cells), ImportOptions(outcome="type", malignant=malignant)
    )
    assert [lesion.malignant for lesion in imported.findings] == expected
    assert imported.own_fields == ()


@pytest.mark.parametrize(
    ("cells", "options", "cause"),
    [
        ("0 1", {"outcome": "TYPE"}, "Which of 0 and 1 means malignant"),
        ("0 1 2", {"outcome": "TYPE", "malignant": "0"}, "What does “2” mean"),
        ("0 1", {"outcome": "TYPE", "malignant": "7"}, "never has the value 7"),
        ("0 1", {"outcome": "kind"}, "no column “kind”"),
    ],
)
def test_an_outcome_is_never_guessed(one_column, cells, options, cause):
    with pytest.raises(Refusal, match=cause):
        read_cases(one_column("TYPE", cells), ImportOptions(**options))


def test_a_models_own_inputs_are_found_by_name_but_not_in_another_unit(saved):
    names = ("HE4 (pmol/L)", "LYM%", "CEA (ng/mL)")
    own = [Field(name, name, Kind.NUMBER, Level.EXAM, "") for name in names]
    imported = read_exams(saved("he4,LYM#,lym%,CEA (mg/L),ALB", "40,1.5,30,2,44"), own=own)
    assert imported.findings[0].values == {"HE4 (pmol/L)": 40, "LYM%": 30}
    assert imported.name_of("HE4") == "HE4 (pmol/L)"


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_simulated_patients_and_their_27_symbols_read_back(tmp_path, suffix):
    rows = simulate(150, 1)
    expected = examine_rows((row, {}) for row in rows)
    path = tmp_path / f"a{suffix}"
    write_table(path, COLUMNS, ([row.get(name) for name in COLUMNS] for row in rows))
    assert read_cases(path).findings == expected
    write_table(path, SYMBOLS, variables := matrix(expected, SYMBOLS))
    imported = read_cases(path)
    assert imported.problems == []
    np.testing.assert_allclose(matrix(imported.findings, SYMBOLS), variables)
    assert imported.findings[0].values["ca125"] == pytest.approx(math.exp(variables[0, 2]))


def test_corrections_hold_for_the_next_file_and_keep_no_cell(saved, home):
    (table,) = read_tables(saved("Kind,ascites,date", "secret,1,03/04/2020", "other,2,"))
    remember(
        table,
        {
            "Kind": Coding("outcome", codes={"secret": "malignant", "other": "other"}),
            "ascites": Coding(codes={"1": "no", "2": "yes"}),
            "date": Coding(day_first=True),
        },
    )
    (kept,) = home.rglob("*.json")
    assert not any(word in kept.read_text(encoding="utf-8") for word in ("secret", "other", "2020"))
    imported = read_cases(saved("DATE,ascites,kind", "05/06/2021,1,Secret"))
    expected = {"exam_date": date(2021, 6, 5), "ascites": False, "outcome": "malignant"}
    assert imported.findings[0].values == expected
    # The next file's own evidence outranks what was said of the last.
    imported = read_cases(saved("date,ascites,kind", "05/06/2021,1,", "05/26/2021,0,"))
    assert imported.findings[0].values == {"exam_date": date(2021, 5, 6), "ascites": True}
    kept.write_text('{"version": 99}', encoding="utf-8")
    with pytest.raises(Refusal, match="newer version"):
        read_cases(saved("date,ascites,kind", "2021-05-06,1,"))


@pytest.mark.parametrize("name", ["soochow.csv", "soochow.xlsx"])
def test_soochow(shared, name):
    imported = read_cases(shared / "data" / name, ImportOptions(outcome="TYPE", malignant="0"))
    assert imported.summary == "349 rows read."
    assert sum(lesion.malignant for lesion in imported.findings) == 171
    second = imported.findings[1].values
    assert (second["ca125"], second["HE4"], second["postmenopausal"]) == (2444, 934.1, True)
