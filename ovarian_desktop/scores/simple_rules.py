"""IOTA's Simple Rules (2008)."""

from itertools import compress
from typing import NamedTuple

from ovarian_desktop.exam.findings import Findings

INPUTS = ("lesion_type", "solid_mm", "papillations", "shadows", "colour_score", "ascites")
RESULTS = ("benign", "inconclusive", "malignant")
FEATURES = ("B1", "B2", "B3", "B4", "B5", "M1", "M2", "M3", "M4", "M5")


class SimpleRules(NamedTuple):
    result: str
    """One of RESULTS."""
    features: tuple[str, ...]
    """The FEATURES that are present."""


def simple_rules(findings: Findings) -> SimpleRules:
    kind = findings.values.get("lesion_type")
    # Only B4, M1 and M4 look at the wall, and only B4 and M4 at the size.
    sized = kind in ("multilocular", "multilocular-solid")
    of_type = ("wall", "lesion_mm") if sized else ("wall",) if kind == "solid" else ()
    kind, solid, papillations, shadows, colour, ascites, *_ = findings.need(*INPUTS, *of_type)
    irregular = findings.values.get("wall") == "irregular"
    large = sized and findings.values["lesion_mm"] >= 100
    benign = (
        kind == "unilocular",
        0 < solid < 7,
        shadows,
        kind == "multilocular" and not irregular and not large,
        colour == 1,
    )
    malignant = (
        kind == "solid" and irregular,
        ascites,
        papillations >= 4,
        kind == "multilocular-solid" and irregular and large,
        colour == 4,
    )
    if any(benign) == any(malignant):
        result = "inconclusive"
    else:
        result = "benign" if any(benign) else "malignant"
    return SimpleRules(result, tuple(compress(FEATURES, benign + malignant)))
