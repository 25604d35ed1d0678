"""A figure with its 95% confidence interval."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

from ovarian_desktop.evaluation.cases import Floats

Z95 = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class ConfidenceBand:
    """A curve with the interval of each of its points."""

    value: Floats
    low: Floats
    high: Floats


def wald_band(values: Floats, errors: Floats) -> ConfidenceBand:
    return ConfidenceBand(values, values - Z95 * errors, values + Z95 * errors)


def wald(value: float, se: float) -> Estimate:
    """The interval of a normally distributed estimate."""
    return Estimate(float(value), float(value - Z95 * se), float(value + Z95 * se))


def proportion(count: int, total: int) -> Estimate | None:
    """A share of no cases does not exist."""
    return wilson(count, total) if total else None


def wilson(count: int, total: int) -> Estimate:
    """A share with Wilson's interval, which still has a width at 0% and 100%."""
    share = count / total
    centre = (count + Z95**2 / 2) / (total + Z95**2)
    reach = Z95 * sqrt(count * (1 - share) + Z95**2 / 4) / (total + Z95**2)
    low = centre - reach if count else 0.0
    high = centre + reach if count < total else 1.0
    return Estimate(share, low, high)
