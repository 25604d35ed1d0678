"""O-RADS's typical benign lesions. A label holds only if the findings bear it out."""

from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.parsing import AsTyped
from ovarian_desktop.exam.rules import SOLID_PART
from ovarian_desktop.scores.orads_management import BY_CATEGORY, Management, typical_follow_up

_OVARIAN = ("haemorrhagic", "dermoid", "endometrioma")


def objection(label: str, findings: Findings) -> str | None:
    """The code of the finding that voids the label, if one does."""
    need = findings.need
    (kind,) = need("lesion_type")
    if kind in SOLID_PART:
        return "solid"
    if label in ("haemorrhagic", "paraovarian") and kind != "unilocular":
        return "not-unilocular"
    if label in ("haemorrhagic", "corpus-luteum") and need("postmenopausal") == [True]:
        return "postmenopausal"
    if label in _OVARIAN:
        locules, colour = need("locules", "colour_score")
        if locules > 3:
            return "locules"
        if isinstance(locules, AsTyped):
            return "locules-unsure"
        if colour > 1:
            return "flow"
    if label in ("endometrioma", "paraovarian") and need("wall") == ["irregular"]:
        return "irregular"
    if label == "paraovarian" and need("content") != ["anechoic"]:
        return "not-simple"
    if label == "corpus-luteum" and need("lesion_mm")[0] > 30:
        return "large"
    return None


def scored(label: str, findings: Findings) -> tuple[int, str, Management]:
    """Category, row and management, for a label that holds."""
    if label == "corpus-luteum":
        return 1, "typical", BY_CATEGORY[1]
    if label not in _OVARIAN:
        return 2, "typical", Management.NO_IMAGING
    if findings.need("lesion_mm")[0] >= 100:
        return 3, "typical-large", BY_CATEGORY[3]
    return 2, "typical-small", typical_follow_up(label, findings)
