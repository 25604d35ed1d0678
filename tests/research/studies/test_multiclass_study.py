import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from ovarian_desktop.cohorts.simulation import simulate
from ovarian_desktop.exam.variables import TUMOUR_TYPES
from ovarian_desktop.learning.multiclass import fit_multiclass
from ovarian_desktop.progress import Cancelled, silent
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.document import Figure, Paragraph, Table
from ovarian_desktop.reports.drawing import render
from ovarian_desktop.reports.studies.multiclass.report import multiclass_report
from ovarian_desktop.research.studies.multiclass.sample import sample_of
from ovarian_desktop.research.studies.multiclass.selection import InputChoice, promising, select
from ovarian_desktop.research.studies.multiclass.study import run_multiclass_study
from tests.research.studies.reading import cohort_of, records

SIMULATED = simulate(400, seed=1, cohort="iota")
FEW_FIELDS = ("patient_id", "outcome", "age", "lesion_mm", "solid_mm", "ascites")


def rows_of(*counts, fields=None):
    """That many benign, borderline, invasive and metastatic cases."""
    return [
        {name: row[name] for name in fields or row}
        for kind, count in zip(TUMOUR_TYPES, counts, strict=True)
        for row in [row for row in SIMULATED if row["outcome"] == kind][:count]
    ]


@pytest.fixture(scope="module")
def cohort():
    return cohort_of(rows_of(60, 16, 30, 14))


@pytest.fixture(scope="module")
def steps():
    return []


@pytest.fixture(scope="module")
def report(cohort, steps):
    return multiclass_report(
        run_multiclass_study(cohort, runs=1, progress=lambda done, step: steps.append(done))
    )


def test_simulated_patients_are_no_replication(report):
    assert "no replication" in report.notices[0].text
    assert report.stamp == "Simulated patients"


def test_twelve_models_are_compared_for_each_of_six_pairs(report):
    rows = records(report, "twelve-models")
    assert len({(row["Selector and kernel"], row["Inputs"]) for row in rows}) == 12
    for row in rows:
        pairs = [float(value) for heading, value in row.items() if " vs " in heading]
        assert len(pairs) == 6
        assert float(row["Mean"]) == pytest.approx(np.mean(pairs), abs=1e-3)
        assert float(row["Benign vs invasive"]) > 0.75


def test_table_2_is_of_the_test_cases_with_the_inputs_of_table_1(cohort, report):
    sample = sample_of(cohort)
    inputs = {
        tuple(row["Pair"].lower().split(" vs ")): [
            sample.names.index(name) for name in row["Inputs"].split(", ")
        ]
        for row in records(report, "table-1")[:-1]
    }
    train, test = sample.split.train, sample.split.test
    model = fit_multiclass(sample.X[train], sample.labels[train], "klr-pc", inputs=inputs)
    rows = [row for row in records(report, "table-2") if row["Classifier"] == "KLR-PC"]
    for row, risks in zip(rows, model.probabilities(sample.X[test]).T, strict=True):
        expected = roc_auc_score(sample.labels[test] == row["Type"].lower(), risks)
        assert row["AUC"].startswith(f"{expected:.3f}")


@pytest.mark.parametrize("name", ["table-2", "table-2-paper-inputs"])
def test_the_papers_figures_stand_beside_the_right_rows(report, name):
    rows = {(row["Type"], row["Classifier"]): row for row in records(report, name)}
    assert rows["Borderline", "KLR-PC"]["Paper: P₁"] == "0.87"
    assert rows["Invasive", "LSSVM-PC"]["Paper: AUC"] == "0.938"
    for heading in ("P₁", "Paper: P₁"):
        shares = np.reshape([float(row[heading]) for row in rows.values()], (4, 3))
        assert shares.sum(axis=1) == pytest.approx(np.ones(4), abs=0.016)


def test_each_type_is_calibrated_and_every_figure_draws(report):
    assert len(records(report, "calibration")) == 16
    drawn = {each.name: render(each.chart, "svg") for each in report.every(Figure)}
    assert {"figure-1a", "figure-1b", "calibration", "decision-curves"} <= drawn.keys()
    assert b"Any malignancy" in drawn["decision-curves"]


def test_the_candidates_are_described_by_what_was_measured(report):
    rows = {row["Symbol"]: row for row in records(report, "candidates")}
    velocities = [row["psv"] for row in rows_of(60, 0, 0, 0) if "psv" in row]
    assert float(rows["PSV"]["Benign"]) == pytest.approx(np.median(velocities), abs=0.06)
    assert "Smooth" not in rows


def test_progress_only_rises(report, steps):
    assert len(steps) > 60
    assert np.diff([0, *steps, 1]).min() > -1e-9


def test_the_test_cases_have_no_say_in_the_selection():
    sample = sample_of(cohort_of(rows_of(20, 12, 12, 0, fields=FEW_FIELDS)))
    before = select(sample, 1, silent)
    sample.X[sample.split.test] = sample.X[sample.split.test[::-1]] * 3
    after = select(sample, 1, silent)
    for pair in sample.pairs:
        np.testing.assert_array_equal(before.choices[pair].aucs, after.choices[pair].aucs)
        assert before.comparisons[pair].rankings == after.comparisons[pair].rankings
        assert (before.comparisons[pair].tested != after.comparisons[pair].tested).any()


def test_a_thin_file_is_studied_as_far_as_it_goes_and_the_same_seed_repeats_it():
    rows = rows_of(20, 12, 12, 4, fields=FEW_FIELDS)
    rows[0]["outcome"] = "malignant"
    del rows[1]["age"]
    first, second = (
        multiclass_report(run_multiclass_study(cohort_of(rows, 3), runs=1)) for _ in range(2)
    )
    assert first.every(Table) == second.every(Table)
    assert {row["Type"] for row in records(first, "table-2")} == {
        "Benign",
        "Borderline",
        "Invasive",
    }
    text = " ".join(block.text for block in (*first.notices, *first.every(Paragraph)))
    for expected in (
        "Under 10 patients have metastatic",
        "too few metastatic: 4",
        "of no stated type: 1",
        "1 of the 43 cases",
        "own inputs are not tried",
    ):
        assert expected in text
    assert not first.stamp


def test_both_lesions_of_a_patient_stay_on_one_side_and_count_once():
    rows = rows_of(40, 20, 20, 12, fields=FEW_FIELDS)
    for place, row in enumerate(rows):
        row |= {"patient_id": f"EX-{place // 2}", "side": ("left", "right")[place % 2]}
    sample = sample_of(cohort_of(rows))
    assert not set(sample.split.train // 2) & set(sample.split.test // 2)
    assert "metastatic" not in sample.types


def test_outcomes_without_types_are_refused():
    rows = [row | {"outcome": "malignant"} for row in rows_of(0, 0, 30, 0)] + rows_of(30, 0, 0, 0)
    with pytest.raises(Refusal, match=r"30 benign, 0 borderline.* 30 more say only “malignant”"):
        run_multiclass_study(cohort_of(rows))


def test_a_file_without_findings_is_refused():
    with pytest.raises(Refusal, match="at least 3 that vary"):
        run_multiclass_study(cohort_of(rows_of(20, 12, 12, 0, fields=FEW_FIELDS[:3])))


def test_progress_can_stop_the_study(cohort):
    def stop(done, step):
        raise Cancelled

    with pytest.raises(Cancelled):
        run_multiclass_study(cohort, progress=stop)


def test_every_pairs_best_input_is_promising():
    usual = tuple(range(30))
    shortlist = promising([usual, usual, usual, usual[::-1]])
    assert shortlist[:4] == (0, 29, 1, 28)
    assert len(shortlist) == 16


def test_the_fewest_inputs_within_one_standard_error_are_kept():
    folds = np.array([-0.04, -0.02, 0, 0.02, 0.04])[:, None]  # a standard error of 0.014
    assert InputChoice((7, 2, 5, 1), folds + np.array([0.8, 0.88, 0.89, 0.9])).columns == (7, 2, 5)
