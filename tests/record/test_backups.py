import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.progress import Cancelled
from ovarian_desktop.record import backups, schema
from ovarian_desktop.record.access import NotRecognised
from ovarian_desktop.record.archive import Archive
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.faults import NewerFormat
from ovarian_desktop.record.folders import (
    default_backup_folder,
    record_exists,
    record_folder,
    replaced_records,
)
from ovarian_desktop.record.journal import Position
from ovarian_desktop.record.settings import load_settings, save_settings
from ovarian_desktop.refusal import Refusal
from tests.record.examples import ADMIN, SONOGRAPHER, files, save, sonographer


@pytest.fixture
def backup(clinic, tmp_path):
    """Holds EX-1. The record has EX-2 as well."""
    sonographer(clinic).close()
    save(clinic, "EX-1")
    save_settings(Settings(clinic_name="Example clinic", logo="AAAA" * 100_000))
    clinic.backups.back_up(tmp_path / "stick.ovbackup")
    save(clinic, "EX-2")
    return tmp_path / "stick.ovbackup"


@pytest.fixture
def new_machine(tmp_path, monkeypatch):
    return lambda: monkeypatch.setenv("OVARIAN_HOME", str(tmp_path / "new machine"))


def patients(credentials=ADMIN):
    with Clinic.sign_in(*credentials) as clinic:
        return sorted(each.patient_id for each in clinic.search.find())


@pytest.mark.parametrize("credentials", [ADMIN, SONOGRAPHER])
def test_a_password_restores_on_a_new_machine(backup, new_machine, credentials):
    new_machine()
    with pytest.raises(NotRecognised):
        Clinic.restore(backup, credentials[0], "wrong password")
    assert not record_exists()
    assert Clinic.restore(backup, *credentials).by_code is False
    assert patients(credentials) == ["EX-1"]
    assert load_settings() == Settings(clinic_name="Example clinic", logo="AAAA" * 100_000)


def test_the_recovery_code_restores_on_a_new_machine(clinic, tmp_path, new_machine):
    code = clinic.users.replace_recovery_code()
    save(clinic)
    clinic.backups.back_up_if_due(leaving=True)
    (latest,) = clinic.backups.automatic()
    new_machine()
    assert Clinic.restore(latest.path, "successor", code).by_code
    Clinic.recover(code, "successor", "new password").close()
    assert patients(("successor", "new password")) == ["EX-1"]


def test_only_an_administrator_alone_replaces_a_sound_record_and_it_is_kept(clinic, backup):
    with pytest.raises(Refusal, match="Only an administrator"):
        Clinic.restore(backup, *SONOGRAPHER)
    with pytest.raises(Refusal, match="another running copy"):
        Clinic.restore(backup, *ADMIN)
    assert patients() == ["EX-1", "EX-2"]
    Clinic.restore(backup, *ADMIN, signed_in=clinic)
    assert patients() == ["EX-1"]
    (replaced,) = replaced_records()
    record_folder().rename(replaced.with_name("restored"))
    replaced.rename(record_folder())
    assert patients() == ["EX-1", "EX-2"]


def test_the_record_is_put_back_if_the_backup_cannot_take_its_place(clinic, backup, monkeypatch):
    def held_open(source, target):
        if source.parent.name.startswith("staging"):
            raise PermissionError(13, "Access is denied")
        source.replace(target)

    monkeypatch.setattr("ovarian_desktop.record.folders.rename", held_open)
    with pytest.raises(Refusal, match="Nothing was changed"):
        Clinic.restore(backup, *ADMIN, signed_in=clinic)
    assert patients() == ["EX-1", "EX-2"]


def test_another_clinics_backup_does_not_replace_this_record(backup, new_machine):
    new_machine()
    Clinic.create("other", "other password")[0].close()
    with pytest.raises(Refusal, match="already has a clinic record"):
        Clinic.restore(backup, *ADMIN)
    assert patients(("other", "other password")) == []


def test_a_damaged_record_is_mended_by_whoever_opens_a_backup(clinic, backup):
    clinic.close()
    clinic._account.database.path.write_bytes(b"damaged" * 1000)
    Clinic.restore(backup, *SONOGRAPHER)
    assert patients() == ["EX-1", "EX-2"]


def test_damage_anywhere_in_a_backup_is_refused_or_harmless(backup, new_machine, tmp_path):
    whole, refused = backup.read_bytes(), 0
    positions = [*range(0, len(whole), len(whole) // 15), *range(len(whole) - 220, len(whole), 9)]
    flipped = [whole[:at] + bytes([whole[at] ^ 0x41]) + whole[at + 1 :] for at in positions]
    new_machine()
    for content in (b"", whole[:-30], *flipped):
        backup.write_bytes(content)
        try:
            Clinic.restore(backup, *ADMIN)
        except Refusal:
            refused += 1
            assert not record_exists() or patients() == ["EX-1"]
        else:
            assert patients() == ["EX-1"]
    assert refused > 17


def test_a_cancelled_backup_leaves_the_earlier_file(clinic, backup, home):
    def cancel(done, step):
        if done > 0.5:
            raise Cancelled

    before = backup.read_bytes()
    with pytest.raises(Cancelled):
        clinic.backups.back_up(backup, cancel)
    assert backup.read_bytes() == before
    assert not [*home.glob("staging-*"), *backup.parent.glob("*.partial")]


def test_a_backup_cannot_overwrite_the_record(clinic):
    with pytest.raises(Refusal, match="Choose another folder"):
        clinic.backups.back_up(clinic._account.database.path)


def test_automatic_backups_wait_for_a_change_and_a_while_and_rotate(clinic, monkeypatch):
    clinic.backups.back_up_if_due()
    first = clinic.backups.automatic()
    foreign = first[0].path.with_name("clinic-00000000-auto-20200101T000000.0Z.ovbackup")
    foreign.touch()
    save(clinic)
    clinic.backups.back_up_if_due()
    assert clinic.backups.automatic() == first
    monkeypatch.setattr(backups, "INTERVAL", timedelta(0))
    monkeypatch.setattr(backups, "_ROTATION", ())
    clinic.backups.back_up_if_due()
    (second,) = clinic.backups.automatic()
    assert second > first[0]
    clinic.backups.back_up_if_due()
    assert clinic.backups.automatic() == [second]
    assert foreign.exists()


def test_what_a_killed_backup_left_is_cleared_by_a_later_one(clinic, home):
    half_written = default_backup_folder() / "0123456789ab.partial"
    (staging := home / "staging-0").mkdir()
    not_ours = half_written.with_name("download.partial")
    for path in (half_written, staging / "clinic.db", not_ours):
        path.touch()
    clinic.backups.back_up_if_due(leaving=True)
    assert [path.exists() for path in (half_written, staging, not_ours)] == [False, False, True]


def test_a_backups_key_file_opens_a_record_that_has_lost_both_of_its_own(backup):
    for path in record_folder().glob("keys*"):
        path.unlink()
    with pytest.raises(Refusal, match="damaged"):
        patients()
    with zipfile.ZipFile(backup) as archive:
        archive.extract("keys.json", record_folder())
    assert patients() == ["EX-1", "EX-2"]


def test_a_year_of_hourly_backups_thins_to_hours_days_and_months():
    start, held = datetime(2026, 1, 1, tzinfo=UTC), []
    for hour in range(365 * 24):
        new = Archive(Position("", "", hour), start + timedelta(hours=hour), "auto", Path())
        held = sorted(backups.kept([new, *held]), reverse=True)
    assert [f"{each.made_at:%m-%d %H}" for each in held] == [
        *(f"12-31 {hour}" for hour in (23, 22, 21)),
        *(f"12-{day} 23" for day in range(30, 24, -1)),
        *(f"{day} 23" for day in ("11-30", "10-31", "09-30", "08-31", "07-31")),
    ]


def test_with_the_backup_drive_away_the_backup_stays_on_this_disk(clinic, tmp_path):
    (tmp_path / "drive").mkdir()
    clinic.backups.move_to(tmp_path / "drive" / "backups")
    assert clinic.backups.automatic()[0].path.parent == tmp_path / "drive" / "backups"
    (tmp_path / "drive").rename(tmp_path / "unplugged")
    before = set(default_backup_folder().glob("*.ovbackup"))
    save(clinic)
    with pytest.raises(Refusal, match="drive"):
        clinic.backups.back_up_if_due(leaving=True)
    assert len(set(default_backup_folder().glob("*.ovbackup")) - before) == 1


NEXT_STEP = "ALTER TABLE exams ADD COLUMN ward TEXT;\nUPDATE exams SET ward = 'A'"


def test_an_upgrade_follows_a_backup_in_the_old_format(clinic, monkeypatch, new_machine):
    save(clinic)
    clinic.close()
    with monkeypatch.context() as later_program:
        later_program.setattr(schema, "STEPS", (*schema.STEPS, NEXT_STEP))
        with Clinic.sign_in(*ADMIN) as upgraded, upgraded._account.reading() as db:
            assert db.execute("SELECT ward FROM exams").fetchall() == [("A",)]
    (before,) = default_backup_folder().glob("*-format*")
    new_machine()
    Clinic.restore(before, *ADMIN)
    assert patients() == ["EX-1"]


def test_an_upgrade_that_fails_half_way_changes_nothing(clinic, monkeypatch):
    save(clinic)
    with monkeypatch.context() as later_program:
        later_program.setattr(schema, "STEPS", (*schema.STEPS, "DELETE FROM exams;\nnonsense"))
        with pytest.raises(Exception, match="nonsense"):
            Clinic.sign_in(*ADMIN)
    assert patients() == ["EX-1"]


def test_a_newer_record_or_backup_is_refused_untouched(clinic, monkeypatch, tmp_path, new_machine):
    clinic.close()
    with monkeypatch.context() as later_program:
        later_program.setattr(schema, "STEPS", (*schema.STEPS, NEXT_STEP))
        with Clinic.sign_in(*ADMIN) as upgraded:
            upgraded.backups.back_up(tmp_path / "newer.ovbackup")
    before = files(tmp_path)
    with pytest.raises(NewerFormat):
        Clinic.sign_in(*ADMIN)
    assert files(tmp_path) == before
    new_machine()
    with pytest.raises(NewerFormat, match=r"newer\.ovbackup"):
        Clinic.restore(tmp_path / "newer.ovbackup", *ADMIN)
    assert not record_exists()
