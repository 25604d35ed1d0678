import numpy as np
import pytest

from ovarian_desktop.learning import fit_lssvm
from ovarian_desktop.learning.arrays import Standardiser
from ovarian_desktop.learning.cases import WeightedCases
from ovarian_desktop.learning.priors import expit
from ovarian_desktop.learning.solving import solve
from ovarian_desktop.learning.summed import (
    Sums,
    correction_cases,
    correction_weights,
    fit_sums,
    with_link,
)

SITES = np.split(np.arange(400), [60, 250])


def sample(first_weight):
    """Sites that differ in their means, and so in their shares of the outcome."""
    random = np.random.default_rng(1)
    X = random.normal(size=(400, 4)) + np.linspace(-1, 1, 400)[:, None]
    y = random.random(400) < expit(X @ [first_weight, 1, 0, 1])
    return X * [1, 40, 0.01, 1] + [0, 1000, 0, 0], y


def summed(cases, y):
    return Sums.total([Sums.of(cases.rows(rows), y[rows]) for rows in SITES])


@pytest.mark.parametrize("first_weight", [1, -1])
def test_sums_give_the_ls_svm_of_the_pooled_rows_which_never_falls(first_weight):
    X, y = sample(first_weight)
    ours = fit_sums(summed(WeightedCases.labelled(X, y), y), 0, False)
    pooled = fit_lssvm(X, y, "linear", rising=0)
    assert ours.gamma == pytest.approx(pooled.gamma, rel=1e-8)
    assert ours.latent(X) == pytest.approx(pooled.latent(X), abs=1e-8)
    assert np.sign(ours.function.weights[0].round(12)) == max(first_weight, 0)


def test_a_hybrid_is_the_offset_plus_the_correction_of_the_pooled_rows():
    rows, y = sample(1)
    cases, offset = correction_cases(rows, y, correction_weights(rows[:, -1])), rows[:, -1]
    ours = fit_sums(summed(cases, y), None, True)
    Z = Standardiser.of(rows)(rows)
    pooled = solve(WeightedCases(Z, cases.targets, cases.weights), None, None)
    assert ours.gamma == pytest.approx(pooled.evidence.gamma, rel=1e-8)
    assert ours.log_odds(rows[:, :-1], offset) == pytest.approx(offset + pooled.fitted, abs=1e-8)
    assert np.unique(cases.weights).size <= 25, "a weight must not spell out a case's offset"


def test_the_link_never_reverses_the_correction():
    rows, y = sample(1)
    whole = fit_sums(
        summed(correction_cases(rows, y, correction_weights(rows[:, -1])), y), None, True
    )
    link = with_link(whole, np.array([0, 500, 0]), 100 * np.eye(3)).probabilities.link
    assert link.coefficients[1] == 0.01
