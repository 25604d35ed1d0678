"""Fetch the DICOM programs that the tests run against: dcmtk, dciodvfy and Orthanc.

Orthanc is unpacked into .venv and not installed, because its package starts a server that listens
on every address. The tests start it themselves, in a network namespace with loopback only.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from environment import VENV, prepare
from system_packages import apt_get, install_system_packages

ORTHANC = VENV / "orthanc"


def fetch(folder: str) -> Path | None:
    """Orthanc's package, once the others and all that it needs are installed."""
    if not (shutil.which("apt-get") and (apt := apt_get(as_root=os.geteuid() == 0))):
        return None
    print("Fetching dcmtk, dicom3tools and Orthanc for the tests.", flush=True)
    subprocess.call([*apt, "update"])
    if subprocess.call(["apt-get", "-qq", "download", "orthanc"], cwd=folder):
        return None
    (package,) = Path(folder).iterdir()
    needs = subprocess.check_output(["dpkg-deb", "--field", package, "Depends"], text=True)
    satisfy = [*apt, "satisfy", "-y", "--no-install-recommends", "dcmtk, dicom3tools"]
    failed = subprocess.call([*satisfy, needs.strip()], stdout=subprocess.DEVNULL)
    return None if failed else package


def main() -> None:
    if ORTHANC.is_dir() and shutil.which("wlmscpfs") and shutil.which("dciodvfy"):
        return
    install_system_packages()  # First, since apt runs only once at a time.
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as beside_pip:
        fetching = beside_pip.submit(fetch, folder)
        prepare("test")
        if package := fetching.result():
            subprocess.check_call(["dpkg-deb", "--extract", package, ORTHANC])
        else:
            print(
                "The DICOM peers could not be fetched, so their tests will skip.", file=sys.stderr
            )


if __name__ == "__main__":
    main()
