import json
from dataclasses import replace
from datetime import date

import pytest

from ovarian_desktop.assessment.assess import assess_exam
from ovarian_desktop.assessment.plan import Plan, PlanAction
from ovarian_desktop.assessment.results import demonstration_models
from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exam.findings import Needs, NotGiven
from ovarian_desktop.models.card import TopLineRole
from ovarian_desktop.models.decision import Thresholds
from ovarian_desktop.reports.exam.advice_wording import own_plan_text, stored_headline, tone_of
from ovarian_desktop.reports.exam.issuing import issued_with
from ovarian_desktop.reports.exam.reason_wording import why
from ovarian_desktop.reports.exam.top_line_wording import top_line_text as said
from ovarian_desktop.scores.bands import Band, band_of
from tests.made_up import CANCER, MULTILOCULAR, ONE_WITH_SOLID, answers, assessed

NONE, RESCAN, GYNAECOLOGIST, SPECIALIST_IMAGING, ONCOLOGY = PlanAction
AFTER = {"age": 62.0, "postmenopausal": True}
PELVIS = {"ascites": False, "metastases": False}
DERMOID = {"typical_lesion": "dermoid", "content": "mixed", "shadows": True}


def ovary(side, finding="none", **more):
    return {"side": side, "finding": finding, **PELVIS, **more}


def tone(assessment):
    return tone_of(issued_with(assessment).results["advice"])


def local_models(**card):
    """The shipped model, dressed as one that a clinic trained and validated."""
    shipped = demonstration_models()
    card = {"name": "Local", "simulated": False, "top_line": TopLineRole.HIGHER_OF_TWO, **card}
    risk = replace(shipped.risk, card=replace(shipped.risk.card, **card))
    return replace(shipped, risk=risk)


@pytest.mark.parametrize(
    ("changes", "plan", "colour", "step", "set_by"),
    [
        ({"lesion_mm": 25.0}, Plan(NONE), "good", "No follow-up", "O-RADS 1"),
        ({}, Plan(NONE), "good", "No follow-up", "O-RADS 2"),
        (AFTER, Plan(RESCAN, 12), "info", "Scan again in 12 months", "O-RADS 2"),
        ({**AFTER, "typical_lesion": "endometrioma", "content": "ground-glass"},
         Plan(RESCAN, 2), "info", "Scan again in 2–3 months", "typical endometrioma"),
        ({**DERMOID, "lesion_mm": 180.0}, Plan(GYNAECOLOGIST, 6), "caution", "in 6", "O-RADS 3"),
        ({**MULTILOCULAR, "locules": 2, "lesion_mm": 90.0},
         Plan(GYNAECOLOGIST, 6), "caution", "See a gynaecologist", "the risk"),
        ({**MULTILOCULAR, "wall": "irregular"},
         Plan(SPECIALIST_IMAGING), "caution", "Specialist scan or MRI", "O-RADS 4"),
        (CANCER, Plan(ONCOLOGY), "danger", "gynaecological oncology", "O-RADS 5"),
        ({**AFTER, "ca125": 35.0}, Plan(RESCAN, 12), "info", "Scan again", "O-RADS 2"),
        ({**AFTER, "ca125": ">35"}, Plan(GYNAECOLOGIST, 12), "caution", "See a", "raised CA 125"),
        ({**AFTER, "ca125": 450.0}, Plan(GYNAECOLOGIST, 12), "caution", "See a", "raised CA 125"),
        ({"ca125": 200.0}, Plan(NONE), "good", "No follow-up", "O-RADS 2"),
        ({"ca125": 201.0}, Plan(GYNAECOLOGIST), "caution", "See a", "raised CA 125"),
        ({"impression": "malignant"}, Plan(SPECIALIST_IMAGING), "caution", "MRI", "impression"),
        ({"history_ovarian_cancer": True}, Plan(GYNAECOLOGIST), "caution", "See a", "earlier"),
        ({"inherited_risk": True}, Plan(GYNAECOLOGIST), "caution", "See a", "inherited risk"),
        ({"inherited_risk": True, "lesion_mm": 25.0}, Plan(NONE), "good", "No foll", "O-RADS 1"),
        ({"acute_pain": True}, Plan(GYNAECOLOGIST, None, True), "danger", "today", "acute pain"),
        ({**CANCER, "acute_pain": True}, Plan(ONCOLOGY, None, True), "danger", "today", "O-RADS 5"),
    ],
)  # fmt: skip
def test_the_plan_its_colour_its_words_and_what_set_it(changes, plan, colour, step, set_by):
    found = assessed(answers(changes))
    assert (found.plan, tone(found)) == (plan, colour)
    assert step in said(found).next_step
    assert set_by in said(found).set_by
    assert said(found).action == stored_headline(
        json.loads(json.dumps(issued_with(found).results))["advice"]
    )


def test_a_benign_descriptor_gives_the_band_although_adnex_is_above_one_percent():
    found = assessed(answers(lesion_mm=80.0))
    assert found.lesions[0].adnex.risk > 0.01
    assert found.top_line.band is Band.ALMOST_CERTAINLY_BENIGN
    assert "BD3" in said(found).basis


def test_adnex_overrides_a_descriptor_and_says_why():
    found = assessed(answers(AFTER, age=70.0, oncology_centre=True, lesion_mm=90.0, ca125=900.0))
    assert found.top_line.risk == pytest.approx(0.42, abs=0.005)
    assert (found.top_line.band, found.plan.action) == (Band.INTERMEDIATE, ONCOLOGY)
    assert "BD3 fits, but" in said(found).remarks[0]


def test_orads_5_overrides_a_low_adnex_and_says_why():
    found = assessed(answers(age=30.0, lesion_mm=40.0, metastases=True))
    assert (found.top_line.band, found.top_line.risk) == (Band.HIGH, None)
    assert said(found).basis == "Plan set by O-RADS 5 (peritoneal nodules)"
    assert said(found).remarks[0] == "O-RADS 5 overrides 0.9% by ADNEX."


def test_a_higher_adnex_never_lowers_the_band_of_an_orads_5_lesion():
    exams = [assessed(answers(metastases=True, ca125=value, age=60.0)) for value in (5, 900, 1e5)]
    assert {band_of(exam.lesions[0].adnex.risk) for exam in exams} == set(list(Band)[1:])
    assert {exam.top_line.band for exam in exams} == {Band.HIGH}


def test_a_physiological_finding_has_no_band_whatever_adnex_says():
    luteal = {"lesion_type": "solid", "solid_mm": 20.0, "lesion_mm": 20.0, "papillations": 0}
    found = assessed(answers(luteal, typical_lesion="corpus-luteum", content="none"))
    assert found.lesions[0].adnex.risk > 0.1
    assert (found.top_line.band, found.plan) == (None, Plan(NONE))


def test_a_raised_ca125_is_named_even_beside_normal_ovaries():
    found = assessed(ovary("left", ca125=900.0, **AFTER), ovary("right"))
    assert found.plan == Plan(GYNAECOLOGIST)
    assert said(found).headline == "Raised CA 125; otherwise normal ovaries"
    assert said(found).flags[0].startswith("CA 125 is 900 U/mL, over 35 after the menopause")
    assert assessed(ovary("left", ca125=90.0), ovary("right")).plan is None


def test_a_young_woman_with_solid_tissue_gets_the_reminder_of_germ_cell_markers():
    def reminded(changes):
        return "LDH, AFP and hCG" in " ".join(said(assessed(answers(changes))).notes)

    assert reminded({**ONE_WITH_SOLID, "age": 39.0})
    assert not reminded({**ONE_WITH_SOLID, "age": 40.0}) and not reminded({"age": 20.0})


def test_the_most_urgent_lesion_leads_and_each_plan_is_listed():
    assert assessed(answers(), answers(CANCER)).leading == 1
    assert assessed(answers(CANCER), answers()).leading == 0
    left = answers(AFTER, side="left", bilateral=None)
    found = assessed(left, answers(AFTER, side="right", content="low-level", bilateral=None))
    assert (found.leading, found.plan) == (1, Plan(RESCAN, 6))
    assert said(found).lesions == (
        "Lesion 1 (left): O-RADS 2. Scan again in 12 months.",
        "Lesion 2 (right): O-RADS 2. Scan again in 6 months.",
    )


def test_for_one_action_the_higher_risk_leads_whatever_the_orads_category():
    small = answers(ONE_WITH_SOLID, age=65.0, ca125=150.0, solid_mm=6.0)
    large = answers(MULTILOCULAR, age=65.0, ca125=150.0, locules=11, lesion_mm=99.0)
    found = assessed(small, large)
    assert [each.category for each in found.advice] == [4, 3]
    assert found.top_line.risk == found.lesions[1].adnex.risk > found.lesions[0].adnex.risk


@pytest.mark.parametrize(
    ("other", "headline", "colour"),
    [
        (ovary("right"), "Normal ovaries", "good"),
        (ovary("right", "removed"), "No lesion", "good"),
        (ovary("right", "not-seen"), "No lesion", "plain"),
        (ovary("right", "not-assessable"), "Not assessable", "plain"),
    ],
)
def test_both_ovaries_count(other, headline, colour):
    found = assessed(ovary("left"), other)
    assert (said(found).headline, tone(found), found.finished) == (headline, colour, True)


def test_one_side_never_clears_the_patient():
    found = assessed(ovary("left"))
    assert (said(found).action, tone(found)) == ("No follow-up for what is described", "plain")
    assert said(found).notes == ("The right side is not described.",)
    assert stored_headline(issued_with(found).results["advice"]) == said(found).action


def test_reassurance_about_one_of_two_lesions_says_so():
    found = assessed(answers(bilateral=True))
    assert "for the one described" in said(found).notes[-1]
    assert tone(found) == "plain"
    assert tone(assessed(answers(bilateral=True, side="left"), answers(side="right"))) == "good"


def test_an_ovary_that_is_not_assessable_withholds_a_reassurance_but_not_a_referral():
    unseen = ovary("right", "not-assessable")
    assert assessed(answers(AFTER, side="left"), unseen).plan is None
    found = assessed(answers(MULTILOCULAR, side="left"), unseen)
    assert found.plan.action is GYNAECOLOGIST
    assert "Right ovary: not assessable. Repeat the scan, or MRI." in said(found).lesions


@pytest.mark.parametrize("other", [{}, answers(lesion_mm=None), answers(psv=5.0, tamx=9.0)])
def test_nothing_reassures_while_a_lesion_is_unfinished(other):
    found = assessed(answers(), other)
    assert (found.leading, found.plan, said(found).headline) == (1, None, "Unfinished")


def test_a_warning_does_not_wait_for_the_other_lesion():
    found = assessed(answers(CANCER), {"side": "left"})
    assert (found.plan.action, found.top_line.band) == (ONCOLOGY, Band.HIGH)
    assert "Lesion 2 (left): unfinished." in said(found).notes
    early = said(assessed({**AFTER, "ca125": 450.0}))
    assert early.next_step == "See a gynaecologist. The finished exam may call for more"


@pytest.mark.parametrize("gap", ["ascites", "metastases", "age", "wall", "oncology_centre"])
def test_a_descriptor_waits_for_whatever_could_override_it(gap):
    found = assessed(answers({gap: None}))
    assert (found.plan, found.top_line.band, said(found).basis) == (None, None, why(Needs(gap)))


@pytest.mark.parametrize(
    "field",
    ["ca125", "pregnant", "finding", "typical_lesion", "impression", "acute_pain", "earlier_mm"],
)
def test_an_unreadable_optional_answer_is_not_passed_over(field):
    assert assessed(answers({field: "??"})).plan is None


def typed(values, **sizes):
    exam = Exam.of([values])
    exam = replace(exam, lesions=({**exam.lesions[0], **sizes},))
    return assess_exam(exam, demonstration_models(), Settings())


def test_a_size_that_may_be_centimetres_holds_up_a_plan_that_it_would_change():
    found = typed(answers(), lesion_mm="18")
    assert (found.plan, found.advice[0].unsettled) == (None, ("lesion_mm",))
    assert said(found).basis == "Lesion size: is 18 in mm or in cm?"
    settled = typed(answers(), lesion_mm="12 mm")
    assert settled.plan == Plan(NONE)
    assert " cm" not in " ".join(said(settled).notes)
    small = typed(answers(ONE_WITH_SOLID, lesion_mm=80.0), solid_mm="4")
    assert small.advice[0].unsettled == ("solid_mm",)
    assert said(small).next_step == "Specialist scan or MRI. The finished exam may call for more"
    assert typed(answers(CANCER), solid_mm="11").finished


def test_the_clinics_setting_answers_oncology_centre_unless_the_exam_does():
    def risk(centre, **settings):
        return assessed(answers(oncology_centre=centre), **settings).lesions[0].adnex.risk

    assert risk(None, oncology_centre=True) == risk(True) > risk(False, oncology_centre=True)


def test_pregnancy_gives_orads_and_the_flags_and_no_risk():
    found = assessed(answers(CANCER, pregnant=True, postmenopausal=False))
    results = found.lesions[0]
    assert (found.top_line.band, found.plan.action) == (None, ONCOLOGY)
    others = [result for key, result in results.scores.items() if key != "orads"]
    assert all(isinstance(each, NotGiven) for each in (*results[1:4], *others))
    assert assessed(answers(pregnant=True, acute_pain=True)).plan.today


def test_the_examiners_own_plan_stands_beside_the_rules_and_sets_the_due_date():
    cyst = answers(AFTER, exam_date=date(2025, 8, 31))
    assert assessed(cyst).due == date(2026, 8, 31)
    own = {"own_action": "rescan", "own_rescan_months": 6.0, "own_plan_reason": "Her wish"}
    found = assessed(cyst | own)
    assert (found.plan, found.due) == (Plan(RESCAN, 12), date(2026, 2, 28))
    assert (
        own_plan_text(found) == "The examiner's own plan: Scan again in 6 months. Reason: Her wish."
    )


AT_15_PERCENT = answers(
    MULTILOCULAR, AFTER, locules=11, lesion_mm=90.0, ca125=30.0, oncology_centre=True
)


def test_a_clinic_sets_the_risk_from_which_it_refers():
    assert 0.1 < assessed(AT_15_PERCENT).top_line.risk < 0.2
    assert assessed(AT_15_PERCENT).plan.action is ONCOLOGY
    found = assessed(AT_15_PERCENT, referral_risk=0.2)
    assert found.plan.action is GYNAECOLOGIST
    assert "refers from 20%" in said(found).set_by
    assert "referral by ADNEX" not in " ".join(said(found).notes)
    assert assessed(answers(AFTER, lesion_mm=90.0), referral_risk=0.02).plan.action is ONCOLOGY


def test_a_clinic_may_let_orads_or_the_rmi_lead():
    by_orads = assessed(AT_15_PERCENT, guideline="orads")
    assert (by_orads.plan, by_orads.top_line.band) == (Plan(GYNAECOLOGIST, 6), Band.LOW)
    assert "referral by ADNEX" in " ".join(said(by_orads).notes)
    index_225 = {**AT_15_PERCENT, "ca125": 75.0}
    assert assessed(index_225, guideline="rmi-200").plan.action is ONCOLOGY
    below = assessed(index_225, guideline="rmi-250")
    assert below.plan.action is GYNAECOLOGIST
    assert said(below).risk == "RMI I is 225, below the cut-off of 250"
    pending = assessed(answers(CANCER, ca125=None), guideline="rmi-250")
    assert "The RMI needs CA 125" in " ".join(said(pending).notes)


WORRIES_LSSVM = answers(ONE_WITH_SOLID, papillations=1, bilateral=True, ca125=600.0, shadows=True)
CALM = {"thresholds": Thresholds(prevalence=0.001)}


def test_a_local_model_counts_only_in_the_way_that_was_validated():
    assert not assessed(WORRIES_LSSVM).top_line.band.refers
    found = assessed(WORRIES_LSSVM, models=local_models())
    assert found.plan.action is ONCOLOGY
    assert said(found).risk.endswith("by Local")
    higher = assessed(AT_15_PERCENT, models=local_models(), **CALM)
    assert higher.top_line == assessed(AT_15_PERCENT).top_line
    replacing = local_models(top_line=TopLineRole.REPLACES_ADNEX)
    replaced = assessed(AT_15_PERCENT, models=replacing, **CALM)
    assert replaced.top_line.risk == replaced.lesions[0].lssvm.risk < 0.1
    assert replaced.plan.action is GYNAECOLOGIST


@pytest.mark.parametrize("card", [{"simulated": True}, {"top_line": TopLineRole.PANEL_ONLY}])
def test_no_other_trained_model_touches_the_top_line(card):
    top = assessed(WORRIES_LSSVM, models=local_models(**card)).top_line
    assert top == assessed(WORRIES_LSSVM).top_line


def test_a_local_model_in_the_top_line_must_have_its_inputs_before_it_reassures():
    assert assessed(answers(bilateral=None)).finished
    assert not assessed(answers(bilateral=None), models=local_models()).finished
