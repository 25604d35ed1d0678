import shutil
from datetime import datetime, timedelta

import pytest

from ovarian_desktop.locations import record_folder
from ovarian_desktop.record import access, archive, backups
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.faults import Damaged
from ovarian_desktop.record.folders import default_backup_folder
from ovarian_desktop.refusal import Refusal
from tests.record.examples import ADMIN, exam, issued, save
from tests.record.flipping import contents, flip, flip_every_page, killed_record


def every_row(clinic):
    """But for those that a restore and a sign-in add."""
    with clinic._account.reading() as db:
        tables = {
            name for (name,) in db.execute("SELECT name FROM sqlite_schema WHERE type='table'")
        }
        return {
            table: sorted(db.execute(f"SELECT * FROM {table}"), key=repr)
            for table in tables - {"audit", "facts"}
        }


def wreck(clinic):
    clinic.close()
    flip(record_folder() / "clinic.db", 5000)


def patients():
    with Clinic.sign_in(*ADMIN) as clinic:
        return sorted(each.patient_id for each in clinic.search.find())


@pytest.mark.parametrize("closed", [False, True])
def test_damage_to_one_page_of_any_file_loses_no_save(cheap_passwords, tmp_path, closed):
    ways = flip_every_page(tmp_path, saves=4, every=5, closed=closed)
    assert "lost" not in ways
    assert ways["restored" if closed else "recovered"] > 5


def test_saves_that_a_damaged_log_drops_come_back_at_sign_in_and_are_audited(
    cheap_passwords, home, tmp_path
):
    saved = killed_record(home, tmp_path / "killed", saves=8)
    shutil.rmtree(home)
    shutil.copytree(tmp_path / "killed", home)
    flip(home / "record" / "clinic.db-wal", 100)
    with Clinic.sign_in(*ADMIN) as clinic:
        assert clinic.backups.recovered == 5  # four exams and a sign-in
        assert contents(clinic) == saved
        assert clinic.audit.trail("saves recovered")


def test_rolling_forward_gives_every_table_as_it_was(clinic):
    (first,) = clinic.backups.automatic()
    saved = save(clinic, examiner="nul \0 and 'quote' é", zinc="1", iron="2")
    clinic.cases.save(exam(age="45"), issued(), amends=saved)
    for age in ("1", "2"):
        clinic.drafts.keep("window", exam(age=age), saved)
    for name in ("kept", "deleted"):
        model = clinic.models.add(
            name=name, kind="risk", file=bytes(range(256)), notes={}, trained_on=exam().findings()
        )
        clinic.models.activate(model.id)
    clinic.models.delete(model.id)
    before = every_row(clinic)
    wreck(clinic)
    restored = Clinic.restore(first.path, *ADMIN)
    assert (restored.rolled_forward, restored.incomplete, restored.newer) == (True, False, None)
    with Clinic.sign_in(*ADMIN) as again:
        assert every_row(again) == before
        assert again.transfer.own_columns() == ["zinc", "iron"]


def test_a_lost_disk_is_made_good_from_the_backup_drive(cheap_passwords, home, tmp_path):
    with Clinic.create(*ADMIN, tmp_path / "drive")[0] as clinic:
        clinic.backups.back_up(tmp_path / "stick.ovbackup")
        save(clinic, "EX-1")
        clinic.backups.back_up_if_due(leaving=True)
        save(clinic, "EX-2")
        clinic.backups.back_up_if_due()
    shutil.rmtree(home)
    assert Clinic.restore(tmp_path / "stick.ovbackup", *ADMIN).rolled_forward
    assert patients() == ["EX-1", "EX-2"]


def test_a_password_that_is_newer_than_the_backup_mends_a_damaged_record(clinic):
    (first,) = clinic.backups.automatic()
    clinic.users.change_password(ADMIN[1], "a newer password")
    wreck(clinic)
    Clinic.restore(first.path, "admin", "a newer password")
    Clinic.sign_in("admin", "a newer password").close()


def test_a_restore_says_when_it_cannot_reach_the_last_saves(clinic):
    (first,) = clinic.backups.automatic()
    for patient in ("EX-1", "EX-2", "EX-3"):
        save(clinic, patient)
    wreck(clinic)
    flip(sorted(default_backup_folder().glob("saves/*"))[-2], 50)
    assert Clinic.restore(first.path, *ADMIN).incomplete
    assert patients() == ["EX-1"]


@pytest.mark.parametrize("pattern", ["*.ovbackup", "saves/*"])
def test_a_damaged_copy_is_replaced_before_it_is_needed(clinic, pattern):
    save(clinic)
    flip(max(default_backup_folder().glob(pattern)), 200)
    clinic.backups.back_up_if_due()
    latest = clinic.backups.automatic()[0]
    wreck(clinic)
    Clinic.restore(latest.path, *ADMIN)
    assert patients() == ["EX-1"]


def test_damage_under_a_warm_cache_is_found_in_the_background_and_stops_saves(clinic, monkeypatch):
    monkeypatch.setattr(access, "_CHECKED_AT_ONCE", 0)
    saved = save(clinic, examiner="x" * 50_000)
    clinic.close()
    with Clinic.sign_in(*ADMIN) as again:
        again.backups.back_up_if_due(leaving=True)
        sound = again.backups.automatic()
        again.cases.versions(saved.case)
        flip(record_folder() / "clinic.db", -6000)
        save(again, "EX-2")
        with pytest.raises(Damaged):
            again.backups.back_up_if_due(leaving=True)
        assert again.backups.found_damage
        assert again.backups.automatic() == sound
        with pytest.raises(Damaged, match="nothing more is saved"):
            save(again, "EX-3")
        Clinic.restore(sound[0].path, *ADMIN, signed_in=again)
    assert patients() == ["EX-1", "EX-2"]


def test_a_refused_save_does_not_come_back(clinic):
    with pytest.raises(Exception, match="FOREIGN KEY"), clinic._account.writing() as db:
        db.execute("PRAGMA defer_foreign_keys = ON")  # so that it is the commit that fails
        db.execute("INSERT INTO model_files VALUES (7, x'00')")
    save(clinic)
    assert every_row(clinic)["model_files"] == []


def test_a_save_is_refused_if_its_second_copy_cannot_be_written(clinic):
    shutil.rmtree(default_backup_folder() / "saves")
    (default_backup_folder() / "saves").touch()
    with pytest.raises(Refusal):
        save(clinic)
    assert clinic.cases.count() == 0


def test_going_back_by_mistake_names_the_newer_backup_and_never_rotates_it_away(clinic):
    (older,) = clinic.backups.automatic()
    shutil.copy(older.path, chosen := older.path.with_name("copy.ovbackup"))
    save(clinic, "EX-1")
    newer = Clinic.restore(chosen, *ADMIN, signed_in=clinic).newer
    assert patients() == []
    with Clinic.sign_in(*ADMIN) as again:
        for number in range(3):
            save(again, f"OTHER-{number}")
            again.backups.back_up_if_due(leaving=True)
    Clinic.restore(newer, *ADMIN)
    assert patients() == ["EX-1"]


def test_a_record_that_is_put_back_by_hand_is_the_one_that_a_later_restore_mends(clinic):
    (first,) = clinic.backups.automatic()
    save(clinic, "EX-1")
    set_aside = Clinic.restore(first.path, *ADMIN, signed_in=clinic).set_aside
    shutil.rmtree(record_folder())
    set_aside.rename(record_folder())
    save(again := Clinic.sign_in(*ADMIN), "EX-2")
    wreck(again)
    Clinic.restore(first.path, *ADMIN)
    assert patients() == ["EX-1", "EX-2"]


def test_a_week_under_a_clock_that_is_a_year_ahead_does_not_spoil_rotation(clinic, monkeypatch):
    class Clock(datetime):
        ahead = timedelta()

        @classmethod
        def now(cls, zone=None):
            return datetime.now(zone) + cls.ahead

    for module in (archive, backups):
        monkeypatch.setattr(module, "datetime", Clock)
    for day in (*range(365, 372), *range(7, 14)):
        Clock.ahead = timedelta(day)
        save(clinic, f"EX-{day}")
        clinic.backups.back_up_if_due()
    days = [
        (each.made_at - Clock.now(each.made_at.tzinfo)).days for each in clinic.backups.automatic()
    ]
    assert days[:7] == [-1, -2, -3, -4, -5, -6, -7]
    assert len(list(default_backup_folder().glob("saves/*"))) == 1
