from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from ovarian_desktop.assessment.assess import assess_exams
from ovarian_desktop.assessment.results import demonstration_models
from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.exam.findings import examine
from ovarian_desktop.models.card import TopLineRole
from ovarian_desktop.models.decision import Thresholds
from ovarian_desktop.models.file import from_bytes, load_model, to_bytes
from ovarian_desktop.models.shipped import shipped_risk_model
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.training.cases import next_step
from ovarian_desktop.reports.training.cautions import cautions
from ovarian_desktop.reports.training.checks import summary
from ovarian_desktop.reports.training.report import overview, tripod_report
from ovarian_desktop.research.training.activation import (
    activate,
    candidate_for_clinic,
    export,
    referral_policy,
)
from ovarian_desktop.research.training.adoption import Adoption, adopt
from ovarian_desktop.research.training.candidate import train
from ovarian_desktop.research.training.exploration import explore
from ovarian_desktop.research.training.recipe import Recipe
from ovarian_desktop.scores.adnex import adnex

ADNEX = Adoption()


def shifted(table, shift):
    """Outcomes drawn from ADNEX's own risks, with its log-odds off by `shift`."""
    risks = expit([adnex(examine(row)).log_odds + shift for row in table])
    drawn = np.random.default_rng(1).random(len(table)) < risks
    return [
        {**row, "outcome": "malignant" if each else "benign"}
        for row, each in zip(table, drawn, strict=True)
    ]


def with_cancers(table, cancers):
    spare = [row for row in table if row["outcome"] != "benign"][cancers:]
    return [row for row in table if row not in spare]


@pytest.fixture(scope="module")
def theirs(rows, cases_of):
    """Another hospital's model, as its file gives it."""
    recipe = Recipe(kernel="linear", hybrid=True)
    return from_bytes(to_bytes(train(cases_of(rows(620)), recipe, name="Theirs").model))


def test_a_small_clinic_corrects_a_clear_miscalibration_of_adnex(rows, cases_of):
    table = shifted(rows(140), -2)
    candidate = adopt(cases_of(table), ADNEX)
    model = from_bytes(to_bytes(candidate.model))
    lesion = examine(table[0])
    shift = model.recalibration.shift

    assert 20 <= candidate.main.checks.sample.counts["malignant"] < 50
    assert candidate.activatable and model.card.top_line is TopLineRole.REPLACES_ADNEX
    assert candidate.main.checks.original_intercept.value < shift < -1, "it is shrunk towards 0"
    assert model.assess([lesion])[0].risk == pytest.approx(expit(adnex(lesion).log_odds + shift))
    assert "too high here" in " ".join(overview(candidate))
    assert "table-1" in str(tripod_report(candidate))


def test_adnex_is_left_alone_where_it_is_right(rows, cases_of):
    candidate = adopt(cases_of(shifted(rows(140), 0)), ADNEX)
    assert "miscalibration" in candidate.main.checks.failed
    assert not candidate.model.card.joins_top_line


@pytest.mark.parametrize(("cancers", "enough"), [(19, False), (20, True)])
def test_twenty_of_each_outcome_are_needed(rows, cases_of, cancers, enough):
    candidate = adopt(cases_of(with_cancers(rows(140), cancers)), ADNEX)
    assert candidate.main.checks.results["sample-size"] == enough


def test_exploring_says_how_many_more_cancers_each_step_needs(rows, cases_of):
    few, more = (explore(cases_of(with_cancers(rows(140), count))) for count in (19, 28))
    assert [few.shortfalls[each] for each in ("validate", "adopt", "train")] == [
        {},
        {"malignant": 1},
        {"malignant": 31},
    ]
    assert "Recalibrating ADNEX needs 1 more cancer." in next_step(few)
    assert more.recalibration_suits and "22 more cancers" in next_step(more)


def test_a_model_file_is_scored_as_it_is_and_earns_its_place_anew(theirs, rows, cases_of):
    candidate = adopt(cases_of(rows(120, seed=2)), Adoption(theirs))
    held_out = candidate.main.held_out["candidate"].values

    assert held_out == pytest.approx(theirs.exam_probabilities(candidate.main.tested.findings))
    assert candidate.activatable and candidate.model.card.version == theirs.card.version
    assert theirs.card.top_line is TopLineRole.REPLACES_ADNEX
    assert candidate.model.card.top_line is not TopLineRole.REPLACES_ADNEX


@pytest.mark.parametrize("role", TopLineRole)
def test_the_referrals_that_are_counted_are_those_that_exams_give(theirs, rows, cases_of, role):
    cases = cases_of(rows(120, seed=2))
    settings = Settings(referral_risk=0.2, thresholds=Thresholds(prevalence=0.2))
    checks = adopt(cases, Adoption(theirs), policy=referral_policy(settings)).main.checks
    active = replace(theirs, card=replace(theirs.card, top_line=role))
    models = replace(demonstration_models(), risk=active)
    exams = assess_exams([[lesion] for lesion in cases.findings], models, settings)
    referred = np.array([each.plan.action.code == "oncology" for each in exams])

    counted = checks.referrals.under(role)
    assert counted.missed == pytest.approx(0.2 * (~referred[cases.malignant]).mean())
    assert counted.needless == pytest.approx(0.8 * referred[~cases.malignant].mean())


def test_a_model_file_that_is_off_here_is_told_so_and_can_be_recalibrated(theirs, rows, cases_of):
    cases = cases_of(with_cancers(rows(400, seed=2), 25))
    as_it_is, local = (adopt(cases, Adoption(theirs, again)) for again in (False, True))

    assert "too high on the whole" in cautions(as_it_is.main)[0]
    assert local.activatable and cautions(local.main) == []
    assert local.main.checks.calibration.log_loss < as_it_is.main.checks.calibration.log_loss


def test_a_model_file_cannot_be_validated_on_its_own_training_cases(theirs, rows, cases_of):
    assert adopt(cases_of(rows(620)), Adoption(theirs)).main.checks.failed == ["new-patients"]
    small = cases_of(rows(140))
    assert not adopt(small, Adoption(adopt(small, ADNEX).model)).main.checks.new_patients


def test_the_record_keeps_an_exported_models_patients_out_of_its_validation(
    clinic, rows, cases_of, tmp_path
):
    recipe, path = Recipe(kernel="linear", validation="temporal"), tmp_path / "ours.ovmodel"
    export(clinic, train(cases_of(rows()[:200]), recipe), path)
    back = candidate_for_clinic(clinic, cases_of(rows()), Adoption(load_model(path)), summary)
    assert len(back.main.held_out) == 100


def test_recalibration_does_not_make_a_demonstration_model_real(rows, cases_of):
    candidate = adopt(cases_of(rows(140)), Adoption(shipped_risk_model("LS-SVM1 RBF"), True))
    assert "real-patients" in candidate.main.checks.failed and candidate.model.card.simulated


def test_cases_without_the_models_inputs_are_refused_by_name(theirs, rows, cases_of):
    with pytest.raises(Refusal, match="lacking Ascites"):
        adopt(cases_of(rows(140, drop=["ascites"])), Adoption(theirs))


def test_without_any_ca125_adnex_is_not_replaced(rows, cases_of):
    candidate = adopt(cases_of(shifted(rows(140, drop=["ca125"]), 2)), ADNEX)
    assert candidate.activatable and candidate.companion is None
    assert candidate.model.card.top_line is TopLineRole.HIGHER_OF_TWO


def test_a_later_model_meets_the_recalibration_refitted_in_its_folds(clinic, rows, cases_of):
    cases = cases_of(shifted(rows(140), -2))
    first = candidate_for_clinic(clinic, cases, ADNEX, summary)
    activate(clinic, first, summary)
    later = candidate_for_clinic(clinic, cases, replace(Recipe(), kernel="linear"), summary).main

    assert later.active.basis == "refitted"
    assert later.checks.policy.active_role is TopLineRole.REPLACES_ADNEX
