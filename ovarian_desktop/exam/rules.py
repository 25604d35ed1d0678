"""The rules between fields: what contradicts, what is settled, and what deserves a second look."""

from collections.abc import Container, Iterable, Iterator, Mapping
from enum import Enum, auto
from typing import Any, Literal, NamedTuple

from ovarian_desktop.exam.declaration import Level
from ovarian_desktop.exam.fields import FIELDS

Answers = Mapping[str, Any]

ONE_LOCULE = ("unilocular", "unilocular-solid")
MANY_LOCULES = ("multilocular", "multilocular-solid")
NO_SOLID_PART = ("unilocular", "multilocular")
SOLID_PART = ("unilocular-solid", "multilocular-solid", "solid")
DOPPLER_INDICES = ("pi", "ri", "psv", "tamx")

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


_DOUBTS = {
    "centimetres": "is {0:g} in millimetres? {0:g} cm would be {1:g} mm",
    "early-menopause": "is “yes” right at {0:g}?",
    "late-menopause": "is “no” right at {0:g}?",
    "pregnancy": "is “yes” right after the menopause?",
}


class Doubt(NamedTuple):
    """An answer that is possible but more often a slip."""

    code: Literal["centimetres", "early-menopause", "late-menopause", "pregnancy"]
    number: float
    """The size or the age that raises it."""

    def __str__(self) -> str:
        return _DOUBTS[self.code].format(self.number, self.number * 10)


def contradictions(answers: Answers) -> Iterator[tuple[tuple[str, str], str]]:
    """Pairs of fields that cannot both be right, each with the reason."""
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
    if kind and get("finding") == "none":
        yield ("finding", "lesion_type"), "a lesion is described, but the finding is no lesion"


def _settled(answers: Answers) -> Iterator[tuple[str, Any, NotAsked]]:
    """Fields whose value follows from other answers: name, value and reason."""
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
    reasons = {name: reason for name, _, reason in _settled(answers)}
    if answers.get("lesion_type") == "solid":
        reasons["locules"] = NotAsked.SOLID_TUMOUR
    if answers.get("colour_score") == 1:
        reasons |= dict.fromkeys(DOPPLER_INDICES, NotAsked.NO_FLOW_TO_MEASURE)
    return reasons


def on_both_sides(lesions: Iterable[Answers]) -> bool:
    sides = {each.get("side") for each in lesions if each.get("finding", "lesion") == "lesion"}
    return {"left", "right"} <= sides


def doubts(answers: Answers) -> dict[str, Doubt]:
    found = {}
    size, solid = answers.get("lesion_mm", 0), answers.get("solid_mm", 0)
    # Millimetres are seldom written with a decimal, and few lesions are this small.
    if size and (size < 15 or (size < 30 and size % 1)):
        found["lesion_mm"] = Doubt("centimetres", size)
    if 0 < solid < 10:
        fits_as_cm = solid % 1 and solid * 10 <= size
        if solid < 3 or fits_as_cm or answers.get("lesion_type") == "solid":
            found["solid_mm"] = Doubt("centimetres", solid)
    age, postmenopausal = answers.get("age"), answers.get("postmenopausal")
    if age and postmenopausal and age < 35:
        found["postmenopausal"] = Doubt("early-menopause", age)
    if age and postmenopausal is False and age > 60:
        found["postmenopausal"] = Doubt("late-menopause", age)
    if postmenopausal and answers.get("pregnant"):
        found["pregnant"] = Doubt("pregnancy", 0)
    return found
