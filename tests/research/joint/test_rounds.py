import json

import numpy as np
import pytest

from ovarian_desktop.exam.declaration import Field, Kind, Level
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.models.file import from_bytes, to_bytes
from ovarian_desktop.models.fitting import fit_risk_model
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.joint.report import overview
from ovarian_desktop.reports.validation.cautions import training_overlap
from ovarian_desktop.research.joint.checking import check
from ovarian_desktop.research.joint.consortium import Consortium
from ovarian_desktop.research.joint.files import read_site_file
from ovarian_desktop.research.joint.fitting import fit_jointly
from ovarian_desktop.research.joint.summarising import summarise
from ovarian_desktop.research.training.adoption import Adoption, adopt
from ovarian_desktop.research.training.cases import Source, assemble
from tests.research.joint.sites import at, both_rounds, cases_of, patients

ROWS = [patients(100, seed) for seed in (1, 2, 3)]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder, sites = tmp_path_factory.mktemp("sites"), list(map(cases_of, ROWS))
    return folder, sites, *both_rounds(folder, sites)


def test_a_plain_model_is_that_of_the_pooled_rows_less_what_was_withheld(tmp_path):
    few = [{**row, "shadows": n < 3} for n, row in enumerate(ROWS[0])]
    sites = [cases_of([{**few[0], "simulated": True}, *few[1:]]), cases_of(ROWS[1])]
    fit, _ = both_rounds(tmp_path, sites, hybrid=False, inputs=["Shadows", "L_CA125", "Age"])
    everyone = sites[0].findings + sites[1].findings
    for part, names in zip(fit.model.parts, (["Age", "L_CA125"], ["Age"]), strict=True):
        pooled = fit_risk_model(everyone, names, kernel="linear")
        rows = pooled.design(everyone)
        assert part.fitted.gamma == pytest.approx(pooled.fitted.gamma, rel=1e-8)
        assert part.fitted.latent(rows) == pytest.approx(pooled.fitted.latent(rows), abs=1e-8)
        assert part.probabilities(rows) == pytest.approx(pooled.probabilities(rows), abs=0.08)
    assert "Acoustic shadows (A)" in overview(fit)[-1]
    assert fit.model.card.simulated


def test_a_plain_model_is_not_judged_by_its_first_link(study, tmp_path, monkeypatch):
    monkeypatch.setattr("ovarian_desktop.learning.summed._GENTLER", 0.45)
    fit, checks = both_rounds(tmp_path, study[1], hybrid=False, inputs=["Age", "solid_mm"])
    with at(tmp_path / "A"):
        own = adopt(study[1][0], Adoption(fit.model)).main.checks.calibration.slope
    assert checks[0].parts[0].model.slope.value > 1.4 * own.value
    assert fit.parts[0].overall("slope").value == pytest.approx(1, abs=0.25)


def test_the_model_is_row_free_and_never_falls_with_ca125(study):
    model = from_bytes(to_bytes(study[2].model))
    assert model.card == study[2].model.card and model.fitted.is_row_free
    risks = [
        model.exam_probabilities(cases_of([{**r, "ca125": ca125} for r in ROWS[0][:30]]).findings)
        for ca125 in (1, 20, 500, 50_000)
    ]
    assert (np.diff(risks, axis=0) >= 0).all()


def test_a_site_is_judged_on_the_model_of_the_others_and_on_all_the_centres(study):
    folder, sites, fit, checks = study
    with at(folder / "A"):
        own = adopt(sites[0], Adoption(fit.model)).main
        assert "helped to train" in next(training_overlap(fit.model, sites[0]))
    assert own.checks.auc.value == pytest.approx(checks[0].parts[0].model.auc.value)
    assert own.checks.calibration.slope.value == pytest.approx(checks[0].parts[0].model.slope.value)
    assert own.model.fitted is fit.model.fitted
    assert own.checks.results["across-centres"] and not own.checks.failed


def test_too_few_cancers_in_all_stop_every_site(study, tmp_path):
    sites = [cases_of(patients(60, seed)) for seed in (4, 5)]
    model = both_rounds(tmp_path, sites)[0].model
    assert "sample-size" in model.card.validation.failed
    assert "across-centres" in adopt(study[1][0], Adoption(model)).main.checks.failed


def test_a_check_is_of_the_cases_in_the_summary(study):
    folder, sites, fit, checks = study
    with at(folder / "A"):
        assert check(cases_of(ROWS[0][::-1] + ROWS[1][:3]), fit.consortium).check == checks[0]
        with pytest.raises(Refusal, match="fewer than 5"):
            check(cases_of(ROWS[0][1:]), fit.consortium)
        with pytest.raises(Refusal, match="not the cases that the summary of A"):
            check(sites[1], fit.consortium)
    assert check(sites[0], fit.consortium).check == checks[0], "from another data folder"
    with pytest.raises(Refusal, match="issued from this data folder"):
        check(cases_of(ROWS[0][1:]), fit.consortium)


def test_files_that_do_not_belong_together_are_refused(study):
    _, sites, fit, checks = study
    a, b, c = fit.consortium.summaries
    for other, cause in (
        (a, "A is given twice"),
        (summarise(sites[0], "D").summary, "same patients are given twice"),
        (summarise(cases_of(ROWS[0][2:]), "D").summary, "A and D seem to have nearly the same"),
        (summarise(sites[2], "D", ["Age"]).summary, "inputs differ: A has Postmenopausal"),
        (summarise(sites[2], "D", hybrid=False).summary, "D for the plain one"),
    ):
        with pytest.raises(Refusal, match=cause):
            Consortium.of([a, b, other])
    for summaries, given, cause in (
        ([a, b], checks[:2], "other summaries than these: they differ for C"),
        ([a, b, c], checks[:2], "none from C"),
        ([c, b, a], [*checks, checks[0]], "check of A is given twice"),
    ):
        with pytest.raises(Refusal, match=cause):
            fit_jointly(Consortium.of(summaries), given)


def test_another_unit_and_a_reversed_outcome_are_refused(study):
    def with_marker(cases, factor):
        lesions = [
            Findings({**each.values, "HE4": factor * each.values["age"]}, {})
            for each in cases.findings
        ]
        own = [Field("HE4", "HE4", Kind.NUMBER, Level.EXAM, "")]
        return summarise(assemble([Source("", lesions, own_fields=own)]), inputs=["HE4"]).summary

    with pytest.raises(Refusal, match=r"HE4 averages .* same unit"):
        Consortium.of([with_marker(study[1][0], 1), with_marker(study[1][1], 25)])
    sizes = ("lesion_mm", "solid_mm")
    with pytest.raises(Refusal, match="Check their unit"):
        summarise(cases_of([row | {n: row[n] / 10 for n in sizes} for row in ROWS[0]]))
    with pytest.raises(Refusal, match=r"Wall.*These cases have: age,postmenopausal,ca125"):
        summarise(cases_of([{n: row[n] for n in row if n != "wall"} for row in ROWS[0]]))
    swapped = {"benign": "malignant"}
    with pytest.raises(Refusal, match="looks reversed"):
        summarise(cases_of([r | {"outcome": swapped.get(r["outcome"], "benign")} for r in ROWS[0]]))


def test_a_file_may_be_laid_out_anew_but_not_edited(study, tmp_path):
    content = json.loads((study[0] / "A" / "summary.json").read_bytes())
    path = tmp_path / "mailed.json"
    path.write_text(json.dumps(content, indent=4), "utf-8-sig", newline="\r\n")
    assert read_site_file(path) == study[2].consortium.summaries[0]
    for text, cause in (
        (json.dumps(content | {"simulated": True}), "checksum does not match"),
        (json.dumps(content | {"format": 7}), "has format 7"),
        (json.dumps(content)[:500], "cut short"),
        ("[1]", "not a summary"),
    ):
        path.write_text(text)
        with pytest.raises(Refusal, match=cause):
            read_site_file(path)
