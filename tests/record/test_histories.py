"""Ordinary sequences after which a record has more than one history."""

import random
import shutil
from contextlib import closing, contextmanager
from dataclasses import replace

import pytest

from ovarian_desktop.locations import record_folder
from ovarian_desktop.record import folders
from ovarian_desktop.record.clinic import Clinic, change_settings
from ovarian_desktop.record.database import Database
from ovarian_desktop.record.faults import Damaged
from ovarian_desktop.record.folders import default_backup_folder, replaced_records
from ovarian_desktop.record.settings import load_settings, settings_file
from ovarian_desktop.refusal import Refusal
from tests.record.examples import ADMIN, save
from tests.record.flipping import flip
from tests.record.test_erasure import HER, decrypted, readable_with_the_key
from tests.record.test_journal import patients, wreck


@pytest.fixture
def drive(tmp_path):
    (tmp_path / "drive").mkdir()
    return tmp_path / "drive" / "backups"


@pytest.fixture
def with_drive(cheap_passwords, drive):
    with Clinic.create(*ADMIN, drive)[0] as clinic:
        yield clinic


@contextmanager
def unplugged(drive):
    away = drive.parent.rename(drive.parent.with_name("unplugged"))
    yield
    away.rename(drive.parent)


def backed_up(clinic, *ids):
    for each in ids:
        save(clinic, each)
        clinic.backups.back_up_if_due(leaving=True)
    return clinic.backups.automatic()[0].path


def rehearse(backup, home, monkeypatch):
    """Restore on another computer, which reaches the same backup folder, and try it out."""
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("OVARIAN_HOME", str(home.with_name("laptop")))
        Clinic.restore(backup, *ADMIN)
        with Clinic.sign_in(*ADMIN) as trial:
            return backed_up(trial, "TRIAL-1", "TRIAL-2", "TRIAL-3")


@pytest.mark.parametrize("disk_is_lost", [False, True])
def test_a_rehearsed_restore_elsewhere_is_not_taken_for_the_record(
    with_drive, home, monkeypatch, disk_is_lost
):
    own = shutil.copy(backed_up(with_drive, "EX-1"), home.with_name("stick.ovbackup"))
    trial = rehearse(own, home, monkeypatch)
    save(with_drive, "EX-2")
    with_drive.backups.back_up_if_due()
    wreck(with_drive)
    if disk_is_lost:
        shutil.rmtree(home)
    restored = Clinic.restore(own if disk_is_lost else trial, *ADMIN)
    assert patients() == ["EX-1", "EX-2"]
    assert (restored.incomplete, restored.newer) == (False, None)


def test_a_damaged_record_is_mended_with_its_own_history_however_quiet_it_was(
    with_drive, home, monkeypatch
):
    trial = rehearse(backed_up(with_drive, "EX-1"), home, monkeypatch)
    wreck(with_drive)
    Clinic.restore(trial, *ADMIN)
    assert patients() == ["EX-1"]


def test_a_lost_disk_gets_the_history_that_a_restore_began(with_drive, home, tmp_path):
    first = shutil.copy(backed_up(with_drive, "EX-1"), tmp_path / "first.ovbackup")
    backed_up(with_drive, "GONE-1", "GONE-2", "GONE-3")
    Clinic.restore(first, *ADMIN, signed_in=with_drive)
    with Clinic.sign_in(*ADMIN) as again:
        backed_up(again, "EX-2")
    shutil.rmtree(home)
    Clinic.restore(first, *ADMIN)
    assert patients() == ["EX-1", "EX-2"]


def test_restoring_again_once_the_drive_is_back_reaches_the_last_save(with_drive, drive):
    latest = backed_up(with_drive, "EX-1", "EX-2", "EX-3")
    save(with_drive, "EX-4")
    wreck(with_drive)
    with unplugged(drive):
        assert Clinic.restore(next(default_backup_folder().glob("*.ovbackup")), *ADMIN).incomplete
    Clinic.restore(latest, *ADMIN)
    assert patients() == ["EX-1", "EX-2", "EX-3", "EX-4"]


def test_going_back_from_the_command_line_can_be_undone(clinic, tmp_path):
    first = shutil.copy(backed_up(clinic, "EX-1"), tmp_path / "first.ovbackup")
    save(clinic, "EX-2")
    clinic.close()
    Clinic.restore(Clinic.restore(first, *ADMIN).newer, *ADMIN)
    assert patients() == ["EX-1", "EX-2"]


def test_an_old_copy_of_the_data_folder_takes_no_saves_until_it_is_mended(
    with_drive, home, tmp_path
):
    backed_up(with_drive, "EX-1")
    with_drive.close()
    shutil.copytree(home, tmp_path / "disk image")
    with Clinic.sign_in(*ADMIN) as again:
        latest = backed_up(again, "EX-2")
    shutil.rmtree(home)
    shutil.copytree(tmp_path / "disk image", home)
    with pytest.raises(Damaged, match="older than its backups"):
        Clinic.sign_in(*ADMIN)
    Clinic.restore(latest, *ADMIN)
    assert patients() == ["EX-1", "EX-2"]


def test_a_lost_log_is_noticed_when_a_backup_has_taken_the_place_of_the_saves(
    clinic, home, tmp_path
):
    shutil.rmtree(default_backup_folder())
    backed_up(clinic, "EX-1")
    shutil.copytree(home, tmp_path / "killed")
    clinic.close()
    shutil.rmtree(home)
    shutil.copytree(tmp_path / "killed", home)
    flip(record_folder() / "clinic.db-wal", 100)
    with pytest.raises(Damaged):
        Clinic.sign_in(*ADMIN)


def test_a_log_that_is_damaged_after_its_checkpoint_loses_nothing(clinic, home, tmp_path):
    (first,) = clinic.backups.automatic()
    ids = [f"EX-{number}" for number in range(10)]
    for each in ids:
        save(clinic, each, examiner="x" * 3000)
    with clinic._account.database.connection() as db:
        db.execute("PRAGMA wal_checkpoint(PASSIVE)")
    shutil.copytree(home, tmp_path / "killed")
    clinic.close()
    size = (tmp_path / "killed" / "record" / "clinic.db-wal").stat().st_size
    for at in random.Random(1).sample(range(size), 6):
        shutil.rmtree(home)
        shutil.copytree(tmp_path / "killed", home)
        flip(record_folder() / "clinic.db-wal", at)
        try:
            Clinic.sign_in(*ADMIN).close()
        except Damaged:
            Clinic.restore(first.path, *ADMIN)
        assert patients() == ids


@pytest.mark.parametrize("signed_in", [False, True])
def test_going_back_does_not_bring_back_an_erased_patient(clinic, tmp_path, signed_in):
    save(clinic, "EX-1")
    case = save(clinic, **HER).case
    clinic.backups.back_up(stick := tmp_path / "stick.ovbackup")
    clinic.erasure.erase(case, with_models=False)
    for _ in range(2):
        if not signed_in:
            clinic.close()
        assert Clinic.restore(stick, *ADMIN, clinic if signed_in else None).erased_again == 1
        clinic = Clinic.sign_in(*ADMIN)
        assert [each.patient_id for each in clinic.search.find()] == ["EX-1"]
        assert readable_with_the_key(clinic) == set()
    clinic.close()


def test_an_unfinished_erasure_is_finished_after_going_back(with_drive, drive):
    hers = backed_up(with_drive, "EX-1", HER["patient_id"])
    with unplugged(drive):
        assert with_drive.erasure.erase(2, with_models=False).unfinished
    Clinic.restore(hers, *ADMIN, signed_in=with_drive)
    with Clinic.sign_in(*ADMIN) as again:
        again.backups.back_up_if_due()
    assert not hers.exists()
    assert patients() == ["EX-1"]


@pytest.mark.parametrize("damaged", [False, True])
def test_an_erasure_reaches_the_records_that_a_restore_set_aside(clinic, damaged):
    backup = backed_up(clinic, HER["patient_id"])
    save(clinic, "EX-LATER")
    key = clinic._account.database.key
    wreck(clinic) if damaged else clinic.close()
    Clinic.restore(backup, *ADMIN)
    with Clinic.sign_in(*ADMIN) as again:
        assert again.erasure.erase(1, with_models=False).copies == []
    assert len(replaced_records()) == (not damaged)
    for old in replaced_records():
        assert all(b"quokka" not in decrypted(p.read_bytes(), key) for p in old.glob("*.db"))
        with closing(Database(old / "clinic.db", key)) as database, database.reading() as db:
            assert db.execute("SELECT patient_id FROM exams").fetchall() == [("EX-LATER",)]


def test_mending_a_record_keeps_the_settings_that_were_changed_since_the_backup(clinic):
    change_settings(replace(load_settings(), oncology_centre=False), clinic)
    backup = backed_up(clinic, "EX-1")
    change_settings(replace(load_settings(), oncology_centre=True), clinic)
    wreck(clinic)
    Clinic.restore(backup, *ADMIN)
    assert load_settings().oncology_centre is True


def test_damaged_settings_are_refused_and_deleting_them_gives_those_last_saved(clinic):
    change_settings(chosen := replace(load_settings(), oncology_centre=True), clinic)
    settings_file().write_bytes(b"")
    with pytest.raises(Refusal, match="Delete that file"):
        load_settings()
    settings_file().unlink()
    assert load_settings() == chosen


@pytest.mark.parametrize(("renames", "left"), [(1, ["EX-1", "EX-2"]), (2, ["EX-1"])])
def test_a_kill_between_a_restores_renames_leaves_a_record(
    clinic, home, tmp_path, monkeypatch, renames, left
):
    first = shutil.copy(backed_up(clinic, "EX-1"), tmp_path / "first.ovbackup")
    save(clinic, "EX-2")
    states = []

    def watched(source, target):
        source.rename(target)
        states.append(shutil.copytree(home, tmp_path / f"state-{len(states)}"))

    monkeypatch.setattr(folders, "rename", watched)
    Clinic.restore(first, *ADMIN, signed_in=clinic)
    monkeypatch.setenv("OVARIAN_HOME", str(states[renames - 1]))
    assert folders.record_exists()
    assert patients() == left
    assert len(replaced_records()) == renames - 1
