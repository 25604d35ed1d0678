"""The five steps from data to an active model, and the work between them."""

from collections.abc import Callable
from datetime import date
from enum import IntEnum
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QPushButton, QStackedWidget, QTabWidget, QWidget

from ovarian_desktop.exam.listing import listed
from ovarian_desktop.progress import Progress
from ovarian_desktop.record.clinic import Clinic, models_in_use
from ovarian_desktop.reports.document import Document
from ovarian_desktop.reports.publishing import write_report
from ovarian_desktop.reports.training.cases import exploration_report
from ovarian_desktop.reports.training.checks import summary
from ovarian_desktop.reports.training.report import ComparisonPage, comparison_pages, tripod_report
from ovarian_desktop.reports.training.submission import write_training_folder
from ovarian_desktop.reports.training.top_line import consequences
from ovarian_desktop.research.training import activation
from ovarian_desktop.research.training.adoption import Adoption
from ovarian_desktop.research.training.candidate import Candidate
from ovarian_desktop.research.training.cases import Cases
from ovarian_desktop.research.training.exploration import Exploration, explore
from ovarian_desktop.research.training.recipe import Recipe
from ovarian_desktop.research.validation.in_the_clinic import note_export
from ovarian_desktop.research.validation.subgroups import usable_columns
from ovarian_desktop.ui.account.login import Login
from ovarian_desktop.ui.admin.data_page import Chosen, DataPage
from ovarian_desktop.ui.admin.joint_page import JointPage
from ovarian_desktop.ui.admin.models_page import ModelsPage, where_to_export
from ovarian_desktop.ui.admin.result_pages import ActivatePage, ComparePage, ExplorePage
from ovarian_desktop.ui.admin.train_page import TrainPage
from ovarian_desktop.ui.admin.validate_page import ValidatePage
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.widgets.inputs import where_to_put_folder, where_to_save
from ovarian_desktop.ui.widgets.messages import ask
from ovarian_desktop.ui.widgets.panels import EmptyState, ProgressRow, column
from ovarian_desktop.ui.widgets.text import NoticeLabel, button
from ovarian_desktop.ui.widgets.worker import Worker, abandon_work

Result = TypeVar("Result")


class Step(IntEnum):
    DATA = 0
    EXPLORE = 1
    TRAIN = 2
    COMPARE = 3
    ACTIVATE = 4
    VALIDATE = 5
    JOINT = 6
    MODELS = 7

    @property
    def title(self) -> str:
        name = self.name.capitalize()
        return name if self > Step.ACTIVATE else f"{self + 1}  {name}"


_NO_CASES = ("No cases yet", "Choose the saved cases, a file, or both.", Step.DATA)
_NO_CANDIDATE = ("No candidate yet", "Train a model, and its results appear here.", Step.TRAIN)
_BEFOREHAND = {
    Step.EXPLORE: _NO_CASES,
    Step.TRAIN: _NO_CASES,
    Step.VALIDATE: _NO_CASES,
    Step.JOINT: (
        "Train one model with other hospitals",
        "No patient leaves her hospital: each sends two small files of sums. First choose the "
        "saved cases, a file, or both.",
        Step.DATA,
    ),
    Step.COMPARE: _NO_CANDIDATE,
    Step.ACTIVATE: _NO_CANDIDATE,
    Step.MODELS: (
        "The clinic has no model of its own",
        "Every model that is activated stays listed here, so that you can go back to it.",
        Step.DATA,
    ),
}


class Workbench(QWidget):
    def __init__(self, session: Session, login: Login, parent: QWidget) -> None:
        # Given now, since a new parent later would have Qt style every widget again.
        super().__init__(parent)
        self._session, self._login = session, login
        self.pages: dict[Step, QWidget] = {}
        self._builders: dict[Step, Callable[[], QWidget] | None] = {}
        self._subgroups: dict[str, str] = {}
        self.steps = QTabWidget()
        self.steps.tabBar().setAccessibleName("Steps")
        self._places = {step: QStackedWidget() for step in Step}
        for step, place in self._places.items():
            place.setContentsMargins(0, 8, 0, 0)
            self.steps.addTab(place, step.title)
        self.worker = Worker(self)
        self.progress = ProgressRow(self.worker)
        self.outcome = NoticeLabel()
        self._layout = column(self.steps, self.outcome, self.progress)
        self._layout.setContentsMargins(8, 4, 8, 8)
        self.setLayout(self._layout)
        self.worker.busy_changed.connect(self._hold)
        self.worker.cancelled.connect(lambda: self.outcome.say("Cancelled. Nothing was changed."))
        self.steps.currentChanged.connect(lambda: self.outcome.say(""))
        self.steps.currentChanged.connect(self._build_page)
        self._data = DataPage(
            session.settings.oncology_centre, self._explore, self._places[Step.DATA]
        )
        self._data.changed.connect(lambda: self._forget_from(Step.EXPLORE))
        self._put(Step.DATA, lambda: self._data)
        self.follow_record()

    def follow_record(self) -> None:
        clinic = self._login.clinic
        self._data.saved.setEnabled(clinic is not None)
        has_models = clinic and clinic.models.listed()
        page = partial(ModelsPage, clinic, self._session, self._change) if clinic else None
        self._put(Step.MODELS, page if has_models else None)

    def _empty_state(self, title: str, advice: str, first: Step) -> EmptyState:
        go_back = button(f"Go to {first.name.capitalize()}", lambda: self._go(first), "primary")
        return EmptyState(title, advice, go_back)

    def _put(self, step: Step, build: Callable[[], QWidget] | None) -> None:
        """A page is built when it is first shown: several at once would hold up the window."""
        place = self._places[step]
        if old := place.currentWidget():
            abandon_work(old)
            place.removeWidget(old)
            old.deleteLater()
        self.pages.pop(step, None)
        self._builders[step] = build
        self._build_page()

    def _build_page(self) -> None:
        step = Step(self.steps.currentIndex())
        if self._places[step].count():
            return
        if build := self._builders.get(step):
            page = self.pages[step] = build()
        else:
            page = self._empty_state(*_BEFOREHAND[step])
        self._places[step].addWidget(page)

    def _forget_from(self, first: Step) -> None:
        """Results of other cases, or of an earlier run, must not pass for the present ones."""
        # A validation rests on the cases alone, so it outlasts a run of training.
        for step in range(first, Step.MODELS if first is Step.EXPLORE else Step.VALIDATE):
            self._put(Step(step), None)

    def _go(self, step: Step) -> None:
        self.steps.setCurrentIndex(step)
        self._focus_page()

    def _focus_page(self) -> None:
        if self.isVisible():
            buttons = self.steps.currentWidget().findChildren(QPushButton)
            ready = (b for b in reversed(buttons) if b.isVisible() and b.isEnabled())
            main = next((each for each in ready if each.property("role") == "primary"), None)
            (main or self.steps.tabBar()).setFocus()

    def _hold(self, busy: bool) -> None:
        if busy and self.isVisible():
            self.progress.cancel.setFocus()
        self.steps.setEnabled(not busy)
        if busy:
            # Now, since a table's cells are painted from Python, for which the work competes.
            self._layout.activate()
            self.repaint()
        else:
            self._focus_page()

    def _run(self, work: Callable[[Progress], Result], then: Callable[[Result], object]) -> None:
        self.outcome.say("")
        self.worker.start(work, then, lambda refusal: self.outcome.say(str(refusal), "danger"))

    def _explore(self, chosen: Chosen) -> None:
        clinic, own_fields = self._login.clinic, self._session.own_fields
        imported = self._data.preview.imported if chosen.file else None

        def work(progress: Progress) -> tuple[Exploration, Document, dict[str, str]]:
            progress(0.1, "Gathering the cases")
            saved_in = clinic if chosen.saved else None
            cases = activation.gather(saved_in, own_fields, chosen.file, chosen.oncology_centre)
            progress(0.5, "Describing the cases")
            found = explore(cases)
            return found, exploration_report(found), usable_columns(cases, imported)

        self._run(work, lambda result: self._explored(*result))

    def _explored(self, found: Exploration, document: Document, subgroups: dict[str, str]) -> None:
        self._forget_from(Step.EXPLORE)
        explored = partial(
            ExplorePage,
            found,
            document,
            lambda: self._go(Step.TRAIN),
            self._recode,
            lambda: self._go(Step.VALIDATE),
        )
        self._put(Step.EXPLORE, explored)
        page = partial(TrainPage, found, lambda plan, name: self._train(found.cases, plan, name))
        self._subgroups = subgroups
        self._put(Step.TRAIN, page)
        validate = partial(
            ValidatePage,
            found.cases,
            self._data.preview.imported,
            subgroups,
            lambda: (self._login.clinic, self._session.settings),
            self._run,
        )
        self._put(Step.VALIDATE, validate)
        joint = partial(
            JointPage,
            found.cases,
            lambda: self._login.clinic,
            self._run,
            lambda model: self._train(found.cases, lambda: Adoption(model), ""),
        )
        self._put(Step.JOINT, joint)
        self._go(Step.EXPLORE)

    def _recode(self) -> None:
        self._go(Step.DATA)
        if (preview := self._data.preview).path:
            preview.read_as_outcome(preview.outcome.currentText())

    def _train(self, cases: Cases, plan: Callable[[], Recipe | Adoption], name: str) -> None:
        clinic = self._login.clinic

        def work(progress: Progress) -> tuple[Candidate, list[ComparisonPage]]:
            candidate = activation.candidate_for_clinic(
                clinic, cases, plan(), summary, name, progress
            )
            return candidate, comparison_pages(candidate)

        self._forget_from(Step.COMPARE)
        self._run(work, lambda result: self._trained(*result))

    def _trained(self, candidate: Candidate, pages: list[ComparisonPage]) -> None:
        compare = partial(
            ComparePage,
            pages,
            self._subgroups,
            lambda: self._export_report(candidate),
            lambda subgroups: self._write_folder(candidate, subgroups),
            lambda: self._go(Step.ACTIVATE),
        )
        activate = partial(
            ActivatePage,
            candidate,
            lambda: self._login.with_administrator(
                lambda clinic: self._activate(clinic, candidate)
            ),
            lambda: self._export_model(candidate),
        )
        self._put(Step.COMPARE, compare)
        self._put(Step.ACTIVATE, activate)
        self._go(Step.COMPARE)

    def _export_report(self, candidate: Candidate) -> None:
        if path := where_to_save(self, "Export the report", "report.html", "Web page (*.html)"):

            def work(progress: Progress) -> None:
                progress(0.5, "Writing the report")
                write_report(tripod_report(candidate), path)

            self._run(work, lambda _: self.outcome.say(f"Wrote {path}.", "good"))

    def _write_folder(self, candidate: Candidate, subgroups: list[str]) -> None:
        clinic, imported = self._login.clinic, self._data.preview.imported
        if folder := where_to_put_folder(self, f"training-{date.today()}"):

            def work(progress: Progress) -> Path:
                note_export(clinic, folder)
                return write_training_folder(candidate, folder, subgroups, imported, progress)

            self._run(work, lambda report: self.outcome.say(f"Wrote {report}.", "good"))

    def _export_model(self, candidate: Candidate) -> None:
        clinic = self._login.clinic
        if path := where_to_export(self):
            self._run(
                lambda _: activation.export(clinic, candidate, path),
                lambda _: self.outcome.say(f"Wrote {path}.", "good"),
            )

    def _activate(self, clinic: Clinic, candidate: Candidate) -> None:
        question = (
            f"Use {candidate.main.model.card.name} for every exam from now on?",
            *consequences(candidate),
            "This is recorded under your name, and you can roll it back.",
        )

        def activated() -> None:
            if isinstance(page := self.pages.get(Step.ACTIVATE), ActivatePage):
                page.show_activated()

        if ask(self, "\n\n".join(question), "Activate"):
            self._change(lambda: activation.activate(clinic, candidate, summary), then=activated)

    def _change(
        self, change: Callable[[], object], done: str = "", then: Callable[[], None] | None = None
    ) -> None:
        """Change the clinic's models, and say which are in use from then on."""
        clinic, settings = self._login.clinic, self._session.settings

        def work(progress: Progress) -> str:
            progress(0.5, "Saving")
            change()
            models = models_in_use(clinic, settings)  # unpacked here, so that the window need not
            cards = (models.risk.card, models.types.card)
            names = listed(card.name for card in cards if not card.simulated)
            return f"{done} In use: {names or 'no local model'}.".lstrip()

        def changed(report: str) -> None:
            self._login.models_changed()
            if then:
                then()
            self._go(Step.MODELS)
            self.outcome.say(report, "good")

        self._run(work, changed)
