from dataclasses import replace

import numpy as np
import pytest

from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.locations import TRAINED_MODELS
from ovarian_desktop.record.clinic import models_in_use
from ovarian_desktop.record.settings import save_settings
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.training.checks import results_of, summary
from ovarian_desktop.research.training import activation
from ovarian_desktop.research.training.activation import export
from ovarian_desktop.research.training.recipe import Recipe
from ovarian_desktop.research.training.top_line import ACTIVE, CANDIDATE

FULL = Recipe(kernel="linear", prune=False, validation="temporal")
WEAKER = replace(FULL, inputs=("Age", "Meno", "L_CA125"))


def train_for_clinic(clinic, cases, recipe, name=""):
    return activation.candidate_for_clinic(clinic, cases, recipe, summary, name)


def activate(clinic, candidate):
    return activation.activate(clinic, candidate, summary)


@pytest.fixture(scope="module")
def table(rows):
    return rows(900, drop=["oncology_centre"])


def in_use(clinic):
    return models_in_use(clinic, Settings()).risk.card


def test_activation_is_used_recorded_and_reversible(clinic, table, cases_of):
    activate(clinic, train_for_clinic(clinic, cases_of(table), WEAKER, "First"))
    activate(clinic, train_for_clinic(clinic, cases_of(table), FULL, "Second"))
    assert in_use(clinic).name == "Second"
    assert in_use(None).simulated
    assert {"model trained", "model activated"} <= {each.action for each in clinic.audit.trail()}

    clinic.models.roll_back("risk")
    assert in_use(clinic).name == "First"
    clinic.models.roll_back("risk")
    assert in_use(clinic).simulated


def test_a_model_that_fails_is_refused_with_its_reasons_and_not_kept(clinic, table, cases_of):
    candidate = train_for_clinic(clinic, cases_of(table[:100]), FULL)
    with pytest.raises(Refusal, match="sample-size"):
        activate(clinic, candidate)
    assert clinic.models.listed() == []


def test_on_its_own_training_cases_the_active_recipe_is_refitted(clinic, table, cases_of):
    first = train_for_clinic(clinic, cases_of(table), FULL)
    activate(clinic, first)
    renumbered = [{**row, "patient_id": f"EX-{n}"} for n, row in enumerate(table)]
    second = train_for_clinic(clinic, cases_of(renumbered), WEAKER)

    assert second.main.held_out[ACTIVE].values == pytest.approx(
        first.main.held_out[CANDIDATE].values
    )
    assert "fitted afresh" in results_of(second.main).note(ACTIVE)
    with pytest.raises(Refusal, match="fails: active"):
        activate(clinic, second)


def test_the_active_model_is_compared_only_on_patients_new_to_it(clinic, table, cases_of):
    activate(clinic, train_for_clinic(clinic, cases_of(table[:700]), FULL))
    corrected = [{**row, "ca125": row["ca125"] + 1} for row in table]
    part = train_for_clinic(clinic, cases_of(corrected), FULL).main

    scored = part.held_out[ACTIVE].scored
    ids = np.array([lesion.values["patient_id"] for lesion in part.cases.findings])[
        part.validation.splits[0].test
    ]
    assert set(ids[scored]) == {row["patient_id"] for row in table[700:]}


def test_a_candidate_cannot_replace_a_model_that_it_never_met(clinic, table, cases_of):
    weaker, full = (train_for_clinic(clinic, cases_of(table), each) for each in (WEAKER, FULL))
    activate(clinic, full)
    with pytest.raises(Refusal, match="was not compared with it"):
        activate(clinic, weaker)
    with pytest.raises(Refusal, match="already in use"):
        activate(clinic, full)


def test_a_role_holds_for_the_settings_at_which_it_was_judged(clinic, table, cases_of):
    before = train_for_clinic(clinic, cases_of(table), FULL)
    entry = activate(clinic, before)
    save_settings(changed := Settings(referral_risk=0.2))

    assert not activation.is_judged_for(entry, activation.referral_policy(changed))
    with pytest.raises(Refusal, match="Validate the model again"):
        activate(clinic, before)
    again = activate(clinic, train_for_clinic(clinic, cases_of(table), FULL))
    assert activation.is_judged_for(again, activation.referral_policy(changed))


def test_once_there_is_a_record_training_needs_an_administrator(clinic, table, cases_of):
    with pytest.raises(Refusal, match="administrator"):
        train_for_clinic(None, cases_of(table), FULL)


def test_a_model_is_never_written_into_the_program(table, cases_of):
    candidate = train_for_clinic(None, cases_of(table[:200]), FULL)
    with pytest.raises(Refusal, match="outside the program"):
        export(None, candidate, TRAINED_MODELS / "ours.ovmodel")
    assert not (TRAINED_MODELS / "ours.ovmodel").exists()
