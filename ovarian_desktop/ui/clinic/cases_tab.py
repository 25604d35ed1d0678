"""The Cases tab: search and worklists on the left, the chosen case on the right."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QComboBox, QTabBar, QWidget

from ovarian_desktop.progress import Progress
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.values import PAGE, Event, Listed, Waiting
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.ui.account.login import Login
from ovarian_desktop.ui.clinic.case_commands import CaseCommands
from ovarian_desktop.ui.clinic.case_panel import CasePanel
from ovarian_desktop.ui.clinic.saving import Saving
from ovarian_desktop.ui.clinic.transfer_dialogs import ImportDialog, export_to_file
from ovarian_desktop.ui.clinic.worklists import HEADER, WORKLISTS, list_row, printout
from ovarian_desktop.ui.report.pages import Printout
from ovarian_desktop.ui.report.print_dialog import PrintDialog
from ovarian_desktop.ui.widgets.inputs import choice, line
from ovarian_desktop.ui.widgets.messages import present
from ovarian_desktop.ui.widgets.panels import column, row, scrolling
from ovarian_desktop.ui.widgets.table import TableView
from ovarian_desktop.ui.widgets.text import NoticeLabel, button
from ovarian_desktop.ui.widgets.worker import Worker

_TO_THE_LIST = (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter)
_MOST_PRINTED = 1000
_COMMAND = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier


class CasesTab(QWidget):
    def __init__(
        self,
        login: Login,
        clinic: Clinic,
        saving: Saving,
        report: Callable[[], object],
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self._clinic = clinic
        self.cases: list[Listed] = []
        self._more = False
        self.worker, self._counter, self._printer = Worker(self), Worker(self), Worker(self)
        self.search = line(hint="Search by patient ID, name, date, study code or #case")
        self.search.setClearButtonEnabled(True)
        self.search.setAccessibleName("Search")
        self.worklist = QTabBar(expanding=False)
        self.worklist.setAccessibleName("Worklist")
        self.worklist.setProperty("role", "tight")
        for words in WORKLISTS.values():
            self.worklist.setTabToolTip(self.worklist.addTab(words.tab), words.title)
        self.model = choice({"": "Any model"})
        self.model.setAccessibleName("Model used")
        self.model.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.model.setMinimumContentsLength(20)
        self.print = button("&Print the list…", self._print)
        self.table = TableView("Cases", HEADER, widest=200)
        self.advice = NoticeLabel()
        session = saving.open_exam.session
        importing = button(
            "Import…",
            lambda: login.with_administrator(partial(ImportDialog, login, session.settings)),
        )
        exporting = button(
            "Export…", lambda: login.with_administrator(partial(export_to_file, login.window))
        )
        beside = scrolling(place := QWidget(), "The chosen case")
        beside.setMinimumWidth(440)
        lists = column(self.worklist, self.advice, self.table, spacing=4)
        list_and_case = row(lists, beside)
        list_and_case.setStretch(0, 13)
        list_and_case.setStretch(1, 7)
        self.setLayout(
            column(row(self.search, self.model, self.print, importing, exporting), list_and_case)
        )
        # Last, and in its place, since Qt styles it again each time that it gains a parent.
        self.panel = CasePanel(clinic, CaseCommands(login, clinic, saving, report), place)
        place.setLayout(column(self.panel))

        self.search.textChanged.connect(self._find)
        self.worklist.currentChanged.connect(self._find)
        self.model.activated.connect(self._find)
        for each in (self.search, self.table):
            each.installEventFilter(self)
        self.setTabOrder(self.search, self.worklist)
        self.setTabOrder(self.worklist, self.table)
        self.table.selected_changed.connect(self._show_selected)
        self.table.activated.connect(self.panel.commands.open_case)
        self.table.verticalScrollBar().valueChanged.connect(self._scrolled)
        login.cases_changed.connect(self._refresh)

    @property
    def waiting(self) -> Waiting | None:
        return list(WORKLISTS)[self.worklist.currentIndex()]

    def search_for(self, text: str) -> None:
        self.model.setCurrentIndex(0)
        self.worklist.setCurrentIndex(0)
        self.search.setText(text)
        self._find()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not event.spontaneous():
            self._begin_search()
        self._refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Typing anywhere on the tab starts a search."""
        if not _is_typing(event):
            super().keyPressEvent(event)
        elif not self.search.hasFocus():
            self._begin_search()
            QApplication.sendEvent(self.search, event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if watched is self.table and _is_typing(event):
            self.keyPressEvent(event)
            return True
        if watched is self.search and event.key() in _TO_THE_LIST:
            self.table.setFocus()
            return True
        return False

    def _begin_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _refresh(self) -> None:
        search = self._clinic.search

        def count(progress: Progress) -> tuple[dict[Waiting, int], dict[str, int]]:
            return {each: search.count(each) for each in Waiting}, search.models_used()

        if self.isVisible():
            self._load([])
            self._counter.start(count, lambda counts: self._show_counts(*counts), self._refused)

    def _show_counts(self, waiting: dict[Waiting, int], models: dict[str, int]) -> None:
        for position, (code, words) in enumerate(WORKLISTS.items()):
            count = waiting[code] if code else 0
            self.worklist.setTabText(position, f"{words.tab} ({count:,})" if count else words.tab)
        chosen = self.model.currentData()
        while self.model.count() > 1:
            self.model.removeItem(1)
        for model, count in models.items():
            self.model.addItem(f"{model} ({count:,})", model)
        self.model.setCurrentIndex(max(self.model.findData(chosen), 0))
        self.model.view().setMinimumWidth(self.model.view().sizeHintForColumn(0) + 24)

    def _scrolled(self, position: int) -> None:
        at_the_end = position == self.table.verticalScrollBar().maximum() > 0
        if at_the_end and self._more and not self.worker.busy:
            self._load(self.cases)

    def _find(self) -> None:
        self._load([], keep_choice=False)

    def _load(self, so_far: list[Listed], *, keep_choice: bool = True) -> None:
        clinic, text, model = self._clinic, self.search.text(), self.model.currentData()
        waiting, after = self.waiting, so_far[-1] if so_far else None
        self.worker.start(
            lambda _: clinic.search.find(text, waiting=waiting, model=model, after=after),
            lambda page: self._list(so_far, page, self.panel.listed if keep_choice else None),
            self._refused,
        )

    def _refused(self, refusal: Exception) -> None:
        self.advice.say(str(refusal), "danger")

    def _list(self, so_far: list[Listed], page: list[Listed], chosen: Listed | None) -> None:
        position = self.table.verticalScrollBar().value()
        self.cases, self._more = so_far + page, len(page) >= PAGE
        self.table.show_rows(list(map(list_row, self.cases)))
        if self.cases:
            same = (n for n, each in enumerate(self.cases) if chosen and each.case == chosen.case)
            self.table.selectRow(next(same, 0))
        if so_far:
            self.table.verticalScrollBar().setValue(position)
        self.print.setEnabled(self.waiting is not None and bool(self.cases))
        self.advice.say("" if self.cases else self._why_empty())

    def _why_empty(self) -> str:
        if self.search.text() and self.waiting:
            return "No case on this list matches. All has the others."
        if self.search.text() or self.model.currentData():
            return "No case matches. Try fewer words, or any model."
        return WORKLISTS[self.waiting].if_empty

    def _show_selected(self) -> None:
        position = self.table.selected
        self.panel.show_case(None if position is None else self.cases[position])

    def _print(self) -> None:
        clinic, text, model = self._clinic, self.search.text(), self.model.currentData()
        waiting, title = self.waiting, WORKLISTS[self.waiting].title
        if text.strip() or model:
            title += " (those that match a search)"

        def find(progress: Progress) -> Printout:
            found = clinic.search.find(text, waiting=waiting, model=model, paged=False)
            if len(found) > _MOST_PRINTED:
                raise Refusal(
                    f"This list has {len(found):,} cases, and at most {_MOST_PRINTED:,} are "
                    "printed at once. Narrow it with a search, such as the exam's year."
                )
            return printout(title, found)

        def show(found: Printout) -> None:
            dialog = PrintDialog(self.window(), found)
            # Audited as a copy, so that an erasure lists it.
            dialog.sent.connect(lambda: clinic.audit.add("list printed", title, Event.COPY))
            present(dialog, modal=True)

        self._printer.start(find, show)


def _is_typing(event: QKeyEvent) -> bool:
    text = event.text().strip()
    return bool(text) and text.isprintable() and not event.modifiers() & _COMMAND
