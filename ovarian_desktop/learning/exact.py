"""Level 1 for the RBF kernel, exactly, by one Cholesky factorisation."""

from math import log

import numpy as np
from scipy.linalg import cholesky, lapack

from ovarian_desktop.learning.arrays import Floats
from ovarian_desktop.learning.cases import WeightedCases
from ovarian_desktop.learning.evidence import Evidence
from ovarian_desktop.learning.kernels import Basis, rbf
from ovarian_desktop.learning.latent import Latent, Solution, Variance
from ovarian_desktop.refusal import Refusal


def factorised(scaled_kernel: Floats) -> Floats:
    """The lower Cholesky factor of I + `scaled_kernel`, in the latter's memory."""
    scaled_kernel.flat[:: len(scaled_kernel) + 1] += 1
    try:
        lower: Floats = cholesky(scaled_kernel.T, lower=True, overwrite_a=True, check_finite=False)
    except np.linalg.LinAlgError as error:
        raise Refusal("With so large a gamma the model cannot be solved.") from error
    return lower


def solve_exactly(cases: WeightedCases, gamma: float, sigma: float) -> Solution:
    """Eq. 3, through LLᵀ = B = I + γ u K u, where u = √weights.

    Eliminating the bias leaves C = B⁻¹ − B⁻¹u uᵀB⁻¹ / uᵀB⁻¹u, which maps the weighted targets to
    the weighted errors. Its diagonal is one minus each case's leverage.
    """
    u = np.sqrt(cases.weights)
    system = rbf(cases.inputs, cases.inputs, sigma)
    system *= gamma * u
    system *= u[:, None]
    lower = factorised(system)
    log_determinant = 2 * np.log(lower.diagonal()).sum()
    root = lapack.dtrtri(lower, lower=True, overwrite_c=True)[0].T

    solved_u = root @ (u @ root)
    mass = float(u @ solved_u)
    bias = float(solved_u @ (u * cases.targets) / mass)
    centred = u * (cases.targets - bias)
    errors = root @ (centred @ root)
    freedom = np.einsum("ij,ij->i", root, root) - solved_u**2 / mass
    evidence = Evidence(
        cases=len(cases),
        gamma=gamma,
        effective_parameters=float(len(cases) - freedom.sum()),
        misfit=float(errors @ centred),
        log_determinant=float(log_determinant + log(mass / cases.weights.sum())),
    )
    # ζ var f(x) = γ − γ² ‖L⁻¹ u k‖² + (1 − γ k · u B⁻¹u)² / uᵀB⁻¹u
    widened = np.empty((len(u), len(u) + 1))
    np.multiply(root, u[:, None], out=widened[:, :-1])
    widened[:, -1] = gamma * u * solved_u
    variance = Variance(
        root=widened,
        scales=np.append(np.full(len(u), -(gamma**2)), 1 / mass) / evidence.zeta,
        linear=-2 * widened[:, -1] / mass / evidence.zeta,
        constant=(gamma + 1 / mass) / evidence.zeta,
    )
    latent = Latent(Basis(cases.inputs, sigma), gamma * u * errors, bias)
    fitted, left_out = cases.targets - errors / u, cases.targets - errors / u / freedom
    return Solution(latent, variance, evidence, fitted, left_out)
