import re
from dataclasses import replace

import pytest

from ovarian_desktop import __version__
from ovarian_desktop.assessment.results import demonstration_models
from ovarian_desktop.cohorts.simulation import simulate
from ovarian_desktop.exam.fields import FREE_TEXT
from ovarian_desktop.exam.findings import examine
from ovarian_desktop.models.card import TopLineRole
from ovarian_desktop.models.recalibration import adnex_model, recalibrate
from ovarian_desktop.reports.exam.model_wording import risk_wording
from ovarian_desktop.reports.exam.page import as_plain_text
from ovarian_desktop.reports.exam.report import exam_report
from tests.made_up import CANCER, answers, assessed


def text(*lesions, models=None, **options):
    return as_plain_text(
        exam_report(assessed(*lesions, models=models, clinic_name="The clinic"), **options)
    )


def test_it_says_whose_it_is_what_was_found_and_what_to_do():
    report = text(answers(CANCER, patient_id="EX-1", examiner="admin", side="left"))
    for part in ("The clinic", "Patient ID: EX-1", "Examiner: admin", "Exam date: not given"):
        assert part in report
    assert "Left adnexa: Solid tumour of 120 mm" in report
    assert "Simple Rules: Malignant. M1 irregular solid tumour; M5 very strong flow." in report
    order = ("Conclusion: High risk", "Plan: Refer to gynaecological oncology", "FINDINGS")
    assert sorted(order, key=report.index) == list(order)
    assert "Right ovary: Not described." in report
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


def test_a_model_without_an_interval_leaves_no_gap_in_its_sentence():
    local = recalibrate(adnex_model(), [examine(row) for row in simulate(40, 1)])
    models = replace(demonstration_models(), risk=local)
    assert "Risk of malignancy. Reaches" in text(answers(CANCER), models=models, demonstration=True)


def test_an_exam_that_is_no_real_patients_says_so_first():
    assert text(answers(simulated=True)).startswith("SIMULATED")
    assert text(answers(), example=True).startswith("EXAMPLE")


def test_an_unfinished_exam_gives_no_reassurance():
    report = text(answers(side="left", bilateral=None), answers(side="right", shadows=None))
    assert "Conclusion: Unfinished" in report
    assert "Plan: None yet" in report
    assert "Needs: Acoustic shadows." in report


def test_a_normal_scan_reads_as_normal_ovaries_and_clears_nothing_else():
    her = {"age": 60.0, "postmenopausal": True, "endometrium_mm": 14.0, "finding": "none"}
    her |= {"ascites": False, "metastases": False}
    report = text({**her, "side": "right"}, {**her, "side": "left"}, demonstration=True)
    for part in ("Conclusion: Normal ovaries", "Right ovary: Normal.", "Left ovary: Normal."):
        assert part in report
    assert "Endometrium 14 mm" in report
    assert "covers the ovaries and adnexa only" in report
    assert not re.search("lesion|SCORES|CA 125|bilateral|SVM", report, re.IGNORECASE)


def test_every_text_that_the_examiner_can_type_is_printed():
    typed = {name: f"typed as {name}" for name in FREE_TEXT}
    report = text(answers(typed, own_action="none", route="both", free_fluid_mm=9.0))
    assert [each for each in typed.values() if each not in report] == []
    assert "Transvaginal and transabdominal scan" in report


def test_the_examiners_own_plan_stands_beside_the_guidelines():
    own = {"own_action": "rescan", "own_rescan_months": 3.0, "own_plan_reason": "her wish"}
    assert (
        "Examiner's plan: Scan again in 3 months\n  The next scan is due by 2026-06-02.\n"
        "  Reason: her wish.\nPlan by the guidelines: Refer to gynaecological oncology"
    ) in text(answers(CANCER, own, exam_date="2026-03-02"))


def test_it_gives_three_diameters_and_the_change_in_size():
    sizes = {"lesion_mm": "60 x 50 x 40", "earlier_mm": "50 x 40 x 30"}
    report = text(answers(sizes, exam_date="2026-03-02", earlier_date="2025-09-01"))
    assert "60 × 50 × 40 mm (mean 50 mm, volume 63 mL)" in report
    assert "from 40 to 50 mm (+25%) since 2025-09-01" in report
    assert (
        "2025-09-01: 50 × 40 × 30 mm (mean 40)\n  2026-03-02: 60 × 50 × 40 mm (mean 50), O-RADS 2"
    ) in report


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


def test_it_names_the_edition_of_each_score():
    assert exam_report(assessed(answers())).versions.endswith(
        "ADNEX 2014, for a general centre; O-RADS US v2022; Simple Rules 2008; LR2 2005; "
        "RMI I 1990."
    )
