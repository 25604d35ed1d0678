"""An exam's findings as sentences in IOTA terms. What was not answered is never written as no."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ovarian_desktop.exam import rules
from ovarian_desktop.exam.declaration import Field, Kind, Place
from ovarian_desktop.exam.fields import FIELDS, PER_LESION, fields_at
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.listing import written
from ovarian_desktop.exam.sizes import mean_diameter, volume_ml
from ovarian_desktop.reports.exam.remarks import millilitres

_SIDES = {"left": "", "right": "", "uncertain": "Side uncertain."}
"""Left and right are in the lesion's heading."""


def phrase(field: Field, values: Mapping[str, Any]) -> str:
    """A field's answer as its declaration words it. Empty if it is unanswered."""
    if (value := values.get(field.name)) is None:
        return ""
    answer = written(value)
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
    unsaid = findings.is_empty("ca125") and "ca125_status" not in values
    stale = () if findings.is_empty("ca125") else ("ca125_status",)
    return _paragraph(
        _sentence(*_phrases(values, fields)),
        _sentence("CA 125 not available" if unsaid else "", *_phrases(values, markers, stale)),
        _gaps(findings, [*fields, *markers]),
    )


def pelvis(findings: Findings) -> str:
    fields = fields_at(Place.PELVIS)
    return _paragraph(_sentence(*_phrases(findings.values, fields)), _gaps(findings, fields))


def lesion(findings: Findings) -> str:
    side = _SIDES.get(findings.values.get("side", ""), "Side not stated.")
    if not findings.has_lesion:
        return _paragraph(side, _sentence(phrase(FIELDS["finding"], findings.values)))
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
    noun = phrase(FIELDS["lesion_type"], values) or "lesion"
    size = f" of {written(values['lesion_mm'])} mm" if "lesion_mm" in values else ""
    if size and (volume := volume_ml(values["lesion_mm"])):
        size += f" (mean {mean_diameter(values['lesion_mm']):.0f} mm, {millilitres(volume)})"
    declared = (FIELDS["locules"], *fields_at(Place.TYPE, Place.STRUCTURE))
    fields = {field.name: field for field in declared}
    if values.get("lesion_type") == "solid":
        fields["wall"] = replace(fields["wall"], phrase="{} outer contour")
    return _sentence(noun + size, *_phrases(values, fields.values(), ("lesion_type", "lesion_mm")))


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
    return text and f"{text[0].upper()}{text[1:]}."


def _paragraph(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
