from datetime import date

import pytest

from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.record.values import DoubtKind
from tests.record.examples import exam, issued, save

HER = {"patient_name": "First Example", "age": "58"}
LATER = {"exam_date": "2027-03-01", "age": "59"}


def kinds(clinic, new, amends=None):
    return [doubt.kind.name for doubt in clinic.patients.doubts(new, amends)]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"patient_name": "example, FIRST"}, []),
        ({"patient_name": "", "age": ""}, []),
        ({"age": "58"}, []),
        ({"age": "60"}, []),
        ({"patient_name": "Second Example"}, ["OTHER_NAME"]),
        ({"age": "39"}, ["OTHER_AGE"]),
        ({"age": "61"}, ["OTHER_AGE"]),
        ({"exam_date": "2 March 2026", "age": "58"}, ["SAME_DAY"]),
        ({"exam_date": ""}, []),
    ],
)
def test_a_new_exam_is_held_against_her_earlier_ones(clinic, change, expected):
    save(clinic, **HER)
    assert kinds(clinic, exam("ex-1", **HER | LATER | change)) == expected
    assert kinds(clinic, exam("EX-2", **HER | LATER | change)) == []


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"patient_id": "ex-1", "exam_date": "2 March 2026", "age": "59", "ca125": "9"}, []),
        ({"patient_id": "EX-2"}, ["AMENDED_ID"]),
        ({"exam_date": "2026-03-09"}, ["AMENDED_DATE"]),
        ({"patient_name": "Second Example"}, ["AMENDED_WOMAN"]),
        ({"age": "39"}, ["AMENDED_WOMAN"]),
    ],
)
def test_an_amendment_is_held_against_the_saved_exam(clinic, change, expected):
    assert kinds(clinic, exam(**HER | change), save(clinic, **HER)) == expected


def test_a_date_of_birth_is_remembered_and_held_against_the_next(clinic):
    saved = save(clinic, birth_date="9 July 1981")
    assert clinic.patients.known("EX-1").birth_date == date(1981, 7, 9)
    assert kinds(clinic, exam(birth_date="1981-09-07", exam_date="2026-04-01")) == [
        "OTHER_BIRTH_DATE"
    ]
    assert kinds(clinic, exam(birth_date="1981-09-07"), saved) == ["AMENDED_WOMAN"]


def test_an_exam_without_an_id_raises_no_doubt(clinic):
    clinic.cases.save(Exam({"age": "58"}), issued())
    assert clinic.patients.doubts(Exam({"age": "39"})) == []


def test_the_doubt_gives_her_latest_exams_answer(clinic):
    save(clinic, patient_name="Maiden Name", exam_date="2025-03-02", age="43")
    save(clinic, patient_name="Married Name")
    (doubt,) = clinic.patients.doubts(exam(patient_name="Another", exam_date="2026-04-01"))
    assert doubt == (DoubtKind.OTHER_NAME, "Married Name", "2026-03-02")


def test_a_study_code_outlasts_a_corrected_id_but_not_an_erasure(clinic):
    saved = save(clinic, "EX-l")
    code = clinic.patients.known("EX-l").study_code
    clinic.cases.save(exam("EX-1"), issued(), amends=saved)
    save(clinic, "EX-2")
    assert clinic.patients.known("EX-l") is None
    assert clinic.patients.id_of(f" {code.lower()}") == "EX-1"
    assert [each.patient_id for each in clinic.search.find(code)] == ["EX-1"]
    clinic.erasure.erase(saved.case, with_models=False)
    assert clinic.patients.id_of(code) is None
    save(clinic, "EX-1")
    assert clinic.patients.known("EX-1").study_code != code
