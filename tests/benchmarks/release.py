"""The `ovarian` command as a whole process: this one's, and that of the release 0.1.0 from git."""

import compileall
import io
import os
import statistics
import subprocess
import sys
import time
import zipfile
from pathlib import Path

from tests.benchmarks.harness import Row

COMMIT = "ea54439"
OURS = Path(__file__).parents[2]


def unpack_release(folder):
    """The release's tree, compiled. None where git or the history is absent."""
    command = ["git", "archive", "--format=zip", COMMIT]
    try:
        archive = subprocess.run(command, cwd=OURS, check=True, capture_output=True).stdout
    except (OSError, subprocess.CalledProcessError):
        print(f"Commit {COMMIT} is not here, so nothing is compared with it.", file=sys.stderr)
        return None
    zipfile.ZipFile(io.BytesIO(archive)).extractall(tree := folder / "release")
    compileall.compile_dir(tree, quiet=1)
    return tree


def ovarian(tree, home, *arguments, typed=""):
    """Run the command of `tree`. Gives the time that a user waits."""
    command = [sys.executable, "-c", "from ovarian_desktop.cli import main; main()"]
    before = time.perf_counter()
    subprocess.run(
        [*command, *map(str, arguments)],
        cwd=tree,  # which Python searches first
        env=os.environ | {"OVARIAN_HOME": str(home)},
        input=typed.encode(),
        check=True,
        capture_output=True,
    )
    return time.perf_counter() - before


def against_release(work, release, job, at_most, turns=3):
    """`job(tree)` gives a time. In turns, so that a busy spell of the machine slows both alike."""
    trees = (OURS, release) if release else (OURS,)
    taken = [list(map(job, trees)) for _ in range(turns)]
    medians = map(statistics.median, zip(*taken, strict=True))
    return Row(work, *medians, against="0.1.0", at_most=at_most)
