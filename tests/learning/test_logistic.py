import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from ovarian_desktop.learning.logistic import fit_logistic, select_stepwise
from ovarian_desktop.refusal import Refusal

rng = np.random.default_rng(0)
X = rng.normal(size=(400, 10))
Y = rng.random(400) < expit(1.5 * X[:, 7] - X[:, 2] + 0.7 * X[:, 4] - 1)


def test_the_fit_is_maximum_likelihood_in_any_units():
    expected = LogisticRegression(C=1e15, tol=1e-10).fit(X, Y).predict_proba(X)[:, 1]
    rescaled = X * 10.0 ** np.arange(-5, 5) + 3
    assert fit_logistic(rescaled, Y).probability(rescaled) == pytest.approx(expected, abs=5e-4)


def test_the_adjusted_prior_corrects_the_bias_as_in_the_paper():
    model = fit_logistic(X, Y)
    correction = logit(model.probability(X, prior=2 / 3)) - model.log_odds(X)
    assert correction == pytest.approx(-np.log(Y.sum() / (~Y).sum()) + np.log(2))


def test_separated_repeated_and_constant_inputs_give_a_finite_fit():
    table = np.column_stack([Y, Y, np.ones(400)])
    risks = fit_logistic(table, Y).probability(table)
    assert 0 < risks[~Y].max() < 0.01 < 0.99 < risks[Y].min() < 1


def test_one_class_is_refused():
    with pytest.raises(Refusal, match="both classes"):
        fit_logistic(X, np.ones(400, dtype=bool))


def test_stepwise_selection_finds_planted_inputs_strongest_first():
    chosen = select_stepwise(X, Y)
    assert chosen[:3] == (7, 2, 4)
    assert len(chosen) <= 4


def test_stepwise_selection_drops_a_proxy_once_its_parts_are_in():
    truth = X[:, 0] + X[:, 1]
    y = np.random.default_rng(1).random(400) < expit(2 * truth)
    table = np.column_stack([truth + 0.8 * X[:, 2], X[:, :2]])
    assert select_stepwise(table[:, :2], y)[0] == 0
    assert set(select_stepwise(table, y)) == {1, 2}


def test_stepwise_selection_may_choose_nothing():
    assert select_stepwise([[0], [1], [0], [1]], [False, False, True, True]) == ()
