"""One saved case: its versions as they were issued, and her other scans."""

from PySide6.QtWidgets import QComboBox, QHeaderView, QStackedWidget, QTabWidget, QWidget

from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.values import Histology, Listed, Version
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.exam.advice_wording import tone_of
from ovarian_desktop.ui.clinic import wording
from ovarian_desktop.ui.clinic.case_commands import CaseCommands
from ovarian_desktop.ui.clinic.worklists import follow_up_sentence
from ovarian_desktop.ui.widgets.panels import Card
from ovarian_desktop.ui.widgets.table import TableView
from ovarian_desktop.ui.widgets.text import NoticeLabel, label, note, say
from ovarian_desktop.ui.wording import moment, sentences


class CasePanel(QStackedWidget):
    def __init__(self, clinic: Clinic, commands: CaseCommands, parent: QWidget) -> None:
        super().__init__(parent)
        self._clinic, self.commands = clinic, commands
        self.listed: Listed | None = None
        self._versions: list[Version] = []
        self._outcomes: dict[int, Histology] = {}
        self._scans: list[Listed] = []
        self.title = label(role="title", wrap=True)
        self.about = label(role="muted")
        self.version = QComboBox()
        self.version.setAccessibleName("Version")
        self.warning = NoticeLabel()
        self.done = NoticeLabel()
        self.top_line = NoticeLabel()
        self.state = label(wrap=True)
        self.results = TableView("Results as issued")
        self.findings = TableView("Findings", ("Question", "Answer", "Change"), widest=220)
        self.scans = TableView("Her scans", ("Exam date", "Lesions (mm)", "CA 125", "Plan"))
        self.views = QTabWidget()
        self.views.setAccessibleName("The case")
        for table in (self.results, self.findings, self.scans):
            self.views.addTab(table, table.accessibleName())
        self.provenance = note()
        self.nothing = label(role="muted", wrap=True)
        issued = (self.done, self.version, self.warning, self.top_line, self.state, self.views)
        self.addWidget(Card(self.nothing, None))
        self.addWidget(Card(self.title, self.about, commands, *issued, self.provenance, spacing=6))
        self.views.setMinimumHeight(200)
        for each in (self.title, self.version, self.state):  # a long word must not widen the panel
            each.setMinimumWidth(1)
        self.version.activated.connect(self._show_version)
        self.scans.activated.connect(lambda index: self.show_case(self._scans[index.row()]))
        self.show_case(None)

    @property
    def in_view(self) -> Version | None:
        return self._versions[self.version.currentIndex()] if self.listed else None

    @property
    def superseded(self) -> bool:
        return self.version.currentIndex() > 0

    def show_case(self, listed: Listed | None) -> None:
        self.listed = None
        self.nothing.setText("The case that you choose in the list is shown here.")
        try:
            if listed:
                self._read(listed)
        except Refusal as refusal:
            self.nothing.setText(str(refusal))
        self.setCurrentIndex(1 if self.listed else 0)

    def _read(self, listed: Listed) -> None:
        clinic = self._clinic
        self._versions = clinic.cases.versions(listed.case)
        self._sends = {each.of: clinic.pacs.send_of(each.of) for each in self._versions}
        self._outcomes = clinic.outcomes.of_case(listed.case)
        self._scans = clinic.search.scans_of(listed.patient_id) or [listed]
        self.scans.show_rows(
            [wording.scan_row(clinic.cases.version(each.case)) for each in self._scans]
        )
        self.views.setTabText(self.views.indexOf(self.scans), f"Her scans ({len(self._scans)})")
        self.title.setText("  ".join(filter(None, (listed.patient_id, listed.patient_name))))
        about = (
            listed.birth_date and f"Born {listed.birth_date}",
            listed.exam_date and f"Exam {listed.exam_date}",
            f"Case {listed.case}",
            "Simulated patient" if listed.simulated else "",
        )
        self.about.setText("  ·  ".join(filter(None, about)))
        self.version.clear()
        self.version.addItems(list(map(wording.version_heading, self._versions)))
        self.listed = listed
        self._show_version()

    def _show_version(self) -> None:
        listed, version, superseded = self.listed, self.in_view, self.superseded
        assert listed and version
        self.done.say("")
        self.commands.offer(listed, self._versions[0], in_view=not superseded)
        withdrawn = listed.withdrawn and f"Withdrawn: {listed.withdrawn}"
        later = f"Superseded by version {len(self._versions)}" if superseded else ""
        self.warning.say(sentences(withdrawn, later), "danger" if withdrawn else "caution")
        tone = "plain" if withdrawn or later else tone_of(version.issued.results["advice"])
        self.top_line.say(wording.issued_advice(version), tone)
        if signature := version.signature:
            signed = f"Signed by {signature.name}, {moment(signature.at)}"
        else:
            signed = "" if listed.signed is None else "Not signed"
        send = self._sends.get(version.of)
        since = (
            wording.send_state(send) if send else "",
            follow_up_sentence(listed),
            *wording.outcome_lines(self._versions[0].exam, self._outcomes),
        )
        say(self.state, "\n".join(filter(None, (sentences(signed), *since))))
        header, *rows = wording.result_rows(version)
        self.results.show_rows(rows, header)
        columns = self.results.horizontalHeader()
        for lesion in range(1, len(header)):  # none may be pushed out of sight
            columns.setSectionResizeMode(lesion, QHeaderView.ResizeMode.Stretch)
        self.findings.show_rows(wording.finding_rows(version))
        self.provenance.setText("; ".join((*version.issued.models, f"Program {version.program}")))
