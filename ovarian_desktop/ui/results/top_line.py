"""The top line: the plan, the risk, and what they rest on. Its colour is the plan's."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from ovarian_desktop.assessment.assess import Assessment
from ovarian_desktop.assessment.issued import exam_codes
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.reports.exam.advice_wording import lesion_name, own_plan_text, tone_of
from ovarian_desktop.reports.exam.report import made_up
from ovarian_desktop.reports.exam.top_line_wording import TopLineText, pending_ca125, top_line_text
from ovarian_desktop.ui.results.later import after_a_pause
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.theme import restyle
from ovarian_desktop.ui.widgets.panels import column
from ovarian_desktop.ui.widgets.text import label, note, say
from ovarian_desktop.ui.widgets.worker import Worker

_BLANK = TopLineText(
    "Type the findings, and the results appear as you go",
    "New exam",
    set_by="To see a finished one, choose Exam > Examples.",
)


class TopLine(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setProperty("role", "banner")
        self.setAccessibleName("Advice")
        self.headline = label(wrap=True, pixels=22, bold=True)
        self.when = label(wrap=True, pixels=14, bold=True)
        self.band = label(wrap=True, pixels=14, bold=True)
        self.flags = label(wrap=True, pixels=12, bold=True)
        self.own_plan = label(wrap=True, pixels=12, bold=True)
        self.about, self.basis = note(), note()
        self.notes, self.pending = note(role="body"), note(role="body")
        self.worker = Worker(self)
        plan = (self.about, self.headline, self.when, self.band, self.basis)
        layout = column(*plan, self.flags, self.own_plan, self.notes, self.pending, spacing=0)
        layout.setContentsMargins(12, 4, 12, 5)
        layout.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)
        self.pending.hide()

    def refresh(self) -> None:
        session = self._session
        assessment = session.assessment
        text = _BLANK if session.exam == Exam() else top_line_text(assessment, changes=False)
        tone = tone_of(exam_codes(assessment))
        about = [made_up(session.findings[0], example=session.is_example)]
        if assessment.several:
            about.append(f"{lesion_name(assessment, assessment.leading)} sets the advice")
        for each in (self, self.headline, self.when):
            restyle(each, tone=tone)
        say(self.about, " · ".join(filter(None, about)))
        say(self.headline, text.action or text.headline)
        say(self.when, text.when)
        if text.action:
            band, basis = ": ".join(filter(None, (text.headline, text.risk))), text.set_by
        else:  # A question of unit is short and pressing; the list of gaps is neither.
            band, basis = (text.risk, "") if assessment.top_line.unsettled else ("", text.risk)
        say(self.band, band)
        say(self.basis, basis)
        say(self.flags, "\n".join(text.flags))
        say(self.own_plan, own_plan_text(assessment))
        say(self.notes, "\n".join(text.lesions + text.remarks))
        self._look_ahead(assessment)

    def _look_ahead(self, assessment: Assessment) -> None:
        """What a pending CA 125 could change takes some twenty assessments to find."""
        if "ca125" in assessment.lesions[0].findings.values or not assessment.finished:
            self.worker.abandon()
            self._show_pending(None)
            return
        # Blank meanwhile, but keeping its room, so that the pane does not jump at every key.
        self.pending.setMinimumHeight(self.pending.height() if self.pending.isVisible() else 0)
        self.pending.setText("")
        self.worker.start(after_a_pause(lambda: pending_ca125(assessment)), self._show_pending)

    def _show_pending(self, sentence: str | None) -> None:
        self.pending.setMinimumHeight(0)
        say(self.pending, sentence or "")
