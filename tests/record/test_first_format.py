"""Files as the first release wrote them, of simulated patients. They are never written again."""

import shutil

import pytest

from ovarian_desktop.assessment.assess import assess_exam
from ovarian_desktop.models.file import load_model
from ovarian_desktop.record.clinic import Clinic, models_in_use
from ovarian_desktop.record.folders import record_folder
from ovarian_desktop.record.settings import Settings
from ovarian_desktop.record.values import Histology
from ovarian_desktop.reports.case_files import export_cases
from ovarian_desktop.reports.monitoring import monitoring_report
from tests.record.examples import ADMIN, FIRST_FORMAT, SONOGRAPHER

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
        assert monitoring_report(clinic).subtitle.startswith("Operated lesions: 14.")
        assert [model.name for model in clinic.erasure.traces(1).models] == ["First format"]
        models = models_in_use(clinic, Settings())
    for version in (first, second):  # the companion, and then the model itself
        today = [each.lssvm.risk for each in assess_exam(version.exam, models, Settings()).lesions]
        assert today == pytest.approx([each["lssvm_risk"] for each in version.issued.lesions])


def test_the_exported_model_file_still_loads():
    model = load_model(FIRST_FORMAT / "model.ovmodel")  # which replays its known cases
    assert (model.card.name, model.card.simulated) == ("First format", True)
