"""Fetch the DICOM programs that the tests run against: dcmtk, dciodvfy and Orthanc.

Orthanc is unpacked into .venv and not installed, because its package starts a server that listens
on every address. The tests start it themselves, in a network namespace with loopback only.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from environment import VENV
from system_packages import apt_get

ORTHANC = VENV / "orthanc"


def fetch() -> bool:
    if ORTHANC.is_dir() and shutil.which("wlmscpfs") and shutil.which("dciodvfy"):
        return True
    if not (shutil.which("apt-get") and (apt := apt_get(as_root=os.geteuid() == 0))):
        return False
    print("Fetching dcmtk, dicom3tools and Orthanc for the tests.", flush=True)
    subprocess.call([*apt, "update"])
    with tempfile.TemporaryDirectory() as folder:
        if subprocess.call(["apt-get", "-qq", "download", "orthanc"], cwd=folder):
            return False
        (package,) = Path(folder).iterdir()
        needs = subprocess.check_output(["dpkg-deb", "--field", package, "Depends"], text=True)
        satisfy = [*apt, "satisfy", "-y", "--no-install-recommends", "dcmtk, dicom3tools"]
        if subprocess.call([*satisfy, needs.strip()], stdout=subprocess.DEVNULL):
            return False
        return subprocess.call(["dpkg-deb", "--extract", package, ORTHANC]) == 0


if __name__ == "__main__":
    if not fetch():
        print("The DICOM peers could not be fetched, so their tests will skip.", file=sys.stderr)
