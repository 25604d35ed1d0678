"""The rules between fields: what contradicts, what is settled, and what deserves a second look."""

import datetime
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import Any, Literal, NamedTuple

from ovarian_desktop.exam.declaration import Level
from ovarian_desktop.exam.fields import FIELDS
from ovarian_desktop.exam.parsing import Bare

Answers = Mapping[str, Any]

ONE_LOCULE = ("unilocular", "unilocular-solid")
MANY_LOCULES = ("multilocular", "multilocular-solid")
NO_SOLID_PART = ("unilocular", "multilocular")
SOLID_PART = ("unilocular-solid", "multilocular-solid", "solid")
DOPPLER_INDICES = ("pi", "ri", "psv", "tamx")
NO_MASS = ("none", "not-seen", "removed")
"""The findings which say that a side has no lesion."""

_WITHOUT_FLOW_INSIDE = ("haemorrhagic", "dermoid", "endometrioma", "corpus-luteum")
_OF_A_MASS = ("lesion_type", "lesion_mm", "solid_mm", "papillations", "typical_lesion")

_DESCRIPTION = tuple(name for name, field in FIELDS.items() if field.level is Level.LESION)


class NotAsked(Enum):
    """Why a question is settled, or cannot apply."""

    NO_LESION = auto()
    ONE_LOCULE = auto()
    NO_SEPTUM = auto()
    TYPE_HAS_NO_SOLID_PART = auto()
    TYPE_HAS_NO_PAPILLATION = auto()
    NO_PAPILLATION = auto()
    NO_FLOW = auto()
    NO_FLOW_TO_MEASURE = auto()
    PAPILLATION_IN_CYST = auto()
    SOLID_TUMOUR = auto()
    BOTH_SIDES = auto()
    ONE_SIDE_CLEAR = auto()
    BIRTH_DATE = auto()
    POSTMENOPAUSAL = auto()
    NO_ASCITES = auto()
    CA125_GIVEN = auto()
    NO_LABEL_NEEDS_IT = auto()
    NO_OWN_PLAN = auto()


class Doubt(NamedTuple):
    """An answer that is possible but more often a slip."""

    code: Literal["centimetres", "early-menopause", "late-menopause", "pregnancy", "solid-part"]
    about: float | str = ""
    """The size, the age or the label that raises it."""


def age_on(day: datetime.date, birth: datetime.date) -> int:
    return day.year - birth.year - ((day.month, day.day) < (birth.month, birth.day))


def contradictions(answers: Answers) -> Iterator[tuple[tuple[str, ...], str]]:
    """Fields that cannot all be right, each with the reason."""
    get = answers.get
    kind, locules, solid = get("lesion_type"), get("locules"), get("solid_mm")
    if kind in ONE_LOCULE and locules not in (None, 1):
        yield ("locules", "lesion_type"), f"a {kind} cyst has one locule"
    if kind in MANY_LOCULES and locules is not None and locules < 2:
        yield ("locules", "lesion_type"), f"a {kind} cyst has two or more locules"
    if kind in NO_SOLID_PART:
        if solid:
            yield ("solid_mm", "lesion_type"), f"a {kind} cyst has no solid part"
        if get("papillations"):
            yield ("papillations", "lesion_type"), f"a {kind} cyst has no papillation"
    if kind in SOLID_PART and solid == 0:
        yield ("solid_mm", "lesion_type"), f"a {kind} lesion has a solid part above 0 mm"
    if solid and solid > get("lesion_mm", solid):
        yield ("solid_mm", "lesion_mm"), "the solid part is larger than the lesion"
    if get("papillary_flow"):
        if kind in NO_SOLID_PART:
            yield ("papillary_flow", "lesion_type"), f"a {kind} cyst has no papillation"
        elif get("papillations") == 0:
            yield ("papillary_flow", "papillations"), "flow in a papillation needs a papillation"
        if get("colour_score") == 1:
            yield ("papillary_flow", "colour_score"), "colour score 1 means that there is no flow"
    if (tamx := get("tamx")) and tamx > get("psv", tamx):
        yield ("tamx", "psv"), "TAMX cannot be above PSV"
    if get("finding") in NO_MASS and (described := next(filter(get, _OF_A_MASS), None)):
        yield ("finding", described), "a lesion is described, but the finding is no lesion"
    if get("internal_flow") and get("colour_score") == 1:
        yield ("internal_flow", "colour_score"), "colour score 1 means that there is no flow"
    if day := get("exam_date"):
        if birth := get("birth_date"):
            if not FIELDS["age"].allows(age := age_on(day, birth)):
                yield ("birth_date",), f"she would be {age} on the day of the scan"
            elif abs(get("age", age) - age) > 1:
                yield ("birth_date", "age"), f"by her date of birth she is {age}"
        if "earlier_date" in answers and answers["earlier_date"] >= day:
            yield ("earlier_date",), "it is not before this exam"
    if own := get("own_action"):
        if own == "rescan" and not get("own_rescan_months"):
            yield ("own_rescan_months",), "a rescan needs its interval"
        if not get("own_plan_reason"):
            yield ("own_plan_reason",), "a plan of your own needs a reason"


def _settled(answers: Answers) -> Iterator[tuple[str, Any, NotAsked]]:
    """Fields whose value follows from other answers: name, value and reason."""
    if "birth_date" in answers and "exam_date" in answers:
        yield "age", float(age_on(answers["exam_date"], answers["birth_date"])), NotAsked.BIRTH_DATE
    if answers.get("typical_lesion") in _WITHOUT_FLOW_INSIDE and answers.get("colour_score") == 1:
        yield "internal_flow", False, NotAsked.NO_FLOW
    kind = answers.get("lesion_type")
    if kind in ONE_LOCULE:
        yield "locules", 1, NotAsked.ONE_LOCULE
        yield "thick_septa", False, NotAsked.NO_SEPTUM
    if kind in NO_SOLID_PART:
        yield "solid_mm", 0.0, NotAsked.TYPE_HAS_NO_SOLID_PART
        yield "papillations", 0, NotAsked.TYPE_HAS_NO_PAPILLATION
    if kind in NO_SOLID_PART or answers.get("papillations") == 0:
        yield "papillary_flow", False, NotAsked.NO_PAPILLATION
    elif answers.get("colour_score") == 1:
        yield "papillary_flow", False, NotAsked.NO_FLOW
    if _papillation_in_cyst(answers):
        yield "wall", "irregular", NotAsked.PAPILLATION_IN_CYST


def _papillation_in_cyst(answers: Answers) -> bool:
    cystic_solid = answers.get("lesion_type") in ("unilocular-solid", "multilocular-solid")
    return cystic_solid and bool(answers.get("papillations"))


def settle(answers: dict[str, Any], faults: Container[str]) -> None:
    """Add to `answers` what follows from them."""
    for name, value, _ in _settled(answers):
        if name not in faults:
            answers.setdefault(name, value)
    if answers.get("wall") == "smooth" and _papillation_in_cyst(answers):
        answers["wall"] = "irregular"


def not_asked(answers: Answers) -> dict[str, NotAsked]:
    """A lesion's questions that cannot apply, or are already settled, each with the reason."""
    if answers.get("finding", "lesion") != "lesion":
        return dict.fromkeys(_DESCRIPTION, NotAsked.NO_LESION)
    reasons = {name: reason for name, _, reason in _settled(answers) if name in _DESCRIPTION}
    if answers.get("lesion_type") == "solid":
        reasons["locules"] = NotAsked.SOLID_TUMOUR
    if answers.get("colour_score") == 1:
        reasons |= dict.fromkeys(DOPPLER_INDICES, NotAsked.NO_FLOW_TO_MEASURE)
    if answers.get("typical_lesion") not in _WITHOUT_FLOW_INSIDE:
        reasons["internal_flow"] = NotAsked.NO_LABEL_NEEDS_IT
    return reasons


def not_asked_of_exam(patient: Answers, lesions: Sequence[Answers]) -> dict[str, NotAsked]:
    """The same, for what is asked once."""
    get = patient.get
    reasons = {name: reason for name, _, reason in _settled(patient)}
    if get("postmenopausal"):
        reasons["pregnant"] = NotAsked.POSTMENOPAUSAL
    labels = {each.get("typical_lesion") for each in lesions}
    if not (get("postmenopausal") and "haemorrhagic" in labels):
        reasons["late_menopause"] = NotAsked.NO_LABEL_NEEDS_IT
    if (both := is_bilateral(lesions)) is not None:
        reasons["bilateral"] = NotAsked.BOTH_SIDES if both else NotAsked.ONE_SIDE_CLEAR
    if not get("ascites"):
        reasons["ascites_other_cause"] = NotAsked.NO_ASCITES
    if "ca125" in patient:
        reasons["ca125_status"] = NotAsked.CA125_GIVEN
    if not get("own_action"):
        reasons |= dict.fromkeys(("own_rescan_months", "own_plan_reason"), NotAsked.NO_OWN_PLAN)
    return reasons


def is_bilateral(lesions: Iterable[Answers]) -> bool | None:
    """Whether both sides have a lesion, if the sides' own findings settle it."""
    findings = {(each.get("side"), each.get("finding", "lesion")) for each in lesions}
    with_lesion = {side for side, finding in findings if finding == "lesion"}
    if {"left", "right"} <= with_lesion:
        return True
    clear = {side for side, finding in findings if finding in NO_MASS} - with_lesion
    return False if clear & {"left", "right"} else None


def doubts(answers: Answers) -> dict[str, Doubt]:
    found = {}
    size, solid = answers.get("lesion_mm", 0), answers.get("solid_mm", 0)
    # Millimetres are seldom written with a decimal, and few lesions are this small.
    for name in ("lesion_mm", "earlier_mm"):
        if isinstance(bare := answers.get(name), Bare) and (bare < 15 or bare % 1):
            found[name] = Doubt("centimetres", bare)
    could_be_cm = isinstance(solid, Bare) and solid * 10 <= size
    if could_be_cm and (solid < 3 or solid % 1 or answers.get("lesion_type") == "solid"):
        found["solid_mm"] = Doubt("centimetres", solid)
    label = answers.get("typical_lesion")  # A corpus luteum may look solid.
    if label and label != "corpus-luteum" and answers.get("lesion_type") in SOLID_PART:
        found["typical_lesion"] = Doubt("solid-part", label)
    age, postmenopausal = answers.get("age"), answers.get("postmenopausal")
    if age and postmenopausal and age < 35:
        found["postmenopausal"] = Doubt("early-menopause", age)
    if age and postmenopausal is False and age > 60:
        found["postmenopausal"] = Doubt("late-menopause", age)
    if postmenopausal and answers.get("pregnant"):
        found["pregnant"] = Doubt("pregnancy")
    return found
