"""The LS-SVM's probabilities on the risk scale, and the four tumour types."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics

from ovarian_desktop.assessment.advice import may_guide_care
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exam.findings import NotGiven
from ovarian_desktop.models.card import ModelCard
from ovarian_desktop.models.risk import Risk
from ovarian_desktop.models.tumour_types import Types
from ovarian_desktop.reports.exam.advice_wording import lesion_name
from ovarian_desktop.reports.exam.model_wording import beyond_training, risk_wording, type_shares
from ovarian_desktop.reports.exam.reason_wording import briefly, why
from ovarian_desktop.ui.results.risk_scale import RiskScalePicture
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.theme import colours, font, restyle
from ovarian_desktop.ui.widgets.panels import Card, column, row
from ovarian_desktop.ui.widgets.picture import Canvas, Picture
from ovarian_desktop.ui.widgets.text import label, note, say, tooltip

_GAP = 8
_ROOMY = 420


class TypeBars(Picture):
    def __init__(self) -> None:
        super().__init__("Tumour types")
        self.setFixedHeight(25)
        self._bars: list[tuple[tuple[str, str], float]] = []

    def show_types(self, types: Types | None) -> None:
        bars = list(zip(type_shares(types), types.probabilities, strict=True)) if types else []
        if bars != self._bars:
            self._bars = bars
            self.setAccessibleDescription(", ".join(" ".join(words) for words, _ in bars))
            self.update()
        self.setVisible(bool(bars))

    def draw(self, canvas: Canvas) -> None:
        scheme, left = colours(), 0.0
        size = 12 if self.width() > _ROOMY else 11
        names = [QFontMetrics(font(size)).horizontalAdvance(name) for (name, _), _ in self._bars]
        spare = (self.width() - sum(names) - 3 * _GAP) / 4
        # The bars are of one length, so that they can be compared.
        length = min(names, default=0) + spare
        for ((name, figure), share), name_width in zip(self._bars, names, strict=True):
            canvas.write(QRectF(left, 0, name_width + 1, 18), name, scheme.text, pixels=size)
            area = QRectF(left + name_width + 4, 0, 50, 18)
            canvas.write(area, figure, scheme.text, pixels=size, bold=True)
            canvas.block(QRectF(left, 20, length, 4), scheme.line)
            canvas.block(QRectF(left, 20, length * share, 4), scheme.info)
            left += name_width + spare + _GAP


class LssvmPanel(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.name = label(role="heading", wrap=True)
        self.status = label(role="tag")
        self.malignant = label(pixels=17, bold=True)
        self.decision = label(wrap=True)
        self.scale = RiskScalePicture()
        self.figures, self.legend, self.types_name = note(), note(), note()
        self.types = TypeBars()
        self.warning = note(role="body")
        restyle(self.warning, tone="caution")
        heading, figures = row(self.name), row(self.malignant, self.figures, spacing=6)
        heading.addWidget(self.status, alignment=Qt.AlignmentFlag.AlignTop)
        heading.setStretch(0, 1)
        figures.setStretch(1, 1)
        risk = column(heading, figures, self.decision, self.scale, self.legend, spacing=2)
        self.body.addLayout(risk)
        self.body.addLayout(column(self.types_name, self.types, self.warning, spacing=2))

    def refresh(self) -> None:
        session = self._session
        assessment = session.assessment
        results = assessment.lesions[session.lesion]
        risk = results.lssvm if isinstance(results.lssvm, Risk) else None
        types = results.types if isinstance(results.types, Types) else None
        model, scale = risk.model if risk else assessment.models.risk, assessment.scale(risk)
        several, blank = len(assessment.lesions) > 1, session.exam == Exam()
        lesion = f"{lesion_name(assessment, session.lesion)} · " if several else ""
        say(self.name, lesion + model.card.name)
        say(self.status, _status(model.card, may_guide_care(model)))
        restyle(self.status, tone="caution" if model.card.simulated else "info")
        if isinstance(results.lssvm, Risk):
            words = risk_wording(results.lssvm, assessment)
            say(self.malignant, words.malignant)
            say(self.figures, f"risk of malignancy, {words.interval}; benign {words.benign}")
            say(self.decision, words.decision)
            say(self.legend, words.legend)
        else:
            say(self.figures, "No findings yet" if blank else briefly(results.lssvm))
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
        lacking = "" if isinstance(results.types, Types) or blank else f". {briefly(results.types)}"
        say(self.types_name, f"Tumour type by {assessment.models.types.card.title}{lacking}")
        self.types.show_types(types)
        beyond = [name for each in (risk, types) if each for name in each.out_of_range]
        say(self.warning, beyond_training(list(dict.fromkeys(beyond))))


def _status(card: ModelCard, guides_care: bool) -> str:
    if card.simulated:
        return "Demonstration model: not for care"
    return "This clinic's model" + ("" if guides_care else ", not in the top line")
