"""Where the automatic backups go, and saving one by hand."""

from datetime import date
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from ovarian_desktop.locations import BACKUP_SUFFIX
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.folders import default_backup_folder
from ovarian_desktop.ui.account.restore import BACKUP_FILES
from ovarian_desktop.ui.widgets.inputs import where_to_save
from ovarian_desktop.ui.widgets.messages import showing_refusals
from ovarian_desktop.ui.widgets.panels import ProgressRow, column, row
from ovarian_desktop.ui.widgets.table import TableView
from ovarian_desktop.ui.widgets.text import NoticeLabel, button
from ovarian_desktop.ui.widgets.worker import Worker
from ovarian_desktop.ui.wording import moment


class BackupsPage(QWidget):
    def __init__(self, clinic: Clinic) -> None:
        super().__init__()
        self._clinic = clinic
        self.worker = Worker(self)
        self.place = NoticeLabel()
        self.table = TableView("Automatic backups", ("Made", "File"))
        self.save = button("Save a backup…", self._save, "primary")
        self.move_to = button("Choose the automatic backups' folder…", self._move)
        self.outcome = NoticeLabel()
        buttons = row(self.save, self.move_to, None)
        self.setLayout(
            column(self.place, self.table, self.outcome, ProgressRow(self.worker), buttons)
        )
        self.worker.busy_changed.connect(self.save.setDisabled)
        self.worker.busy_changed.connect(self.move_to.setDisabled)
        self._refresh()

    def _refresh(self, *_: object) -> None:
        folder = self._clinic.backups.folder()
        text = f"Automatic backups go to {folder}."
        if folder == default_backup_folder():
            advice = "They would be lost with this disk: choose another drive or a network folder."
            self.place.say(f"{text} {advice}", "caution")
        else:
            self.place.say(text)
        with showing_refusals(self):
            made = self._clinic.backups.automatic()
            self.table.show_rows([(moment(each.made_at), each.path.name) for each in made])

    def _save(self) -> None:
        name = f"clinic-{date.today()}{BACKUP_SUFFIX}"
        if path := where_to_save(self, "Save a backup", name, BACKUP_FILES):
            self.worker.start(
                lambda progress: self._clinic.backups.back_up(path, progress),
                lambda _: self.outcome.say(f"The backup is in {path}.", "good"),
            )

    def _move(self) -> None:
        if chosen := QFileDialog.getExistingDirectory(self, "Folder for automatic backups"):
            self.worker.start(
                lambda progress: self._clinic.backups.move_to(Path(chosen), progress),
                self._refresh,
            )
