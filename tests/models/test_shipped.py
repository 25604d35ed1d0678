import numpy as np
import pytest
from hypothesis import given, settings

from ovarian_desktop.exam.findings import Needs, examine
from ovarian_desktop.models.decision import Thresholds, risk_scale
from ovarian_desktop.models.file import load_model
from ovarian_desktop.models.shipped import (
    RISK_MODELS,
    shipped_path,
    shipped_risk_model,
    shipped_type_model,
)
from ovarian_desktop.research.demonstration import write_demonstration_models
from tests.made_up import CANCER, answers, lesion, valid_answers


def test_the_seeded_build_gives_the_models_that_ship(tmp_path):
    write_demonstration_models(tmp_path)
    names = sorted(path.name for path in tmp_path.iterdir())
    folder = shipped_path("").parent
    assert names == sorted(path.name for path in folder.iterdir())
    for name in names:
        built, shipped = load_model(tmp_path / name), load_model(folder / name)
        rows = shipped.design([lesion(), lesion(CANCER), lesion(ascites=True, ca125=300)])
        assert built.probabilities(rows) == pytest.approx(shipped.probabilities(rows), abs=1e-4)
        assert "demonstration model" in shipped.card.title


@pytest.mark.parametrize("name", RISK_MODELS)
@settings(max_examples=20)
@given(valid_answers())
def test_a_higher_ca125_never_lowers_the_risk(name, values):
    lesions = [examine({**values, "ca125": value}) for value in np.geomspace(0.01, 1e5, 120)]
    results = shipped_risk_model(name).assess(lesions)
    assert np.diff([each.risk for each in results]).min() >= -1e-12
    assert all(0 < each.low < each.risk < each.high < 1 for each in results)


def test_the_companion_answers_while_ca125_is_pending_but_not_when_it_is_unreadable():
    unreadable = examine(answers(ca125=None), {"ca125": "not a number"})
    pending, known, blank = shipped_risk_model().assess([lesion(ca125=None), lesion(), unreadable])
    assert pending.model.card.title.startswith("LS-SVM1 RBF without CA 125 (demonstration")
    assert known.model is shipped_risk_model()
    assert blank.fields == ("ca125",)


def test_an_exam_is_never_imputed():
    for model in (shipped_risk_model(), shipped_type_model()):
        (result,) = model.assess([lesion(shadows=None, ascites=None)])
        assert isinstance(result, Needs)
        assert result.fields == ("shadows", "ascites")


def test_an_input_beyond_the_training_range_is_flagged():
    results = shipped_risk_model().assess([lesion(), lesion(ca125=100_000)])
    assert [each.out_of_range for each in results] == [(), ("ca125",)]


def test_the_clinics_prevalence_moves_the_odds():
    model = shipped_risk_model()
    own, rare = (model.assess([lesion(CANCER)], prevalence)[0].risk for prevalence in (None, 0.1))
    assert (rare / (1 - rare)) / (own / (1 - own)) == pytest.approx((1 / 9) / (134 / 291))


def test_the_decision_levels_as_risks():
    scale = risk_scale(Thresholds(), 0.315)
    assert scale.levels == pytest.approx({0.5: 0.187, 0.4: 0.133, 0.3: 0.090}, abs=5e-4)
    decisions = [scale.decision(risk) for risk in (0.089, 0.13, 0.134, 0.36)]
    assert decisions == [(False, False), (False, True), (True, True), (True, False)]


def test_a_cost_ratio_puts_level_one_half_at_the_classical_threshold():
    scale = risk_scale(Thresholds(prevalence=0.2, cost_ratio=9, level=0.5), 0.315)
    assert scale.levels[0.5] == pytest.approx(1 / (1 + 9))
