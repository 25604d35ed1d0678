import numpy as np
import pytest
from scipy.optimize import approx_fprime

from ovarian_desktop.learning import relevance
from ovarian_desktop.learning.cases import WeightedCases
from ovarian_desktop.learning.relevance import linear_cost, rank_by_relevance, rbf_cost, stages


@pytest.fixture
def problem():
    rng = np.random.default_rng(0)
    Z = rng.normal(size=(40, 3))
    return Z - Z.mean(axis=0), np.sign(Z[:, 0] + rng.normal(size=40) - 0.5)


def of(Z, targets):
    return WeightedCases.labelled(Z, targets > 0)


def half_j2(kernel, targets, gamma):
    """Eq. 18, from the eigenvalues of the centred kernel matrix."""
    cases = len(targets)
    centring = np.eye(cases) - 1 / cases
    centred, y = centring @ kernel @ centring, centring @ targets
    misfit = y @ np.linalg.solve(centred + np.eye(cases) / gamma, y) / 2
    spectrum = np.linalg.eigvalsh(centred)[1:]
    return (np.log(spectrum + 1 / gamma).sum() + (cases - 1) * np.log(misfit)) / 2


@pytest.mark.parametrize("cost", [linear_cost, lambda Z, y, logs: rbf_cost(of(Z, y), 4.0, logs)])
@pytest.mark.parametrize("seed", range(3))
def test_gradient_matches_finite_differences(problem, cost, seed):
    at = np.random.default_rng(seed).normal(-1, 1.5, 3)
    numerical = approx_fprime(at, lambda logs: cost(*problem, logs)[0], 1e-6)
    np.testing.assert_allclose(cost(*problem, at)[1], numerical, atol=1e-4)


def test_the_costs_are_the_papers_up_to_a_constant(problem):
    Z, targets = problem
    gaps = []
    for logs in np.random.default_rng(1).normal(-1, 1, (3, 4)):
        weights, gamma = np.exp(logs[:3]), np.exp(logs[3])
        linear = half_j2((Z * weights) @ Z.T, targets, 1)
        radial = half_j2(np.exp(-((Z[:, None] - Z) ** 2) @ weights), targets, gamma)
        radial += relevance.WEIGHT_PRICE * len(Z) * weights.sum()
        gaps.append(
            [
                linear_cost(Z, targets, logs[:3])[0] - linear,
                rbf_cost(of(Z, targets), gamma, logs[:3])[0] - radial,
            ]
        )
    assert np.ptp(gaps, axis=0) == pytest.approx([0, 0], abs=1e-8)


@pytest.mark.parametrize(
    ("candidates", "expected"),
    [(36, [36, 20, 12, 8]), (64, [64, 32, 16, 8]), (10, [10, 9, 8]), (8, [8]), (3, [3])],
)
def test_stages_are_the_papers_and_scale(candidates, expected):
    assert stages(candidates, keep=8) == expected


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("seed", range(3))
def test_planted_inputs_come_first_and_a_constant_last(kernel, seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(200, 20))
    y = X[:, [3, 11, 17]] @ [1, -1, 1] + 0.7 * rng.normal(size=200) > 0.5
    X[:, 0] = 7
    ranking = rank_by_relevance(X * rng.uniform(0.01, 100, 20), y, kernel)
    assert set(ranking[:3]) == {3, 11, 17}
    assert ranking[-1] == 0
    assert sorted(ranking) == list(range(20))


@pytest.mark.parametrize("seed", range(3))
def test_the_rbf_kernel_finds_inputs_with_no_linear_effect(seed):
    X = np.random.default_rng(seed).normal(size=(300, 24))
    y = X[:, 2] * X[:, 9] + X[:, 4] ** 2 > 0.6
    assert set(rank_by_relevance(X, y, "rbf")[:3]) == {2, 4, 9}


@pytest.mark.parametrize("seed", range(2))
def test_repeated_yes_no_patterns_do_not_outrank_the_best_input(seed):
    rng = np.random.default_rng(seed)
    y = np.arange(300) < 60
    findings = rng.random((300, 8)) < np.where(y, 0.4, 0.05)[:, None]
    findings[:, 0] |= y & ~findings.any(axis=1)
    marker = 1.5 * y + rng.normal(size=300)
    assert rank_by_relevance(np.column_stack([findings, marker]), y, "rbf")[0] == 8


def test_a_large_set_is_sampled_down_without_losing_its_rare_class(monkeypatch):
    monkeypatch.setattr(relevance, "MOST_RBF_CASES", 80)
    X = np.random.default_rng(0).normal(size=(5000, 5))
    assert rank_by_relevance(X, X[:, 3] > 2.7, "rbf")[0] == 3
