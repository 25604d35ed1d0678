"""Against values from the authors' toolbox and two transcriptions of the paper."""

import json

import numpy as np
import pytest

from ovarian_desktop.learning import fit_lssvm
from ovarian_desktop.learning.cases import WeightedCases
from ovarian_desktop.learning.solving import solve
from tests.learning.datasets import mass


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
