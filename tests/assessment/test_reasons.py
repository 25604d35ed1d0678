import itertools
import re

import numpy as np
import pytest
from hypothesis import given, settings

from ovarian_desktop.assessment import reasons as module
from ovarian_desktop.assessment.ca125 import CURVE, ca125_curves
from ovarian_desktop.assessment.reasons import OTHERS, reasons, women_in_100
from ovarian_desktop.assessment.results import demonstration_models
from ovarian_desktop.models.decision import Thresholds
from ovarian_desktop.reports.exam.advice_wording import frequency_sentence, pending_ca125
from ovarian_desktop.reports.exam.facts import all_facts
from ovarian_desktop.reports.exam.score_table import score_rows
from tests.made_up import CANCER, MULTILOCULAR, answers, assessed, valid_answers


@settings(max_examples=25)
@given(valid_answers())
def test_the_moves_add_up_to_the_risk_shown(values):
    found = assessed(values, thresholds=Thresholds(prevalence=0.1))
    why = reasons(found, 0)
    total = why.typical + sum(move for _, move in why.moves)
    assert total == pytest.approx(found.lesions[0].lssvm.risk, abs=1e-10)


def test_the_moves_are_the_mean_effect_over_every_order_of_the_findings():
    typical = answers(ca125=None, colour_score=2)
    changes = {"ascites": True, "bilateral": True, "colour_score": 4}
    effects = {name: [] for name in changes}

    def risk(names):
        return assessed(typical | {name: changes[name] for name in names}).lesions[0].lssvm.risk

    for order in itertools.permutations(changes):
        for at, name in enumerate(order):
            effects[name].append(risk(order[: at + 1]) - risk(order[:at]))
    expected = dict(zip(changes, map(np.mean, effects.values()), strict=True))
    assert dict(reasons(assessed(typical | changes), 0).moves) == pytest.approx(expected)


def test_the_weakest_findings_are_merged_and_the_sum_stays_exact(monkeypatch):
    monkeypatch.setattr(module, "MOST_REASONS", 3)
    found = assessed(answers(CANCER, ascites=True, bilateral=True))
    why = reasons(found, 0)
    assert len(why.moves) == 3
    assert OTHERS in dict(why.moves)
    assert why.typical + sum(dict(why.moves).values()) == pytest.approx(found.lesions[0].lssvm.risk)


def test_the_curves_are_what_the_screen_would_show_at_each_value():
    curves = ca125_curves(assessed(answers(CANCER, ca125=None)), 0)
    results = assessed(answers(CANCER, ca125=CURVE[20])).lesions[0]
    expected = (results.lssvm.risk, results.adnex.risk)
    assert (curves["lssvm"][20], curves["adnex"][20]) == pytest.approx(expected)


def test_no_curve_where_no_model_applies():
    assert ca125_curves(assessed(answers(pregnant=True)), 0) == {}


def test_the_advice_changes_where_the_sentence_says():
    cyst = answers(age=70.0, postmenopausal=True, lesion_mm=90.0, ca125=None)
    value = float(re.search(r"above about (\d+) U/mL \(refer", pending_ca125(assessed(cyst)))[1])
    assert assessed({**cyst, "ca125": value}).top_line.band.refers
    assert not assessed({**cyst, "ca125": value * 0.9}).top_line.band.refers


def test_the_value_that_would_refer_is_given_even_if_a_smaller_change_comes_first():
    cyst = answers(MULTILOCULAR, age=25.0, lesion_mm=30.0, ca125=None)
    low, refer = map(float, re.findall(r"above about (\d+)", pending_ca125(assessed(cyst))))
    found = [assessed({**cyst, "ca125": value}) for value in (0.9 * low, low, 0.9 * refer, refer)]
    assert [each.top_line.band for each in found] == [2, 3, 3, 4]


def test_a_pending_result_that_cannot_matter_or_is_not_pending():
    assert "no value would change" in pending_ca125(assessed(answers(CANCER, ca125=None)))
    assert pending_ca125(assessed(answers())) is None
    assert pending_ca125(assessed(answers(ca125=None, age=None))) is None


def test_women_in_100_comes_from_a_validated_risk_only():
    found = assessed(answers(CANCER))
    count = women_in_100(found)
    assert count == round(100 * found.lesions[0].adnex.risk)
    assert frequency_sentence(found).startswith(f"About {count} in 100 women")
    assert frequency_sentence(assessed(answers())).startswith("Fewer than 1 in 100")
    assert women_in_100(assessed(answers(metastases=True))) is None
    assert women_in_100(assessed(answers(CANCER), {})) is None


@pytest.mark.parametrize(
    ("changes", "value", "reading"),
    [
        ({"ca125": 900.0}, "0", "whatever CA 125 is"),
        ({**MULTILOCULAR, "ca125": 199.6}, "199", "U 1 × M 1 × CA 125 199.6: below"),
        ({**MULTILOCULAR, "ca125": ">5000"}, ">5000", "CA 125 >5000: at or above"),
        ({"ca125": None}, "", "Needs: CA 125"),
    ],
)
def test_the_rmi_row(changes, value, reading):
    row = score_rows(assessed(answers(changes)).lesions[0])[-1]
    assert row.value == value
    assert reading in row.reading


def test_each_model_has_a_page_and_a_demonstration_model_says_what_it_is():
    pages = all_facts(demonstration_models())
    assert ["demonstration" in page.title for page in pages] == [True] * 3 + [False] * 6
    assert "any decision about a patient" in pages[0].sections["When not to use it"]
