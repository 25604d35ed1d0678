"""O-RADS's typical benign lesions. A label holds only if all the findings bear it out."""

from collections.abc import Iterator

from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.parsing import AsTyped
from ovarian_desktop.exam.rules import SOLID_PART
from ovarian_desktop.scores.orads_management import Management, typical_follow_up

_OVARIAN = ("haemorrhagic", "dermoid", "endometrioma")
_CONTENTS = {
    "haemorrhagic": ("haemorrhagic",),
    "dermoid": ("mixed",),
    "endometrioma": ("ground-glass", "low-level"),
    "paraovarian": ("anechoic",),
    "peritoneal-inclusion": ("anechoic", "low-level"),
    "hydrosalpinx": ("anechoic",),
    "corpus-luteum": ("anechoic", "low-level", "haemorrhagic", "mixed", "none"),
}
_LATE_MENOPAUSE_AGE = 55


def objection(label: str, findings: Findings) -> str | None:
    """The code of the first finding that voids the label, if one does."""
    return next(_objections(label, findings), None)


def _objections(label: str, findings: Findings) -> Iterator[str]:
    need = findings.need
    (kind,) = need("lesion_type")
    if label == "corpus-luteum":
        yield from _against_corpus_luteum(kind, findings)
    elif kind in SOLID_PART:
        yield "solid"
    if label in ("haemorrhagic", "paraovarian") and kind != "unilocular":
        yield "not-unilocular"
    if label == "haemorrhagic" and need("postmenopausal") == [True] and _is_late(findings):
        yield "late-menopause"
    if label in _OVARIAN and need("locules")[0] > 3:
        yield "locules"
    if findings.values.get("internal_flow"):
        yield "flow"
    # A dermoid's shadowing plug may stand in fluid of any kind.
    if need("content")[0] not in _CONTENTS[label] and (
        label != "dermoid" or need("shadows") == [False]
    ):
        yield "content"
    # A tube's folds make its wall uneven, but a septated one is no longer typical.
    smooth = label in ("endometrioma", "paraovarian", "peritoneal-inclusion")
    if (smooth or (label, kind) == ("hydrosalpinx", "multilocular")) and need("wall") != ["smooth"]:
        yield "irregular"
    if label in ("hydrosalpinx", "peritoneal-inclusion") and need("colour_score")[0] >= 3:
        yield "vascular"


def _against_corpus_luteum(kind: str, findings: Findings) -> Iterator[str]:
    need = findings.need
    if need("postmenopausal") == [True]:
        yield "postmenopausal"
    if kind not in ("unilocular", "solid"):
        yield "solid" if kind in SOLID_PART else "not-unilocular"
    # ACR says "usually" up to 30 mm. One that looks solid is given no such margin.
    if need("lesion_mm")[0] > (30 if kind == "solid" else 40):
        yield "large"
    if kind == "solid" and need("wall", "papillations", "shadows") != ["smooth", 0, False]:
        yield "solid-atypical"


def _is_late(findings: Findings) -> bool:
    late = findings.values.get("late_menopause")
    return bool(findings.need("age")[0] >= _LATE_MENOPAUSE_AGE if late is None else late)


def open_questions(label: str, findings: Findings) -> tuple[str, ...]:
    """The fields whose answers could still void a label to which nothing objects."""
    values, fields = findings.values, []
    if label in _OVARIAN and isinstance(values["locules"], AsTyped):
        fields.append("locules")
    has_contents = label in _OVARIAN or values["lesion_type"] == "solid"
    if has_contents and "internal_flow" not in values and findings.need("colour_score") != [1]:
        fields.append("internal_flow")
    return tuple(fields)


def scored(label: str, findings: Findings) -> tuple[int, str, Management]:
    """Category, row and management, for a label that holds."""
    if label == "corpus-luteum":
        return 1, "typical", Management.NONE
    if label not in _OVARIAN:
        return 2, "typical", Management.NO_IMAGING
    if findings.need("lesion_mm")[0] >= 100:
        return 3, "typical-large", Management.GYNAECOLOGIST
    return 2, "typical-small", typical_follow_up(label, findings)
