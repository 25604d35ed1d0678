"""The calibrated posterior and its interval."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from ovarian_desktop.learning import fit_lssvm
from ovarian_desktop.learning.link import INTERVAL_LEVEL, LATENT_SLOPE, fit_link
from ovarian_desktop.learning.logistic_newton import posterior_mode
from ovarian_desktop.learning.priors import expit, logit
from tests.learning.datasets import clinical, real_sets, straight, with_random_labels
from tests.learning.measures import coverage, pooled_calibration


def test_newton_agrees_with_scikit_learn():
    X, y, _ = straight(200, 0, inputs=3)
    peer = LogisticRegression(C=0.5, fit_intercept=False, tol=1e-10).fit(X, y)
    coefficients, _ = posterior_mode(X, y.astype(float), np.zeros(3), np.full(3, 2.0))
    assert_allclose(coefficients, peer.coef_[0], atol=1e-6)


def test_the_link_never_reverses_its_predictor():
    X, y, _ = straight(200, 0, inputs=1)
    link = fit_link(-X, y, [LATENT_SLOPE])
    assert link.coefficients[1] > 0
    assert_allclose(link(np.zeros((1, 1))), logit(y.mean()), atol=0.02)


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_noise_gives_about_the_prevalence_in_the_latent_outputs_order(kernel):
    random, strays = np.random.default_rng(0), []
    for _ in range(12):
        (X, new), y = random.normal(size=(2, 200, 4)), random.random(200) < 0.3
        model = fit_lssvm(X, y, kernel)
        risks = model.probability(new)
        assert (np.diff(risks[model.latent(new).argsort()]) >= 0).all()
        strays.append(np.abs(risks - y.mean()).mean())
    assert np.mean(strays) < 0.03


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_simulated_risks_are_calibrated(kernel):
    X, y, _ = clinical(450, 0)
    assert 0.8 < pooled_calibration(X, y, 8, kernel=kernel).slope.value < 1.25


@pytest.mark.parametrize("name", ["Wisconsin", "Ripley", "Soochow", "Soochow with HE4 and CEA"])
def test_real_risks_are_calibrated(shared, name):
    assert 0.8 < pooled_calibration(*real_sets(shared)[name], 8).slope.value < 1.25


@pytest.mark.parametrize(("kernel", "generate"), [("rbf", clinical), ("linear", straight)])
@pytest.mark.parametrize("cases", [100, 265])
def test_where_the_kernel_suits_the_interval_holds_the_true_risk(kernel, generate, cases):
    assert coverage(generate, cases, 20, kernel=kernel) == pytest.approx(INTERVAL_LEVEL, abs=0.03)


def test_the_interval_narrows_with_more_cases_and_follows_the_prior():
    X, y, _ = clinical(600, 1)
    few, many = fit_lssvm(X[:100], y[:100]), fit_lssvm(X, y)
    assert np.ptp(many.interval(X), axis=0).mean() < 0.8 * np.ptp(few.interval(X), axis=0).mean()
    low, high = many.interval(X, prior=0.05)
    risks = many.probability(X, prior=0.05)
    assert_allclose(logit([low, high]) - logit(risks), logit(many.interval(X)) - many.log_odds(X))
    assert ((low < risks) & (risks < high)).all()


def test_the_link_steepens_where_an_rbf_levels_off():
    X, y, risk = clinical(3_000, 2)
    model = fit_lssvm(X, y)
    latent, posterior = model.latent(X), model.probabilities
    straight_link = fit_link(latent[:, None], y, [LATENT_SLOPE])
    lowest = risk < 0.02
    errors = [
        np.abs(log_odds - logit(risk))[lowest].mean()
        for log_odds in (model.log_odds(X), straight_link(latent[:, None]))
    ]
    assert errors[0] < errors[1]
    assert (np.diff(posterior.log_odds(np.linspace(-3, 3, 200), None)) > 0).all()


def test_left_out_log_odds_follow_the_callers_rows_and_agree_with_refits():
    X, y, _ = straight(80, 0, inputs=3)
    model = fit_lssvm(X, y, "linear")
    refits = [
        fit_lssvm(np.delete(X, at, 0), np.delete(y, at), "linear", gamma=model.gamma).latent(X)[at]
        for at in range(len(y))
    ]
    assert_allclose(model.left_out, model.probabilities.log_odds(np.array(refits), None), atol=0.1)
    doubled = fit_lssvm(np.vstack([X, X[::-1]]), np.append(y, y[::-1]), "linear")
    assert_allclose(doubled.left_out, np.append(model.left_out, model.left_out[::-1]))


def test_wrong_labels_give_the_link_a_floor_and_a_ceiling_and_right_ones_do_not():
    X, _, risk = straight(6_000, 0, inputs=3)
    clean = expit(4 * logit(risk))
    y = np.random.default_rng(1).random(len(X)) < clean
    assert fit_lssvm(X, y, "linear").probabilities.asymptotes is None
    noisy, true = with_random_labels(y, 0), 0.04 + 0.92 * clean
    model = fit_lssvm(X[:3_000], noisy[:3_000], "linear")
    found = model.probabilities.asymptotes
    assert (found.floor, found.ceiling) == pytest.approx((0.04, 0.96), abs=0.015)
    risks, (low, high) = model.probability(X), model.interval(X)
    assert log_loss(noisy[3_000:], risks[3_000:]) < 1.015 * log_loss(noisy[3_000:], true[3_000:])
    assert ((low < risks) & (risks < high)).all()
    assert ((low < true) & (true < high)).mean() > 0.9
