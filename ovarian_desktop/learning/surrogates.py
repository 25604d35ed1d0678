"""Made-up rows that lie about as the training rows do, drawn from rounded summaries alone.

The seed is fixed, so the draws give those summaries away. Each is therefore of a large group,
and too coarse to show one case.
"""

import numpy as np

from ovarian_desktop.learning.arrays import Floats

_MOST_GROUPS = 16
_SMALLEST_GROUP = 50
_LEAST_DEVIATION = 0.2
_LEAST_EIGENVALUE = 0.1

_STANDARD_ERRORS = 4
"""Weaker correlations become 0. Where only one case has some finding, its correlation with each
other input is that case's z-score there, in standard errors: together they are the whole row.
"""


def surrogates(Z: Floats, count: int) -> Floats:
    """From a mixture of normal distributions. Any leading part is itself such a sample."""
    draws = np.random.default_rng(0).standard_normal((count, Z.shape[1]))
    groups = _groups(Z, _MOST_GROUPS)
    for at, rows in enumerate(groups):
        covariance = np.cov(rows.T) + 1e-9 * np.eye(Z.shape[1])
        values, vectors = coarse_correlations(covariance, len(rows))
        deviations = np.maximum(rounded(rows.std(axis=0)), _LEAST_DEVIATION)
        root = (vectors * np.sqrt(values)) @ vectors.T * deviations
        draws[at :: len(groups)] = draws[at :: len(groups)] @ root + rounded(rows.mean(axis=0))
    return draws


def _groups(Z: Floats, most: int) -> list[Floats]:
    """Halves along the first principal axis, and halves of those."""
    if most == 1 or len(Z) < 2 * _SMALLEST_GROUP:
        return [Z]
    centred = Z - Z.mean(axis=0)
    axis = np.linalg.eigh(centred.T @ centred).eigenvectors[:, -1]
    # The eigenvector's sign differs between machines; that of the third moment does not.
    scores = centred @ axis
    halves = np.array_split(Z[np.argsort(scores * np.sign(np.sum(scores**3)), kind="stable")], 2)
    return [group for half in halves for group in _groups(half, most // 2)]


def coarse_correlations(products: Floats, cases: int) -> tuple[Floats, Floats]:
    """The eigenvalues and eigenvectors of the rounded correlations, from centred `products`."""
    lengths = np.sqrt(products.diagonal())
    correlations = products / np.outer(lengths, lengths)
    coarse = rounded(correlations) * (abs(correlations) * cases**0.5 > _STANDARD_ERRORS)
    np.fill_diagonal(coarse, 1)
    values, vectors = np.linalg.eigh(coarse)
    return np.maximum(values, _LEAST_EIGENVALUE), vectors


def rounded(values: Floats, step: float = 0.1) -> Floats:
    return np.round(values / step) * step
