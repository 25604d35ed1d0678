"""Works the Admin tab of the real window, by clicks and keys."""

import time

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from ovarian_desktop.cohorts.simulation import simulate
from ovarian_desktop.exam.findings import examine
from ovarian_desktop.exchange.tables.writing import write_table
from ovarian_desktop.learning.priors import expit
from ovarian_desktop.scores.adnex import adnex
from ovarian_desktop.ui.admin.tab import AdminTab
from ovarian_desktop.ui.widgets.document_view import DocumentView
from ovarian_desktop.ui.widgets.worker import Worker
from tests.ui.user import click, will_answer


def write_cases(path, cases, seed=1, drop=("simulated", "oncology_centre", "lesion_mm"), **own):
    """Simulated rows, which without their mark stand in for a clinic's. `own` derive columns.

    Without the lesion's size ADNEX is no rival, so no test hangs on beating it.
    """
    rows = [
        {name: value for name, value in row.items() if name not in drop}
        | {name: derive(row) for name, derive in own.items()}
        for row in simulate(cases, seed)
    ]
    header = list(dict.fromkeys(name for row in rows for name in row))
    write_table(path, header, [[row.get(name) for name in header] for row in rows])
    return path


def write_small_clinic(path):
    """140 cases, with far fewer cancers than ADNEX expects: too few to train on."""
    luck = np.random.default_rng(1)

    def outcome(row):
        risk = expit(adnex(examine(row)).log_odds - 2)
        return "malignant" if luck.random() < risk else "benign"

    return write_cases(path, 140, drop=["simulated"], outcome=outcome)


class Researcher:
    def __init__(self, window):
        self.window = window
        self._choose_tab(window.tabs, "Admin")
        self.tab = window.findChild(AdminTab)

    @property
    def bench(self):
        return self.tab.workbench

    @property
    def step(self):
        return self.bench.steps.tabText(self.bench.steps.currentIndex()).split()[-1]

    @property
    def page(self):
        return self.bench.pages.get(self.bench.steps.currentIndex())

    def settle(self):
        """Not QTest.qWait, which keeps the interpreter's lock and so starves the workers."""
        deadline, idle = time.monotonic() + 300, 0
        while idle < 3:
            assert time.monotonic() < deadline
            QApplication.processEvents()
            time.sleep(0.005)
            working = self.window.findChildren(Worker) + self.window.findChildren(DocumentView)
            idle = 0 if any(each.busy for each in working) else idle + 1

    def go_to(self, step):
        self._choose_tab(self.bench.steps, step)

    def click(self, button, answer=None):
        assert button.isVisible() and button.isEnabled()
        if answer:
            will_answer(answer)
        click(button)
        self.settle()

    def choose(self, box, text):
        box.setFocus()
        QTest.keyClicks(box, text)
        assert box.currentText().startswith(text)

    def open_advanced(self):
        if not self.page.model.isVisible():
            self.click(self.page.advanced)

    def tick(self, text):
        self.open_advanced()
        inputs = self.page.inputs
        (item,) = inputs.findItems(text, Qt.MatchFlag.MatchStartsWith)
        inputs.scrollToItem(item)
        words = inputs.visualItemRect(item).center()
        QTest.mouseClick(inputs.viewport(), Qt.MouseButton.LeftButton, pos=words)

    def open(self, path):
        self.go_to("Data")
        self.page.preview.open(path)
        self.settle()

    def onward(self):
        self.click(self.page.go)

    def train_quickly(self, name=""):
        self.go_to("Train")
        self.open_advanced()
        self.page.name.selectAll()
        QTest.keyClicks(self.page.name, name)
        self.choose(self.page.kernel, "Linear")
        self.choose(self.page.prune, "Keep")
        self.onward()

    def activate(self):
        self.go_to("Activate")
        self.click(self.page.go, "Activate")

    def _choose_tab(self, tabs, title):
        (at,) = (at for at in range(tabs.count()) if tabs.tabText(at).endswith(title))
        bar = tabs.tabBar()
        QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(at).center())
        self.settle()
