"""An LS-SVM restated so that it holds no training row, nor a matrix from which one can be solved.

An RBF's centres are training rows. Either kernel's variance holds the rows' exact sums of
products, and two exact means that differ by one case give that case. So an RBF is fitted again,
to its own outputs, on made-up landmarks, and every summary of the inputs is rounded. This is no
formal guarantee of privacy. Training side: imports scipy.
"""

from dataclasses import replace

import numpy as np

from ovarian_desktop.learning.arrays import Floats, Standardiser, in_blocks
from ovarian_desktop.learning.cases import WeightedCases
from ovarian_desktop.learning.classifier import LSSVM
from ovarian_desktop.learning.factor import rbf_factor
from ovarian_desktop.learning.latent import Latent, Variance
from ovarian_desktop.learning.link import CalibratedPosterior
from ovarian_desktop.learning.paper_posterior import PaperPosterior, fit_paper_posterior
from ovarian_desktop.learning.solving import latent_on_factor, solve_on_factor
from ovarian_desktop.learning.surrogates import coarse_correlations, rounded, surrogates
from ovarian_desktop.learning.threads import one_thread

Posterior = CalibratedPosterior | PaperPosterior

_LANDMARKS = (128, 256, 512, 1024)
"""Tried in turn, until the outputs are within `_TOLERANCE` of their standard deviation."""
_TOLERANCE = 0.03
_VALUES_PER_LANDMARK = 4
"""So that the weights are far fewer than the values of the support vectors behind them."""
_FEWEST_LANDMARKS = 24
_MOST_ROWS = 3000
_SURROGATE_WEIGHT = 0.1
_STRETCHES = (0.7, 0.8, 0.9, 1, 1, 1, 1, 1.5, 2)
"""Real rows crowd the centre and reach further out than normal ones, so the copy must too."""
_CLOSENESS = 100
"""The copy's γ over the model's: its targets are free of noise."""
_VARIANCE_LANDMARKS = 96
_VARIANCE_CASES = 384


def row_free(model: LSSVM, X: Floats | None = None) -> LSSVM:
    """`X` is the training inputs. Without them an RBF's own centres stand in."""
    old = model.standardiser
    gain = _two_digits(old.gain)
    mean = np.divide(rounded(old.mean * gain), gain, out=np.zeros_like(gain), where=gain > 0)
    # A row that is z under the old standardiser is z * scale + shift under the new.
    scale = np.divide(gain, old.gain, out=np.ones_like(gain), where=gain > 0)
    shift = (old.mean - mean) * gain
    if model.sigma is None:
        weights = model.function.weights / scale
        bias = float(model.function.bias - weights @ shift)
        function, posterior = Latent(model.function.basis, weights, bias), _linear_posterior(model)
    else:
        Z = model.function.basis.centres if X is None else old(X)
        Z = _at_most(Z[np.lexsort(Z.T)], _MOST_ROWS)
        with one_thread():
            function = _rbf_copy(model, model.sigma, Z, scale, shift)
            posterior = _rbf_posterior(model, model.sigma, Z, function)
    if rising := model.rising:
        low, high = rounded(rising.grid[[0, -1]], 0.25)
        rising = replace(rising, grid=np.linspace(low, high, len(rising.grid)))
    return replace(
        model,
        standardiser=Standardiser(mean, gain),
        function=function,
        rising=rising,
        probabilities=posterior,
        is_row_free=True,
    )


def _linear_posterior(model: LSSVM) -> Posterior:
    """var f(z) = (z − centre)ᵀ precision⁻¹ (z − centre) + least, with each of the three rounded."""
    posterior = model.probabilities
    exact = posterior.latent_variance
    precision = (exact.root / exact.scales) @ exact.root.T
    centre = -precision @ exact.linear / 2
    least = _two_digits(exact(centre[None])).item()
    values, vectors = coarse_correlations(precision, model.support_vectors)
    root = vectors / _two_digits(np.sqrt(precision.diagonal()))[:, None]
    turned = rounded(centre) @ root
    variance = Variance(
        root, 1 / values, -2 * root @ (turned / values), float(least + turned**2 @ (1 / values))
    )
    if isinstance(posterior, CalibratedPosterior):
        return replace(posterior, latent_variance=variance)
    positive, negative = (
        replace(group, mean_terms=rounded(group.mean_terms))
        for group in (posterior.positive, posterior.negative)
    )
    return PaperPosterior(posterior.basis, variance, positive, negative)


def _rbf_copy(model: LSSVM, sigma: float, Z: Floats, scale: Floats, shift: Floats) -> Latent:
    """Ridge regression on the model's outputs at the rows, and at surrogates around them."""
    used = model.standardiser.gain > 0
    most = max(model.support_vectors * int(used.sum()) // _VALUES_PER_LANDMARK, _FEWEST_LANDMARKS)
    for count in sorted({min(count, most) for count in _LANDMARKS}):
        draws = surrogates(Z, 4 * count) * used
        draws *= np.resize(_STRETCHES, len(draws))[:, None]
        landmarks, points = draws[:count], np.vstack([Z, draws[count:]])
        weights = np.where(np.arange(len(points)) < len(Z), 1, _SURROGATE_WEIGHT)
        cases = WeightedCases(points * scale + shift, in_blocks(model.function, points), weights)
        copy = latent_on_factor(
            cases, rbf_factor(landmarks, sigma), _CLOSENESS * max(model.gamma, 1)
        )
        outputs = cases.targets[: len(Z)]
        if (in_blocks(copy, Z * scale + shift) - outputs).std() <= _TOLERANCE * outputs.std():
            break
    return copy


def _rbf_posterior(model: LSSVM, sigma: float, Z: Floats, function: Latent) -> Posterior:
    """With the variance that as many surrogate cases would leave, scaled to the model's own."""
    posterior, centres = model.probabilities, model.function.basis.centres
    # A pruned model was fitted to the cases near its boundary alone, and those are its centres.
    fitted = centres if len(centres) == model.support_vectors else Z
    draws = surrogates(fitted, _VARIANCE_CASES) * (model.standardiser.gain > 0)
    factor, outputs = rbf_factor(draws[:_VARIANCE_LANDMARKS], sigma), function(draws)
    positives = np.clip(model.prevalence * len(draws), 2, len(draws) - 2)
    y = np.argsort(-outputs).argsort() < positives
    # A hybrid's cases weigh p (1 − p), which is about a tenth.
    weight = model.support_vectors / len(draws) * (0.1 if model.takes_offset else 1)
    cases = WeightedCases(draws, np.where(y, 1.0, -1.0), np.full(len(y), weight))
    solution = solve_on_factor(cases, factor, model.gamma)

    sample, found = _at_most(Z, 128), solution.variance
    ratios = posterior.latent_variance(posterior.basis(sample)) / found(factor.basis(sample))
    # Above the median, since too wide an interval is the safer error.
    ratio = max(_two_digits(np.quantile(ratios, [0.75])).item(), 1e-12)
    variance = Variance(
        found.root, ratio * found.scales, ratio * found.linear, ratio * found.constant
    )
    if isinstance(posterior, CalibratedPosterior):
        return replace(posterior, basis=factor.basis, latent_variance=variance)
    evidence = replace(solution.evidence, misfit=ratio * solution.evidence.misfit)
    new = fit_paper_posterior(
        replace(solution, variance=variance, evidence=evidence), draws, y, outputs
    )
    positive, negative = (
        replace(group, centre=own.centre, noise=own.noise)
        for group, own in ((new.positive, posterior.positive), (new.negative, posterior.negative))
    )
    return replace(new, positive=positive, negative=negative)


def _at_most(rows: Floats, count: int) -> Floats:
    return rows[:: -(-len(rows) // count)]


def _two_digits(values: Floats) -> Floats:
    return np.array([float(f"{value:.2g}") for value in values])
