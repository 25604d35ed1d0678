import pytest
from typer.testing import CliRunner

from ovarian_desktop.cli import app
from ovarian_desktop.cohorts.simulation import simulate
from ovarian_desktop.exchange.tables.importing import read_cases


def write(path, *options):
    arguments = ["simulate", "--cases", "80", "--seed", "5", "--output", str(path), *options]
    assert CliRunner().invoke(app, arguments, catch_exceptions=False).exit_code == 0
    return path


@pytest.mark.parametrize(("name", "cohort"), [("a.csv", "leuven"), ("a.xlsx", "iota")])
def test_the_file_imports_as_exactly_the_simulated_exams(tmp_path, name, cohort):
    imported = read_cases(write(tmp_path / name, "--cohort", cohort))
    assert [each.values for each in imported.findings] == simulate(80, 5, cohort)


def test_the_same_seed_gives_the_same_bytes(tmp_path):
    assert write(tmp_path / "a.csv").read_bytes() == write(tmp_path / "b.csv").read_bytes()
