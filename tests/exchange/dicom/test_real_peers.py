"""Runs `real_peers.py` in a network namespace, since its servers listen on every address."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
# In a process namespace too, so that no server outlives the test.
UNSHARE = ["unshare", "--map-root-user", "--net", "--pid", "--kill-child"]


def test_against_dcmtk_orthanc_and_dciodvfy(tmp_path):
    programs = ("unshare", "wlmscpfs", "dciodvfy", ROOT / ".venv/orthanc/usr/sbin/Orthanc")
    if lacking := [Path(each).name for each in programs if not shutil.which(each)]:
        pytest.skip(f"needs {', '.join(lacking)}: on Debian, run scripts/dicom_peers.py")
    if (tried := subprocess.run([*UNSHARE, "true"], capture_output=True, text=True)).returncode:
        pytest.skip(f"needs a network namespace: {tried.stderr.strip()}")
    inner = [sys.executable, "-m", "pytest", "-q", "-p", "no:pytest-qt", "-p", "no:cacheprovider"]
    inner += ["-W", "ignore::pytest.PytestConfigWarning", f"--basetemp={tmp_path}", "--tb=short"]
    file = Path(__file__).with_name("real_peers.py")
    done = subprocess.run(
        [*UNSHARE, *inner, file], cwd=ROOT, capture_output=True, text=True, timeout=200
    )
    assert done.returncode == 0 and "skipped" not in done.stdout, done.stdout + done.stderr
