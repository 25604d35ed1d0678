"""Fitting the Bayesian LS-SVM of Lu et al. (2003), without importing scipy before it is needed."""

from numpy.typing import ArrayLike

from ovarian_desktop.learning.classifier import LSSVM


def fit_lssvm(
    X: ArrayLike,
    y: ArrayLike,
    kernel: str = "rbf",
    *,
    gamma: float | None = None,
    sigma: float | None = None,
    prune: bool = False,
    posterior: str = "calibrated",
    rising: int | None = None,
    offset: ArrayLike | None = None,
) -> LSSVM:
    """Fit to inputs `X` (cases, inputs), which are standardised here, and boolean outcomes `y`.

    `kernel` is "rbf", K = exp(−d²/σ²), or "linear". `gamma` and `sigma` are inferred by the
    evidence unless given. `prune` drops the easy cases (section 3.2.3). `posterior` is
    "calibrated" or "paper". `rising` is a column with which the probability never falls. With
    `offset`, each case's log-odds by another model, the LS-SVM learns only a correction to them.
    """
    # Imported here because fitting needs scipy, which would slow the start of the exam screen.
    from ovarian_desktop.learning.fitting import FitOptions, fit

    # A single-precision σ would round the whole kernel.
    gamma, sigma = (None if value is None else float(value) for value in (gamma, sigma))
    return fit(X, y, offset, FitOptions(kernel, gamma, sigma, prune, posterior, rising))
