import numpy as np
import pytest
from scipy.special import expit

from ovarian_desktop.exam.findings import examine
from ovarian_desktop.exam.variables import matrix
from ovarian_desktop.research.training.cases import Source, assemble
from ovarian_desktop.research.training.checks import activation_checks, top_line_check
from ovarian_desktop.research.training.comparison import ADNEX, HeldOut, Rival
from ovarian_desktop.research.training.recipe import Recipe
from ovarian_desktop.research.training.scoring import with_papillation


def held_out(cases=3000, stretch=1.0, spread=3.0, ours_blurred=0.0, adnex_blurred=0.0):
    """Risks that are right by construction, until they are stretched or blurred."""
    random = np.random.default_rng(0)
    log_odds, noise = random.normal(0, spread, cases), random.normal(size=cases)
    outcomes = np.where(random.random(cases) < expit(log_odds), "malignant", "benign")
    cases = assemble([Source("", [examine({"outcome": each}) for each in outcomes.tolist()])])
    rival = Rival(ADNEX, expit(log_odds + adnex_blurred * noise))
    return HeldOut(cases, expit(stretch * log_odds + ours_blurred * noise), [rival])


@pytest.mark.parametrize(
    ("made", "falling", "failures"),
    [
        ({}, 0.05, []),
        ({}, 0.051, ["Risk rises with warning signs"]),
        ({"stretch": 1.6}, 0, ["Calibration"]),
        ({"stretch": 0.6}, 0, ["Calibration"]),
        ({"stretch": 1.6, "cases": 80}, 0, []),
        ({"spread": 1.3}, 0, ["Discrimination"]),
        ({"ours_blurred": 0.8}, 0, ["Against ADNEX"]),
    ],
)
def test_each_limit_fails_its_own_check(rows, cases_of, made, falling, failures):
    checks = activation_checks(cases_of(rows()), Recipe(), held_out(**made), falling)
    assert [check.title for check in checks if check.passed is False] == failures


@pytest.mark.parametrize(("metastatic", "enough"), [(19, False), (20, True)])
def test_four_classes_need_twenty_of_each(cases_of, metastatic, enough):
    outcomes = ["benign", "borderline", "invasive"] * 20 + ["metastatic"] * metastatic
    cases = cases_of([{"outcome": outcome} for outcome in outcomes])
    checks = activation_checks(cases, Recipe(four_classes=True), held_out(200), None)
    assert {check.title: check.passed for check in checks}["Enough cases"] == enough


def test_the_top_line_takes_more_than_not_being_significantly_worse():
    slightly_worse = held_out(cases=200, ours_blurred=1.1)
    assert slightly_worse.contests[ADNEX].verdict == "not distinguishable from"
    assert not top_line_check(Recipe(), slightly_worse).passed
    assert not top_line_check(Recipe(), held_out(cases=80, adnex_blurred=3)).passed
    assert top_line_check(Recipe(), held_out(cases=200, adnex_blurred=3)).passed


def test_a_papillation_makes_the_exam_that_the_form_would_give():
    cyst = {"lesion_type": "unilocular", "wall": "smooth", "lesion_mm": 50.0}
    in_symbols = {"Un": True, "Unsol": False, "Pap": False, "Smooth": True, "Irreg": False}
    changed = [with_papillation(examine(values)) for values in (cyst, in_symbols)]

    assert matrix(changed, list(in_symbols)).tolist() == [[0, 1, 1, 0, 1]] * 2
    assert examine(changed[0].values).problems == {}
