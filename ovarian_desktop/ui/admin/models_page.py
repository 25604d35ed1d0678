"""The clinic's models, past and present: to go back to, to export or to delete."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from ovarian_desktop.models.card import TopLineRole
from ovarian_desktop.models.file import SUFFIX
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.values import LocalModel
from ovarian_desktop.reports.training.report import PRIVACY
from ovarian_desktop.reports.training.top_line import ROLES
from ovarian_desktop.research.training.activation import is_judged_for, referral_policy
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.widgets.inputs import where_to_save
from ovarian_desktop.ui.widgets.messages import ask
from ovarian_desktop.ui.widgets.panels import column, row, scrolling
from ovarian_desktop.ui.widgets.table import TableView
from ovarian_desktop.ui.widgets.text import NoticeLabel, button, label
from ovarian_desktop.ui.wording import moment

Change = Callable[[Callable[[], object], str], None]
"""Does work on the record in the background, and then says this, and which models are in use."""

_KINDS = {"risk": "Benign or malignant", "type": "Tumour types"}


def where_to_export(parent: QWidget) -> Path | None:
    if not ask(parent, f"{PRIVACY} The exported file is not encrypted.", "Export"):
        return None
    return where_to_save(parent, "Export the model", f"model{SUFFIX}", f"Model (*{SUFFIX})")


class ModelsPage(QWidget):
    def __init__(self, clinic: Clinic, session: Session, change: Change) -> None:
        super().__init__()
        self._clinic, self._session, self._change = clinic, session, change
        self._models = clinic.models.listed()
        header = ("Model", "Version", "Kind", "In use", "Top line", "Added", "By")
        self.table = TableView("The clinic's models", header)
        self.table.show_rows([_described(model) for model in self._models])
        history = TableView(
            "Changes of model", ("When", "Who", "Kind", "Change", "In use from then on")
        )
        history.show_rows(
            [
                (moment(each.at), each.user, _KINDS[each.kind], each.action, each.name or "none")
                for each in clinic.models.history()
            ]
        )
        self._validation = label(wrap=True)
        self._erased, self.outdated = NoticeLabel(), NoticeLabel()
        self.use = button("Use this model…", self._use)
        self.stop = button("Stop using it…", self._stop)
        self.export = button("Export…", self._export)
        self.delete = button("Delete…", self._delete)
        self.go = button("Roll back…", self._roll_back)
        details = (self._validation, self._erased, self.outdated)
        buttons = row(self.use, self.stop, self.export, self.delete, None, self.go)
        page = QWidget()
        page.setLayout(column(self.table, *details, buttons, label("History", "heading"), history))
        self.setLayout(column(scrolling(page, "Models")))
        self.table.selected_changed.connect(self._offer_actions)
        self.table.selectRow(next((at for at, each in enumerate(self._models) if each.active), 0))
        self._offer_actions()

    @property
    def _selected(self) -> LocalModel:
        return self._models[self.table.selected or 0]

    def _offer_actions(self) -> None:
        model = self._selected
        self._validation.setText(f"{model.name}: {model.notes['validation']}")
        self.use.setEnabled(not model.active)
        self.stop.setEnabled(model.active)
        erased = (
            f"Patients erased since this model was trained on them: {model.erased_patients}. It "
            "was shaped by their data: train a new one, and delete it."
        )
        self._erased.say(erased if model.erased_patients else "", "caution")
        judged = is_judged_for(model, referral_policy(self._session.settings))
        outdated = (
            "Its place in the top line was not judged at today's referral risk and prevalence. "
            "Train or validate it again, and activate the result."
        )
        self.outdated.say(
            outdated if model.notes["joins_top_line"] and not judged else "", "caution"
        )

    def showEvent(self, event: QShowEvent) -> None:
        self._offer_actions()  # The settings may have changed meanwhile.

    def _use(self) -> None:
        model, clinic = self._selected, self._clinic
        if ask(self, f"Use {model.name} for every exam from now on?", "Use it"):
            self._change(lambda: clinic.models.activate(model.id), "")

    def _stop(self) -> None:
        model, clinic = self._selected, self._clinic
        if ask(self, f"Stop using {model.name}? It stays in this list.", "Stop using it"):
            self._change(lambda: clinic.models.deactivate(model.kind), "")

    def _roll_back(self) -> None:
        kind, clinic = self._selected.kind, self._clinic
        question = f"Go back to the model ({_KINDS[kind].lower()}) that was in use before, if any?"
        if ask(self, question, "Roll back"):
            self._change(lambda: clinic.models.roll_back(kind), "Rolled back.")

    def _export(self) -> None:
        model, clinic = self._selected, self._clinic
        if path := where_to_export(self):
            self._change(lambda: clinic.models.export(model.id, path), f"Wrote {path}.")

    def _delete(self) -> None:
        model, clinic = self._selected, self._clinic
        in_use = " It is in use, and exams will go without it." if model.active else ""
        if ask(self, f"Delete {model.name} for good?{in_use}", "Delete"):
            self._change(lambda: clinic.models.delete(model.id), f"{model.name} is deleted.")


def _described(model: LocalModel) -> tuple[str, ...]:
    # Notes from version 0.1.0 say only whether it joins.
    released = (
        TopLineRole.HIGHER_OF_TWO if model.notes["joins_top_line"] else TopLineRole.PANEL_ONLY
    )
    return (
        model.name,
        model.notes["version"],
        _KINDS[model.kind],
        "In use" if model.active else "",
        ROLES[TopLineRole(model.notes.get("top_line", released))],
        moment(model.added_at),
        model.added_by,
    )
