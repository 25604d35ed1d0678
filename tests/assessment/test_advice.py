from dataclasses import replace

import pytest
from hypothesis import given

from ovarian_desktop.assessment.results import demonstration_models
from ovarian_desktop.exam.findings import Needs, NotGiven
from ovarian_desktop.models.card import TopLineRole
from ovarian_desktop.models.decision import Thresholds
from ovarian_desktop.reports.exam.advice_wording import top_line_text as said
from ovarian_desktop.reports.exam.reason_wording import why
from ovarian_desktop.scores.bands import Band, band_of
from tests.made_up import CANCER, MULTILOCULAR, ONE_WITH_SOLID, answers, assessed, valid_answers


def local_models(**card):
    """The shipped model, dressed as one that a clinic trained and found no worse than ADNEX."""
    shipped = demonstration_models()
    card = {"name": "Local", "simulated": False, "top_line": TopLineRole.HIGHER_OF_TWO, **card}
    risk = replace(shipped.risk, card=replace(shipped.risk.card, **card))
    return replace(shipped, risk=risk)


def test_a_benign_descriptor_gives_the_band_although_adnex_is_above_one_percent():
    found = assessed(answers(lesion_mm=80.0))
    assert found.lesions[0].adnex.risk > 0.01
    assert found.top_line.band is Band.ALMOST_CERTAINLY_BENIGN
    assert "BD3" in said(found).basis
    assert said(found).guideline == "ESGO/ISUOG/IOTA/ESGE 2021"


def test_adnex_overrides_a_descriptor_and_says_why():
    old = {"age": 70.0, "postmenopausal": True, "oncology_centre": True}
    top = (found := assessed(answers(old, lesion_mm=90.0, ca125=900.0))).top_line
    assert top.risk == pytest.approx(0.42, abs=0.005)
    assert top.band is Band.INTERMEDIATE
    assert "oncology centre" in said(found).next_step
    assert "BD3 fits, but" in said(found).notes[0]


def test_orads_5_overrides_a_low_adnex_and_says_why():
    found = assessed(answers(age=30.0, lesion_mm=40.0, metastases=True))
    assert found.lesions[0].adnex.risk == pytest.approx(0.009, abs=0.0005)
    assert (found.top_line.band, found.top_line.risk) == (Band.HIGH, None)
    assert said(found).basis == "O-RADS 5: peritoneal nodules"
    assert "overrides" in said(found).notes[0]


def test_a_higher_adnex_never_lowers_the_band_of_an_orads_5_lesion():
    exams = [assessed(answers(metastases=True, ca125=value, age=60.0)) for value in (5, 900, 1e5)]
    assert {band_of(exam.lesions[0].adnex.risk) for exam in exams} == set(list(Band)[1:])
    assert {exam.top_line.band for exam in exams} == {Band.HIGH}


def test_orads_4_under_a_low_band_is_named_as_a_disagreement():
    top = (found := assessed(answers(MULTILOCULAR, wall="irregular"))).top_line
    assert top.band is Band.LOW
    assert said(found).notes == (
        "The scores disagree: referral by O-RADS 4, but not by ADNEX, LR2, Simple Rules and RMI I.",
    )


def test_the_highest_risk_lesion_leads_in_either_order():
    assert assessed(answers(), answers(CANCER)).leading == 1
    assert assessed(answers(CANCER), answers()).leading == 0


def test_within_a_band_the_higher_risk_leads_whatever_the_orads_category():
    small = answers(ONE_WITH_SOLID, age=65.0, ca125=150.0, solid_mm=6.0)
    large = answers(MULTILOCULAR, age=65.0, ca125=150.0, locules=11, lesion_mm=99.0)
    found = assessed(small, large)
    assert [each.orads.category for each in found.lesions] == [4, 3]
    assert [each.band for each in found.advice] == [Band.INTERMEDIATE] * 2
    assert found.top_line.risk == found.lesions[1].adnex.risk > found.lesions[0].adnex.risk


def test_reassurance_about_one_of_two_lesions_says_so():
    assert "for the one described" in said(assessed(answers(bilateral=True))).notes[-1]
    both = assessed(answers(bilateral=True, side="left"), answers(side="right"))
    assert said(both).notes == ()


def test_a_label_that_is_set_aside_shows_in_the_top_line_but_never_softens_a_referral():
    cyst = answers(age=60.0, postmenopausal=True, typical_lesion="haemorrhagic")
    (note,) = said(assessed(cyst)).notes
    assert "set aside: she is postmenopausal. Review by a scan within 2–3 months" in note
    assert "Review" not in " ".join(said(assessed(cyst, answers(CANCER))).notes)


def test_what_could_not_be_seen_is_never_called_no_lesion():
    found = assessed(answers(CANCER, pregnant=True), {"finding": "not-assessable"})
    assert "Lesion 2 is not assessable." in said(found).notes
    assert (
        why(assessed({"finding": "not-assessable"}).lesions[0].scores["adnex"]) == "Not assessable"
    )


@pytest.mark.parametrize("other", [{}, {"finding": "not-assessable"}, answers(lesion_mm=None)])
def test_nothing_reassures_while_a_lesion_is_unfinished(other):
    found = assessed(answers(), other)
    assert (found.leading, found.top_line.band, found.finished) == (1, None, False)


def test_a_warning_does_not_wait_for_the_other_lesion():
    top = (found := assessed(answers(CANCER), {"side": "left"})).top_line
    assert top.band is Band.HIGH
    assert "Lesion 2 (left) is unfinished." in said(found).notes


@pytest.mark.parametrize("gap", ["ascites", "metastases", "age", "wall", "oncology_centre"])
def test_a_descriptor_waits_for_whatever_could_override_it(gap):
    top = (found := assessed(answers({gap: None}))).top_line
    assert (top.band, said(found).headline) == (None, "Unfinished")
    assert said(found).basis == why(Needs(gap))


@pytest.mark.parametrize("field", ["ca125", "pregnant", "finding", "typical_lesion"])
def test_an_unreadable_optional_answer_is_not_passed_over(field):
    assert assessed(answers({field: "??"})).top_line.band is None


def test_the_clinics_setting_answers_oncology_centre_unless_the_exam_does():
    def risk(centre, **settings):
        return assessed(answers(oncology_centre=centre), **settings).lesions[0].adnex.risk

    assert risk(None, oncology_centre=True) == risk(True) > risk(False, oncology_centre=True)


def test_pregnancy_gives_orads_and_no_risk():
    found = assessed(answers(CANCER, pregnant=True))
    results = found.lesions[0]
    assert (found.top_line.band, results.orads.category) == (None, 5)
    assert "oncologist" in said(found).next_step
    others = [result for key, result in results.scores.items() if key != "orads"]
    assert all(isinstance(each, NotGiven) for each in (*results[1:4], *others))


WORRIES_LSSVM = answers(ONE_WITH_SOLID, papillations=1, bilateral=True, ca125=600.0, shadows=True)


def test_a_local_model_leads_only_when_it_is_the_more_cautious():
    assert not assessed(WORRIES_LSSVM).top_line.band.refers
    top = (found := assessed(WORRIES_LSSVM, models=local_models())).top_line
    assert top.band.refers
    assert said(found).basis.endswith("by Local")
    calm = assessed(answers(CANCER), models=local_models(), thresholds=Thresholds(prevalence=0.001))
    assert calm.top_line == assessed(answers(CANCER)).top_line


@pytest.mark.parametrize("card", [{"simulated": True}, {"top_line": TopLineRole.PANEL_ONLY}])
def test_no_other_trained_model_touches_the_top_line(card):
    top = assessed(WORRIES_LSSVM, models=local_models(**card)).top_line
    assert top == assessed(WORRIES_LSSVM).top_line


def test_a_local_model_in_the_top_line_must_have_its_inputs_before_it_reassures():
    assert assessed(answers(bilateral=None)).finished
    assert not assessed(answers(bilateral=None), models=local_models()).finished


@given(valid_answers())
def test_no_reassurance_against_adnex_or_orads_5(values):
    found = assessed(values)
    results = found.lesions[0]
    assert found.finished
    assert found.top_line.band.refers == (results.adnex.risk >= 0.1 or results.orads.category == 5)
