"""Run the linters, the type checker and the tests. The first run installs them into .venv.

With arguments, run pytest alone with those: python scripts/test.py tests/exam -k parsing
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

from environment import ROOT, prepare, program

CHECKS = ("ruff check", "ruff format --check", "lint-imports", "mypy")
IN_PARALLEL = ("--numprocesses=auto", "--maxprocesses=8", "--dist=worksteal")
# The tests already fill every core, and BLAS threads that compete for one are many times slower.
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def check(command: str) -> subprocess.CompletedProcess[str]:
    name, *arguments = command.split()
    return subprocess.run(
        [program(name), *arguments],
        cwd=ROOT,
        env={**os.environ, "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )


def pytest(*arguments: str) -> int:
    command = [str(program("python")), "-m", "pytest", *arguments]
    return subprocess.call(command, cwd=ROOT, env={**os.environ, **ONE_THREAD})


def run_everything() -> int:
    with ThreadPoolExecutor(max_workers=1) as beside_the_tests, TemporaryDirectory() as folder:
        checks = beside_the_tests.map(check, CHECKS)
        results = Path(folder) / "results.xml"
        tests = pytest("--quiet", "-rfEs", f"--junit-xml={results}", *IN_PARALLEL)
        skipped = 0 if tests else len(ElementTree.parse(results).findall(".//skipped"))
        failed = ["pytest"] if tests else []
        for command, result in zip(CHECKS, checks, strict=True):
            print(f"{command}: {'FAILED' if result.returncode else 'ok'}")
            if result.returncode:
                print(result.stdout, result.stderr, sep="")
                failed.append(command)
    if failed:
        print(f"Failed: {', '.join(failed)}")
    elif skipped:
        print(f"Nothing failed. Tests that were skipped, for the reasons above: {skipped}.")
    else:
        print("Every check passed.")
    return 1 if failed else 0


if __name__ == "__main__":
    prepare("test")
    sys.exit(pytest(*sys.argv[1:]) if sys.argv[1:] else run_everything())
