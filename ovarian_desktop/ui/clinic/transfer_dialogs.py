"""Cases coming from a file, and going to one."""

from datetime import date
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from ovarian_desktop.progress import Progress
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.settings import Settings
from ovarian_desktop.ui.account.login import Login
from ovarian_desktop.ui.widgets.forms import FormDialog
from ovarian_desktop.ui.widgets.inputs import where_to_save
from ovarian_desktop.ui.widgets.messages import tell
from ovarian_desktop.ui.widgets.panels import ProgressRow, column, row
from ovarian_desktop.ui.widgets.table import TableView
from ovarian_desktop.ui.widgets.text import NoticeLabel, button
from ovarian_desktop.ui.widgets.worker import Worker


def export_to_file(window: QWidget, clinic: Clinic) -> None:
    name, kinds = f"cases-{date.today()}.xlsx", "Workbook (*.xlsx);;CSV file (*.csv)"
    if not (path := where_to_save(window, "Export the cases", name, kinds)):
        return

    def work(answers: list[Any], progress: Progress) -> int:
        from ovarian_desktop.reports.case_files import export_cases

        return export_cases(clinic, path, names=answers[0], for_excel=True, progress=progress)

    FormDialog(
        window,
        "Export all cases",
        f"{path.name} will not be encrypted. It holds patient IDs and exam dates even without the "
        "names, so keep it as you would any patient record.",
        {"Include the names of patients and staff, and the diagnoses' text": QCheckBox()},
        "Export",
        work,
        lambda rows: tell(window, f"Lesions written to {path}: {rows:,}."),
    )


class ImportDialog(QDialog):
    """The preview of a file, and then what became of each row."""

    def __init__(self, login: Login, settings: Settings, clinic: Clinic) -> None:
        from ovarian_desktop.ui.admin.import_preview import ImportPreview

        super().__init__(login.window)
        self._settings, self._clinic = settings, clinic
        self.setWindowTitle("Import cases")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.worker = Worker(self)
        self.preview = ImportPreview()
        self.outcome = NoticeLabel()
        self.left_out = TableView("Rows left out", ("Row", "Why it was left out"))
        self.go = button("Import", self._import, "primary")
        buttons = row(ProgressRow(self.worker), None, button("Close", self.reject), self.go)
        layout = column(self.preview, self.left_out, self.outcome, buttons, margin=12)
        layout.setStretch(0, 3)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.preview.changed.connect(self._file_changed)
        self.worker.busy_changed.connect(self.preview.setDisabled)
        self.worker.busy_changed.connect(self.go.setDisabled)
        self.worker.cancelled.connect(self._stopped)
        self.finished.connect(login.cases_changed)
        self.finished.connect(login.backup.start)
        self._file_changed()
        self.resize(login.window.size() * 0.9)
        self.open()

    def reject(self) -> None:
        if self.worker.busy:
            self.worker.cancel()
        else:
            super().reject()

    def _file_changed(self) -> None:
        self.go.setEnabled(self.preview.imported is not None)
        self.outcome.say("")
        self.left_out.hide()

    def _import(self) -> None:
        clinic, table, settings = self._clinic, self.preview.imported, self._settings
        assert table is not None

        def work(progress: Progress) -> tuple[str, list[str], dict[int, str]]:
            from ovarian_desktop.reports.case_files import gaps, import_cases

            tally = import_cases(clinic, table.findings, table.rows, settings, progress)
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
