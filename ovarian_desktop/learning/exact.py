"""Level 1 for the RBF kernel, exactly, by one Cholesky factorisation."""

from math import log

import numpy as np
from scipy.linalg import blas, get_lapack_funcs, lapack

from ovarian_desktop.learning.arrays import Floats
from ovarian_desktop.learning.cases import WeightedCases
from ovarian_desktop.learning.evidence import Evidence
from ovarian_desktop.learning.kernels import Basis, rbf
from ovarian_desktop.learning.latent import Latent, Solution, Variance
from ovarian_desktop.refusal import Refusal

_STRIP = 150


class Dual:
    """Eq. 3, through LLᵀ = A = K + diag(noise), where a case's noise is 1 / (γ weight).

    Eliminating the bias leaves C = A⁻¹ − s sᵀ / 1ᵀs with s = A⁻¹1, which maps the targets to the
    support values α. A case's error is its noise times α, and its leverage 1 − noise × Cᵢᵢ.
    """

    def __init__(self, cases: WeightedCases, gamma: float, kernel: Floats) -> None:
        """The work is done in the precision of `kernel`, and in its memory."""
        self.cases, self.gamma, self.noise = cases, gamma, 1 / (gamma * cases.weights)
        kernel.flat[:: len(kernel) + 1] += self.noise
        factorise = get_lapack_funcs("potrf", [kernel])
        self.lower, failed = factorise(kernel.T, lower=True, overwrite_a=True)
        if failed:
            raise Refusal("With so large a gamma the model cannot be solved.")
        self._substitute = get_lapack_funcs("potrs", [kernel])
        both = np.column_stack([np.ones(len(cases)), cases.targets])
        self.solved_ones, solved_targets = self._solve(both).T.astype(np.float64)
        self.mass = float(self.solved_ones.sum())
        self.bias = float(self.solved_ones @ cases.targets / self.mass)
        self.support = solved_targets - self.bias * self.solved_ones
        self._log_determinant = 2 * np.log(self.lower.diagonal(), dtype=np.float64).sum()

    def times_c(self, columns: Floats) -> Floats:
        solved = self._solve(columns)
        solved -= np.outer(self.solved_ones, solved.sum(axis=0) / self.mass)
        return solved

    def evidence(self, effective_parameters: float) -> Evidence:
        cases, gamma = self.cases, self.gamma
        misfit = float(self.support @ (cases.targets - self.bias)) / gamma + cases.within
        scale = log(self.mass / gamma / cases.weights.sum()) - np.log(self.noise).sum()
        log_determinant = float(self._log_determinant + scale)
        return Evidence(cases.count, gamma, effective_parameters, misfit, log_determinant)

    def _solve(self, columns: Floats) -> Floats:
        solved: Floats = self._substitute(self.lower, columns, lower=True)[0]
        return solved


def _kernel(Z: Floats, sigma: float) -> Floats:
    """K's upper triangle, which is all that `Dual` reads."""
    kernel = np.empty((len(Z), len(Z)))
    for start in range(0, len(Z), _STRIP):
        kernel[start : start + _STRIP, start:] = rbf(Z[start : start + _STRIP], Z[start:], sigma)
    return kernel


def exact_latent(cases: WeightedCases, gamma: float, sigma: float) -> Latent:
    """The latent output of `solve_exactly`, in half its time."""
    dual = Dual(cases, gamma, _kernel(cases.inputs, sigma))
    return Latent(Basis(cases.inputs, sigma), dual.support, dual.bias)


def solve_exactly(cases: WeightedCases, gamma: float, sigma: float) -> Solution:
    dual = Dual(cases, gamma, _kernel(cases.inputs, sigma))
    inverse = lapack.dtrtri(dual.lower, lower=True, overwrite_c=True)[0]
    # R = L⁻ᵀ − s (L⁻¹1)ᵀ / 1ᵀs has R Rᵀ = C.
    sums = inverse @ np.ones(len(cases))
    root = blas.dger(-1 / dual.mass, sums, dual.solved_ones, a=inverse, overwrite_a=True).T
    diagonal = np.vecdot(root, root)
    evidence = dual.evidence(float(len(cases) - dual.noise @ diagonal))
    # μ var f(x) = 1 − kᵀC k + (1 − 2 k · s) / 1ᵀs
    prior = gamma / evidence.zeta
    variance = Variance(
        root=root,
        scales=np.full(len(cases), -prior),
        linear=-2 * prior / dual.mass * dual.solved_ones,
        constant=prior * (1 + 1 / dual.mass),
    )
    latent = Latent(Basis(cases.inputs, sigma), dual.support, dual.bias)
    fitted = cases.targets - dual.noise * dual.support
    return Solution(latent, variance, evidence, fitted, cases.targets - dual.support / diagonal)
