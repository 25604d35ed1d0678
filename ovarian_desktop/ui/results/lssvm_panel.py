"""The LS-SVM's probabilities on the risk scale, and the four tumour types."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exam.findings import NotGiven
from ovarian_desktop.models.card import ModelCard, TopLineRole
from ovarian_desktop.models.risk import Risk
from ovarian_desktop.models.tumour_types import Types
from ovarian_desktop.reports.exam.advice_wording import lesion_name
from ovarian_desktop.reports.exam.model_wording import beyond_training, risk_wording, type_shares
from ovarian_desktop.reports.exam.reason_wording import briefly, why
from ovarian_desktop.reports.exam.score_table import score_row, withheld
from ovarian_desktop.scores.registry import SCORES
from ovarian_desktop.ui.results.risk_scale import RiskScalePicture
from ovarian_desktop.ui.results.share_bars import ShareBars
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.theme import restyle
from ovarian_desktop.ui.widgets.panels import Card, column, row
from ovarian_desktop.ui.widgets.text import button, label, note, say, tooltip

_ROLES = {
    TopLineRole.REPLACES_ADNEX: "This clinic's model, in place of ADNEX",
    TopLineRole.HIGHER_OF_TWO: "This clinic's model, where above ADNEX",
    TopLineRole.PANEL_ONLY: "This clinic's model, not in the top line",
}


class LssvmPanel(Card):
    def __init__(self, session: Session) -> None:
        super().__init__(spacing=0)
        self._session = session
        self.name = label(role="heading", wrap=True)
        self.status = label(role="tag")
        self.fold = button("", lambda: self._set_folded(not self.folded), "quiet")
        self.fold.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.malignant = label(pixels=15, bold=True)
        self.decision, self.rmi = note(role="body"), label(role="muted", pixels=12)
        self.scale = RiskScalePicture()
        self.figures, self.legend, self.types_name = note(), note(), note()
        self.types = ShareBars("Tumour types, if malignant")
        self.warning = note(role="body")
        restyle(self.warning, tone="caution")
        heading = row(self.name, self.status, self.fold, spacing=4)
        heading.setAlignment(self.status, Qt.AlignmentFlag.AlignVCenter)
        figures, decision = (
            row(self.malignant, self.figures, spacing=6),
            row(self.decision, self.rmi),
        )
        for line, wide in ((heading, 0), (figures, 1), (decision, 0)):
            line.setStretch(wide, 1)
        self.content = QWidget()
        types = (self.types_name, self.types, self.warning)
        self.content.setLayout(
            column(figures, decision, self.scale, self.legend, *types, spacing=0)
        )
        self.body.addLayout(heading)
        self.body.addWidget(self.content)
        self.body.setContentsMargins(12, 2, 10, 3)
        self._follow_settings()
        session.settings_changed.connect(self._follow_settings)

    def _follow_settings(self) -> None:
        self._set_folded(self._session.settings.fold_demonstration)

    def _set_folded(self, folded: bool) -> None:
        self.folded = folded
        self.fold.setText("Show" if folded else "Fold")
        self.fold.setAccessibleName(f"{self.fold.text()} the demonstration model")
        self.content.setHidden(folded and self._session.models.risk.card.simulated)

    def refresh(self) -> None:
        session = self._session
        assessment = session.assessment
        results = assessment.lesions[session.lesion]
        risk = results.lssvm if isinstance(results.lssvm, Risk) else None
        types = results.types if isinstance(results.types, Types) else None
        model, scale = risk.model if risk else assessment.models.risk, assessment.scale(risk)
        blank, simulated = session.exam == Exam(), model.card.simulated
        lesion = f"{lesion_name(assessment, session.lesion)} · " if assessment.several else ""
        say(self.name, lesion + model.card.name)
        say(self.status, _status(model.card))
        restyle(self.status, tone="caution" if simulated else "info")
        restyle(self.name, role="muted" if simulated else "heading")
        restyle(self.malignant, role="muted" if simulated else "body")
        self.fold.setVisible(simulated)
        self.content.setHidden(self.folded and simulated)
        self.scale.faint, self.types.faint = simulated, assessment.models.types.card.simulated
        rmi = score_row(SCORES["rmi1"], assessment, session.lesion)
        say(self.rmi, f"{rmi.name}: {rmi.value}" if rmi.value else "")
        if missing := withheld(assessment.advice[session.lesion]):
            risk, types = None, None
        if isinstance(results.lssvm, NotGiven):
            missing = "No findings yet" if blank else briefly(results.lssvm)
        if risk:
            words = risk_wording(risk, assessment)
            figures = ", ".join(filter(None, ("risk of malignancy", words.interval)))
            say(self.malignant, words.malignant)
            say(self.figures, f"{figures}; benign {words.benign}")
            say(self.decision, words.decision)
            say(self.legend, words.legend)
        else:
            say(self.figures, missing)
            for each in (self.malignant, self.decision, self.legend):
                say(each, "")
        needs = (each for each in (results.lssvm, results.types) if isinstance(each, NotGiven))
        self.setToolTip(tooltip(*dict.fromkeys(map(why, needs))))
        self.scale.show_risk(scale, risk)
        self.scale.setAccessibleDescription(f"{self.decision.text()}. {self.legend.text()}")
        self.scale.setToolTip(
            tooltip(
                "The dot is this lesion's risk and the bar its interval. The lines are decision "
                "levels, of which the bold one is in use, and the hatched part is uncertain.",
                f"Prevalence {scale.prevalence:.1%}, adjusted prior {scale.adjusted_prior:.2f}.",
            )
        )
        lacking = f". {briefly(results.types)}" if isinstance(results.types, NotGiven) else ""
        title = f"Type, if malignant, by {assessment.models.types.card.title}{lacking}"
        say(self.types_name, title if risk or types else "")
        self.types.show_shares(type_shares(types) if types else ())
        beyond = [name for each in (risk, types) if each for name in each.out_of_range]
        say(self.warning, beyond_training(list(dict.fromkeys(beyond))))


def _status(card: ModelCard) -> str:
    return "Demonstration model: not for care" if card.simulated else _ROLES[card.top_line]
