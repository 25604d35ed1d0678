"""The worked cases of the outside material, whose answers are model-labelled from ACR's sheets."""

import csv
from dataclasses import replace

from ovarian_desktop.assessment.advice import orads_plan
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exam.rules import doubts
from ovarian_desktop.scores.orads import orads

WALL_FLOW = {"internal_flow": "no"}
NO_SOLID = {"lesion_type": "unilocular", "solid_mm": "0", "papillations": "0"}
# What the form asks next, or how its query has the entry corrected.
ANSWERS = {
    **dict.fromkeys(("E01", "E07", "E15", "E16"), WALL_FLOW),
    **dict.fromkeys(("E08", "E09", "E10", "E11", "E19"), NO_SOLID),
    **{key: {"ascites_other_cause": "yes"} for key in ("E46", "E47")},
    "E06": {"locules": "3"},
}
MONTHS = {"2-3": 2, "confirm": 2, "12": 12, "6": 6, "within": 6, "gynaecologist;": 6}


def test_each_case_gets_its_answer_or_the_form_steers_to_it(shared):
    with (shared / "cases" / "advice.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        exam, more = Exam(row), ANSWERS.get(row["patient_id"], {})
        (found,) = exam.findings()
        if more:
            asked = orads(found).open_questions or "ascites" in orads(found).row
            assert asked or "typical_lesion" in doubts(found.values), row["case"]
        score = orads(replace(exam, patient=row | more).findings()[0])
        assert score.category == int(row["expected_orads"]), row["case"]
        expected = MONTHS.get(
            row["expected_management"].split()[0], 6 if score.category == 3 else None
        )
        # E55 is listed with 12 months, but its cyst is E28's, for which ACR advises no scan.
        assert orads_plan(score).months == (None if row["patient_id"] == "E55" else expected), row[
            "case"
        ]
