import pytest
from sklearn.metrics import roc_auc_score

from ovarian_desktop.assessment.assess import assess_exam
from ovarian_desktop.assessment.results import demonstration_models
from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.cohorts.simulation import simulate
from ovarian_desktop.exam.exam import LESION_ID, Exam
from ovarian_desktop.exam.findings import examine
from ovarian_desktop.record.values import Histology
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.document import Figure, Table
from ovarian_desktop.reports.exam.issuing import save_exam
from ovarian_desktop.reports.monitoring import export_report, monitoring_report
from ovarian_desktop.research.predictions import top_line_result
from ovarian_desktop.scores.adnex import adnex
from tests.made_up import CANCER, answers, assessed
from tests.record.examples import sonographer
from tests.reports.test_case_files import bring


def operate(clinic, patient_id, outcome, *changes, day="2026-03-02", **more):
    identity = {"patient_id": patient_id, "exam_date": day}
    saved = save_exam(clinic, assessed(answers(identity, *changes, **more)))
    clinic.outcomes.enter(saved, {0: Histology(outcome)})
    return saved


def table(report, name):
    """Rows by their first cell, and cells by their heading."""
    (found,) = (each for each in report.every(Table) if each.name == name)
    return {row[0]: dict(zip(found.header, row, strict=True)) for row in found.rows}


def notices(report):
    return " ".join(notice.text for notice in report.notices)


def test_there_is_no_report_without_histology(clinic):
    operate(clinic, "EX-1", "not-operated")
    assert monitoring_report(clinic) is None


def test_the_figures_are_those_of_the_results_as_issued(clinic, tmp_path):
    rows = [row | {"oncology_centre": True} for row in simulate(300, seed=2, cohort="iota")]
    bring(clinic, rows)
    risks = [adnex(examine(row)).risk for row in rows]
    malignant = [row["outcome"] != "benign" for row in rows]
    missed = sum(bad and risk < 0.1 for bad, risk in zip(malignant, risks, strict=True))
    report = monitoring_report(clinic)
    scores = table(report, "scores")
    assert scores["ADNEX"]["AUC"].startswith(f"{roc_auc_score(malignant, risks):.3f} (")
    assert scores["ADNEX"]["Missed cancers"] == f"{missed} of {sum(malignant)}"
    (lssvm,) = (name for name in scores if name.startswith("LS-SVM"))
    assert "demonstration" in lssvm
    assert table(report, "calibration").keys() == {"ADNEX", "LR2", lssvm}
    (by_period,) = (each for each in report.every(Table) if each.name == "over-time")
    assert sum(int(row[2]) for row in by_period.rows if row[0] == "ADNEX") == 300
    assert "sensitivity-over-time" in [figure.name for figure in report.every(Figure)]
    assert report.stamp == "Simulated patients"
    assert "simulated patients" in notices(report)
    assert "not issued at the exam" in notices(report)
    assert monitoring_report(clinic, with_imported=False) is None


def test_simulated_lesions_are_never_pooled_with_real_ones(clinic):
    operate(clinic, "EX-1", "invasive", simulated=True)
    operate(clinic, "EX-2", "benign")
    report = monitoring_report(clinic)
    assert table(report, "scores")["ADNEX"]["Missed cancers"] == "0 of 0"
    assert (report.stamp, "left out: 1" in notices(report)) == ("", True)


def test_a_miss_is_listed_beside_the_examiner_and_hindsight_does_not_undo_it(clinic):
    missed = operate(clinic, "EX-1", "borderline", impression="uncertain")
    operate(clinic, "EX-2", "invasive", CANCER, impression="malignant")
    operate(clinic, "EX-3", "invasive", CANCER)
    hindsight = answers(CANCER, patient_id="EX-1", exam_date="2026-03-02")
    save_exam(clinic, assessed(hindsight), amends=missed)
    report = monitoring_report(clinic)
    top_line = table(report, "scores")["Top line"]
    assert (top_line["Missed cancers"], top_line["AUC"]) == ("1 of 3", "–")
    beside = table(report, "examiners")["Top line"]
    assert (beside["Cancers it missed"], beside["Cancers the examiner missed"]) == (
        "1 of 2",
        "0 of 2",
    )
    assert list(table(report, "missed-cancers")) == [str(missed.case)]


def test_a_lesion_scanned_twice_counts_once_by_its_last_scan(clinic):
    operate(clinic, "EX-1", "invasive", day="2026-01-05", side="left")
    operate(clinic, "EX-1", "invasive", CANCER, day="2026-03-02", side="left")
    assert table(monitoring_report(clinic), "scores")["Top line"]["Missed cancers"] == "0 of 1"


def test_a_cancer_that_was_reassured_at_first_is_seen_among_the_followed(clinic):
    first = save_exam(clinic, assessed(answers(patient_id="EX-1", exam_date="2025-01-05")))
    (lesion,) = clinic.patients.known("EX-1").lesions
    later = answers(CANCER, patient_id="EX-1", exam_date="2026-03-02")
    exam = Exam.of([later])
    exam = Exam(
        exam.patient, ({**exam.lesions[0], LESION_ID: lesion.id, "earlier_date": "2025-01-05"},)
    )
    saved = save_exam(
        clinic, assess_exam(exam, demonstration_models(), Settings(oncology_centre=False))
    )
    clinic.outcomes.enter(saved, {0: Histology("invasive")})
    operate(clinic, "EX-2", "resolved")
    report = monitoring_report(clinic)

    assert "Operated lesions: 1. Malignant: 1. Followed: 1." in report.subtitle
    assert table(report, "scores")["Top line"]["Missed cancers"] == "0 of 1"
    assert table(report, "first-scans")["Top line"]["Missed cancers"] == "1 of 1"
    assert list(table(report, "reassured-cancers")) == [str(first.case)]
    (plan,) = table(report, "plans").values()
    assert (plan["Lesions"], plan["Resolved"], plan["Malignant"]) == ("2", "1", "1")


def test_followed_lesions_alone_make_a_report(clinic):
    operate(clinic, "EX-1", "resolved")
    assert [each.name for each in monitoring_report(clinic).every(Table)] == [
        "plans",
        "first-scans",
    ]


@pytest.mark.parametrize(
    ("advice", "positive"),
    [
        ({"band": 3, "action": "specialist-imaging"}, True),
        ({"band": 2, "action": "gynaecologist"}, False),
        ({"band": None, "action": "oncology"}, True),
        ({"band": 5, "action": None}, True),
        ({"band": 2, "action": None}, None),
        ({"band": 3}, False),
        ({"band": 4}, True),
        ({"band": None}, None),
    ],
)
def test_the_top_line_counts_by_its_plan_and_an_old_one_by_its_band(advice, positive):
    assert (top_line_result(advice) or {}).get("positive") is positive


def test_an_imported_scan_that_is_left_out_does_not_hide_an_issued_one(clinic):
    operate(clinic, "EX-1", "invasive", day="2026-01-05")
    bring(clinic, [answers(CANCER, patient_id="EX-1", exam_date="2026-03-02", outcome="invasive")])
    report = monitoring_report(clinic, with_imported=False)
    assert table(report, "scores")["Top line"]["Missed cancers"] == "1 of 1"


def test_an_administrator_exports_the_report_which_names_nobody(clinic, tmp_path):
    operate(clinic, "EX-QUOKKA", "invasive", patient_name="Wombat")
    with sonographer(clinic) as user, pytest.raises(Refusal, match="Only an administrator"):
        export_report(user, monitoring_report(user), tmp_path / "report.html")
    export_report(clinic, monitoring_report(clinic), tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "did not refer" in page
    assert "QUOKKA" not in page
    assert "Wombat" not in page
    assert len(clinic.audit.trail("report exported")) == 1
