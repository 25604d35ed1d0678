"""IOTA ADNEX (Van Calster et al. 2014), with and without CA 125."""

import math
from typing import NamedTuple

import numpy as np

from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.variables import OVER_10_LOCULES

OUTCOMES = ("benign", "borderline", "stage_1", "stage_2_4", "metastatic")

# Each row is a term; the columns are the log-odds against benign of the other four outcomes.
_WITH_CA125 = (
    (-7.577663, -12.276041, -14.915830, -11.909267),  # intercept
    (0.004506, 0.017260, 0.051239, 0.033601),  # age
    (0.372046, 0.873530, 0.430477, 0.449025),  # log2 lesion
    (6.967853, 9.583053, 10.37696, 6.644939),  # solid share
    (-5.65588, -5.83319, -5.70975, -2.30330),  # solid share squared
    (1.375079, 0.791873, 0.273692, 0.899980),  # more than 10 locules
    (0.604238, 0.400369, 0.389874, 0.215645),  # papillations
    (-2.04157, -1.87763, -2.35516, -2.49845),  # shadows
    (0.971061, 0.452731, 1.348408, 1.636407),  # ascites
    (0.953043, 0.452484, 0.459021, 0.808887),  # oncology centre
    (0.111642, 0.197249, 0.765456, 0.276166),  # log2 CA 125
)
_WITHOUT_CA125 = (
    (-7.412534, -12.201607, -12.826207, -11.424379),
    (0.003489, 0.017607, 0.045172, 0.033407),
    (0.430701, 0.98728, 0.759002, 0.560396),
    (7.117925, 10.07145, 11.83296, 7.264105),
    (-5.74135, -6.17742, -6.64336, -2.77392),
    (1.343699, 0.763081, 0.316444, 0.983394),
    (0.607211, 0.410449, 0.390959, 0.199164),
    (-2.11885, -1.98073, -2.94082, -2.63702),
    (1.167767, 0.77054, 2.691276, 2.185574),
    (0.983227, 0.543677, 0.929483, 0.906249),
)
_COEFFICIENTS = {True: np.array(_WITH_CA125), False: np.array(_WITHOUT_CA125)}
INPUTS = ("age", "lesion_mm", "solid_mm", "papillations", "shadows", "ascites", "oncology_centre")
_USUAL = (("age", 14, 100), ("lesion_mm", 8, 400), ("ca125", 1, 30_000))


class Adnex(NamedTuple):
    risk: float
    """Of malignancy, borderline tumours included."""
    probabilities: tuple[float, ...]
    """In the order of OUTCOMES."""
    with_ca125: bool
    out_of_range: tuple[str, ...]
    """Fields beyond what the model's own calculator accepted."""

    @property
    def log_odds(self) -> float:
        return math.log(self.risk / self.probabilities[0])


def adnex(findings: Findings, *, use_ca125: bool = True) -> Adnex:
    """ADNEX with CA 125, or its separate fit without while the result is pending."""
    values = findings.values
    marker = ("ca125",) if use_ca125 and not findings.is_empty("ca125") else ()
    # A solid tumour's locules are not asked, and a file may say only that there are not over 10.
    uncounted = values.get("lesion_type") == "solid" or OVER_10_LOCULES in values
    locules = () if uncounted and findings.is_empty("locules") else ("locules",)
    age, lesion, solid, papillations, shadows, ascites, centre, *_ = findings.need(
        *INPUTS, *locules, *marker
    )
    share = solid / lesion
    terms = [1.0, age, math.log2(lesion), share, share * share, values.get("locules", 0) > 10]
    terms += (min(papillations, 4), shadows, ascites, centre)
    if marker:
        terms.append(math.log2(values["ca125"]))
    log_odds = np.array(terms, float).dot(_COEFFICIENTS[bool(marker)]).tolist()
    borderline, early, late, metastatic = map(math.exp, log_odds)
    odds = borderline + early + late + metastatic
    total = 1 + odds
    return Adnex(
        odds / total,
        (1 / total, borderline / total, early / total, late / total, metastatic / total),
        bool(marker),
        tuple([name for name, low, high in _USUAL if not low <= values.get(name, low) <= high]),
    )
