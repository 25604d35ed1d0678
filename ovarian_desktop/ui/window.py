"""The one window. It puts the parts together and holds no clinical logic."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QMainWindow, QTabWidget, QWidget

from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.progress import Progress
from ovarian_desktop.record.folders import record_exists
from ovarian_desktop.ui import menus
from ovarian_desktop.ui.account.login import Login
from ovarian_desktop.ui.clinic.gate import Gate
from ovarian_desktop.ui.clinic.locking import Locking
from ovarian_desktop.ui.clinic.menu import ClinicMenu
from ovarian_desktop.ui.clinic.open_exam import OpenExam
from ovarian_desktop.ui.clinic.recall import PatientRecall
from ovarian_desktop.ui.clinic.saving import Saving
from ovarian_desktop.ui.clinic.status import StatusLine
from ovarian_desktop.ui.dicom.commands import DicomCommands
from ovarian_desktop.ui.exam.screen import ExamScreen
from ovarian_desktop.ui.report_commands import ReportCommands
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.widgets.messages import PRODUCT, present, showing_refusals
from ovarian_desktop.ui.widgets.panels import column, row
from ovarian_desktop.ui.widgets.text import button
from ovarian_desktop.ui.widgets.worker import Worker, abandon_work

if TYPE_CHECKING:
    from ovarian_desktop.record.clinic import Clinic
    from ovarian_desktop.ui.clinic.cases_tab import CasesTab

SIZE = QSize(1366, 700)
"""What a screen of 1366×768 leaves beside the title bar and the task bar."""
_LARGEST = QSize(1720, 1040)
_FRAME = QSize(40, 48)
_MENUS_WIDTH = 225


def _load_tabs(progress: Progress) -> None:
    """In the background at a sign-in, so that opening a tab need not wait for its code."""
    from ovarian_desktop.ui.clinic import cases_tab, monitoring_tab  # noqa: F401


class _BuiltWhenShown(QWidget):
    """For a tab whose libraries take a second to load."""

    def __init__(self, build: Callable[[], QWidget]) -> None:
        super().__init__()
        self._build = build

    def showEvent(self, event: QShowEvent) -> None:
        if self.layout() is None:
            self.setLayout(column(self._build()))


class Window(QMainWindow):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setWindowTitle(PRODUCT)
        self.session = session
        self.login = login = Login(self, session)
        self.open_exam = OpenExam(session, login)
        self.saving = saving = Saving(login, self.open_exam)
        self.locking = Locking(login, self.open_exam)
        self.status = StatusLine(login, self.open_exam, saving.sign_in)
        self.exam = ExamScreen(session)
        self.dicom = DicomCommands(login, saving, self.exam)
        self.recall = PatientRecall(login, self.open_exam)
        self.cases = Gate(login, "Saved exams", saving.sign_in, self._cases_tab)
        self.monitoring = Gate(login, "Monitoring", saving.sign_in, self._monitoring_tab)
        self.reports = ReportCommands(login, saving, self.exam, self.cases)

        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Main tabs")
        self.tabs.tabBar().setAccessibleName("Main tabs")
        self.tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tabs.addTab(self.exam, "Exam")
        self.tabs.addTab(self.cases, "Cases")
        self.tabs.addTab(self.monitoring, "Monitoring")
        self.tabs.addTab(_BuiltWhenShown(self._admin_tab), "Admin")
        self.tabs.setCornerWidget(self._exam_buttons())
        self.setCentralWidget(self.tabs)
        self._fill_menu_bar()

        self.exam.results.centre_question.answered.connect(self._answer_centre)
        loader = Worker(self)
        login.changed.connect(lambda: loader.start(_load_tabs, lambda _: None))
        login.changed.connect(self._name_examiner)
        login.cases_changed.connect(self._name_examiner)  # a first signature gives the full name
        self.open_exam.wanted.connect(self.show_exam)
        self.status.scans_wanted.connect(self.show_cases)
        self.resize(SIZE)
        self.exam.form.focus("patient_id")

    def fit_to_screen(self) -> None:
        room = self.screen().availableSize()
        if room.width() > SIZE.width() and room.height() > SIZE.height() + 100:
            self.resize(SIZE.expandedTo((room - _FRAME).boundedTo(_LARGEST)))
            self.show()
        else:
            self.showMaximized()

    def show_exam(self) -> None:
        self.tabs.setCurrentWidget(self.exam)

    def show_cases(self, search: str | None = None) -> None:
        self.tabs.setCurrentWidget(self.cases)
        if self.cases.content and search is not None:
            self.cases.content.search_for(search)

    def new_exam(self) -> None:
        self.show_exam()
        self.saving.load(Exam())

    def save(self) -> None:
        self.show_exam()
        self.saving.save()

    def open_example(self, exam: Exam) -> None:
        self.show_exam()
        self.saving.load(exam, example=True)

    def open_settings(self) -> None:
        from ovarian_desktop.ui.settings_dialog import SettingsDialog

        def allowed(*_: object) -> None:
            present(SettingsDialog(self.session.settings, self._save_settings, self), modal=True)

        if record_exists():
            self.login.with_administrator(allowed)
        else:
            allowed()

    def closeEvent(self, event: QCloseEvent) -> None:
        # Whoever finds the window locked must not be able to throw the exam away.
        locked = self.locking.screen and self.open_exam.unsaved
        event.setAccepted(self.locking.draft_is_kept() if locked else self.saving.may_discard())
        if event.isAccepted():
            self.shut_down()

    def shut_down(self) -> None:
        """Without a question. The window leaves the screen before the last backup is done."""
        abandon_work(self)
        self.hide()
        self.locking.lift()
        self.login.close()

    def _save_settings(self, settings: Settings) -> None:
        from ovarian_desktop.record.clinic import change_settings

        change_settings(settings, self.login.clinic)
        self.session.use_settings(settings)

    def _answer_centre(self, answer: bool) -> None:
        with showing_refusals(self):
            self._save_settings(replace(self.session.settings, oncology_centre=answer))
        self.exam.form.resume()

    def _name_examiner(self) -> None:
        self.exam.form.examiner = self.login.clinic.full_name if self.login.clinic else ""

    def _cases_tab(self, clinic: Clinic) -> CasesTab:
        from ovarian_desktop.ui.clinic.cases_tab import CasesTab

        return CasesTab(self.login, clinic, self.saving, self.reports.preview, self.cases)

    def _monitoring_tab(self, clinic: Clinic) -> QWidget:
        from ovarian_desktop.ui.clinic.monitoring_tab import MonitoringTab

        return MonitoringTab(self.login, clinic, self.show_cases)

    def _admin_tab(self) -> QWidget:
        from ovarian_desktop.ui.admin.tab import AdminTab

        return AdminTab(self.session, self.login)

    def _fill_menu_bar(self) -> None:
        """The menus, and the record's status. However long that is, it never widens the window."""
        bar = self.menuBar()
        bar.setNativeMenuBar(False)
        exam = menus.exam_menu(self.exam.form, self.show_exam, self.new_exam, self.open_example)
        self.dicom.add_to(exam)
        menus.add(exam, "&Save", "Ctrl+S", self.save)
        self.reports.add_to(exam)
        exam.addSeparator()
        menus.add(exam, "Se&ttings…", "Ctrl+,", self.open_settings)
        menus.add(exam, "&Quit", "Ctrl+Q", self.close)
        bar.addMenu(exam)
        bar.addMenu(menus.view_menu(self.tabs, self.exam, self.session))
        clinic = ClinicMenu(self.login, self.saving, self.locking)
        menus.add(clinic, "&Worklist and PACS…", "", self.dicom.open_settings)
        bar.addMenu(clinic)
        bar.addMenu(menus.help_menu(self))
        layout = row(None, self.dicom.unsent, self.status)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        layout.setContentsMargins(_MENUS_WIDTH, 0, 8, 0)
        bar.setLayout(layout)

    def _exam_buttons(self) -> QWidget:
        buttons = {
            "Ctrl+W": self.dicom.worklist,
            "Ctrl+N": button("New exam", self.new_exam),
            "Ctrl+I": self.dicom.images,
            "Ctrl+S": button("Save", self.saving.save),
            "Ctrl+Shift+S": button("Sign", self.reports.sign),
            "Ctrl+P": button("Report", self.reports.preview, "primary"),
        }
        for key, each in buttons.items():
            each.setToolTip(key)
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        corner = QWidget()
        corner.setLayout(layout := row(*buttons.values(), spacing=6))
        layout.setContentsMargins(0, 0, 8, 1)
        self.tabs.currentChanged.connect(
            lambda _: corner.setVisible(self.exam.isVisibleTo(self.tabs))
        )
        return corner
