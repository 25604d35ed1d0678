"""One page of facts for each model and score."""

from html import escape

from PySide6.QtWidgets import QWidget

from ovarian_desktop.assessment.results import Models
from ovarian_desktop.reports.exam.facts import all_facts
from ovarian_desktop.ui.widgets.reader import Reader


class FactsDialog(Reader):
    def __init__(self, models: Models, parent: QWidget) -> None:
        self._facts = all_facts(models)
        super().__init__("Model facts", [facts.title for facts in self._facts], parent)
        self.resize(860, 540)

    def open_page(self, position: int) -> None:
        facts = self._facts[position]
        sections = (
            f"<h4>{escape(heading)}</h4><p>{escape(text)}</p>"
            for heading, text in facts.sections.items()
        )
        self.page.setHtml(f"<h2>{escape(facts.title)}</h2>{''.join(sections)}")
