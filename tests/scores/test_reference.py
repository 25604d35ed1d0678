"""The scores against values that were worked out elsewhere."""

import csv
import json

import pytest

from ovarian_desktop.exam.findings import examine
from ovarian_desktop.scores.adnex import OUTCOMES, adnex
from ovarian_desktop.scores.bands import band_of
from ovarian_desktop.scores.descriptors import benign_descriptor
from ovarian_desktop.scores.lr2 import lr2
from ovarian_desktop.scores.orads import orads
from ovarian_desktop.scores.rmi import rmi
from ovarian_desktop.scores.simple_rules import simple_rules
from tests.made_up import MANY_WITH_SOLID, MULTILOCULAR, ONE_WITH_SOLID, SOLID, lesion

LESIONS = {
    "unilocular": {},
    "simple_cyst": {},
    "unilocular_solid": ONE_WITH_SOLID,
    "bilocular": {**MULTILOCULAR, "locules": 2},
    "bilocular_solid": {**MANY_WITH_SOLID, "locules": 2},
    "multilocular": MULTILOCULAR,
    "multilocular_solid": MANY_WITH_SOLID,
    "solid": SOLID,
    "typical_dermoid": {"typical_lesion": "dermoid", "content": "mixed"},
    "typical_endometrioma": {"typical_lesion": "endometrioma", "content": "ground-glass"},
    "typical_paraovarian": {"typical_lesion": "paraovarian"},
}
RULE_FEATURES = {
    "B1": {"lesion_type": "unilocular", "solid_mm": None},
    "B3": {"shadows": True},
    "B5": {"colour_score": 1},
    "M1": {**SOLID, "wall": "irregular"},
    "M2": {"ascites": True},
    "M5": {"colour_score": 4},
}
RMI_FEATURES = [MULTILOCULAR, {"bilateral": 1}, {"ascites": 1}, {"metastases": 1}, MANY_WITH_SOLID]


def by_adnex(more_than_10_locules, ca125, **inputs):
    inputs |= {"locules": 11 if more_than_10_locules else 1} | ({"ca125": ca125} if ca125 else {})
    score = adnex(examine(inputs))
    shares = dict(zip(OUTCOMES, score.probabilities, strict=True), malignant=score.risk)
    return {name: 100 * share for name, share in shares.items()}


def by_lr2(papillation_flow, irregular_wall, **inputs):
    wall = "irregular" if irregular_wall else "smooth"
    risk = lr2(examine({**inputs, "papillary_flow": papillation_flow, "wall": wall}))
    return {"malignant": 100 * risk}


def by_simple_rules(features):
    if features == ["B1", "M1"]:  # No lesion is both unilocular and solid.
        features = ["B3", "M1"]
    score = simple_rules(
        lesion(ONE_WITH_SOLID, {"colour_score": 2}, *map(RULE_FEATURES.get, features))
    )
    assert list(score.features) == features
    return {"result": score.result}


def by_descriptors(type, content, regular_wall, **inputs):
    wall = "smooth" if regular_wall else "irregular"
    found = lesion(inputs, lesion_type=type, content=content.replace("_", "-"), wall=wall)
    return {"descriptor": benign_descriptor(found)}


def by_rmi(feature_count, lesion_mm, **inputs):
    found = lesion(inputs, *RMI_FEATURES[:feature_count], lesion_mm=lesion_mm or 45)
    return {f"rmi{version}": rmi(found, version).value for version in (1, 2, 3, 4)}


def by_orads(type, contour=None, **inputs):
    wall = {"wall": contour} if contour else {}
    return {"category": orads(lesion(LESIONS[type], inputs, wall)).category}


SCORES = {
    "adnex": by_adnex,
    "lr2": by_lr2,
    "simple_rules": by_simple_rules,
    "modified_benign_descriptors": by_descriptors,
    "rmi": by_rmi,
    "orads_us_2022": by_orads,
    "adnex_to_orads": lambda malignant: {"category": band_of(malignant / 100)},
}


@pytest.mark.parametrize(
    ("inputs", "ca125", "expected"),
    [
        ((55, 120, 20, 1, 0, 0, 1, 1), 42, (37.4, 10.8, 8.4, 11.0)),
        ((55, 120, 20, 1, 0, 0, 1, 1), None, (25.2, 8.3, 35.8, 11.5)),
        ((48, 66, 27, 0, 1, 0, 0, 1), 22, (18.7, 13.3, 5.9, 3.0)),
        ((46, 88, 50, 0, 2, 1, 1, 0), 68, (8.2, 11.2, 16.8, 2.5)),
    ],
)
def test_adnex_gives_published_examples(inputs, ca125, expected):
    names = "age lesion_mm solid_mm more_than_10_locules papillations shadows ascites"
    got = by_adnex(
        ca125=ca125, **dict(zip([*names.split(), "oncology_centre"], inputs, strict=True))
    )
    assert [got[name] for name in list(OUTCOMES)[1:]] == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize(("shadows", "expected"), [(0, 61.1376), (1, 7.61742)])
def test_lr2_gives_worked_examples(shadows, expected):
    got = by_lr2(1, 1, age=55, ascites=0, solid_mm=25, shadows=shadows)
    assert got["malignant"] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("features", "ca125", "expected"), [(1, 22, 66), (3, 35, 315), (5, 30, 270)]
)
def test_rmi_gives_another_programs_values(features, ca125, expected):
    assert by_rmi(features, None, postmenopausal=1, ca125=ca125)["rmi1"] == expected


@pytest.mark.parametrize("score", SCORES)
def test_reference_values(shared, score):
    cases = json.loads((shared / "reference" / "scores.json").read_text(encoding="utf-8"))
    assert {case["score"] for case in cases} == set(SCORES)
    for case in (case for case in cases if case["score"] == score):
        expected = {name: value for name, value in case["expected"].items() if name != "z"}
        got = SCORES[score](**case["inputs"])
        tolerance = case.get("tolerance", 0)
        assert {name: got[name] for name in expected} == pytest.approx(expected, abs=tolerance), (
            case
        )


def test_adnex_matches_every_row_of_the_sample(shared):
    with (shared / "data" / "adnex_sample.csv").open(encoding="utf-8") as file:
        rows = [{name: float(cell) for name, cell in row.items()} for row in csv.DictReader(file)]
    assert len(rows) == 1500
    columns = {
        "age": "age",
        "ca125": "ca125",
        "lesion_mm": "max_diam_lesion",
        "solid_mm": "max_diam_solid",
        "papillations": "papillary_count",
        "shadows": "acoustic_shadows",
        "ascites": "ascites",
        "oncology_centre": "oncology_center",
    }
    for row in rows:
        values = {field: row[column] for field, column in columns.items()}
        found = examine({**values, "locules": 1 + 10 * row["locules_gt_10"]})
        for suffix, use_ca125 in (("w", True), ("wo", False)):
            score = adnex(found, use_ca125=use_ca125)
            expected = [row[f"p{n}{suffix}"] for n in ("ben", "bor", "st1", "st2_4", "meta", "mal")]
            assert [*score.probabilities, score.risk] == pytest.approx(expected, abs=1e-9, rel=0)
