import csv
import json

import pytest
from sklearn.metrics import roc_auc_score
from typer.testing import CliRunner

from ovarian_desktop.cli import app
from ovarian_desktop.locations import TRAINED_MODELS
from ovarian_desktop.models.file import load_model
from ovarian_desktop.refusal import Refusal
from tests.ui.admin.researcher import write_cases

QUICKLY = ("--kernel", "linear", "--no-prune")


def ovarian(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


def figures(*words):
    return json.loads(ovarian(*words, "--json").stdout, parse_constant=pytest.fail)


@pytest.fixture
def model(tmp_path):
    return tmp_path / "ours.ovmodel"


def test_a_model_is_trained_and_then_evaluated_on_other_cases(tmp_path, model):
    ours, theirs = (write_cases(tmp_path / f"{seed}.csv", 300, seed) for seed in (1, 2))
    trained = figures("train", ours, "--output", model, *QUICKLY)
    assert (trained["cases"], trained["activatable"], trained["reasons"]) == (300, True, [])
    assert trained["auc"] == load_model(model).card.validation.auc

    fresh, again = figures("evaluate", model, theirs), figures("evaluate", model, ours)
    assert (fresh["cases"], fresh["training_cases"], fresh["warnings"]) == (300, 0, [])
    assert fresh["auc"] == pytest.approx(trained["auc"], abs=0.05)
    assert {"calibration_slope", "log_loss"} <= fresh.keys() & trained.keys()
    assert again["training_cases"] == 300
    assert "own training cases" in ovarian("evaluate", model, ours).stderr


def test_inputs_may_be_headers_fields_or_symbols(tmp_path, model):
    file = write_cases(tmp_path / "cases.csv", 100, **{"HE 4": lambda row: row["ca125"] + 30})
    inputs = "age, CA125,colour_score,Pap,he 4"
    trained = figures("train", file, "--output", model, "--inputs", inputs, *QUICKLY)
    assert trained["inputs"] == ["Age", "L_CA125", "Colsc2", "Colsc3", "Colsc4", "Pap", "HE 4"]
    assert figures("evaluate", model, file)["cases"] == 100


def test_the_centre_can_be_given_for_adnex(tmp_path, model):
    file = write_cases(tmp_path / "cases.csv", 100, drop=["oncology_centre"])
    words = ("train", file, "--output", model, *QUICKLY)
    assert "want of Oncology centre" in ovarian(*words).stdout
    assert figures(*words, "--other-centre")["against"]["ADNEX"]["cases"] == 100


def test_an_input_that_can_be_read_in_two_ways_stops_training_only_if_it_is_used(tmp_path, model):
    coded = {"ascites": lambda row: 1 + row["ascites"]}
    words = (
        "train",
        write_cases(tmp_path / "cases.csv", 100, **coded),
        "--output",
        model,
        *QUICKLY,
    )
    with pytest.raises(Refusal, match="“ascites”"):
        ovarian(*words)
    assert figures(*words, "--inputs", "age,ca125")["cases"] == 100


def test_a_side_column_in_doubt_is_left_out_with_a_note(tmp_path, model):
    from_zero = {"colour_score": lambda row: row["colour_score"] - 1}
    file = write_cases(tmp_path / "cases.csv", 100, **from_zero)
    trained = figures("train", file, "--output", model, *QUICKLY)
    assert "Colsc3" not in trained["inputs"]
    assert any("“colour_score” is not read" in note for note in trained["notes"])


def test_every_predictor_of_an_adnex_export_can_be_an_input(tmp_path, model):
    many = {"locules_gt_10": lambda row: row.get("locules", 0) > 10}
    file = write_cases(tmp_path / "cases.csv", 100, drop=["locules"], **many)
    inputs = ["Age", "papillations", "locules_gt_10", "metastases", "oncology_centre"]
    trained = figures("train", file, "--output", model, "--inputs", ",".join(inputs), *QUICKLY)
    assert trained["inputs"] == inputs
    # The form counts locules, but not those of a solid tumour.
    assert figures("evaluate", model, write_cases(file, 100, drop=()))["cases"] == 100


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--inputs", "patient_id"], "cannot be an input"),
        (["--inputs", "outcome"], "cannot be an input"),
        (["--inputs", "lesion_mm"], "No case has a value for Lesion size"),
        (["--four-classes"], "no stated type"),
        (["--hybrid", "--four-classes"], "cannot start from ADNEX"),
        (["--output", TRAINED_MODELS / "ours.ovmodel"], "outside the program"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(tmp_path, model, options, cause):
    with pytest.raises(Refusal, match=cause):
        ovarian("train", write_cases(tmp_path / "cases.csv", 60), "--output", model, *options)
    assert not model.exists()


def test_the_cases_are_never_overwritten(tmp_path):
    file = write_cases(tmp_path / "cases.csv", 60)
    with pytest.raises(Refusal, match="would overwrite"):
        ovarian("train", file, "--output", file)


def test_soochow_trains_only_the_right_way_round(shared, model):
    words = ("train", shared / "data" / "soochow.csv", "--output", model, "--outcome", "TYPE")
    right, wrong = (figures(*words, *QUICKLY, "--malignant", value) for value in "01")
    assert right["activatable"] and 0.85 < right["auc"] < 0.91
    assert not wrong["activatable"] and "reversed" in wrong["reasons"][0]


def test_the_folder_holds_the_held_out_predictions_and_the_further_analyses(
    tmp_path, model, monkeypatch
):
    drawn = dict.fromkeys(("svg", "pdf", "png"), b"<svg/>")
    monkeypatch.setattr("ovarian_desktop.reports.drawing.render_each", lambda *_, **__: drawn)
    gappy = {"ca125": lambda row: row["ca125"] if row["age"] % 8 else None}
    file, folder = write_cases(tmp_path / "cases.csv", 100, **gappy), tmp_path / "paper"
    words = ("--inputs", "age,ca125,ascites", "--folder", folder, "--subgroup", "bilateral")
    trained = figures("train", file, "--output", model, *words, *QUICKLY)

    with (folder / "predictions.csv").open(encoding="utf-8-sig") as table:
        rows = list(csv.DictReader(table))
    outcomes, risks = ([float(row[name]) for row in rows] for name in ("malignant", "candidate"))
    assert roc_auc_score(outcomes, risks) == pytest.approx(trained["auc"])
    assert len(rows) == trained["cases"] < 100
    report = (folder / "report.html").read_text(encoding="utf-8")
    for section in ("Flow diagram", "Bilateral", "Sensitivity to missing data", "Equations"):
        assert section in report
