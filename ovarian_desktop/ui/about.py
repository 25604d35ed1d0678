"""About the program, and its test of itself."""

from PySide6.QtCore import qVersion
from PySide6.QtWidgets import QDialog, QWidget

from ovarian_desktop import __version__
from ovarian_desktop.locations import data_folder
from ovarian_desktop.reports.exam.selftest import Check, run_selftest
from ovarian_desktop.ui.widgets.messages import PRODUCT
from ovarian_desktop.ui.widgets.panels import column, row
from ovarian_desktop.ui.widgets.table import TableView
from ovarian_desktop.ui.widgets.text import NoticeLabel, button
from ovarian_desktop.ui.widgets.worker import Worker


def about_text() -> str:
    return (
        f"{PRODUCT} {__version__}\n\n"
        "Estimates the risk that an ovarian mass is malignant, with Bayesian least squares "
        "support vector machines beside the published scores.\n\n"
        "This is decision support for research and evaluation. It is not a certified medical "
        "device. The LS-SVMs that come with it are demonstration models, trained on simulated "
        "patients.\n\n"
        f"The clinic's files are in {data_folder()}.\n"
        f"It uses Qt {qVersion()} under the LGPL, version 3."
    )


class SelfTestDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Self-test")
        self.verdict = NoticeLabel("Replaying known cases through every score and model…")
        self.table = TableView("Checks", ("Result", "Check", "Detail"))
        close = row(None, button("Close", self.reject))
        self.setLayout(column(self.verdict, self.table, close, margin=10))
        self.resize(860, 460)
        Worker(self).start(lambda _: run_selftest(), self._show)

    def _show(self, checks: list[Check]) -> None:
        self.table.show_rows(
            [("Passed" if check.passed else "FAILED", check.name, check.detail) for check in checks]
        )
        if failed := sum(not check.passed for check in checks):
            advice = "Do not use the results: install the program again."
            self.verdict.say(f"{failed} of {len(checks)} checks failed. {advice}", "danger")
        else:
            self.verdict.say(f"All {len(checks)} checks passed.", "good")
