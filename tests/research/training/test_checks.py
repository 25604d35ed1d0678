import numpy as np
import pytest
from scipy.special import expit

from ovarian_desktop.evaluation.predictions import Predictions, Predictor
from ovarian_desktop.exam.findings import examine
from ovarian_desktop.exam.variables import matrix
from ovarian_desktop.research.training.checks import (
    ActivationChecks,
    SampleSummary,
)
from ovarian_desktop.research.training.scoring import with_papillation
from ovarian_desktop.research.training.top_line import ADNEX, CANDIDATE

SOUND = SampleSummary(300, 0, {"benign": 200, "malignant": 100}, {}, has_known_signs=True)


def held_out(cases=3000, stretch=1.0, spread=3.0, ours_blurred=0.0, adnex_blurred=0.0):
    """Risks that are right by construction, until they are stretched or blurred."""
    random = np.random.default_rng(0)
    log_odds, noise = random.normal(0, spread, cases), random.normal(size=cases)
    ours = Predictor(CANDIDATE, expit(stretch * log_odds + ours_blurred * noise))
    adnex = Predictor(ADNEX, expit(log_odds + adnex_blurred * noise))
    return Predictions(random.random(cases) < expit(log_odds), [ours, adnex])


@pytest.mark.parametrize(
    ("made", "falling", "failures"),
    [
        ({}, 0.05, []),
        ({}, 0.051, ["risk-direction"]),
        ({"stretch": 1.6}, 0, ["calibration"]),
        ({"stretch": 0.6}, 0, ["calibration"]),
        ({"stretch": 1.6, "cases": 80}, 0, []),
        ({"spread": 1.3}, 0, ["discrimination"]),
        ({"ours_blurred": 0.8}, 0, ["adnex"]),
    ],
)
def test_each_limit_fails_its_own_check(made, falling, failures):
    assert ActivationChecks(held_out(**made), SOUND, falling).failed == failures


def test_a_papillation_makes_the_exam_that_the_form_would_give():
    cyst = {"lesion_type": "unilocular", "wall": "smooth", "lesion_mm": 50.0}
    in_symbols = {"Un": True, "Unsol": False, "Pap": False, "Smooth": True, "Irreg": False}
    changed = [with_papillation(examine(values)) for values in (cyst, in_symbols)]

    assert matrix(changed, list(in_symbols)).tolist() == [[0, 1, 1, 0, 1]] * 2
    assert examine(changed[0].values).problems == {}
