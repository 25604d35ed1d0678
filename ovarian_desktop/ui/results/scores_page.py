"""The published scores, a line each. A line opens to show its detail."""

from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.reports.exam.score_table import ScoreRow, adnex_shares, score_row, withheld
from ovarian_desktop.scores.registry import SCORES
from ovarian_desktop.ui.results.share_bars import ShareBars
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.theme import colours, font
from ovarian_desktop.ui.widgets.panels import column
from ovarian_desktop.ui.widgets.picture import CENTRE, LEFT, Canvas
from ovarian_desktop.ui.widgets.text import note, say, tooltip

_NAME, _VALUE, _MARK, _ARROW = 106, 94, 46, 16
_WRAPPED = LEFT | Qt.TextFlag.TextWordWrap


class ScoreLine(QAbstractButton):
    def __init__(self) -> None:
        super().__init__()
        self.row = ScoreRow("", "", "")
        self.setCheckable(True)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumHeight(32)

    def sizeHint(self) -> QSize:
        return QSize(280, 32)

    def show_row(self, row: ScoreRow) -> None:
        if row != self.row:
            self.row = row
            refers = "Points to referral" if row.refers else ""
            self.setAccessibleName(". ".join(filter(None, (*row[:3], refers))))
            self.setToolTip(tooltip(row.reading, refers))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        scheme, row, height = colours(), self.row, self.height()
        canvas = Canvas(self)
        with canvas:
            canvas.block(QRectF(0, 0, self.width(), 1), scheme.line, 0)
            box = QRectF(self.rect()).adjusted(0, 1, 0, 0)
            if self.underMouse():
                canvas.block(box, scheme.control, 4)
            if self.hasFocus():
                canvas.frame(box, scheme.info, 2)
            canvas.write(QRectF(4, 1, _NAME - 12, height), row.name, scheme.text, _WRAPPED)
            left, right = _NAME, self.width() - _ARROW - 4
            if row.value:
                area = QRectF(left, 1, _VALUE, height)
                canvas.write(area, row.value, scheme.text, pixels=13, bold=True)
                left += _VALUE
            if row.refers:
                right -= _MARK + 4
                mark = QRectF(right + 4, height / 2 - 8, _MARK, 18)
                canvas.block(mark, scheme.caution_wash, 4)
                canvas.write(mark, "Refer", scheme.caution, CENTRE, pixels=11, bold=True)
            # There is room for two lines. The whole is in the detail.
            metrics, room = QFontMetrics(font(12)), round(1.75 * (right - left))
            text = metrics.elidedText(row.brief or row.reading, Qt.TextElideMode.ElideRight, room)
            canvas.write(QRectF(left, 1, right - left, height), text, scheme.muted, _WRAPPED)
            x, y, tip = self.width() - _ARROW + 3, height / 2 + 1, -2 if self.isChecked() else 2
            canvas.line([(x, y - tip), (x + 4, y + tip), (x + 8, y - tip)], scheme.muted, 1.5)


class ScoresPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.lines = [ScoreLine() for _ in session.settings.scores]
        self.details = [note(role="body") for _ in self.lines]
        self.outcomes = ShareBars("ADNEX's outcomes")
        self.setLayout(layout := column(spacing=0))
        for score, line, detail in zip(
            session.settings.scores, self.lines, self.details, strict=True
        ):
            detail.setContentsMargins(4, 0, 4, 6)
            line.clicked.connect(partial(self._open, line))
            for part in (line, self.outcomes, detail) if score.id == "adnex" else (line, detail):
                layout.addWidget(part)
        layout.addStretch(1)

    def _open(self, opened: ScoreLine) -> None:
        for line in self.lines:
            if line is not opened:
                line.setChecked(False)
        self.refresh()

    def refresh(self) -> None:
        assessment, lesion = self._session.assessment, self._session.lesion
        blank, adnex = self._session.exam == Exam(), assessment.lesions[lesion].adnex
        applies = not withheld(assessment.advice[lesion])
        self.outcomes.show_shares(adnex_shares(adnex) if adnex and applies else ())
        for line, detail, score in zip(
            self.lines, self.details, assessment.settings.scores, strict=True
        ):
            row = score_row(score, assessment, lesion)
            line.show_row(ScoreRow(row.name, "–", "") if blank else row)
            sentences = [f"{row.reading}.", *row.details] if line.isChecked() else []
            if sentences and row.value:
                other_versions = (
                    score_row(each, assessment, lesion)
                    for each in SCORES.values()
                    if each.columns and not each.line and each.facts == score.facts
                )
                sentences += (
                    " ".join(filter(None, (f"{each.name}:", each.value, f"({each.reading})")))
                    for each in other_versions
                )
            say(detail, "\n".join(sentences))
