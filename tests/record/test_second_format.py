"""A data folder as 0.2.0 wrote it, of simulated patients. It is never written again.

The last exam and the draft came after the backup, so they are in its journal.
"""

import shutil
from pathlib import Path

import pytest

from ovarian_desktop.models.file import from_bytes
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.settings import load_settings
from ovarian_desktop.record.values import Histology
from ovarian_desktop.reports.exam.page import as_plain_text
from ovarian_desktop.reports.exam.saved_report import saved_report
from tests.record.examples import ADMIN

FOLDER = Path(__file__).parent / "second_format"


@pytest.mark.parametrize("from_backup", [False, True])
def test_all_that_it_holds_can_still_be_used(home, tmp_path, from_backup):
    if from_backup:
        (backup,) = shutil.copytree(FOLDER / "backups", tmp_path / "drive").glob("*.ovbackup")
        assert Clinic.restore(backup, *ADMIN).rolled_forward
    else:
        shutil.copytree(FOLDER, home)
    assert load_settings().clinic_name == "Example clinic"
    with Clinic.sign_in(*ADMIN) as clinic:
        assert [each.patient_id for each in clinic.search.find()] == [
            "EX-4",
            "EX-1",
            "EX-2",
            "EX-1",
        ]
        (lesion,) = clinic.patients.known("EX-1").lesions
        assert [scan.case for scan in lesion.scans] == [1, 2]
        (grown,) = clinic.cases.versions(2)
        report = as_plain_text(saved_report([grown]))
        assert all(words in report for words in ("70 mm", "58 mm", "Example Examiner"))
        assert len(clinic.images.read([grown.exam.lesions[0]["key_images"]])) == 1
        assert [version.reason for version in clinic.cases.versions(3)] == ["A comment", ""]
        assert clinic.outcomes.of_case(3) == {0: Histology("invasive", "serous")}
        assert clinic.cases.versions(4)[0].withdrawn == "Entered twice"
        assert clinic.drafts.unfinished()[0].exam.patient == {"patient_id": "EX-5"}
        assert from_bytes(clinic.models.load(1)).card.name == "Second format"
