"""O-RADS US v2022 (American College of Radiology): the category, its row and its management."""

from typing import NamedTuple

from ovarian_desktop.exam.findings import Findings, Needs
from ovarian_desktop.exam.rules import SOLID_PART
from ovarian_desktop.scores import orads_typical
from ovarian_desktop.scores.orads_management import BY_CATEGORY, REVIEW, smooth_cyst_follow_up

GUIDELINE = "O-RADS US v2022"
INPUTS = (
    *("postmenopausal", "finding", "lesion_type", "lesion_mm", "locules", "papillations", "wall"),
    *("content", "shadows", "typical_lesion", "colour_score", "ascites", "metastases"),
)


class Orads(NamedTuple):
    category: int
    row: str
    management: str
    notes: tuple[str, ...] = ()


def orads(findings: Findings) -> Orads:
    values = findings.values
    spread = values.get("ascites") or values.get("metastases")
    try:
        lesion = _of_lesion(findings)
    except Needs as needs:
        if not spread:
            unanswered = (name for name in ("ascites", "metastases") if name not in values)
            raise Needs(*needs.fields, *unanswered) from None
        raise
    if lesion.category == 5:
        return lesion
    if not spread:
        if lesion.category != 0:
            findings.need("ascites", "metastases")
        return lesion
    if values.get("metastases"):
        return Orads(5, "peritoneal nodules", BY_CATEGORY[5], lesion.notes)
    # The sources differ on ascites beside a benign-looking lesion. It is never a quiet 2.
    row = "ascites" if lesion.category >= 3 else "ascites, unless the ascites has another cause"
    return Orads(5, row, BY_CATEGORY[5], lesion.notes)


def _of_lesion(findings: Findings) -> Orads:
    if needs := findings.unreadable("finding", "typical_lesion"):
        raise needs
    if not findings.has_lesion:
        if findings.values["finding"] == "none":
            return Orads(1, "no lesion", BY_CATEGORY[1])
        return Orads(0, "cannot be assessed", BY_CATEGORY[0])
    label = findings.values.get("typical_lesion")
    if label is None:
        return _by_descriptors(findings)
    objection = orads_typical.objection(label, findings)
    if objection is None:
        return Orads(*orads_typical.scored(label, findings))
    scored = _by_descriptors(findings)
    note = f"The O-RADS label “{orads_typical.NAMES[label]}” is set aside: {objection}."
    if label == "haemorrhagic" and findings.values.get("postmenopausal"):
        management = REVIEW if scored.category <= 2 else scored.management
        return scored._replace(management=management, notes=(note, f"{REVIEW}."))
    return scored._replace(notes=(note,))


def _by_descriptors(findings: Findings) -> Orads:
    (kind,) = findings.need("lesion_type")
    category, row = _with_solid(findings, kind) if kind in SOLID_PART else _cyst(findings)
    management = smooth_cyst_follow_up(findings) if category == 2 else BY_CATEGORY[category]
    if category == 3 and kind == "solid":
        management += "; a specialist scan or MRI is an option"
    return Orads(category, row, management)


def _cyst(findings: Findings) -> tuple[int, str]:
    """A cyst with no solid part. Here two locules are bilocular, and multilocular is three."""
    need = findings.need
    locules, wall = need("locules", "wall")
    cyst = "unilocular cyst" if locules == 1 else "bilocular cyst"
    if locules > 2:
        cyst = "multilocular cyst"
    if wall == "irregular":
        return 3 if locules == 1 else 4, f"irregular {cyst}"
    (size,) = need("lesion_mm")
    if size >= 100:
        return 3 if locules <= 2 else 4, f"smooth {cyst}, 100 mm or more"
    if locules > 2:
        if need("colour_score") == [4]:
            return 4, f"smooth {cyst}, colour score 4"
        return 3, f"smooth {cyst} under 100 mm, colour score 1–3"
    if locules == 1 and size <= 30 and need("content", "postmenopausal") == ["anechoic", False]:
        return 1, "follicle: simple cyst up to 30 mm before the menopause"
    return 2, f"smooth {cyst} under 100 mm"


def _with_solid(findings: Findings, kind: str) -> tuple[int, str]:
    need = findings.need
    if kind == "unilocular-solid":
        if need("papillations")[0] >= 4:
            return 5, "unilocular cyst with four or more papillations"
        return 4, "unilocular cyst with a solid part, up to three papillations"
    if kind == "multilocular-solid":
        if need("colour_score")[0] >= 3:
            return 5, "bi- or multilocular cyst with a solid part, colour score 3–4"
        return 4, "bi- or multilocular cyst with a solid part, colour score 1–2"
    if need("wall") == ["irregular"]:
        return 5, "solid with an irregular contour"
    (colour,) = need("colour_score")
    if colour in (1, 4):
        return 3 if colour == 1 else 5, f"smooth solid, colour score {colour}"
    if need("shadows") == [True]:
        return 3, "smooth solid with shadowing, colour score 2–3"
    return 4, "smooth solid without shadowing, colour score 2–3"
