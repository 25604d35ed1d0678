import pytest
from hypothesis import given

from ovarian_desktop.exam.assembly import examine_rows
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exam.findings import Needs, examine
from ovarian_desktop.exam.parsing import as_text
from ovarian_desktop.exam.rules import doubts, not_asked
from tests.made_up import (
    MANY_WITH_SOLID,
    MULTILOCULAR,
    ONE_WITH_SOLID,
    SOLID,
    answers,
    lesion,
    valid_answers,
)

PAPILLARY = {**ONE_WITH_SOLID, "papillations": 2, "colour_score": 2}


@pytest.mark.parametrize(
    ("changes", "fields"),
    [
        ({"locules": 2}, "locules lesion_type"),
        ({**MULTILOCULAR, "locules": 1}, "locules lesion_type"),
        ({"solid_mm": 5.0}, "solid_mm lesion_type"),
        ({**MULTILOCULAR, "papillations": 1}, "papillations lesion_type"),
        ({**SOLID, "solid_mm": 0.0}, "solid_mm lesion_type"),
        ({**SOLID, "solid_mm": 45.1}, "solid_mm lesion_mm"),
        ({"papillary_flow": True, "colour_score": 2}, "papillary_flow lesion_type"),
        ({**PAPILLARY, "papillations": 0, "papillary_flow": True}, "papillary_flow papillations"),
        ({**PAPILLARY, "colour_score": 1, "papillary_flow": True}, "papillary_flow colour_score"),
        ({"colour_score": 2, "tamx": 21.0, "psv": 20.0}, "tamx psv"),
        ({"finding": "none"}, "finding lesion_type"),
    ],
)
def test_both_sides_of_a_contradiction_are_marked_and_set_aside(changes, fields):
    found = lesion(changes)
    assert set(found.problems) == set(fields.split())
    assert found.values.keys().isdisjoint(fields.split())


@given(valid_answers())
def test_a_valid_exam_has_no_problem_and_survives_being_written_as_text(values):
    found = examine(values)
    assert not found.problems
    assert Exam.of([values]).findings()[0].values == pytest.approx(found.values)


def test_the_type_settles_what_it_can_and_nothing_else():
    assert examine({"lesion_type": "unilocular"}).values == {
        "lesion_type": "unilocular",
        "locules": 1,
        "solid_mm": 0,
        "papillations": 0,
        "papillary_flow": False,
        "thick_septa": False,
    }
    assert examine({"lesion_type": "solid"}).values == {"lesion_type": "solid"}
    assert examine({}).values == {}


def test_an_unreadable_answer_is_not_replaced_by_the_settled_one():
    assert "solid_mm" not in examine({"lesion_type": "unilocular"}, {"solid_mm": "bad"}).values


def test_a_papillation_makes_a_cyst_irregular_but_not_a_solid_tumour():
    assert lesion(MANY_WITH_SOLID, papillations=1).values["wall"] == "irregular"
    assert lesion(MANY_WITH_SOLID).values["wall"] == "smooth"
    assert lesion(SOLID, papillations=1).values["wall"] == "smooth"


def test_questions_that_cannot_apply():
    assert set(not_asked({"colour_score": 1})) >= {"pi", "ri", "psv", "tamx", "papillary_flow"}
    assert set(not_asked({"lesion_type": "solid"})) == {"locules", "internal_flow"}
    assert "lesion_type" in not_asked({"finding": "none"})
    assert not_asked({"typical_lesion": "dermoid"}) == {}


def test_needs_names_every_gap_in_scanning_order():
    with pytest.raises(Needs, check=lambda needs: needs.fields == ("age", "ascites")):
        examine({"wall": "smooth"}).need("ascites", "wall", "age")


def test_lesions_on_both_sides_of_one_exam_set_bilateral():
    rows = [
        {"patient_id": "A", "side": "left"},
        {"patient_id": "B", "side": "right"},
        {"patient_id": "A", "side": "right"},
        {"patient_id": "B", "side": "left", "exam_date": "later"},
        {"side": "left"},
        {"side": "right"},
    ]
    found = examine_rows((row, {}) for row in rows)
    assert [each.values.get("bilateral") for each in found] == [True, None, True, None, None, None]


def test_a_normal_other_ovary_is_not_bilateral_and_a_denial_is_a_contradiction():
    normal = Exam({}, ({"side": "left"}, {"side": "right", "finding": "none"}))
    assert normal.findings()[0].values["bilateral"] is False
    denied = Exam({"bilateral": "no"}, ({"side": "left"}, {"side": "right"}))
    assert all("bilateral" in each.problems for each in denied.findings())


@pytest.mark.parametrize(
    ("changes", "doubted"),
    [
        ({"lesion_mm": 8.0}, {"lesion_mm"}),
        ({"lesion_mm": 18.5}, {"lesion_mm"}),
        ({"lesion_mm": 18.0}, set()),
        ({**SOLID, "solid_mm": 4.0}, {"solid_mm"}),
        ({**ONE_WITH_SOLID, "solid_mm": 3.5}, {"solid_mm"}),
        ({**ONE_WITH_SOLID, "solid_mm": 5.5}, set()),
        ({"pregnant": True, "postmenopausal": True}, {"pregnant"}),
        ({**ONE_WITH_SOLID, "typical_lesion": "dermoid"}, {"typical_lesion"}),
        ({**SOLID, "typical_lesion": "corpus-luteum"}, set()),
        ({"age": 72.0}, {"postmenopausal"}),
        ({"age": 28.0, "postmenopausal": True}, {"postmenopausal"}),
    ],
)
def test_likely_slips_are_questioned(changes, doubted):
    typed = {name: as_text(value) for name, value in answers(changes).items()}
    assert set(doubts(Exam(typed).findings()[0].values)) == doubted
