from pathlib import Path

import pytest

from ovarian_desktop.locations import TRAINED_MODELS
from ovarian_desktop.record import local_models
from ovarian_desktop.record.folders import outside_the_program
from ovarian_desktop.refusal import Refusal
from tests.record.examples import exam, sonographer


def add(clinic, name, kind="risk", trained_on=()):
    return local_models.add(
        clinic, name=name, kind=kind, file=name.encode(), notes={"auc": 0.9}, trained_on=trained_on
    ).id


def in_use(clinic, kind="risk"):
    model = local_models.active(clinic, kind)
    return model and model.name


def test_rolling_back_walks_back_through_the_activations(clinic):
    for name in "ABC":
        local_models.activate(clinic, add(clinic, name))
    local_models.activate(clinic, add(clinic, "T", "type"))
    local_models.deactivate(clinic, "risk")
    seen = [in_use(clinic)]
    for _ in range(4):
        local_models.roll_back(clinic, "risk")
        seen.append(in_use(clinic))
    assert seen == [None, "C", "B", "A", None]
    with pytest.raises(Refusal, match="no activation"):
        local_models.roll_back(clinic, "risk")
    assert in_use(clinic, "type") == "T"
    assert [model.name for model in local_models.listed(clinic)] == list("TCBA")
    assert [step.action for step in local_models.history(clinic)].count("rolled back") == 4
    assert len(clinic.audit_trail("model rolled back")) == 4


def test_a_sonographer_uses_the_active_model(clinic):
    local_models.activate(clinic, add(clinic, "A"))
    with sonographer(clinic) as user:
        model = local_models.active(user, "risk")
        assert (local_models.load(user, model.id), model.notes) == (b"A", {"auc": 0.9})


def test_a_deleted_model_cannot_come_back_by_rollback(clinic):
    model = add(clinic, "A")
    local_models.activate(clinic, model)
    local_models.delete(clinic, model)
    assert local_models.roll_back(clinic, "risk") is None
    with pytest.raises(Refusal, match="no longer"):
        local_models.load(clinic, model)


def test_a_model_knows_its_patients_by_id_or_else_by_their_answers(clinic):
    model = add(clinic, "A", trained_on=exam("EX-1").findings() + exam("", age="61").findings())
    others = [exam("ex-1", age="50"), exam("EX-2"), exam("", age="61"), exam("", age="62")]
    rows = [each.findings()[0] for each in others]
    assert local_models.has_seen(clinic, model, rows) == [True, False, True, False]


def test_an_export_is_audited_and_never_lands_in_the_programs_folders(clinic, tmp_path):
    model = add(clinic, "A")
    with pytest.raises(Refusal, match="outside the program"):
        local_models.export(clinic, model, TRAINED_MODELS / "local.ovmodel")
    local_models.export(clinic, model, tmp_path / "a.ovmodel")
    assert (tmp_path / "a.ovmodel").read_bytes() == b"A"
    assert len(clinic.audit_trail("model exported")) == 1


def test_the_rest_of_a_checkout_is_not_the_program():
    checkout = Path(__file__).resolve().parents[2]
    assert outside_the_program(checkout / "ours.ovmodel") == checkout / "ours.ovmodel"
    with pytest.raises(Refusal, match="outside the program"):
        outside_the_program(checkout / "tests" / ".." / "ovarian_desktop" / "ours.ovmodel")
