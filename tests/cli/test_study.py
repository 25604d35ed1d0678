from functools import partial

from typer.testing import CliRunner

from ovarian_desktop.cli import app
from ovarian_desktop.cohorts.simulation import simulate
from ovarian_desktop.exchange.tables.writing import write_table
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.studies.binary import study

ovarian = partial(CliRunner().invoke, app)


def test_a_study_writes_its_folder_and_says_what_it_could_not_do(tmp_path, monkeypatch):
    monkeypatch.setattr(study, "run_binary_study", partial(study.run_binary_study, holdouts=3))
    rows = [(row["postmenopausal"], row["outcome"]) for row in simulate(100, seed=0)]
    write_table(data := tmp_path / "cases.csv", ["postmenopausal", "outcome"], rows)
    result = ovarian(["study", "binary", "--data", str(data), "--output", str(tmp_path / "out")])
    assert result.exit_code == 0
    assert "no temporal validation" in result.stderr
    assert "no temporal validation" in (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert (tmp_path / "out/tables/table-6.csv").is_file()
    assert (tmp_path / "out/figures/figure-2.pdf").is_file()


def test_a_missing_file_is_refused_and_never_replaced_by_simulated_patients(tmp_path):
    output = tmp_path / "out"
    result = ovarian(["study", "multiclass", "--data", "absent.csv", "--output", str(output)])
    assert isinstance(result.exception, Refusal)
    assert not output.exists()


def test_options_for_a_file_need_one(tmp_path):
    result = ovarian(["study", "binary", "--outcome", "TYPE", "--output", str(tmp_path)])
    assert result.exit_code == 2
    assert "need --data" in result.stderr
