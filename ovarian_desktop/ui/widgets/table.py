"""A read-only table of text, which stays quick at any number of rows."""

from collections.abc import Sequence
from typing import Self

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QTableView

from ovarian_desktop.ui.theme import Tone, colours
from ovarian_desktop.ui.widgets.text import tooltip

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_TEXT, _TOOLTIP = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole
_SWATCH, _INK = Qt.ItemDataRole.DecorationRole, Qt.ItemDataRole.ForegroundRole
_ROLES = {_TEXT, _TOOLTIP, _SWATCH, _INK}


class Toned(str):
    """A cell in a tone's colour, with a swatch of it that stays while the row is selected."""

    tone: Tone

    def __new__(cls, text: str, tone: Tone) -> Self:
        cell = super().__new__(cls, text)
        cell.tone = tone
        return cell


class _Rows(QAbstractTableModel):
    header: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.header)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | QColor | None:
        if role not in _ROLES:  # Qt asks for seven, for every cell that it measures or paints
            return None
        cell = self.rows[index.row()][index.column()]
        if role == _TEXT:
            return str(cell)
        if role == _TOOLTIP:
            return tooltip(cell)
        if isinstance(cell, Toned):
            plain = colours().line if role == _SWATCH else colours().text
            return QColor(plain if cell.tone == "plain" else colours().ink(cell.tone))
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> str | None:
        shown = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return self.header[section] if shown else None


class TableView(QTableView):
    """One row is selected at a time. Qt's `activated` signals Enter or a double click."""

    selected_changed = Signal()

    def __init__(self, name: str, header: Sequence[str] = (), *, widest: int = 420) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self._widest = widest
        self.setIconSize(QSize(10, 10))
        self.setAlternatingRowColors(True)
        self.setAccessibleName(name)
        self._rows = _Rows(self)
        self._rows.header = header
        self.setModel(self._rows)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(26)
        columns = self.horizontalHeader()
        columns.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        columns.setStretchLastSection(True)
        columns.setHighlightSections(False)
        columns.setResizeContentsPrecision(50)
        self.selectionModel().selectionChanged.connect(self.selected_changed)

    @property
    def rows(self) -> Sequence[Sequence[str]]:
        return self._rows.rows

    @property
    def selected(self) -> int | None:
        return next((index.row() for index in self.selectionModel().selectedRows()), None)

    def show_rows(self, rows: Sequence[Sequence[str]], header: Sequence[str] | None = None) -> None:
        self._rows.beginResetModel()
        self._rows.rows = rows
        self._rows.header = self._rows.header if header is None else header
        self._rows.endResetModel()
        for column in range(len(self._rows.header) - 1):
            self.resizeColumnToContents(column)
            self.setColumnWidth(column, min(self.columnWidth(column) + 14, self._widest))
        self.selected_changed.emit()
