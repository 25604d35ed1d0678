"""The results, most important first. They are redone at every edit."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QTabWidget, QWidget

from ovarian_desktop.assessment.reasons import women_in_100
from ovarian_desktop.exam.fields import FIELDS
from ovarian_desktop.reports.exam.advice_wording import lesion_name
from ovarian_desktop.ui.results.ca125_page import Ca125Page
from ovarian_desktop.ui.results.frequency_page import FrequencyPage
from ovarian_desktop.ui.results.growth_card import GrowthCard
from ovarian_desktop.ui.results.lssvm_panel import LssvmPanel
from ovarian_desktop.ui.results.reasons_page import ReasonsPage
from ovarian_desktop.ui.results.scores_page import ScoresPage
from ovarian_desktop.ui.results.top_line import TopLine
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.theme import restyle
from ovarian_desktop.ui.widgets.panels import Card, column, row, scrolling
from ovarian_desktop.ui.widgets.text import button, label, note

PAGES = ("Scores", "Reasons", "CA 125", "In 100")
_DOWN, _UP = QBoxLayout.Direction.TopToBottom, QBoxLayout.Direction.BottomToTop


class CentreQuestion(Card):
    """ADNEX needs the answer, but the form can be filled in while it waits."""

    answered = Signal(bool)

    def __init__(self) -> None:
        super().__init__(spacing=2)
        restyle(self, role="banner", tone="info")
        self.no = button("&No", lambda: self.answered.emit(False))
        self.yes = button("&Yes", lambda: self.answered.emit(True))
        self.no.setAccessibleName("Oncology centre: No")
        self.yes.setAccessibleName("Oncology centre: Yes")
        question = label("Asked once, for ADNEX: is this an oncology centre?", "heading", wrap=True)
        definition = note(FIELDS["oncology_centre"].definition)
        line = row(column(question, definition, spacing=0), self.no, self.yes)
        line.setStretch(0, 1)
        self.body.addLayout(line)


class ResultsPane(QWidget):
    facts_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.centre_question = CentreQuestion()
        self.top_line = TopLine(session)
        self.growth = GrowthCard(session)
        self.lssvm = LssvmPanel(session)
        self.scores = ScoresPage(session)
        self.reasons = ReasonsPage(session)
        self.ca125 = Ca125Page(session)
        self.frequency = FrequencyPage(session)
        self._pages = (self.scores, self.reasons, self.ca125, self.frequency)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("More results")
        self.tabs.tabBar().setAccessibleName("More results")
        restyle(self.tabs.tabBar(), role="tight")
        # Looking at a chart must not take the keyboard away from the form.
        self.tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for title, page in zip(PAGES, self._pages, strict=True):
            page.setContentsMargins(0, 0 if page is self.scores else 5, 0, 0)
            self.tabs.addTab(page, title)
        self.lesion = label(role="muted", pixels=12)
        self.facts = button("Facts", self.facts_wanted.emit, "quiet")
        self.facts.setAccessibleName("Model facts")
        self.facts.setToolTip("What each model was trained on, and when not to use it (F2)")
        corner = QWidget()
        corner.setLayout(row(self.lesion, self.facts, spacing=4))
        self.tabs.setCornerWidget(corner)
        more = Card(self.tabs)
        more.body.setContentsMargins(10, 1, 10, 2)
        lower = QWidget()
        lower.setLayout(layout := column(self.growth, spacing=6))
        self._cards = column(more, self.lssvm, spacing=6)
        self._cards.setStretch(0, 1)
        layout.addLayout(self._cards, 1)
        self.lower_area = scrolling(lower, "Results")
        self.setLayout(layout := column(self.centre_question, self.top_line, spacing=6))
        layout.addWidget(self.lower_area, 1)
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)
        self.tabs.currentChanged.connect(self._refresh)
        self.tabs.currentChanged.connect(lambda: self.lower_area.ensureWidgetVisible(more, 0, 0))
        session.assessed.connect(self._refresh)
        session.lesion_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        try:
            self.centre_question.setVisible(session.settings.oncology_centre is None)
            self.top_line.refresh()
            self.growth.refresh()
            self.lssvm.refresh()
            # A demonstration model stands below the published scores, and a clinic's own above.
            below = session.models.risk.card.simulated
            self._cards.setDirection(_DOWN if below else _UP)
            self._pages[self.tabs.currentIndex()].refresh()
            # Women in 100 is the exam's highest risk, whichever lesion the form is on.
            found = self.tabs.currentWidget() is self.frequency and women_in_100(session.assessment)
            position = found.lesion if found else session.lesion
            several = len(session.findings) > 1
            self.lesion.setText(lesion_name(session.assessment, position) if several else "")
        except Exception:
            # Whatever the fault, the numbers from before this edit must not stay on screen.
            self.hide()
            raise
        if self.parentWidget():
            self.show()
