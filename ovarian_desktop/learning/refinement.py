"""Newton steps in log γ and log σ on the evidence of the whole kernel.

A small factor leaves out the finest detail, so its optimum is too wide by up to several units of
log evidence. A few steps on the whole kernel recover that for less than a large factor costs.
"""

from dataclasses import dataclass
from math import inf, log
from typing import Any, NamedTuple

import numpy as np

from ovarian_desktop.learning.arrays import Flags, Floats
from ovarian_desktop.learning.cases import WeightedCases
from ovarian_desktop.learning.evidence import GAMMA_RANGE, Evidence, most_parameters
from ovarian_desktop.learning.exact import Dual
from ovarian_desktop.learning.kernels import log_rbf
from ovarian_desktop.learning.width import Width, log_sigma_range

_LONGEST_STEPS = np.array([2.0, 0.4])
_FACTORS_BIAS = np.array([0.36, 0.18])
"""By about this much a factor's best log γ and log σ are too high."""
_MOST_STEPS = 4
"""A summit that is further off comes from nearly equal rows, and predicts worse."""
_NO_GAIN = 0.04
_SAFE_GAIN = 0.35
"""After the first step, a short one that promises less is taken without evaluating it."""

# The steps only choose γ and σ; the model is solved afterwards. So they estimate traces from
# probes, and work in single precision unless γ magnifies rounding much.
_FEWEST_PROBES = 64
_PROBE_ENTRIES = 36_000
_SINGLE_PRECISION_MAGNIFICATION = 3000
_LEAST_LOG_KERNEL = -25
"""Smaller values would lead to subnormal numbers, which are slow."""


@dataclass(frozen=True, eq=False)
class LocalQuadratic:
    """The evidence at `place`, which is (log γ, log σ), and the shape there of −J₂/2."""

    place: Floats
    evidence: Evidence
    gradient: Floats
    information: Floats


class _Optimum(NamedTuple):
    log_evidence: float
    gamma: float
    sigma: float


def refined(cases: WeightedCases, width: Width, *, free_gamma: bool) -> tuple[float, float]:
    """The γ and σ of greatest evidence near a factor's optimum, or near its alternative."""
    free = np.array([free_gamma, True])
    low, high = np.array([np.log(GAMMA_RANGE), log_sigma_range(cases)]).T
    best = _ascend(cases, width, _FACTORS_BIAS, free, (low, high), -inf)
    if width.alternative is not None:
        reach = log(width.alternative.sigma) + 2 * _LONGEST_STEPS[1]
        if log(best.sigma) > reach:
            bounds = low, np.array([high[0], reach])
            other = _ascend(cases, width.alternative, 0, free, bounds, best.log_evidence)
            best = max(best, other)
    return best.gamma if free_gamma else width.evidence.gamma, best.sigma


def _ascend(
    cases: WeightedCases,
    width: Width,
    bias: Floats | float,
    free: Flags,
    bounds: tuple[Floats, Floats],
    to_beat: float,
) -> _Optimum:
    """`bias`, `free` and each of `bounds` are for log γ and log σ."""
    if width.is_exact:
        return _Optimum(width.evidence.log_evidence, width.evidence.gamma, width.sigma)
    probes, tilt, (low, high) = _probes(cases), np.array([0, width.occam_slope]), bounds
    start = np.log([width.evidence.gamma, width.sigma])
    here = local_quadratic(cases, start + np.clip(low - start, -bias, 0) * free, probes)
    information = here.information
    cap = max(most_parameters(cases.count), here.evidence.effective_parameters)
    # With more cases the evidence is nearer to a quadratic.
    safe_gain = _SAFE_GAIN * max(cases.count / 300, 1) ** 0.5
    last_step, last_gain = np.zeros(2), 0.0
    for steps_taken in range(_MOST_STEPS):
        least = np.clip(low - here.place, -_LONGEST_STEPS, 0) * free
        most = np.clip(high - here.place, 0, _LONGEST_STEPS) * free
        step = _bounded_step(here.gradient + tilt, information, least, most)
        gain = step @ (here.gradient + tilt - information @ step / 2)
        if step[1] > 0 and here.evidence.log_evidence + 2 * gain < to_beat:
            break  # This is the slope of the wider summit, which has been climbed.
        is_short = abs(step[1]) < _LONGEST_STEPS[1] / 2
        if gain < (safe_gain if steps_taken and is_short else _NO_GAIN):
            last_step, last_gain = step * is_short, gain * is_short
            break
        for move in (step, 0.3 * step) if gain > safe_gain else (step,):
            trial = local_quadratic(cases, here.place + move, probes)
            rise = trial.evidence.log_evidence - here.evidence.log_evidence
            if rise > 0 and trial.evidence.effective_parameters <= cap:
                break
        else:
            break
        information = _secant(trial.information, move, here.gradient - trial.gradient)
        here = trial
    gamma, sigma = np.exp(here.place + last_step)
    return _Optimum(here.evidence.log_evidence + last_gain, float(gamma), float(sigma))


def local_quadratic(cases: WeightedCases, place: Floats, probes: Floats) -> LocalQuadratic:
    """With A, C and α as in `Dual`, the gradient is (μ αᵀ dA α − tr C dA) / 2.

    The information is the average of the observed and the expected, which needs no trace.
    """
    gamma, sigma = np.exp(place)
    exponents = np.square(cases.inputs).sum(axis=1) / sigma**2
    magnification = gamma * (np.sqrt(cases.weights) * (1 + exponents)).max()
    is_single = probes.shape[1] < len(cases) and magnification < _SINGLE_PRECISION_MAGNIFICATION
    precision: type[Any] = np.float32 if is_single else np.float64
    inputs, probes = cases.inputs.astype(precision), probes.astype(precision)
    change = log_rbf(inputs, inputs, sigma)
    if -4 * exponents.max() < _LEAST_LOG_KERNEL:
        np.maximum(change, _LEAST_LOG_KERNEL, out=change)
    kernel = np.exp(change)
    # dA/dlog σ is −2 times this. The cost ignores A's scale, so dA/dlog γ counts as K.
    change *= kernel
    dual = Dual(cases, gamma, kernel)
    changed = -2 * (change @ np.column_stack([dual.support.astype(precision), probes]))
    fitted = cases.targets - dual.bias - dual.noise * dual.support
    moved = np.column_stack([fitted, changed[:, 0]])
    solved = dual.times_c(np.column_stack([moved.astype(precision), probes]))
    used = len(cases) - float(dual.noise @ np.vecdot(probes, solved[:, 2:]))
    traces = np.array([used - 1, np.vecdot(changed[:, 1:], solved[:, 2:]).sum()])
    evidence = dual.evidence(used)
    mu = evidence.zeta / gamma
    gains = mu * (dual.support @ moved)
    information = mu * (moved.T @ solved[:, :2]) - np.outer(gains, gains) / (cases.count - 1)
    return LocalQuadratic(place, evidence, (gains - traces) / 2, information / 2)


def _probes(cases: WeightedCases) -> Floats:
    """Columns P with tr A ≈ Σ Pᵀ A P: each case has a sign in one. Exact with one case in each."""
    count = min(len(cases), max(_FEWEST_PROBES, _PROBE_ENTRIES // len(cases)))
    # Neighbours, whose products would add the most error, fall in different columns.
    order = np.einsum("ij,ij->i", cases.inputs, cases.inputs).argsort(kind="stable")
    signs = np.random.default_rng(0).choice([-1.0, 1.0], len(cases))
    probes = np.zeros((len(cases), count))
    probes[order, np.arange(len(cases)) % count] = signs
    return probes


def _secant(information: Floats, step: Floats, fall: Floats) -> Floats:
    """The BFGS update, since the information is not the curvature where noise is not Gaussian."""
    expected = information @ step
    if min(fall @ step, expected @ step) <= 0:
        return information
    gained, lost = np.outer(fall, fall) / (fall @ step), np.outer(expected, expected)
    corrected: Floats = information + gained - lost / (expected @ step)
    return corrected


def _bounded_step(gradient: Floats, information: Floats, least: Floats, most: Floats) -> Floats:
    """Newton's step within bounds: σ's along the ridge of best γ, then γ's to suit."""
    (in_gamma, shared), (_, in_sigma) = information + 1e-3 * np.eye(2)
    follows = shared / in_gamma if least[0] < most[0] else 0
    sigma_step = (gradient[1] - follows * gradient[0]) / max(in_sigma - follows * shared, 1e-3)
    sigma_step = np.clip(sigma_step, least[1], most[1])
    gamma_step = np.clip((gradient[0] - shared * sigma_step) / in_gamma, least[0], most[0])
    return np.array([gamma_step, sigma_step])
