"""Use the built bundle as a clinic and a researcher would, from a copy in another folder.

It types into the window: on Windows, leave the keyboard and the mouse alone meanwhile.
"""

import csv
import json
import re
import shutil
import sys
import tempfile
from pathlib import Path

from build_bundle import BUNDLE, EXTRAS
from desktop import X_PROGRAMS, press, screen
from environment import enter
from system_packages import require_programs
from workstation import Workstation, await_window, require, wait_for


def assess_exam(pc: Workstation) -> float:
    """The ADNEX risk, in percent, of the exam that the tests type."""
    from tests.made_up import SIMPLE_CYST

    with (pc.folder / "exam.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([SIMPLE_CYST.keys(), SIMPLE_CYST.values()])
    pc.ovarian("assess exam.csv --output risks.csv")
    [result] = pc.table("risks.csv")
    return 100 * float(result["adnex_risk"])


def type_exam_and_save_report(pc: Workstation, adnex: float) -> None:
    from pypdf import PdfReader

    from tests.ui.user import SIMPLE_CYST

    pc.data.mkdir(exist_ok=True)
    (pc.data / "settings.json").write_text('{"oncology_centre": false}', encoding="utf-8")
    report = pc.folder / "report.pdf"
    with screen(), pc.window():
        press(SIMPLE_CYST + "{Ctrl+P}")
        await_window("Report")
        press("{Alt+S}")
        await_window("Save as PDF")
        press("{Home}{Shift+End}" + f"{report}\n")
        wait_for(report.exists, lambda: "no report was saved")
        await_window("Report")
        press("{Escape}")
        await_window("Ovarian Desktop")
        press("{F1}")
        await_window("Guide")
    text = " ".join(" ".join(page.extract_text() for page in PdfReader(report).pages).split())
    require(SIMPLE_CYST.split()[0] in text, f"the report is not of this patient:\n{text}")
    require(re.search(rf"ADNEX[^%]*\b{adnex:.1f} ?%", text), f"no risk of {adnex}% in:\n{text}")


def read_other_formats(pc: Workstation) -> None:
    """Their readers are compiled, or load parts by name, which PyInstaller cannot follow."""
    from tests.exchange.tables.formats import write_sav

    write_sav(pc.folder / "exam.sav", ["age", "ca125"], [[61, 120]])
    pc.ovarian("assess exam.sav --output from-spss.csv")
    table = "age;ca125;patient_id\n61;120;Größe unverändert, Übelkeit und Völlegefühl\n"
    (pc.folder / "ansi.csv").write_text(table, encoding="cp1252")
    pc.ovarian("assess ansi.csv --output from-ansi.csv")
    require("Größe" in (pc.folder / "from-ansi.csv").read_text("utf-8"), "a text was misread")


def read_worklist(pc: Workstation) -> None:
    from tests.exchange.dicom.made_up import ANNA, Hospital, appointment

    with Hospital([appointment(ANNA)]).serving() as server:
        listed = pc.ovarian(f"dicom worklist --server HOSPITAL@127.0.0.1:{server.port} --json")
    require(json.loads(listed)[0]["patient_id"] == ANNA.patient_id, f"the worklist is {listed}")


def do_research(pc: Workstation) -> None:
    pc.ovarian("simulate --cases 300 --seed 1 --output cases.xlsx")
    trained = pc.ovarian("train cases.xlsx --output own.ovmodel --report training.html --json")
    require(json.loads(trained)["auc"] > 0.85, f"the model learnt too little: {trained}")
    pc.ovarian("evaluate own.ovmodel cases.xlsx")
    pc.ovarian("study binary --output study")
    require(any((pc.folder / "study").rglob("*.svg")), "the study drew no figure")


def keep_a_record(pc: Workstation) -> None:
    actions = ("init", "import cases.xlsx", "backup b.ovbackup", "restore b.ovbackup")
    for action in (*actions, "export all.csv"):
        pc.ovarian(f"clinic {action} --user admin --password-stdin", "a trial password\n")
    require(len(pc.table("all.csv")) == 300, "a case was lost")


def try_everything(pc: Workstation) -> None:
    pc.ovarian("selftest")
    type_exam_and_save_report(pc, assess_exam(pc))
    read_other_formats(pc)
    read_worklist(pc)
    do_research(pc)
    keep_a_record(pc)


if __name__ == "__main__":
    require(BUNDLE.is_dir(), "there is no bundle. Run: python scripts/build_bundle.py")
    if sys.platform == "linux":
        require_programs({**X_PROGRAMS, "xdotool": "xdotool"})
    enter(EXTRAS)
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(BUNDLE, Path(scratch, "Program Files é"), symlinks=True)
        try_everything(Workstation(copy, Path(scratch)))
    print("The bundle works.")
