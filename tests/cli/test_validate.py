import csv
import json
from functools import partial

import pytest
from PIL import Image
from sklearn.metrics import roc_auc_score
from typer.testing import CliRunner

from ovarian_desktop.cli import app
from ovarian_desktop.cohorts.simulation import simulate
from ovarian_desktop.exchange.tables.files import read_tables
from ovarian_desktop.exchange.tables.writing import write_table
from ovarian_desktop.scores.adnex import INPUTS

ovarian = partial(CliRunner().invoke, app)


def saved(path, names):
    """Simulated rows, two to a patient, from two hospitals."""
    rows = [
        [f"QUOKKA-{at // 2}", "=North" if at % 3 else "South", *(row.get(name) for name in names)]
        for at, row in enumerate(simulate(120, seed=4))
    ]
    write_table(path, ["patient_id", "Hospital", *names], rows)
    return str(path)


def test_the_folder_is_ready_to_submit_and_names_nobody(tmp_path):
    file, out = saved(tmp_path / "cases.csv", ["ca125", "age", "outcome"]), tmp_path / "out"
    options = ["--score", "age=50", "--subgroup", "hospital", "--json"]
    figures = json.loads(ovarian(["validate", file, "--output", str(out), *options]).stdout)
    assert list(figures["scores"]) == ["age", "ca125"]
    assert figures["scores"]["age"]["positive"] == "50 or more"

    rows = list(csv.DictReader((out / "predictions.csv").read_text(encoding="utf-8").splitlines()))
    area = roc_auc_score([int(r["malignant"]) for r in rows], [float(r["ca125"]) for r in rows])
    assert (len(rows), area) == (figures["cases"], pytest.approx(figures["scores"]["ca125"]["auc"]))
    assert len({row["study_code"] for row in rows}) == 60
    assert not any(b"QUOKKA" in path.read_bytes() for path in out.rglob("*.*"))

    page = (out / "report.html").read_text(encoding="utf-8")
    assert page.count('class="table"') == len(list(out.glob("tables/*.xlsx"))) > 5
    assert page.count('class="chart"') == len(list(out.glob("figures/*.svg"))) == 3
    with Image.open(out / "figures/flow-diagram.png") as picture:
        assert picture.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    (sheet,) = read_tables(out / "tables/subgroups-1.xlsx")
    assert [column.cells[0] for column in sheet.columns[:3]] == ["=North", "Column age", 80]


def test_adnex_asks_where_the_scans_were_done(tmp_path):
    names = [name for name in (*INPUTS, "locules", "outcome") if name != "oncology_centre"]
    result = ovarian(
        ["validate", saved(tmp_path / "a.csv", names), "--output", str(tmp_path / "o")]
    )
    assert "--oncology-centre or --other-centre" in str(result.exception)
    assert not (tmp_path / "o").exists()


def test_the_cases_are_never_overwritten(tmp_path):
    file = saved(tmp_path / "predictions.csv", ["ca125", "outcome"])
    assert "overwrite" in str(ovarian(["validate", file, "--output", str(tmp_path)]).exception)
