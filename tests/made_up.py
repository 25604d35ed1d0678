"""Made-up exams for tests."""

from hypothesis import strategies as st

from ovarian_desktop.assessment.assess import assess_exam
from ovarian_desktop.assessment.results import demonstration_models
from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exam.fields import FIELDS
from ovarian_desktop.exam.findings import examine
from ovarian_desktop.exam.rules import MANY_LOCULES, SOLID_PART

SIMPLE_CYST = {
    "age": 35.0,
    "postmenopausal": False,
    "history_ovarian_cancer": False,
    "ca125": 15.0,
    "lesion_type": "unilocular",
    "lesion_mm": 45.0,
    "wall": "smooth",
    "content": "anechoic",
    "shadows": False,
    "colour_score": 1,
    "bilateral": False,
    "ascites": False,
    "metastases": False,
    "oncology_centre": False,
}
SOLID = {"lesion_type": "solid", "solid_mm": 40.0, "papillations": 0, "content": "none"}
MULTILOCULAR = {"lesion_type": "multilocular", "locules": 4}
ONE_WITH_SOLID = {"lesion_type": "unilocular-solid", "solid_mm": 10.0, "papillations": 0}
MANY_WITH_SOLID = {**ONE_WITH_SOLID, "lesion_type": "multilocular-solid", "locules": 4}
CANCER = {**SOLID, "wall": "irregular", "lesion_mm": 120.0, "solid_mm": 110.0, "colour_score": 4}
CANCER |= {"age": 58.0, "postmenopausal": True, "ca125": 120.0}


def answers(*changes, **more):
    """A complete simple cyst, with changes. None leaves a field unanswered."""
    values = dict(SIMPLE_CYST)
    for change in (*changes, more):
        values |= change
    return {name: value for name, value in values.items() if value is not None}


def lesion(*changes, **more):
    return examine(answers(*changes, **more))


def assessed(*lesions, models=None, **settings):
    """The assessment of an exam of these lesions' answers. The first gives the patient's."""
    return assess_exam(Exam.of(lesions), models or demonstration_models(), Settings(**settings))


def _choices(name):
    return st.sampled_from([choice.value for choice in FIELDS[name].choices])


@st.composite
def valid_answers(draw):
    """Any complete exam without a contradiction, with sizes on and beside the boundaries."""
    kind, colour = draw(_choices("lesion_type")), draw(st.integers(1, 4))
    size = draw(st.sampled_from([1, 30, 31, 50, 51, 69, 70, 99, 100, 1000]) | st.floats(1, 1000))
    values = {
        "age": draw(st.floats(10, 110)),
        "ca125": draw(st.floats(0.1, 100_000)),
        "lesion_type": kind,
        "lesion_mm": float(size),
        "colour_score": colour,
        "wall": draw(_choices("wall")),
        "content": draw(_choices("content")),
    }
    for name in (*(n for n, v in SIMPLE_CYST.items() if v is False), "thick_septa"):
        values[name] = draw(st.booleans())
    if kind in MANY_LOCULES:
        values["locules"] = draw(st.integers(2, 12))
    if kind in SOLID_PART:
        values["solid_mm"] = draw(st.floats(0.5, size))
        values["papillations"] = draw(st.integers(0, 6))
        if values["papillations"] and colour > 1:
            values["papillary_flow"] = draw(st.booleans())
    if draw(st.booleans()):
        values["typical_lesion"] = draw(_choices("typical_lesion"))
    return values
