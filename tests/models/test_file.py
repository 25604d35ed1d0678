import io
import json
import zipfile
from dataclasses import fields, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ovarian_desktop.cohorts.simulation import simulate
from ovarian_desktop.exam.findings import examine
from ovarian_desktop.exam.variables import VARIABLES
from ovarian_desktop.learning import link
from ovarian_desktop.models import file, schema
from ovarian_desktop.models.fitting import fit_risk_model
from ovarian_desktop.models.shipped import shipped_risk_model, shipped_type_model
from ovarian_desktop.refusal import Refusal
from tests.made_up import CANCER, lesion

SMALL = file.to_bytes(shipped_risk_model("LS-SVM1 linear"))


def edited(change, *, sign):
    """The small model's file with its JSON changed, and with or without a fresh checksum."""
    with zipfile.ZipFile(io.BytesIO(SMALL)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    document, checksum = json.loads(members["model.json"]), members.pop("sha256.txt")
    change(document)
    members["model.json"] = json.dumps(document).encode()
    members["sha256.txt"] = file._checksum(members) if sign else checksum
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize("load", [shipped_risk_model, shipped_type_model])
def test_a_saved_model_gives_the_same_numbers(load, tmp_path):
    model, lesions = load(), [lesion(), lesion(CANCER, ca125=None)]
    file.save_model(model, tmp_path / "m.ovmodel")
    again = file.load_model(tmp_path / "m.ovmodel")
    assert (again.card, again.inputs) == (model.card, model.inputs)
    assert [r[1:] for r in again.assess(lesions)] == [r[1:] for r in model.assess(lesions)]


@pytest.mark.parametrize(
    ("change", "sign", "cause"),
    [
        (lambda d: d["model"]["card"].update(simulated=False), False, "checksum"),
        (lambda d: d.update(format=3), True, "format 3"),
        (lambda d: d["model"].pop("inputs"), True, "do not make a model"),
        (lambda d: d["model"]["card"].update(simulated=0), True, "do not make a model"),
        (lambda d: d["model"]["fitted"].update(posterior={}), True, "do not make a model"),
        (lambda d: d["known_cases"][1]["answers"].reverse(), True, "known cases"),
        (lambda d: d["model"]["fitted"]["posterior"].update(shape_error=0.3), True, "known cases"),
        (lambda d: d["known_cases"][0]["exams"][1].update(ca125=501), True, "known cases"),
    ],
)
def test_a_changed_file_is_refused_with_its_cause(change, sign, cause):
    with pytest.raises(Refusal, match=cause):
        file.from_bytes(edited(change, sign=sign))


@given(st.data())
def test_a_damaged_byte_is_refused_or_harmless(data):
    content = bytearray(SMALL)
    content[data.draw(st.integers(0, len(content) - 1))] ^= data.draw(st.integers(1, 255))
    try:
        model = file.from_bytes(bytes(content))
    except Refusal as refusal:
        assert "model file" in str(refusal)
    else:
        assert file.to_bytes(model) == SMALL


def test_other_files_are_refused(tmp_path, monkeypatch):
    np.savez(tmp_path / "arrays.npz", a=np.zeros(3))
    (tmp_path / "cut").write_bytes(SMALL[:3000])
    for name, cause in (("arrays.npz", "not a model"), ("cut", "cut short"), ("no", "be read")):
        with pytest.raises(Refusal, match=cause):
            file.load_model(tmp_path / name)
    monkeypatch.setattr(file, "MAX_BYTES", len(SMALL) + 1)
    with pytest.raises(Refusal, match="over the limit"):
        file.from_bytes(SMALL)


def test_the_schema_leaves_out_no_attribute_but_the_training_cases_own_log_odds():
    for cls, attributes in schema.RECORDS.values():
        assert set(attributes.values()) == {field.name for field in fields(cls)} - {"left_out"}


def test_the_programs_constants_do_not_move_a_saved_model(monkeypatch):
    model = fit_risk_model([examine(row) for row in simulate(80, 1)], ["Age", "PI", "papillations"])
    saved, before = file.to_bytes(model), model.assess([lesion()])[0][1:]
    monkeypatch.setattr(link, "_SHAPE_ERROR", 0.5)
    monkeypatch.setattr(link, "INTERVAL_LEVEL", 0.8)
    monkeypatch.setitem(VARIABLES, "PI", replace(VARIABLES["PI"], no_flow=9.0))
    assert file.from_bytes(saved).assess([lesion()])[0][1:] == before
    monkeypatch.setitem(VARIABLES, "papillations", replace(VARIABLES["papillations"], derive=float))
    with pytest.raises(Refusal, match="known cases"):
        file.from_bytes(saved)
