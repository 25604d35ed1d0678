import os
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest

from ovarian_desktop.record import database
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.faults import Damaged
from ovarian_desktop.refusal import Refusal
from tests.record.examples import ADMIN, files, save
from tests.record.killing import kill_during_saves

posix_only = pytest.mark.skipif(
    sys.platform == "win32", reason="needs POSIX permissions and limits"
)


def test_every_acknowledged_save_survives_a_kill(clinic):
    clinic.close()
    survival = kill_during_saves(kills=4)
    assert survival.acknowledged >= 4
    assert (survival.lost, survival.torn, survival.sound) == (0, 0, True)


def test_a_full_database_refuses_the_save_and_keeps_the_rest(clinic):
    save(clinic)
    with clinic._account.database.connection() as db:
        db.execute("PRAGMA max_page_count = 1")  # no more than it has, on this connection
    with pytest.raises(Refusal, match=r"is full\. Nothing was changed"):
        save(clinic, "EX-2", examiner="x" * 50_000)
    save(clinic, "EX-3")
    assert [each.patient_id for each in clinic.search.find()] == ["EX-3", "EX-1"]


@posix_only
def test_a_disk_that_takes_no_more_keeps_the_record_and_the_backups(clinic):
    import resource

    save(clinic)
    clinic.backups.back_up_if_due()
    (earlier,) = clinic.backups.automatic()
    before, limits = earlier.path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (8192, limits[1]))
    try:
        with pytest.raises(Refusal, match="full"):
            save(clinic, "EX-2")
        with pytest.raises(Refusal, match="full"):
            clinic.backups.back_up(earlier.path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert earlier.path.read_bytes() == before
    assert [each.patient_id for each in clinic.search.find()] == ["EX-1"]


@contextmanager
def read_only(folder):
    """Root may write anywhere, so it gives up that right meanwhile."""
    paths, user = [folder, *folder.rglob("*")], os.geteuid()
    for path in paths:
        path.chmod(0o555)
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)
        for path in paths:
            path.chmod(0o755)


@posix_only
def test_a_read_only_folder_says_so_and_loses_nothing(clinic, home, monkeypatch):
    save(clinic)
    clinic.close()
    with tempfile.TemporaryDirectory() as name:  # pytest's own folders are private
        shutil.copytree(home, name, dirs_exist_ok=True)
        monkeypatch.setenv("OVARIAN_HOME", name)
        before = files(Path(name))
        with read_only(Path(name)), pytest.raises(Refusal, match="read-only"):
            Clinic.sign_in(*ADMIN)
        assert files(Path(name)) == before
        monkeypatch.setenv("OVARIAN_HOME", f"{name}/new")
        with read_only(Path(name)), pytest.raises(Refusal, match="read-only"):
            Clinic.create(*ADMIN)


@pytest.mark.parametrize("keep", [0, 100, 20_000, None])
def test_a_cut_or_missing_database_is_called_damaged_and_left_alone(clinic, home, keep):
    save(clinic)
    clinic.close()
    path = clinic._account.database.path
    if keep is None:
        path.unlink()
    else:
        path.write_bytes(path.read_bytes()[:keep])
    before = files(home)
    with pytest.raises(Damaged, match="Restore"):
        Clinic.sign_in(*ADMIN)
    assert files(home) == before


def test_rubbish_in_the_lock_file_locks_nobody_out(clinic, home):
    clinic.close()
    (home / "in-use.lock").write_bytes(b"rubbish" * 100)
    with Clinic.sign_in(*ADMIN) as again:
        assert save(again).case == 1


def test_two_copies_and_their_threads_save_side_by_side(clinic):
    with Clinic.sign_in(*ADMIN) as other, ThreadPoolExecutor(4) as pool:
        saved = list(pool.map(save, [clinic, other] * 10, map("EX-{}".format, range(20))))
    assert len(set(saved)) == clinic.cases.count() == 20


def test_a_copy_that_holds_the_record_too_long_is_named(clinic, monkeypatch):
    monkeypatch.setattr(database, "PATIENCE_SECONDS", 0.01)
    with Clinic.sign_in(*ADMIN) as other:
        with clinic._account.writing(), pytest.raises(Refusal, match="another running copy"):
            save(other)
        assert save(other).case == 1
