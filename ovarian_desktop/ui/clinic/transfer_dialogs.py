"""Cases coming from a file, and going to one."""

from collections.abc import Sequence
from datetime import date
from functools import partial
from typing import Any, cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QDialog, QListWidget, QListWidgetItem, QWidget

from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.progress import Progress
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.ui.account.login import Login
from ovarian_desktop.ui.widgets.forms import FormDialog
from ovarian_desktop.ui.widgets.inputs import where_to_save
from ovarian_desktop.ui.widgets.messages import tell
from ovarian_desktop.ui.widgets.panels import ProgressRow, column, row
from ovarian_desktop.ui.widgets.table import TableView
from ovarian_desktop.ui.widgets.text import NoticeLabel, button, label
from ovarian_desktop.ui.widgets.worker import Worker

_MOST_SHOWN, _GAP = 6, 2


def export_to_file(window: QWidget, clinic: Clinic) -> None:
    name, kinds = f"cases-{date.today()}.xlsx", "Workbook (*.xlsx);;CSV file (*.csv)"
    if not (path := where_to_save(window, "Export the cases", name, kinds)):
        return

    from ovarian_desktop.reports.case_export import export_cases, own_columns

    own, keep = _ColumnList("Own columns to include"), set[str]()
    own.offer(own_columns(clinic), keep)
    names = QCheckBox()
    names.toggled.connect(own.setDisabled)

    def work(answers: list[Any], progress: Progress) -> int:
        return export_cases(
            clinic, path, names=answers[0], keep=keep, for_excel=True, progress=progress
        )

    dialog = FormDialog(
        window,
        "Export all cases",
        "Unless you include IDs, each patient has a study code. To see whose it is, search for it "
        f"in the Cases tab. {path.name} is not encrypted, and still holds ages and exam dates, so "
        "keep it safe.",
        {"Include IDs, names, dates of birth, free text and all own columns": names},
        "Export",
        work,
        lambda rows: tell(window, f"Lesions written to {path}: {rows:,}."),
    )
    cast(QBoxLayout, dialog.form.layout()).insertWidget(1, own)
    dialog.setTabOrder(names, own.list)


class _ColumnList(QWidget):
    """Columns to tick, none at first. It is hidden while there are none."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.list = QListWidget()
        self.list.setAccessibleName(title)
        self.list.setSpacing(_GAP)
        self.list.itemChanged.connect(self._ticked)
        self.setLayout(column(label(title, wrap=True), self.list, spacing=4))

    def offer(self, names: Sequence[str], ticked: set[str]) -> None:
        """`ticked` is kept up to date, for work on another thread to read."""
        self._names = ticked
        self.list.clear()
        for name in names:
            item = QListWidgetItem(name)
            item.setCheckState(Qt.CheckState.Unchecked)
            self.list.addItem(item)
        pitch = self.list.sizeHintForRow(0) + 2 * _GAP
        self.list.setFixedHeight(min(len(names), _MOST_SHOWN) * pitch + 3 * _GAP)
        self.setHidden(not names)

    def _ticked(self, item: QListWidgetItem) -> None:
        self._names.discard(item.text())
        if item.checkState() is Qt.CheckState.Checked:
            self._names.add(item.text())


class ImportDialog(QDialog):
    """The preview of a file, and then what became of each row."""

    def __init__(self, login: Login, settings: Settings, clinic: Clinic) -> None:
        from ovarian_desktop.ui.admin.import_preview import ImportPreview

        super().__init__(login.window)
        self._settings, self._clinic = settings, clinic
        self.setWindowTitle("Import cases")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.worker, self._finder = Worker(self), Worker(self)
        self.preview = ImportPreview()
        self.identifiers = _ColumnList("These look like identifiers. Only those ticked are kept.")
        self.outcome = NoticeLabel()
        self.left_out = TableView("Rows left out", ("Row", "Why it was left out"))
        self.go = button("Import", self._import, "primary")
        buttons = row(ProgressRow(self.worker), None, button("Close", self.reject), self.go)
        parts = (self.preview, self.left_out, self.identifiers, self.outcome, buttons)
        layout = column(*parts, margin=12)
        layout.setStretch(0, 3)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.preview.changed.connect(self._file_changed)
        self.worker.busy_changed.connect(self.preview.setDisabled)
        self.worker.busy_changed.connect(self.go.setDisabled)
        self.worker.cancelled.connect(self._stopped)
        self.finished.connect(login.cases_changed)
        self._file_changed()
        self.resize(login.window.size() * 0.9)
        self.open()

    def reject(self) -> None:
        if self.worker.busy:
            self.worker.cancel()
        else:
            super().reject()

    def _file_changed(self) -> None:
        from ovarian_desktop.reports.case_files import identifiers

        table, self._keep = self.preview.imported, set[str]()
        offer = partial(self.identifiers.offer, ticked=self._keep)
        offer([])
        self._finder.start(lambda _: identifiers(table.findings) if table else [], offer)
        self.go.setEnabled(table is not None)
        self.outcome.say("")
        self.left_out.hide()

    def _import(self) -> None:
        clinic, table, settings = self._clinic, self.preview.imported, self._settings
        keep = set(self._keep)
        assert table is not None

        def work(progress: Progress) -> tuple[str, list[str], dict[int, str]]:
            from ovarian_desktop.reports.case_files import gaps, import_cases

            tally = import_cases(clinic, table.findings, table.rows, settings, progress, keep)
            return str(tally), list(gaps(table.findings, settings)), tally.left_out

        self.worker.start(
            work, lambda done: self._show(*done), lambda why: self.outcome.say(str(why), "danger")
        )

    def _show(self, tally: str, to_do: list[str], left_out: dict[int, str]) -> None:
        self.left_out.show_rows([(str(number), why) for number, why in left_out.items()])
        self.left_out.setVisible(bool(left_out))
        if left_out:
            to_do.insert(0, "Correct those rows and import the file again.")
        self.outcome.say(" ".join((tally, *to_do)), "caution" if to_do else "good")

    def _stopped(self) -> None:
        self.outcome.say(
            "Stopped. The cases so far are kept: import again for the rest.", "caution"
        )
