"""Validation without training: the published scores, and any model or column, on the cases."""

from collections.abc import Callable, Mapping
from datetime import date
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QFileDialog, QGridLayout, QLineEdit, QWidget

from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.exchange.tables.importing import Imported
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
from ovarian_desktop.ui.widgets.text import NoticeLabel, button, label, note, tooltip

Run = Callable[[Callable[[Progress], Any], Callable[[Any], object]], None]
"""Does the work in the background, and then hands its result on."""

_OPTIONS_WIDTH = 270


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
        local = clinic.models.listed() if clinic else []
        self.models: dict[int | Path, QCheckBox] = {each.id: self._box(each.name) for each in local}
        self.add_model = button("Add a model file…", self._choose_model)
        self._model_list = column(*self.models.values(), spacing=2)
        self.subgroups = {name: self._box(title) for name, title in subgroups.items()}
        self.columns: dict[str, tuple[QCheckBox, QLineEdit]] = {}
        scores = QGridLayout()
        scores.setVerticalSpacing(2)
        for at, own in enumerate(cases.own_fields):
            box, cut_off = self.columns[own.name] = self._box(own.label), line(hint="Cut-off")
            cut_off.setAccessibleName(f"Cut-off of {own.label}")
            cut_off.setFixedWidth(70)
            cut_off.textChanged.connect(self._outdate)
            scores.addWidget(box, at, 0)
            scores.addWidget(cut_off, at, 1)
            cut_off.hide()
            box.toggled.connect(cut_off.setVisible)
        options = QWidget()
        options.setLayout(
            column(
                label("Models", "heading"),
                self._model_list,
                self.add_model,
                label("Subgroups", "heading"),
                note("Besides menopause, and without borderline tumours."),
                column(*self.subgroups.values(), spacing=2),
                label("Columns that hold a score", "heading"),
                scores if self.columns else note("These cases have no further column of numbers."),
                None,
            )
        )
        side = scrolling(options, "What else to validate")
        side.setFixedWidth(_OPTIONS_WIDTH)
        results = column(self.verdict, self.view)
        results.setStretch(1, 1)
        self.setLayout(column(row(side, results), row(None, self.write, self.go)))
        self._outdate()

    def _box(self, text: str) -> QCheckBox:
        shortened = text if len(text) <= 24 else f"{text[:23]}…"
        box = QCheckBox(shortened.replace("&", "&&"))
        box.setAccessibleName(text)
        box.setToolTip(tooltip(text))
        box.toggled.connect(self._outdate)
        return box

    def _choose_model(self) -> None:
        kinds = "Models (*.ovmodel);;All files (*)"
        if chosen := QFileDialog.getOpenFileName(self, "Add a model file", "", kinds)[0]:
            if (path := Path(chosen)) not in self.models:
                self.models[path] = self._box(path.name)
                self._model_list.addWidget(self.models[path])
            self.models[path].setChecked(True)

    def _outdate(self) -> None:
        """Results of other choices must not pass for the present ones."""
        self._show(None)
        self.verdict.say(
            f"Validate measures every published score that these {len(self._cases):,} cases allow, "
            "and whatever you tick. Nothing is trained, and nothing changes in the clinic."
        )

    def _validate(self) -> None:
        cases, imported, (clinic, settings) = self._cases, self._imported, self._context()
        ticked = [each for each, box in self.models.items() if box.isChecked()]
        typed = {name: text.text() for name, (box, text) in self.columns.items() if box.isChecked()}
        subgroups = [name for name, box in self.subgroups.items() if box.isChecked()]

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
