"""Questions that are no field: each ovary's state, the same lesion, and a size's unit."""

from collections.abc import Sequence
from dataclasses import replace

from ovarian_desktop.exam import rules
from ovarian_desktop.exam.declaration import Choice, Field, Kind, Level
from ovarian_desktop.exam.earlier import EarlierLesion
from ovarian_desktop.exam.exam import LESION_ID, parse_texts
from ovarian_desktop.exam.fields import FIELDS, SIDES
from ovarian_desktop.exam.listing import written
from ovarian_desktop.exam.ovaries import lesion_positions
from ovarian_desktop.reports.exam.findings_text import phrase
from ovarian_desktop.ui.exam.boxes import date_text
from ovarian_desktop.ui.session import Session

_FINDING = FIELDS["finding"]
OVARIES = {
    side: replace(
        _FINDING,
        name=f"{side}_ovary",
        label=f"{side.capitalize()} ovary",
        definition="Normal, or else what there is to say of this ovary and its adnexa.",
    )
    for side in SIDES
}
SAME_LESION = Field(
    "same_lesion",
    "The same lesion as",
    Kind.CHOICE,
    Level.LESION,
    "Compares today's size with that scan's. No finding is copied. Enter passes on: it is new.",
    choices=(Choice("", "", "?"),),
)
UNIT = Field(
    "unit",
    "Unit",
    Kind.CHOICE,
    Level.EXAM,
    "The size was typed without a unit, and could be in centimetres.",
    choices=(Choice("", "", "?"),),
)


def same_lesion(session: Session) -> Field | None:
    """Her earlier lesions that the one on show could be: on its side, and not another's."""
    lesions = session.exam.lesions
    side, own = (lesions[session.lesion].get(name) for name in ("side", LESION_ID))
    taken = {each.get(LESION_ID) for each in lesions} - {own}
    possible = [
        scan
        for *_, scan in session.history.values()
        if scan.lesion_id not in taken
        and (scan.lesion_id == own or {side, scan.texts.get("side")} != set(SIDES))
    ]
    possible.sort(key=lambda scan: scan.date, reverse=True)
    choices = tuple(
        Choice(scan.lesion_id, f"{_size(scan)}, {date_text(scan.date)}", key, _described(scan))
        for scan, key in zip(possible, "SABCDEFG", strict=False)
    )
    return replace(SAME_LESION, choices=choices) if choices else None


def earlier_lesions(history: Sequence[Sequence[EarlierLesion]]) -> str:
    """One line on each lesion's last scan."""
    described = (f"{_described(scan)} on {date_text(scan.date)}" for *_, scan in history)
    return f"Earlier: {'; '.join(described)}." if history else ""


def _size(scan: EarlierLesion) -> str:
    size = parse_texts(scan.texts)[0].get("lesion_mm")
    return f"{written(float(size))} mm" if size else "no size"


def _described(scan: EarlierLesion) -> str:
    values = parse_texts(scan.texts)[0]
    side = values["side"] if values.get("side") in SIDES else ""
    return f"{side} {phrase(FIELDS['lesion_type'], values) or 'lesion'}, {_size(scan)}".lstrip()


def awaited(session: Session) -> tuple[str, ...]:
    """Optional questions for want of which O-RADS gives the more cautious reading."""
    advice = session.assessment.advice
    orads = advice[session.lesion].orads
    fields = orads.open_questions if orads else ()
    alone = any(own.orads and own.orads.row == "ascites-alone" for own in advice)
    if alone and "ascites_other_cause" not in session.exam.patient:
        fields += ("ascites_other_cause",)
    return fields


def open_size(session: Session) -> tuple[int, str] | None:
    """The lesion and the field of a size whose unit holds back the advice, or looks like a slip."""
    slips = (
        (position, name)
        for position, findings in enumerate(session.findings)
        for name, doubt in rules.doubts(findings.values).items()
        if doubt.code == "centimetres"
    )
    return min((*session.assessment.unsettled, *slips), default=None)


def unit(session: Session, position: int, name: str) -> Field:
    size, lesions = written(session.findings[position].values[name]), lesion_positions(session.exam)
    which = f" of lesion {lesions.index(position) + 1}" if len(lesions) > 1 else ""
    return replace(
        UNIT,
        label=f"{FIELDS[name].label}{which}: millimetres or centimetres?",
        choices=(Choice("mm", f"{size} mm", "M"), Choice("cm", f"{size} cm", "C")),
    )
