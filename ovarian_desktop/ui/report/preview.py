"""The pages on the screen, as they will be printed."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from ovarian_desktop.ui.report.pages import DOTS_PER_INCH, Pages

_GAP = 10


class Preview(QAbstractScrollArea):
    """As wide as the window. Only the pages in view are drawn."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The pages")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(40)
        self.pages: Pages | None = None
        self._drawn: dict[int, QPixmap] = {}

    def show_pages(self, pages: Pages | None) -> None:
        self.pages = pages
        self._measure()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._measure()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        bar = self.verticalScrollBar()
        if event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            bar.setValue(0 if event.key() == Qt.Key.Key_Home else bar.maximum())
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), Qt.GlobalColor.gray)
            if pages := self.pages:
                view = self.viewport().rect().translated(0, self.verticalScrollBar().value())
                shown = (n for n in range(len(pages)) if self._sheet(pages, n).intersects(view))
                self._drawn = {n: self._drawn.get(n) or self._draw(pages, n) for n in shown}
                for page, picture in self._drawn.items():
                    painter.drawPixmap(self._sheet(pages, page).topLeft() - view.topLeft(), picture)

    def _measure(self) -> None:
        self._drawn = {}
        bar, height = self.verticalScrollBar(), self.viewport().height()
        if self.pages:
            bar.setMaximum(max(self._sheet(self.pages, len(self.pages)).top() - height, 0))
        bar.setPageStep(height)
        self.viewport().update()

    def _sheet(self, pages: Pages, page: int) -> QRect:
        paper, width = pages.layout.fullRect(), self.viewport().width() - 2 * _GAP
        height = round(width * paper.height() / paper.width())
        return QRect(_GAP, _GAP + page * (height + _GAP), width, height)

    def _draw(self, pages: Pages, page: int) -> QPixmap:
        picture = QPixmap(self._sheet(pages, page).size() * self.devicePixelRatio())
        picture.fill(Qt.GlobalColor.white)
        scale = picture.width() / pages.layout.fullRectPixels(DOTS_PER_INCH).width()
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.scale(scale, scale)
            painter.translate(pages.layout.paintRectPixels(DOTS_PER_INCH).topLeft())
            pages.paint(painter, page)
        picture.setDevicePixelRatio(self.devicePixelRatio())
        return picture
