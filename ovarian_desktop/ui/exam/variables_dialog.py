"""The first paper's 27 variables, as the model sees them. It follows the form while it is open."""

import math

from PySide6.QtWidgets import QDialog, QWidget

from ovarian_desktop.exam.variables import SYMBOLS, VARIABLES
from ovarian_desktop.models.risk import Risk
from ovarian_desktop.reports.exam.advice_wording import lesion_name
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.widgets.panels import column
from ovarian_desktop.ui.widgets.table import TableView
from ovarian_desktop.ui.widgets.text import label


class VariablesDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self.setWindowTitle("The 27 variables")
        self.heading = label(role="heading", wrap=True)
        self.table = TableView("The 27 variables", ("Symbol", "Meaning", "Value", "In the model"))
        self.table.verticalHeader().setDefaultSectionSize(21)
        self.setLayout(column(self.heading, self.table, margin=10))
        self.resize(520, 680)
        session.assessed.connect(self._refresh)
        session.lesion_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        results = session.assessment.lesions[session.lesion]
        model = results.lssvm.model if isinstance(results.lssvm, Risk) else session.models.risk
        used = {each.name for each in model.inputs}
        self.heading.setText(
            f"{lesion_name(session.assessment, session.lesion)}, {model.card.name}"
        )
        rows = []
        for symbol in SYMBOLS:
            value = VARIABLES[symbol].of(results.findings.values)
            shown = "unanswered" if math.isnan(value) else f"{value:.4g}"
            rows.append((symbol, VARIABLES[symbol].label, shown, "yes" if symbol in used else ""))
        self.table.show_rows(rows)
