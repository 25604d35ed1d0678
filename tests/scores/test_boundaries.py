import pytest
from hypothesis import given
from hypothesis import strategies as st

from ovarian_desktop.exam.findings import Needs, examine
from ovarian_desktop.scores.adnex import adnex
from ovarian_desktop.scores.bands import BAND_EDGES, band_of, count_in, percent
from ovarian_desktop.scores.descriptors import benign_descriptor
from ovarian_desktop.scores.lr2 import lr2
from ovarian_desktop.scores.registry import SCORES
from ovarian_desktop.scores.rmi import rmi
from ovarian_desktop.scores.simple_rules import simple_rules
from tests.made_up import MANY_WITH_SOLID, MULTILOCULAR, ONE_WITH_SOLID, SOLID, answers, lesion


def test_adnex_gives_its_published_example():
    example = {"age": 55, "ca125": 42, "lesion_mm": 120, "solid_mm": 20, "locules": 11}
    found = lesion(MANY_WITH_SOLID, example, ascites=True, oncology_centre=True)
    assert adnex(found).probabilities[1:] == pytest.approx((0.374, 0.108, 0.084, 0.110), abs=5e-4)
    without = adnex(found, use_ca125=False).probabilities[1:]
    assert without == pytest.approx((0.252, 0.083, 0.358, 0.115), abs=5e-4)


def test_adnex_counts_locules_above_ten_and_papillations_up_to_four():
    def risk(**changes):
        return adnex(lesion(MANY_WITH_SOLID, changes)).risk

    assert risk(locules=2) == risk(locules=10) < risk(locules=11)
    assert risk(papillations=3) < risk(papillations=4) == risk(papillations=9)


def test_an_unreadable_ca125_is_not_a_pending_one():
    assert not adnex(lesion(ca125=None)).with_ca125
    with pytest.raises(Needs, match="ca125"):
        adnex(examine(answers(ca125=None), {"ca125": "not a number"}))


@pytest.mark.parametrize(
    ("name", "inside", "outside"),
    [
        ("age", 14, 13),
        ("age", 100, 101),
        ("lesion_mm", 8, 7),
        ("lesion_mm", 400, 401),
        ("ca125", 1, 0.9),
        ("ca125", 30_000, 30_001),
    ],
)
def test_adnex_flags_inputs_beyond_its_range(name, inside, outside):
    assert adnex(lesion({name: inside})).out_of_range == ()
    assert adnex(lesion({name: outside})).out_of_range == (name,)


def test_lr2_caps_the_solid_part_at_50_mm():
    risks = [lr2(lesion(SOLID, age=40, lesion_mm=90, solid_mm=size)) for size in (49, 50, 80)]
    assert risks == pytest.approx([0.3680713, 0.3844269, 0.3844269], abs=1e-6)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, (0, 10, 10, 10)),
        ({"bilateral": True}, (10, 10, 10, 10)),
        (MANY_WITH_SOLID, (30, 40, 30, 40)),
        ({**SOLID, "postmenopausal": True}, (30, 40, 30, 40)),
        ({"ascites": True, "metastases": True, "lesion_mm": 69.9}, (30, 40, 30, 40)),
        ({"ascites": True, "metastases": True, "lesion_mm": 70}, (30, 40, 30, 80)),
    ],
)
def test_rmi_factors(changes, expected):
    assert tuple(rmi(lesion(changes, ca125=10), v).value for v in (1, 2, 3, 4)) == expected


@pytest.mark.parametrize(("version", "cut_off"), [(1, 200), (2, 200), (3, 200), (4, 450)])
def test_rmi_is_high_from_its_cut_off(version, cut_off):
    score = SCORES[f"rmi{version}"]
    assert score.positive(score.number(lesion(MULTILOCULAR, ca125=cut_off)))
    assert not score.positive(score.number(lesion(MULTILOCULAR, ca125=cut_off - 0.1)))


@pytest.mark.parametrize(
    ("changes", "features", "result"),
    [
        ({}, "B1", "benign"),
        ({"colour_score": 1, "shadows": True}, "B1 B3 B5", "benign"),
        ({**ONE_WITH_SOLID, "solid_mm": 6.9}, "B2", "benign"),
        ({**ONE_WITH_SOLID, "solid_mm": 7}, "", "inconclusive"),
        ({**MULTILOCULAR, "lesion_mm": 99.9}, "B4", "benign"),
        ({**MULTILOCULAR, "lesion_mm": 100}, "", "inconclusive"),
        ({**MULTILOCULAR, "wall": "irregular"}, "", "inconclusive"),
        ({**SOLID, "wall": "irregular"}, "M1", "malignant"),
        ({**SOLID, "colour_score": 3}, "", "inconclusive"),
        ({**SOLID, "colour_score": 4}, "M5", "malignant"),
        ({"ascites": True}, "B1 M2", "inconclusive"),
        ({**ONE_WITH_SOLID, "papillations": 3}, "", "inconclusive"),
        ({**ONE_WITH_SOLID, "papillations": 4}, "M3", "malignant"),
        ({**MANY_WITH_SOLID, "wall": "irregular", "lesion_mm": 99.9}, "", "inconclusive"),
        ({**MANY_WITH_SOLID, "wall": "irregular", "lesion_mm": 100}, "M4", "malignant"),
        ({**MANY_WITH_SOLID, "lesion_mm": 100}, "", "inconclusive"),
    ],
)
def test_simple_rules(changes, features, result):
    assert simple_rules(lesion({"colour_score": 2}, changes)) == (result, tuple(features.split()))


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"content": "ground-glass", "wall": "irregular"}, "BD1"),
        ({"content": "ground-glass", "postmenopausal": True}, "BD4"),
        ({"content": "mixed", "shadows": True}, "BD2"),
        ({"content": "mixed"}, "BD4"),
        ({"content": "mixed", "shadows": True, "postmenopausal": True, "wall": "irregular"}, None),
        ({"lesion_mm": 99.9}, "BD3"),
        ({"lesion_mm": 100}, None),
        ({"wall": "irregular"}, None),
        (MULTILOCULAR, None),
    ],
)
def test_benign_descriptors(changes, expected):
    assert benign_descriptor(lesion(changes)) == expected


@pytest.mark.parametrize(
    ("risk", "text", "band"),
    [
        (0, "<0.1%", 2),
        (0.00996, "0.9%", 2),
        (0.01, "1.0%", 3),
        (0.09999, "9.9%", 3),
        (0.1, "10.0%", 4),
        (0.49996, "49.9%", 4),
        (0.5, "50.0%", 5),
        (0.9996, ">99.9%", 5),
    ],
)
def test_a_risk_is_written_within_its_band(risk, text, band):
    assert (percent(risk), band_of(risk)) == (text, band)


@given(st.sampled_from([*BAND_EDGES, 0.13307, 0.18715]), st.floats(-0.006, 0.006))
def test_rounding_never_crosses_an_edge(edge, offset):
    risk = edge + offset
    for total in (100, 1000):
        shown = count_in(total, risk, [edge]) / total
        assert (shown >= edge) == (risk >= edge)
        assert abs(shown - risk) <= 1 / total
