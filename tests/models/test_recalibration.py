from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import expit, logit

from ovarian_desktop.cohorts.simulation import simulate
from ovarian_desktop.exam.findings import examine
from ovarian_desktop.exam.variables import MODEL1, PAIR_INPUTS
from ovarian_desktop.learning.asymptotes import Asymptotes
from ovarian_desktop.learning.intercept import PRIOR_DEVIATION
from ovarian_desktop.models.card import TopLineRole
from ovarian_desktop.models.file import from_bytes, to_bytes
from ovarian_desktop.models.fitting import fit_risk_model, fit_type_model
from ovarian_desktop.models.recalibration import adnex_model, recalibrate
from ovarian_desktop.models.shipped import shipped_risk_model, shipped_type_model
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.scores.adnex import adnex
from tests.made_up import CANCER, lesion

CASES = [examine(row) for row in simulate(140, 3)]
EXAMS = [lesion(), lesion(CANCER), lesion(CANCER, ca125=None)]


def test_before_recalibration_it_is_adnex_and_has_no_interval():
    results = adnex_model().assess(EXAMS)
    assert [each.risk for each in results] == pytest.approx([adnex(one).risk for one in EXAMS])
    assert not any(each.has_interval or each.out_of_range for each in results)


def test_the_intercept_solves_the_penalised_score_equation_and_survives_the_file():
    y = np.array([each.malignant for each in CASES])
    model = from_bytes(to_bytes(recalibrate(adnex_model(), CASES)))
    for exam, with_ca125 in ((EXAMS[1], True), (EXAMS[2], False)):
        offsets = np.array([adnex(each, use_ca125=with_ca125).log_odds for each in CASES])
        shift = brentq(
            lambda a, o: (y - expit(o + a)).sum() - a / PRIOR_DEVIATION**2, -5, 5, offsets
        )
        assert abs(shift) > 0.1
        assert model.assess([exam])[0].risk == pytest.approx(expit(adnex(exam).log_odds + shift))
    assert model.card.simulated and model.companion.card.simulated
    assert model.prevalence == y.mean()


def test_an_imported_model_moves_with_its_interval_and_leaves_the_top_line():
    shipped = shipped_risk_model()
    imported = replace(shipped, card=replace(shipped.card, top_line=TopLineRole.REPLACES_ADNEX))
    fewer_cancers = [each for at, each in enumerate(CASES) if at % 3 == 0 or not each.malignant]
    local = recalibrate(imported, fewer_cancers)
    before, after = (logit(each.assess(EXAMS)[1][1:4]) for each in (imported, local))
    assert local.recalibration.shift < -0.3
    assert after - before == pytest.approx([local.recalibration.shift] * 3)
    assert not local.card.joins_top_line and local.card.validation is None
    assert local.card.version != imported.card.version
    assert recalibrate(local, fewer_cancers).recalibration == local.recalibration


def test_tumour_types_move_together_against_benign():
    local = from_bytes(to_bytes(recalibrate(shipped_type_model(), CASES)))
    before, after = (each.exam_probabilities(EXAMS) for each in (shipped_type_model(), local))
    ratios = after[:, 1:] / after[:, :1] / (before[:, 1:] / before[:, :1])
    assert ratios == pytest.approx(np.full((3, 3), np.exp(local.recalibration.shift)))
    assert after.sum(axis=1) == pytest.approx(1)


def test_recalibration_needs_both_outcomes():
    with pytest.raises(Refusal, match="benign and malignant"):
        recalibrate(adnex_model(), [each for each in CASES if each.malignant])


def test_three_types_where_there_is_no_metastasis():
    cases = [examine(row) for row in simulate(300, 3, "iota") if row["outcome"] != "metastatic"]
    model = from_bytes(to_bytes(fit_type_model(cases, PAIR_INPUTS)))
    assert model.types == ("benign", "borderline", "invasive")
    cyst, cancer, _ = (each.probabilities for each in model.assess(EXAMS))
    assert (np.argmax(cyst), np.argmax(cancer), sum(cancer)) == (0, 2, pytest.approx(1))
    with pytest.raises(Refusal, match="borderline"):
        fit_type_model(
            [each for each in cases if each.values["outcome"] != "borderline"], PAIR_INPUTS
        )


def test_a_linear_models_equation_gives_its_risks():
    hybrid = fit_risk_model(CASES, MODEL1, kernel="linear", hybrid=True)
    posterior = replace(hybrid.fitted.probabilities, asymptotes=Asymptotes(0.05, 0.9, 0.01, 0.01))
    bounded = replace(hybrid, fitted=replace(hybrid.fitted, probabilities=posterior))
    for start in (adnex_model(), shipped_risk_model("LS-SVM1 linear"), hybrid, bounded):
        for model in (start, from_bytes(to_bytes(recalibrate(start, CASES[:30])))):
            rows, (intercept, coefficients, floor, ceiling) = model.design(CASES), model.equation
            risks = floor + (ceiling - floor) * expit(intercept + rows @ coefficients)
            assert risks == pytest.approx(model.probabilities(rows))
    assert shipped_risk_model().equation is None
