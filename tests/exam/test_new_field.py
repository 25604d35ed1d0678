"""A field is added to the declaration, and nowhere else, in a process of its own."""

import json
import subprocess
import sys
from pathlib import Path

ADDED = """
    yes_no("calcified", "Calcified", Level.LESION, "It holds calcium.", optional=True,
           place=Place.CONTENT, phrases=("no calcium", "calcium"), synonyms=("calcification",)),
    Field("passport", "Passport", Kind.TEXT, Level.PATIENT, "Its number.", optional=True,
          place=Place.IDENTITY, identifies=True),
"""
PROGRAM = f"""
import csv, importlib.util, json, shutil, sys
from pathlib import Path

spec = importlib.util.find_spec("ovarian_desktop.exam.fields")
source = spec.loader.get_source(spec.name).replace("_RECORD = (", "_RECORD = (" + {ADDED!r})
sys.modules[spec.name] = fields = importlib.util.module_from_spec(spec)
exec(source, vars(fields))

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from ovarian_desktop.exam.duplicates import repeated
from ovarian_desktop.exchange.tables.importing import read_cases
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.folders import record_folder
from ovarian_desktop.reports.case_export import export_cases
from ovarian_desktop.reports.exam import findings_text
from ovarian_desktop.ui import theme
from ovarian_desktop.ui.exam.form import Form
from ovarian_desktop.ui.session import Session
from tests.exchange.tables.test_manual import current_page
from tests.record.examples import ADMIN, FIRST_FORMAT

file, app, session = Path(sys.argv[1]), QApplication([]), Session()
theme.prepare()
form = Form(session)
shutil.copytree(FIRST_FORMAT / "record", record_folder())
with Clinic.sign_in(*ADMIN) as clinic:
    (her,) = clinic.search.find("first example")
    session.load(clinic.cases.versions(her.case)[0].exam)
    export_cases(clinic, file)
header = next(csv.reader(file.open(encoding="utf-8-sig")))
QTest.keyClicks(form.questions["calcified"].control, "y")
file.write_text("patient_id,passport,Calcification\\nA,P1,no\\nA,P2,no\\n")
rows = [each.values for each in read_cases(file).findings]
print(json.dumps(dict(
    header=header, imported=[row["calcified"] for row in rows], manual=current_page(),
    repeats=list(repeated(rows, "aa")),
    report=findings_text.lesion(session.findings[session.lesion]),
)))
"""


def test_it_is_asked_imported_exported_reported_and_documented_on_an_old_record(tmp_path):
    command = [sys.executable, "-c", PROGRAM, tmp_path / "cases.csv"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
    assert "acoustic shadows, calcium." in seen["report"]
    assert seen["imported"] == [False, False]
    assert "| `calcified` | yes/no | It holds calcium. | calcification |" in seen["manual"]
    assert "calcified" in seen["header"]
    # What identifies her stays out of an anonymous export, and does not hide a repeated row.
    assert "passport" not in seen["header"]
    assert seen["repeats"] == [[0, 1]]
