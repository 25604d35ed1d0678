"""Input selection by automatic relevance determination, ARD (second paper, 2.4.1 and 3.2).

Each input gets a weight inside the kernel, and the weights minimise the evidence's cost: the first
paper's J2 (18), halved and up to a constant. Inputs that end with low weights are dropped.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg, optimize

from ovarian_desktop.learning.arrays import (
    Flags,
    Floats,
    Indices,
    checked_outcomes,
    checked_training_inputs,
)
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
    Z, targets = plain.standardiser(X), np.where(y, 1.0, -1.0)
    cost: Cost
    if plain.sigma is None:
        cost, start = partial(linear_cost, Z, targets), max(plain.gamma, 1 / len(y))
    else:
        # Among many idle inputs equal weights may find nothing: σ goes to infinity or γ to 0,
        # where the cost is flat and the search would end as it began.
        sigma = min(plain.sigma, 1.5 * Z.shape[1] ** 0.5)
        if sigma < plain.sigma:
            plain = fit_lssvm(X, y, kernel, sigma=sigma)
        cost, start = partial(rbf_cost, Z, targets, max(plain.gamma, 1)), sigma**-2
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


def rbf_cost(Z: Floats, targets: Floats, gamma: float, log_weights: Floats) -> tuple[float, Floats]:
    """The cost and its gradient for K = exp(−Σ w_j (z_j − z′_j)²), with `WEIGHT_PRICE`.

    With A = K + I/γ, and P = A⁻¹ − A⁻¹11ᵀA⁻¹ / 1ᵀA⁻¹1 once the bias is integrated out, the cost is
    ½ log|A| + ½ log 1ᵀA⁻¹1 + ½ (N − 1) log yᵀPy, and it changes by ½ tr(W dA), where
    W = P − (N − 1) PyyᵀP / yᵀPy.
    """
    scaled, freedom = Z * np.exp(log_weights / 2), len(Z) - 1
    gram = rbf(scaled, scaled, 1.0)
    factor = linalg.cholesky(gram + np.eye(len(Z)) / gamma, lower=True, check_finite=False)
    lower = linalg.lapack.dpotri(factor, lower=True)[0]
    inverse = lower + np.tril(lower, -1).T
    sums = inverse.sum(axis=1)
    support = inverse @ targets - sums * (sums @ targets) / sums.sum()
    misfit = targets @ support
    cost = 2 * np.log(factor.diagonal()).sum() + np.log(sums.sum()) + freedom * np.log(misfit)

    vectors = np.array([sums / np.sqrt(sums.sum()), support * np.sqrt(freedom / misfit)])
    inverse -= vectors.T @ vectors
    inverse *= gram
    # −½ Σ_ik (W∘K)_ik (s_ij − s_kj)², with the square expanded into two matrix products.
    gradient = np.sum(scaled * (inverse @ scaled), axis=0) - inverse.sum(axis=1) @ scaled**2
    prices = WEIGHT_PRICE * len(Z) * np.exp(log_weights)
    return cost / 2 + prices.sum(), gradient + prices


def _sample(y: Flags) -> Indices:
    """At most `MOST_RBF_CASES` rows. The common class gives way first: the rare one says more."""
    rng = np.random.default_rng(0)
    rare, common = sorted((rng.permutation(np.flatnonzero(side)) for side in (y, ~y)), key=len)
    rare = rare[: MOST_RBF_CASES // 2]
    return np.sort(np.r_[rare, common[: MOST_RBF_CASES - len(rare)]])
