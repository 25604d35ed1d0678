"""The top line: the risk band, the next step, and what they rest on."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from ovarian_desktop.assessment.assess import Assessment
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.reports.exam.advice_wording import (
    TopLineText,
    lesion_name,
    pending_ca125,
    top_line_text,
)
from ovarian_desktop.reports.exam.report import made_up
from ovarian_desktop.scores.bands import Band, percent
from ovarian_desktop.ui.results.later import after_a_pause
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.theme import Tone, restyle
from ovarian_desktop.ui.widgets.panels import column, row
from ovarian_desktop.ui.widgets.text import label, note, say
from ovarian_desktop.ui.widgets.worker import Worker

_TONES: dict[int, Tone] = {
    Band.ALMOST_CERTAINLY_BENIGN: "good",
    Band.LOW: "good",
    Band.INTERMEDIATE: "caution",
    Band.HIGH: "danger",
}
_BLANK = TopLineText(
    "New exam",
    "Type the findings, and the results appear as you go",
    "To see a finished one, choose Exam > Examples.",
)


class TopLine(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setProperty("role", "banner")
        self.setAccessibleName("Advice")
        self.headline = label(wrap=True, pixels=23, bold=True)
        self.risk = label(pixels=23, bold=True)
        self.next_step = label(wrap=True, pixels=15, bold=True)
        self.about, self.basis = note(), note()
        self.notes, self.pending = note(role="body"), note(role="body")
        self.worker = Worker(self)
        first = row(self.headline, self.risk)
        first.setStretch(0, 1)
        layout = column(
            self.about, first, self.next_step, self.basis, self.notes, self.pending, spacing=2
        )
        layout.setContentsMargins(12, 6, 12, 8)
        layout.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)
        self.pending.hide()

    def refresh(self) -> None:
        session = self._session
        assessment = session.assessment
        advice = assessment.top_line
        text = _BLANK if session.exam == Exam() else top_line_text(assessment)
        # Without a band nothing is green: O-RADS 2 in pregnancy is no validated reassurance.
        tone = _TONES[advice.concern] if advice.band or advice.refers else "plain"
        about = [made_up(session.findings[0], example=session.is_example)]
        if len(assessment.lesions) > 1:
            about.append(f"{lesion_name(assessment, assessment.leading)} sets the advice")
        for each in (self, self.headline, self.risk):
            restyle(each, tone=tone)
        say(self.about, " · ".join(filter(None, about)))
        say(self.headline, text.headline)
        say(self.risk, "" if advice.risk is None else percent(advice.risk))
        say(self.next_step, text.next_step)
        say(self.basis, " · ".join(filter(None, (text.basis, text.guideline))))
        say(self.notes, "\n".join(text.notes))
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
