"""A journey: the old computer is gone, and the clinic restores a backup and carries on."""

from tests.record.examples import ADMIN, FIRST_FORMAT
from tests.ui.user import SIMPLE_CYST


def test_a_clinic_restores_its_backup_and_carries_on(arrive, pick_file):
    user = arrive()
    pick_file(FIRST_FORMAT / "backup.ovbackup")
    user.click(user.tab("Cases"), "Set up the clinic record…")
    user.click(user.dialog, "Restore a backup…")
    user.fill(*ADMIN)
    user.was_told("restored. Cases in it: 13.")
    assert user.session.settings.clinic_name == "Example clinic"
    assert user.session.models.risk.card.name == "First format"
    assert len(user.tab("Cases").content.cases) == 13
    assert len(user.window.login.clinic.backups.automatic()) == 1

    user.answers = ["Continue it"]
    user.click(user.window.status, "1 unfinished…")
    assert user.session.exam.patient["patient_id"] == "EX-2"
    user.answers = ["Discard"]
    user.press("{Ctrl+N}")
    user.press(SIMPLE_CYST + "{Ctrl+S}")
    (saved,) = user.window.login.clinic.cases.versions(14)
    assert saved.issued.top_line == "Almost certainly benign"
    assert saved.issued.models[0].startswith("First format")

    tab = user.tab("Cases").content
    user.press("#14")
    user.settle()
    user.click(tab, "Outcome…")
    user.fill("Be")
    assert user.tab("Monitoring").content.summary.text().startswith("Operated lesions: 1.")
