from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from ovarian_desktop.cohorts.simulation import simulate
from ovarian_desktop.exam.findings import Needs
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.document import Figure, Paragraph, Table
from ovarian_desktop.reports.submission.flow import flow_figure
from ovarian_desktop.reports.submission.subgroups import subgroups
from ovarian_desktop.reports.training.cases import exploration_report
from ovarian_desktop.reports.training.cautions import cautions
from ovarian_desktop.reports.training.checks import results_of
from ovarian_desktop.reports.training.report import overview, tripod_report
from ovarian_desktop.reports.validation.evaluation import evaluation_figures
from ovarian_desktop.research.training.candidate import train
from ovarian_desktop.research.training.exploration import explore
from ovarian_desktop.research.training.recipe import Recipe
from ovarian_desktop.research.validation.external import evaluate
from ovarian_desktop.scores.adnex import adnex


@pytest.fixture(scope="module")
def candidate(cases_of):
    table = simulate(300, 1)
    for row in table[:20]:
        del row["lesion_mm"]
    return train(cases_of(table), Recipe(kernel="linear", hybrid=False))


def tables(document):
    return {table.name: table for table in document.every(Table)}


def test_the_report_compares_each_comparator_on_the_cases_that_it_scores(candidate):
    held_out = candidate.main.held_out
    tested = [
        candidate.main.cases.findings[at]
        for split in candidate.main.validation.splits
        for at in split.test
    ]
    measured = np.array(["lesion_mm" in lesion.values for lesion in tested])
    y = held_out.outcomes[measured]
    ours = held_out["candidate"].values[measured]
    theirs = [adnex(each).risk for each in tested if "lesion_mm" in each.values]
    report = tripod_report(candidate)
    rows = {row[0]: row for row in tables(report)["auc"].rows}

    assert rows["ADNEX"][1] == "280"
    assert rows["ADNEX"][2].startswith(f"{roc_auc_score(y, ours):.3f}")
    assert rows["ADNEX"][3].startswith(f"{roc_auc_score(y, theirs):.3f}")
    assert rows["RMI I"][1] == rows["Logistic regression"][1] == "300"
    assert held_out["logistic"].cut_off == 0.1, "or the subgroups' tables give it no sensitivity"
    assert any("20 of the 300 cases" in text.text for text in report.every(Paragraph))


def test_a_journals_figures_give_each_groups_size_and_name_no_file(candidate):
    *_, forest = subgroups(results_of(candidate.main), "candidate", {})
    assert next(iter(forest.chart.estimates)) == "All cases (n = 300)"
    assert flow_figure(candidate.main.cases).chart.read == ["300 rows read"]


def test_errors_before_and_after_the_menopause_add_up(candidate):
    found = tables(tripod_report(candidate))
    whole, before, after = (
        np.array([row[2:4] for row in found[f"{prefix}thresholds"].rows], dtype=int)
        for prefix in ("", "before-the-menopause-", "after-the-menopause-")
    )
    assert whole.any() and (before + after == whole).all()


def test_the_report_marks_simulated_patients_and_covers_the_companion(candidate):
    report = tripod_report(candidate)
    assert report.stamp == "Simulated patients" and "demonstration" in report.title
    assert "Without CA 125: activation checks" in [section.title for section in report.sections]
    (roc,) = (each for each in report.every(Figure) if each.name == "companion-roc")
    assert "ADNEX without CA 125" in roc.chart.curves
    for kind in (Table, Figure):
        names = [block.name for block in report.every(kind)]
        assert len(names) == len(set(names))


def test_the_summary_names_filled_gaps_a_wrong_intercept_and_a_change_of_kernel(rows, cases_of):
    table = rows(400, drop=["oncology_centre"])
    table = [
        row for n, row in enumerate(table) if n < 200 or row["outcome"] != "benign" or n % 3 == 0
    ]
    for number, row in enumerate(table):
        if number % 4:
            del row["shadows"]
    recipe = Recipe(inputs=("Age", "Shadows"), kernel="linear", validation="temporal")
    candidate = train(cases_of(table), recipe)
    said = " ".join(overview(candidate))
    assert "filled with the median: Acoustic shadows in 75% of the cases" in said
    assert "risks are too low on the whole" in said

    part = candidate.main
    answered = ["shadows" in lesion.values for lesion in part.tested.findings]
    assert (part.held_out.attributes["unanswered"] != answered).all()
    rbf = train(cases_of(table), replace(recipe, kernel="rbf", prune=False)).main.model
    assert (
        "final model is the plain RBF model, but validation chose the plain linear model"
        in (cautions(replace(part, model=rbf))[-1])
    )


def test_exploring_lists_the_rows_left_out_and_the_gaps(rows, cases_of):
    table = rows(100)
    del table[3]["outcome"], table[4]["colour_score"]
    found = tables(exploration_report(explore(cases_of(table))))
    assert ("Left out: no outcome", "1", "Row 5 of the file") in found["flow"].rows
    assert "Cancers of no stated type" in found["enough"].note
    assert [row[0] for row in found["missing-values"].rows].count("Colour score") == 1


def test_evaluation_gives_the_risks_of_the_exam_screen(candidate, rows, cases_of):
    table = rows(200, seed=2)
    for row in table[:30]:
        del row["ca125"]
    del table[40]["shadows"]
    cases = cases_of(table)
    shown = [
        each.risk for each in candidate.model.assess(cases.findings) if not isinstance(each, Needs)
    ]
    result = evaluate(candidate.model, cases)

    assert result.table["model"].values == pytest.approx(shown)
    assert evaluation_figures(result)["scored_by_companion"] == 30
    assert list(result.cases.left_out) == ["lacking Acoustic shadows"]


def test_evaluation_knows_its_training_cases_even_without_their_ids(candidate, rows, cases_of):
    tables = [rows(300, seed, drop=["patient_id", "exam_date"]) for seed in (1, 2)]
    for row in tables[0][:20]:
        del row["lesion_mm"]
    figures = [evaluation_figures(evaluate(candidate.model, cases_of(x[::-1]))) for x in tables]
    assert [each["training_cases"] for each in figures] == [280, 0]


def test_a_file_without_the_models_inputs_is_refused_by_name(candidate, rows, cases_of):
    with pytest.raises(Refusal, match="lacking Ascites"):
        evaluate(candidate.model, cases_of(rows(50, drop=["ascites"])))
