"""Sending a signed report to the PACS, and the list of those that it still lacks."""

from functools import partial

from PySide6.QtWidgets import QDialog, QWidget

from ovarian_desktop.progress import Progress
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.values import Version
from ovarian_desktop.reports.exam.to_pacs import destination, send_report
from ovarian_desktop.reports.study_list import whose
from ovarian_desktop.ui.account.login import Login
from ovarian_desktop.ui.clinic.wording import send_state
from ovarian_desktop.ui.report.pages import as_pdf, usual_paper
from ovarian_desktop.ui.widgets.forms import FormDialog
from ovarian_desktop.ui.widgets.messages import showing_refusals
from ovarian_desktop.ui.widgets.panels import column, row
from ovarian_desktop.ui.widgets.table import TableView
from ovarian_desktop.ui.widgets.text import button, label


def confirm_and_send(parent: QWidget, login: Login, clinic: Clinic, version: Version) -> FormDialog:
    """After a failure the dialog stays, with the cause, and its button tries again."""
    server, study = destination(clinic, version)
    before, of = clinic.pacs.send_of(version.of), version.of
    paragraphs = (
        f"{whose(study)}.",
        f"Version {of.number} of case {of.case} goes into her study of {study.date} in "
        f"{server.title}{'' if server.tls else ', without TLS'}. It cannot be taken back.",
        "An earlier version that was sent stays there." if of.number > 1 else "",
        send_state(before) if before and (before.sent_at or before.problem) else "",
    )
    pdf = partial(as_pdf, paper=usual_paper())

    def work(_: object, progress: Progress) -> None:
        send_report(clinic, version, pdf, progress)

    intro = "\n\n".join(filter(None, paragraphs))
    dialog = FormDialog(parent, "Send the report to the PACS", intro, {}, "Send", work, lambda _: 0)
    dialog.finished.connect(login.cases_changed)
    return dialog


class UnsentDialog(QDialog):
    def __init__(self, login: Login, clinic: Clinic) -> None:
        super().__init__(login.window)
        self._login, self._clinic = login, clinic
        self.setWindowTitle("Reports that are not sent")
        self.table = TableView("Unsent reports", ("Case", "Patient ID", "Name", "State"))
        self.send = button("&Send…", self._send, "primary")
        heading = label("Signed reports that the PACS does not have", "title")
        buttons = row(None, button("Close", self.reject), self.send)
        self.setLayout(column(heading, self.table, buttons, margin=12))
        self.resize(900, 380)
        self.table.activated.connect(self._send)
        login.cases_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        with showing_refusals(self):
            self._unsent = self._clinic.pacs.unsent()
            self.table.show_rows(
                [
                    (str(s.of.case), s.patient_id, s.patient_name, send_state(s))
                    for s in self._unsent
                ]
            )
            self.table.selectRow(0)
            if not self._unsent:
                self.accept()

    def _send(self) -> None:
        if (at := self.table.selected) is not None:
            with showing_refusals(self):
                version = self._clinic.cases.version(self._unsent[at].of.case)
                confirm_and_send(self, self._login, self._clinic, version)
