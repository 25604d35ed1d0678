from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from ovarian_desktop.cohorts.simulation import simulate
from ovarian_desktop.exam.findings import examine
from ovarian_desktop.exchange.tables.options import ImportOptions
from ovarian_desktop.models.fitting import fit_risk_model
from ovarian_desktop.models.shipped import shipped_risk_model, shipped_type_model
from ovarian_desktop.progress import silent
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.document import Table
from ovarian_desktop.reports.submission.equation import equations
from ovarian_desktop.reports.validation.report import validation_report
from ovarian_desktop.reports.validation.summary import validation_figures
from ovarian_desktop.research.training.adoption import are_training_cases
from ovarian_desktop.research.training.cases import Source, assemble
from ovarian_desktop.research.training.files import CaseFile
from ovarian_desktop.research.validation.external import (
    ValidationPlan,
    validate,
)
from ovarian_desktop.research.validation.files import validate_file
from ovarian_desktop.research.validation.imputation import completed_copies
from ovarian_desktop.research.validation.subgroups import groups_of
from ovarian_desktop.scores.adnex import INPUTS, adnex
from ovarian_desktop.scores.registry import SCORES
from ovarian_desktop.scores.roma import roma
from tests.research.studies.reading import records

ROWS = simulate(200, seed=1, cohort="iota")
MALIGNANT = np.array([row["outcome"] != "benign" for row in ROWS])
SOOCHOW = Path("../shared/data/soochow.csv")


def cases_of(rows):
    return assemble([Source("cases.csv", [examine(row) for row in rows])])


def only(*names, rows=ROWS):
    return [{name: row[name] for name in (*names, "outcome") if name in row} for row in rows]


def validated(rows, **plan):
    return validate(cases_of(rows), ValidationPlan(imputations=3, **plan))


def test_every_score_that_the_columns_allow_is_measured():
    scores = validation_figures(validated(ROWS))["scores"]
    assert {"top_line", "adnex", "lr2", "simple_rules", "orads", "rmi4", "ca125"} <= scores.keys()
    risks = np.array([adnex(examine(row)).risk for row in ROWS])
    assert scores["adnex"]["auc"] == pytest.approx(roc_auc_score(MALIGNANT, risks))
    assert scores["adnex"]["sensitivity"] == pytest.approx(np.mean(risks[MALIGNANT] >= 0.1))
    marker = np.array([row["ca125"] for row in ROWS])
    assert scores["ca125"]["specificity"] == pytest.approx(np.mean(marker[~MALIGNANT] < 35))
    assert scores["top_line"]["sensitivity"] >= scores["adnex"]["sensitivity"]


def test_an_export_for_adnex_gives_no_score_on_the_few_cases_that_ascites_settles():
    rows = only(*INPUTS, "ca125")
    for row, whole in zip(rows, ROWS, strict=True):
        row["locules_gt_10"] = whole.get("locules", 0) > 10
    validation = validated(rows)
    assert validation.table.ids == ["adnex", "adnex_without_ca125", "ca125"]
    assert not validation.missing
    described = [row["Characteristic"] for row in records(validation_report(validation), "table-1")]
    assert "More than 10 locules" in described
    assert "Flow in a papillation" not in described


@pytest.mark.parametrize(("after", "risk"), [(False, 0.1481), (True, 0.3387)])
def test_roma_follows_its_formula_whatever_the_column_is_called(after, risk):
    lesion = examine({"postmenopausal": after, "HE4 (pmol/L)": 66.5, "ca125": 65})
    assert roma(lesion) == pytest.approx(risk, abs=1e-4)


def test_roma_has_one_cut_off_before_the_menopause_and_another_after():
    rows = [
        {"postmenopausal": after, "score": 0, "HE4": he4, "ca125": 40 + n, "outcome": outcome}
        for n, outcome in enumerate(("benign", "malignant") * 2)
        for after, he4 in ((False, 78), (True, 48))
    ]
    predictor = validated(rows, columns={"score": None}).table["roma"]
    assert ((predictor.values > 0.15) & (predictor.values < 0.25)).all()
    assert predictor.positive().tolist() == [True, False] * 4


def test_a_column_is_a_risk_a_decision_or_an_index():
    rows = [
        {**row, "risk": row["age"] / 110, "call": row["ascites"], "index": row["ca125"]}
        for row in only("age", "ascites", "ca125")
    ]
    columns = {"risk": None, "call": None, "index": None, "ca125": 200}
    validation = validated(rows, columns=columns)
    scores = validation_figures(validation)["scores"]
    assert {key: each["positive"] for key, each in scores.items()} == {
        "risk": "10% or more",
        "call": "1 or more",
        "index": "no cut-off given",
        "column:ca125": "200 or more",
        "ca125": "35 or more",
    }
    assert validation.table.risks == ["column:risk"]
    assert (scores["index"]["auc"], scores["index"]["sensitivity"]) == (
        scores["ca125"]["auc"],
        None,
    )
    assert len({table.name for table in validation_report(validation).every(Table)}) > 8


def test_a_model_is_not_judged_on_the_cases_that_the_record_says_it_has_seen():
    seen = np.arange(200) < 50
    validation = validated(ROWS, models={"types": shipped_type_model()}, seen={"types": seen})
    assert validation.table["model:types"].scored.tolist() == (~seen).tolist()
    assert len(records(validation_report(validation), "types")) == 4
    with pytest.raises(Refusal, match="trained on 200 of the cases"):
        validated(ROWS, models={"types": shipped_type_model()}, seen={"types": [True] * 200})


@pytest.mark.parametrize(
    ("rows", "plan", "cause"),
    [
        (only("age"), {}, "No score can be worked out.*Lesion size"),
        (ROWS, {"columns": {"lesion_type": None}}, "no column “lesion_type” that holds numbers"),
        (ROWS, {"subgroups": ["patient_id"]}, "says who a patient is"),
        (ROWS, {"subgroups": ["hospital"]}, "no column “hospital”"),
        (only("age"), {"models": {"mine": shipped_type_model()}}, "“mine” gives a result for 0"),
        (
            [
                {**r, "outcome": "benign" if bad else "invasive"}
                for r, bad in zip(ROWS, MALIGNANT, strict=True)
            ],
            {},
            "looks reversed",
        ),
    ],
)
def test_what_cannot_be_validated_is_refused_with_its_cause(rows, plan, cause):
    with pytest.raises(Refusal, match=cause):
        validated(rows, **plan)


def test_subgroups_are_years_thirds_or_codes():
    rows = [{**row, "centre": float(1 + at % 9)} for at, row in enumerate(ROWS)]
    years, ages, centres = groups_of(cases_of(rows), ["exam_date", "age", "centre"]).values()
    assert set(years.labels) == {str(row["exam_date"].year) for row in ROWS}
    assert [(ages.labels == each).sum() for each in ages.order] == pytest.approx([67] * 3, abs=6)
    assert centres.order == list("123456789")


def test_each_subgroup_is_measured_on_its_own_cases():
    report = validation_report(validated(only("ca125", "postmenopausal")))
    marker = np.array([row["ca125"] for row in ROWS])
    for name, members in (
        ("subgroups-menopause", np.array([not row["postmenopausal"] for row in ROWS])),
        ("without-borderline", np.array([row["outcome"] != "borderline" for row in ROWS])),
    ):
        area = roc_auc_score(MALIGNANT[members], marker[members])
        assert records(report, name)[0]["AUC"].startswith(f"{area:.3f}")


def test_imputed_answers_contradict_nothing_and_replace_nothing():
    names = ["lesion_type", "lesion_mm", "solid_mm", "papillations", "locules", "ca125"]
    rng = np.random.default_rng(0)
    rows = [{k: v for k, v in r.items() if k not in names or rng.random() > 0.2} for r in ROWS]
    cases = cases_of(rows)
    (completed,) = completed_copies(cases, names, 1)
    for before, after in zip(cases.findings, completed, strict=True):
        assert not after.problems
        assert all(after.values[n] == before.values[n] for n in names[:4] if n in before.values)
    # A lesion cannot be given a size if its solid part is larger than every lesion measured.
    assert sum(isinstance(SCORES["adnex"].number(each), float) for each in completed) >= 198


def test_gaps_that_go_with_the_outcome_are_named_and_imputed():
    rows = only("ca125", "age")
    for row in [row for row in rows if row["outcome"] != "benign"][::3]:
        del row["ca125"]
    validation = validated(rows)
    assert "one outcome: CA 125" in validation_report(validation).notices[0].text
    pooled, whole = validation.imputed.results["ca125"], validated(only("ca125", "age")).table
    assert pooled.cases == len(validation.cases)
    assert pooled.auc.low < whole.auc("ca125").value < pooled.auc.high


def test_a_model_of_the_first_format_knows_its_training_file():
    rows = [examine(row) for row in ROWS]
    model = fit_risk_model(rows, ["Age"], name="Ours", source="", kernel="linear")
    ages = [row["age"] for row in ROWS]
    exact = replace(model.inputs[0], low=min(ages), median=np.median(ages), high=max(ages))
    old = replace(model, inputs=(exact,))
    assert exact != model.inputs[0]
    assert are_training_cases(old, cases_of(ROWS))
    assert not are_training_cases(old, cases_of([{**r, "age": r["age"] / 2 + 9} for r in ROWS]))


def test_the_printed_equation_gives_the_models_risks():
    model = shipped_risk_model("LS-SVM1 linear")
    table = next(iter(equations([model])))
    intercept, *coefficients = (float(row[2]) for row in table.rows)
    X = model.design([examine(row) for row in ROWS])
    assert 1 / (1 + np.exp(-intercept - X @ coefficients)) == pytest.approx(
        model.probabilities(X), abs=1e-4
    )
    assert "no short equation" in next(iter(equations([shipped_risk_model("LS-SVM1 RBF")]))).text


@pytest.mark.skipif(not SOOCHOW.exists(), reason="The Soochow data are not part of the project.")
def test_roma_on_real_patients_agrees_with_r():
    file = CaseFile(SOOCHOW, ImportOptions(outcome="TYPE", malignant="0"))
    _, validation = validate_file(file, [], [], [], silent)
    ours = validation_figures(validation)["scores"]["roma"]
    assert (ours["sensitivity"], ours["specificity"]) == pytest.approx((0.743243, 0.926966))
    assert ours["auc_interval"] == pytest.approx([0.869, 0.941], abs=5e-4)  # pROC
    assert ours["calibration_slope"] == pytest.approx(1.4080, abs=1e-4)  # glm
    pooled = validation.imputed.results["roma"].auc  # mice, with 50 imputations
    assert (pooled.value, pooled.low, pooled.high) == pytest.approx((0.896, 0.853, 0.927), abs=0.01)
