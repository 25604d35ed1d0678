"""Run a script with the Python that the Windows program is made of: on Linux, under Wine.

    python scripts/windows_python.py scripts/test.py tests/record

All that this installs, but for Debian's packages, is kept in ~/.cache/ovarian-desktop.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import wine
from build_cache import CACHE, conda_packages
from environment import ROOT

# Wine 8 lacks CopyFile2, which Python 3.12 and later call.
PYTHON = "3.11"


@contextmanager
def windows_python() -> Iterator[Callable[..., int]]:
    """Gives a function that runs Python with its arguments, and returns the exit code."""
    home = conda_packages("python", f"python={PYTHON}")
    # Python's own libraries, such as OpenSSL, which PyInstaller finds only on the path.
    libraries = home / "Library" / "bin"
    python, environment = home / "python.exe", CACHE / "venv"
    if sys.platform == "win32":
        path = os.pathsep.join([str(libraries), os.environ["PATH"]])
        variables = {**os.environ, "PATH": path, "OVARIAN_VENV": str(environment)}
        yield lambda *arguments: subprocess.call([python, *arguments], cwd=ROOT, env=variables)
        return
    for for_linux in ("bin", "lib"):  # micromamba adds them, and Wine would take "lib" for "Lib"
        shutil.rmtree(home / for_linux, ignore_errors=True)
    with wine.session(home, PYTHON):
        os.environ.update(WINEPATH=wine.path(libraries), OVARIAN_VENV=wine.path(environment))

        def run(*arguments: str | Path) -> int:
            given = (wine.path(each) if isinstance(each, Path) else each for each in arguments)
            return wine.run(str(python), *given)

        yield run


if __name__ == "__main__":
    with windows_python() as python:
        sys.exit(python(*sys.argv[1:]))
