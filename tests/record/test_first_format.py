"""Files as the first release wrote them, of simulated patients. They are never written again.

`varied.ovbackup` has amended, unfinished and pregnant exams with up to three lesions. Beside it are
the export, each version's advice and monitoring's counts, as that release gave them.
"""

import csv
import json
import shutil

import numpy as np
import pytest

from ovarian_desktop.assessment.assess import assess_exam
from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.models.file import load_model
from ovarian_desktop.record.clinic import Clinic, models_in_use
from ovarian_desktop.record.folders import record_folder
from ovarian_desktop.record.values import Histology
from ovarian_desktop.reports.case_export import export_cases
from ovarian_desktop.research.monitoring import TOP_LINE, monitor
from ovarian_desktop.scores.registry import SCORES
from tests.record.examples import ADMIN, FIRST_FORMAT, SONOGRAPHER, issued, save

RECOVERY_CODE = "F1RST-F0RMA-T0000-00000-TESTS"
WAYS_IN = {
    "record": lambda: shutil.copytree(FIRST_FORMAT / "record", record_folder()),
    "backup by password": lambda: Clinic.restore(FIRST_FORMAT / "backup.ovbackup", *SONOGRAPHER),
    "backup by code": lambda: Clinic.restore(
        FIRST_FORMAT / "backup.ovbackup", "admin", RECOVERY_CODE
    ),
}


@pytest.mark.parametrize("install", WAYS_IN.values(), ids=WAYS_IN)
def test_all_that_it_holds_can_still_be_used(install, tmp_path):
    install()
    with Clinic.sign_in(*ADMIN) as clinic:
        (her,) = clinic.search.find("first example")
        second, first = clinic.cases.versions(her.case)
        assert (first.exam.patient.get("ca125"), second.exam.patient["ca125"]) == (None, "120")
        assert clinic.outcomes.of_case(her.case)[1] == Histology("invasive", "serous")
        assert clinic.drafts.unfinished()[0].exam.patient == {"patient_id": "EX-2", "age": "5"}
        assert export_cases(clinic, tmp_path / "cases.csv") == 14
        assert len(monitor(clinic).operated.outcomes) == 14
        assert [model.name for model in clinic.erasure.traces(1).models] == ["First format"]
        models = models_in_use(clinic, Settings())
    for version in (first, second):  # the companion, and then the model itself
        today = [each.lssvm.risk for each in assess_exam(version.exam, models, Settings()).lesions]
        assert today == pytest.approx([each["lssvm_risk"] for each in version.issued.lesions])


def test_the_exported_model_file_still_loads():
    model = load_model(FIRST_FORMAT / "model.ovmodel")  # which replays its known cases
    assert (model.card.name, model.card.simulated) == ("First format", True)


RELEASED = json.loads((FIRST_FORMAT / "varied.json").read_text())


@pytest.fixture
def varied():
    Clinic.restore(FIRST_FORMAT / "varied.ovbackup", *ADMIN)
    with Clinic.sign_in(*ADMIN) as clinic:
        yield clinic


def test_monitoring_counts_what_the_release_counted(varied):
    monitoring = monitor(varied)
    table, figures = monitoring.operated, {}
    for id in table.ids:
        if model := monitoring.models.get(id):
            name = "{model} (demonstration model, simulated patients), version {version}"
            name = name.format(**model)
        else:
            name = "Top line" if id == TOP_LINE else SCORES[id].name
        given = ~np.isnan(table[id].values)
        cells = 2 * table.outcomes[given] + table[id].decisions[given]
        figures[name] = np.bincount(cells, minlength=4).tolist()
    assert {name: figures[name] for name in RELEASED["figures"]} == RELEASED["figures"]


def test_the_words_as_issued_become_the_codes_that_they_stood_for(varied):
    for name, expected in RELEASED["advice"].items():
        case, number = map(int, name.split("."))
        results = varied.cases.versions(case)[-number].issued.results
        own = [lesion["advice"] for lesion in results["lesions"]]
        finished, bands = ([each[key] for each in own] for key in ("finished", "band"))
        assert [results["advice"]["leading"], finished, bands] == expected


def test_the_export_has_every_cell_that_the_release_wrote(varied, tmp_path):
    def cells(path):
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    export_cases(varied, tmp_path / "cases.csv", names=True)
    rows = zip(cells(FIRST_FORMAT / "varied.csv"), cells(tmp_path / "cases.csv"), strict=True)
    for old, new in rows:
        assert list(new)[: len(old)] == list(old)
        assert all(
            new[name] == cell or float(new[name]) == float(cell) for name, cell in old.items()
        )


def test_a_draft_still_amends_its_case_and_no_case_number_is_used_again(varied):
    (draft,) = varied.drafts.unfinished()
    before = varied.outcomes.of_case(draft.amends.case)
    varied.cases.save(draft.exam, issued(lesions=len(draft.exam.lesions)), amends=draft.amends)
    assert varied.outcomes.of_case(draft.amends.case) == before != {}
    assert (varied.cases.count(), save(varied).case) == (30, 32)  # case 31 was erased
