"""The buttons of the chosen case. Each is offered only where it applies."""

from collections.abc import Callable
from datetime import date
from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.values import Listed, Version
from ovarian_desktop.ui.account.login import Login
from ovarian_desktop.ui.clinic import case_dialogs
from ovarian_desktop.ui.clinic.comparison import later_comparisons
from ovarian_desktop.ui.clinic.outcome_dialog import enter_outcome
from ovarian_desktop.ui.clinic.saving import Saving
from ovarian_desktop.ui.clinic.wording import described, entry_name, still_in_the_pacs
from ovarian_desktop.ui.widgets.forms import FormDialog
from ovarian_desktop.ui.widgets.inputs import line
from ovarian_desktop.ui.widgets.messages import choose, showing_refusals
from ovarian_desktop.ui.widgets.panels import column, row
from ovarian_desktop.ui.widgets.text import button
from ovarian_desktop.ui.wording import patient


class CaseCommands(QWidget):
    """They act on the latest version, but for `report`, which prints the one in view."""

    _latest: Version

    def __init__(
        self, login: Login, clinic: Clinic, saving: Saving, report: Callable[[], object]
    ) -> None:
        super().__init__()
        self._login, self._clinic, self._saving = login, clinic, saving
        self._open_exam = saving.open_exam
        self.open = button("&Open", self.open_case, "primary")
        self.report = button("&Report…", report)
        self.sign = button("&Sign…", lambda: saving.sign_saved(self._latest))
        self.new_scan = button("&New scan", self._new_scan)
        self.add_ca125 = button("&Add CA 125…", self._add_ca125)
        self.outcome = button("O&utcome…", self._enter_outcome)
        self.end_follow_up = button("End &follow-up…", self._end_follow_up)
        self.open.setToolTip("To see it on the form, or to amend it")
        self.new_scan.setToolTip("A new exam of this patient")
        more = QPushButton("&More")
        more.setMenu(menu := QMenu(more))
        self.resume = menu.addAction(
            "&Resume follow-up", lambda: self._change(clinic.outcomes.resume_follow_up)
        )
        self.withdraw = menu.addAction("&Withdraw this exam…", self._withdraw)
        self.reinstate = menu.addAction(
            "Re&instate this exam", lambda: self._change(clinic.cases.reinstate)
        )
        menu.addAction("&Erase this patient…", self._erase)
        first = row(self.open, self.report, self.sign, self.new_scan, None, more, spacing=6)
        second = row(self.add_ca125, self.outcome, self.end_follow_up, None, spacing=6)
        self.setLayout(column(first, second, spacing=6))

    def offer(self, listed: Listed, latest: Version, *, in_view: bool) -> None:
        self._latest, stands = latest, not listed.withdrawn
        self.open.setEnabled(stands)
        self.sign.setEnabled(stands and in_view and not latest.signature)
        self.new_scan.setEnabled(bool(listed.patient_id) and not listed.simulated)
        self.add_ca125.setEnabled(stands and "ca125" not in latest.exam.findings()[0].values)
        self.outcome.setEnabled(stands and bool(described(latest.exam)))
        self.end_follow_up.setEnabled(listed.due is not None)
        self.resume.setVisible(bool(listed.follow_up_ended))
        self.withdraw.setVisible(stands)
        self.reinstate.setVisible(not stands)

    def open_case(self) -> None:
        """On the exam screen, where its results are worked out afresh."""
        case = self._latest.of.case  # saving the open exam may move the list
        if self.open.isEnabled() and self._saving.may_discard():
            self._open_exam.open(self._clinic.cases.version(case))
            self._open_exam.wanted.emit()

    def _new_scan(self) -> None:
        her_id, session = self._latest.exam.patient["patient_id"], self._open_exam.session
        if self._saving.may_discard():
            session.load(Exam())
            today, examiner = date.today().isoformat(), self._clinic.full_name
            session.fill_in({"patient_id": her_id, "exam_date": today, "examiner": examiner})
            self._open_exam.wanted.emit()

    def _add_ca125(self) -> None:
        case_dialogs.late_ca125(self._login, self._open_exam, self._clinic, self._latest)

    def _enter_outcome(self) -> None:
        version = self._latest
        names = {at: entry_name(version.exam, at) for at in described(version.exam)}
        position: int | None = min(names)
        if len(names) > 1:
            position = choose(self, f"{patient(version.exam)}\n\nWhich lesion's outcome?", names)
        if position is not None:
            enter_outcome(self._login, self._clinic, version, position)

    def _end_follow_up(self) -> None:
        self._with_reason(
            "End her follow-up",
            "She leaves the lists of those due. A new scan or an operation does that by itself.",
            "such as: followed elsewhere, declined, moved away",
            "End follow-up",
            self._clinic.outcomes.end_follow_up,
        )

    def _withdraw(self) -> None:
        sent = still_in_the_pacs(self._clinic.pacs.sends(self._latest.of.case))
        later = f"{sent} {later_comparisons(self._clinic, self._latest)}".strip()
        self._with_reason(
            "Withdraw this exam",
            "It leaves the lists, monitoring, training and exports, and its report prints as "
            "withdrawn. It stays under Withdrawn, and can be reinstated. If its report has gone "
            f"out, tell whoever received it.\n\n{later}".rstrip(),
            "such as: saved under the wrong patient",
            "Withdraw",
            self._clinic.cases.withdraw,
        )

    def _with_reason(
        self, title: str, effect: str, hint: str, action: str, change: Callable[[int, str], None]
    ) -> None:
        version = self._latest
        FormDialog(
            self._login.window,
            title,
            f"{patient(version.exam)}\n\n{effect}",
            {"Reason": line(hint=hint)},
            action,
            lambda answers, _: change(version.of.case, answers[0]),
            lambda _: self._login.cases_changed.emit(),
        )

    def _change(self, change: Callable[[int], None]) -> None:
        with showing_refusals(self):
            change(self._latest.of.case)
            self._login.cases_changed.emit()

    def _erase(self) -> None:
        erase = partial(case_dialogs.erase_patient, self._login, self._open_exam)
        self._login.with_administrator(partial(erase, version=self._latest))
