"""What must hold for any exam, under any guideline."""

from hypothesis import given, settings
from hypothesis import strategies as st

from ovarian_desktop.assessment.issued import exam_codes
from ovarian_desktop.assessment.plan import PlanAction
from ovarian_desktop.exam.fields import PER_LESION
from ovarian_desktop.reports.exam.advice_wording import tone_of
from ovarian_desktop.reports.exam.columns import lesion_records
from ovarian_desktop.reports.exam.page import as_plain_text
from ovarian_desktop.reports.exam.report import exam_report
from tests.made_up import answers, assessed, valid_answers

CONTENTS = st.sampled_from(["anechoic", "low-level", "ground-glass"])
QUIET = st.builds(answers, age=st.floats(20, 80), lesion_mm=st.floats(10, 110), content=CONTENTS,
                  postmenopausal=st.booleans(), ca125=st.floats(5, 250))  # fmt: skip
LESIONS = QUIET | valid_answers().map(lambda each: each | {"ascites": False, "metastases": False})
CLINICS = st.fixed_dictionaries(
    {
        "guideline": st.sampled_from(["iota", "orads", "rmi-200", "rmi-250"]),
        "referral_risk": st.sampled_from([0.1, 0.03, 0.3]),
    }
)
FLAGS = st.sampled_from(
    [
        {"impression": "malignant"},
        {"acute_pain": True},
        {"inherited_risk": True},
        {"history_ovarian_cancer": True},
        {"earlier_mm": 1.0},
    ]
)


def urgency(assessment):
    action, months, today = assessment.plan
    return action, today, -months if months and action is PlanAction.RESCAN else 0


def reassures(assessment):
    (row, *_) = lesion_records(assessment)
    words = as_plain_text(exam_report(assessment)) + str(row)
    calm = row["exam_action"] in ("none", "rescan") or tone_of(exam_codes(assessment)) == "good"
    return calm or "almost certainly benign" in words.lower()


@settings(max_examples=80)
@given(LESIONS, FLAGS | st.just({}), CLINICS)
def test_no_flag_and_no_orads_4_stands_under_a_reassurance(values, flag, clinic):
    found = assessed(values | flag, **clinic)
    assert found.finished
    raised = values["ca125"] > (35 if values["postmenopausal"] else 200)
    if raised or found.flags or found.lesions[0].orads.category >= 4:
        assert not reassures(found)
    assert urgency(found) >= urgency(assessed(values, **clinic))


@settings(max_examples=40)
@given(
    LESIONS,
    st.sampled_from([{"psv": 5.0, "tamx": 9.0}, {"finding": "none"}, {"solid_mm": 1000.5}]),
    CLINICS,
)
def test_no_contradiction_stands_under_a_reassurance(values, contradiction, clinic):
    found = assessed(values | contradiction, **clinic)
    assert not found.finished
    assert not reassures(found)


@settings(max_examples=80)
@given(LESIONS, LESIONS, st.floats(1, 50), CLINICS)
def test_another_lesion_or_a_higher_ca125_never_eases_the_plan(values, other, factor, clinic):
    before = urgency(assessed(values, **clinic))
    second = {name: value for name, value in other.items() if name in PER_LESION}
    assert urgency(assessed(values, second, **clinic)) >= before
    assert (
        urgency(assessed(values | {"ca125": min(factor * values["ca125"], 1e5)}, **clinic))
        >= before
    )


@given(valid_answers())
def test_by_default_oncology_is_adnex_from_ten_percent_or_orads_5(values):
    found = assessed(values)
    adnex, category = found.lesions[0].adnex.risk, found.lesions[0].orads.category
    expected = category == 5 or (category > 1 and adnex >= 0.1)
    assert (found.plan.action is PlanAction.ONCOLOGY) == expected
