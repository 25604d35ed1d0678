import pytest

from ovarian_desktop.exam.assembly import MOST_ROWS, examine_rows, exams_in
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exam.findings import EXAM
from ovarian_desktop.exchange.tables.importing import read_exams

HEADER = "patient_id,exam_date,side,age,ca125,lesion_mm\n"
FIRST = "P1,2026-03-24,left,61,600,40\n"


def read(tmp_path, rows):
    (file := tmp_path / "exams.csv").write_text(HEADER + rows)
    return read_exams(file).findings


def test_an_answer_on_one_of_her_rows_holds_for_all_as_on_the_form(tmp_path):
    rows = read(tmp_path, "P1,2026-03-24,left,,600,40\nP1,2026-03-24,right,61,,80\n")
    patient = {"patient_id": "P1", "exam_date": "2026-03-24", "age": "61", "ca125": "600"}
    lesions = ({"side": "left", "lesion_mm": "40"}, {"side": "right", "lesion_mm": "80"})
    assert rows == Exam(patient, lesions).findings()
    assert Exam.of([row.values for row in rows]).findings() == rows


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ("P1,2026-03-24,right,16,600,80", "disagree on Age"),
        (",,right,61,600,80", "row 3 has no patient ID"),
        (",,right,,,80", "row 3 has no patient ID"),
        ("P1,2026-03-244,right,61,600,80", "row 3 has no date"),
        ("P1,,right,61,,80", "row 3 has no date"),
        ("P1,2026-03-24,right,61,600,80,5", "row 3 has no date"),
    ],
)
def test_a_row_in_doubt_is_a_problem_of_the_whole_exam_and_no_other(tmp_path, second, cause):
    first, doubtful, other = read(tmp_path, f"{FIRST}{second}\nP2,2026-03-24,left,61,600,40\n")
    assert cause in first.problems[EXAM]
    assert cause in doubtful.problems[EXAM]
    assert not other.problems


@pytest.mark.parametrize(
    "second", [",,right,35,600,80", ",2026-03-25,right,61,,80", "P1,2026-09-24,left,62,,45"]
)
def test_a_row_that_is_plainly_another_exam_shares_nothing(tmp_path, second):
    first, other = read(tmp_path, f"{FIRST}{second}\n")
    assert not (first.problems or other.problems or "bilateral" in first.values)


def test_more_rows_than_an_exam_holds_are_a_problem_and_are_not_assessed_together():
    rows = [{"patient_id": "P1", "lesion_mm": 40.0 + n} for n in range(MOST_ROWS + 1)]
    assert not any(each.problems for each in examine_rows((row, {}) for row in rows[1:]))
    assert all("21 rows" in each.problems[EXAM] for each in examine_rows((r, {}) for r in rows))
    assert max(map(len, exams_in(rows))) == 1


@pytest.mark.parametrize(
    ("patient", "lesions", "fields"),
    [
        ({}, [{"finding": "none", "lesion_mm": "120"}], "finding lesion_mm"),
        ({}, [{"finding": "removed", "typical_lesion": "dermoid"}], "finding typical_lesion"),
        ({"bilateral": "yes"}, [{"side": "left"}, {"side": "right", "finding": "none"}],
         "bilateral"),
        ({"bilateral": "yes"}, [{"side": "right", "finding": "not-seen"}], "bilateral"),
        ({"bilateral": "yes"}, [{"side": "right", "finding": "not-assessable"}], ""),
        ({}, [{"colour_score": "1", "internal_flow": "yes"}], "colour_score internal_flow"),
        ({"birth_date": "1968-01-01", "age": "39"}, [{}], "birth_date age"),
        ({"birth_date": "2025-01-01"}, [{}], "birth_date"),
        ({}, [{"earlier_date": "2026-03-25"}], "earlier_date"),
        ({"own_action": "rescan"}, [{}], "own_rescan_months own_plan_reason"),
    ],
)  # fmt: skip
def test_contradictions_of_an_exam(patient, lesions, fields):
    exam = Exam({"exam_date": "2026-03-24", **patient}, tuple(lesions))
    assert set(exam.findings()[0].problems) == set(fields.split())


@pytest.mark.parametrize(("born", "age"), [("1966-03-24", 60), ("25.3.66", 59), ("1964-02-29", 62)])
def test_the_date_of_birth_gives_her_completed_years(born, age):
    assert Exam({"exam_date": "2026-03-24", "birth_date": born}).findings()[0].values["age"] == age


def test_an_answer_in_error_on_one_of_her_rows_is_in_error_on_all(tmp_path):
    rows = read(tmp_path, "P1,2026-03-24,left,61,6OO,40\nP1,2026-03-24,right,,,80\n")
    assert [row.is_empty("ca125") for row in rows] == [False, False]
    assert rows[1].problems["ca125"] == "in another row of this exam, " + rows[0].problems["ca125"]


def test_a_clinic_s_own_column_is_shared_unless_it_differs_within_some_exam():
    table = [
        {"patient_id": "A", "HE4": 140.0, "stiffness": 3.0},
        {"patient_id": "A"},
        {"patient_id": "B", "HE4": 50.0, "stiffness": 1.0},
        {"patient_id": "B", "HE4": 50.0, "stiffness": 2.0},
        {"patient_id": "C"},
    ]
    rows = examine_rows((values, {}) for values in table)
    assert [row.values.get("HE4") for row in rows] == [140, 140, 50, 50, None]
    assert [row.values.get("stiffness") for row in rows] == [3, None, 1, 2, None]
    assert not any(row.problems for row in rows)
