"""The exam screen: a keystroke, the launch, the reasons and the report."""

import statistics
import subprocess
import sys
import time
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from ovarian_desktop.assessment.reasons import reasons
from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.cohorts.simulation import simulate
from ovarian_desktop.exam.findings import examine
from ovarian_desktop.exam.variables import CA125, MODEL1
from ovarian_desktop.models.card import TopLineRole
from ovarian_desktop.models.fitting import fit_risk_model, with_companion
from ovarian_desktop.reports.exam.report import exam_report
from ovarian_desktop.ui import theme
from ovarian_desktop.ui.exam.examples import examples
from ovarian_desktop.ui.report.pages import as_pdf
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.window import Window
from tests.benchmarks.harness import Row, seconds

_BARE = """
import numpy
from PySide6.QtWidgets import QApplication, QLineEdit
app = QApplication([])
box = QLineEdit()
box.show()
"""
_OURS = """
from ovarian_desktop.ui.app import start
app, window = start()
box = window.focusWidget()
"""
_TAKE_A_KEY = """
import os, sys
from PySide6.QtGui import QKeyEvent, Qt
sys.excepthook = sys.__excepthook__
app.processEvents()
app.sendEvent(box, QKeyEvent(QKeyEvent.Type.KeyPress, Qt.Key_1, Qt.NoModifier, "1"))
assert box.text() == "1"
if os.path.exists("/proc/self/status"):
    print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0], flush=True)
os._exit(0)
"""


def _launch(script):
    """The peak memory in kB, as text, where the system tells it."""
    command = [sys.executable, "-c", script + _TAKE_A_KEY]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def _local_model(cases):
    """Posing as a validated one, since a model that joins the top line does the most work."""
    findings = [examine(row) for row in simulate(cases, seed=1)]

    def fitted(names):
        model = fit_risk_model(findings, names)
        return replace(
            model, card=replace(model.card, simulated=False, top_line=TopLineRole.HIGHER_OF_TWO)
        )

    return with_companion(fitted(MODEL1), fitted([name for name in MODEL1 if name != CA125]))


def _keystrokes(window, presses, rounds=50):
    """The 95th percentile, in ms, from a key to the end of the repainting that it causes."""
    times = []
    for name, key in presses * rounds:
        control = window.exam.form.questions[name].control
        control.setFocus()
        QApplication.processEvents()
        start = time.perf_counter()
        QTest.keyClick(control, key)
        # The first round lays out, and the second paints.
        QApplication.processEvents()
        QApplication.processEvents()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.quantiles(times, n=20)[-1]


def run():
    # In turns, so that a busy spell of the machine slows both alike.
    turns = [[seconds(partial(_launch, script), 1) for script in (_BARE, _OURS)] for _ in range(11)]
    bare, ours = map(statistics.median, zip(*turns, strict=True))
    yield Row("Launch to a form that takes keys", ours, bare, "a bare window with numpy", 3)
    if peak := _launch(_OURS):
        yield Row("Memory after launch", int(peak) / 1024, 200, unit="MB")

    app = QApplication.instance() or QApplication([])
    theme.apply(theme.LIGHT)
    session = Session(Settings(oncology_centre=True))
    session.use_models(replace(session.models, risk=_local_model(5000)))
    window = Window(session)
    window.show()
    two = next(exam for exam in examples().values() if "lesion_type" in exam.lesions[1])
    pending = replace(two, patient={**two.patient, "ca125": "", "ascites": "no"})
    presses = [("colour_score", "2"), ("ascites", "y"), ("colour_score", "3"), ("ascites", "n")]
    presses += [("lesion_mm", "5"), ("lesion_mm", Qt.Key.Key_Backspace)]
    for title, exam in (("CA 125 known", two), ("CA 125 pending", pending)):
        session.load(exam)
        app.processEvents()
        work = f"Keystroke to repainted results, 95th percentile, two lesions, 5,000 cases, {title}"
        yield Row(work, _keystrokes(window, presses), 16, unit="ms")

    session.load(two)
    yield Row("Reasons, 5,000 cases", seconds(lambda: reasons(session.assessment, 0)))
    yield Row("Report as PDF", seconds(lambda: as_pdf(exam_report(session.assessment), "A4")))
    window.hide()
