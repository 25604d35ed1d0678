"""O-RADS US v2022 (American College of Radiology): the category, its row and its management."""

import math
from typing import NamedTuple

from ovarian_desktop.exam.findings import Findings, Needs, NotGiven
from ovarian_desktop.exam.rules import SOLID_PART
from ovarian_desktop.scores import orads_typical
from ovarian_desktop.scores.orads_management import (
    BY_CATEGORY,
    MONTHS,
    Management,
    smooth_cyst_follow_up,
)

INPUTS = (
    *("postmenopausal", "finding", "lesion_type", "lesion_mm", "locules", "papillations", "wall"),
    *("content", "shadows", "typical_lesion", "colour_score", "ascites", "metastases"),
    *("age", "late_menopause", "internal_flow", "ascites_other_cause"),
)


class Orads(NamedTuple):
    category: int
    row: str
    """The code of the guideline's row."""
    management: Management | None
    lacks: tuple[str, ...] = ()
    """The answers that the management needs, if it is None. The category stands without them."""
    label: str = ""
    """The typical lesion that the examiner named."""
    objection: str = ""
    """The code of the finding for which the label was set aside."""
    open_questions: tuple[str, ...] = ()
    """Fields on which the label still depends. Meanwhile the more cautious reading is given."""
    months: int | None = None
    """To the next scan, where they are counted from an earlier one."""


class NotApplicable(NotGiven):
    """The argument is "pregnant", or the finding that is no lesion."""


def orads(findings: Findings) -> Orads:
    values = findings.values
    ascites = values.get("ascites") and not values.get("ascites_other_cause")
    spread = "nodules" if values.get("metastases") else "ascites" if ascites else None
    try:
        lesion = _of_lesion(findings)
    except NotGiven as reason:
        if spread:
            return Orads(5, spread, BY_CATEGORY[5])
        unanswered = [name for name in ("ascites", "metastases") if name not in values]
        if isinstance(reason, Needs):
            raise Needs(*reason.args, *unanswered) from None
        raise Needs(*unanswered) if unanswered else reason from None
    if lesion.category == 5:
        return lesion
    if not spread:
        if lesion.category != 0:
            findings.need("ascites", "metastases")
        return lesion
    if spread == "ascites" and lesion.category < 3:
        spread = "ascites-alone"
    return Orads(5, spread, BY_CATEGORY[5], label=lesion.label, objection=lesion.objection)


def _of_lesion(findings: Findings) -> Orads:
    if needs := findings.unreadable("finding", "typical_lesion"):
        raise needs
    if not findings.has_lesion:
        if (finding := findings.values["finding"]) == "none":
            return Orads(1, "no-lesion", BY_CATEGORY[1])
        if finding == "not-assessable":
            return Orads(0, "unassessable", BY_CATEGORY[0])
        raise NotApplicable(finding)
    label = findings.values.get("typical_lesion")
    if label is None:
        return _by_descriptors(findings)
    if objection := orads_typical.objection(label, findings):
        return _by_descriptors(findings)._replace(label=label, objection=objection)
    typical = Orads(*orads_typical.scored(label, findings), label=label)
    if questions := orads_typical.open_questions(label, findings):
        cautious = max(typical, _by_descriptors(findings), key=_caution)
        return cautious._replace(label=label, open_questions=questions)
    return typical


def _caution(score: Orads) -> tuple[int, bool, float]:
    return score.category, bool(score.lacks), -MONTHS.get(score.management, math.inf)


def _by_descriptors(findings: Findings) -> Orads:
    (kind,) = findings.need("lesion_type")
    category, row = _with_solid(findings, kind) if kind in SOLID_PART else _cyst(findings)
    if category == 3 and kind == "solid":
        return Orads(category, row, Management.GYNAECOLOGIST_OR_IMAGING)
    if category != 2:
        return Orads(category, row, BY_CATEGORY[category])
    try:
        return Orads(category, row, smooth_cyst_follow_up(findings))
    except Needs as needs:
        return Orads(category, row, None, needs.fields)


def _cyst(findings: Findings) -> tuple[int, str]:
    """A cyst with no solid part. Here two locules are bilocular, and multilocular is three."""
    need = findings.need
    locules, wall = need("locules", "wall")
    cyst = "unilocular" if locules == 1 else "multilocular" if locules > 2 else "bilocular"
    if wall == "irregular":
        return 3 if locules == 1 else 4, f"{cyst}-irregular"
    (size,) = need("lesion_mm")
    if size >= 100:
        return 3 if locules <= 2 else 4, f"{cyst}-large"
    if locules > 2:
        return (4, f"{cyst}-vascular") if need("colour_score") == [4] else (3, f"{cyst}-small")
    if locules == 1 and size <= 30 and need("content", "postmenopausal") == ["anechoic", False]:
        return 1, "follicle"
    return 2, f"{cyst}-small"


def _with_solid(findings: Findings, kind: str) -> tuple[int, str]:
    need = findings.need
    if kind == "unilocular-solid":
        return (5, "unilocular-papillary") if need("papillations")[0] >= 4 else (4, kind)
    if kind == "multilocular-solid":
        return (5, f"{kind}-vascular") if need("colour_score")[0] >= 3 else (4, kind)
    if need("wall") == ["irregular"]:
        return 5, "solid-irregular"
    (colour,) = need("colour_score")
    if colour in (1, 4):
        return (3, "solid-avascular") if colour == 1 else (5, "solid-vascular")
    return (3, "solid-shadowing") if need("shadows") == [True] else (4, "solid-no-shadowing")
