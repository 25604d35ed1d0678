from pathlib import Path

import pytest

from ovarian_desktop.locations import TRAINED_MODELS
from ovarian_desktop.models.file import load_model
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.folders import (
    has_own_model,
    outside_the_program,
    own_model_marker,
    record_exists,
)
from ovarian_desktop.refusal import Refusal
from tests.record.examples import ADMIN, FIRST_FORMAT, exam, save, sonographer


def add(clinic, name, kind="risk", trained_on=()):
    return clinic.models.add(
        name=name, kind=kind, file=name.encode(), notes={"auc": 0.9}, trained_on=trained_on
    ).id


def in_use(clinic, kind="risk"):
    model = clinic.models.active(kind)
    return model and model.name


def test_rolling_back_walks_back_through_the_activations(clinic):
    for name in "ABC":
        clinic.models.activate(add(clinic, name))
    clinic.models.activate(add(clinic, "T", "type"))
    clinic.models.deactivate("risk")
    seen = [in_use(clinic)]
    for _ in range(4):
        clinic.models.roll_back("risk")
        seen.append(in_use(clinic))
    assert seen == [None, "C", "B", "A", None]
    with pytest.raises(Refusal, match="no activation"):
        clinic.models.roll_back("risk")
    assert in_use(clinic, "type") == "T"
    assert [model.name for model in clinic.models.listed()] == list("TCBA")
    assert [step.action for step in clinic.models.history()].count("rolled back") == 4
    assert len(clinic.audit.trail("model rolled back")) == 4


def test_a_sonographer_uses_the_active_model(clinic):
    clinic.models.activate(add(clinic, "A"))
    with sonographer(clinic) as user:
        model = user.models.active("risk")
        assert (user.models.load(model.id), model.notes) == (b"A", {"auc": 0.9})


def test_a_deleted_model_cannot_come_back_by_rollback(clinic):
    model = add(clinic, "A")
    clinic.models.activate(model)
    clinic.models.delete(model)
    assert clinic.models.roll_back("risk") is None
    with pytest.raises(Refusal, match="no longer"):
        clinic.models.load(model)


def test_a_model_knows_its_patients_by_id_or_else_by_their_answers(clinic):
    model = add(clinic, "A", trained_on=exam("EX-1").findings() + exam("", age="61").findings())
    others = [
        exam("ex-1", age="50"),
        exam("EX-2", age="51"),
        exam("", age="61"),
        exam("", age="62"),
        exam("EX-3"),
    ]
    rows = [each.findings()[0] for each in others]
    assert clinic.models.has_seen(model, rows) == [True, False, True, False, True]


def test_an_export_is_audited_and_never_lands_in_the_programs_folders(clinic, tmp_path):
    file, rows = (FIRST_FORMAT / "model.ovmodel").read_bytes(), exam("EX-1").findings()
    model = clinic.models.add(name="A", kind="risk", file=file, notes={}, trained_on=rows).id
    with pytest.raises(Refusal, match="outside the program"):
        clinic.models.export(model, TRAINED_MODELS / "local.ovmodel")
    clinic.models.export(model, tmp_path / "a.ovmodel")
    version = load_model(tmp_path / "a.ovmodel").card.version
    rows += exam("EX-2", age="51").findings()
    clinic.models.delete(model)
    assert clinic.models.trained_on(version, rows) == [True, False]
    assert len(clinic.audit.trail("model exported")) == 1


def test_the_rest_of_a_checkout_is_not_the_program():
    checkout = Path(__file__).resolve().parents[2]
    assert outside_the_program(checkout / "ours.ovmodel") == checkout / "ours.ovmodel"
    with pytest.raises(Refusal, match="outside the program"):
        outside_the_program(checkout / "tests" / ".." / "ovarian_desktop" / "ours.ovmodel")


def test_a_model_trained_on_an_export_knows_her_by_her_study_code_until_she_is_erased(clinic):
    case = save(clinic, "EX-1").case
    coded = exam(clinic.patients.known("EX-1").study_code).findings()
    model = add(clinic, "A", trained_on=coded)
    clinic.models.note_export("1234", coded + exam("EX-2", age="51").findings())
    assert clinic.models.has_seen(model, exam("EX-1").findings()) == [True]
    assert clinic.models.trained_on("1234", exam("EX-1").findings()) == [True]
    assert clinic.models.trained_on("5678", coded) is None
    assert [each.name for each in clinic.erasure.erase(case, with_models=False).models] == ["A"]
    assert clinic.models.trained_on("1234", exam("EX-1").findings()) == [False]


def test_whether_an_own_model_is_in_use_is_known_without_a_sign_in(clinic):
    model = add(clinic, "A")
    assert not has_own_model()
    clinic.models.activate(model)
    own_model_marker().unlink()  # as after a restore
    Clinic.sign_in(*ADMIN).close()
    assert has_own_model()
    clinic.models.delete(model)
    assert not has_own_model()


def test_a_record_that_this_account_may_not_read_does_not_stop_the_start(monkeypatch):
    def denied(*_, **__):
        raise PermissionError(13, "Access is denied")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "stat", denied)
        assert (record_exists(), has_own_model()) == (True, False)
