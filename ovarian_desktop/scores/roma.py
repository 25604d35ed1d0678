"""The Risk of Ovarian Malignancy Algorithm (Moore et al. 2009). A comparator, never shown."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import filterfalse

from ovarian_desktop.exam.fields import FIELDS
from ovarian_desktop.exam.findings import Findings, Needs

HE4 = "HE4"
CUT_OFFS = (0.131, 0.277)
"""Before and after the menopause, with the assay of the 2009 paper."""
OTHER_CUT_OFFS = (0.114, 0.299)
"""Those in use with some later assays."""

# The intercept, and the weights of ln HE4 and ln CA 125, before and after the menopause.
_COEFFICIENTS = {False: (-12.0, 2.38, 0.0626), True: (-8.09, 1.04, 0.732)}
_HEADER = re.compile(r"(serum)?he4(level)?(pmoll?|pm)?")


def roma(findings: Findings) -> float:
    name = he4_among(findings.values) or HE4
    postmenopausal, he4, ca125 = findings.need("postmenopausal", name, "ca125")
    if he4 <= 0:
        raise Needs(name)
    intercept, of_he4, of_ca125 = _COEFFICIENTS[postmenopausal]
    return 1 / (1 + math.exp(-intercept - of_he4 * math.log(he4) - of_ca125 * math.log(ca125)))


def he4_among(names: Iterable[str]) -> str | None:
    """HE4 is no exam field, but a clinic's own column. It must be in pmol/L."""
    return next(filter(_is_he4, filterfalse(FIELDS.__contains__, names)), None)


@lru_cache(1024)
def _is_he4(name: str) -> bool:
    return bool(_HEADER.fullmatch(re.sub(r"[\W_]", "", name.lower())))
