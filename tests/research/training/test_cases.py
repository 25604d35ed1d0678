import datetime

import pytest

from ovarian_desktop.exam.findings import examine
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.training.cases import SAVED, Source, assemble

REPEAT = "a repeat of an earlier row"
IDENTITY = ("patient_id", "exam_date", "side")


def counts(cases):
    return {reason: len(left) for reason, left in cases.left_out.items()}


def test_every_row_is_used_or_counted_with_its_reason(rows):
    table = rows(40)
    del table[0]["outcome"]
    table[1]["pregnant"] = True
    table[2] = {"finding": "none", "outcome": "benign"}
    findings = [*map(examine, table), examine({"age": 50.0}, {"outcome": "“?” is not one of"})]

    cases = assemble([Source("cases.csv", findings, range(2, 43))])

    assert {reason: [case.row for case in left] for reason, left in cases.left_out.items()} == {
        "no outcome": [2],
        "pregnant": [3],
        "no lesion was described": [4],
        "the outcome cannot be read": [42],
    }
    assert (len(cases), cases.rows_read) == (37, {"cases.csv": 41})


@pytest.mark.parametrize("drop", [(), IDENTITY])
def test_a_file_pasted_under_itself_counts_once(rows, cases_of, drop):
    table = rows(200, drop=drop)
    cases = cases_of(table + table)
    assert (len(cases), counts(cases)) == (200, {REPEAT: 200})


def test_the_saved_case_stands_for_its_corrected_copy_in_a_file(rows, source):
    saved = rows(60)
    copies = [{**row, "ca125": row["ca125"] + 1} for row in saved[:20]]
    cases = assemble([source(saved, SAVED), source(copies)])
    assert {case.source for case in cases.used} == {SAVED}
    assert counts(cases) == {REPEAT: 20}


def test_an_export_under_other_ids_is_recognised_by_its_findings(rows, source):
    saved = rows(60)
    export = [{**row, "patient_id": f"P-{number}"} for number, row in enumerate(saved)]
    assert counts(assemble([source(saved, SAVED), source(export)])) == {REPEAT: 60}


def test_another_woman_with_the_same_number_in_a_file_is_kept(source):
    saved = {"patient_id": "1", "age": 30.0, "outcome": "benign"}
    assert len(assemble([source([saved], SAVED), source([{**saved, "age": 71.0}])])) == 2


@pytest.mark.parametrize(
    "difference", [{"side": "right"}, {"lesion_mm": 31.0}, {"exam_date": datetime.date(2024, 1, 1)}]
)
def test_two_lesions_of_one_woman_are_two_cases_of_one_patient(rows, cases_of, difference):
    first = {**rows(1)[0], "side": "left", "lesion_mm": 399.0, "solid_mm": None}
    del first["solid_mm"]
    cases = cases_of([first, {**first, **difference}])
    assert len(cases) == 2
    assert len(set(cases.patients)) == 1


def test_copies_under_different_ids_stay_on_one_side_of_a_split(rows, cases_of):
    table = rows(100)
    cases = cases_of([*table, {**table[0], "patient_id": "EX-1"}])
    assert len(cases) == 101
    assert cases.patients[0] == cases.patients[100]


def test_common_answers_do_not_make_copies(rows, cases_of):
    kept = ("postmenopausal", "ascites", "shadows", "outcome")
    assert len(cases_of([{name: row[name] for name in kept} for row in rows(300)])) == 300


def test_a_case_entered_with_both_outcomes_is_left_out_altogether(rows, cases_of):
    table = rows(30)
    other = "malignant" if table[0]["outcome"] == "benign" else "benign"
    cases = cases_of([*table, {**table[0], "outcome": other}])
    assert counts(cases) == {"entered both as benign and as malignant": 2}


def test_the_clinics_setting_fills_only_rows_that_do_not_name_their_centre(source):
    table = [{"age": 40.0, "outcome": "benign"}, {"oncology_centre": False, "outcome": "benign"}]
    cases = assemble([source(table)], oncology_centre=True)
    assert [lesion.values["oncology_centre"] for lesion in cases.findings] == [True, False]


def test_too_few_cases_are_refused_with_what_was_left_out(rows, cases_of):
    with pytest.raises(Refusal, match=r"0 benign and 0 malignant.*no outcome: 30"):
        cases_of(rows(30, drop=["outcome"])).require_both_outcomes(10, "Training")
