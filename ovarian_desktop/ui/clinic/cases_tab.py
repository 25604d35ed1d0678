"""The Cases tab: search and worklists on the left, the chosen case on the right."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QTabBar, QWidget

from ovarian_desktop.progress import Progress
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.values import PAGE, Listed, Waiting
from ovarian_desktop.ui.account.login import Login
from ovarian_desktop.ui.clinic.case_panel import CasePanel
from ovarian_desktop.ui.clinic.saving import Saving
from ovarian_desktop.ui.clinic.transfer_dialogs import ImportDialog, export_to_file
from ovarian_desktop.ui.widgets.inputs import choice, line
from ovarian_desktop.ui.widgets.panels import column, row, scrolling
from ovarian_desktop.ui.widgets.table import TableView
from ovarian_desktop.ui.widgets.text import NoticeLabel, button
from ovarian_desktop.ui.widgets.worker import Worker

_HEADER = ("Exam date", "Patient ID", "Name", "Top line", "Histology", "Awaiting")
_TO_THE_LIST = (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter)
_LISTS = {
    None: "All cases",
    Waiting.CA125: "Awaiting CA 125",
    Waiting.HISTOLOGY: "Awaiting histology",
}


class CasesTab(QWidget):
    def __init__(self, login: Login, clinic: Clinic, saving: Saving) -> None:
        super().__init__()
        self._clinic = clinic
        self.cases: list[Listed] = []
        self._more = False
        self.worker, self._models_worker = Worker(self), Worker(self)
        self.search = line(hint="Search by patient ID, name, date or #case")
        self.search.setClearButtonEnabled(True)
        self.search.setAccessibleName("Search")
        self.worklist = choice(_LISTS)
        self.worklist.setAccessibleName("Worklist")
        self.model = choice({"": "Any model"})
        self.model.setAccessibleName("Model used")
        self.model.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.model.setMinimumContentsLength(20)
        self.table = TableView("Cases", _HEADER)
        self.advice = NoticeLabel()
        self.panel = CasePanel(login, clinic, saving)
        importing = button(
            "Import…",
            lambda: login.with_administrator(
                partial(ImportDialog, login, saving.open_exam.session.settings)
            ),
        )
        exporting = button(
            "Export…", lambda: login.with_administrator(partial(export_to_file, login.window))
        )
        filters = row(self.search, self.worklist, self.model, importing, exporting)
        beside = scrolling(self.panel, "The chosen case")
        beside.setMinimumWidth(440)
        list_and_case = row(self.table, beside)
        list_and_case.setStretch(0, 3)
        list_and_case.setStretch(1, 2)
        self.setLayout(column(filters, self.advice, list_and_case))

        self.search.textChanged.connect(self._find)
        self.search.installEventFilter(self)
        self.worklist.currentIndexChanged.connect(self._find)
        self.model.activated.connect(self._find)
        self.table.selected_changed.connect(self._show_selected)
        self.table.activated.connect(self.panel.open_case)
        self.table.verticalScrollBar().valueChanged.connect(self._scrolled)
        login.cases_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not event.spontaneous() and not isinstance(self.window().focusWidget(), QTabBar):
            self.search.setFocus()
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Down or Enter goes from the search to its results."""
        key = event.key() if isinstance(event, QKeyEvent) else None
        if event.type() == QEvent.Type.KeyPress and key in _TO_THE_LIST:
            self.table.setFocus()
            return True
        return False

    def search_for(self, text: str) -> None:
        for box in (self.model, self.worklist):
            box.setCurrentIndex(0)
        self.search.setText(text)
        self._find()

    def _refresh(self) -> None:
        if self.isVisible():
            self._models_worker.start(
                lambda _: self._clinic.search.models_used(), self._offer_models, self._refused
            )
            self._load([])

    def _offer_models(self, counts: dict[str, int]) -> None:
        chosen = self.model.currentData()
        while self.model.count() > 1:
            self.model.removeItem(1)
        for model, count in counts.items():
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
        waiting = self.worklist.currentData()

        def work(progress: Progress) -> list[Listed]:
            after = so_far[-1] if so_far else None
            return clinic.search.find(text, waiting=waiting, model=model, after=after)

        def found(page: list[Listed]) -> None:
            self._list(so_far, page, self.panel.listed if keep_choice else None)

        self.worker.start(work, found, self._refused)

    def _refused(self, refusal: Exception) -> None:
        self.advice.say(str(refusal), "danger")

    def _list(self, so_far: list[Listed], page: list[Listed], chosen: Listed | None) -> None:
        position = self.table.verticalScrollBar().value()
        self.cases, self._more = so_far + page, len(page) >= PAGE
        self.table.show_rows(list(map(_row, self.cases)))
        if self.cases:
            same = (n for n, each in enumerate(self.cases) if chosen and each.case == chosen.case)
            self.table.selectRow(next(same, 0))
        if so_far:
            self.table.verticalScrollBar().setValue(position)
        self.advice.say("" if self.cases else self._why_empty())

    def _why_empty(self) -> str:
        if self.search.text() or self.model.currentData():
            return "No case matches. Try fewer words, or any model."
        if self.worklist.currentData():
            return "No case is waiting for this."
        return "No case has been saved yet. Save an exam with Ctrl+S, or import a file."

    def _show_selected(self) -> None:
        position = self.table.selected
        self.panel.show_case(None if position is None else self.cases[position])


def _row(case: Listed) -> tuple[str, ...]:
    awaited = {"CA 125": case.awaits_ca125, "histology": case.awaits_histology}
    return (
        case.exam_date,
        case.patient_id,
        f"{case.patient_name} (simulated)".strip() if case.simulated else case.patient_name,
        case.top_line,
        ", ".join(code.replace("-", " ") for code in case.outcomes.split()),
        ", ".join(what for what, waits in awaited.items() if waits),
    )
