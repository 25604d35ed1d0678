"""The folder that validation and training both write for a journal."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ovarian_desktop.models.file import Model
from ovarian_desktop.progress import Progress, silent
from ovarian_desktop.reports.document import Document, Section
from ovarian_desktop.reports.publishing import CaseTable, write_folder
from ovarian_desktop.reports.results import ResultsReport
from ovarian_desktop.reports.submission.equation import equations
from ovarian_desktop.reports.submission.flow import flow_figure
from ovarian_desktop.reports.submission.subgroups import subgroups
from ovarian_desktop.reports.submission.uncertainty import (
    calibration_bands,
    imputation,
    net_benefits,
)
from ovarian_desktop.research.training.cases import Cases
from ovarian_desktop.research.validation.imputation import Imputed
from ovarian_desktop.research.validation.subgroups import Grouping
from ovarian_desktop.saving import outside_the_record


def write_submission(
    document: Document,
    cases: Cases,
    results: ResultsReport,
    subject: str,
    folder: Path,
    *,
    models: Iterable[Model] = (),
    groups: Mapping[str, Grouping] | None = None,
    imputed: Imputed | None = None,
    progress: Progress = silent,
) -> Path:
    """Write a report with the flow diagram and the further analyses before its last section.

    The rows of `cases` are those of the results' table. Returns the report's path.
    """
    table = results.table
    results = results.on(table.only(id for id in table.ids if table[id].scored.any()))
    further = [
        Section("Flow diagram", [flow_figure(cases)]),
        Section("Calibration with confidence bands", list(calibration_bands(results))),
        Section("Net benefit with intervals", list(net_benefits(results, subject))),
        *further_analyses(results, subject, models, groups or {}, imputed),
    ]
    *first, last = document.sections
    whole = replace(document, sections=[*first, *further, last])
    return write_with_predictions(whole, cases, results, groups or {}, folder, progress)


def further_analyses(
    results: ResultsReport,
    subject: str,
    models: Iterable[Model],
    groups: Mapping[str, Grouping],
    imputed: Imputed | None,
) -> list[Section]:
    sections = {
        "Subgroups": list(subgroups(results, subject, groups)),
        "Sensitivity to missing data": list(imputation(results, imputed)) if imputed else [],
        "Equations": list(equations(models)),
    }
    return [Section(title, blocks) for title, blocks in sections.items() if blocks]


def write_with_predictions(
    document: Document,
    cases: Cases,
    results: ResultsReport,
    groups: Mapping[str, Grouping],
    folder: Path,
    progress: Progress = silent,
) -> Path:
    sheet = _predictions(cases.ids, results, groups)
    return write_folder(document, outside_the_record(folder), progress, sheet)


def _predictions(
    patients: Sequence[Hashable], results: ResultsReport, groups: Mapping[str, Grouping]
) -> CaseTable:
    """In order of the predictions, so that neither code nor place tells which row a case was."""
    table = results.table
    order = np.lexsort([each.values for each in table.predictors[::-1]])
    codes = dict.fromkeys(patients[row] for row in order)
    numbers = {patient: f"S{number:05}" for number, patient in enumerate(codes, 1)}
    columns: list[tuple[str, Iterable[object]]] = [
        ("study_code", [numbers[patient] for patient in patients]),
        ("malignant", table.outcomes.astype(int)),
        *((name, table.attributes[name]) for name in ("outcome", "postmenopausal")),
        *((title, grouping.labels) for title, grouping in groups.items()),
    ]
    for each in table.predictors:
        key = results.key(each.id)
        columns += [(key, each.values), *((f"{key}_{k}", p) for k, p in each.classes.items())]
    rows = list(zip(*(values for _, values in columns), strict=True))
    return CaseTable([name for name, _ in columns], [rows[row] for row in order])
