"""One saved case: its versions as they were issued, her other scans, and what can be added."""

from PySide6.QtWidgets import QComboBox, QHeaderView, QSizePolicy, QStackedWidget, QTabWidget

from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.values import Histology, Listed, Version
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.ui.account.login import Login
from ovarian_desktop.ui.clinic import case_dialogs, wording
from ovarian_desktop.ui.clinic.saving import Saving
from ovarian_desktop.ui.widgets.panels import Card, row
from ovarian_desktop.ui.widgets.table import TableView
from ovarian_desktop.ui.widgets.text import NoticeLabel, button, label
from ovarian_desktop.ui.wording import moment, sentences


class CasePanel(QStackedWidget):
    def __init__(self, login: Login, clinic: Clinic, saving: Saving) -> None:
        super().__init__()
        self._login, self._clinic, self._saving = login, clinic, saving
        self._open_exam = saving.open_exam
        self.listed: Listed | None = None
        self._versions: list[Version] = []
        self._histology: dict[int, Histology] = {}
        self._scans: list[Listed] = []
        self.title = label(role="title")
        self.about = label(role="muted")
        self.open = button("&Open", self.open_case, "primary")
        self.add_ca125 = button("&Add CA 125…", self._add_ca125)
        self.add_histology = button("Histolo&gy…", self._add_histology)
        self.erase = button("Erase patient…", self._erase, "quiet")
        self.version = QComboBox()
        self.version.setAccessibleName("Version")
        self.top_line = NoticeLabel()
        self.results = TableView("Results as issued")
        self.findings = TableView("Findings", ("Question", "Answer", "Change"))
        self.scans = TableView("Her scans", ("Exam date", "Lesions (mm)", "CA 125", "Top line"))
        self.views = QTabWidget()
        self.views.setAccessibleName("The case")
        for table in (self.results, self.findings, self.scans):
            self.views.addTab(table, table.accessibleName())
        self.provenance = label(role="muted", wrap=True)
        self.nothing = label(role="muted", wrap=True)
        buttons = row(self.open, self.add_ca125, self.add_histology, None, self.erase)
        parts = (self.version, self.top_line, self.views, self.provenance)
        self.addWidget(Card(self.nothing, None))
        self.addWidget(Card(self.title, self.about, buttons, *parts, spacing=6))
        self.views.setMinimumHeight(280)
        for each in (self.title, self.version):  # a long name must not widen the panel
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.version.currentIndexChanged.connect(self._show_version)
        self.scans.activated.connect(lambda index: self.show_case(self._scans[index.row()]))
        self.show_case(None)

    def show_case(self, listed: Listed | None) -> None:
        self.listed = None
        self.nothing.setText("The case that you choose in the list is shown here.")
        try:
            if listed:
                self._read(listed)
        except Refusal as refusal:
            self.nothing.setText(str(refusal))
        self.setCurrentIndex(1 if self.listed else 0)

    def open_case(self) -> None:
        """The latest version, on the exam screen, where its results are worked out afresh."""
        if self.listed and self._saving.may_discard():
            self._open_exam.open(self._clinic.cases.versions(self.listed.case)[0])
            self._open_exam.opened.emit()

    def _read(self, listed: Listed) -> None:
        clinic = self._clinic
        self._versions = clinic.cases.versions(listed.case)
        self._histology = clinic.outcomes.of_case(listed.case)
        self._scans = clinic.search.scans_of(listed.patient_id) or [listed]
        self.scans.show_rows([_scan(clinic.cases.versions(each.case)[0]) for each in self._scans])
        self.views.setTabText(self.views.indexOf(self.scans), f"Her scans ({len(self._scans)})")
        self.title.setText("  ".join(filter(None, (listed.patient_id, listed.patient_name))))
        mark = "simulated patient" if listed.simulated else ""
        about = (f"Case {listed.case}", listed.exam_date, mark)
        self.about.setText("  ·  ".join(filter(None, about)))
        latest = self._versions[0].exam
        has_lesion = any(lesion.has_lesion for lesion in latest.findings())
        self.add_ca125.setEnabled("ca125" not in latest.findings()[0].values)
        self.add_histology.setEnabled(has_lesion)
        self.version.clear()
        self.version.addItems(list(map(_heading, self._versions)))
        self.listed = listed

    def _show_version(self, position: int) -> None:
        if position < 0:
            return
        version, *earlier = self._versions[position:]
        first = version.issued.lesions[0]
        more = (first.get(name) for name in ("exam_next_step", "exam_basis", "exam_notes"))
        line = sentences("Superseded" if position else "", version.issued.top_line, *more)
        self.top_line.say(line, "caution" if position else "info")
        rows = wording.result_rows(version, self._histology)
        self.results.show_rows(list(rows), ("", *wording.lesion_names(version.exam)))
        for lesion in range(len(version.exam.lesions)):  # none may be pushed out of sight
            self.results.horizontalHeader().setSectionResizeMode(
                1 + lesion, QHeaderView.ResizeMode.Stretch
            )
        before = earlier[0].exam if earlier else None
        self.findings.show_rows(list(wording.finding_rows(version.exam, before)))
        self.provenance.setText("\n".join((*version.issued.models, f"Program {version.program}")))

    def _add_ca125(self) -> None:
        case_dialogs.late_ca125(self._login, self._open_exam, self._clinic, self._versions[0])

    def _add_histology(self) -> None:
        case_dialogs.enter_histology(self._login, self._clinic, self._versions[0], self._histology)

    def _erase(self) -> None:
        login, version = self._login, self._versions[0]
        login.with_administrator(
            lambda clinic: case_dialogs.erase_patient(login, self._open_exam, clinic, version)
        )


def _heading(version: Version) -> str:
    text = f"Version {version.of.number}, {moment(version.saved_at)}, {version.saved_by}"
    return f"{text}: {version.reason}" if version.reason else text


def _scan(version: Version) -> tuple[str, ...]:
    lesions = [lesion.values for lesion in version.exam.findings()]
    sizes = (
        f"{each.get('side', '')} {each['lesion_mm']:g}".strip()
        for each in lesions
        if "lesion_mm" in each
    )
    day, ca125 = str(lesions[0].get("exam_date", "")), version.exam.patient.get("ca125", "")
    return day, ", ".join(sizes), ca125, version.issued.top_line
