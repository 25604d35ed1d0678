"""Build dist/ovarian-desktop, a folder that runs on this operating system without Python."""

import subprocess
import sys
import tempfile
from pathlib import Path

from environment import ROOT, prepare, program
from workstation import Workstation

BUNDLE = ROOT / "dist" / "ovarian-desktop"
EXTRAS = "test,bundle"
"""The trials type the tests' own exam."""

if __name__ == "__main__":
    prepare(EXTRAS)
    print("Building the bundle. This takes a few minutes.", flush=True)
    spec = ROOT / "scripts" / "bundle" / "ovarian-desktop.spec"
    options = ["--noconfirm", "--clean", "--log-level=WARN"]
    if subprocess.call([program("python"), "-m", "PyInstaller", *options, spec], cwd=ROOT):
        sys.exit("The bundle could not be built: see the messages above.")
    with tempfile.TemporaryDirectory() as scratch:
        Workstation(BUNDLE, Path(scratch)).ovarian("selftest")
    print(f"Built {BUNDLE}")
