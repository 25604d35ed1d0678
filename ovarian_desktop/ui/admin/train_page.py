"""Step 3: one button, and the recipe's choices for those who want them."""

from collections.abc import Callable, Container

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from ovarian_desktop.research.training.exploration import Exploration
from ovarian_desktop.research.training.inputs import InputProfile, default_inputs
from ovarian_desktop.research.training.recipe import Recipe
from ovarian_desktop.ui.widgets.inputs import choice
from ovarian_desktop.ui.widgets.panels import Card, column, row, scrolling
from ovarian_desktop.ui.widgets.text import button, label

_STATES = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}
_MODELS = {
    "plain": "Benign or malignant",
    "hybrid": "Benign or malignant, starting from ADNEX",
    "types": "Four tumour types",
}
_ABOUT = {
    "plain": "A Bayesian LS-SVM that learns from your cases alone.",
    "hybrid": "Learns only how your patients differ from ADNEX's. The better choice for a small "
    "clinic whose data hold ADNEX's inputs.",
    "types": "Benign, borderline, primary invasive and metastatic. It needs 20 cases of each.",
}
_KERNELS = {"auto": "Automatic", "rbf": "RBF", "linear": "Linear"}
_SELECTIONS = {
    "none": "Use all that are ticked",
    "evidence": "Choose among them by the evidence",
    "rank-one": "Choose among them by leave-one-out AUC",
    "ard": "Choose among them by relevance (ARD)",
}
_VALIDATIONS = {
    "repeated": "Repeated cross-validation",
    "temporal": "Temporal: test on the later exams",
}
_POSTERIORS = {"calibrated": "Calibrated", "paper": "The paper's (cannot be activated)"}


class _TickList(QListWidget):
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """A click on the words ticks too, as it does for a check box."""
        if item := self.itemAt(event.position().toPoint()):
            item.setCheckState(_STATES[item.checkState() != _STATES[True]])


class TrainPage(QWidget):
    def __init__(self, explored: Exploration, train: Callable[[Recipe, str], None]) -> None:
        super().__init__()
        self._columns = columns = explored.columns
        self._defaults: tuple[str, ...] = ()
        self.name = QLineEdit(placeholderText="Optional", maxLength=60)
        self.model, self.kernel = choice(_MODELS), choice(_KERNELS)
        self.selection, self.validation = choice(_SELECTIONS), choice(_VALIDATIONS)
        self.posterior = choice(_POSTERIORS)
        self.prune = QCheckBox("Prune the easy cases")
        self.log_skewed = QCheckBox("Take the logarithm of skewed markers, such as HE4")
        self.prune.setChecked(Recipe().prunes(len(explored.cases)))
        self.log_skewed.setChecked(Recipe.log_skewed)
        self.inputs = _TickList()
        self.inputs.setAccessibleName("Inputs")
        self._items = {name: _item(each) for name, each in columns.items()}
        usual = default_inputs(Recipe(), columns)
        for name in sorted(columns, key=lambda name: name not in usual):
            self.inputs.addItem(self._items[name])
        self._about = label(role="muted", wrap=True)
        self._count = label(role="heading")
        self.go = button(
            "Train and validate", lambda: train(self.recipe, self.name.text()), "primary"
        )
        self._lay_out()
        self.model.currentIndexChanged.connect(self._follow_choices)
        self.selection.currentIndexChanged.connect(self._follow_choices)
        self.inputs.itemChanged.connect(self._count_inputs)
        self._follow_choices()

    @property
    def recipe(self) -> Recipe:
        model, ticked = self.model.currentData(), self.ticked
        return Recipe(
            four_classes=model == "types",
            hybrid=model == "hybrid",
            kernel=self.kernel.currentData(),
            inputs=() if set(ticked) == set(self._defaults) else ticked,
            selection=self.selection.currentData(),
            log_skewed=self.log_skewed.isChecked(),
            prune=self.prune.isChecked(),
            posterior=self.posterior.currentData() if model == "plain" else "calibrated",
            validation=self.validation.currentData(),
        )

    @property
    def ticked(self) -> tuple[str, ...]:
        return tuple(
            name for name, item in self._items.items() if item.checkState() == _STATES[True]
        )

    def _lay_out(self) -> None:
        form = QFormLayout(labelAlignment=Qt.AlignmentFlag.AlignLeft, verticalSpacing=8)
        questions = {
            "Name": self.name,
            "Model": self.model,
            "": self._about,
            "Kernel": self.kernel,
            "Input selection": self.selection,
            "Validation": self.validation,
            "Posterior": self.posterior,
        }
        for text, control in questions.items():
            control.setAccessibleName(text)
            form.addRow(label(text), control)
        for box in (self.prune, self.log_skewed):
            form.addRow(label(), box)
        advice = label(
            "The defaults suit most clinics. If CA 125 is an input, a companion model without it "
            "is trained too, for exams at which the result is not back yet.",
            wrap=True,
        )
        suitable = [name for name, each in self._columns.items() if each.suitable]
        every = button("All that are fit", lambda: self._tick(suitable), "quiet")
        reset = button("The defaults", lambda: self._tick(self._defaults), "quiet")
        own = "The exam form will ask for any of the file's own columns that the model uses."
        cards = row(
            Card(label("Recipe", "title"), advice, form, None, spacing=10),
            Card(row(self._count, None, every, reset), self.inputs, label(own, "muted", wrap=True)),
        )
        for position in range(2):
            cards.setStretch(position, 1)
        recipe = QWidget()
        recipe.setLayout(cards)
        self.setLayout(column(scrolling(recipe, "Recipe"), row(None, self.go)))

    def _follow_choices(self) -> None:
        """Inputs that the user has not touched follow the kind of model."""
        recipe = self.recipe
        self._about.setText(_ABOUT[self.model.currentData()])
        self.prune.setEnabled(recipe.plain)
        self.posterior.setEnabled(recipe.plain)
        self._defaults = default_inputs(recipe, self._columns)
        if not recipe.inputs:
            self._tick(self._defaults)

    def _tick(self, names: Container[str]) -> None:
        for name, item in self._items.items():
            item.setCheckState(_STATES[name in names])
        self._count_inputs()

    def _count_inputs(self) -> None:
        count = len(self.ticked)
        self._count.setText(f"Inputs: {count} ticked" if count else "Tick at least one input")
        self.go.setEnabled(count > 0)


def _item(offered: InputProfile) -> QListWidgetItem:
    remarks = {
        "own column": offered.is_own,
        f"{1 - offered.answered:.0%} missing": offered.answered < 0.995,
        "its gaps give away the outcome": offered.leaks and not offered.outcome_proxy,
        "numbers the rows": offered.is_row_number,
        "gives away the outcome": offered.outcome_proxy,
        "hardly varies": not offered.varies,
    }
    remark = ", ".join(text for text, applies in remarks.items() if applies)
    item = QListWidgetItem(f"{offered.label}  ({remark})" if remark else offered.label)
    item.setCheckState(_STATES[False])
    return item
