import re
from dataclasses import replace

import pytest

from ovarian_desktop import __version__
from ovarian_desktop.assessment.results import demonstration_models
from ovarian_desktop.models.card import TopLineRole
from ovarian_desktop.reports.exam.model_wording import risk_wording
from ovarian_desktop.reports.exam.page import as_plain_text
from ovarian_desktop.reports.exam.report import exam_report
from tests.made_up import CANCER, answers, assessed


def text(*lesions, models=None, **options):
    return as_plain_text(exam_report(assessed(*lesions, models=models), "The clinic", **options))


def test_it_says_whose_it_is_what_was_found_and_what_to_do():
    report = text(answers(CANCER, patient_id="EX-1", examiner="admin", side="left"))
    for part in ("The clinic", "Patient ID: EX-1", "Examiner: admin", "Exam date: not given"):
        assert part in report
    assert "Lesion 1 (left): Solid tumour of 120 mm" in report
    assert "Simple Rules: Malignant. M1 irregular solid tumour; M5 very strong flow." in report
    assert "High risk: Refer to gynaecological oncology" in report
    assert f"Ovarian Desktop {__version__}" in report


def test_demonstration_models_stay_out_unless_asked_for_and_are_then_labelled():
    assert "SVM" not in text(answers())
    lines = [line for line in text(answers(), demonstration=True).splitlines() if "SVM" in line]
    assert len(lines) == 3
    assert all("demonstration model" in line for line in lines)


@pytest.mark.parametrize("joins", [False, True])
def test_a_clinics_own_model_is_reported_with_its_version_and_its_standing(joins):
    models = demonstration_models()
    card = replace(
        models.risk.card,
        name="Ours",
        simulated=False,
        top_line=TopLineRole.HIGHER_OF_TWO if joins else TopLineRole.PANEL_ONLY,
    )
    report = text(answers(), models=replace(models, risk=replace(models.risk, card=card)))
    assert f"Ours, version {card.version}" in report
    assert ("Not part of the advice" in report) is not joins


def test_an_exam_that_is_no_real_patients_says_so_first():
    assert text(answers(simulated=True)).startswith("SIMULATED")
    assert text(answers(), example=True).startswith("EXAMPLE")


def test_an_unfinished_exam_gives_no_reassurance():
    report = text(answers(side="left", bilateral=None), answers(side="right", shadows=None))
    assert "ADVICE\nUnfinished\nLesion 2 (right): Needs: Acoustic shadows." in report


@pytest.mark.parametrize(
    ("risk", "malignant", "benign"),
    [(0.09996, "9.9%", "90.1%"), (0.4567, "45.7%", "54.3%"), (0.0004, "<0.1%", ">99.9%")],
)
def test_malignant_and_benign_add_up_as_shown(risk, malignant, benign):
    assessment = assessed(answers())
    words = risk_wording(assessment.lesions[0].lssvm._replace(risk=risk), assessment)
    assert (words.malignant, words.benign) == (malignant, benign)


@pytest.mark.parametrize("step", [-1e-9, 0])
def test_the_risk_and_the_cut_off_compare_as_the_decision_says(step):
    assessment = assessed(answers())
    risk = assessment.lesions[0].lssvm._replace(risk=assessment.scale().cut_off + step)
    words = risk_wording(risk, assessment)
    shown, cut_off = map(float, re.findall(r"([\d.]+)%", f"{words.malignant} {words.decision}"))
    assert (shown >= cut_off) == ("classed malignant" in words.decision) == (step == 0)
