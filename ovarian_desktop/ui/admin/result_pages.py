"""Steps 2, 4 and 5: what the cases look like, how the candidate compares, and its checks."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from ovarian_desktop.reports.document import Document
from ovarian_desktop.reports.training.cases import data_warnings, next_step
from ovarian_desktop.reports.training.checks import RESULTS, TITLES, finding
from ovarian_desktop.reports.training.report import ComparisonPage
from ovarian_desktop.reports.training.top_line import referral_sentence, top_line_sentence
from ovarian_desktop.research.training.candidate import Candidate, ValidatedModel
from ovarian_desktop.research.training.exploration import Exploration
from ovarian_desktop.ui.theme import Tone, restyle
from ovarian_desktop.ui.widgets.document_view import DocumentView
from ovarian_desktop.ui.widgets.forms import FormDialog
from ovarian_desktop.ui.widgets.inputs import choice
from ovarian_desktop.ui.widgets.panels import Card, column, row, scrolling
from ovarian_desktop.ui.widgets.text import NoticeLabel, button, label

Action = Callable[[], object]

_MARKS: dict[bool | None, tuple[str, Tone]] = {
    True: ("✓", "good"),
    False: ("✗", "danger"),
    None: ("–", "plain"),
}


class ExplorePage(QWidget):
    def __init__(
        self,
        exploration: Exploration,
        document: Document,
        onward: Action,
        recode: Action,
        validate: Action,
    ) -> None:
        super().__init__()
        self.view = DocumentView("The cases, explored")
        self.view.show_document(document)
        reversed_ = bool(exploration.diagnostics.reversed_outcomes)
        self.recode = button("Correct the outcome", recode, "primary")
        self.validate = button("Validate without training", validate)
        self.go = button("Next: train", onward, "normal" if reversed_ else "primary")
        notice = NoticeLabel()
        self.setLayout(column(notice, self.view, row(None, self.recode, self.validate, self.go)))
        self.recode.setVisible(reversed_)
        if reversed_:
            notice.say("Benign and malignant seem to be swapped. Correct that first.", "danger")
        elif not data_warnings(exploration.diagnostics):
            sound = (
                "No sign of a reversed outcome, an implausible column or one that gives it away."
            )
            notice.say(f"{sound} {next_step(exploration)}", "good")


class ComparePage(QWidget):
    def __init__(
        self,
        pages: Sequence[ComparisonPage],
        subgroups: Mapping[str, str],
        export: Action,
        write_folder: Callable[[list[str]], object],
        onward: Action,
    ) -> None:
        """`pages` are those of the candidate's parts, and `subgroups` titles by name."""
        super().__init__()
        self._pages = pages
        self.verdict = NoticeLabel()
        self.view = DocumentView("The comparison")
        self.part = choice({0: "The candidate", 1: "Its companion without CA 125"})
        self.part.setAccessibleName("Model shown")
        self.export = button("Export the report…", export)
        self.go = button("Next: activate", onward, "primary")
        self.folder = button("Write the folder…", lambda: self._write(subgroups, write_folder))
        buttons = row(self.part, None, self.export, self.folder, self.go)
        self.setLayout(column(self.verdict, self.view, buttons))
        self.part.setVisible(len(pages) > 1)
        self.part.currentIndexChanged.connect(self._show_part)
        self._show_part()

    def _write(self, subgroups: Mapping[str, str], write: Callable[[list[str]], object]) -> None:
        FormDialog(
            self,
            "A folder for a journal",
            "It holds the report, every table and figure, and the held-out predictions under study "
            "codes. Results are given by menopause, and without borderline tumours.",
            {"Also by": choice({"": "No other column", **subgroups})},
            "Choose where…",
            lambda answers, _: list(filter(None, answers)),
            write,
        )

    def _show_part(self) -> None:
        shown = self._pages[self.part.currentData()]
        self.verdict.say(shown.summary, "caution" if shown.is_worse else "info")
        self.view.show_document(shown.document)


class ActivatePage(QWidget):
    def __init__(self, candidate: Candidate, activate: Action, export: Action) -> None:
        super().__init__()
        self.verdict = NoticeLabel(*_verdict(candidate))
        cards = [_checks(candidate.main.model.card.title, candidate.main)]
        if candidate.companion:
            cards.append(_checks("Its companion without CA 125", candidate.companion))
        side_by_side = row(*cards)
        for position in range(len(cards)):
            side_by_side.setStretch(position, 1)
        checks = QWidget()
        checks.setLayout(side_by_side)
        area = scrolling(checks, "Activation checks")
        area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.export = button("Export the model…", export)
        self.go = button("Activate…", activate, "primary")
        self.go.setEnabled(candidate.activatable)
        effects = top_line_sentence(candidate), referral_sentence(candidate.main)
        self.setLayout(
            column(
                self.verdict,
                NoticeLabel("\n".join(filter(None, effects))),
                area,
                row(None, self.export, self.go),
            )
        )

    def show_activated(self) -> None:
        self.verdict.say("This model has been activated. Models shows which is in use.", "good")
        self.go.setEnabled(False)


def _verdict(candidate: Candidate) -> tuple[str, Tone]:
    if failed := len(candidate.main.checks.failed):
        checks = "check" if failed == 1 else f"{failed} checks"
        text = f"This model cannot be activated: it fails the {checks} marked ✗."
        recipe, failures = candidate.recipe, candidate.main.checks.failed
        if recipe and "sample-size" in failures and not recipe.four_classes:
            text += f" {next_step(candidate.data)}"
        elif recipe and "adnex" in failures and recipe.plain and recipe.hybrid is False:
            text += " A model that starts from ADNEX may do better: choose it under Train."
        return text, "danger"
    if candidate.companion and not candidate.carries_companion:
        return (
            "This model can be activated, but not its companion: it will give no risk while "
            "CA 125 is pending.",
            "caution",
        )
    return "This model can be activated.", "good"


def _checks(title: str, part: ValidatedModel) -> Card:
    grid = QGridLayout()
    grid.setSpacing(9)
    for line, (criterion, passed) in enumerate(part.checks.results.items()):
        mark, tone = _MARKS[passed]
        heading = label(f"{mark}  {TITLES[criterion]}", "heading")
        heading.setAccessibleName(f"{TITLES[criterion]}: {RESULTS[passed]}")
        restyle(heading, tone=tone)
        grid.addWidget(heading, line, 0, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(label(finding(part, criterion), wrap=True), line, 1)
    grid.setColumnStretch(1, 1)
    grid.setColumnMinimumWidth(1, 200)
    return Card(label(title, "title", wrap=True), grid, None)
