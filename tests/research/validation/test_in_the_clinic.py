import pytest

from ovarian_desktop.cohorts.simulation import simulate
from ovarian_desktop.exam.findings import examine
from ovarian_desktop.models.file import save_model, to_bytes
from ovarian_desktop.models.fitting import fit_risk_model
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.training.cases import Source, assemble
from ovarian_desktop.research.validation.in_the_clinic import chosen_models, note_export
from tests.record.examples import sonographer


def test_the_record_says_whom_its_models_and_their_exports_were_trained_on(clinic, tmp_path):
    findings = [examine(row) for row in simulate(80, seed=1)]
    model = fit_risk_model(findings[:60], ["Age"], name="Ours", source="", kernel="linear")
    stored = clinic.models.add(
        name="Ours", kind="risk", file=to_bytes(model), notes={}, trained_on=findings[:60]
    )
    clinic.models.note_export(model.card.version, findings[:60])
    save_model(model, path := tmp_path / "ours.ovmodel")
    _, seen = chosen_models(clinic, [stored.id, path], assemble([Source("cases", findings)]))
    assert list(seen.values()) == [[True] * 60 + [False] * 20] * 2


def test_only_an_administrator_writes_the_folder_and_that_is_audited(clinic, tmp_path):
    with sonographer(clinic) as user, pytest.raises(Refusal, match="Only an administrator"):
        note_export(user, tmp_path / "out")
    note_export(clinic, tmp_path / "out")
    assert len(clinic.audit.trail("results exported")) == 1
