"""Step 3: one button, and the recipe's choices for those who want them."""

from collections.abc import Callable, Container
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from ovarian_desktop.models.file import SUFFIX, load_model
from ovarian_desktop.reports.training.cases import next_step
from ovarian_desktop.research.training.adoption import Adoption
from ovarian_desktop.research.training.exploration import Exploration
from ovarian_desktop.research.training.inputs import InputProfile, default_inputs
from ovarian_desktop.research.training.recipe import Recipe
from ovarian_desktop.ui.widgets.inputs import choice
from ovarian_desktop.ui.widgets.panels import Card, column, row, scrolling
from ovarian_desktop.ui.widgets.text import button, label

Start = Callable[[Callable[[], Recipe | Adoption], str], None]
"""Takes what gives the plan, which may have to read a file, and the model's name."""

_STATES = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}
_MODELS = {
    "auto": "Benign or malignant: choose the recipe for me",
    "plain": "Benign or malignant, from my cases alone",
    "hybrid": "Benign or malignant, starting from ADNEX",
    "types": "Tumour types",
    "recalibrate": "Recalibrate ADNEX",
    "file": "A model file from elsewhere",
}
_ABOUT = {
    "auto": "A Bayesian LS-SVM is trained, and tested on cases that it has not seen. The simplest "
    "recipe stands unless another is clearly better.",
    "plain": "A Bayesian LS-SVM learns from your cases alone.",
    "hybrid": "A Bayesian LS-SVM learns only how your patients differ from ADNEX's.",
    "types": "A model of benign, borderline, primary invasive and, if there are any, metastatic "
    "tumours. It needs 20 cases of each.",
    "recalibrate": "ADNEX's risks are all moved up or down to fit your patients, and tested on "
    "cases that had no part in that.",
    "file": "A model from the command line or another hospital is tested on your cases. None of "
    "them may be among those that it was trained on.",
}
_ACTIONS = {"recalibrate": "Recalibrate and validate", "file": "Choose the file and validate…"}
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
_PRUNING = {None: "Automatic", True: "Prune the easy cases", False: "Keep every case"}
_POSTERIORS = {"calibrated": "Calibrated", "paper": "The paper's (cannot be activated)"}


class _TickList(QListWidget):
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """A click on the words ticks too, as it does for a check box."""
        if item := self.itemAt(event.position().toPoint()):
            item.setCheckState(_STATES[item.checkState() != _STATES[True]])


class TrainPage(QWidget):
    def __init__(self, explored: Exploration, start: Start) -> None:
        super().__init__()
        self._explored, self._start = explored, start
        self._columns = columns = explored.columns
        self._defaults: tuple[str, ...] = ()
        self.name = QLineEdit(placeholderText="Optional", maxLength=60)
        self.model = choice(_MODELS, "recalibrate" if explored.recalibration_suits else "auto")
        self.kernel, self.posterior = choice(_KERNELS), choice(_POSTERIORS)
        self.selection, self.validation = choice(_SELECTIONS), choice(_VALIDATIONS)
        self.prune = choice(_PRUNING)
        self.log_skewed = QCheckBox("Take the logarithm of skewed markers, such as HE4")
        self.recalibrate = QCheckBox("Recalibrate it to my cases")
        self.log_skewed.setChecked(Recipe.log_skewed)
        self.inputs = _TickList()
        self.inputs.setAccessibleName("Inputs")
        self._items = {name: _item(each) for name, each in columns.items()}
        usual = default_inputs(Recipe(), columns)
        for name in sorted(columns, key=lambda name: name not in usual):
            self.inputs.addItem(self._items[name])
        self._about, self._count = label(wrap=True), label(role="heading")
        self.go = button("", self._go, "primary")
        self.advanced = button("", self._toggle_advanced, "quiet")
        self._choices = QWidget()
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
            hybrid=None if model == "auto" else model == "hybrid",
            kernel=self.kernel.currentData(),
            inputs=() if set(ticked) == set(self._defaults) else ticked,
            selection=self.selection.currentData(),
            log_skewed=self.log_skewed.isChecked(),
            prune=self.prune.currentData(),
            posterior=self.posterior.currentData() if model in ("auto", "plain") else "calibrated",
            validation=self.validation.currentData(),
        )

    @property
    def ticked(self) -> tuple[str, ...]:
        return tuple(
            name for name, item in self._items.items() if item.checkState() == _STATES[True]
        )

    def _go(self) -> None:
        model, name, recalibrate = self.model.currentData(), self.name.text(), self.recalibrate
        if model == "file":
            path, _ = QFileDialog.getOpenFileName(self, "Open a model", "", f"Model (*{SUFFIX})")
            if path:
                again = recalibrate.isChecked()
                self._start(lambda: Adoption(load_model(Path(path)), again), name)
        else:
            plan = Adoption() if model == "recalibrate" else self.recipe
            self._start(lambda: plan, name)

    def _lay_out(self) -> None:
        self._form = QFormLayout(labelAlignment=Qt.AlignmentFlag.AlignLeft, verticalSpacing=8)
        questions = {
            "Model": self.model,
            "Name": self.name,
            "Kernel": self.kernel,
            "Input selection": self.selection,
            "Validation": self.validation,
            "Pruning": self.prune,
            "Posterior": self.posterior,
        }
        for text, control in questions.items():
            control.setAccessibleName(text)
            self._form.addRow(label(text), control)
        for box in (self.log_skewed, self.recalibrate):
            self._form.addRow(label(), box)
        suitable = [name for name, each in self._columns.items() if each.suitable]
        every = button("All that are fit", lambda: self._tick(suitable), "quiet")
        reset = button("The defaults", lambda: self._tick(self._defaults), "quiet")
        own = "The exam form will ask for any of the file's own columns that the model uses."
        heading = row(self._count, None, every, reset)
        self._inputs = Card(heading, self.inputs, label(own, "muted", wrap=True))
        cards = row(Card(self._form, None), self._inputs)
        for position in range(2):
            cards.setStretch(position, 1)
        self._choices.setLayout(cards)
        enough = label(next_step(self._explored), "heading", wrap=True)
        more = label(
            "Other kinds of model, a model file from elsewhere, the inputs.", "muted", wrap=True
        )
        page, summary = QWidget(), Card(enough, self._about, row(self.go, None), spacing=12)
        toggle = row(self.advanced, more)
        page.setLayout(layout := column(summary, toggle, self._choices))
        toggle.setStretch(1, 1)
        layout.setStretchFactor(self._choices, 1)
        layout.addStretch()
        self.setLayout(column(scrolling(page, "Recipe")))
        self._show_advanced(False)

    def _toggle_advanced(self) -> None:
        self._show_advanced(self._choices.isHidden())

    def _show_advanced(self, shown: bool) -> None:
        self._choices.setVisible(shown)
        self.advanced.setText("Hide advanced" if shown else "Advanced…")

    def _follow_choices(self) -> None:
        """Inputs that the user has not touched follow the kind of model."""
        recipe, model = self.recipe, self.model.currentData()
        trains = model not in _ACTIONS
        self._about.setText(_ABOUT[model])
        self.go.setText(_ACTIONS.get(model, "Train and validate"))
        for control in (self.kernel, self.selection, self.validation, self.log_skewed):
            self._form.setRowVisible(control, trains)
        for plain_only in (self.prune, self.posterior):
            self._form.setRowVisible(plain_only, trains and recipe.plain)
        self._form.setRowVisible(self.recalibrate, model == "file")
        self._inputs.setEnabled(trains)
        self._defaults = default_inputs(recipe, self._columns)
        self._tick(recipe.inputs or self._defaults)

    def _tick(self, names: Container[str]) -> None:
        for name, item in self._items.items():
            item.setCheckState(_STATES[name in names])
        self._count_inputs()

    def _count_inputs(self) -> None:
        count = len(self.ticked)
        self._count.setText(f"Inputs: {count} ticked" if count else "Tick at least one input")
        self.go.setEnabled(count > 0 or self.model.currentData() in _ACTIONS)


def _item(offered: InputProfile) -> QListWidgetItem:
    remarks = {
        "own column": offered.is_own,
        f"{1 - offered.answered:.0%} missing": offered.answered < 0.995,
        "its gaps give away the outcome": offered.leaks and not offered.outcome_proxy,
        "numbers the rows": offered.is_row_number,
        "gives away the outcome": offered.outcome_proxy,
        "implausible": offered.implausible,
        "hardly varies": not offered.varies,
    }
    remark = ", ".join(text for text, applies in remarks.items() if applies)
    item = QListWidgetItem(f"{offered.label}  ({remark})" if remark else offered.label)
    item.setCheckState(_STATES[False])
    return item
