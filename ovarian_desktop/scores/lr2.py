"""IOTA's logistic model LR2 (Timmerman et al. 2005). Not the first paper's own "LR2"."""

import math

from ovarian_desktop.exam.findings import Findings

INPUTS = ("age", "ascites", "papillary_flow", "solid_mm", "wall", "shadows")


def lr2(findings: Findings) -> float:
    """The risk of malignancy."""
    age, ascites, papillary_flow, solid, wall, shadows = findings.need(*INPUTS)
    log_odds = (
        -5.3718
        + 0.0354 * age
        + 1.6159 * ascites
        + 1.1768 * papillary_flow
        + 0.0697 * min(solid, 50)
        + 0.9586 * (wall == "irregular")
        - 2.9486 * shadows
    )
    return 1 / (1 + math.exp(-log_odds))
