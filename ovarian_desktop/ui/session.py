"""What the window is working on: one exam, with the settings and models that assess it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from PySide6.QtCore import QObject, Signal, SignalInstance

from ovarian_desktop.assessment.assess import Assessment, assess_exam
from ovarian_desktop.assessment.results import Models, demonstration_models
from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.exam.declaration import Field
from ovarian_desktop.exam.earlier import EarlierLesion, by_lesion, linked
from ovarian_desktop.exam.exam import LESION_ID, Exam, Texts
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.ovaries import lesion_positions
from ovarian_desktop.reports.exam.page import ExamReport
from ovarian_desktop.reports.exam.report import exam_report


class Session(QObject):
    edited = Signal()
    """An answer has changed."""
    replaced = Signal()
    """Another exam has taken this one's place."""
    settings_changed = Signal()
    configured = Signal()
    """The settings or the models have changed."""
    assessed = Signal()
    """Follows each of the above."""
    lesion_changed = Signal()

    def __init__(self, settings: Settings | None = None) -> None:
        super().__init__()
        self.settings = settings or Settings()
        self.models = demonstration_models(self.settings.demonstration_model)
        self.exam = Exam()
        self.is_example = False
        self.lesion = 0
        """The position of the lesion that is on show."""
        self.history: dict[str, list[EarlierLesion]] = {}
        """Her earlier scans of each lesion, by its identity, oldest first."""

    @cached_property
    def assessment(self) -> Assessment:
        """Dropped at every change, so that not even a fault can leave a stale one."""
        return assess_exam(self.exam, self.models, self.settings, self.history)

    @cached_property
    def findings(self) -> list[Findings]:
        return self.exam.findings(self.own_fields)

    @cached_property
    def own_fields(self) -> tuple[Field, ...]:
        return self.models.own_fields

    def report(self, *, demonstration: bool = False) -> ExamReport:
        return exam_report(self.assessment, example=self.is_example, demonstration=demonstration)

    def edit(self, exam: Exam, lesion: int | None = None) -> None:
        self.exam = exam
        self.lesion = self._nearest_lesion(self.lesion if lesion is None else lesion)
        self._announce(self.edited)

    def load(self, exam: Exam, example: bool = False) -> None:
        self.exam, self.is_example, self.lesion = exam, example, 0
        self.history = {}
        self._announce(self.replaced)
        self.choose_lesion(self.assessment.leading)

    def fill_in(self, texts: Texts) -> None:
        """Set answers that are asked once. An empty text clears one."""
        patient = {name: text for name, text in {**self.exam.patient, **texts}.items() if text}
        if patient != self.exam.patient:
            self.edit(replace(self.exam, patient=patient))

    def show_earlier(self, scans: Sequence[EarlierLesion]) -> None:
        """Offer her earlier lesions. Ties to those of the patient on offer until now are undone."""
        history = by_lesion(scans)
        if history == self.history:
            return
        gone, self.history = self.history.keys() - history.keys(), history
        lesions = tuple(
            linked(each, None) if each.get(LESION_ID) in gone else each
            for each in self.exam.lesions
        )
        if lesions == self.exam.lesions:
            self._announce()
        else:
            self.edit(replace(self.exam, lesions=lesions))

    def choose_lesion(self, position: int) -> None:
        self.lesion = self._nearest_lesion(position)
        self.lesion_changed.emit()

    def use_models(self, models: Models) -> None:
        self.models = models
        self._announce(self.configured)

    def use_settings(self, settings: Settings) -> None:
        self.settings = settings
        self._announce(self.settings_changed, self.configured)

    def _nearest_lesion(self, position: int) -> int:
        """An ovary without a lesion is on show only if the exam has no lesion."""
        positions = lesion_positions(self.exam) or range(len(self.exam.lesions))
        return min(positions, key=lambda each: abs(each - position))

    def _announce(self, *signals: SignalInstance) -> None:
        for derived in ("assessment", "findings", "own_fields"):
            vars(self).pop(derived, None)
        for signal in (*signals, self.assessed):
            signal.emit()
