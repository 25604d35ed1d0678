from ovarian_desktop.locations import record_folder
from ovarian_desktop.record import access
from tests.record.examples import ADMIN, save
from tests.record.flipping import flip


def test_setting_up_asks_where_the_backups_go_and_each_save_follows_them(arrive, tmp_path):
    user = arrive()
    user.click(user.tab("Cases"), "Set up the clinic record…")
    user.fill(*ADMIN, ADMIN[1], "drive")
    assert "with its drive" in user.dialog.form.problem.text()
    user.fill(*ADMIN, ADMIN[1], str(tmp_path / "drive"))
    user.click(user.dialog, "I have written it down")
    user.click(user.dialog, "Continue")
    user.settle()
    before = len(list(tmp_path.glob("drive/saves/*")))
    save(user.window.login.clinic)
    user.window.login.cases_changed.emit()
    user.settle()
    assert len(list(tmp_path.glob("drive/saves/*"))) == before + 1


def test_damage_found_in_the_background_is_shown_and_a_restore_mends_it(
    clinic, arrive, pick_file, monkeypatch
):
    pick_file(clinic.backups.automatic()[0].path)
    save(clinic, examiner="x" * 50_000)
    clinic.close()
    flip(record_folder() / "clinic.db", -6000)
    monkeypatch.setattr(access, "_CHECKED_AT_ONCE", 0)
    user = arrive()
    user.sign_in()
    user.was_told("nothing more is saved into it")
    user.choose("Restore a backup…")
    user.fill(*ADMIN)
    user.was_told("Cases in it: 1.\n\nWhat was saved after the backup has been put back too.")


def test_a_closing_backup_that_fails_is_shown(user, tmp_path):
    (drive := tmp_path / "drive").mkdir()
    user.settle()
    user.window.login.clinic.backups.move_to(drive / "backups")
    drive.rename(tmp_path / "unplugged")
    user.window.login.close()
    user.was_told("The closing backup failed")
