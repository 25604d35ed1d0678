import csv
import subprocess
import sys
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.cli import app
from ovarian_desktop.exam.parsing import as_text
from ovarian_desktop.exchange.tables.writing import write_table
from ovarian_desktop.models.card import TopLineRole
from ovarian_desktop.models.decision import Thresholds
from ovarian_desktop.models.file import save_model
from ovarian_desktop.models.shipped import shipped_risk_model
from ovarian_desktop.record.clinic import change_settings
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.exam.columns import lesion_records
from tests.made_up import CANCER, ONE_WITH_SOLID, answers, assessed

FIXED_COLUMNS = (
    "patient_id lssvm_model lssvm_risk lssvm_low lssvm_high lssvm_decision p_benign p_borderline "
    "p_invasive p_metastatic rmi1 rmi2 rmi3 rmi4 adnex_risk lr2_risk simple_rules orads problems"
)


def write(path, rows):
    header = list(dict.fromkeys(name for row in rows for name in row))
    write_table(path, header, [[as_text(row.get(name, "")) for name in header] for row in rows])


@pytest.fixture
def assess(tmp_path):
    def run(*rows, options=()):
        write(tmp_path / "in.csv", rows)
        arguments = ["assess", str(tmp_path / "in.csv"), "--output", str(tmp_path / "out.csv")]
        result = CliRunner().invoke(app, [*arguments, *options], catch_exceptions=False)
        assert result.exit_code == 0
        with (tmp_path / "out.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    return run


def test_the_columns_and_their_values_are_the_exam_screens(assess):
    change_settings(Settings(oncology_centre=True, thresholds=Thresholds(prevalence=0.1)), None)
    exam = answers(CANCER, patient_id="EX-1", oncology_centre=None)
    (row,) = assess(exam)
    on_screen = assessed(exam, oncology_centre=True, thresholds=Thresholds(prevalence=0.1))
    assert list(row)[:19] == FIXED_COLUMNS.split()
    for column, value in lesion_records(on_screen)[0].items():
        assert (
            float(row[column]) == value
            if isinstance(value, int | float)
            else row[column] == (value or "")
        )
    assert "demonstration" in row["lssvm_model"]
    assert "demonstration" in row["types_model"]


def test_one_bad_row_never_stops_the_others_and_blanks_only_what_uses_it(assess):
    good, bad_age, contradictory, pending = assess(
        answers(), answers(age=350.0), answers(solid_mm=9.0), answers(ca125=None)
    )
    assert good["problems"] == ""
    assert bad_age["problems"].startswith("age: ")
    assert (bad_age["adnex_risk"], bad_age["lssvm_risk"]) == ("", good["lssvm_risk"])
    assert (contradictory["orads"], contradictory["lssvm_risk"]) == ("", "")
    assert (pending["rmi1"], pending["problems"]) == ("", "not assessed: ca125")
    assert "without CA 125" in pending["lssvm_model"]
    assert pending["adnex_model"] == "ADNEX without CA 125"


def test_rows_of_one_exam_share_its_advice_wherever_they_stand(assess):
    one = {
        "patient_id": "EX-1",
        "bilateral": None,
        "age": 58.0,
        "postmenopausal": True,
        "ca125": 15.0,
    }
    left, other, right = assess(
        answers(one, side="left"),
        answers(patient_id="EX-2"),
        answers(CANCER, one, side="right", oncology_centre=False),
    )
    assert (left["lesion_band"], left["exam_advice"]) == ("Low risk", "High risk")
    assert (left["lesion_action"], left["exam_action"]) == ("rescan", "oncology")
    assert (other["exam_advice"], right["exam_advice"]) == ("Almost certainly benign", "High risk")
    assert (left["rmi1"], other["rmi1"]) == ("45", "0")


def test_a_model_file_gives_its_columns_but_not_the_advice(assess, tmp_path):
    shipped = shipped_risk_model("LS-SVM1 linear")
    card = replace(shipped.card, name="Local", simulated=False, top_line=TopLineRole.HIGHER_OF_TWO)
    save_model(replace(shipped, card=card), tmp_path / "local.ovmodel")
    exam = answers(ONE_WITH_SOLID, papillations=1, bilateral=True, ca125=600.0, shadows=True)
    (row,) = assess(exam, options=["--model", str(tmp_path / "local.ovmodel")])
    assert (row["lssvm_model"], row["lesion_band"]) == ("Local", "Low risk")
    assert float(row["lssvm_risk"]) > 0.1


def test_the_input_is_never_overwritten(tmp_path):
    write(path := tmp_path / "in.csv", [answers()])
    before = path.read_bytes()
    result = CliRunner().invoke(app, ["assess", str(path), "--output", str(path)])
    assert isinstance(result.exception, Refusal)
    assert path.read_bytes() == before


def run_as_program(*arguments):
    script = (
        "import atexit, sys; from ovarian_desktop.cli import main;"
        "slow = {'scipy', 'sklearn', 'matplotlib', 'PySide6'};"
        "atexit.register(lambda: print(*slow.intersection(sys.modules)));"
        "main()"
    )
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def test_a_refusal_exits_2_with_its_cause(tmp_path):
    result = run_as_program("assess", tmp_path / "absent.csv", "--output", tmp_path / "out.csv")
    assert result.returncode == 2
    assert "absent.csv" in result.stderr
    assert "Traceback" not in result.stderr


def test_assessing_loads_none_of_the_slow_libraries(tmp_path):
    write(tmp_path / "in.csv", [answers()])
    result = run_as_program("assess", tmp_path / "in.csv", "--output", tmp_path / "out.csv")
    assert (result.returncode, result.stdout.strip()) == (0, "")


def test_the_outcome_is_carried_through_as_it_is_written(assess):
    rows = assess(answers(histology="0"), answers(), answers(CANCER, histology="Invasive"))
    assert [list(row.items())[-1] for row in rows] == [
        ("outcome", text) for text in ("0", "", "Invasive")
    ]
    assert "outcome" not in assess(answers())[0]


def test_an_outcome_under_any_header_and_the_simulated_mark_are_carried_through(assess):
    rows = answers(verdict="1", simulated=True), answers(verdict="0", simulated=False)
    written = assess(*rows, options=["--column", "outcome=verdict"])
    assert [list(row.items())[-2:] for row in written] == [
        [("simulated", "yes"), ("outcome", "1")],
        [("simulated", "no"), ("outcome", "0")],
    ]


def test_a_program_can_tell_a_final_plan_from_the_least_that_is_called_for(assess):
    raised = answers(ca125=300.0)
    rows = assess(raised, raised | {"wall": ""}, raised | {"finding": "none"})
    assert [(row["exam_action"], row["exam_finished"], row["exam_flags"]) for row in rows] == [
        ("gynaecologist", "yes", "ca125"),
        ("gynaecologist", "no", "ca125"),
        ("", "no", "ca125"),
    ]


def test_the_line_says_why_a_typical_benign_lesion_is_referred(assess):
    fluid = {"lesion_type": "multilocular", "locules": 12, "lesion_mm": 120.0, "ca125": None}
    (row,) = assess(answers(fluid, typical_lesion="peritoneal-inclusion", oncology_centre=True))
    assert (row["orads"], row["exam_action"]) == ("2", "oncology")
    assert "inclusion cyst is O-RADS 2, but ADNEX without CA 125 takes no" in row["exam_notes"]
