import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exam.findings import Needs, examine
from ovarian_desktop.exam.rules import SOLID_PART
from ovarian_desktop.reports.exam.orads_wording import label_notes, management_text, row_text
from ovarian_desktop.scores.orads import orads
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
        assert values["lesion_type"] not in SOLID_PART
    else:
        assert [score.category] == rows_that_fit(examine(quiet).values)
        assert bool(score.objection) == ("typical_lesion" in values)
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
        ({"typical_lesion": "haemorrhagic", "lesion_mm": 50}, 2, "No follow-up"),
        ({"typical_lesion": "haemorrhagic", "lesion_mm": 50.1}, 2, "Scan at 2–3 months"),
        ({"typical_lesion": "haemorrhagic", **AFTER}, 2, "Review by a scan within 2–3 months"),
        ({"typical_lesion": "dermoid", "lesion_mm": 30}, 2, "A scan at 12 months is optional"),
        ({"typical_lesion": "dermoid", "lesion_mm": 99.9}, 2, "Scan at 12 months unless"),
        ({"typical_lesion": "dermoid", "lesion_mm": 100}, 3, "Gynaecologist"),
        ({"typical_lesion": "dermoid", **MULTILOCULAR, "locules": 3}, 2, "Scan at 12 months"),
        ({"typical_lesion": "endometrioma", **AFTER}, 2, "Confirm"),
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
        ("endometrioma", {"colour_score": 2}, "flow"),
        ("endometrioma", {"wall": "irregular"}, "irregular"),
        ("paraovarian", {"content": "mixed"}, "not a simple cyst"),
        ("corpus-luteum", {"lesion_mm": 30.1}, "over 30 mm"),
        ("corpus-luteum", {"lesion_mm": 20, **AFTER}, "postmenopausal"),
    ],
)
def test_a_typical_label_cannot_hide_the_findings(label, changes, objection):
    score = orads(lesion(changes, typical_lesion=label))
    assert score[:3] == orads(lesion(changes))[:3]
    assert objection in label_notes(score)[0]


def test_three_to_ten_locules_is_not_taken_for_three():
    (found,) = Exam.of([answers(MULTILOCULAR, locules="3-10", typical_lesion="dermoid")]).findings()
    assert orads(found).category == 3


def test_ascites_beside_a_benign_cyst_is_never_a_quiet_2():
    assert "unless the ascites has another cause" in row_text(orads(lesion(ascites=True)))
    with pytest.raises(Needs, match="ascites"):
        orads(lesion(ascites=None))


def test_no_lesion_and_not_assessable():
    assert orads(examine({"finding": "none", "ascites": False, "metastases": False})).category == 1
    assert orads(examine({"finding": "not-assessable"})).category == 0
    assert orads(examine({"finding": "not-assessable", "metastases": True})).category == 5
