import numpy as np
import pytest

from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.joint.disclosure import singling_out
from ovarian_desktop.research.joint.summarising import summarise
from tests.research.joint.sites import cases_of, issue_summary, patients

ROWS = patients(100, 1)


def yes(*spans):
    return np.isin(np.arange(60), np.r_[spans]).astype(float)


@pytest.mark.parametrize(
    ("columns", "withheld"),
    [
        ([yes(np.s_[:4])], {"0"}),
        ([yes(np.s_[4:60])], {"0"}),
        ([yes(np.s_[:5]), yes(np.s_[:0]), yes(np.s_[4:30])], set()),
        ([yes(np.s_[:2]) * np.arange(1, 61)], {"0"}),
        ([yes(np.s_[:20]), yes(np.s_[:23])], {"0"}),
        ([yes(np.s_[:20]), yes(np.s_[22:60])], {"0"}),
        ([yes(np.s_[:10]), yes(np.s_[10:20]), yes(np.s_[:22])], {"0"}),
        ([*(yes(np.s_[n : n + 10]) for n in (0, 10, 20, 30)), yes(np.s_[:41])], {"0"}),
    ],
)
def test_no_sum_of_inputs_sets_one_to_four_patients_apart(columns, withheld):
    named = {str(at): values for at, values in enumerate(columns)}
    assert singling_out(named, range(60), list(named)) == withheld


def test_patients_are_counted_and_not_their_lesions():
    assert singling_out({"a": yes(np.s_[:6])}, np.arange(60) // 2, ["a"]) == {"a"}


def test_a_summary_needs_50_patients_and_10_of_each_outcome():
    with pytest.raises(Refusal, match="at least 50 patients"):
        summarise(cases_of(patients(49, 1)))
    with pytest.raises(Refusal, match="10 malignant"):
        summarise(cases_of(patients(100, 1, 0.09)))


def test_neither_the_summary_nor_the_ledger_holds_an_id_a_date_or_an_extreme(home):
    rows = [{**ROWS[0], "lesion_mm": 387.25}, *ROWS[1:]]
    issue_summary(home, cases_of(rows))
    text = "".join(path.read_text(encoding="utf-8") for path in home.rglob("*.json"))
    assert "weighted_products" in text
    assert not any(each in text for each in ("SIM-", "387.25", str(ROWS[0]["exam_date"])))


@pytest.mark.parametrize(("lacking", "in_companion"), [(1, 99), (4, 96), (6, 94), (30, 100)])
def test_the_companion_takes_cases_without_ca125_only_if_they_hide_each_other(
    lacking, in_companion
):
    rows = [dict(row) for row in ROWS]
    for row in rows[:lacking]:
        del row["ca125"]
    main, companion = summarise(cases_of(rows), inputs=["Age", "Meno", "L_CA125"]).summary.parts
    assert (main.cases, companion.cases) == (100 - lacking, in_companion)
    if main.cases == companion.cases:
        assert main.weighted_products[0][:2] == pytest.approx(companion.weighted_products[0][:2])


def test_the_same_cases_under_other_weights_give_no_one_away(home):
    clear = [row["lesion_type"] == "unilocular" and row["age"] < 40 for row in ROWS]
    chosen = {*np.flatnonzero(clear)[:4], clear.index(False)}
    cases = cases_of([{**row, "bilateral": n in chosen} for n, row in enumerate(ROWS)])
    assert issue_summary(home, cases, inputs=["Age", "Bilat"]).withheld == []
    assert summarise(cases, inputs=["Age", "Bilat"], hybrid=False).summary.withheld == ["Bilat"]


def test_a_second_summary_differs_from_every_earlier_one_by_none_or_five(home):
    first = issue_summary(home, cases_of(ROWS[:70]))
    renamed = [{**row, "patient_id": f"N{n}"} for n, row in enumerate(ROWS[69::-1])]
    assert issue_summary(home, cases_of(renamed)) == first
    later = issue_summary(home, cases_of(ROWS[:75]), site="Renamed")
    assert later.site_key == first.site_key
    assert "Meno" in set(later.withheld) - set(first.withheld), "it splits the five who were added"
    assert "Meno" in summarise(cases_of(ROWS[:65])).summary.withheld, "or who were removed"

    corrected = [{**ROWS[0], "age": ROWS[0]["age"] + 1}, *ROWS[1:70]]
    for rows in (ROWS[:79], ROWS[:69], corrected):
        with pytest.raises(Refusal, match=r"differ in only [14] from"):
            summarise(cases_of(rows), inputs=["Age"], hybrid=False)
