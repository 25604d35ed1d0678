import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from ovarian_desktop.evaluation.predictions import Predictions, Predictor

RNG = np.random.default_rng(0)
Y = np.arange(200) % 4 == 0
RISK = 1 / (1 + np.exp(2 - 2.5 * Y - RNG.normal(size=200)))
INDEX = np.where(np.arange(200) < 30, np.nan, 100 * RNG.random(200) + 20 * Y)
RARE = np.where(np.arange(200) < 100, np.nan, RISK)
TABLE = Predictions(
    Y,
    [Predictor("index", INDEX, False, 60), Predictor("risk", RISK), Predictor("rare", RARE)],
    {"site": np.array(["b", "a", None, "a"] * 50)},
)


def test_each_measure_is_of_the_cases_that_the_predictor_scores():
    assert TABLE.auc("index").value == pytest.approx(roc_auc_score(Y[30:], INDEX[30:]))
    assert TABLE.confusion("index").false_negatives == (INDEX[Y] < 60).sum()
    assert TABLE.confusion("risk", 0.3).false_positives == (RISK[~Y] >= 0.3).sum()
    assert TABLE.calibration("index") is None
    assert TABLE.take(np.arange(6)).auc("risk", fewest=3) is None


def test_a_comparison_is_of_the_cases_that_both_score():
    comparison = TABLE.comparisons("risk")["index"]
    assert comparison.ours.value == pytest.approx(roc_auc_score(Y[30:], RISK[30:]))
    assert comparison.verdict == "better"


def test_a_predictor_with_many_gaps_does_not_cost_the_figures_their_cases():
    shared = TABLE.shared("risk")
    assert (shared.ids, len(shared)) == (["risk", "index"], 170)


def test_subgroups_leave_out_the_unknown():
    assert {site: len(part) for site, part in TABLE.by("site").items()} == {"a": 100, "b": 50}


def test_decisions_as_issued_stand_before_any_cut_off():
    issued = Predictor("issued", np.array([0.9, 0.1, np.nan]), decisions=np.array([0, 1, 1]) > 0)
    counts = Predictions(np.array([True, False, True]), [issued]).confusion("issued")
    assert (counts.false_negatives, counts.false_positives, counts.cases) == (1, 1, 2)


def test_each_class_meets_the_rest_without_the_cases_of_no_class():
    shares = np.array([0.8, 0.3, 0.5])
    model = Predictor("model", shares, classes={"a": shares, "b": 1 - shares})
    table = Predictions(shares > 0.4, [model], {"type": np.array(["a", "b", "other"])})
    outcomes, values = table.one_against_rest("type")["b"].pair("model")
    assert (outcomes.tolist(), values.tolist()) == ([False, True], pytest.approx([0.2, 0.7]))
