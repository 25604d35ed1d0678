"""Against values from the authors' toolbox and two transcriptions of the paper."""

import json

import numpy as np
import pytest

from ovarian_desktop.learning import fit_lssvm
from ovarian_desktop.learning.cases import WeightedCases
from ovarian_desktop.learning.solving import solve
from tests.learning.datasets import mass
from tests.learning.plain_lssvm import standardised


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("data", ["ripley", "pima"])
def test_every_reference_value(shared, data, kernel):
    text = (shared / "reference/lssvm.json").read_text(encoding="utf-8")
    expected = json.loads(text)[f"{data}_{kernel}"]
    (X, y), (new, y_new) = mass(shared, f"{data}_train"), mass(shared, f"{data}_test")
    gamma, sigma = expected.pop("gamma"), expected.pop("sigma2")
    sigma = sigma and sigma**0.5
    model = fit_lssvm(X, y, kernel, gamma=gamma, sigma=sigma, posterior="paper")
    cases = WeightedCases.labelled(X, y)
    evidence = solve(cases, gamma, sigma).evidence
    errors = 1 - cases.targets * model.latent(X)
    found = {
        "alpha": gamma * errors,
        "b": model.function.bias,
        "latent_test": model.latent(new),
        "Ed": errors @ errors / 2,
        "Ew": gamma * (evidence.misfit - errors @ errors) / 2,
        "gamma_eff": model.effective_parameters,
        "mu": evidence.zeta / gamma,
        "zeta": evidence.zeta,
        "J2": evidence.cost,
        "log_eq20": model.log_evidence,
        "p_prior_half": model.probability(new, prior=1 / 2),
        "p_prior_two_thirds": model.probability(new, prior=2 / 3),
    }
    posterior = model.probabilities
    for name, group in (("plus", posterior.positive), ("minus", posterior.negative)):
        found[f"var_{name}"] = posterior.weight_variance(posterior.basis(new), group)
        found[f"centre_{name}"] = group.centre
        found[f"noise_var_{name}"] = group.noise

    assert np.mean((found["latent_test"] > 0) == y_new) == expected.pop("test")["accuracy_latent"]
    for name, value in expected.items():
        np.testing.assert_allclose(found[name], value, rtol=0, atol=1e-8, err_msg=name)


@pytest.mark.parametrize(
    ("sigma", "bias", "latent", "gamma_eff", "mu"),
    [
        (
            None,
            -1 / 3,
            [-0.142837165823, -0.143326980046, 0.338801894789],
            2.983144487646,
            0.793107777039,
        ),
        (
            1.5,
            -0.160682773050,
            [-0.684206228859, -0.800819610463, 1.004848330534],
            9.283394859380,
            1.447802456225,
        ),
    ],
)
def test_made_up_cases_give_what_the_equations_give_in_r(sigma, bias, latent, gamma_eff, mu):
    """The expected values are from eq. 3 and 13 to 16, solved densely in R 4.2."""
    at = np.arange(1, 61)
    y = at % 3 == 0
    X = np.column_stack([np.sin(at) + y, np.cos(2 * at) + 0.4 * y])
    model = fit_lssvm(X, y, "rbf" if sigma else "linear", gamma=2, sigma=sigma)
    zeta = solve(WeightedCases.labelled(standardised(X), y), 2, sigma).evidence.zeta
    found = (model.function.bias, *model.latent(X[:3]), model.effective_parameters, zeta / 2)
    assert found == pytest.approx((bias, *latent, gamma_eff, mu), abs=1e-9)
