from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from ovarian_desktop.cohorts.simulation import simulate
from ovarian_desktop.exam.declaration import Field, Kind, Level
from ovarian_desktop.exam.findings import Needs, examine
from ovarian_desktop.models.file import from_bytes, to_bytes
from ovarian_desktop.progress import Cancelled, silent
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.training import candidate as training
from ovarian_desktop.research.training.candidate import train
from ovarian_desktop.research.training.cross_validation import tested as rows_tested
from ovarian_desktop.research.training.fitting import fit_recipe
from ovarian_desktop.research.training.recipe import Recipe
from ovarian_desktop.research.training.recipe_choice import ModelForm, clearly_better

LINEAR = Recipe(kernel="linear", prune=False, hybrid=False)
TYPES = Recipe(four_classes=True, validation="temporal")
QUICK = replace(LINEAR, validation="temporal")
NO_ADNEX = ["oncology_centre"]


def own(*names):
    return tuple(Field(name, name, Kind.NUMBER, Level.EXAM, "") for name in names)


def failed(part):
    return part.checks.failed


def names(model):
    return [each.name for each in model.inputs]


def test_the_default_recipe_ends_in_a_usable_model_with_a_companion(rows, cases_of):
    table = rows(620, drop=NO_ADNEX)
    for row in table[:15]:
        del row["ca125"]
    candidate = train(cases_of(table), Recipe(), name="Ours")
    model = from_bytes(to_bytes(candidate.model))
    held_out = candidate.main.held_out

    assert failed(candidate.main) == failed(candidate.companion) == []
    assert (model.card.validation.cases, model.companion.card.validation.cases) == (605, 620)
    assert model.card.validation.auc == pytest.approx(roc_auc_score(*held_out.pair("candidate")))
    assert not {"PI", "RI", "PSV", "TAMX"} & set(names(model))
    assert model.assess([examine(table[0])])[0].model.card.name == "Ours without CA 125"
    assert not model.card.joins_top_line, "it never met ADNEX"


@pytest.mark.parametrize("selection", ["evidence", "rank-one", "ard"])
def test_noise_scores_as_noise_however_many_columns_are_searched(cases_of, selection):
    random = np.random.default_rng(3)
    columns = [f"x{number}" for number in range(30)]
    table = [
        dict(zip(columns, random.normal(size=30).tolist(), strict=True))
        | {"outcome": ("benign", "malignant")[number % 2]}
        for number in range(60)
    ]
    candidate = train(cases_of(table, own(*columns)), replace(LINEAR, selection=selection))

    assert candidate.main.checks.auc.low < 0.5 < candidate.main.checks.auc.high
    assert "discrimination" in failed(candidate.main)


def test_copies_under_new_row_numbers_do_not_test_each_other(cases_of):
    noise = np.random.default_rng(2).normal(size=(60, 3)).tolist()
    table = [{"A": a, "B": b, "outcome": "malignant" if c > 0 else "benign"} for a, b, c in noise]
    table = [{**row, "No": float(number)} for number, row in enumerate(table * 11)]
    part = train(cases_of(table, own("A", "B", "No")), Recipe(prune=False)).main

    assert names(part.model) == ["A", "B"], "a row number is no default input"
    assert part.checks.auc.value < 0.7


def test_copies_under_new_ids_do_not_make_up_the_fifty(rows, cases_of):
    table = [{**row, "patient_id": f"EX-{number}"} for number, row in enumerate(rows(100) * 3)]
    model = train(cases_of(table), replace(QUICK, inputs=("L_CA125",))).main
    assert "sample-size" in failed(model)
    assert model.model.card.title.endswith("(failed its checks)")


def test_near_copies_count_once_and_flatter_nothing(rows, cases_of):
    table = rows(250)
    copies = [
        row
        | {"patient_id": f"EX-{number}", "age": row["age"] + 1, "ca125": row["ca125"] * 1.02}
        | {"lesion_mm": row["lesion_mm"] + 1}
        for number, row in enumerate(table)
    ]
    clean, doubled = (train(cases_of(each), QUICK) for each in (table, table + copies))

    assert (clean.data.diagnostics.copies, doubled.data.diagnostics.copies) == (0, 250)
    assert doubled.main.checks.auc == clean.main.checks.auc


def test_near_copies_that_differ_in_an_unused_column_share_a_fold(rows, cases_of):
    table = rows(150)
    table += [
        row | {"patient_id": f"EX-{n}", "ca125": row["ca125"] * 1.02, "batch": True}
        for n, row in enumerate(table)
    ]
    part = train(
        cases_of(table), replace(LINEAR, inputs=("Age", "L_CA125", "lesion_mm", "PSV"))
    ).main
    together = sum(len({*s.test} & {*(s.test + 150)}) for s in part.validation.splits)
    assert len(part.cases) == 300 and together > 130


def test_no_fold_is_fitted_on_a_patient_that_it_tests(rows, cases_of, monkeypatch):
    table = [{**row, "patient_id": f"EX-{number // 2}"} for number, row in enumerate(rows(260))]
    for row in table:
        del row["exam_date"]
    fitted, fit = [], training.fit_recipe

    def spy(findings, *options):
        fitted.append({lesion.values["patient_id"] for lesion in findings})
        return fit(findings, *options)

    monkeypatch.setattr(training, "fit_recipe", spy)
    part = train(cases_of(table), replace(LINEAR, inputs=("Age", "Asc"))).main

    assert sorted(rows_tested(part.validation.splits)) == list(range(260))
    for split in part.validation.splits:
        held_out = {part.cases.patients[row] for row in split.test}
        assert set(part.cases.patients) - held_out in fitted
    assert part.checks.auc.value == np.median(part.validation.repeat_aucs)


def test_temporal_validation_tests_the_later_exams_and_needs_dates(rows, cases_of):
    part = train(cases_of(rows()[::-1]), QUICK).main
    (split,) = part.validation.splits
    dates = np.array([lesion.values["exam_date"] for lesion in part.cases.findings])
    assert dates[split.train].max() <= dates[split.test].min()

    with pytest.raises(Refusal, match="300 cases have none"):
        train(cases_of(rows(drop=["exam_date"])), QUICK)


def test_one_simulated_row_makes_a_demonstration_model(rows, cases_of):
    table = rows(400, drop=NO_ADNEX)
    table[7]["simulated"] = True
    candidate = train(cases_of(table), QUICK)
    assert failed(candidate.main) == ["real-patients"]
    assert candidate.model.card.simulated and candidate.model.companion


def test_a_demonstration_model_never_joins_the_top_line(cases_of):
    candidate = train(cases_of(simulate(620, 1)), replace(LINEAR, hybrid=True))
    assert candidate.main.checks.role_reason == "clearly-better"
    assert not candidate.model.card.joins_top_line


def test_the_papers_posterior_cannot_be_activated(rows, cases_of):
    candidate = train(cases_of(rows()), replace(QUICK, posterior="paper"))
    assert "posterior" in failed(candidate.main)


@pytest.mark.parametrize(("malignant", "enough"), [(49, False), (50, True)])
def test_fifty_of_each_outcome_are_needed(rows, cases_of, malignant, enough):
    table = rows()
    spare = [row for row in table if row["outcome"] == "malignant"][malignant:]
    candidate = train(cases_of([row for row in table if row not in spare]), LINEAR)
    assert ("sample-size" not in failed(candidate.main)) == enough


def test_a_reversed_outcome_fails_although_the_model_learns_it_well(rows, cases_of):
    other = {"benign": "malignant", "malignant": "benign"}
    table = [{**row, "outcome": other[row["outcome"]]} for row in rows(drop=NO_ADNEX)]
    part = train(cases_of(table), QUICK).main
    assert part.checks.auc.value > 0.85
    assert {"outcome-direction", "risk-direction"} <= set(failed(part))


def test_a_model_that_loses_to_adnex_fails(rows, cases_of):
    part = train(cases_of(rows(620)), replace(LINEAR, inputs=("Age", "L_CA125", "Asc"))).main
    assert failed(part) == ["adnex"]
    assert part.held_out.comparison("candidate", "adnex").verdict == "worse"


def test_a_companion_that_fails_is_not_carried_into_use(rows, cases_of):
    table = rows(620, drop=NO_ADNEX)
    candidate = train(cases_of(table), replace(LINEAR, inputs=("Age", "Meno", "L_CA125")))
    del table[0]["ca125"]

    assert (failed(candidate.main), failed(candidate.companion)) == ([], ["discrimination"])
    assert isinstance(candidate.model.assess([examine(table[0])])[0], Needs)


def test_an_rbf_whose_risk_falls_gives_way_to_the_linear_kernel(cases_of):
    # Ascites is a strong sign, but in the oldest it goes with benign disease.
    random = np.random.default_rng(0)
    table = []
    for age, ascites, luck in random.uniform([20, 0, 0], [80, 1, 1], (260, 3)).tolist():
        risk = (0.05, 0.95)[(ascites > 0.5) == (age < 65)]
        outcome = "malignant" if luck < risk else "benign"
        table.append({"age": age, "ascites": ascites > 0.5, "outcome": outcome})
    forced, default = (
        train(cases_of(table), Recipe(kernel=kernel, prune=False)).main
        for kernel in ("rbf", "auto")
    )

    assert "risk-direction" in failed(forced)
    assert default.model.fitted.kernel == "linear"
    assert "risk-direction" not in failed(default)
    assert default.checks.auc.value < forced.checks.auc.value - 0.05, "the folds fall back too"


def test_a_default_papillation_that_lowers_even_a_linear_risk_is_dropped(rows):
    findings = [
        examine({**row, "papillations": int(row["outcome"] == "benign" and number % 4 > 0)})
        for number, row in enumerate(rows(150, drop=["lesion_type", "solid_mm", "papillary_flow"]))
    ]
    inputs = ("Age", "Asc", "Pap")
    default, named = (
        fit_recipe(findings, inputs, Recipe(inputs=asked, hybrid=False), silent)
        for asked in ((), inputs)
    )
    assert (names(default), names(named)) == (["Age", "Asc"], list(inputs))


def test_a_companion_joins_the_top_line_only_with_its_model(rows, cases_of):
    table = rows(620)
    for row in table[130:]:
        del row["ca125"]
    inputs = ("L_CA125", "Meno", "Bilat", "Irreg", "Colsc3", "Colsc4")
    candidate = train(cases_of(table), replace(LINEAR, hybrid=True, inputs=inputs))

    assert candidate.companion.checks.role_reason == "clearly-better" and not failed(
        candidate.companion
    )
    assert not candidate.model.card.joins_top_line
    assert not candidate.model.companion.card.joins_top_line


def test_the_hybrid_joins_the_top_line_where_it_matches_adnex(rows, cases_of):
    table = rows(620)
    del table[0]["lesion_mm"]
    candidate = train(cases_of(table), replace(LINEAR, hybrid=True))

    assert failed(candidate.main) == []
    assert list(candidate.main.cases.left_out) == ["ADNEX cannot be worked out"]
    assert candidate.model.card.joins_top_line and candidate.model.companion.card.joins_top_line
    assert names(candidate.model.companion)[-1] == "ADNEX without CA 125"


def test_the_hybrid_says_what_adnex_lacks(rows, cases_of):
    with pytest.raises(Refusal, match="want of Oncology centre"):
        train(cases_of(rows(drop=NO_ADNEX)), Recipe(hybrid=True))


def test_the_default_starts_from_adnex_and_so_does_its_logistic_comparator(rows, cases_of):
    inputs = ("Meno", "Bilat")
    part = train(cases_of(rows()), Recipe(inputs=inputs, validation="temporal")).main

    assert ModelForm.of(part.model) == (True, "linear")
    assert part.held_out.auc("logistic").value > 0.9
    assert part.held_out.comparison("candidate", "logistic").verdict == "alike"


@pytest.mark.parametrize(("curved", "kernel"), [(False, "linear"), (True, "rbf")])
def test_the_linear_kernel_stands_unless_the_rbf_is_clearly_better(curved, kernel):
    random = np.random.default_rng(0)
    a, b = random.normal(size=(2, 200))
    risks = 1 / (1 + np.exp(-2 * (a + (b**2 - 1 if curved else b))))
    findings = [
        examine({"A": x, "B": y, "outcome": "malignant" if luck < risk else "benign"})
        for x, y, risk, luck in np.column_stack([a, b, risks, random.random(200)]).tolist()
    ]
    model = fit_recipe(findings, ("A", "B"), Recipe(hybrid=False), silent)
    assert model.fitted.kernel == kernel


def test_a_lower_log_loss_does_not_make_up_for_risks_that_level_off():
    truth = np.linspace(-6, 6, 400)
    malignant = np.random.default_rng(0).random(400) < 1 / (1 + np.exp(-truth))
    flat = truth / 2.5
    assert clearly_better(truth, flat, malignant)
    assert not clearly_better(truth.clip(-2.1), flat, malignant)


def test_default_names_tell_the_models_of_one_day_apart(rows, cases_of):
    one, other = (train(cases_of(rows()), replace(QUICK, inputs=(x,))) for x in ("Age", "Asc"))
    assert one.model.card.name != other.model.card.name


@pytest.mark.parametrize(("metastases", "types"), [(0, 3), (4, 3), (12, 4)])
def test_tumour_types_are_three_without_metastases(rows, cases_of, metastases, types):
    table = rows(300, cohort="iota", drop=NO_ADNEX)
    next(row for row in table if row["outcome"] == "invasive")["outcome"] = "malignant"
    spare = [row for row in table if row["outcome"] == "metastatic"][metastases:]
    part = train(cases_of([row for row in table if row not in spare]), TYPES).main

    assert list(part.checks.sample.counts.values())[1:] == [15, 47, 12][: types - 1]
    assert "sample-size" in failed(part), "twenty of each are needed"
    assert sum(map(len, part.cases.left_out.values())) == 1 + metastases * (types == 3)
    assert sum(part.held_out["candidate"].classes.values()) == pytest.approx(1)
    assert len(part.model.types) == types


def test_a_skewed_marker_is_logged_and_the_form_asks_for_it(rows, cases_of):
    table = [{**row, "HE4": row["ca125"] * 2, "Hb": row["age"]} for row in rows()]
    model = train(cases_of(table, own("HE4", "Hb")), replace(QUICK, inputs=("HE4", "Hb"))).model
    assert [each.log for each in model.inputs] == [True, False]
    assert [field.name for field in model.own_fields] == ["HE4", "Hb"]


def test_leaky_columns_are_no_default_and_a_row_number_no_input_at_all(rows, cases_of):
    table = sorted(rows(), key=lambda row: row["outcome"])
    table = [{**row, "No": float(number)} for number, row in enumerate(table)]
    for row in table[-30:]:
        del row["bilateral"]
    cases = cases_of(table, own("No"))

    assert not {"Bilat", "No"} & set(names(train(cases, QUICK).model))
    with pytest.raises(Refusal, match="numbers the rows"):
        train(cases, Recipe(inputs=("Age", "No")))


def test_an_input_named_despite_its_informative_gaps_cannot_use_them(cases_of):
    noise = np.random.default_rng(1).normal(size=(300, 2)).tolist()
    table = [
        {"A": a, "B": b, "outcome": ("benign", "malignant")[number % 2]}
        for number, (a, b) in enumerate(noise)
    ]
    for row in table[1:200:2]:
        del row["A"]
    part = train(cases_of(table, own("A", "B")), Recipe(inputs=("A", "B"), prune=False)).main

    assert len(part.cases.left_out["no A, whose gaps give away the outcome"]) == 100
    assert part.checks.auc.low < 0.5


def test_progress_only_advances_and_can_cancel(rows, cases_of):
    shares = []

    def cancel_late(done, step):
        shares.append(done)
        if done > 0.7:
            raise Cancelled

    with pytest.raises(Cancelled):
        train(cases_of(rows()), replace(QUICK, selection="evidence"), progress=cancel_late)
    assert shares == sorted(shares)
