"""Level 2: γ, from the eigenvalues of the centred kernel matrix."""

from dataclasses import dataclass, replace
from functools import reduce
from math import log
from typing import Self

import numpy as np
from scipy.linalg import blas, lapack

from ovarian_desktop.learning.arrays import BLOCK, Floats
from ovarian_desktop.learning.cases import WeightedCases
from ovarian_desktop.learning.evidence import GAMMA_RANGE, Evidence, most_parameters
from ovarian_desktop.learning.kernels import Factor, rbf
from ovarian_desktop.learning.threads import in_shares

_MILD_WHITENING = 300
_SCAN = np.linspace(log(GAMMA_RANGE[0]), log(GAMMA_RANGE[1]), 33)
_ZOOM = np.linspace(-1, 1, 17) * (_SCAN[1] - _SCAN[0])


@dataclass(frozen=True, eq=False)
class Moments:
    """Weighted means and centred sums of products of [features, target]."""

    cases: int
    weight: float
    means: Floats
    products: Floats

    @classmethod
    def of(cls, factor: Factor, cases: WeightedCases) -> Self:
        whitening = factor.whitening
        # Whitening the sums once is cheaper than whitening every row, but squares its rounding.
        by_row = np.abs(whitening).max() > _MILD_WHITENING
        size = len(whitening)
        # Sums about one of the cases do not cancel where a wide RBF is nearly constant.
        origin = factor.basis(cases.inputs[:1])[0]

        def summed(share: slice) -> Floats:
            """Rows: the products of the features, those of the target, and the plain sums."""
            found = np.zeros((size + 2, size + 1))
            for start in range(share.start, share.stop, BLOCK):
                rows = slice(start, min(start + BLOCK, share.stop))
                roots = np.sqrt(cases.weights[rows])
                terms = (factor.basis(cases.inputs[rows]) - origin).T
                terms *= roots
                if by_row:
                    terms = blas.dtrmm(1, whitening.T, terms, lower=True, overwrite_b=True)
                others = np.array([roots * cases.targets[rows], roots])
                found[:size, :size] += terms @ terms.T
                found[size:, :size] += others @ terms.T
                found[size:, size] += others @ others[0]
            return found

        found = reduce(np.add, in_shares(summed, len(cases), size))
        products, sums = found[:-1], found[-1]
        products[:, -1] = products[-1]
        weight = float(cases.weights.sum())
        products -= np.outer(sums, sums / weight)
        if not by_row:
            sums[:-1] = sums[:-1] @ whitening
            products[:, :-1] = products[:, :-1] @ whitening
            products[:-1] = whitening.T @ products[:-1]
        products[-1, -1] += cases.within
        return cls(cases.count, weight, np.append(origin @ whitening, 0) + sums / weight, products)

    def columns(self, kept: list[int]) -> Self:
        """Of these features, and the target."""
        both = [*kept, -1]
        return replace(self, means=self.means[both], products=self.products[np.ix_(both, both)])


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The eigenproblem (15). Each γ then costs O(rank).

    By the matrix determinant lemma, the misfit is total × Π(1 + γ reduced) / Π(1 + γ values).
    So no eigenvector is needed, and one reduction to tridiagonal form yields both sets of values.
    """

    cases: int
    values: Floats
    reduced: Floats
    """The eigenvalues once the targets' direction is projected out of the kernel."""
    total: float
    """The targets' centred sum of squares."""
    hidden: float = 0
    """The part of an RBF's weighted trace that a factor leaves out."""
    within: float = 0
    """The misfit that no γ changes, if it is not part of `total`."""

    @classmethod
    def of_factor(cls, moments: Moments) -> Self:
        diagonal, beside = _tridiagonal(moments.products)
        total, pull = diagonal[-1], beside[-1]
        diagonal[-1] = beside[-1] = 0
        values = _eigenvalues(diagonal, beside)
        diagonal[-2] -= pull**2 / total
        hidden = moments.weight * (1 - moments.means[:-1] @ moments.means[:-1]) - values.sum()
        return cls(moments.cases, values, _eigenvalues(diagonal, beside), total, hidden)

    @classmethod
    def of_kernel(cls, cases: WeightedCases, sigma: float) -> Self:
        shares, roots = cases.weights / cases.weights.sum(), np.sqrt(cases.weights)
        kernel = rbf(cases.inputs, cases.inputs, sigma)
        kernel -= shares @ kernel
        kernel -= (kernel @ shares)[:, None]
        bordered = np.zeros((len(cases) + 1, len(cases) + 1))
        np.multiply(kernel, np.outer(roots, roots), out=bordered[:-1, :-1])
        bordered[-1, :-1] = roots * (cases.targets - shares @ cases.targets)
        diagonal, beside = _tridiagonal(bordered)
        total, beside[-1] = beside[-1] ** 2, 0
        values = _eigenvalues(diagonal, beside)
        diagonal[-2] = beside[-2] = 0
        return cls(cases.count, values, _eigenvalues(diagonal, beside), total, within=cases.within)

    def evidence(self, gamma: float | None = None) -> Evidence:
        """At `gamma`, or else at the γ that minimises J₂."""
        gamma = gamma or self._best_gamma()
        used, misfit, log_determinant = self._terms(np.array([gamma]))
        return Evidence(self.cases, gamma, used.item(), misfit.item(), log_determinant.item())

    def _best_gamma(self) -> float:
        """J₂ can have several minima: scan, then refine."""
        grid = np.clip(_SCAN[self._costs(_SCAN).argmin()] + _ZOOM, _SCAN[0], _SCAN[-1])
        costs = self._costs(grid)
        lowest = int(costs.argmin())
        log_gamma = grid[lowest]
        if 0 < lowest < len(grid) - 1 and costs[lowest] < costs[lowest + 1] < np.inf:
            before, here, after = costs[lowest - 1 : lowest + 2]
            log_gamma += (_ZOOM[1] - _ZOOM[0]) * (before - after) / (before - 2 * here + after) / 2
        return float(np.exp(log_gamma))

    def _costs(self, log_gammas: Floats) -> Floats:
        used, misfit, log_determinant = self._terms(np.exp(log_gammas))
        costs = log_determinant + (self.cases - 1) * np.log(misfit)
        return np.where(used <= most_parameters(self.cases), costs, np.inf)

    def _terms(self, gammas: Floats) -> tuple[Floats, Floats, Floats]:
        scaled = gammas[:, None] * self.values
        log_determinant = np.log1p(scaled).sum(axis=1)
        unexplained = np.exp(np.log1p(gammas[:, None] * self.reduced).sum(axis=1) - log_determinant)
        used = 1 + (scaled / (1 + scaled)).sum(axis=1)
        return used, self.total * np.maximum(unexplained, 1e-12) + self.within, log_determinant


def _tridiagonal(bordered: Floats) -> tuple[Floats, Floats]:
    """The two diagonals of a rotation that keeps the last axis. Reads the lower triangle."""
    _, diagonal, beside, _, _ = lapack.dsytrd(bordered.T, lwork=32 * len(bordered))
    return diagonal, beside


def _eigenvalues(diagonal: Floats, beside: Floats) -> Floats:
    values: Floats = np.maximum(lapack.dsterf(diagonal, beside)[0], 0)
    return values
