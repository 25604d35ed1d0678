"""The commands that sign, show and copy a report. They act on the patient in view, and name her."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu

from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.exam.page import ExamReport, as_plain_text
from ovarian_desktop.reports.exam.report import omissions
from ovarian_desktop.ui import menus
from ovarian_desktop.ui.account.login import Login
from ovarian_desktop.ui.clinic.gate import Gate
from ovarian_desktop.ui.clinic.saving import Saving
from ovarian_desktop.ui.exam.screen import ExamScreen
from ovarian_desktop.ui.widgets.messages import present, showing_refusals
from ovarian_desktop.ui.wording import patient

if TYPE_CHECKING:
    from ovarian_desktop.record.values import Version
    from ovarian_desktop.ui.clinic.cases_tab import CasesTab


class ReportCommands:
    """In the Cases tab, that is the chosen version. Anywhere else, the form comes into view."""

    def __init__(
        self, login: Login, saving: Saving, screen: ExamScreen, cases: Gate[CasesTab]
    ) -> None:
        self._login, self._saving, self._screen, self._cases = login, saving, screen, cases
        self._open_exam, self._session = saving.open_exam, saving.open_exam.session

    def add_to(self, menu: QMenu) -> None:
        heading = menu.addAction("")
        heading.setEnabled(False)
        menu.aboutToShow.connect(lambda: heading.setText(self._whose().replace("&", "&&")))
        menus.add(menu, "Si&gn the report…", "Ctrl+Shift+S", self.sign)
        menus.add(menu, "&Report…", "Ctrl+P", self.preview)
        menus.add(menu, "&Copy the report as text", "F9", self.copy)
        menus.add(menu, "Sen&d the report to the PACS…", "Ctrl+Shift+P", self.send)

    def sign(self) -> None:
        with showing_refusals(self._login.window):
            if version := self._chosen():
                self._saving.sign_saved(version)
            else:
                self._saving.save(sign=True)

    def preview(self) -> None:
        from ovarian_desktop.ui.report.dialog import ReportDialog

        window, clinic = self._login.window, self._login.clinic
        self._with_report(
            lambda saved: present(ReportDialog(self._session, window, saved, clinic), modal=True)
        )

    def send(self) -> None:
        window, clinic = self._login.window, self._login.clinic
        with showing_refusals(window):
            if not ((version := self._chosen() or self._open_exam.as_issued) and clinic):
                raise Refusal("Only a patient's saved and signed report is sent.")
            from ovarian_desktop.ui.dicom.sending import confirm_and_send

            dialog = confirm_and_send(window, self._login, clinic, version)
            if not self._cases.isVisible():
                sent = partial(self._screen.announce, "✓ The report is in the PACS.", "good")
                dialog.accepted.connect(sent)

    def copy(self) -> None:
        self._with_report(self._copy)

    def _copy(self, saved: ExamReport | None) -> None:
        QGuiApplication.clipboard().setText(as_plain_text(saved or self._session.report()))
        copied = f"The report of {self._whose()} is copied as text."
        if self._cases.content and self._cases.isVisible():
            self._cases.content.panel.done.say(copied, "good")
        elif lacking := omissions(self._session.assessment):
            self._screen.announce(f"! {copied} {lacking}", "caution")
        else:
            self._screen.announce(f"✓ {copied}", "good")

    def _with_report(self, then: Callable[[ExamReport | None], object]) -> None:
        """`then` is given the report as it was issued, or None for the form's, which is unsaved."""
        window, clinic = self._login.window, self._login.clinic
        with showing_refusals(window):
            if (version := self._chosen() or self._open_exam.as_issued) and clinic:
                from ovarian_desktop.reports.exam.key_images import illustrated
                from ovarian_desktop.reports.exam.saved_report import saved_report

                case, number = version.of
                report = saved_report(clinic.cases.versions(case), number, self._session.settings)
                then(illustrated(report, version.exam, clinic))
            elif self._is_the_right_patient():
                then(None)

    def _is_the_right_patient(self) -> bool:
        if (clinic := self._login.clinic) is None or self._session.is_example:
            return True
        from ovarian_desktop.ui.clinic.identity import may_report

        return may_report(self._login.window, clinic, self._open_exam)

    def _chosen(self) -> Version | None:
        if not self._cases.isVisible():
            self._open_exam.wanted.emit()
            return None
        if version := self._in_cases():
            return version
        raise Refusal("No case is chosen. Choose one in the list, or go to the Exam tab.")

    def _in_cases(self) -> Version | None:
        return self._cases.content.panel.in_view if self._cases.content else None

    def _whose(self) -> str:
        if not self._cases.isVisible():
            return patient(self._session.exam)
        return patient(version.exam) if (version := self._in_cases()) else "No case is chosen"
