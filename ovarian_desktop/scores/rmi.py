"""The Risk of Malignancy Index, versions I to IV. An index, not a probability."""

from typing import NamedTuple

from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.rules import MANY_LOCULES, SOLID_PART

# By version: U for no feature, for one and for more, and M after the menopause.
_FACTORS = {1: ((0, 1, 3), 3), 2: ((1, 1, 4), 4), 3: ((1, 1, 3), 3), 4: ((1, 1, 4), 4)}
_COMMON = ("lesion_type", "bilateral", "ascites", "metastases", "postmenopausal", "ca125")
INPUTS = {1: _COMMON, 2: _COMMON, 3: _COMMON, 4: (*_COMMON, "lesion_mm")}


class Rmi(NamedTuple):
    """U × M × CA 125 × S, where only version IV has a size factor S."""

    present: tuple[bool, ...]
    """Multilocular, solid areas, bilateral, ascites and deposits."""
    ultrasound: int
    menopause: int
    ca125: float
    size: int | None
    value: float


def rmi(findings: Findings, version: int = 1) -> Rmi:
    kind, bilateral, ascites, deposits, after, ca125, *mm = findings.need(*INPUTS[version])
    present = (kind in MANY_LOCULES, kind in SOLID_PART, bilateral, ascites, deposits)
    by_count, postmenopausal = _FACTORS[version]
    count = sum(present)
    ultrasound, menopause = by_count[2 if count > 2 else count], postmenopausal if after else 1
    size = (2 if mm[0] >= 70 else 1) if mm else None
    value = ultrasound * menopause * (size or 1) * ca125
    return Rmi(present, ultrasound, menopause, ca125, size, value)
