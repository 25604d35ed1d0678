import itertools

import numpy as np
import pytest
from hypothesis import given, settings

from ovarian_desktop.assessment import reasons as module
from ovarian_desktop.assessment.ca125 import CURVE, ca125_curves, tipping_points
from ovarian_desktop.assessment.reasons import OTHERS, reasons, women_in_100
from ovarian_desktop.assessment.results import demonstration_models
from ovarian_desktop.models.decision import Thresholds
from ovarian_desktop.reports.exam.facts import all_facts
from ovarian_desktop.reports.exam.score_table import score_rows
from ovarian_desktop.reports.exam.top_line_wording import frequency_text, pending_ca125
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


@pytest.mark.parametrize(
    ("age", "sentence"),
    [
        (35.0, "CA 125 is pending. Above 200 U/mL: see a gynaecologist."),
        (62.0, "CA 125 is pending. Above 35 U/mL: see a gynaecologist. Above 490 U/mL: refer to "
               "gynaecological oncology."),
    ],
)  # fmt: skip
def test_only_plausible_tipping_points_are_given(age, sentence):
    cyst = answers(age=age, postmenopausal=age > 50, ca125=None, ca125_status="pending")
    assert pending_ca125(assessed(cyst)) == sentence


@settings(max_examples=25)
@given(valid_answers())
def test_the_plan_changes_where_the_tipping_points_say(values):
    found = assessed({**values, "ca125": ""})
    for value, rises, action in tipping_points(found):
        if value is not None:
            at, beyond = (
                value,
                (value + (10 if value >= 100 else 1) if rises else value - 10 ** (value > 100)),
            )
            assert assessed({**values, "ca125": float(beyond)}).plan.action is action
            assert assessed({**values, "ca125": float(at)}).plan.action is not action


def test_a_ca125_that_nobody_ordered_is_never_called_pending():
    assert pending_ca125(assessed(answers(ca125=None))).startswith("There is no CA 125.")
    unordered = assessed(answers(CANCER, ca125=None, ca125_status="not-requested"))
    assert pending_ca125(unordered) == (
        "CA 125 was not requested. No plausible result would change the plan."
    )
    assert pending_ca125(assessed(answers())) is None
    assert pending_ca125(assessed(answers(ca125=None, age=None))) is None


def test_women_in_100_comes_from_a_validated_risk_that_nothing_overrules():
    found = assessed(answers(CANCER))
    assert frequency_text(found)[0].startswith(f"About {round(100 * found.top_line.risk)} in 100")
    assert frequency_text(assessed(answers(age=25.0, lesion_mm=35.0)))[0].startswith("Fewer than 1")
    for changes in ({"metastases": True}, {"ca125": 300.0}, {**MULTILOCULAR, "wall": "irregular"}):
        assert women_in_100(assessed(answers(changes))) is None
    assert women_in_100(assessed(answers(CANCER), {})) is None


def test_women_in_100_is_not_below_adnex_where_a_descriptor_fits():
    found = assessed(answers(age=62.0, postmenopausal=True, lesion_mm=90.0))
    count = round(100 * found.lesions[0].adnex.risk)
    assert count > 1
    assert frequency_text(found)[0].startswith(f"At most about {count} in 100")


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
    row = score_rows(assessed(answers(changes)), 0)[-1]
    assert row.value == value
    assert reading in row.reading


def test_each_model_has_a_page_and_a_demonstration_model_says_what_it_is():
    pages = all_facts(demonstration_models())
    assert ["demonstration" in page.title for page in pages] == [True] * 3 + [False] * 6
    assert "any decision about a patient" in pages[0].sections["When not to use it"]
