"""The administrator's page for the hospital's servers, with a test that runs real queries."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QWidget

from ovarian_desktop.exchange.dicom.servers import (
    CHARACTER_SETS,
    OWN_TITLE,
    TIMEOUT_SECONDS,
    Server,
    Servers,
    Tls,
)
from ovarian_desktop.progress import Progress
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.ui.widgets.inputs import choice, line
from ovarian_desktop.ui.widgets.panels import ProgressRow, column, row, scrolling
from ovarian_desktop.ui.widgets.text import NoticeLabel, button, label, note
from ovarian_desktop.ui.widgets.worker import Worker


class ServersDialog(QDialog):
    def __init__(self, window: QWidget, clinic: Clinic, then: Callable[[], object]) -> None:
        super().__init__(window)
        self._clinic, self._then = clinic, then
        self.setWindowTitle("Worklist and PACS")
        saved = clinic.pacs.servers()
        entered = list(filter(None, (saved.worklist, saved.pacs)))
        first = entered[0] if entered else None
        files = next((each.tls for each in entered if each.tls), Tls())
        self.worklist, self.pacs = (
            line(str(each or ""), "TITLE@HOST:PORT") for each in (saved.worklist, saved.pacs)
        )
        self.worklist_tls, self.pacs_tls = QCheckBox("TLS"), QCheckBox("TLS")
        self.worklist_tls.setChecked(bool(saved.worklist and saved.worklist.tls))
        self.pacs_tls.setChecked(bool(saved.pacs and saved.pacs.tls))
        self.send_reports = QCheckBox("Signed reports may be sent to it")
        self.send_reports.setChecked(saved.send_reports)
        self.station = line(saved.station, "empty for every scanner")
        self.own_title = line(first.own_title if first else OWN_TITLE)
        self.character_set = choice(
            {"": "UTF-8, or else Western European"} | CHARACTER_SETS, first and first.character_set
        )
        seconds = {n: f"{n} seconds of silence" for n in (5, TIMEOUT_SECONDS, 30, 60, 120)}
        self.timeout = choice(seconds, int(first.timeout) if first else TIMEOUT_SECONDS)
        self.authority = line(files.authority, "a PEM file; empty for those that the system trusts")
        self.certificate = line(files.certificate, "a PEM file with its key, if a server asks")
        grid = QFormLayout()
        for text, control, *beside in (
            ("Worklist server", self.worklist, self.worklist_tls),
            ("Scanner's AE title", self.station),
            ("PACS", self.pacs, self.pacs_tls),
            ("", self.send_reports),
            ("This workstation's AE title", self.own_title),
            ("If a server names no character set", self.character_set),
            ("Give up after", self.timeout),
            ("TLS: who signed their certificates", self.authority),
            ("TLS: this workstation's certificate", self.certificate),
        ):
            control.setAccessibleName(text or self.send_reports.text())
            for each in beside:
                each.setAccessibleName(f"{text}: TLS")
            grid.addRow(label(text), row(control, *beside))
        self.worker = Worker(self)
        self.results = [NoticeLabel() for _ in range(3)]
        self.test, self.save = button("&Test", self._test), button("&Save", self._save, "primary")
        intro = note(
            "The program connects to these servers only, and accepts no connection. Leave one "
            "empty to switch it off. Without TLS, names and images cross the network unencrypted."
        )
        page = QWidget()
        page.setLayout(column(intro, grid, *self.results, None))
        buttons = row(self.test, None, button("Cancel", self.reject), self.save)
        title, area = label("Worklist and PACS", "title"), scrolling(page, "Servers")
        self.setLayout(column(title, area, ProgressRow(self.worker), buttons, margin=14))
        self.resize(720, 560)
        self.worklist.setFocus()
        self.finished.connect(self.worker.abandon)

    def _servers(self) -> Servers:
        files = Tls(*(each.text().strip(' "') for each in (self.authority, self.certificate)))
        others = self.character_set.currentData(), self.timeout.currentData()
        worklist, pacs = (
            Server.at(text, self.own_title.text(), files if tls.isChecked() else None, *others)
            if (text := address.text().strip())
            else None
            for address, tls in ((self.worklist, self.worklist_tls), (self.pacs, self.pacs_tls))
        )
        sending = self.send_reports.isChecked() and pacs is not None
        return Servers(worklist, pacs, self.station.text().strip(), sending)

    def _test(self) -> None:
        def work(progress: Progress) -> list[tuple[bool, str]]:
            from ovarian_desktop.reports.server_test import tried

            return tried(servers, progress) or [(False, "No server is entered.")]

        self._say([])
        try:
            servers = self._servers()
        except Refusal as refusal:
            self._say([(False, str(refusal))])
        else:
            self.worker.start(work, self._say)

    def _save(self) -> None:
        try:
            self._clinic.pacs.set_servers(self._servers())
        except Refusal as refusal:
            self._say([(False, str(refusal))])
        else:
            self.accept()
            self._then()

    def _say(self, results: list[tuple[bool, str]]) -> None:
        for notice in self.results:
            notice.say("")
        for notice, (works, sentence) in zip(self.results, results, strict=False):
            notice.say(f"{'✓' if works else '✗'} {sentence}", "good" if works else "danger")
