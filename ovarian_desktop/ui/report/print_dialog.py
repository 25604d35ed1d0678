"""A page as it will be printed, with Print and Save PDF."""

import re
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPagedPaintDevice
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from ovarian_desktop.saving import atomic_write
from ovarian_desktop.ui.report.pages import PAPERS, page_layout, pdf_of, usual_paper
from ovarian_desktop.ui.theme import restyle
from ovarian_desktop.ui.widgets.inputs import choice, where_to_save
from ovarian_desktop.ui.widgets.messages import showing_refusals
from ovarian_desktop.ui.widgets.panels import column, row
from ovarian_desktop.ui.widgets.text import NoticeLabel, button


class Printout(NamedTuple):
    title: str
    file_name: str
    html: str
    draw: Callable[[QPagedPaintDevice], None]


class PrintDialog(QDialog):
    sent = Signal()
    """It has been printed, or saved as PDF."""

    def __init__(self, parent: QWidget, printout: Printout) -> None:
        super().__init__(parent)
        self.preview = QTextBrowser(openLinks=False)
        self.preview.setAccessibleName("The page")
        self.preview.document().setDocumentMargin(24)
        self.preview.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        restyle(self.preview, role="paper")
        self.paper = choice({name: name for name in PAPERS}, usual_paper())
        self.paper.setAccessibleName("Paper size")
        self.notice = NoticeLabel()
        self.save = button("&Save PDF…", self._save)
        self.print = button("&Print…", self._print, "primary")
        self.print.setDefault(True)
        self.controls = row(None, self.paper, self.save, self.print, button("Close", self.reject))
        self.setLayout(column(self.preview, self.notice, self.controls, margin=10))
        self.resize(820, 680)
        self.show_printout(printout)

    def show_printout(self, printout: Printout) -> None:
        self._printout = printout
        self.setWindowTitle(printout.title)
        self.preview.setHtml(printout.html)

    def _save(self) -> None:
        name = re.sub(r"\W+", "-", self._printout.file_name).strip("-")[:80]
        if chosen := where_to_save(self, "Save as PDF", f"{name}.pdf", "PDF (*.pdf)"):
            self.notice.say("")
            with showing_refusals(self):
                with atomic_write(chosen) as file:
                    file.write(
                        pdf_of(self._printout.draw, self._printout.title, self.paper.currentData())
                    )
                self.notice.say(f"Saved as {chosen}.", "good")
                self.sent.emit()

    def _print(self) -> None:
        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setPageLayout(page_layout(self.paper.currentData()))
        if QPrintDialog(printer, self).exec():
            self.notice.say("")
            with showing_refusals(self):
                self._printout.draw(printer)
                self.notice.say("Sent to the printer.", "good")
                self.sent.emit()
