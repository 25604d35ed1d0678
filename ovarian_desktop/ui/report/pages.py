"""A report laid out on paper, for a PDF file and a printer alike."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QBuffer, QLocale, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QPagedPaintDevice,
    QPageLayout,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextDocument,
)

from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.exam.page import SIDE_BY_SIDE, TITLE, ExamReport, as_html
from ovarian_desktop.ui.theme import font
from ovarian_desktop.ui.widgets.messages import PRODUCT

PAPERS = {"A4": QPageSize.PageSizeId.A4, "Letter": QPageSize.PageSizeId.Letter}
DOTS_PER_INCH = 96
"""Pages are laid out at this resolution and scaled, so every device breaks lines alike."""
_MARGIN_MM = 16
_FOOTER = 20
_TYPE_SIZES = (13, 12, 11, 10, 9, 8, 7)


def usual_paper() -> str:
    letter = (QLocale.Country.UnitedStates, QLocale.Country.Canada, QLocale.Country.Mexico)
    return "Letter" if QLocale.system().territory() in letter else "A4"


def page_layout(paper: str) -> QPageLayout:
    margins = QMarginsF(*[_MARGIN_MM] * 4)
    portrait, unit = QPageLayout.Orientation.Portrait, QPageLayout.Unit.Millimeter
    return QPageLayout(QPageSize(PAPERS[paper]), portrait, margins, unit)


def typeset(report: ExamReport, layout: QPageLayout) -> QTextDocument:
    """In the largest type that keeps it to a page for each table of results."""
    html = as_html(report)
    for pixels in _TYPE_SIZES:
        document = _laid_out(html, pixels, layout)
        if document.pageCount() <= math.ceil(len(report.lesions) / SIDE_BY_SIDE):
            break
    return document


def print_report(report: ExamReport, device: QPagedPaintDevice) -> None:
    # A page that gets separated from the others must still say whose it is.
    whose = " · ".join(f"{name}: {value}" for name, value in report.identity[:2])
    _print_pages(typeset(report, device.pageLayout()), whose, device)


def print_html(html: str, footer: str, device: QPagedPaintDevice) -> None:
    _print_pages(_laid_out(html, 12, device.pageLayout()), footer, device)


def _laid_out(html: str, pixels: int, layout: QPageLayout) -> QTextDocument:
    area = layout.paintRectPixels(DOTS_PER_INCH)
    document = QTextDocument(documentMargin=0, useDesignMetrics=True)
    document.setDefaultFont(font(pixels))
    document.setHtml(html)
    document.setPageSize(QSizeF(area.width(), area.height() - _FOOTER))
    return document


def _print_pages(document: QTextDocument, whose: str, device: QPagedPaintDevice) -> None:
    body = QRectF(0, 0, document.pageSize().width(), document.pageSize().height())
    context = QAbstractTextDocumentLayout.PaintContext()
    context.palette = QPalette(Qt.GlobalColor.white)
    painter = QPainter()
    if not painter.begin(device):
        raise Refusal("The report could not be printed. Check the printer, or save it as PDF.")
    with painter:
        painter.scale(device.logicalDpiX() / DOTS_PER_INCH, device.logicalDpiY() / DOTS_PER_INCH)
        for page in range(document.pageCount()):
            if page:
                device.newPage()
            painter.save()
            context.clip = body.translated(0, page * body.height())
            painter.setClipRect(body)
            painter.translate(0, -page * body.height())
            document.documentLayout().draw(painter, context)
            painter.restore()
            footer = f"Page {page + 1} of {document.pageCount()} · {whose}"
            painter.setFont(font(9))
            area = QRectF(0, body.bottom(), body.width(), _FOOTER)
            painter.drawText(area, Qt.AlignmentFlag.AlignBottom, footer)


def as_pdf(report: ExamReport, paper: str) -> bytes:
    return pdf_of(partial(print_report, report), TITLE, paper)


def pdf_of(draw: Callable[[QPagedPaintDevice], None], title: str, paper: str) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator(PRODUCT)
    writer.setPageLayout(page_layout(paper))
    draw(writer)
    return bytes(buffer.data().data())
