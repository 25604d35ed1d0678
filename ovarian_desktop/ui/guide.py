"""The manual, read from the program's own folder, so that it needs no network."""

import re

from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextCharFormat, QTextCursor, QTextTable
from PySide6.QtWidgets import QWidget

from ovarian_desktop.locations import DOCS
from ovarian_desktop.ui.widgets.reader import Reader

PAGES = (
    # By reader: the sonographer, whoever keeps the record, the researcher, the hospital's IT.
    "sonographer-guide.md",
    "clinic-record.md",
    "researcher-guide.md",
    "joint-models.md",
    "installation.md",
    "dicom.md",
    "security.md",
    # The reference.
    "command-line.md",
    "data-columns.md",
    "scores.md",
    "use-errors.md",
    "validation.md",
    "lssvm.md",
    "four-classes.md",
    "papers.md",
    "model-files.md",
    "simulated-patients.md",
    "speed.md",
    "architecture.md",
)


def anchor(heading: str) -> str:
    """What follows the # in a link to it, as GitHub spells that."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def _title(page: str) -> str:
    return (DOCS / page).read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")


class Guide(Reader):
    def __init__(self, parent: QWidget) -> None:
        super().__init__("Guide", [_title(page) for page in PAGES], parent)
        self.page.anchorClicked.connect(self._follow)
        self.resize(1080, 660)

    def open_page(self, position: int) -> None:
        self.page.setSource(QUrl.fromLocalFile(DOCS / PAGES[position]))
        document = self.page.document()
        for block in map(document.findBlockByNumber, range(document.blockCount())):
            cursor, spacing = QTextCursor(block), block.blockFormat()
            if spacing.headingLevel():
                target = QTextCharFormat()
                target.setAnchor(True)
                target.setAnchorNames([anchor(block.text())])
                cursor.movePosition(cursor.MoveOperation.EndOfBlock, cursor.MoveMode.KeepAnchor)
                cursor.mergeCharFormat(target)
            if not cursor.currentTable():
                spacing.setTopMargin(18 if spacing.headingLevel() > 1 else 4)
                spacing.setBottomMargin(8)
                cursor.setBlockFormat(spacing)
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                style = table.format()
                style.setBorderCollapse(True)
                style.setCellPadding(4)
                style.setTopMargin(8)
                table.setFormat(style)

    def _follow(self, link: QUrl) -> None:
        if link.fileName() in PAGES:
            self.contents.setCurrentRow(PAGES.index(link.fileName()))
        self.page.scrollToAnchor(link.fragment())
