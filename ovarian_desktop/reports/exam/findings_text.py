"""An exam's findings as sentences in IOTA terms. What was not answered is never written as no."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ovarian_desktop.exam import rules
from ovarian_desktop.exam.declaration import Field, Kind, Place
from ovarian_desktop.exam.earlier import EarlierLesion
from ovarian_desktop.exam.exam import parse_texts
from ovarian_desktop.exam.fields import FIELDS, PER_LESION, SIDES, fields_at
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.listing import sentence, upper_first, written
from ovarian_desktop.exam.sizes import diameters, mean_diameter, volume_ml
from ovarian_desktop.reports.exam.remarks import millilitres

_SIDES = {"left": "", "right": "", "uncertain": "Side uncertain."}
"""Left and right are in the lesion's heading."""


def phrase(field: Field, values: Mapping[str, Any]) -> str:
    """A field's answer as its declaration words it. Empty if it is unanswered."""
    if (value := values.get(field.name)) is None:
        return ""
    answer = size(value).removesuffix(" mm") if field.diameters else written(value)
    choice = next((each for each in field.choices if each.value == answer), None)
    if choice and choice.phrase is not None:
        return choice.phrase
    if field.kind is Kind.COUNT:
        answer = answer.replace(">", "more than ").replace("-", " to ") if value else "no"
    elif choice:
        answer = choice.label.lower()
    return field.phrase.format(answer) or f"{field.label} {answer} {field.unit}".rstrip()


def history(findings: Findings, own_fields: Sequence[Field] = ()) -> str:
    values = findings.values
    fields = [FIELDS["age"], *fields_at(Place.HISTORY), FIELDS["late_menopause"]]
    markers = [*fields_at(Place.MARKERS), *own_fields]
    unsaid = findings.has_lesion and findings.is_empty("ca125") and "ca125_status" not in values
    stale = () if findings.is_empty("ca125") else ("ca125_status",)
    return _paragraph(
        _sentence(*_phrases(values, fields)),
        _sentence("CA 125 not available" if unsaid else "", *_phrases(values, markers, stale)),
        _gaps(findings, [*fields, *markers]),
    )


def technique(findings: Findings) -> str:
    values = findings.values
    limited = values.get("limitations", "") and sentence(f"Limitations: {values['limitations']}")
    route = _sentence(phrase(FIELDS["route"], values))
    return _paragraph(route, limited, _gaps(findings, fields_at(Place.TECHNIQUE)))


def uterus(findings: Findings) -> str:
    values, fields = findings.values, [FIELDS["uterus"], FIELDS["endometrium_mm"]]
    said = sentence(values.get("uterus", "")), _sentence(phrase(fields[1], values))
    return _paragraph(*said, _gaps(findings, fields)) or "Not described."


def pelvis(findings: Findings, *, sides_known: bool = False) -> str:
    """Where each side has its own passage, "not bilateral" would only repeat them."""
    values = findings.values
    repeats = "bilateral" if sides_known and not values.get("bilateral") else ""
    fields = [field for field in fields_at(Place.PELVIS) if field.name != repeats]
    depth = FIELDS["free_fluid_mm"]
    fluid = "no free fluid" if values.get(depth.name) == 0 else phrase(depth, values)
    fluid += " in the pouch of Douglas" if fluid else ""
    gaps = _gaps(findings, [*fields, depth])
    return _paragraph(_sentence(fluid, *_phrases(values, fields)), gaps) or "Not described."


def size(mm: float) -> str:
    return " × ".join(map(written, diameters(mm))) + " mm"


def lesion_in_brief(values: Mapping[str, Any]) -> str:
    noun = phrase(FIELDS["lesion_type"], values) or "lesion"
    return noun + (f" of {size(values['lesion_mm'])}" if "lesion_mm" in values else "")


def earlier_lesion(earlier: EarlierLesion) -> str:
    values = parse_texts(earlier.texts)[0]
    side = f"{values['side']} " if values.get("side") in SIDES else ""
    return f"the {side}{lesion_in_brief(values)} seen on {earlier.date}"


def lesion(findings: Findings) -> str:
    side = _SIDES.get(findings.values.get("side", ""), "Side not stated.")
    skipped = rules.not_asked(findings.values).keys() - findings.problems.keys()
    # "A unilocular cyst with one locule and no septa" would only bury what was seen.
    values = {
        name: value
        for name, value in findings.values.items()
        if name not in skipped or name == "wall"
    }
    return _paragraph(
        side,
        _structure(values),
        _sentence(*_phrases(values, fields_at(Place.CONTENT))),
        _sentence(*_phrases(values, fields_at(Place.FLOW, Place.INDICES))),
        _sentence(*_phrases(values, fields_at(Place.TYPICAL))),
        _sentence(*_phrases(values, fields_at(Place.OPINION), but=("late_menopause",))),
        _gaps(findings, [FIELDS[name] for name in PER_LESION if name not in skipped]),
    )


def _structure(values: Mapping[str, Any]) -> str:
    noun = lesion_in_brief(values)
    if (mm := values.get("lesion_mm")) and (volume := volume_ml(mm)):
        noun += f" (mean {mean_diameter(mm):.0f} mm, volume {millilitres(volume)})"
    declared = (FIELDS["locules"], *fields_at(Place.TYPE, Place.STRUCTURE))
    fields = {field.name: field for field in declared}
    if values.get("lesion_type") == "solid":
        fields["wall"] = replace(fields["wall"], phrase="{} outer contour")
    return _sentence(noun, *_phrases(values, fields.values(), ("lesion_type", "lesion_mm")))


def _phrases(
    values: Mapping[str, Any], fields: Iterable[Field], but: Sequence[str] = ()
) -> list[str]:
    return [phrase(field, values) for field in fields if field.name not in but]


def _gaps(findings: Findings, fields: Sequence[Field]) -> str:
    wrong = [field.label for field in fields if field.name in findings.problems]
    open_questions = [
        field.label for field in fields if not field.optional and findings.is_empty(field.name)
    ]
    return _paragraph(
        f"Not recorded: {', '.join(open_questions)}." if open_questions else "",
        f"Entered in error and not used: {', '.join(wrong)}." if wrong else "",
    )


def _sentence(*parts: str) -> str:
    text = ", ".join(filter(None, parts))
    return text and f"{upper_first(text)}."


def _paragraph(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
