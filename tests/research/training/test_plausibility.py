import math

import pytest

from ovarian_desktop.reports.training.cases import data_warnings
from ovarian_desktop.research.training.candidate import train
from ovarian_desktop.research.training.cases import SAVED, assemble
from ovarian_desktop.research.training.exploration import explore
from ovarian_desktop.research.training.plausibility import implausible_fields
from ovarian_desktop.research.training.recipe import Recipe

KEPT = ("age", "postmenopausal", "ca125", "lesion_mm", "ascites", "shadows", "colour_score")


@pytest.fixture
def spoilt(rows):
    def make(field, change, **how):
        table = [{name: row[name] for name in (*KEPT, "outcome")} for row in rows(**how)]
        return [{**row, field: change(row)} for row in table]

    return make


@pytest.mark.parametrize(
    ("field", "change", "kind"),
    [
        ("postmenopausal", lambda row: row["outcome"] != "benign", "against-age"),
        ("postmenopausal", lambda row: not row["postmenopausal"], "against-age"),
        ("lesion_mm", lambda row: row["lesion_mm"] / 10, "scale"),
        ("ca125", lambda row: math.log(row["ca125"] + 1), "scale"),
        ("shadows", lambda row: not row["shadows"], "too-common"),
        ("ascites", lambda row: not row["ascites"], "too-common"),
        ("colour_score", lambda row: 5 - row["colour_score"], "direction"),
    ],
)
def test_an_implausible_column_is_named_before_training(spoilt, cases_of, field, change, kind):
    found = explore(cases_of(spoilt(field, change))).diagnostics
    assert [(each.field, each.kind) for each in found.implausible] == [(field, kind)]
    assert "looks implausible. In cases.csv" in data_warnings(found)[0]


def test_it_is_no_default_input_and_if_named_it_blocks_activation(spoilt, cases_of):
    cases = cases_of(spoilt("postmenopausal", lambda row: row["outcome"] != "benign"))
    default, named = (
        train(cases, Recipe(kernel="linear", inputs=inputs)).main for inputs in ((), ("Meno",))
    )
    assert "Meno" not in default.offered and "plausible-inputs" not in default.checks.failed
    assert "plausible-inputs" in named.checks.failed


def test_a_file_in_centimetres_cannot_hide_among_the_saved_cases(rows, spoilt, source):
    file = spoilt("lesion_mm", lambda row: row["lesion_mm"] / 10, cases=60, seed=2)
    (found,) = implausible_fields(assemble([source(rows(), SAVED), source(file)]))
    assert (found.field, found.source) == ("lesion_mm", "cases.csv")
