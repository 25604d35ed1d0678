import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, log_loss

from ovarian_desktop.evaluation.calibration import calibration
from ovarian_desktop.evaluation.decisions import decision_curve
from ovarian_desktop.evaluation.discrimination import auc
from ovarian_desktop.refusal import Refusal


def cohort(cases, seed=0):
    rng = np.random.default_rng(seed)
    log_odds = rng.normal(-1, 1.5, cases)
    return rng.random(cases) < expit(log_odds), log_odds


def test_figures_match_scikit_learn():
    y, log_odds = cohort(500)
    risks = expit(2 * log_odds + 0.5)
    result = calibration(y, risks)
    fit = LogisticRegression(C=1e15, tol=1e-10).fit((2 * log_odds + 0.5)[:, None], y)
    assert result.slope.value == pytest.approx(fit.coef_.item(), abs=1e-6)
    assert result.slope.high < 1
    assert result.brier == pytest.approx(brier_score_loss(y, risks))
    assert result.log_loss == pytest.approx(log_loss(y, risks))


def test_risks_that_are_too_low_get_a_positive_intercept():
    y, log_odds = cohort(5000)
    assert calibration(y, expit(log_odds - 1)).intercept.value == pytest.approx(1, abs=0.1)


def test_intervals_cover_the_truth():
    results = [calibration(y, expit(z)) for y, z in (cohort(300, seed) for seed in range(200))]
    assert 0.91 < np.mean([r.slope.low < 1 < r.slope.high for r in results]) < 0.99
    assert 0.91 < np.mean([r.intercept.low < 0 < r.intercept.high for r in results]) < 0.99


def test_the_groups_count_every_case_once_and_keep_ties_together():
    y, log_odds = cohort(400)
    risks = expit(log_odds).round(1)
    groups = calibration(y, risks).groups
    assert sum(group.cases for group in groups) == 400
    assert sum(group.cases * group.observed.value for group in groups) == pytest.approx(y.sum())
    assert [g.observed for g in calibration(y[::-1], risks[::-1]).groups] == [
        g.observed for g in groups
    ]


def test_a_rare_outcomes_groups_each_expect_some_cases():
    rng = np.random.default_rng(0)
    risks = rng.beta(0.3, 6, 300)
    y = rng.random(300) < risks
    groups = calibration(y, risks).groups
    cases, expected, found = np.array([(g.cases, g.predicted, g.observed.value) for g in groups]).T
    assert 2 < len(groups) < 10
    assert min(cases * expected) >= 2
    totals = (cases.sum(), cases @ expected, cases @ found)
    assert totals == pytest.approx((300, risks.sum(), y.sum()))


@pytest.mark.parametrize("power", [1, 2])
def test_the_smoothed_curve_follows_the_true_risk(power):
    rng = np.random.default_rng(0)
    risks = rng.random(20_000)
    predicted, observed = np.transpose(calibration(rng.random(20_000) < risks**power, risks).curve)
    assert observed == pytest.approx(predicted**power, abs=0.05)


@pytest.mark.parametrize(
    "risks", [[0.1, 0.2, 0.8, 0.9], [0.1, 0.5, 0.5, 0.9], [0.3] * 4, [0.3, 0.3002, 0.3001, 0.3003]]
)
def test_no_slope_is_given_where_none_exists(risks):
    assert calibration([0, 0, 1, 1], risks).slope is None


@given(st.lists(st.floats(0, 1), min_size=2, max_size=12))
def test_any_risks_give_finite_figures(risks):
    result = calibration(np.arange(len(risks)) % 2, risks)
    assert np.isfinite([result.intercept.low, result.intercept.high, result.log_loss]).all()
    assert np.isfinite(result.curve).all()
    assert result.slope is None or np.isfinite([result.slope.low, result.slope.high]).all()


def test_one_outcome_is_refused():
    with pytest.raises(Refusal, match="both outcomes"):
        calibration([0, 0], [0.1, 0.2])


def test_adnex_on_real_patients(shared):
    y, risks = np.loadtxt(shared / "data/adnex_predictions.txt", skiprows=1, usecols=(0, 2)).T
    result = calibration(y, risks)
    assert auc(y, risks) == pytest.approx(0.911, abs=5e-4)
    fit = LogisticRegression(C=1e15, tol=1e-10).fit(logit(risks)[:, None], y)
    assert result.slope.value == pytest.approx(fit.coef_.item(), abs=1e-6)
    assert expit(logit(risks) + result.intercept.value).sum() == pytest.approx(y.sum())
    curve = decision_curve(y, risks)
    assert (curve.net_benefit > curve.treat_all)[curve.thresholds >= 0.1].all()
