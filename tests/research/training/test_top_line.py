from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from ovarian_desktop.evaluation.predictions import Predictions, Predictor
from ovarian_desktop.models.card import TopLineRole as Role
from ovarian_desktop.reports.training.top_line import _reason
from ovarian_desktop.research.training.checks import ActivationChecks, SampleSummary
from ovarian_desktop.research.training.top_line import (
    ORADS_5,
    UNANSWERED,
    ReferralComparison,
    ReferralPolicy,
)


def table(outcomes, orads_5=None, **risks):
    predictors = [Predictor(id, np.array(values, dtype=float)) for id, values in risks.items()]
    attributes = {} if orads_5 is None else {ORADS_5: np.array(orads_5, dtype=bool)}
    return Predictions(np.array(outcomes, dtype=bool), predictors, attributes)


def ten_women(**more):
    """Four cancers. ADNEX misses the first two, and the candidate the second and third."""
    made = table(
        [1, 1, 1, 1, 0, 0, 0, 0, 0, 0],
        adnex=[0.05, 0.05, 0.5, 0.5, 0.5, 0.05, 0.05, 0.05, 0.05, 0.05],
        candidate=[0.1, 0.05, 0.05, 0.5, 0.05, 0.2, 0.2, 0.05, 0.05, 0.05],
        **more,
    )
    return made.take(np.tile(np.arange(10), 3))


def per_ten(referrals):
    return pytest.approx((10 * referrals.missed, 10 * referrals.needless))


def test_each_role_is_counted_as_an_exam_would_apply_it():
    counted = ReferralComparison(ten_women(), ReferralPolicy())
    assert [per_ten(counted.under(role)) for role in Role] == [(2, 2), (1, 3), (2, 1)]
    assert counted.under(Role.HIGHER_OF_TWO).net_benefit == pytest.approx(0.3 - 0.3 / 9)
    assert counted.everyone.net_benefit == pytest.approx(0.4 - 0.6 / 9)


def test_the_clinics_threshold_and_orads_5_decide_who_is_referred():
    strict = ReferralComparison(ten_women(), ReferralPolicy(threshold=0.3))
    assert per_ten(strict.under(Role.REPLACES_ADNEX)) == (3, 0)
    flagged = ReferralComparison(ten_women(orads_5=[0, 1, *[0] * 7, 1]), ReferralPolicy())
    assert per_ten(flagged.under(Role.REPLACES_ADNEX)) == (1, 3)
    assert per_ten(flagged.alone) == (2, 2)


def test_the_clinics_prevalence_moves_the_local_risks_and_never_adnex():
    policy = ReferralPolicy(prevalence=0.1, model_prevalences={"candidate": 0.4})
    counted = ReferralComparison(ten_women(), policy)
    # The odds fall sixfold, so of the candidate's risks only 0.5 stays above 10%.
    assert per_ten(counted.under(Role.REPLACES_ADNEX)) == (0.75, 0)
    assert per_ten(counted.under(Role.PANEL_ONLY)) == (0.5, 1.5)


def test_today_is_the_active_model_in_its_role():
    made = ten_women(active=[0.9] * 4 + [0.01] * 6)
    for role, today in {Role.REPLACES_ADNEX: (0, 0), Role.PANEL_ONLY: (2, 1)}.items():
        counted = ReferralComparison(made, ReferralPolicy(active_role=role))
        _, before, after = counted.today_and_after(Role.PANEL_ONLY)
        assert (per_ten(before), per_ten(after)) == (today, (2, 1))


def checks(ours, adnex, cases=4000, **options):
    """Each is a function of the true log-odds and of a noise."""
    random = np.random.default_rng(0)
    truth, noise = random.normal(-1.5, 2.5, cases), random.normal(size=cases)
    made = table(
        random.random(cases) < expit(truth),
        candidate=expit(ours(truth, noise)),
        adnex=expit(adnex(truth, noise)),
    )
    sample = SampleSummary(cases, 0, {"benign": 100, "malignant": 100})
    return ActivationChecks(made, sample, None, **options)


def right(truth, noise):
    return truth


def blurred(truth, noise):
    return truth + 1.5 * noise


@pytest.mark.parametrize(
    ("made", "role", "reason"),
    [
        ((right, blurred), Role.REPLACES_ADNEX, "clearly-better"),
        ((right, blurred, 80), Role.PANEL_ONLY, "too-few"),
        ((lambda t, n: t + 3 * n, right), Role.PANEL_ONLY, "refer-all"),
        ((lambda t, n: t + 1.5, right), Role.PANEL_ONLY, "lower"),
        ((lambda t, n: t - 0.5, right), Role.PANEL_ONLY, "adds-nothing"),
        ((lambda t, n: np.where(t > 0, t + 3, t), lambda t, n: t), Role.HIGHER_OF_TWO, "no-lower"),
        ((lambda t, n: t.clip(-2), lambda t, n: t + 6 * n), Role.PANEL_ONLY, "refer-all"),
    ],
)
def test_a_model_counts_only_as_the_held_out_cases_support(made, role, reason):
    found = checks(*made)
    assert (found.role, found.role_reason) == (role, reason)


def test_a_model_that_never_met_adnex_with_ca125_cannot_replace_it():
    assert checks(right, lambda t, n: t - 2, may_replace=False).role is Role.HIGHER_OF_TWO


def test_a_gain_in_cases_that_an_exam_would_not_score_earns_nothing():
    unanswered = np.arange(4000) % 4 > 0
    found = checks(lambda t, n: np.where(unanswered, t, blurred(t, n)), blurred)
    assert found.role is Role.REPLACES_ADNEX
    found = replace(found, held_out=replace(found.held_out, attributes={UNANSWERED: unanswered}))
    assert found.role_reason == "adds-nothing"
    assert found.referrals.today_and_after(found.role)[0] == 1000


def test_a_model_that_may_not_replace_adnex_is_told_why():
    assert "Too few cases have CA 125" in _reason(
        checks(right, lambda t, n: t - 2, may_replace=False)
    )
    found = checks(lambda t, n: t - 0.5, right)
    missed = 100 * np.mean(found.held_out.outcomes & (found.held_out["candidate"].values < 0.1))
    assert f"In ADNEX's place it would miss {missed:.1f} cancers" in _reason(found)
