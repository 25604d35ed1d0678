"""Use the built bundle as a clinic would: copied elsewhere, and with no Python on the PATH.

On Linux this also types an exam into the window and saves its report, which needs Debian's
xvfb, openbox, xdotool and poppler-utils. Elsewhere it only sees that the window stays open.
"""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from build_bundle import BUNDLE
from environment import ROOT, program

# One exam, as keystrokes and as a row.
KEYS = "EX-4711\n\n\n61\nynnnnl485\n32\n3\n2y2n\n3ymnn120\n"
ROW = {
    "age": 61, "ca125": 120, "lesion_type": "multilocular-solid", "lesion_mm": 85, "solid_mm": 32,
    "locules": 3, "papillations": 2, "shadows": "no", "ascites": "no", "oncology_centre": "yes",
}  # fmt: skip
TOOLS = ("Xvfb", "openbox", "xdotool", "pdftotext")


class Workstation:
    """A folder with the installed program, and an environment that leads to nothing else."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.program = shutil.copytree(BUNDLE, folder / "Program Files é", symlinks=True)
        self.data = folder / "data"
        self.environment = {
            **{name: os.environ[name] for name in ("SYSTEMROOT", "WINDIR") if name in os.environ},
            **dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA", "TEMP", "PATH"), str(folder)),
            "LANG": "C.UTF-8",
            "OVARIAN_HOME": str(self.data),
        }

    def ovarian(self, arguments: str, typed: str = "") -> str:
        print(f"ovarian {arguments}", flush=True)
        command = [str(self.program / "ovarian"), *arguments.split()]
        return output(command, input=typed, cwd=self.folder, env=self.environment)


def output(command: list[str], **options: Any) -> str:
    result = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600, **options)
    require(result.returncode == 0, f"{command} failed:\n{result.stdout}{result.stderr}")
    return str(result.stdout)


def require(condition: object, failure: str) -> None:
    if not condition:
        sys.exit(f"FAILED: {failure}")


def wait_for(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        require(time.monotonic() < deadline, f"{what} did not appear")
        time.sleep(0.2)


@contextmanager
def running(command: list[str], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def assess_exam(pc: Workstation) -> float:
    """The ADNEX risk of the exam, in percent."""
    with (pc.folder / "exam.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([ROW.keys(), ROW.values()])
    pc.ovarian("assess exam.csv --output risks.csv")
    [result] = csv.DictReader((pc.folder / "risks.csv").read_text("utf-8-sig").splitlines())
    return 100 * float(result["adnex_risk"])


def read_spss(pc: Workstation) -> None:
    """Its reader is compiled, so PyInstaller cannot see what that imports."""
    write = "formats.write_sav(Path(sys.argv[1]), ['age', 'ca125'], [[61, 120]])"
    script = (
        f"import sys; from pathlib import Path; from tests.exchange.tables import formats; {write}"
    )
    output([str(program("python")), "-c", script, str(pc.folder / "exam.sav")], cwd=ROOT)
    pc.ovarian("assess exam.sav --output from-spss.csv")


def do_research(pc: Workstation) -> None:
    pc.ovarian("simulate --cases 300 --seed 1 --output cases.xlsx")
    trained = pc.ovarian("train cases.xlsx --output own.ovmodel --report training.html --json")
    require(json.loads(trained)["auc"] > 0.85, f"the model learnt too little: {trained}")
    pc.ovarian("evaluate own.ovmodel cases.xlsx")
    for paper in ("binary", "multiclass"):
        pc.ovarian(f"study {paper} --output {paper}")
        require(any((pc.folder / paper).rglob("*.svg")), f"the {paper} study drew no figure")


def keep_a_record(pc: Workstation) -> None:
    for action in ("init", "import cases.xlsx", "backup b.ovbackup", "restore b.ovbackup"):
        pc.ovarian(f"clinic {action} --user admin --password-stdin", "a trial password\n")
    pc.ovarian("clinic export all.csv --user admin --password-stdin", "a trial password\n")
    require("-000300" in (pc.folder / "all.csv").read_text("utf-8"), "a case was lost")


def type_exam_and_save_report(pc: Workstation, adnex: float) -> None:
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24"]
    with running(screen, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        assert server.stdout
        display = {"DISPLAY": ":" + server.stdout.readline().decode().strip()}

        def xdotool(*arguments: str) -> str:
            command = ["xdotool", *arguments]
            return subprocess.run(command, env=desktop, capture_output=True, text=True).stdout

        def await_window(title: str) -> None:
            wait_for(lambda: title in xdotool("getactivewindow", "getwindowname"), title)
            time.sleep(0.5)  # It takes the keyboard a moment after it is shown.

        desktop, report = {**os.environ, **display}, pc.folder / "report.pdf"
        with (
            running(["openbox"], env=desktop, stdout=subprocess.DEVNULL),
            running([str(pc.program / "ovarian-desktop")], env=pc.environment | display),
        ):
            await_window("Ovarian Desktop")
            xdotool("type", "--delay=50", KEYS.replace("\n", "\r"))
            xdotool("key", "ctrl+p")
            await_window("Report")
            xdotool("key", "alt+s")
            await_window("Save the report")
            xdotool("key", "ctrl+a", "type", f"{report}\r")
            wait_for(report.exists, "The report")
            await_window("Report")
            xdotool("key", "Escape")
            await_window("Ovarian Desktop")
            xdotool("key", "F1")
            await_window("Guide")
    text = output(["pdftotext", str(report), "-"])
    risks = map(float, re.findall(r"([\d.]+) ?%", text))
    require("EX-4711" in text, f"the report is not of this patient:\n{text}")
    require(any(abs(risk - adnex) <= 0.5 for risk in risks), f"no risk of {adnex}% in:\n{text}")


def see_window_stay_open(pc: Workstation) -> None:
    with running([str(pc.program / "ovarian-desktop")], env=pc.environment) as window:
        time.sleep(15)
        require(window.poll() is None, "the window closed")


def try_everything(pc: Workstation) -> None:
    pc.ovarian("selftest")
    adnex = assess_exam(pc)
    pc.data.mkdir(exist_ok=True)
    (pc.data / "settings.json").write_text('{"oncology_centre": true}', encoding="utf-8")
    print("ovarian-desktop", flush=True)
    if sys.platform == "linux":
        type_exam_and_save_report(pc, adnex)
    else:
        see_window_stay_open(pc)
    log = pc.data / "errors.log"
    require(not log.exists(), log.read_text("utf-8") if log.exists() else "")
    read_spss(pc)
    do_research(pc)
    keep_a_record(pc)


if __name__ == "__main__":
    require(BUNDLE.is_dir(), "there is no bundle. Run: python scripts/build_bundle.py")
    if sys.platform == "linux":
        advice = "run: sudo apt-get install xvfb openbox xdotool poppler-utils"
        require(all(map(shutil.which, TOOLS)), advice)
    with tempfile.TemporaryDirectory() as scratch:
        try_everything(Workstation(Path(scratch)))
    print("The bundle works.")
