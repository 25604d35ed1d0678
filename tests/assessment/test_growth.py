from dataclasses import replace
from datetime import date

import pytest

from ovarian_desktop.assessment.assess import assess_exam
from ovarian_desktop.assessment.plan import Plan, PlanAction
from ovarian_desktop.assessment.results import demonstration_models
from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.exam.earlier import EarlierLesion, linked
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.reports.exam.columns import lesion_records
from ovarian_desktop.reports.exam.growth_wording import change_text, size_chart
from tests.made_up import MULTILOCULAR, answers, assessed

NONE, RESCAN, GYNAECOLOGIST, *_ = PlanAction
TODAY = date(2026, 1, 15)
CYST = answers(age=62.0, postmenopausal=True, exam_date=TODAY, lesion_mm=50.0)
DERMOID = {"typical_lesion": "dermoid", "content": "mixed", "shadows": True}
ENDOMETRIOMA = {"typical_lesion": "endometrioma", "content": "ground-glass"}


def months_ago(months):
    return Plan(NONE, -months).due(TODAY)


def followed(values, *scans, **look):
    """Today's exam, tied to the record's scans: each is months ago, size and O-RADS."""
    history = [
        EarlierLesion("a", months_ago(months), {"lesion_mm": size, **look}, category)
        for months, size, category in scans
    ]
    exam = Exam.of([values])
    exam = replace(exam, lesions=(linked(exam.lesions[0], history[-1]),))
    return assess_exam(exam, demonstration_models(), Settings(), {"a": history})


@pytest.mark.parametrize(
    ("changes", "earlier", "months", "plan"),
    [
        ({}, 60, 12, Plan(NONE)),
        ({}, 57, 12, Plan(RESCAN, 12)),
        ({}, 50, 23, Plan(NONE)),
        ({"content": "low-level"}, 50, 6, Plan(RESCAN, 18)),
        ({"content": "low-level"}, 45, 6, Plan(RESCAN, 6)),
        ({}, 45, 12, Plan(RESCAN, 12)),
        ({}, 45, 24, Plan(GYNAECOLOGIST)),
        ({}, 33.4, 12, Plan(RESCAN, 12)),
        ({}, 33.3, 12, Plan(GYNAECOLOGIST, 12)),
        (MULTILOCULAR, 50, 6, Plan(GYNAECOLOGIST, 6)),
        (MULTILOCULAR, 50, 12, Plan(GYNAECOLOGIST, 12)),
        (MULTILOCULAR, 80, 24, Plan(GYNAECOLOGIST)),
        ({"content": "low-level"}, 50, 1, Plan(RESCAN, 6)),
        ({"content": "low-level"}, 40, 1, Plan(RESCAN, 6)),
        (MULTILOCULAR, 50, 1, Plan(GYNAECOLOGIST, 6)),
        (DERMOID, 50, 2, Plan(RESCAN, 12)),
        (DERMOID, 70, 6, Plan(RESCAN, 18)),
        (DERMOID, 44, 6, Plan(RESCAN, 12)),
        (ENDOMETRIOMA, 50, 3, Plan(RESCAN, 9)),
        (ENDOMETRIOMA, 44, 3, Plan(RESCAN, 2)),
    ],
)
def test_the_plan_for_a_smaller_a_stable_and_a_larger_lesion(changes, earlier, months, plan):
    scan = {"earlier_mm": float(earlier), "earlier_date": months_ago(months)}
    assert assessed(CYST | changes | scan).plan == plan


def test_without_the_earlier_date_a_stable_cyst_keeps_its_first_interval():
    assert assessed(CYST | {"earlier_mm": 50.0, "content": "low-level"}).plan == Plan(RESCAN, 6)


def test_growth_is_of_the_mean_diameter_where_both_scans_give_as_many():
    def growth(now, earlier):
        return lesion_records(assessed(CYST | {"lesion_mm": now, "earlier_mm": earlier}))[0][
            "growth"
        ]

    assert growth("60 x 60 x 60", "60 x 30 x 30") == 0.5
    assert growth("60 x 30 x 30", "60") == 0


def test_a_cyst_that_keeps_growing_goes_to_a_gynaecologist():
    found = followed(CYST | {"lesion_mm": 88.0}, (12, "42", 2), (6, "58", 2))
    assert (found.plan.action, found.flags) == (GYNAECOLOGIST, ("growth",))
    change = found.top_line.change
    assert change_text(change) == (
        "Larger: largest diameter from 58 to 88 mm (+51%) since 2025-07-15. "
        "Over all 3 scans: +109%."
    )
    assert [(round(at, 1), mm) for at, mm, _ in size_chart(change)] == [(0, 42), (0.5, 58), (1, 88)]


def test_slow_growth_adds_up_and_two_years_count_from_the_first_scan():
    assert followed(CYST, (24, "50", 2), (12, "50", 2)).plan == Plan(NONE)
    assert followed(CYST, (24, "43", 2), (12, "47", 2)).plan == Plan(GYNAECOLOGIST)


def test_a_changed_look_is_scored_afresh():
    found = followed(CYST, (24, "70", 3))
    assert found.plan == Plan(RESCAN, 12)
    assert change_text(found.top_line.change).endswith("O-RADS was 3 and is now 2.")
    assert followed(CYST, (24, "50", 3), (12, "50", 2)).plan == Plan(RESCAN, 12)


@pytest.mark.parametrize("now", [{"content": "low-level"}, MULTILOCULAR | {"locules": 2}])
def test_a_simple_cyst_that_is_no_longer_simple_is_not_discharged_as_stable(now):
    simple = {"lesion_type": "unilocular", "content": "anechoic"}
    assert followed(CYST, (24, "50", 2), **simple).plan == Plan(NONE)
    found = followed(CYST | now, (24, "50", 2), **simple)
    assert (found.top_line.category, found.plan.months) == (2, 6)
    assert change_text(found.top_line.change).endswith("has changed, so it is scored afresh.")


def test_an_earlier_size_that_may_be_in_centimetres_is_queried():
    def unsettled(size):
        lesion = {**Exam.of([CYST]).lesions[0], "lesion_mm": size, "earlier_mm": "17"}
        exam = Exam({**Exam.of([CYST]).patient, "age": "25", "postmenopausal": "no"}, (lesion,))
        return assess_exam(exam, demonstration_models(), Settings()).unsettled

    assert (unsettled("9 cm"), unsettled("40")) == (((0, "earlier_mm"),), ())


def test_no_change_is_given_against_a_scan_that_is_not_earlier():
    found = assessed(CYST | {"earlier_mm": 70.0, "earlier_date": months_ago(-6)})
    assert (found.plan, found.top_line.change) == (None, None)
