"""Redraw the pictures in docs/images/ from the real window. Run it with the project's environment.

It uses a data folder of its own, with the made-up examples and simulated patients.
"""

import os
import secrets
import tempfile
from dataclasses import replace
from datetime import date, timedelta
from typing import TypeVar

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.cohorts.simulation import simulate
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exam.findings import examine
from ovarian_desktop.locations import DOCS
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.reports.case_files import import_cases
from ovarian_desktop.reports.exam.issuing import save_exam
from ovarian_desktop.ui import theme
from ovarian_desktop.ui.admin.data_page import DataPage
from ovarian_desktop.ui.admin.result_pages import ExplorePage
from ovarian_desktop.ui.admin.train_page import TrainPage
from ovarian_desktop.ui.admin.workbench import Step, Workbench
from ovarian_desktop.ui.exam.examples import examples
from ovarian_desktop.ui.report.dialog import ReportDialog
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.widgets.document_view import DocumentView
from ovarian_desktop.ui.widgets.messages import present
from ovarian_desktop.ui.widgets.table import TableView
from ovarian_desktop.ui.widgets.worker import Worker
from ovarian_desktop.ui.window import Window

Part = TypeVar("Part", bound=QWidget)
SETTINGS = Settings(clinic_name="Example clinic", oncology_centre=False)
DETAILS = {
    "examiner": "Example examiner",
    "referrer": "Example practice",
    "indication": "Pelvic discomfort",
    "route": "transvaginal",
    "uterus": "Anteverted, of normal size",
}
DAYS_AGO = (2, 380, 350, 3, 1, 0)
"""Of each example's scan. One is then overdue, and another due."""


def settle(widget: QWidget) -> None:
    """Until nothing has been under way for a moment."""
    loop, quiet = QEventLoop(), 0
    while quiet < 3:
        QTimer.singleShot(100, loop.quit)
        loop.exec()
        busy = [each.busy for each in widget.findChildren(Worker)]
        busy += (each.busy for each in widget.findChildren(DocumentView))
        quiet = 0 if any(busy) else quiet + 1


def photograph(widget: QWidget, name: str) -> None:
    settle(widget)
    path = DOCS / "images" / f"{name}.png"
    path.parent.mkdir(exist_ok=True)
    if not widget.grab().save(str(path)):
        raise SystemExit(f"{path} could not be written.")
    print(path)


def example(title: str, days_ago: int = 0, **answers: str) -> Exam:
    exam, day = examples()[title], date.today() - timedelta(days_ago)
    born = date(day.year - int(exam.patient["age"]), 1, 1)
    who = {"patient_name": "Example", "birth_date": str(born), "exam_date": str(day)}
    return replace(exam, patient={**exam.patient, **DETAILS, **who, **answers})


def exam_screen(window: Window) -> None:
    theme.apply(theme.DARK)
    window.open_example(example("A mass on each side, with ascites"))
    window.exam.results.tabs.setCurrentWidget(window.exam.results.reasons)
    window.exam.form.focus("colour_score")
    photograph(window, "exam-dark")
    theme.apply(theme.LIGHT)
    window.open_example(example("Cyst with papillations"))
    window.exam.results.tabs.setCurrentIndex(0)
    window.exam.form.focus("content")
    photograph(window, "exam")
    report = ReportDialog(window.session, window)
    present(report)
    report.resize(820, 900)
    photograph(report, "report")
    report.close()


def first(window: Window, kind: type[Part]) -> Part:
    settle(window)
    return next(iter(window.tabs.currentWidget().findChildren(kind)))


def record_and_training(window: Window) -> None:
    clinic, _ = Clinic.create("admin", secrets.token_hex(16))
    rows = simulate(600, seed=3, cohort="iota")
    import_cases(clinic, [examine(row) for row in rows], range(len(rows)), SETTINGS)
    clinic.users.set_full_name("admin", DETAILS["examiner"])
    for title, days_ago in zip(examples(), DAYS_AGO, strict=True):
        session = Session(SETTINGS)
        session.load(example(title, days_ago, simulated="yes"))
        save_exam(clinic, session.assessment, sign=days_ago > 0)
    window.new_exam()
    window.login.admit(clinic)
    window.tabs.setCurrentIndex(1)
    first(window, TableView).selectRow(4)
    photograph(window, "cases")
    window.tabs.setCurrentIndex(2)
    photograph(window, "monitoring")
    window.tabs.setCurrentIndex(3)
    data = first(window, DataPage)
    data.saved.setChecked(True)
    data.go.click()
    first(window, ExplorePage).go.click()
    settle(window)
    train = first(window, TrainPage)
    first(window, Workbench).steps.setCurrentIndex(Step.TRAIN)
    train.go.click()
    photograph(window, "admin")


def main() -> None:
    os.environ.update(QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR="1.5")
    with tempfile.TemporaryDirectory() as home:
        os.environ["OVARIAN_HOME"] = home
        app = QApplication([])
        theme.apply(theme.LIGHT)
        window = Window(Session(SETTINGS))
        window.show()
        exam_screen(window)
        record_and_training(window)
        window.close()
        app.quit()


if __name__ == "__main__":
    main()
