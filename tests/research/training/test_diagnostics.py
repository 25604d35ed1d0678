import pytest

from ovarian_desktop.exam.declaration import Field, Kind, Level
from ovarian_desktop.reports.training.cases import data_warnings, sample_size
from ovarian_desktop.research.training.cases import SAVED, assemble
from ovarian_desktop.research.training.diagnostics import diagnose, reversed_outcomes
from ovarian_desktop.research.training.inputs import profile_inputs

MARKER = (Field("HE4", "HE4", Kind.NUMBER, Level.EXAM, ""),)


def titles(cases):
    return [text.split(". ")[0] for text in data_warnings(diagnose(cases, profile_inputs(cases)))]


def swapped(table):
    other = {"benign": "malignant", "malignant": "benign"}
    return [{**row, "outcome": other[row["outcome"]]} for row in table]


@pytest.mark.parametrize("cohort", ["leuven", "iota"])
def test_sound_data_raise_no_alarm(rows, cases_of, cohort):
    assert [titles(cases_of(rows(250, seed, cohort))) for seed in range(3)] == [[], [], []]


def test_a_reversed_outcome_shows_in_any_known_sign(rows, cases_of):
    table = [{"age": row["age"], "outcome": row["outcome"]} for row in swapped(rows())]
    assert titles(cases_of(table)) == ["The outcome looks reversed"]


def test_a_reversed_file_cannot_hide_among_sound_saved_cases(rows, source):
    file = swapped(rows(60, seed=2, drop=["patient_id"]))
    (found,) = reversed_outcomes(assemble([source(rows(600), SAVED), source(file)]))
    assert "cases.csv" in found


def test_an_own_column_that_counts_sorted_rows_leaks(rows, cases_of):
    table = sorted(rows(), key=lambda row: row["outcome"])
    cases = cases_of([{**row, "HE4": float(n)} for n, row in enumerate(table)], MARKER)
    assert profile_inputs(cases)["HE4"].outcome_proxy


def test_a_copy_of_the_outcome_leaks(rows, cases_of):
    cases = cases_of([{**row, "HE4": float(row["outcome"] == "benign")} for row in rows()], MARKER)
    assert titles(cases) == ["HE4 gives away the outcome"]
    assert profile_inputs(cases)["HE4"].leaks


def test_gaps_that_follow_the_outcome_leak_but_random_gaps_do_not(rows, cases_of):
    table = rows()
    for number, row in enumerate(table):
        if number % 4 == 0:
            del row["shadows"]
            if row["outcome"] == "malignant":
                del row["ascites"], row["ca125"]
    columns = profile_inputs(cases_of(table))

    assert titles(cases_of(table)) == ["Missing values give away the outcome"]
    assert [name for name, column in columns.items() if column.informative_missingness] == [
        "L_CA125",
        "Asc",
    ]
    assert [name for name, column in columns.items() if column.leaks] == ["Asc"]


def test_the_no_flow_convention_does_not_pass_for_a_doppler_column(rows, cases_of):
    assert "PI" in profile_inputs(cases_of(rows(60)))
    assert "PI" not in profile_inputs(cases_of(rows(60, drop=["pi"])))


def test_sample_size_depends_on_the_number_of_inputs(rows, cases_of):
    cases = cases_of(rows(400))
    assert sample_size(cases, 10).startswith("The sample is large enough")
    assert sample_size(cases, 30).startswith("The sample is small")


def test_copies_under_new_ids_are_pointed_out(rows, cases_of):
    table = rows(100)
    copies = [{**row, "patient_id": f"EX-{number}"} for number, row in enumerate(table)]
    assert titles(cases_of(table + copies)) == ["Some cases look like copies"]
