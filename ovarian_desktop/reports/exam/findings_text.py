"""An exam's findings as sentences in IOTA terms. What was not answered is never written as no."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ovarian_desktop.exam import rules
from ovarian_desktop.exam.declaration import Field
from ovarian_desktop.exam.fields import FIELDS, PER_LESION
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.listing import written

_NO_OR_YES = {
    "postmenopausal": ("premenopausal", "postmenopausal"),
    "pregnant": ("", "pregnant"),
    "history_ovarian_cancer": ("no earlier ovarian cancer", "earlier ovarian cancer"),
    "thick_septa": ("no septum over 3 mm", "septa over 3 mm"),
    "shadows": ("no acoustic shadows", "acoustic shadows"),
    "papillary_flow": ("no flow in a papillation", "flow in a papillation"),
    "bilateral": ("not bilateral", "bilateral lesions"),
    "ascites": ("no ascites", "ascites"),
    "metastases": ("no peritoneal deposits", "peritoneal deposits"),
}
_SIDES = {"left": "", "right": "", "uncertain": "Side uncertain."}
"""Left and right are in the lesion's heading."""
_FLOW = {1: "no", 2: "minimal", 3: "moderate", 4: "very strong"}
_HISTORY = ("age", "postmenopausal", "pregnant", "history_ovarian_cancer", "ca125")
_PELVIS = ("bilateral", "ascites", "metastases")
_OF_LESION = PER_LESION


def history(findings: Findings, own_fields: Sequence[Field] = ()) -> str:
    values = findings.values
    marker = _measured(values, FIELDS["ca125"])
    if findings.is_empty("ca125"):
        marker = "CA 125 not available"
    age = f"age {written(values['age'])}" if "age" in values else ""
    return _paragraph(
        _sentence(age, *_stated(values, *_HISTORY[1:4])),
        _sentence(marker, *(_measured(values, field) for field in own_fields)),
        _gaps(findings, [FIELDS[name] for name in _HISTORY] + list(own_fields)),
    )


def pelvis(findings: Findings) -> str:
    return _paragraph(
        _sentence(*_stated(findings.values, *_PELVIS)),
        _gaps(findings, [FIELDS[name] for name in _PELVIS]),
    )


def lesion(findings: Findings) -> str:
    side = _SIDES.get(findings.values.get("side", ""), "Side not stated.")
    if not findings.has_lesion:
        return _paragraph(side, _sentence(_chosen(findings.values, "finding")))
    skipped = rules.not_asked(findings.values).keys() - findings.problems.keys()
    # "A unilocular cyst with one locule and no septa" would only bury what was seen.
    values = {
        name: value
        for name, value in findings.values.items()
        if name not in skipped or name == "wall"
    }
    typical, impression = _chosen(values, "typical_lesion"), _chosen(values, "impression")
    return _paragraph(
        side,
        _structure(values),
        _sentence(_content(values), *_stated(values, "shadows")),
        _doppler(values),
        typical and f"Typical appearance: {typical}.",
        impression and f"Examiner's impression: {impression}.",
        _gaps(findings, [FIELDS[name] for name in _OF_LESION if name not in skipped]),
    )


def _structure(values: Mapping[str, Any]) -> str:
    kind = values.get("lesion_type")
    noun = "lesion" if kind is None else "solid tumour" if kind == "solid" else f"{kind} cyst"
    parts = [f"{noun} of {written(values['lesion_mm'])} mm" if "lesion_mm" in values else noun]
    if "locules" in values:
        parts.append(_counted(values["locules"], "locule"))
    if "solid_mm" in values:
        parts.append(f"largest solid component {written(values['solid_mm'])} mm")
    if "papillations" in values:
        parts.append(_counted(values["papillations"], "papillary projection"))
    if "wall" in values:
        parts.append(f"{values['wall']} {'outer contour' if kind == 'solid' else 'inner wall'}")
    return _sentence(*parts, *_stated(values, "thick_septa"))


def _content(values: Mapping[str, Any]) -> str:
    content = values.get("content")
    return "" if content is None else "no cyst fluid" if content == "none" else f"{content} content"


def _doppler(values: Mapping[str, Any]) -> str:
    score = values.get("colour_score")
    return _sentence(
        f"colour score {score} ({_FLOW[score]} flow)" if score else "",
        *_stated(values, "papillary_flow"),
        *(_measured(values, FIELDS[name]) for name in rules.DOPPLER_INDICES),
    )


def _gaps(findings: Findings, fields: Sequence[Field]) -> str:
    wrong = [field.label for field in fields if field.name in findings.problems]
    open_questions = [
        field.label for field in fields if not field.optional and findings.is_empty(field.name)
    ]
    return _paragraph(
        f"Not recorded: {', '.join(open_questions)}." if open_questions else "",
        f"Entered in error and not used: {', '.join(wrong)}." if wrong else "",
    )


def _stated(values: Mapping[str, Any], *names: str) -> Iterable[str]:
    return (_NO_OR_YES[name][values[name]] for name in names if name in values)


def _chosen(values: Mapping[str, Any], name: str) -> str:
    labels = (each.label.lower() for each in FIELDS[name].choices if each.value == values.get(name))
    return next(labels, "")


def _measured(values: Mapping[str, Any], field: Field) -> str:
    if (value := values.get(field.name)) is None:
        return ""
    return f"{field.label} {written(value)} {field.unit}".rstrip()


def _counted(count: float, noun: str) -> str:
    words = written(count).replace(">", "more than ").replace("-", " to ") if count else "no"
    return f"{words} {noun}{'' if count == 1 else 's'}"


def _sentence(*parts: str) -> str:
    text = ", ".join(filter(None, parts))
    return text and f"{text[0].upper()}{text[1:]}."


def _paragraph(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
