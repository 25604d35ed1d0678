"""What a caller of `fit_lssvm` can rely on."""

import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import log_loss, roc_auc_score

from ovarian_desktop.learning import arrays, fit_lssvm
from ovarian_desktop.learning.fitting import fit_latent
from ovarian_desktop.learning.priors import logit
from ovarian_desktop.refusal import Refusal
from tests.learning.datasets import curved, patients, straight

X, Y, _ = curved(120, 0, inputs=5)
NEW, Y_NEW, _ = curved(1_200, 1, inputs=5)

kernels = pytest.mark.parametrize("kernel", ["rbf", "linear"])
posteriors = pytest.mark.parametrize("posterior", ["calibrated", "paper"])
pruning = pytest.mark.parametrize("prune", [False, True])


@kernels
@posteriors
def test_row_order_units_coding_and_batching_change_nothing(kernel, posterior):
    def fit(inputs, outcomes):
        return fit_lssvm(inputs, outcomes, kernel, posterior=posterior, rising=0)

    model = fit(X, Y)
    risks = model.probability(NEW)
    assert_array_equal(fit(X[::-1], Y[::-1]).probability(NEW), risks)
    assert_array_equal(fit(X.tolist(), np.where(Y, 1, -1)).probability(NEW), risks)
    assert_allclose(fit(1e3 * X + 7, Y).probability(1e3 * NEW + 7), risks, atol=1e-7)
    assert_allclose(model.probability(NEW[[900]]), risks[900], atol=1e-10)
    assert model.probability(NEW[:0]).shape == (0,)
    assert (model.kernel, model.posterior, model.prevalence) == (kernel, posterior, Y.mean())


@posteriors
def test_a_prior_moves_the_odds(posterior):
    model = fit_lssvm(X, Y, posterior=posterior)
    moved = logit(model.probability(NEW, prior=2 / 3)) - model.log_odds(NEW)
    assert_allclose(moved, np.log(2 * (~Y).sum() / Y.sum()))


def test_the_rbf_finds_what_the_linear_kernel_cannot():
    crossed = (NEW[:, 0] > 0) != (NEW[:, 1] > 0)
    rbf, linear = (fit_lssvm(NEW[:200, :2], crossed[:200], kernel) for kernel in ("rbf", "linear"))
    assert roc_auc_score(crossed[200:], rbf.probability(NEW[200:, :2])) > 0.97
    assert rbf.log_evidence > linear.log_evidence + 50


@kernels
@posteriors
def test_pruning_drops_easy_cases_and_keeps_the_accuracy(kernel, posterior):
    inputs, outcomes, _ = straight(1_200, 2, inputs=4)
    whole, sparse = (
        fit_lssvm(inputs[:200], outcomes[:200], kernel, prune=prune, posterior=posterior)
        for prune in (False, True)
    )
    assert whole.support_vectors == 200
    assert 20 < sparse.support_vectors < 180
    # Every case with a positive support value lies inside the margin, and few others do.
    inside = np.where(outcomes[:200], 1, -1) * sparse.latent(inputs[:200]) < 1
    assert sparse.support_vectors <= inside.sum() < sparse.support_vectors + 10
    losses = [log_loss(outcomes[200:], m.probability(inputs[200:])) for m in (whole, sparse)]
    assert losses[1] < 1.05 * losses[0]


def apart(cases, inputs, seed):
    table = np.random.default_rng(seed).normal(size=(cases, inputs))
    outcomes = np.arange(cases) % 3 == 0
    table[outcomes, : 1 + inputs // 3] += 8
    return table, outcomes


@kernels
@posteriors
@pruning
@pytest.mark.parametrize(("cases", "inputs"), [(60, 2), (20, 150), (12, 1)])
def test_separable_wide_and_tiny_data_give_a_sound_model(kernel, posterior, prune, cases, inputs):
    model = fit_lssvm(*apart(cases, inputs, 0), kernel, posterior=posterior, prune=prune)
    new, outcomes = apart(60, inputs, 1)
    risks = model.probability(new)
    assert roc_auc_score(outcomes, risks) > 0.95
    assert ((risks > 0) & (risks < 1)).all()


@kernels
def test_separable_classes_do_not_make_the_calibrated_posterior_certain(kernel):
    inputs, outcomes = apart(60, 2, 0)
    assert np.abs(fit_lssvm(inputs, outcomes, kernel).log_odds(inputs)).max() < 7


@kernels
def test_an_input_that_equals_the_outcome_is_learnt(kernel):
    risks = fit_lssvm(Y[:, None], Y, kernel).probability([[0], [1]])
    assert risks[0] < 0.05 and risks[1] > 0.95


@kernels
def test_a_constant_input_is_ignored_whatever_it_later_is(kernel):
    model = fit_lssvm(np.insert(X, 0, 0.1, axis=1), Y, kernel, rising=0)
    expected = fit_lssvm(X, Y, kernel).probability(NEW)
    assert_allclose(model.probability(np.insert(NEW, 0, 99, axis=1)), expected, atol=1e-6)


@kernels
@posteriors
def test_constant_inputs_alone_give_the_prevalence(kernel, posterior):
    model = fit_lssvm(np.ones((120, 2)), Y, kernel, posterior=posterior)
    assert_allclose(model.probability([[1, 1], [5, 0]]), Y.mean(), atol=0.01)


@kernels
def test_a_file_pasted_twice_gives_the_same_model(kernel):
    twice = fit_lssvm(np.tile(X, (2, 1)), np.tile(Y, 2), kernel)
    assert_array_equal(twice.probability(NEW), fit_lssvm(X, Y, kernel).probability(NEW))


@pytest.mark.parametrize(("copies", "slips"), [(12, False), (35, False), (150, True)])
def test_copied_rows_do_not_lead_to_interpolation(copies, slips):
    inputs, outcomes = np.vstack([NEW[:150], NEW[:copies]]), np.append(Y_NEW[:150], Y_NEW[:copies])
    outcomes[-1] ^= slips
    once = log_loss(Y_NEW[150:], fit_lssvm(NEW[:150], Y_NEW[:150]).probability(NEW[150:]))
    assert log_loss(Y_NEW[150:], fit_lssvm(inputs, outcomes).probability(NEW[150:])) < 1.02 * once


def test_a_prior_undoes_the_oversampling_of_a_class():
    rows = np.append(np.arange(120), np.tile(np.flatnonzero(Y), 2))
    model = fit_lssvm(X[rows], Y[rows])
    assert model.prevalence == Y[rows].mean()
    assert_allclose(model.probability(NEW, Y.mean()), fit_lssvm(X, Y).probability(NEW), atol=0.06)


def test_patients_with_the_same_answers_all_count():
    assert fit_lssvm(NEW[:400] > 0, Y_NEW[:400]).support_vectors == 400
    assert fit_lssvm(*patients(265, 0)).support_vectors == 265


def test_rows_far_from_the_training_data_get_a_probability():
    for kernel in ("rbf", "linear"):
        model, far = fit_lssvm(X, Y, kernel), 1e50 * NEW[:5]
        assert np.isfinite([model.probability(far), *model.interval(far)]).all()


def changed(array, place, value):
    copy = np.array(array, dtype=float)
    copy[place] = value
    return copy


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"X": changed(X, (3, 1), np.nan)}, r"row 4, column 2 is missing \(NaN\)"),
        ({"X": changed(X, (0, 0), -np.inf)}, "row 1, column 1 is infinite"),
        ({"X": X[:, 0]}, "one column per input"),
        ({"X": [["yes"]] * 120}, "table of numbers"),
        ({"X": np.zeros((2, arrays.MAX_INPUTS + 1))}, "at most 200,000 cases and 2,000 inputs"),
        ({"X": np.zeros((arrays.MAX_CASES + 1, 1))}, "these data have 200,001"),
        ({"X": X[:0], "y": []}, "both classes"),
        ({"y": np.ones(120)}, "one class"),
        ({"y": Y[1:]}, "120 cases"),
        ({"y": changed(Y, 5, np.nan)}, "none missing"),
        ({"y": Y + 1}, "true or false"),
        ({"y": np.where(Y, "malignant", "benign")}, "true or false"),
        ({"kernel": "cubic"}, "rbf or linear"),
        ({"posterior": "platt"}, "calibrated or paper"),
        ({"gamma": 0}, "gamma must be positive"),
        ({"sigma": np.nan}, "sigma must be positive"),
        ({"rising": 5}, "from 0 to 4"),
        ({"offset": np.zeros(3)}, "offset has shape"),
        ({"offset": changed(Y, 2, np.inf)}, "finite log-odds"),
        ({"offset": X[:, 0], "prune": True}, "cannot be pruned"),
    ],
)
def test_bad_training_data_are_refused_with_their_cause(arguments, cause):
    with pytest.raises(Refusal, match=cause):
        fit_lssvm(**{"X": X, "y": Y} | arguments)


def test_bad_questions_are_refused_with_their_cause():
    model = fit_lssvm(X, Y, "linear", posterior="paper")
    for ask, cause in [
        (lambda: model.latent(X[:, :4]), "takes 5 inputs"),
        (lambda: model.probability(changed(X, (0, 4), np.nan)), "column 5 is missing"),
        (lambda: model.probability(X, prior=1), "between 0 and 1"),
        (lambda: model.probability(X, offset=X[:, 0]), "takes no offset"),
        (lambda: model.interval(X), "has no interval"),
    ]:
        with pytest.raises(Refusal, match=cause):
            ask()


def test_importing_the_package_leaves_scipy_alone():
    script = (
        "import sys; from ovarian_desktop.learning import fit_lssvm, fit_multiclass;"
        "sys.exit('scipy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_latent_output_alone_is_that_of_the_whole_fit(kernel):
    X, y, _ = curved(120, 1, inputs=5)
    assert fit_latent(X, y, kernel)(X) == pytest.approx(fit_lssvm(X, y, kernel).latent(X))
