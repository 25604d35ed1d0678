import csv
import re
from datetime import date

import pytest

from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.cohorts.simulation import simulate
from ovarian_desktop.exam.assembly import examine_rows
from ovarian_desktop.exam.declaration import Kind
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exam.fields import FIELDS, PERSONAL
from ovarian_desktop.exam.findings import examine
from ovarian_desktop.exchange.tables.importing import read_cases
from ovarian_desktop.progress import Cancelled
from ovarian_desktop.record import cases, transfer
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.values import Histology
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.case_export import export_cases, own_columns
from ovarian_desktop.reports.case_files import Tally, gaps, identifiers, import_cases
from ovarian_desktop.reports.exam.issuing import save_exam
from ovarian_desktop.scores.adnex import adnex
from tests.made_up import CANCER, MANY_WITH_SOLID, answers, assessed
from tests.record.examples import ADMIN, sonographer

HER = {"patient_id": "EX-1", "exam_date": date(2026, 3, 2)}


def bring(clinic, rows, settings=None, **options):
    findings = examine_rows((row, {}) for row in rows)
    return import_cases(
        clinic, findings, range(2, len(rows) + 2), settings or Settings(), **options
    )


def import_file(clinic, path):
    table = read_cases(path)
    return import_cases(clinic, table.findings, table.rows, Settings())


def exported(clinic, path, **options):
    export_cases(clinic, path, **options)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("without", [(), ("patient_id",), ("exam_date",)])
def test_importing_twice_adds_nothing_nor_does_importing_the_export(clinic, tmp_path, without):
    rows = [{k: v for k, v in row.items() if k not in without} for row in simulate(30, seed=1)]
    assert bring(clinic, rows) == Tally(30, 0, 0, {})
    assert bring(clinic, rows[::-1]) == Tally(0, 30, 0, {})
    for name in ("cases.csv", "cases.xlsx"):
        export_cases(clinic, tmp_path / name)
        assert import_file(clinic, tmp_path / name) == Tally(0, 30, 0, {})
    assert all(each.simulated for each in clinic.search.find())
    assert all(row.values["simulated"] for row in clinic.outcomes.training_cases())


def test_the_export_of_an_exam_typed_here_adds_nothing(clinic, tmp_path):
    left, right = answers(HER, side="left", bilateral=None), answers(CANCER, side="right")
    save_exam(clinic, assessed(left | {"ca125": ">5000"}, right))
    export_cases(clinic, tmp_path / "cases.csv")
    assert import_file(clinic, tmp_path / "cases.csv") == Tally(0, 2, 0, {})


def test_alike_rows_are_different_patients_unless_they_share_an_id(clinic):
    rows = [answers(), answers(), answers(HER), answers(HER)]
    assert bring(clinic, rows) == Tally(3, 1, 0, {})
    assert bring(clinic, rows) == Tally(0, 4, 0, {})


def test_an_import_that_was_stopped_is_finished_by_the_next(clinic, monkeypatch):
    def cancel(done, step):
        if done > 0.5:
            raise Cancelled

    monkeypatch.setattr(transfer, "_BATCH", 5)
    with pytest.raises(Cancelled):
        bring(clinic, simulate(20, seed=1), progress=cancel)
    assert bring(clinic, simulate(20, seed=1)) == Tally(10, 10, 0, {})


def test_an_import_that_fills_the_disk_says_what_it_kept(clinic, monkeypatch):
    def fill_the_disk(done, step):
        if done > 0.1:
            with clinic._account.database.connection() as db:
                db.execute("PRAGMA max_page_count = 1")

    monkeypatch.setattr(transfer, "_BATCH", 10)
    with pytest.raises(Refusal, match=r"is full\. The first 10 exams are in the record"):
        bring(clinic, simulate(20, seed=1), progress=fill_the_disk)
    assert clinic.cases.count() == 10


def test_two_lesions_are_one_case_with_a_histology_each(clinic):
    left = answers(HER, side="left", bilateral=None, outcome="benign", oncology_centre=None)
    right = left | {"side": "right", "outcome": "borderline", "ascites": False}
    del left["ascites"]
    bring(clinic, [left, right], Settings(oncology_centre=True))
    (version,) = clinic.cases.versions(1)
    assert version.exam.patient.items() >= {("ascites", "no"), ("oncology_centre", "yes")}
    assert all(0 < lesion["adnex_risk"] < 1 for lesion in version.issued.lesions)
    assert clinic.outcomes.of_case(1) == {0: Histology("benign"), 1: Histology("borderline")}


def test_a_file_adds_missing_histology_and_overwrites_nothing(clinic):
    save_exam(clinic, assessed(answers(HER)))
    assert bring(clinic, [answers(HER, outcome="benign")]) == Tally(0, 0, 1, {})
    for change in ({"outcome": "invasive"}, {"lesion_mm": 46.0}):
        assert "left as it is" in bring(clinic, [answers(HER, change)]).left_out[2]
    assert clinic.outcomes.of_case(1) == {0: Histology("benign")}
    assert clinic.cases.count() == 1


def test_a_column_of_the_clinics_own_keeps_each_lesions_value(clinic, tmp_path):
    left = answers(HER, side="left", bilateral=None, volume=310.5, HE4=80.0, CEA=3.0)
    bring(clinic, [left, answers(HER, side="right", bilateral=None, volume=12.0, CEA=3.0)])
    rows = exported(clinic, tmp_path / "cases.csv", keep=["volume", "HE4"])
    assert "CEA" not in rows[0]
    assert [(row["volume"], row["HE4"]) for row in rows] == [("310.5", "80"), ("12", "80")]
    assert clinic.cases.versions(1)[0].exam.patient["CEA"] == "3"


@pytest.mark.parametrize("by_the_release", [False, True])
def test_the_record_scores_what_a_symbol_alone_settles(clinic, tmp_path, by_the_release):
    row = answers(HER, MANY_WITH_SOLID, locules=None, locules_gt_10=False, outcome="benign")
    if by_the_release:  # which dropped the symbol
        bring(clinic, [{name: row[name] for name in row if name != "locules_gt_10"}])
    bring(clinic, [row])
    (lesion,) = clinic.outcomes.as_issued()
    assert (
        lesion.issued.results["lesions"][0]["scores"]["adnex"]["value"] == adnex(examine(row)).risk
    )
    assert clinic.outcomes.training_cases()[0].values["locules_gt_10"] is False
    assert exported(clinic, tmp_path / "cases.csv")[0]["locules_gt_10"] == "no"
    counted = Exam(lesion.exam.patient, (lesion.exam.lesions[0] | {"locules": ">10"},))
    assert not counted.findings()[0].problems


def scan(months, mm, **changes):
    day = date(2020 + months // 12, 1 + months % 12, 15)
    return answers(HER, {"side": "left"}, changes, exam_date=day, lesion_mm=float(mm))


def sizes(clinic):
    lesions = clinic.patients.known("EX-1").lesions
    return sorted([each.texts["lesion_mm"] for each in lesion.scans] for lesion in lesions)


def test_one_cyst_is_tied_across_a_files_exams_and_counts_once(clinic, tmp_path):
    rows = [scan(12, 88, outcome="borderline"), scan(6, 58), scan(0, 42)]
    assert bring(clinic, rows) == Tally(3, 0, 0, {})
    assert sizes(clinic) == [["42", "58", "88"]]
    written = exported(clinic, tmp_path / "cases.csv")
    assert [(row["earlier_mm"], row["earlier_date"], row["outcome"]) for row in written] == [
        ("", "", ""),
        ("42", "2020-01-15", ""),
        ("58", "2020-07-15", "borderline"),
    ]
    assert len({row["lesion_number"] for row in written}) == 1
    assert bring(clinic, rows) == import_file(clinic, tmp_path / "cases.csv") == Tally(0, 3, 0, {})
    assert not any(each.due or each.signed is not None for each in clinic.search.find())


@pytest.mark.parametrize(
    "rows",
    [
        [scan(0, 42), scan(6, 58, side="right")],
        [scan(0, 42, side=None), scan(6, 58, side=None)],
        [scan(0, 42), scan(0, 43), scan(6, 58)],
        [scan(0, 42), scan(6, 58), scan(6, 59)],
        [scan(0, 42, outcome="benign"), scan(6, 58)],
        [scan(0, 42), scan(31, 58)],
        [scan(0, 42), scan(6, 58, earlier_mm=50.0, earlier_date=date(2020, 4, 1))],
        [
            scan(0, 42),
            HER | {"exam_date": date(2020, 4, 1), "side": "left", "finding": "none"},
            scan(6, 58),
        ],
    ],
)
def test_lesions_that_may_be_different_ones_are_not_tied(clinic, rows):
    assert bring(clinic, rows).added == len(rows)
    assert all(len(each) == 1 for each in sizes(clinic))


def test_an_earlier_scans_histology_never_lands_on_a_later_scan(clinic):
    bring(clinic, [scan(0, 42), scan(6, 58)])
    assert list(bring(clinic, [scan(0, 42, outcome="benign")]).left_out) == [2]
    assert bring(clinic, [scan(6, 58, outcome="benign")]) == Tally(0, 0, 1, {})


def test_a_withdrawn_exam_stays_out_and_makes_room_for_its_correction(clinic):
    bring(clinic, [scan(0, 42)])
    clinic.cases.withdraw(1, "Mistyped")
    assert bring(clinic, [scan(0, 42, outcome="benign")]) == Tally(0, 1, 0, {})
    assert bring(clinic, [scan(0, 24)]) == Tally(1, 0, 0, {})


def test_columns_that_look_like_identifiers_are_kept_only_if_told(clinic):
    own = {"NHS no.": 12.0, "Mobile phone": 5.0, "studyId": 3.0, "Geb": 23456.0, "X": 7.1e10}
    harmless = {"HE4": 80.0, "Number of births": 2.0, "Platelets": 350.0, "ID checked": True}
    row = answers(HER, own, harmless)
    assert identifiers([examine(row)]) == sorted(own)
    bring(clinic, [row])
    assert own_columns(clinic) == list(harmless)
    assert bring(clinic, [row], keep=["study id"]) == Tally(0, 0, 1, {})
    assert own_columns(clinic) == [*harmless, "studyId"]
    with pytest.raises(Refusal, match="no own column “HE5”"):
        bring(clinic, [row], keep=["HE5"])


def test_importing_again_scores_the_exams_that_waited_for_the_oncology_centre(clinic):
    rows = [answers(HER, outcome="benign", oncology_centre=None)]
    assert "oncology centre" in next(gaps([examine(rows[0])], Settings()))
    bring(clinic, rows)
    assert [each.issued.top_line for each in clinic.outcomes.as_issued()] == ["Unfinished"]
    assert bring(clinic, rows, Settings(oncology_centre=True)) == Tally(0, 0, 1, {})
    assert bring(clinic, rows, Settings(oncology_centre=False)) == Tally(0, 1, 0, {})
    (lesion,) = clinic.outcomes.as_issued()
    assert lesion.issued.lesions[0]["adnex_risk"] == adnex(examine(rows[0]).at_centre(True)).risk


@pytest.mark.parametrize("correction", [{"side": "right"}, {"patient_id": "EX-2"}])
def test_a_files_histology_does_not_follow_a_case_to_another_side_or_patient(clinic, correction):
    bring(clinic, [row := answers(HER, side="left")])
    save_exam(clinic, assessed(row | correction), amends=cases.CaseVersion(1, 1))
    assert list(bring(clinic, [row | {"outcome": "invasive"}]).left_out) == [2]
    assert clinic.outcomes.of_case(1) == {}


@pytest.mark.parametrize("name", ["cases.csv", "cases.xlsx"])
def test_an_export_gives_a_new_record_the_same_cases(clinic, tmp_path, monkeypatch, name):
    left = answers(HER, side="left", bilateral=None, ca125=">5000", patient_name="=Wombat")
    saved = save_exam(clinic, assessed(left, answers(CANCER, side="right")))
    clinic.outcomes.enter(saved, {1: Histology("borderline")})
    bring(clinic, [*simulate(10, seed=1), answers(ca125=999.0)], Settings(oncology_centre=False))
    export_cases(clinic, tmp_path / name, names=True)
    first = exported(clinic, tmp_path / "first.csv", names=True)
    monkeypatch.setenv("OVARIAN_HOME", str(tmp_path / "new machine"))
    with Clinic.create(*ADMIN)[0] as other:
        import_file(other, tmp_path / name)
        second = exported(other, tmp_path / "second.csv", names=True)
    for old, new in zip(first, second, strict=True):
        assert [old[field] for field in FIELDS] == [new[field] for field in FIELDS]


def test_an_exam_with_a_problem_is_left_out_whole_by_row_and_column(clinic):
    rows = [
        answers(HER, side="left"),
        answers(HER, side="left", solid_mm=20.0),
        answers(patient_id="EX-2", age=30.0),
        answers(patient_id="EX-2", age=60.0),
        answers(patient_id="EX-3"),
        {"patient_id": "EX-4", "invoice": 120.0},
    ]
    imported = bring(clinic, rows)
    assert (imported.added, list(imported.left_out)) == (1, [2, 3, 4, 5, 7])
    assert "solid_mm" in imported.left_out[3]
    assert "disagree on Age" in imported.left_out[5]


def test_a_reversed_outcome_is_refused(clinic):
    swapped = {"benign": "malignant"}
    rows = [
        row | {"outcome": swapped.get(row["outcome"], "benign")} for row in simulate(80, seed=1)
    ]
    with pytest.raises(Refusal, match="reversed"):
        bring(clinic, rows)
    assert clinic.cases.count() == 0


@pytest.mark.parametrize("name", ["cases.csv", "cases.xlsx"])
def test_an_export_names_nobody_unless_asked(clinic, tmp_path, name):
    texts = {each: "Wombat" for each in PERSONAL if FIELDS[each].kind is Kind.TEXT}
    more = {"birth_date": date(1990, 7, 9), "own_action": "oncology", "HE4": 80.0, "Tel": 5550123.0}
    saved = save_exam(clinic, assessed(answers(HER, texts, more, ca125=">5000")))
    clinic.outcomes.enter(saved, {0: Histology("invasive", "Wombat", date(2026, 4, 1), "IC")})
    (row,) = exported(clinic, tmp_path / "plain.csv", keep=["he4"])
    assert not re.search("Wombat|admin|1990|5550123", repr(row))
    assert (row["ca125"], row["age"], row["HE4"], row["figo_stage"]) == (">5000", "35", "80", "IC")
    assert "demonstration" in row["lssvm_model"]
    assert clinic.patients.id_of(row["patient_id"]) == "Wombat"
    export_cases(clinic, tmp_path / name)
    assert read_cases(tmp_path / name).findings[0].values["patient_id"] == row["patient_id"]
    assert import_file(clinic, tmp_path / name) == Tally(0, 1, 0, {})
    (row,) = exported(clinic, tmp_path / "named.csv", names=True)
    assert {row[each] for each in (*texts, "diagnosis")} == {"Wombat"}
    assert (row["birth_date"], row["Tel"]) == ("1990-07-09", "5550123")
    how = [entry.detail.split(", to ")[0] for entry in clinic.audit.trail("exported")]
    assert how == ["with names", "under study codes", "under study codes, with HE4"]


def test_an_answer_in_error_is_exported_in_error_but_not_quoted(clinic, tmp_path):
    save_exam(clinic, assessed(answers(HER, ca125="Wombat", solid_mm=20.0)))
    (row,) = exported(clinic, tmp_path / "cases.csv")
    assert "Wombat" not in repr(row)
    assert (row["ca125"], row["lesion_type"], row["solid_mm"]) == (
        "unreadable",
        "unilocular",
        "20 mm",
    )
    assert exported(clinic, tmp_path / "cases.csv", names=True)[0]["ca125"] == "Wombat"


def test_a_new_exam_under_a_study_code_is_filed_under_her_id(clinic):
    bring(clinic, [scan(0, 42)])
    bring(clinic, [scan(6, 58, patient_id=clinic.patients.known("EX-1").study_code)])
    assert sizes(clinic) == [["42", "58"]]


def test_no_exported_cell_is_a_formula(clinic, tmp_path):
    save_exam(clinic, assessed(answers(HER, patient_id="=1+1")))
    assert exported(clinic, tmp_path / "cases.csv", names=True)[0]["patient_id"] == "'=1+1"


def test_a_sonographer_neither_imports_nor_exports(clinic, tmp_path):
    with sonographer(clinic) as user:
        with pytest.raises(Refusal, match="Only an administrator"):
            bring(user, [answers()])
        with pytest.raises(Refusal, match="Only an administrator"):
            export_cases(user, tmp_path / "cases.csv")
    assert not (tmp_path / "cases.csv").exists()
