"""Multiple imputation by chained equations, with predictive mean matching."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer
from sklearn.linear_model import BayesianRidge

from ovarian_desktop.evaluation.cases import Floats

_DONORS = 5
_ROUNDS = 5


class MeanMatching(BaseEstimator):  # type: ignore[misc]
    """Gives a gap the observed value of one of the five cases with the nearest prediction.

    The gap's prediction uses coefficients drawn from their posterior, so that the imputations
    differ as much as the regression is uncertain.
    """

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def fit(self, X: Floats, y: Floats) -> Self:
        # The imputer clones this for each fit. Seeded by the data too, no two fits draw alike.
        state = [self.seed, *np.frombuffer(X.sum(axis=0).tobytes(), "u4")]
        self.rng_ = np.random.default_rng(state)
        self.centre_, self.scale_ = X.mean(axis=0), X.std(axis=0) + 1e-9
        Z = (X - self.centre_) / self.scale_
        regression = BayesianRidge().fit(Z, y)
        self.drawn_ = self.rng_.multivariate_normal(
            regression.coef_, regression.sigma_, check_valid="ignore"
        )
        fitted = Z @ regression.coef_
        order = np.argsort(fitted, kind="stable")
        self.fitted_, self.observed_ = fitted[order], y[order]
        return self

    def predict(self, X: Floats, return_std: bool = True) -> tuple[Floats, Floats]:
        """With a spread of 0, for the imputer then takes the donor's value as it is."""
        wanted = (X - self.centre_) / self.scale_ @ self.drawn_
        size = self.fitted_.size
        width, cases = min(2 * _DONORS, size), np.arange(wanted.size)
        first = (self.fitted_.searchsorted(wanted) - _DONORS).clip(0, size - width)
        near = self.fitted_[first[:, None] + np.arange(width)]
        nearest = np.abs(near - wanted[:, None]).argsort(axis=1)
        chosen = near[
            cases, nearest[cases, self.rng_.integers(min(_DONORS, size), size=cases.size)]
        ]
        # All the cases with that prediction are equally good donors.
        tied = self.fitted_.searchsorted(chosen, "left"), self.fitted_.searchsorted(chosen, "right")
        return self.observed_[self.rng_.integers(*tied)], np.zeros(wanted.size)


def impute(X: Floats, seed: int) -> Floats:
    """One completed copy of X (cases, variables). Each imputed value is an observed one."""
    imputer = IterativeImputer(
        MeanMatching(seed),
        sample_posterior=True,
        max_iter=_ROUNDS,
        skip_complete=True,
        random_state=seed,
    )
    return np.asarray(imputer.fit_transform(X))
