"""One estimate from several imputed data sets, by Rubin's rules."""

from collections.abc import Sequence

import numpy as np
from scipy import special, stats

from ovarian_desktop.evaluation.discrimination import AUC
from ovarian_desktop.evaluation.intervals import Z95, Estimate


def pool(values: Sequence[float], errors: Sequence[float]) -> Estimate:
    """T = Ū + (1 + 1/m) B, with Rubin's degrees of freedom (m − 1) (T / (T − Ū))²."""
    m = len(values)
    between = (1 + 1 / m) * np.var(values, ddof=1)
    total = np.mean(np.square(errors)) + between
    critical = stats.t.ppf(0.975, (m - 1) * (total / between) ** 2) if between > 1e-20 else Z95
    mean, reach = float(np.mean(values)), float(critical * np.sqrt(total))
    return Estimate(mean, mean - reach, mean + reach)


def pool_estimates(estimates: Sequence[Estimate | None]) -> Estimate | None:
    """Of estimates with Wald intervals. None unless every data set gave one."""
    if len(found := list(filter(None, estimates))) < len(estimates):
        return None
    return pool([each.value for each in found], [(e.high - e.low) / (2 * Z95) for e in found])


def pool_aucs(areas: Sequence[AUC | None]) -> Estimate | None:
    """On the logit scale, which keeps the interval between 0 and 1."""
    found = [each for each in areas if each and 0 < each.value < 1]
    if len(found) < len(areas):
        return None
    pooled = pool(
        [special.logit(each.value) for each in found],
        [each.se / (each.value * (1 - each.value)) for each in found],
    )
    return Estimate(*special.expit([pooled.value, pooled.low, pooled.high]).tolist())
