"""The one window. It puts the tabs and menus together and holds no clinical logic."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QMargins, QSize, Qt
from PySide6.QtGui import QCloseEvent, QGuiApplication, QShowEvent
from PySide6.QtWidgets import QDialog, QLayout, QMainWindow, QTabWidget, QWidget

from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.record.settings import Settings
from ovarian_desktop.reports.exam.page import as_plain_text
from ovarian_desktop.reports.exam.report import omissions
from ovarian_desktop.ui import menus
from ovarian_desktop.ui.clinic.desk import ClinicDesk
from ovarian_desktop.ui.exam.screen import ExamScreen
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.widgets.messages import PRODUCT, showing_refusals
from ovarian_desktop.ui.widgets.panels import column, row
from ovarian_desktop.ui.widgets.text import button
from ovarian_desktop.ui.widgets.worker import Worker

SIZE = QSize(1366, 700)
"""What a screen of 1366×768 leaves beside the title bar and the task bar."""
_MENUS_WIDTH = 225


class _BuiltWhenShown(QWidget):
    """The other tabs need the database and the statistics, which take a second to load."""

    def __init__(self, build: Callable[[], QWidget]) -> None:
        super().__init__()
        self._build = build

    def showEvent(self, event: QShowEvent) -> None:
        if self.layout() is None:
            self.setLayout(column(self._build()))


class Window(QMainWindow):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setWindowTitle(PRODUCT)
        self.desk = ClinicDesk(self, session)
        self.exam = ExamScreen(session)
        self.exam.results.centre_question.answered.connect(self._answer_centre)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Main tabs")
        self.tabs.tabBar().setAccessibleName("Main tabs")
        self.tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        cases = _BuiltWhenShown(self.desk.cases_tab)
        self.tabs.addTab(self.exam, "Exam")
        self.tabs.addTab(cases, "Cases")
        self.tabs.addTab(_BuiltWhenShown(self.desk.monitoring_tab), "Monitoring")
        self.tabs.addTab(_BuiltWhenShown(self._admin_tab), "Admin")
        self.tabs.setCornerWidget(self._exam_buttons())
        self.setCentralWidget(self.tabs)
        self.desk.changed.connect(self._name_examiner)
        self.desk.exam_wanted.connect(self.show_exam)
        self.desk.cases_wanted.connect(lambda: self.tabs.setCurrentWidget(cases))
        self._fill_menu_bar()
        self.resize(SIZE)
        self.exam.form.focus("patient_id")

    def fit_to_screen(self) -> None:
        room = self.screen().availableSize()
        if room.width() > SIZE.width() and room.height() > SIZE.height() + 100:
            self.resize(SIZE.grownBy(QMargins(0, 0, 0, 60)))
            self.show()
        else:
            self.showMaximized()

    def show_exam(self) -> None:
        self.tabs.setCurrentWidget(self.exam)

    def new_exam(self) -> None:
        self.show_exam()
        if self.desk.may_discard():
            self.session.load(Exam())

    def open_example(self, exam: Exam) -> None:
        self.show_exam()
        if self.desk.may_discard():
            self.session.load(exam, example=True)

    def present(self, dialog: QDialog) -> None:
        """Show a dialog beside the window, in place of an earlier one of its kind."""
        for earlier in self.findChildren(type(dialog)):
            if earlier is not dialog:
                earlier.close()
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if dialog.testAttribute(Qt.WidgetAttribute.WA_Resized):
            dialog.resize(dialog.size().boundedTo(self.screen().availableSize() * 0.94))
        dialog.show()

    def open_report(self) -> None:
        from ovarian_desktop.ui.report.dialog import ReportDialog

        dialog = ReportDialog(self.session, self)
        dialog.setModal(True)
        self.present(dialog)

    def copy_report(self) -> None:
        QGuiApplication.clipboard().setText(as_plain_text(self.session.report()))
        if lacking := omissions(self.session.assessment):
            self.exam.announce(f"! Copied as text. {lacking}", "caution")
        else:
            self.exam.announce("✓ The report is copied as text.", "good")

    def open_settings(self) -> None:
        from ovarian_desktop.ui.settings_dialog import SettingsDialog

        def allowed(_: object) -> None:
            dialog = SettingsDialog(self.session.settings, self._save_settings, self)
            dialog.setModal(True)
            self.present(dialog)

        self.desk.with_settings_rights(allowed)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.desk.may_discard())
        if event.isAccepted():
            for worker in self.findChildren(Worker):
                worker.abandon()
            self.desk.close()

    def _save_settings(self, settings: Settings) -> None:
        from ovarian_desktop.record.clinic import change_settings

        change_settings(settings, self.desk.clinic)
        self.session.use_settings(settings)

    def _answer_centre(self, answer: bool) -> None:
        with showing_refusals(self):
            self._save_settings(replace(self.session.settings, oncology_centre=answer))
        self.exam.form.resume()

    def _name_examiner(self) -> None:
        self.exam.form.examiner = self.desk.clinic.user if self.desk.clinic else ""

    def _admin_tab(self) -> QWidget:
        from ovarian_desktop.ui.admin.tab import AdminTab

        return AdminTab(self.session, self.desk)

    def _fill_menu_bar(self) -> None:
        """The menus, and the record's status. However long that is, it never widens the window."""
        bar = self.menuBar()
        bar.setNativeMenuBar(False)
        for menu in (menus.exam_menu(self), menus.view_menu(self), self.desk.menu):
            bar.addMenu(menu)
        bar.addMenu(menus.help_menu(self))
        layout = row(None, self.desk.status)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        layout.setContentsMargins(_MENUS_WIDTH, 0, 8, 0)
        bar.setLayout(layout)

    def _exam_buttons(self) -> QWidget:
        buttons = {
            "Ctrl+N": button("New exam", self.new_exam),
            "Ctrl+S": button("Save", self.desk.save),
            "Ctrl+P": button("Report", self.open_report, "primary"),
        }
        for key, each in buttons.items():
            each.setToolTip(key)
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        corner = QWidget()
        corner.setLayout(layout := row(*buttons.values(), spacing=6))
        layout.setContentsMargins(0, 0, 8, 1)
        self.tabs.currentChanged.connect(lambda position: corner.setVisible(position == 0))
        return corner
