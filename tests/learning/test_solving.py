"""The fast solvers and searches against the plain equations."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from ovarian_desktop.learning import fit_lssvm, solving, threads
from ovarian_desktop.learning.cases import WeightedCases
from ovarian_desktop.learning.exact import exact_latent, solve_exactly
from ovarian_desktop.learning.factor import landmarks, linear_factor, rbf_factor
from ovarian_desktop.learning.fitting import fit_latent
from ovarian_desktop.learning.refinement import local_quadratic
from ovarian_desktop.learning.solving import solve_on_factor
from ovarian_desktop.learning.spectrum import Spectrum
from ovarian_desktop.learning.width import WIDTH_RANGE, maximise
from tests.learning import plain_lssvm as plain
from tests.learning.datasets import clinical, curved, mass, patients, straight

GAMMA, SIGMA = 2.5, 1.7
SOLVERS = {
    "exact": lambda cases: solve_exactly(cases, GAMMA, SIGMA),
    "factor": lambda cases: solve_on_factor(cases, rbf_factor(cases.inputs, SIGMA), GAMMA),
    "linear": lambda cases: solve_on_factor(cases, linear_factor(5), GAMMA),
}


@pytest.fixture
def cases():
    X, y, _ = curved(50, 0, inputs=5)
    return replace(WeightedCases.labelled(X, y), weights=np.linspace(0.2, 2, 50))


@pytest.mark.parametrize("solver", SOLVERS)
def test_outputs_and_variances_solve_equation_3(cases, solver):
    solution, new = SOLVERS[solver](cases), 1.5 * curved(20, 1, inputs=5)[0]
    basis = solution.latent.basis
    outputs, variances = plain.predict(
        cases.inputs, cases.targets, cases.weights, GAMMA, basis.sigma, new
    )
    assert_allclose(solution.latent(new), outputs, atol=1e-9)
    assert_allclose(solution.variance(basis(new)) * solution.evidence.zeta / GAMMA, variances)
    assert_allclose(solution.fitted, solution.latent(cases.inputs), atol=1e-9)


@pytest.mark.parametrize("solver", SOLVERS)
def test_left_out_outputs_are_those_of_real_refits(cases, solver):
    left_out = SOLVERS[solver](cases).left_out
    for case in (0, 17, 49):
        refit = SOLVERS[solver](cases.rows(np.delete(np.arange(50), case)))
        assert_allclose(left_out[case], refit.latent(cases.inputs[[case]])[0], atol=1e-9)


def test_the_whole_kernels_spectrum_and_a_full_factor_have_the_exact_evidence(cases):
    exact, factor = (vars(SOLVERS[name](cases).evidence) for name in ("exact", "factor"))
    assert factor == pytest.approx(exact)
    assert vars(Spectrum.of_kernel(cases, SIGMA).evidence(GAMMA)) == pytest.approx(exact)


def test_merging_equal_rows_changes_neither_the_fit_nor_its_evidence(cases):
    tied = replace(cases, inputs=np.sign(cases.inputs[:, :3]))
    merged, new, place = tied.merged(), cases.inputs[:, :3], np.log([GAMMA, SIGMA])
    whole = solve_exactly(tied, GAMMA, SIGMA)
    assert (len(merged), merged.count) == (8, 50)
    assert_allclose(exact_latent(merged, GAMMA, SIGMA)(new), whole.latent(new), atol=1e-9)
    for evidence in (
        solve_exactly(merged, GAMMA, SIGMA).evidence,
        solve_on_factor(merged, rbf_factor(merged.inputs, SIGMA), GAMMA).evidence,
        Spectrum.of_kernel(merged, SIGMA).evidence(GAMMA),
    ):
        assert vars(evidence) == pytest.approx(vars(whole.evidence))
    few, many = local_quadratic(merged, place, np.eye(8)), local_quadratic(tied, place, np.eye(50))
    assert_allclose(few.gradient, many.gradient)
    assert_allclose(few.information, many.information)


def test_a_matrix_in_shares_gives_what_it_gives_whole(cases, monkeypatch):
    whole = SOLVERS["factor"](cases)
    monkeypatch.setattr(threads, "_LEAST_SHARE", 700)
    shared = SOLVERS["factor"](cases)
    assert vars(shared.evidence) == pytest.approx(vars(whole.evidence))
    assert_allclose(shared.left_out, whole.left_out, atol=1e-8)


def test_the_gradient_is_that_of_the_exact_cost(cases):
    place = np.log([GAMMA, SIGMA])

    def height(step):
        return -solve_exactly(cases, *np.exp(place + step)).evidence.cost / 2

    differences = [(height(step) - height(-step)) / 2e-5 for step in 1e-5 * np.eye(2)]
    assert_allclose(local_quadratic(cases, place, np.eye(50)).gradient, differences, rtol=1e-6)


@pytest.mark.parametrize(("kernel", "sigma"), [("linear", None), ("rbf", 5.0)])
def test_gamma_minimises_equation_18(kernel, sigma):
    X, y, _ = curved(150, 2)
    gamma, log_evidence = plain.level_two(plain.standardised(X), y, sigma)
    model = fit_lssvm(X, y, kernel, sigma=sigma)
    assert model.gamma == pytest.approx(gamma, rel=0.003)
    assert model.log_evidence == pytest.approx(log_evidence, abs=0.003)


def test_gamma_minimises_it_too_for_many_cases_of_one_finding():
    X, y, _ = clinical(400, 0)
    model = fit_lssvm(X[:, [4]], y)
    gamma, _ = plain.level_two(plain.standardised(X[:, [4]]), y, model.sigma)
    assert model.gamma == pytest.approx(gamma, rel=0.003)


@pytest.mark.parametrize(
    ("generate", "size", "seed"),
    [
        (straight, 150, 1),  # Searched on the whole kernel.
        (curved, 265, 3),  # The factor's optimum is too wide.
        (clinical, 265, 1),  # The factor shows only the lower of two summits.
        (patients, 265, 2),  # The first step misjudges the bend.
        (curved, 330, 5),  # Enough cases for probes.
    ],
)
def test_the_width_search_loses_little_evidence(generate, size, seed):
    X, y, *_ = generate(size, seed)
    assert abs(plain.best_evidence(X, y)[0] - fit_lssvm(X, y).log_evidence) < 0.25


@pytest.mark.parametrize("name", ["ripley_train", "pima_train"])
def test_the_width_search_loses_little_on_real_data(shared, name):
    X, y = mass(shared, name)
    assert abs(plain.best_evidence(X, y)[0] - fit_lssvm(X, y).log_evidence) < 0.25


@pytest.mark.parametrize("size", [150, 400])
def test_a_fast_wave_is_found_although_every_wide_rbf_sees_only_a_line(size):
    for seed in range(4):
        random = np.random.default_rng(seed)
        X = random.normal(size=(size, 2))
        y = random.logistic(size=size) < 3 * np.sin(4 * X[:, 0]) + X[:, 1]
        assert fit_lssvm(X, y).sigma < 1.2


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_latent_output_alone_is_that_of_a_whole_fit(kernel):
    X, y, _ = clinical(300, 0)
    X = X[:, 1:]  # Yes/no findings alone, so that rows are merged.
    assert_allclose(fit_latent(X, y, kernel)(X), fit_lssvm(X, y, kernel).latent(X), atol=1e-6)


def test_a_sharp_summit_is_reached_where_the_factor_is_as_good_as_whole():
    random = np.random.default_rng(8)
    X = random.uniform(-2, 2, size=(300, 1))
    y = random.logistic(size=300) < 5 * np.sin(3 * X[:, 0])
    assert abs(plain.best_evidence(X, y)[0] - fit_lssvm(X, y).log_evidence) < 0.25


def test_a_given_gamma_is_kept_while_sigma_is_searched():
    X, y, _ = curved(120, 4, inputs=5)
    model = fit_lssvm(X, y, gamma=3.0)
    others = [fit_lssvm(X, y, gamma=3.0, sigma=sigma) for sigma in np.geomspace(1, 30, 20)]
    assert model.gamma == 3.0
    assert model.log_evidence > max(other.log_evidence for other in others) - 0.1


def test_at_the_widest_sigma_the_rbf_is_the_linear_model():
    X, y, _ = straight(4_100, 0)
    X, y = X[:100], y[:100]
    model = fit_lssvm(X, y)
    assert model.sigma == pytest.approx(WIDTH_RANGE[1] * 11**0.5)
    assert_allclose(model.probability(X), fit_lssvm(X, y, "linear").probability(X), atol=0.005)


@pytest.mark.parametrize("posterior", ["calibrated", "paper"])
def test_past_the_exact_size_the_model_is_nearly_the_same(monkeypatch, posterior):
    X, y, _ = curved(700, 6, inputs=5)
    exact = fit_lssvm(X[:600], y[:600], posterior=posterior)
    monkeypatch.setattr(solving, "EXACT_CASES", 100)
    monkeypatch.setattr(solving, "LANDMARKS", 250)
    factored = fit_lssvm(X[:600], y[:600], posterior=posterior)
    assert len(factored.function.weights) == 250
    assert np.abs(factored.probability(X[600:]) - exact.probability(X[600:])).mean() < 0.01


def test_given_gamma_and_sigma_a_larger_model_is_still_exact():
    X, y, _ = curved(solving.EXACT_CASES + 1, 7)
    model = fit_lssvm(X, y, gamma=np.float32(2), sigma=np.float32(3))
    Z = plain.standardised(X)
    expected, _ = plain.predict(Z, np.where(y, 1, -1), np.ones(len(y)), 2, 3, Z[:20])
    assert_allclose(model.latent(X[:20]), expected, atol=1e-9)


def test_landmarks_are_distinct_and_cover_every_pattern():
    Z = np.random.default_rng(0).integers(2, size=(200, 3)).astype(float)
    assert sorted(landmarks(Z, 50).tolist()) == np.unique(Z, axis=0).tolist()


@pytest.mark.parametrize("summit", [-9, -4.8, -1, 0.3, 4.9, 9])
@pytest.mark.parametrize("start", [-5, 0, 5])
def test_climbing_ends_near_the_top_or_at_the_bound(start, summit):
    def height(x):
        return -10 * np.log(np.cosh(x - summit))

    assert height(maximise(height, [start], (-5, 5))) > height(np.clip(summit, -5, 5)) - 0.25
