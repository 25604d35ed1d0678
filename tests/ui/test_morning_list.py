"""A morning's list in the real window, by keyboard, each exam saved and reported."""

from functools import partial

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit

from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.values import Waiting
from ovarian_desktop.reports.exam.report import exam_report
from ovarian_desktop.ui.report.pages import as_pdf
from tests.ui.clinic.scans import days_ago
from tests.ui.user import opened, press, retype, seen

REFER = "Refer to gynaecological oncology"


def test_a_mornings_list(window, clinic, qtbot):
    window.login.admit(Clinic.sign_in("admin", "admin password"))
    top_line = window.exam.results.top_line

    def save_and_report(*phrases, version=1, key="{Ctrl+S}", answer=""):
        press(key)
        if answer:
            opened(qtbot, window, QDialog)
            press(answer)
        qtbot.waitUntil(lambda: f"version {version}" in seen(window.status))
        window.activateWindow()
        qtbot.waitUntil(lambda: QApplication.activeWindow() is window)
        press("{F9}")
        report = QGuiApplication.clipboard().text()
        assert [phrase for phrase in phrases if phrase not in report] == [], report
        assert report.count("Patient ID: EX-") == 1
        assert as_pdf(exam_report(window.session.assessment), "A4").startswith(b"%PDF")

    press("EX-1\n\n\n34\nnnnnnln146\ns1n\n1bnn12\n")
    save_and_report("EX-1", "Examiner: admin", "BD3", "Almost certainly benign")

    press("{Ctrl+N}EX-2\n\n\n31\nnnnnnnl154\ns3n32nbnn68\n")
    save_and_report("EX-2", "Typical appearance: endometrioma", "BD1", "O-RADS: 2")

    press("{Ctrl+N}EX-3\n\n\n27\nnnnnnln162\ns5y21bnn")
    save_and_report("EX-3", "Typical appearance: dermoid", "BD2", "CA 125 not available")

    # The second mass is found after the first looked harmless.
    press("{Ctrl+N}EX-4\n\n\n66\nynnnln140\ns1n\n1bnn90\n{Ctrl+T}")
    assert top_line.band.text() == "Unfinished"
    press("l560\n60\n0in6n\n4m")
    save_and_report("EX-4", "Bilateral lesions", "Conclusion: High risk", f"Plan: {REFER}")

    press("{Ctrl+N}EX-5\n\n\n63\nynnnnl495\n40\n3\n2y2n\n3ymnn\np")
    save_and_report("EX-5", "ADNEX without CA 125", "RMI I: Needs: CA 125", REFER)
    press("{F4}850")
    save_and_report(
        "EX-5", "CA 125 850 U/mL", "RMI I: 7650", "High risk", version=2, answer="it is back\n"
    )

    press("{Ctrl+N}EX-6\n\n\n55\nynnnln111,5\ns1n\n1bnn20\n")
    press("c")  # asked whether 11.5 is in millimetres or centimetres
    save_and_report("EX-6", "Unilocular cyst of 115 mm", "O-RADS: 3")

    # She is called away in the middle of an exam.
    press("{Ctrl+N}EX-7\n\n\n45\nnnnnnnl138\n{Ctrl+L}")
    assert not window.exam.isVisible()
    password = window.locking.screen.findChildren(QLineEdit)[-1]
    assert password.hasFocus()
    press("admin password\n")
    qtbot.waitUntil(window.exam.isVisible)
    press("s1n\n1bnn18\n")
    save_and_report("EX-7", "Left adnexa: Unilocular cyst of 38 mm", "Almost certainly benign")

    sign_and_report = partial(save_and_report, key="{Ctrl+Shift+S}", answer="\n")

    press("{Ctrl+N}EX-8\n\n\n35\n")
    assert press("nnnnnnnnn") < 10
    sign_and_report(
        "Normal ovaries", "No follow-up", "Examiner: Dr Ada Example", answer="Dr Ada Example\n"
    )

    # One cyst at three visits. From the second, her ID brings the rest.
    press(f"{{Ctrl+N}}EX-9\nNinth Example\n1961-05-01{{Down}}{days_ago(365)}\n")
    press("ynnnnl142\ns1n\n1bnn12\n")
    sign_and_report("42 mm", "Scan again in 12 months")
    assert clinic.search.count(Waiting.DUE) + clinic.search.count(Waiting.OVERDUE) == 1
    press(f"{{Ctrl+N}}EX-9\n\n{{Down}}{days_ago(180)}\n")
    press("ynnnnls158\ns1n\n1bnn12\n")
    sign_and_report("Ninth Example", "from 42 to 58 mm", "Scan again in 6 months")
    press("{Ctrl+N}EX-9\n\n\nynnnnls188\ns1n\n1bnn12\n")
    sign_and_report("from 58 to 88 mm", "See a gynaecologist")
    (cyst,) = clinic.patients.known("EX-9").lesions
    assert [scan.texts["lesion_mm"] for scan in cyst.scans] == ["42", "58", "88"]

    retype(window, "ca125", "{Ctrl+A}21")
    sign_and_report("Amended", "digits swapped", "CA 125 21", version=2, answer="digits swapped\n")
    press("{Alt+2}ninth")
    cases = window.cases.content
    qtbot.waitUntil(lambda: len(cases.cases) == 3 and not cases.worker.busy)
    assert [row[3] for row in cases.table.rows][::2] == ["Gynaecologist", "Scan again in 12 months"]
    assert [case.due for case in cases.cases[1:]] == [None, None]
