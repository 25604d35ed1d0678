import os
import subprocess
import sys

import pytest

from ovarian_desktop import saving
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.saving import atomic_write

WRITE_AND_WAIT = """
import sys, pathlib
from ovarian_desktop.saving import atomic_write
with atomic_write(pathlib.Path(sys.argv[1])) as file:
    file.write(b"EX-1" * 10_000)
    print(flush=True)
    input()
"""


def test_a_kill_during_a_write_leaves_the_earlier_file_and_nothing_else(tmp_path):
    (path := tmp_path / "cases.csv").write_bytes(b"earlier")
    command = [sys.executable, "-c", WRITE_AND_WAIT, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        assert writer.stdout.readline()
        writer.kill()
    assert {each: each.read_bytes() for each in tmp_path.iterdir()} == {path: b"earlier"}


def test_a_drive_without_links_is_written_too_and_cleared_of_leftovers(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    monkeypatch.setattr(saving.os, "link", refuse)
    for name in ("0123456789ab.partial", "download.partial"):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (0, 0))
    with atomic_write(tmp_path / "cases.csv") as file:
        file.write(b"rows")
    found = {each.name: each.read_bytes() for each in tmp_path.iterdir()}
    assert found == {"cases.csv": b"rows", "download.partial": b""}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows opens no folder")
def test_the_file_and_then_its_folder_reach_the_disk(tmp_path, monkeypatch):
    synced = []
    monkeypatch.setattr(saving.os, "fsync", lambda file: synced.append(os.fstat(file).st_ino))
    with atomic_write(tmp_path / "file"):
        pass
    assert synced == [(tmp_path / "file").stat().st_ino, tmp_path.stat().st_ino]


@pytest.mark.parametrize(
    "name", ["b.ovbackup", "B.OVBACKUP", "backup.csv", "home/record/clinic.db"]
)
def test_no_output_takes_the_place_of_a_backup_or_of_the_record(clinic, tmp_path, name):
    if not (path := tmp_path / name).exists():
        clinic.backups.back_up(path)
    before = path.read_bytes()
    with pytest.raises(Refusal, match="Choose another"), atomic_write(path):
        pass
    assert path.read_bytes() == before
