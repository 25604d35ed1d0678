"""Input selection by automatic relevance determination, ARD (second paper, 2.4.1 and 3.2).

Each input gets a weight inside the kernel, and the weights minimise the evidence's cost: the first
paper's J2 (18), halved and up to a constant. Inputs that end with low weights are dropped.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy import optimize
from scipy.linalg import blas, lapack

from ovarian_desktop.learning.arrays import (
    Flags,
    Floats,
    Indices,
    checked_outcomes,
    checked_training_inputs,
)
from ovarian_desktop.learning.cases import WeightedCases
from ovarian_desktop.learning.exact import Dual
from ovarian_desktop.learning.kernels import rbf
from ovarian_desktop.learning.lssvm import fit_lssvm
from ovarian_desktop.learning.threads import one_thread
from ovarian_desktop.progress import Progress, silent

Cost = Callable[[Floats], tuple[float, Floats]]

MOST_RBF_CASES = 800
"""Each step of the RBF search inverts the kernel matrix, so larger sets are sampled down."""

WEIGHT_PRICE = 0.1
"""What a unit of RBF weight adds to the cost, per case: an exponential prior on the weights.

Without it the evidence is greatest for weights in the thousands, which make the kernel a look-up
table of the repeated patterns of yes/no findings, and rank those above far better inputs.
"""

_LARGEST_LOG_WEIGHT = 10.0


def rank_by_relevance(
    X: ArrayLike, y: ArrayLike, kernel: str, keep: int = 8, progress: Progress = silent
) -> tuple[int, ...]:
    """Every column, best first. Dropping inputs changes the others' weights, so it goes in stages.

    The last run ranks the best `keep`; the rest follow in reverse order of being dropped.
    """
    X = checked_training_inputs(X)
    y = checked_outcomes(y, len(X))
    ranking = np.arange(X.shape[1])
    sizes = stages(len(ranking), keep)
    for done, size in enumerate(sizes):
        progress(done / len(sizes), f"Weighing {size} inputs")
        with one_thread():
            weights = _weights(X[:, ranking[:size]], y, kernel)
        ranking[:size] = ranking[np.argsort(-weights, kind="stable")]
    return tuple(ranking.tolist())


def stages(candidates: int, keep: int) -> list[int]:
    """How many inputs each run weighs. The paper's 36, 20, 12, 8 drop the surplus as 4 : 2 : 1."""
    surplus = max(candidates - keep, 0)
    return sorted({candidates - round(surplus * part / 7) for part in (0, 4, 6, 7)}, reverse=True)


def _weights(X: Floats, y: Flags, kernel: str) -> Floats:
    """The weight of each standardised input, searched from the best model with equal weights."""
    if kernel == "rbf":
        rows = _sample(y)
        X, y = X[rows], y[rows]
    plain = fit_lssvm(X, y, kernel)
    Z = plain.standardiser(X)
    cases = WeightedCases.labelled(Z, y)
    cost: Cost
    if plain.sigma is None:
        cost, start = partial(linear_cost, Z, cases.targets), max(plain.gamma, 1 / len(y))
    else:
        # Among many idle inputs equal weights may find nothing: σ goes to infinity or γ to 0,
        # where the cost is flat and the search would end as it began.
        sigma = min(plain.sigma, 1.5 * Z.shape[1] ** 0.5)
        if sigma < plain.sigma:
            plain = fit_lssvm(X, y, kernel, sigma=sigma)
        cost, start = partial(rbf_cost, cases.merged(), max(plain.gamma, 1)), sigma**-2
    found = optimize.minimize(
        cost,
        np.full(Z.shape[1], np.log(start)),
        jac=True,
        method="L-BFGS-B",
        bounds=[(None, _LARGEST_LOG_WEIGHT)] * Z.shape[1],
        options={"ftol": 2e-5},
    )
    # The evidence does not depend on a constant input, which could keep its starting weight.
    return np.where(plain.standardiser.gain > 0, np.exp(found.x), 0.0)


def linear_cost(Z: Floats, targets: Floats, log_weights: Floats) -> tuple[float, Floats]:
    """The cost and its gradient for K = Σ w_j z_j z′_j on centred inputs. The weights absorb γ.

    With S = Z√w and B = I + SᵀS, the cost is ½ log|B| + ½ (N − 1) log yᵀ(M − SB⁻¹Sᵀ)y.
    """
    scaled, centred = Z * np.exp(log_weights / 2), targets - targets.mean()
    system = np.eye(Z.shape[1]) + scaled.T @ scaled
    inverse = np.linalg.inv(system)
    slopes = inverse @ (scaled.T @ centred)
    misfit = np.sum((centred - scaled @ slopes) ** 2) + slopes @ slopes
    freedom = len(Z) - 1
    cost = np.linalg.slogdet(system).logabsdet + freedom * np.log(misfit)
    return cost / 2, (1 - inverse.diagonal() - freedom * slopes**2 / misfit) / 2


def rbf_cost(cases: WeightedCases, gamma: float, log_weights: Floats) -> tuple[float, Floats]:
    """The cost and its gradient for K = exp(−Σ w_j (z_j − z′_j)²), with `WEIGHT_PRICE`.

    With A, C and α as in `Dual`, the cost changes by ½ tr(W dA), where W = C − μ ααᵀ.
    """
    scaled = cases.inputs * np.exp(log_weights / 2)
    kernel = rbf(scaled, scaled, 1.0)
    dual = Dual(cases, gamma, kernel.copy())
    evidence = dual.evidence(effective_parameters=0)  # The cost does not use them.
    # Of W∘K. Each pair of cases is counted once, from the lower triangle.
    pairs = lapack.dpotri(dual.lower, lower=True, overwrite_c=True)[0]
    pairs = blas.dsyr(-1 / dual.mass, dual.solved_ones, lower=True, a=pairs, overwrite_a=True)
    pairs = blas.dsyr(-evidence.zeta / gamma, dual.support, lower=True, a=pairs, overwrite_a=True)
    pairs *= kernel.T
    # −Σ_i>k pairs_ik (s_ij − s_kj)², with the square expanded into matrix products.
    gradient = 2 * np.sum(scaled * (pairs @ scaled), axis=0)
    gradient -= (pairs.sum(axis=0) + pairs.sum(axis=1)) @ scaled**2
    prices = WEIGHT_PRICE * cases.count * np.exp(log_weights)
    return evidence.cost / 2 + prices.sum(), gradient + prices


def _sample(y: Flags) -> Indices:
    """At most `MOST_RBF_CASES` rows. The common class gives way first: the rare one says more."""
    rng = np.random.default_rng(0)
    rare, common = sorted((rng.permutation(np.flatnonzero(side)) for side in (y, ~y)), key=len)
    rare = rare[: MOST_RBF_CASES // 2]
    return np.sort(np.r_[rare, common[: MOST_RBF_CASES - len(rare)]])
