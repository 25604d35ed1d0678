"""A calibration curve with a confidence band: logistic regression on a spline of the log-odds."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special
from sklearn.linear_model import LogisticRegression

from ovarian_desktop.evaluation.calibration import log_odds_of
from ovarian_desktop.evaluation.cases import Floats, with_risks
from ovarian_desktop.evaluation.intervals import ConfidenceBand, wald_band

_KNOTS = (0.1, 0.5, 0.9)
"""Quantiles of the log-odds, as Harrell advises for a restricted cubic spline of three knots."""
_PRIOR_VARIANCE = 1e4
"""Of each standardised coefficient. It only keeps the fit finite where outcomes separate."""


@dataclass(frozen=True)
class CalibrationCurve:
    predicted: Floats
    """The middle 98% of the risks."""
    observed: ConfidenceBand


def calibration_curve(outcomes: ArrayLike, risks: ArrayLike) -> CalibrationCurve:
    """The band is pointwise, from the covariance of the coefficients. The risks must vary."""
    y, values = with_risks(outcomes, risks)
    log_odds = log_odds_of(values)
    predicted = np.linspace(np.quantile(values, 0.01), np.quantile(values, 0.99), 100)
    knots = np.quantile(log_odds, _KNOTS)
    if np.unique(log_odds).size < 5 or np.diff(knots).min() < 0.01:
        knots = np.empty(0)
    fitted, drawn = _spline(log_odds, knots), _spline(log_odds_of(predicted), knots)
    X, along = (
        np.column_stack([np.ones(len(each)), (each - fitted.mean(axis=0)) / fitted.std(axis=0)])
        for each in (fitted, drawn)
    )
    model = LogisticRegression(
        C=_PRIOR_VARIANCE, fit_intercept=False, solver="newton-cholesky", tol=1e-9
    ).fit(X, y)
    weights = model.predict_proba(X).prod(axis=1)
    covariance = np.linalg.inv(X.T * weights @ X + np.eye(X.shape[1]) / _PRIOR_VARIANCE)
    band = wald_band(along @ model.coef_[0], np.sqrt((along @ covariance * along).sum(axis=1)))
    return CalibrationCurve(
        predicted, ConfidenceBand(*special.expit([band.value, band.low, band.high]))
    )


def _spline(x: Floats, knots: Floats) -> Floats:
    """(cases, terms): x, and with three knots the cubic term that is linear beyond them."""
    if not knots.size:
        return x[:, None]
    a, b, c = knots
    cubes = np.maximum(x[:, None] - knots, 0) ** 3
    return np.column_stack([x, cubes @ (1, -(c - a) / (c - b), (b - a) / (c - b))])
