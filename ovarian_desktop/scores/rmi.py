"""The Risk of Malignancy Index, versions I to IV. An index, not a probability."""

from typing import NamedTuple

from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.rules import MANY_LOCULES, SOLID_PART


class _Version(NamedTuple):
    name: str
    ultrasound: tuple[int, int, int]
    """U for no feature, one, and more."""
    postmenopausal: int
    cut_off: int


VERSIONS = {
    1: _Version("RMI I", (0, 1, 3), 3, 200),
    2: _Version("RMI II", (1, 1, 4), 4, 200),
    3: _Version("RMI III", (1, 1, 3), 3, 200),
    4: _Version("RMI IV", (1, 1, 4), 4, 450),
}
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
    _, by_count, postmenopausal, _ = VERSIONS[version]
    count = sum(present)
    ultrasound, menopause = by_count[2 if count > 2 else count], postmenopausal if after else 1
    size = (2 if mm[0] >= 70 else 1) if mm else None
    value = ultrasound * menopause * (size or 1) * ca125
    return Rmi(present, ultrasound, menopause, ca125, size, value)
