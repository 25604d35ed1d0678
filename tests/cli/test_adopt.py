import pytest
from typer.testing import CliRunner

from ovarian_desktop.cli import app
from ovarian_desktop.models.card import TopLineRole
from ovarian_desktop.models.file import load_model
from ovarian_desktop.refusal import Refusal
from tests.cli.test_train import QUICKLY, figures
from tests.ui.admin.researcher import write_cases, write_small_clinic


def activate(*words):
    words = ["clinic", "activate", *map(str, words), "--user", "admin", "--password-stdin"]
    return CliRunner().invoke(app, words, "admin password\n", catch_exceptions=False).stdout


def test_adnex_is_recalibrated_to_a_file(tmp_path):
    file, model = write_small_clinic(tmp_path / "cases.csv"), tmp_path / "ours.ovmodel"
    found = figures("recalibrate", file, "--output", model)
    today, after = (found["per_100_women"][rule] for rule in ("today", "with_model"))

    assert (found["activatable"], found["top_line"]) == (True, "replaces-adnex")
    assert after["needless"] < today["needless"]
    assert load_model(model).recalibration.shift < 0


def test_a_recalibration_is_activated_unless_it_is_a_dry_run(tmp_path, clinic):
    file = write_small_clinic(tmp_path / "cases.csv")
    assert "Per 100 women" in activate("--data", file, "--dry-run")
    assert clinic.models.listed() == []
    assert "Now in use: ADNEX, recalibrated" in activate("--data", file)
    assert clinic.models.active_model("risk")[1].card.top_line is TopLineRole.REPLACES_ADNEX


def test_a_model_file_is_activated_only_on_other_cases_than_its_own(tmp_path, clinic):
    theirs, ours = (write_cases(tmp_path / f"{n}.csv", n, seed=n) for n in (300, 150))
    model = tmp_path / "theirs.ovmodel"
    figures("train", theirs, "--output", model, "--name", "Theirs", *QUICKLY)

    with pytest.raises(Refusal, match="Nothing was activated"):
        activate(model, "--data", theirs)
    assert clinic.models.listed() == []
    assert "Now in use: Theirs." in activate(model, "--data", ours)
