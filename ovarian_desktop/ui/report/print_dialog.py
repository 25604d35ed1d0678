"""Pages as they will be printed, with Print and Save PDF."""

import re
from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtPrintSupport import QPrintDialog, QPrinter, QPrinterInfo
from PySide6.QtWidgets import QDialog, QWidget

from ovarian_desktop.progress import Progress, silent
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.saving import atomic_write
from ovarian_desktop.ui.report.pages import PAPERS, Pages, Printout, page_layout, usual_paper
from ovarian_desktop.ui.report.preview import Preview
from ovarian_desktop.ui.widgets.inputs import choice, where_to_save
from ovarian_desktop.ui.widgets.panels import ProgressRow, column, row
from ovarian_desktop.ui.widgets.text import NoticeLabel, button, label
from ovarian_desktop.ui.widgets.worker import Worker

NO_PRINTER = "This computer has no printer. Add one in its settings, or use Save PDF."


class PrintDialog(QDialog):
    sent = Signal()
    """It has been printed, or saved as PDF."""

    def __init__(self, parent: QWidget, printout: Printout) -> None:
        super().__init__(parent)
        self._typesetter, self._sender = Worker(self), Worker(self)
        self.preview = Preview()
        self.length = label(role="muted")
        self.paper = choice({name: name for name in PAPERS}, usual_paper())
        self.paper.setAccessibleName("Paper size")
        self.notice = NoticeLabel()
        self.save = button("&Save PDF…", self._save)
        self.print = button("&Print…", self._print, "primary")
        self.print.setDefault(True)
        close = button("Close", self.reject)
        self.controls = row(None, self.length, self.paper, self.save, self.print, close)
        progress = ProgressRow(self._sender)
        self.setLayout(column(self.preview, self.notice, progress, self.controls, margin=10))
        self.resize(850, 900)
        self.paper.currentIndexChanged.connect(lambda: self.show_printout(self._printout))
        self.finished.connect(self._typesetter.abandon)
        self.show_printout(printout)

    def show_printout(self, printout: Printout) -> None:
        self._printout, layout = printout, page_layout(self.paper.currentData())
        self.setWindowTitle(printout.title)
        self.preview.show_pages(None)
        self.length.setText("Laying out…")
        self._typesetter.start(lambda progress: Pages(printout, layout, progress), self._show)

    def reject(self) -> None:
        """Pages on their way out are stopped first, so that none leaves unnoted."""
        if self._sender.busy:
            self._sender.cancel()
        else:
            super().reject()

    def _show(self, pages: Pages) -> None:
        self.preview.show_pages(pages)
        self.length.setText("1 page" if len(pages) == 1 else f"{len(pages)} pages")

    def _save(self) -> None:
        printout, layout = self._printout, page_layout(self.paper.currentData())
        name = re.sub(r"\W+", "-", printout.file_name).strip("-")[:80]
        if self._sender.busy:
            return
        if chosen := where_to_save(self, "Save as PDF", f"{name}.pdf", "PDF (*.pdf)"):

            def write(progress: Progress) -> None:
                pdf = Pages(printout, layout, progress).as_pdf(printout.title, progress)
                with atomic_write(chosen) as file:
                    file.write(pdf)

            self._send(write, f"Saved as {chosen}.")

    def _print(self) -> None:
        if self._sender.busy:
            return
        if not QPrinterInfo.availablePrinterNames():
            self.notice.say(NO_PRINTER, "danger")
            return
        printout, printer = self._printout, QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setPageLayout(page_layout(self.paper.currentData()))
        dialog = QPrintDialog(printer, self)
        if self.preview.pages:
            dialog.setMinMax(1, len(self.preview.pages))
        accepted = dialog.exec()
        dialog.deleteLater()

        def send(progress: Progress) -> None:
            pages = Pages(printout, printer.pageLayout(), progress)
            # Not to be cancelled from here on: the pages so far would be printed, and not noted.
            pages.print(printer, silent, _chosen_pages(printer, len(pages)))
            if printer.printerState() is QPrinter.PrinterState.Error:
                raise Refusal("The printer reported an error. Check it, or save a PDF.")

        if accepted:
            self._send(send, "Sent to the printer.")

    def _send(self, work: Callable[[Progress], None], done: str) -> None:
        def finish(_: None) -> None:
            self.notice.say(done, "good")
            self.sent.emit()

        self.notice.say("")
        self._sender.start(work, finish)


def _chosen_pages(printer: QPrinter, count: int) -> list[int]:
    """Qt leaves the range, the order and some printers' copies to the program."""
    ranges = printer.pageRanges()
    pages = [page for page in range(count) if ranges.isEmpty() or ranges.contains(page + 1)]
    if not pages:
        raise Refusal(f"Nothing was printed: the last page is {count}.")
    if printer.pageOrder() is QPrinter.PageOrder.LastPageFirst:
        pages.reverse()
    return pages * (1 if printer.supportsMultipleCopies() else printer.copyCount())
