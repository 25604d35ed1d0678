"""The options that every command with a table shares."""

import csv
import shlex

import pytest
from typer.testing import CliRunner

from ovarian_desktop.cli import app


@pytest.mark.parametrize("command", ["assess", "train", "evaluate", "study", "clinic import"])
def test_every_command_has_them(command):
    shown = CliRunner().invoke(app, [*command.split(), "--help"], env={"COLUMNS": "200"}).output
    assert all(name in shown for name in ("--encoding", "--column", "--answer", "--leave-out"))
    assert ("--accept-histology" in shown) == (command != "assess")


def test_they_reach_the_results(tmp_path):
    lines = [
        "Κωδικός,age,Δείκτης,meno,lesion_type,bilateral,ascites,metastases,group",
        "Ψ-1,61,999,2,solid,no,no,no,case",
        "Ψ-2,61,10,1,solid,no,no,no,control",
    ]
    (path := tmp_path / "a.csv").write_text("\n".join(lines), encoding="cp1253")
    options = shlex.split(
        "--encoding cp1253 --column patient_id=Κωδικός --column ca125=Δείκτης "
        "--answer ca125:999=as-written --answer meno:2=yes --answer meno:1=no "
        "--leave-out group=control"
    )
    output = tmp_path / "b.csv"
    CliRunner().invoke(app, ["assess", str(path), "--output", str(output), *options])
    (row,) = csv.DictReader(output.read_text(encoding="utf-8").splitlines())
    assert (row["patient_id"], float(row["rmi1"])) == ("Ψ-1", 1 * 3 * 999)
