from dataclasses import astuple

import pytest

from ovarian_desktop.evaluation.discrimination import AUC, auc_estimate
from ovarian_desktop.evaluation.intervals import wald
from ovarian_desktop.evaluation.meta_analysis import across_centres

# The mean, its limits, τ and I², from rma(y, sei = se) of R's metafor 3.8.
METAFOR = [
    (
        [-0.9, -0.2, 0.4, -1.3, 0.1],
        [0.3, 0.25, 0.4, 0.35, 0.2],
        (-0.3742379541, -0.9625672915, 0.2140913833, 0.5995442755, 0.8174670784),
    ),
    ([1.05, 0.9, 1.1], [0.2, 0.18, 0.25], (0.9967101873, 0.7655080732, 1.227912301, 0, 0)),
    ([0.1, 0.3], [0.02, 0.05], (0.19475, -0.0009761045, 0.3904761045, 0.1361983847, 0.9275)),
]
AREAS = [AUC(a, 0, 1, se) for a, se in ((0.95, 0.015), (0.88, 0.035), (0.92, 0.02), (0.81, 0.04))]


@pytest.mark.parametrize(("values", "errors", "expected"), METAFOR)
def test_random_effects_are_metafors(values, errors, expected):
    found = across_centres([None, *map(wald, values, errors)])
    assert astuple(found) == pytest.approx(expected, abs=1e-8)


def test_aucs_are_combined_as_logits():
    expected = (0.900000087, 0.8272822621, 0.9441683636, 0.5720560084, 0.7930709218)
    assert astuple(across_centres(AREAS)) == pytest.approx(expected, abs=1e-8)


def test_a_perfect_centre_does_not_swamp_the_others_and_one_centre_has_no_summary():
    perfect = auc_estimate([False] * 40 + [True] * 10, range(50))
    assert across_centres([*AREAS, perfect]).value == pytest.approx(0.9, abs=0.005)
    assert across_centres([perfect, None]) is None
