"""The tools that build the Windows program: fetched once, and kept outside the clone."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ovarian-desktop"


def cached(name: str, recipe: str, make: Callable[[Path], object]) -> Path:
    """The folder that `make` creates. It is made anew if `recipe` changes or it was cut off."""
    folder, stamp = CACHE / name, CACHE / f"{name}.made"
    if not (folder.exists() and stamp.exists() and stamp.read_text(encoding="utf-8") == recipe):
        print(f"Preparing {folder}", flush=True)
        CACHE.mkdir(parents=True, exist_ok=True)
        stamp.unlink(missing_ok=True)
        if folder.exists():
            shutil.rmtree(folder)
        make(folder)
        stamp.write_text(recipe, encoding="utf-8")
    return folder


def call(*command: str | Path, cwd: Path | None = None) -> None:
    if subprocess.call(command, cwd=cwd):
        sys.exit(f"{Path(command[0]).name} failed: see its messages above.")


def conda_packages(name: str, *wanted: str) -> Path:
    """A folder with conda-forge's packages for Windows."""

    def create(folder: Path) -> None:
        if not shutil.which("micromamba"):
            sys.exit("Install micromamba, the package manager, and put it on the PATH.")
        # Its own root keeps the unpacked packages, and with them their licences, in the cache.
        options = ["--yes", "--quiet", "--root-prefix", str(CACHE / "mamba"), "--platform=win-64"]
        source = ["--override-channels", "--channel=conda-forge"]
        call("micromamba", "create", *options, *source, "--prefix", folder, *wanted)

    return cached(name, " ".join(wanted), create)
