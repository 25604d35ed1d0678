"""The first two principal components of the correlation matrix (Lu et al., 2.3)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ovarian_desktop.evaluation.cases import Floats, Rows, varying
from ovarian_desktop.refusal import Refusal


@dataclass(frozen=True)
class Biplot:
    columns: Rows
    """The columns used: those that vary."""
    scores: Floats
    """(cases, 2), each component with unit variance."""
    loadings: Floats
    """(columns, 2): each variable's correlation with each component."""
    explained: Floats
    """(2,): each component's share of the variance."""


def biplot(X: ArrayLike) -> Biplot:
    """X has shape (cases, variables). A gap, NaN, is put at its variable's mean."""
    from sklearn.decomposition import PCA  # Training loads this file, and seldom draws a biplot.

    values = np.asarray(X, dtype=float)
    columns = np.flatnonzero(varying(values))
    if columns.size < 2 or len(values) < 3:
        raise Refusal("A biplot needs at least three cases and two variables that vary.")
    centred = np.nan_to_num(values[:, columns] - np.nanmean(values[:, columns], axis=0))
    standard = centred / centred.std(axis=0, ddof=1)
    pca = PCA(2, svd_solver="covariance_eigh").fit(standard)
    if pca.explained_variance_[1] < 1e-10:
        raise Refusal("A biplot needs two variables that are not copies of each other.")
    spread = np.sqrt(pca.explained_variance_)
    return Biplot(
        columns,
        scores=pca.transform(standard) / spread,
        loadings=pca.components_.T * spread,
        explained=pca.explained_variance_ratio_,
    )
