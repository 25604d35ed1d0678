"""Opening a file of cases, seeing how each column is read, and correcting that."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFileDialog, QStackedLayout, QTabWidget, QWidget

from ovarian_desktop.exchange.tables.coding import Coding, Corrections, corrected
from ovarian_desktop.exchange.tables.encoding import ENCODINGS, encoding_name
from ovarian_desktop.exchange.tables.files import SUFFIXES, read_tables, tables_with_cases
from ovarian_desktop.exchange.tables.importing import Imported, import_table, leave_out
from ovarian_desktop.exchange.tables.layout import DataTable
from ovarian_desktop.exchange.tables.mapping import map_columns
from ovarian_desktop.exchange.tables.remembered import recall, remember
from ovarian_desktop.progress import Progress, portion
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.ui.admin.import_column import ColumnEditor
from ovarian_desktop.ui.admin.import_wording import COLUMN_HEADINGS, column_row, counted
from ovarian_desktop.ui.widgets.panels import EmptyState, ProgressRow, column, row
from ovarian_desktop.ui.widgets.table import TableView
from ovarian_desktop.ui.widgets.text import NoticeLabel, button, label, tooltip
from ovarian_desktop.ui.widgets.worker import Worker


@dataclass(frozen=True)
class _Reading:
    """All that the preview shows, worked out in the background."""

    path: Path
    tables: Sequence[DataTable]
    corrections: Corrections
    imported: Imported
    remark: str
    columns: Sequence[Sequence[str]]
    problems: Sequence[Sequence[str]]

    @property
    def waiting(self) -> list[int]:
        """The columns with an open question. Those of own inputs hold nothing up."""
        mapped = enumerate(self.imported.columns)
        return [position for position, each in mapped if each.questions and not each.is_own]


def _open(path: Path, encoding: str | None, progress: Progress) -> _Reading:
    progress(0, f"Opening {path.name}")
    tables = read_tables(path, encoding)
    return _read(path, tables, tables[0], None, portion(progress, 0.4, 1))


def _read(
    path: Path,
    tables: Sequence[DataTable],
    table: DataTable,
    corrections: Corrections | None,
    progress: Progress,
) -> _Reading:
    """Read a table with these corrections and keep them, or else with those that were kept."""
    progress(0, "Matching the columns")
    remark = ""
    try:
        if corrections is not None:
            remember(table, corrections)
        elif corrections := recall(table):
            remark = "Your earlier corrections for these columns apply."
    except Refusal as refusal:
        remark = str(refusal)
    corrections = corrections or {}
    imported = import_table(table, map_columns(table, corrections), (), portion(progress, 0.3, 1))
    imported = leave_out(imported, corrections)
    faults = Counter(problem.column for problem in imported.problems)
    columns = [column_row(each, faults[each.column.header]) for each in imported.columns]
    problems = [(str(each.row), each.column, each.message) for each in imported.problems]
    return _Reading(path, tables, corrections, imported, remark, columns, problems)


class ImportPreview(QWidget):
    changed = Signal()
    """`imported` is another."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._reading: _Reading | None = None
        self._corrections: Corrections = {}
        self.worker = Worker(self)
        self.open_button = button("Open a file…", self._choose_file)
        self._name = label(role="heading")
        self.sheet = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.sheet.setAccessibleName("Sheet")
        self.encoding = QComboBox(maxVisibleItems=20)
        self.encoding.setFixedWidth(215)
        self.encoding.setAccessibleName("Encoding")
        self.encoding.setToolTip(tooltip("The file's encoding. Change it if names look wrong."))
        self.outcome = QComboBox(placeholderText="Choose its column…", maxVisibleItems=20)
        self.outcome.setFixedWidth(200)
        self.outcome.setAccessibleName("Column with the histology")
        self._histology = QWidget()
        self._histology.setLayout(row(label("Outcome in"), self.outcome))
        self.undo = button("Forget my corrections", lambda: self._reread({}), "quiet")
        self.close_button = button("Close the file", self.clear, "quiet")
        self.notice = NoticeLabel()
        self.columns = TableView("Columns of the file", COLUMN_HEADINGS)
        self.problems = TableView("Problems", ("Row", "Column", "Problem"))
        self.skipped = TableView("Rows passed over", ("Row", "Why"))
        self.tabs = QTabWidget(usesScrollButtons=False)
        self.tabs.setAccessibleName("What was read")
        for table in (self.columns, self.problems, self.skipped):
            self.tabs.addTab(table, "")
        self.editor = ColumnEditor()
        self._lay_out()
        self.sheet.activated.connect(self._change_sheet)
        self.encoding.activated.connect(self._change_encoding)
        self.outcome.textActivated.connect(self.read_as_outcome)
        self.columns.selected_changed.connect(self._show_column)
        self.problems.selected_changed.connect(self._go_to_problem)
        self.editor.corrected.connect(self._correct)
        self.worker.cancelled.connect(self.clear)
        self.clear()

    def _lay_out(self) -> None:
        empty = EmptyState(
            "No file is open",
            "Open a CSV, Excel, OpenDocument, SPSS, Stata or SAS file with one row per lesion and "
            "a column for the histology. You will see how each column is read, and can correct it.",
            button("Open a file…", self._choose_file, "primary"),
        )
        loaded = QWidget()
        self._pages = QStackedLayout()
        self._pages.addWidget(empty)
        self._pages.addWidget(loaded)
        file = (self.open_button, self._name, self.sheet, self.encoding, self._histology)
        top = row(*file, None, ProgressRow(self.worker), self.undo, self.close_button)
        self.setLayout(whole := column(top, self.notice, self._pages))
        whole.setStretch(2, 1)
        loaded.setLayout(row(self.tabs, self.editor))  # last, so that Qt styles them only once

    @property
    def path(self) -> Path | None:
        return self._reading.path if self._reading else None

    @property
    def imported(self) -> Imported | None:
        """The file's rows, unless it is being read or a question about it is open."""
        reading = self._reading
        return reading.imported if reading and not (self.worker.busy or reading.waiting) else None

    def open(self, path: Path, encoding: str | None = None) -> None:
        self.clear()
        self.worker.start(partial(_open, path, encoding), self._show, self._refused)

    def clear(self) -> None:
        self.worker.abandon()
        self._reading = None
        self._pages.setCurrentIndex(0)
        for table in (self.columns, self.problems, self.skipped, self.editor.values):
            table.show_rows([])
        self._name.clear()
        self.notice.say("")
        for control in (
            self.open_button,
            self.sheet,
            self.encoding,
            self._histology,
            self.undo,
            self.close_button,
        ):
            control.hide()
        self.changed.emit()

    def read_as_outcome(self, header: str) -> None:
        """Afresh, so that what its values mean is asked again."""
        self._select(header)
        self._correct(header, Coding("outcome"))

    def _select(self, header: str) -> None:
        if header in (headers := [cells[0] for cells in self.columns.rows]):
            self.columns.selectRow(headers.index(header))

    def _choose_file(self) -> None:
        kinds = f"Tables ({' '.join(f'*{suffix}' for suffix in SUFFIXES)});;All files (*)"
        start = str(self.path.parent) if self.path else ""
        if chosen := QFileDialog.getOpenFileName(self, "Open a file of cases", start, kinds)[0]:
            self.open(Path(chosen))

    def _refused(self, refusal: Refusal) -> None:
        self.clear()
        self.notice.say(str(refusal), "danger")

    def _change_sheet(self, position: int) -> None:
        assert self._reading
        self._reread(None, self._reading.tables[position])

    def _change_encoding(self) -> None:
        assert self._reading
        self.open(self._reading.path, self.encoding.currentData())

    def _correct(self, header: str, change: Coding) -> None:
        self._reread(corrected(self._corrections, header, change))

    def _reread(self, corrections: Corrections | None, table: DataTable | None = None) -> None:
        assert self._reading
        path, tables = self._reading.path, self._reading.tables
        # A second correction may come before the first has been read, and must build on it.
        self._corrections = corrections or {}
        self.editor.setEnabled(table is None)
        work = partial(_read, path, tables, table or self._reading.imported.table, corrections)
        self.worker.start(work, self._show, self._refused)
        self.changed.emit()

    def _show(self, reading: _Reading) -> None:
        before, self._reading = self._reading, reading
        self._corrections = reading.corrections
        imported = reading.imported
        same = before is not None and before.imported.table is imported.table
        selected = (self.columns.selected or 0) if same else 0
        answered = before is not None and same and selected in before.waiting
        if reading.waiting and selected not in reading.waiting and (answered or not same):
            selected = reading.waiting[0]
        self._show_file(reading)
        self.columns.show_rows(reading.columns)
        self.problems.show_rows(reading.problems)
        self.skipped.show_rows(
            [(str(number), why) for number, why in sorted(imported.skipped.items())]
        )
        for position, name in enumerate(("Columns", "Problems", "Rows passed over")):
            count = len((self.columns, self.problems, self.skipped)[position].rows)
            self.tabs.setTabText(position, f"{name} ({count:,})")
            self.tabs.setTabEnabled(position, count > 0)
        self._pages.setCurrentIndex(1)
        self.editor.setEnabled(True)
        self.columns.selectRow(selected)
        if answered:  # Not the next answer, which a second press would then give unread.
            self.columns.setFocus()
        self.changed.emit()

    def _show_file(self, reading: _Reading) -> None:
        imported = reading.imported
        self._name.setText(reading.path.name)
        self.sheet.clear()
        self.sheet.addItems([f"Sheet: {table.name}" for table in reading.tables])
        self.sheet.setCurrentIndex(
            [each.name for each in reading.tables].index(imported.table.name)
        )
        self.sheet.setVisible(len(reading.tables) > 1)
        self._show_encoding(imported.table.encoding)
        self.undo.setVisible(bool(reading.corrections))
        # Of fifty columns, the outcome is one of the few with a handful of values.
        likeliest = sorted(imported.table.columns, key=lambda each: len(each.counts) > 10)
        self.outcome.clear()
        self.outcome.addItems([each.header for each in likeliest])
        for each in imported.columns:
            if each.coding.target == "outcome":
                self.outcome.setCurrentText(each.column.header)
        for control in (self.open_button, self._histology, self.close_button):
            control.show()
        cautions = []
        if not (imported.table.encoding or "utf").startswith("utf"):
            cautions.append("The file is not in UTF-8. If names look wrong, change its encoding.")
        if reading.waiting:
            cautions.append(f"Questions are open in {counted(len(reading.waiting), 'column')}.")
        if self.outcome.currentIndex() < 0:
            cautions.append("Choose the outcome's column (the histology), above.")
        if len(tables_with_cases(reading.tables)) > 1:
            cautions.append("Other sheets hold cases too, and only this one is read.")
        # Until they are answered, the questions make every row a problem.
        summary = "" if reading.waiting else imported.summary
        said = " ".join(filter(None, (*cautions, summary, reading.remark)))
        self.notice.say(said, "caution" if cautions or reading.problems else "good")

    def _show_encoding(self, used: str | None) -> None:
        self.encoding.clear()
        if used:
            for encoding in dict.fromkeys((*ENCODINGS, used)):
                self.encoding.addItem(encoding_name(encoding), encoding)
            self.encoding.setCurrentIndex(self.encoding.findData(used))
        self.encoding.setVisible(bool(used))

    def _show_column(self) -> None:
        if self._reading and (position := self.columns.selected) is not None:
            self.editor.show_column(self._reading.imported.columns[position])
            tables = (self.columns, self.problems, self.skipped)
            for first, second in pairwise((self.tabs.tabBar(), *tables, *self.editor.controls)):
                self.setTabOrder(first, second)

    def _go_to_problem(self) -> None:
        if (position := self.problems.selected) is not None:
            self._select(self.problems.rows[position][1])
