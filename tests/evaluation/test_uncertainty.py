"""Expected values are from R (rms 6.5, mice 3.15, a plain bootstrap) and from dcurves."""

from dataclasses import astuple

import numpy as np
import pytest

from ovarian_desktop.evaluation.decisions import (
    Confusion,
    at_level,
    decision_curve,
    gain_over_treating_all,
    net_benefit,
)
from ovarian_desktop.evaluation.flexible_calibration import calibration_curve
from ovarian_desktop.evaluation.imputation import impute
from ovarian_desktop.evaluation.pooling import pool
from tests.evaluation.samples import OUTCOMES, RISKS


def test_the_calibration_curve_and_its_band_are_those_of_rms():
    curve, at = calibration_curve(OUTCOMES, RISKS).observed, [0, 20, 60, 99]
    assert curve.value[at] == pytest.approx([0.023945, 0.201582, 0.450562, 0.836159], abs=1e-5)
    assert curve.low[at] == pytest.approx([0.007023, 0.147579, 0.373808, 0.726495], abs=1e-5)
    assert curve.high[at] == pytest.approx([0.078424, 0.269109, 0.529742, 0.907454], abs=1e-5)


def test_risks_of_two_values_get_a_curve_through_both_shares():
    curve = calibration_curve([0, 0, 0, 1] * 10 + [0, 1, 1, 1] * 10, [0.1] * 40 + [0.6] * 40)
    assert curve.observed.value[[0, -1]] == pytest.approx([0.25, 0.75], abs=1e-4)


@pytest.mark.parametrize(
    ("threshold", "ours", "everyone", "bootstrap", "of_the_gain"),
    [
        (0.05, 0.29513158, 0.29473684, (0.247, 0.343), (-0.011, 0.010)),
        (0.2, 0.22875, 0.1625, (0.179, 0.279), (0.042, 0.089)),
        (0.5, 0.105, -0.34, (0.048, 0.165), (0.378, 0.508)),
    ],
)
def test_net_benefit_is_that_of_dcurves_within_the_bootstraps_interval(
    threshold, ours, everyone, bootstrap, of_the_gain
):
    counts = at_level(OUTCOMES, RISKS, threshold)
    benefit, gain = net_benefit(counts, threshold), gain_over_treating_all(counts, threshold)
    assert (benefit.value, gain.value) == pytest.approx((ours, ours - everyone), abs=1e-8)
    assert (benefit.low, benefit.high) == pytest.approx(bootstrap, abs=0.004)
    assert (gain.low, gain.high) == pytest.approx(of_the_gain, abs=0.007)
    band, at = decision_curve(OUTCOMES, RISKS).band, round(100 * threshold) - 1
    assert (band.value[at], band.low[at], band.high[at]) == pytest.approx(astuple(benefit))


def test_missing_no_cancer_among_a_few_does_not_prove_a_gain():
    gain = gain_over_treating_all(Confusion(20, 70, 50, 0), 0.01)
    assert gain.low < 0 < gain.value


def test_rubins_rules_are_those_of_mice():
    pooled = pool([1.1, 0.9, 1.3, 1.0, 1.25], [0.2, 0.22, 0.19, 0.21, 0.2])
    assert astuple(pooled) == pytest.approx((1.11, 0.53770102, 1.68229898))


def test_imputation_removes_the_bias_of_gaps_that_depend_on_another_variable():
    rng = np.random.default_rng(0)
    x = rng.normal(size=1000)
    y = x + rng.normal(size=1000)
    X = np.column_stack([x, np.where(rng.random(1000) < 0.7 * (x > 0), np.nan, y)])
    first, second = impute(X, 0)[:, 1], impute(X, 1)[:, 1]
    assert np.nanmean(X[:, 1]) < y.mean() - 0.3
    assert (first.mean(), first.std()) == pytest.approx((y.mean(), y.std()), abs=0.08)
    assert np.isin(first, X[:, 1]).all()
    assert (first != second).sum() > 200
    assert (impute(X, 0)[:, 1] == first).all()
