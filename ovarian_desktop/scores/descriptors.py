"""IOTA's modified benign descriptors: the first step of the two-step strategy."""

from ovarian_desktop.exam.findings import Findings


def benign_descriptor(findings: Findings) -> str | None:
    """The first of BD1 to BD4 that fits, if any."""
    need = findings.need
    if need("lesion_type") != ["unilocular"] or need("lesion_mm")[0] >= 100:
        return None
    content, wall = need("content", "wall")
    if content == "ground-glass" and need("postmenopausal") == [False]:
        return "BD1"
    if content == "mixed" and need("postmenopausal", "shadows") == [False, True]:
        return "BD2"
    if wall == "smooth":
        return "BD3" if content == "anechoic" else "BD4"
    return None
