"""Files that each release wrote from simulated patients, and its figures for four exams."""

import json
from pathlib import Path

import numpy as np
import pytest

from ovarian_desktop.exam.findings import examine
from ovarian_desktop.learning import link
from ovarian_desktop.models.card import TopLineRole
from ovarian_desktop.models.file import load_model

FOLDER = Path(__file__).parent / "format_1"
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))


def figures(model):
    exams = list(map(examine, EXPECTED["exams"]))
    if hasattr(model, "types"):
        return np.array([each.probabilities for each in model.assess(exams)])
    return np.array([(each.risk, each.low, each.high) for each in model.assess(exams, 0.2)])


@pytest.mark.parametrize("kind", EXPECTED["figures"])
def test_format_1_gives_its_risks_and_intervals_whatever_the_programs_constants(kind, monkeypatch):
    monkeypatch.setattr(link, "_SHAPE_ERROR", 0.5)
    monkeypatch.setattr(link, "INTERVAL_LEVEL", 0.8)
    expected = np.array(EXPECTED["figures"][kind], dtype=float)
    np.testing.assert_allclose(figures(load_model(FOLDER / f"{kind}.ovmodel")), expected, atol=1e-8)


SECOND = FOLDER.with_name("format_2")


@pytest.mark.parametrize("kind", ["rbf", "linear-hybrid", "recalibrated-adnex", "types"])
def test_format_2_gives_its_risks_and_intervals(kind):
    expected = json.loads((SECOND / "expected.json").read_text(encoding="utf-8"))[kind]
    found = figures(load_model(SECOND / f"{kind}.ovmodel"))
    np.testing.assert_allclose(found, np.array(expected, dtype=float), atol=1e-8)


def test_joining_the_top_line_meant_the_higher_of_the_two():
    joined = load_model(FOLDER / "hybrid.ovmodel")
    assert joined.card.top_line is TopLineRole.HIGHER_OF_TWO
    assert joined.companion.card.top_line is TopLineRole.PANEL_ONLY
