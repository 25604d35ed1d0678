import csv
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm
from sklearn.metrics import roc_auc_score

from ovarian_desktop.evaluation.discrimination import (
    auc,
    auc_estimate,
    compare_aucs,
    probability_of_best,
    roc_curve,
)
from ovarian_desktop.refusal import Refusal

tied_scores = st.lists(st.integers(0, 5), min_size=2, max_size=15)


def test_delong_matches_proc(shared):
    reference = json.loads((shared / "reference/delong.json").read_text(encoding="utf-8"))
    with (shared / "data/asah.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    y = [row["outcome"] == "Poor" for row in rows]
    scores = {name: [float(row[name]) for row in rows] for name in reference["auc"]}
    for name, values in scores.items():
        area = auc_estimate(y, values)
        assert area.value == pytest.approx(reference["auc"][name], abs=1e-12)
        assert area.se**2 == pytest.approx(reference["variance"][name], abs=1e-12)
        assert [area.low, area.high] == pytest.approx(reference["ci95"][name], abs=1e-12)
    for pair, z in reference["paired_z"].items():
        test = compare_aucs(y, *(scores[name] for name in pair.split("-")))
        assert (test.z, test.p) == pytest.approx((z, reference["paired_p"][pair]), abs=1e-12)
        assert [test.low, test.high] == pytest.approx(reference["paired_ci95"][pair], abs=1e-12)


def test_delong_matches_proc_on_made_up_scores_with_ties():
    """The expected values are pROC 1.18.0's."""
    at = np.arange(1, 61)
    y = at % 3 == 0
    first, second = np.round(np.sin(at) + y, 1), np.round(np.cos(2 * at) + 0.4 * y, 1)
    area, test = auc_estimate(y, first), compare_aucs(y, first, second)
    assert (area.value, area.se**2, area.low, area.high) == pytest.approx(
        (0.794375, 0.003673267755, 0.675586503852, 0.913163496148), abs=1e-11
    )
    assert (test.z, test.p, test.low, test.high) == pytest.approx(
        (1.995019563463, 0.046040746201, 0.003382522691, 0.381617477309), abs=1e-11
    )


@given(tied_scores, tied_scores)
def test_area_and_error_match_a_count_of_every_pair(positives, negatives):
    wins = (np.sign(np.subtract.outer(positives, negatives)) + 1) / 2
    variance = wins.mean(1).var(ddof=1) / len(positives) + wins.mean(0).var(ddof=1) / len(negatives)
    y = [True] * len(positives) + [False] * len(negatives)
    area = auc_estimate(y, positives + negatives)
    assert (area.value, area.se**2) == pytest.approx((wins.mean(), variance))
    assert 0 <= area.low <= area.value <= area.high <= 1


def test_the_curve_encloses_the_area():
    rng = np.random.default_rng(0)
    y = rng.random(200) < 0.3
    scores = np.round(y + rng.normal(size=200), 1)
    curve = roc_curve(y, scores)
    assert np.trapezoid(curve.sensitivity, curve.false_positive_rate) == pytest.approx(curve.area)
    assert curve.area == pytest.approx(roc_auc_score(y, scores))


def test_a_reversed_score_is_not_flipped():
    assert auc([0, 0, 1, 1], [4, 2, 3, 1]) == 0.25


def test_a_perfect_area_is_less_certain_from_fewer_cases():
    few, many = (auc_estimate(np.arange(n) >= n / 2, np.arange(n)) for n in (6, 600))
    assert few.high == many.high == 1
    assert few.low < 0.6 < 0.99 < many.low < 1
    assert auc_estimate(np.arange(6) < 3, np.arange(6)).high == pytest.approx(1 - few.low)


@pytest.mark.parametrize("cancers", [3, 13])
def test_the_interval_from_a_few_cancers_covers_the_truth(cancers):
    y = np.arange(150) < cancers
    samples = np.sqrt(2) * norm.ppf(0.9) * y + np.random.default_rng(0).normal(size=(400, 150))
    areas = [auc_estimate(y, scores) for scores in samples]
    assert 0.93 < np.mean([area.low < 0.9 < area.high for area in areas]) < 0.995


def test_identical_curves_do_not_differ():
    scores = np.array([1.0, 3, 2, 5, 4])
    test = compare_aucs([0, 0, 1, 1, 0], scores, np.exp(scores))
    assert (test.value, test.z, test.p) == (0, 0, 1)


def test_the_paired_test_holds_its_level():
    rng = np.random.default_rng(1)
    y = np.arange(150) < 50
    signal = y + rng.normal(size=(600, 1, 150))
    p = [compare_aucs(y, *pair).p for pair in signal + rng.normal(size=(600, 2, 150))]
    assert 0.03 < np.mean(np.array(p) < 0.05) < 0.075


def test_a_difference_without_spread_is_not_called_certain():
    with pytest.raises(Refusal, match="no spread"):
        compare_aucs([0, 0, 1, 1], [1, 2, 3, 4], [1, 1, 1, 1])


@pytest.mark.parametrize(
    ("y", "scores", "cause"),
    [
        ([1, 1, 1], [1, 2, 3], "both outcomes"),
        ([0, 0, 1], [1, 2, 3], "at least 2 of each"),
        ([], [], "both outcomes"),
        ([-1, -1, 1, 1], [1, 2, 3, 4], "yes or no"),
        ([0, np.nan, 1, 1], [1, 2, 3, 4], "yes or no"),
        ([0, 0, 1, 1], [1, np.nan, 3, 4], "1 of the 4 cases"),
        ([0, 0, 1, 1], [1, 2, 3], "4 outcomes but 3"),
    ],
)
def test_unusable_cases_are_refused(y, scores, cause):
    with pytest.raises(Refusal, match=cause):
        auc_estimate(y, scores)


def test_equal_scores_share_the_chance_of_being_best():
    rng = np.random.default_rng(2)
    y = np.arange(120) < 12
    good, poor = 3 * y + rng.normal(size=120), rng.normal(size=120)
    chances = probability_of_best(y, {"good": good, "twin": 2 * good, "poor": poor})
    assert chances == {"good": 0.5, "twin": 0.5, "poor": 0}


def test_the_chance_of_being_best_agrees_with_delong():
    rng = np.random.default_rng(3)
    y = np.arange(300) < 100
    first, second = y + rng.normal(size=(2, 300))
    test = compare_aucs(y, first, second)
    expected = 1 - test.p / 2 if test.z > 0 else test.p / 2
    chances = probability_of_best(y, {"first": first, "second": second})
    assert chances["first"] == pytest.approx(expected, abs=0.04)
