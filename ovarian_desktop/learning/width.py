"""Level 3: the RBF's width σ, searched on a Nyström factor unless the cases are few."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial
from math import exp, log, sqrt

import numpy as np

from ovarian_desktop.learning.cases import WeightedCases
from ovarian_desktop.learning.evidence import Evidence
from ovarian_desktop.learning.factor import landmarks, rbf_factor
from ovarian_desktop.learning.spectrum import Moments, Spectrum

WIDTH_RANGE = (0.1, 40.0)
"""σ over the root of the number of inputs. At the upper bound a linear kernel is enough."""

_WHOLE_KERNEL_CASES = 150
"""Up to here the search is fastest on the whole kernel, and needs no refinement."""

_SCAN = (0.5, 1.4, 4.0, 12.0)
_STEP = 0.4
_ALTERNATIVE_MARGIN = 8
_SHARP = 2.0
_CLOSE_ENOUGH = 0.03
_SHORTEST_STEP = 0.06
_LITTLE_HIDDEN = 0.03
"""γ times the trace that a factor leaves out. It bounds what the log determinant lacks."""
_FEWEST_LANDMARKS = 64
_MOST_LANDMARKS = 224


@dataclass(frozen=True)
class Width:
    sigma: float
    evidence: Evidence
    occam_slope: float
    """The slope in log σ of what the Occam factor adds to the log evidence."""
    is_exact: bool
    """The kernel was whole, or so smooth that its factor hid next to nothing."""
    alternative: "Width | None" = None
    """A much narrower σ that came close, and on the whole kernel may be a higher maximum."""


def spectra(cases: WeightedCases, count: int) -> Callable[[float], Spectrum]:
    """The spectrum for any σ: of a factor on `count` landmarks, or of a small kernel whole."""
    if len(cases) <= _WHOLE_KERNEL_CASES:
        return partial(Spectrum.of_kernel, cases)
    centres = landmarks(cases.inputs, count)
    return lambda sigma: Spectrum.of_factor(Moments.of(rbf_factor(centres, sigma), cases))


def best_width(
    cases: WeightedCases,
    gamma: float | None = None,
    start: float | None = None,
    *,
    grow: bool = False,
) -> Width:
    """The σ of greatest evidence: near `start`, or else after a scan of the whole range.

    A small factor favours a wide σ. Where no exact fit follows to correct that, `grow` searches
    again on a larger one if the model found needs it.
    """
    count = landmarks_for(cases.inputs.shape[1])
    starts = [_unit(cases) * width for width in _SCAN] if start is None else [start]
    best = _search(cases, count, gamma, starts)
    needed = min(int(5 * best.evidence.effective_parameters), _MOST_LANDMARKS)
    return _search(cases, needed, gamma, [0.7 * best.sigma]) if grow and needed > count else best


def landmarks_for(inputs: int) -> int:
    """A size of factor with room for the linear terms and the main curved ones."""
    return max(_FEWEST_LANDMARKS, min(6 * inputs, _MOST_LANDMARKS))


def log_sigma_range(cases: WeightedCases) -> tuple[float, float]:
    unit = _unit(cases)
    return log(WIDTH_RANGE[0] * unit), log(WIDTH_RANGE[1] * unit)


def _unit(cases: WeightedCases) -> float:
    return sqrt(max(cases.inputs.any(axis=0).sum(), 1))


def _search(cases: WeightedCases, count: int, gamma: float | None, starts: list[float]) -> Width:
    spectrum_at = spectra(cases, count)
    tried: dict[float, Evidence] = {}
    is_exact: dict[float, bool] = {}

    @cache
    def height(log_sigma: float) -> float:
        spectrum = spectrum_at(exp(log_sigma))
        tried[log_sigma] = spectrum.evidence(gamma)
        is_exact[log_sigma] = tried[log_sigma].gamma * spectrum.hidden < _LITTLE_HIDDEN
        # With many cases it is the evidence per case that bears on predictions.
        return tried[log_sigma].log_evidence / max(cases.count / 300, 1)

    def width(at: float, alternative: Width | None = None) -> Width:
        beside = min(set(tried) - {at}, key=lambda log_sigma: abs(log_sigma - at + _STEP))
        slope = (tried[at].log_occam - tried[beside].log_occam) / (at - beside)
        return Width(exp(at), tried[at], slope, is_exact[at], alternative)

    maximum = maximise(height, map(log, starts), log_sigma_range(cases))
    second, first = sorted(each.log_evidence for each in tried.values())[-2:]
    if is_exact[maximum] and first - second > _SHARP:
        # No refinement will follow, and a parabola through distant points misses a sharp summit.
        around = (maximum - _STEP / 3, maximum, maximum + _STEP / 3)
        maximum = maximise(height, around, log_sigma_range(cases))
    least = tried[maximum].log_evidence - _ALTERNATIVE_MARGIN
    alternatives = [
        at
        for at, evidence in tried.items()
        if at < min(maximum - 2 * _STEP, log(2 * _unit(cases))) and evidence.log_evidence > least
    ]
    return width(maximum, width(max(alternatives)) if alternatives else None)


def maximise(
    height: Callable[[float], float], starts: Iterable[float], bounds: tuple[float, float]
) -> float:
    """The highest point near the best of `starts`, by parabolas, in as few calls as will do.

    It stops on the height left to gain. The usual optimisers stop on the distance left to go,
    and so spend most calls on the plateau that the evidence reaches as σ grows.
    """
    low, high = bounds
    heights = {x: height(x) for x in {min(max(start, low), high) for start in starts}}
    while True:
        xs = sorted(heights)
        best = max(xs, key=heights.__getitem__)
        place = xs.index(best)
        if best == xs[-1] < high:
            trial = min(best + (1.5 * (best - xs[-2]) if place else _STEP), high)
        elif best == xs[0] > low:
            trial = max(best - max(min(xs[1:], default=best) - best, _STEP), low)
        else:
            near = xs[max(place - 1, 0) : place + 2]
            inner = _next_inside(near, [heights[x] for x in near])
            if inner is None:
                return best
            trial = inner
        heights[trial] = height(trial)


def _next_inside(xs: list[float], heights: list[float]) -> float | None:
    """Where to look between a maximum's neighbours (one, at a bound), unless little is left."""
    gaps = np.diff(xs)
    if max(heights) - min(heights) < _CLOSE_ENOUGH or gaps.max() < 2 * _SHORTEST_STEP:
        return None
    if len(xs) == 2:
        return (xs[0] + xs[1]) / 2 if gaps[0] > _STEP else None
    left, right = np.diff(heights) / gaps
    curvature = (left - right) / gaps.sum()
    step = (left / curvature - gaps[0]) / 2
    if curvature * step**2 > _CLOSE_ENOUGH and abs(step) > _SHORTEST_STEP:
        return float(xs[1] + step)
    # A parabola through distant points says little about the maximum: cut into the wider side.
    wider = gaps[1] if gaps[1] > gaps[0] else -gaps[0]
    return float(xs[1] + 0.38 * wider) if abs(wider) > 1.5 * _STEP else None
