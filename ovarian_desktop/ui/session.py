"""What the window is working on: one exam, with the settings and models that assess it."""

from functools import cached_property

from PySide6.QtCore import QObject, Signal, SignalInstance

from ovarian_desktop.assessment.assess import Assessment, assess_exam
from ovarian_desktop.assessment.results import Models, demonstration_models
from ovarian_desktop.exam.declaration import Field
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.record.settings import Settings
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

    @cached_property
    def assessment(self) -> Assessment:
        """Dropped at every change, so that not even a fault can leave a stale one."""
        return assess_exam(self.exam, self.models, self.settings)

    @cached_property
    def findings(self) -> list[Findings]:
        return self.exam.findings(self.own_fields)

    @cached_property
    def own_fields(self) -> tuple[Field, ...]:
        return self.models.own_fields

    def report(self, *, demonstration: bool = False) -> ExamReport:
        clinic, example = self.settings.clinic_name, self.is_example
        return exam_report(self.assessment, clinic, example=example, demonstration=demonstration)

    def edit(self, exam: Exam) -> None:
        self.exam = exam
        self.lesion = min(self.lesion, len(exam.lesions) - 1)
        self._announce(self.edited)

    def load(self, exam: Exam, example: bool = False) -> None:
        self.exam, self.is_example, self.lesion = exam, example, 0
        self._announce(self.replaced)
        self.choose_lesion(self.assessment.leading)

    def choose_lesion(self, position: int) -> None:
        self.lesion = position
        self.lesion_changed.emit()

    def use_models(self, models: Models) -> None:
        self.models = models
        self._announce(self.configured)

    def use_settings(self, settings: Settings) -> None:
        self.settings = settings
        self._announce(self.settings_changed, self.configured)

    def _announce(self, *signals: SignalInstance) -> None:
        for derived in ("assessment", "findings", "own_fields"):
            vars(self).pop(derived, None)
        for signal in (*signals, self.assessed):
            signal.emit()
