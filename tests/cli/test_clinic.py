import csv
import io
import os
import sys
from types import SimpleNamespace

import pytest

from ovarian_desktop.cli import main


@pytest.fixture
def ovarian(monkeypatch, capsys, cheap_passwords):
    def run(*words, secret="admin password\r\n"):
        if words[0] == "clinic":
            words += ("--user", "admin", "--password-stdin")
        monkeypatch.setattr(sys, "argv", ["ovarian", *map(str, words)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(secret.encode()), "cp1252"))
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_a_record_goes_from_init_to_a_new_machine(ovarian, tmp_path, monkeypatch):
    cases, backup, before, after = (tmp_path / name for name in ("a.csv", "b", "c.csv", "d.csv"))
    ovarian("simulate", "--cases", 25, "--seed", 1, "--output", cases)
    code = ovarian("clinic", "init")[1].split()[-1]
    assert ovarian("clinic", "import", cases)[:2] == (0, "Rows added: 25.\n")
    assert "Rows added: 0. Already in the record: 25." in ovarian("clinic", "import", cases)[1]
    ovarian("clinic", "export", before, "--names", secret="admin password")
    for source, exported in zip(rows(cases), rows(before), strict=True):
        assert {k: v for k, v in source.items() if v}.items() <= exported.items()
    assert ovarian("clinic", "backup", backup)[0] == 0
    monkeypatch.setenv("OVARIAN_HOME", str(tmp_path / "new machine"))
    assert ovarian("clinic", "restore", backup, secret=code)[0] == 0
    assert ovarian("clinic", "recover", secret=f"{code}\nnew password\n")[0] == 0
    ovarian("clinic", "export", after, "--names", secret="new password")
    assert rows(after) == rows(before)


def test_naming_the_outcome_later_adds_the_histology(ovarian, tmp_path):
    (file := tmp_path / "old.csv").write_text("id,age,TYPE\nEX-1,70,0\nEX-2,30,1\n", "utf-8")
    ovarian("clinic", "init")
    assert "No histology was read" in ovarian("clinic", "import", file)[2]
    ovarian("clinic", "import", file, "--outcome", "TYPE", "--malignant", "0")
    ovarian("clinic", "export", file)
    assert [row["outcome"] for row in rows(file)] == ["malignant", "benign"]


def test_refusals_exit_2_with_their_cause_and_write_nothing(ovarian, tmp_path):
    out = tmp_path / "out.csv"

    def refusal(*words, **secret):
        status, printed, cause = ovarian("clinic", *words, **secret)
        assert (status, printed, out.exists()) == (2, "", False)
        return cause

    assert "no clinic record" in refusal("export", out)
    assert "at least 8" in refusal("init", secret="")
    ovarian("clinic", "init")
    assert "already has" in refusal("init")
    assert "not right" in refusal("export", out, secret="wrong password")
    assert "does not exist" in refusal("restore", out)
    (bad := tmp_path / "bad.csv").write_text("age,lesion_mm,outcome\n400,30,benign\n", "utf-8")
    assert "Row 2: age" in refusal("import", bad)
    assert "not a backup" in refusal("restore", bad)


def test_brackets_in_a_name_are_no_pattern_on_windows(ovarian, tmp_path, monkeypatch):
    (other := tmp_path / "out1.csv").write_text("kept", "utf-8")
    monkeypatch.setattr("typer.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    assert ovarian("simulate", "--cases", 5, "--output", tmp_path / "out[1].csv")[0] == 0
    assert (other.read_text("utf-8"), len(rows(tmp_path / "out[1].csv"))) == ("kept", 5)


def test_an_export_has_study_codes_that_the_record_resolves(ovarian, tmp_path):
    source, out = tmp_path / "old.csv", tmp_path / "out.csv"
    source.write_text("id,age,HE4,Phone,Trial no\nEX-1,70,80,5550123,17\n", "utf-8")
    ovarian("clinic", "init")
    notes = ovarian("clinic", "import", source, "--keep", "trial no")[2]
    assert "“Phone” looks like an identifier" in notes and "“Trial no” looks" not in notes
    assert "Own columns left out: Trial no." in ovarian("clinic", "export", out, "--keep", "HE4")[2]
    (row,) = rows(out)
    assert row["HE4"] == "80" and not {"EX-1", "17", "5550123"} & set(row.values())
    assert ovarian("clinic", "identify", row["patient_id"])[:2] == (
        0,
        f"{row['patient_id']}\tEX-1\n",
    )
    assert ovarian("clinic", "identify", "S-UNKNOWN")[0] == 2
    assert "It has HE4 and Trial no" in ovarian("clinic", "export", out, "--keep", "Phone")[2]
