"""HTML laid out on paper, for the preview, a PDF file and a printer alike.

Qt would break a page anywhere, so the templates divide themselves with comments. What follows
`<!-- block -->` stays on one page if it can, and what follows `<!-- text -->` unless it is long.
What follows `<!-- heading -->` stays with the next part, and is repeated on each page that its
parts run on to. An image fits within its stated width and height.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QLocale, QMarginsF, QRectF, QSize, QSizeF, Qt, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QImage,
    QPagedPaintDevice,
    QPageLayout,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextDocument,
)

from ovarian_desktop.progress import Progress, silent
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.exam.page import TITLE, ExamReport, as_html
from ovarian_desktop.ui.theme import font
from ovarian_desktop.ui.widgets.messages import PRODUCT

PAPERS = {"A4": QPageSize.PageSizeId.A4, "Letter": QPageSize.PageSizeId.Letter}
DOTS_PER_INCH = 96
"""Pages are laid out at this resolution and scaled, so every device breaks lines alike."""
_MARGINS_MM = QMarginsF(16, 13, 16, 11)
_TYPE, _FOOTER_TYPE, _PAGE_NUMBER_WIDTH = 13, 11, 90
_LONG = {"block": 0.8, "text": 0.2}
"""A part over this share of a page may be divided between its lines."""
_MARK = re.compile(r"<!-- (block|text|heading) -->")
_IMAGE = re.compile(r'<img src="([^"]+)" width="(\d+)" height="(\d+)">')


@dataclass(frozen=True)
class Printout:
    title: str
    file_name: str
    html: str
    footer: str
    pictures: Mapping[str, bytes] = field(default_factory=dict)

    @cached_property
    def images(self) -> dict[str, QImage]:
        return {name: QImage.fromData(content) for name, content in self.pictures.items()}


class Strip(NamedTuple):
    """The part of a block that stands on one page."""

    html: str
    top: float
    height: float


def report_printout(report: ExamReport) -> Printout:
    her, (html, pictures) = report.heading, as_html(report)
    title = f"Report: {her.identifiers}"
    return Printout(title, f"report {her.patient_id} {her.day}", html, report.footer, pictures)


def usual_paper() -> str:
    letter = (QLocale.Country.UnitedStates, QLocale.Country.Canada, QLocale.Country.Mexico)
    return "Letter" if QLocale.system().territory() in letter else "A4"


def page_layout(paper: str) -> QPageLayout:
    portrait, unit = QPageLayout.Orientation.Portrait, QPageLayout.Unit.Millimeter
    return QPageLayout(QPageSize(PAPERS[paper]), portrait, _MARGINS_MM, unit)


class Pages:
    """It keeps no Qt document, so one thread may lay it out and another paint it."""

    def __init__(
        self, printout: Printout, layout: QPageLayout, progress: Progress = silent
    ) -> None:
        self.printout, self.layout = printout, layout
        self._area = QSizeF(layout.paintRectPixels(DOTS_PER_INCH).size())
        self._footer_height = self._footer().size().height()
        self._height = self._area.height() - self._footer_height - 10
        self.strips: list[list[Strip]] = [[]]
        self._style, *marked = _MARK.split(printout.html)
        heading: list[Strip] = []
        pending: list[Strip] = []
        for done, (mark, html) in enumerate(zip(marked[::2], marked[1::2], strict=True)):
            progress(2 * done / len(marked), "Laying out the pages")
            document = self._document(html)
            whole = Strip(html, 0, document.size().height())
            if mark == "heading":
                heading = pending = [whole]
            else:
                is_long = whole.height > _LONG[mark] * self._height
                self._place(whole, document if is_long else None, pending, heading)
                pending = []

    def __len__(self) -> int:
        return len(self.strips)

    def text(self, page: int) -> str:
        """That of the blocks that begin on this page."""
        begun = (each for each in self.strips[page] if not each.top)
        return "\n".join(self._document(each.html).toPlainText() for each in begun)

    def paint(self, painter: QPainter, page: int) -> None:
        """From the top left corner within the margins."""
        width, y = self._area.width(), 0.0
        for html, top, height in self.strips[page]:
            _draw(painter, self._document(html), y, QRectF(0, top, width, height))
            y += height
        y = self._area.height() - self._footer_height
        _draw(painter, self._footer(), y, QRectF(0, 0, width, self._footer_height))
        painter.fillRect(QRectF(0, y - 4, width, 0.6), Qt.GlobalColor.darkGray)
        painter.setPen(Qt.GlobalColor.black)
        painter.setFont(font(_FOOTER_TYPE))
        number, area = f"Page {page + 1} of {len(self)}", QRectF(0, y, width, self._footer_height)
        painter.drawText(area, Qt.AlignmentFlag.AlignRight, number)

    def print(
        self,
        device: QPagedPaintDevice,
        progress: Progress = silent,
        chosen: Sequence[int] | None = None,
    ) -> None:
        chosen, painter = range(len(self)) if chosen is None else chosen, QPainter()
        if not painter.begin(device):
            raise Refusal("It could not be printed. Check the printer, or save it as PDF.")
        with painter:
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            painter.scale(
                *(dpi / DOTS_PER_INCH for dpi in (device.logicalDpiX(), device.logicalDpiY()))
            )
            for done, page in enumerate(chosen):
                progress(done / len(chosen), f"Page {page + 1} of {len(self)}")
                if done:
                    device.newPage()
                self.paint(painter, page)

    def as_pdf(self, title: str, progress: Progress = silent) -> bytes:
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        writer = QPdfWriter(buffer)
        writer.setTitle(title)
        writer.setCreator(PRODUCT)
        writer.setPageLayout(self.layout)
        self.print(writer, progress)
        return bytes(buffer.data().data())

    def _place(
        self, rest: Strip, long: QTextDocument | None, before: list[Strip], heading: list[Strip]
    ) -> None:
        """`before` goes with its first part, and `heading` with each part that begins a page."""
        end = rest.height
        while True:
            page = self.strips[-1]
            room = self._height - sum(each.height for each in (*page, *before))
            if rest.height <= room:
                page += (*before, rest)
                return
            cut = _cut(long, rest.top, room) if long else None
            if cut is None and not page:  # Not even an empty page has room for a line.
                cut = rest.top + max(room, _TYPE)
            if cut is not None:
                page += (*before, rest._replace(height=cut - rest.top))
                rest = Strip(rest.html, cut, end - cut)
            self.strips.append([])
            before = heading

    def _document(self, html: str) -> QTextDocument:
        document = _blank(_TYPE, self._area.width())

        def fitted(tag: re.Match[str]) -> str:
            image, box = self.printout.images[tag[1]], QSize(int(tag[2]), int(tag[3]))
            document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(tag[1]), image)
            size = image.size().scaled(box, Qt.AspectRatioMode.KeepAspectRatio)
            return f'<img src="{tag[1]}" width="{size.width()}" height="{size.height()}">'

        document.setHtml(self._style + _IMAGE.sub(fitted, html))
        return document

    def _footer(self) -> QTextDocument:
        document = _blank(_FOOTER_TYPE, self._area.width() - _PAGE_NUMBER_WIDTH)
        document.setPlainText(self.printout.footer)
        return document


def as_pdf(report: ExamReport, paper: str) -> bytes:
    return Pages(report_printout(report), page_layout(paper)).as_pdf(TITLE)


def _blank(pixels: int, width: float) -> QTextDocument:
    document = QTextDocument(documentMargin=0, useDesignMetrics=True)
    document.setDefaultFont(font(pixels))
    document.setTextWidth(width)
    return document


def _draw(painter: QPainter, document: QTextDocument, y: float, part: QRectF) -> None:
    context = QAbstractTextDocumentLayout.PaintContext()
    context.palette = QPalette(Qt.GlobalColor.white)
    context.clip = part.adjusted(0, 1, 0, -1)  # without the paragraphs that only touch it
    painter.save()
    painter.translate(0, y - part.top())
    painter.setClipRect(part, Qt.ClipOperation.IntersectClip)
    document.documentLayout().draw(painter, context)
    painter.restore()


def _cut(document: QTextDocument, top: float, room: float) -> float | None:
    """The lowest place within `room` that runs through no line, with two lines on either side."""
    lines = [line for line in _lines(document) if line[0] >= top]
    for cut in sorted({start for start, _ in lines}, reverse=True)[1:-2]:
        if cut <= top + room and not any(start < cut < end - 1 for start, end in lines):
            return cut
    return None


def _lines(document: QTextDocument) -> Iterator[tuple[float, float]]:
    block = document.begin()
    while block.isValid():
        top, layout = document.documentLayout().blockBoundingRect(block).top(), block.layout()
        for line in map(layout.lineAt, range(layout.lineCount())):
            yield top + line.y(), top + line.y() + line.height()
        block = block.next()
