import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exam.findings import Needs, examine
from ovarian_desktop.exam.rules import SOLID_PART
from ovarian_desktop.reports.exam.orads_wording import label_notes, management_text, row_text
from ovarian_desktop.scores.orads import orads
from ovarian_desktop.scores.orads_management import Management
from tests.made_up import (
    MANY_WITH_SOLID,
    MULTILOCULAR,
    ONE_WITH_SOLID,
    SOLID,
    answers,
    lesion,
    valid_answers,
)

AFTER = {"postmenopausal": True}
BILOCULAR = {**MULTILOCULAR, "locules": 2}
HAEMORRHAGIC = {"typical_lesion": "haemorrhagic", "content": "haemorrhagic"}
DERMOID = {"typical_lesion": "dermoid", "content": "mixed"}
ENDOMETRIOMA = {"typical_lesion": "endometrioma", "content": "ground-glass"}


def rows_that_fit(values):
    """The guideline's table, row by row, with no order between the rows."""
    kind, size, colour = values["lesion_type"], values["lesion_mm"], values["colour_score"]
    smooth, locules = values["wall"] == "smooth", values.get("locules")
    cyst, solid = kind not in SOLID_PART, kind == "solid"
    simple = kind == "unilocular" and smooth and values["content"] == "anechoic"
    follicle = simple and size <= 30 and not values["postmenopausal"]
    rows = [
        (1, follicle),
        (2, cyst and locules <= 2 and smooth and size < 100 and not follicle),
        (3, cyst and locules <= 2 and smooth and size >= 100),
        (3, cyst and locules == 1 and not smooth),
        (3, cyst and locules >= 3 and smooth and size < 100 and colour <= 3),
        (4, cyst and locules >= 3 and smooth and (size >= 100 or colour == 4)),
        (4, cyst and locules >= 2 and not smooth),
        (4, kind == "unilocular-solid" and values["papillations"] <= 3),
        (5, kind == "unilocular-solid" and values["papillations"] >= 4),
        (4, kind == "multilocular-solid" and colour <= 2),
        (5, kind == "multilocular-solid" and colour >= 3),
        (3, solid and smooth and colour == 1),
        (3, solid and smooth and colour in (2, 3) and values["shadows"]),
        (4, solid and smooth and colour in (2, 3) and not values["shadows"]),
        (5, solid and smooth and colour == 4),
        (5, solid and not smooth),
    ]
    return [category for category, fits in rows if fits]


@settings(max_examples=500)
@given(valid_answers())
def test_every_valid_complete_exam_gets_exactly_one_answer(values):
    quiet = {**values, "ascites": False, "metastases": False}
    score = orads(examine(quiet))
    assert score.management
    if score.row.startswith("typical"):
        assert values["lesion_type"] not in SOLID_PART or score.label == "corpus-luteum"
    else:
        assert [score.category] == rows_that_fit(examine(quiet).values)
        assert bool(score.objection or score.open_questions) == ("typical_lesion" in values)
    for spread in ("ascites", "metastases"):
        assert orads(examine({**quiet, spread: True})).category == 5


@given(valid_answers(), st.data())
def test_an_answer_given_early_is_the_answer_of_the_complete_exam(values, data):
    required = sorted(values.keys() - {"typical_lesion"})
    gaps = data.draw(st.sets(st.sampled_from(required), min_size=1, max_size=3))
    try:
        early = orads(examine({name: value for name, value in values.items() if name not in gaps}))
    except Needs as needs:
        assert needs.fields
    else:
        assert early.category == orads(examine(values)).category


@pytest.mark.parametrize(
    ("changes", "category", "management"),
    [
        ({"lesion_mm": 30}, 1, "No follow-up"),
        ({"lesion_mm": 30, **AFTER}, 2, "No follow-up"),
        ({"lesion_mm": 30.1}, 2, "No follow-up"),
        ({"lesion_mm": 30.1, **AFTER}, 2, "Scan at 12 months"),
        ({"lesion_mm": 50}, 2, "No follow-up"),
        ({"lesion_mm": 50.1}, 2, "Scan at 12 months"),
        ({"lesion_mm": 99.9}, 2, "Scan at 12 months"),
        ({"lesion_mm": 100}, 3, "Gynaecologist"),
        ({**BILOCULAR, "lesion_mm": 30}, 2, "No follow-up"),
        ({**BILOCULAR, "lesion_mm": 30, **AFTER}, 2, "Scan at 12 months"),
        ({"content": "low-level", "lesion_mm": 30.1}, 2, "Scan at 6 months"),
        ({"content": None}, 2, "Needs: Content"),
        ({**MULTILOCULAR, "locules": 3, "lesion_mm": 99.9}, 3, "Gynaecologist"),
        ({**MULTILOCULAR, "lesion_mm": 100}, 4, "Specialist scan"),
        ({**HAEMORRHAGIC, "lesion_mm": 50}, 2, "No follow-up"),
        ({**HAEMORRHAGIC, "lesion_mm": 50.1}, 2, "Scan at 2–3 months"),
        ({**HAEMORRHAGIC, **AFTER}, 2, "Review by a scan within 2–3 months"),
        ({**DERMOID, "lesion_mm": 30}, 2, "A scan at 12 months is optional"),
        ({**DERMOID, "lesion_mm": 99.9}, 2, "Scan at 12 months unless"),
        ({**DERMOID, "lesion_mm": 100}, 3, "Gynaecologist"),
        ({**DERMOID, **MULTILOCULAR, "locules": 3}, 2, "Scan at 12 months"),
        ({**ENDOMETRIOMA, **AFTER}, 2, "Confirm"),
        ({"typical_lesion": "hydrosalpinx", **MULTILOCULAR, "lesion_mm": 150}, 2, "No imaging"),
        ({"typical_lesion": "corpus-luteum", "content": "mixed", "lesion_mm": 30}, 1, "No follow"),
    ],
)
def test_category_and_management_on_both_sides_of_each_boundary(changes, category, management):
    score = orads(lesion(changes))
    assert score.category == category
    assert management_text(score).startswith(management)


@pytest.mark.parametrize(
    ("label", "changes", "objection"),
    [
        ("dermoid", ONE_WITH_SOLID, "solid part"),
        ("hydrosalpinx", MANY_WITH_SOLID, "solid part"),
        ("peritoneal-inclusion", SOLID, "solid part"),
        ("dermoid", MULTILOCULAR, "more than three locules"),
        ("haemorrhagic", BILOCULAR, "not unilocular"),
        ("endometrioma", {**ENDOMETRIOMA, "colour_score": 2, "internal_flow": True}, "flow inside"),
        ("endometrioma", {**ENDOMETRIOMA, "wall": "irregular"}, "irregular"),
        ("endometrioma", {"content": "mixed"}, "content"),
        ("dermoid", {}, "content"),
        ("haemorrhagic", {}, "content"),
        ("haemorrhagic", {**HAEMORRHAGIC, **AFTER, "age": 55}, "five years"),
        ("haemorrhagic", {**HAEMORRHAGIC, **AFTER, "late_menopause": True}, "five years"),
        ("hydrosalpinx", {"content": "ground-glass"}, "content"),
        ("hydrosalpinx", {**MULTILOCULAR, "wall": "irregular"}, "irregular"),
        ("hydrosalpinx", {"colour_score": 3}, "flow is moderate"),
        ("paraovarian", {"content": "mixed"}, "content"),
        ("corpus-luteum", {"lesion_mm": 40.1}, "too large"),
        ("corpus-luteum", SOLID, "too large"),
        ("corpus-luteum", {**MULTILOCULAR, "lesion_mm": 20}, "not unilocular"),
        (
            "corpus-luteum",
            {**SOLID, "lesion_mm": 20, "solid_mm": 20, "wall": "irregular"},
            "irregular",
        ),
        ("corpus-luteum", {"lesion_mm": 20, **AFTER}, "postmenopausal"),
    ],
)
def test_a_typical_label_cannot_hide_the_findings(label, changes, objection):
    score = orads(lesion(changes, typical_lesion=label))
    assert score[:3] == orads(lesion(changes, typical_lesion=None))[:3]
    assert objection in label_notes(score)[0]


def test_three_to_ten_locules_is_not_taken_for_three():
    (found,) = Exam.of([answers(MULTILOCULAR, DERMOID, locules="3-10")]).findings()
    assert orads(found).category == 3


@pytest.mark.parametrize(
    ("changes", "unanswered", "wall_only"),
    [
        (HAEMORRHAGIC, Management.AT_6, Management.NONE),
        ({**HAEMORRHAGIC, "lesion_mm": 70}, Management.AT_3, Management.AT_3),
        (
            {**ENDOMETRIOMA, "lesion_mm": 28},
            Management.AT_12_UNLESS_REMOVED,
            Management.AT_12_UNLESS_REMOVED,
        ),
        (
            {**SOLID, "lesion_mm": 20, "solid_mm": 20, "typical_lesion": "corpus-luteum"},
            Management.SPECIALIST,
            Management.NONE,
        ),
    ],
)
def test_until_flow_inside_is_answered_the_more_cautious_reading_stands(
    changes, unanswered, wall_only
):
    waiting = orads(lesion(changes, colour_score=3))
    assert (waiting.management, waiting.open_questions) == (unanswered, ("internal_flow",))
    answered = orads(lesion(changes, colour_score=3, internal_flow=False))
    assert (answered.management, answered.open_questions) == (wall_only, ())


def test_ascites_with_another_cause_leaves_the_category_but_deposits_do_not():
    explained = {"ascites": True, "ascites_other_cause": True}
    assert orads(lesion(explained)).category == 2
    assert orads(lesion(explained, metastases=True)).category == 5


def test_ascites_beside_a_benign_cyst_is_never_a_quiet_2():
    assert "unless the ascites has another cause" in row_text(orads(lesion(ascites=True)))
    with pytest.raises(Needs, match="ascites"):
        orads(lesion(ascites=None))


def test_no_lesion_and_not_assessable():
    assert orads(examine({"finding": "none", "ascites": False, "metastases": False})).category == 1
    assert orads(examine({"finding": "not-assessable"})).category == 0
    assert orads(examine({"finding": "not-assessable", "metastases": True})).category == 5
