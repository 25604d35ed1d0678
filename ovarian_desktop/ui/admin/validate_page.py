"""Validation without training: the published scores, and any model or column, on the cases."""

from collections.abc import Callable, Mapping
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFileDialog, QLineEdit, QMenu, QWidget

from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.exchange.tables.importing import Imported
from ovarian_desktop.models.file import SUFFIX
from ovarian_desktop.progress import Progress, portion
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.reports.document import Document
from ovarian_desktop.reports.validation.report import validation_report, write_validation
from ovarian_desktop.research.training.cases import Cases
from ovarian_desktop.research.validation.external import (
    ExternalValidation,
    ValidationPlan,
    parse_cut_off,
    validate,
)
from ovarian_desktop.research.validation.in_the_clinic import chosen_models, note_export
from ovarian_desktop.ui.theme import restyle
from ovarian_desktop.ui.widgets.document_view import DocumentView
from ovarian_desktop.ui.widgets.inputs import line, where_to_put_folder
from ovarian_desktop.ui.widgets.panels import column, row, scrolling
from ovarian_desktop.ui.widgets.text import NoticeLabel, button, note, tooltip

Run = Callable[[Callable[[Progress], Any], Callable[[Any], object]], None]
"""Does the work in the background, and then hands its result on."""

_OPTIONS_WIDTH = 210
_LETTERS_SHOWN = 22


class _Chosen(QWidget):
    """A button with a menu of what is on offer, over a check box for each thing taken from it."""

    def __init__(
        self,
        title: str,
        offered: Mapping[Any, str],
        changed: Callable[[], None],
        *,
        with_cut_off: bool = False,
    ) -> None:
        super().__init__()
        self._changed, self._with_cut_off = changed, with_cut_off
        self.boxes: dict[Any, QCheckBox] = {}
        self.cut_offs: dict[Any, QLineEdit] = {}
        self.menu = QMenu(self)
        for key, text in offered.items():
            self.menu.addAction(text.replace("&", "&&"), partial(self.add, key, text))
        self.add_button = button(f"{title}…", self._offer)
        self._rows = column(self.add_button, spacing=4)
        self.setLayout(self._rows)

    @property
    def ticked(self) -> list[Any]:
        return [key for key, box in self.boxes.items() if box.isChecked()]

    def add(self, key: object, text: str) -> None:
        if key not in self.boxes:
            shown = text if len(text) <= _LETTERS_SHOWN else f"{text[: _LETTERS_SHOWN - 1]}…"
            self.boxes[key] = box = QCheckBox(shown.replace("&", "&&"))
            box.setAccessibleName(text)
            box.setToolTip(tooltip(text))
            box.toggled.connect(self._changed)
            self._append(box)
            if self._with_cut_off:
                self.cut_offs[key] = cut_off = line(hint="Its cut-off, if it has one")
                cut_off.setAccessibleName(f"Cut-off of {text}")
                cut_off.textChanged.connect(self._changed)
                self._append(cut_off)
        self.boxes[key].setChecked(True)
        self.cut_offs.get(key, self.add_button).setFocus()

    def _append(self, widget: QWidget) -> None:
        last = self.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)[-1]
        self._rows.addWidget(widget)
        self.setTabOrder(last, widget)

    def _offer(self) -> None:
        self.menu.popup(self.add_button.mapToGlobal(self.add_button.rect().bottomLeft()))


class ValidatePage(QWidget):
    def __init__(
        self,
        cases: Cases,
        imported: Imported | None,
        subgroups: Mapping[str, str],
        context: Callable[[], tuple[Clinic | None, Settings]],
        run: Run,
    ) -> None:
        """`subgroups` are the titles of the columns that give any, by name."""
        super().__init__()
        self._cases, self._imported, self._context, self._run = cases, imported, context, run
        self._result: tuple[ExternalValidation, Document] | None = None
        self.verdict = NoticeLabel()
        self.view = DocumentView("The validation")
        self.write = button("Write the folder…", self._write)
        self.go = button("Validate", self._validate, "primary")

        clinic = context()[0]
        local = {each.id: each.name for each in clinic.models.listed()} if clinic else {}
        self.models = _Chosen("Add a model", local, self._outdate)
        self.models.menu.addAction("From a file…", self._choose_model)
        scores = {own.name: own.label for own in cases.own_fields}
        self.columns = _Chosen("Add a score column", scores, self._outdate, with_cut_off=True)
        self.subgroups = _Chosen("Add subgroups", subgroups, self._outdate)
        self.columns.add_button.setEnabled(bool(scores))
        self.subgroups.add_button.setEnabled(bool(subgroups))
        always = note("Menopause, and the cases without borderline tumours, are always given.")
        options = QWidget()
        options.setLayout(column(self.models, self.columns, self.subgroups, always, None))
        side = scrolling(options, "What else to validate")
        side.setFixedWidth(_OPTIONS_WIDTH)
        results = column(self.verdict, self.view)
        results.setStretch(1, 1)
        self.setLayout(column(row(side, results), row(None, self.write, self.go)))
        self._outdate()

    def _choose_model(self) -> None:
        kinds = f"Models (*{SUFFIX});;All files (*)"
        if chosen := QFileDialog.getOpenFileName(self, "Add a model file", "", kinds)[0]:
            self.models.add(Path(chosen), Path(chosen).name)

    def _outdate(self) -> None:
        """Results of other choices must not pass for the present ones."""
        self._show(None)
        self.verdict.say(
            f"Validate measures every published score that these {len(self._cases):,} cases allow, "
            "and whatever you add. Nothing is trained, and nothing changes in the clinic."
        )

    def _validate(self) -> None:
        cases, imported, (clinic, settings) = self._cases, self._imported, self._context()
        ticked, subgroups = self.models.ticked, self.subgroups.ticked
        typed = {name: self.columns.cut_offs[name].text() for name in self.columns.ticked}

        def work(progress: Progress) -> tuple[ExternalValidation, Document]:
            columns = {name: parse_cut_off(name, text) for name, text in typed.items()}
            models, seen = chosen_models(clinic, ticked, cases)
            plan = ValidationPlan(models, columns, subgroups, settings, seen)
            validation = validate(cases, plan, imported, portion(progress, 0, 0.9))
            progress(0.9, "Working out the figures")
            return validation, validation_report(validation)

        self._run(work, self._show)

    def _show(self, result: tuple[ExternalValidation, Document] | None) -> None:
        self._result = result
        self.verdict.say("")
        self.view.show_document(result[1] if result else None)
        self.write.setEnabled(result is not None)
        restyle(self.write, role="primary" if result else "normal")
        restyle(self.go, role="normal" if result else "primary")

    def _write(self) -> None:
        result, clinic = self._result, self._context()[0]
        if result and (folder := where_to_put_folder(self, f"validation-{date.today()}")):

            def work(progress: Progress) -> Path:
                note_export(clinic, folder)
                return write_validation(*result, folder, progress)

            self._run(work, lambda report: self.verdict.say(f"Wrote {report}.", "good"))
