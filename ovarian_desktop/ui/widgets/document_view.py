"""A report's tables and figures, as widgets. The figures are drawn in the background."""

from collections.abc import Sequence
from itertools import groupby

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QImage, QPixmap, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QLabel, QScrollArea, QVBoxLayout, QWidget

from ovarian_desktop.progress import Progress
from ovarian_desktop.reports import document
from ovarian_desktop.reports.document import Block, Document, Figure, Paragraph
from ovarian_desktop.ui import theme
from ovarian_desktop.ui.widgets.panels import Card, column, row
from ovarian_desktop.ui.widgets.table import TableView
from ovarian_desktop.ui.widgets.text import NoticeLabel, label
from ovarian_desktop.ui.widgets.worker import Worker

_PIXELS_PER_INCH = 84
_MARGINS = 30
_MOST_ROWS_SHOWN = 100


class DocumentView(QScrollArea):
    """Shows a document's notices and sections. Its title is for the page around it to give."""

    def __init__(self, name: str) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName(name)
        self.document: Document | None = None
        self._pictures: list[tuple[Figure, QLabel]] = []
        self._unbuilt: list[document.Section] = []
        self._drawn_in: theme.Colours | None = None
        self._worker = Worker(self)
        # One section for each turn of the event loop, so that a long report never holds it up.
        self._builder = QTimer(self, interval=0)
        self._builder.timeout.connect(self._add_section)
        self.show_document(None)

    @property
    def busy(self) -> bool:
        return self._builder.isActive() or self._worker.busy

    def show_document(self, shown: Document | None) -> None:
        self._worker.abandon()
        self.document, self._pictures, self._drawn_in = shown, [], None
        self._unbuilt = list(shown.sections) if shown else []
        self._galleries: dict[QBoxLayout, int] = {}
        self._body = column(None, spacing=10)
        self._body.setContentsMargins(0, 0, 6, 0)
        page = QWidget()
        page.setLayout(self._body)
        self.setWidget(page)
        for notice in shown.notices if shown else ():
            self._append(NoticeLabel(notice.text, "caution"))
        self._builder.start()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._draw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fold()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            self._draw()

    def _append(self, widget: QWidget) -> None:
        self._body.insertWidget(self._body.count() - 1, widget)

    def _add_section(self) -> None:
        if not self._unbuilt:
            self._builder.stop()
            self._draw()
            return
        section = self._unbuilt.pop(0)
        card = Card(label(section.title, "title"))
        for are_figures, blocks in groupby(section.blocks, lambda block: isinstance(block, Figure)):
            parts = [self._block(block) for block in blocks]
            layout = row(*parts, None, spacing=16) if are_figures else column(*parts)
            card.body.addLayout(layout)
            if are_figures:
                self._galleries[layout] = sum(part.minimumSize().width() + 16 for part in parts)
        self._fold()
        self._append(card)

    def _fold(self) -> None:
        """Figures stand side by side where there is room."""
        directions = QBoxLayout.Direction
        for layout, width in self._galleries.items():
            fits = width + _MARGINS <= self.width()
            layout.setDirection(directions.LeftToRight if fits else directions.TopToBottom)

    def _block(self, block: Block) -> QWidget | QVBoxLayout:
        match block:
            case Paragraph():
                return label(block.text, wrap=True)
            case document.Notice():
                return NoticeLabel(block.text, "caution")
            case document.Table():
                return column(label(block.title, "heading"), _table(block), *_note(block))
            case Figure():
                return self._figure(block)

    def _figure(self, figure: Figure) -> QWidget:
        picture = label("Drawing…", "muted")
        picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
        picture.setAccessibleName(f"Figure: {figure.title}")
        picture.setFixedSize(*(round(inches * _PIXELS_PER_INCH) for inches in figure.chart.size))
        self._pictures.append((figure, picture))
        panel = QWidget()
        panel.setFixedWidth(picture.width())
        panel.setLayout(column(label(figure.title, "heading"), picture, *_note(figure), None))
        return panel

    def _draw(self) -> None:
        colours = theme.colours()
        ready = self.document and self._pictures and not self._unbuilt and self.isVisible()
        if not ready or self.document is None or colours is self._drawn_in:
            return
        self._drawn_in = colours
        figures, stamp = [figure for figure, _ in self._pictures], self.document.stamp
        dpi = _PIXELS_PER_INCH * self.devicePixelRatio()

        def draw(progress: Progress) -> list[QImage]:
            from ovarian_desktop.reports.drawing import render

            images = []
            for figure in figures:
                progress(0, "Drawing")
                png = render(figure.chart, "png", dpi=dpi, paper=colours.card, stamp=stamp)
                images.append(QImage.fromData(png))
            return images

        self._worker.start(draw, self._show_pictures)

    def _show_pictures(self, images: Sequence[QImage]) -> None:
        for (_, picture), image in zip(self._pictures, images, strict=True):
            image.setDevicePixelRatio(self.devicePixelRatio())
            picture.setPixmap(QPixmap.fromImage(image))


def _table(block: document.Table) -> TableView:
    table = TableView(block.title, block.header, widest=500)
    table.show_rows(block.rows)
    table.resizeColumnToContents(len(block.header) - 1)  # A figure is scrolled to, never cut.
    rows = min(len(block.rows), _MOST_ROWS_SHOWN) * table.verticalHeader().defaultSectionSize()
    margins = table.horizontalHeader().sizeHint().height() + 16
    table.setFixedHeight(rows + margins)
    return table


def _note(block: document.Table | Figure) -> list[QLabel]:
    return [label(block.note, "muted", wrap=True)] if block.note else []
