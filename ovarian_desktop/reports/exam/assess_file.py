"""Assessing every row of a file."""

from dataclasses import replace
from operator import add
from pathlib import Path

from ovarian_desktop.assessment.results import Models, demonstration_models
from ovarian_desktop.exchange.tables.importing import Imported, read_exams
from ovarian_desktop.exchange.tables.mapping import column_of_field
from ovarian_desktop.exchange.tables.options import NO_OPTIONS, ImportOptions
from ovarian_desktop.exchange.tables.writing import write_table
from ovarian_desktop.models.card import TopLineRole
from ovarian_desktop.models.file import load_model
from ovarian_desktop.models.risk import RiskModel
from ovarian_desktop.progress import Progress, portion, silent
from ovarian_desktop.record.settings import load_settings
from ovarian_desktop.reports.exam.columns import assess_table, column_names
from ovarian_desktop.saving import refuse_overwriting


def assess_file(
    source: Path,
    output: Path,
    model: Path | None = None,
    options: ImportOptions = NO_OPTIONS,
    progress: Progress = silent,
) -> str:
    """Write a row of results for each row of `source`, under the window's settings.

    Returns what the user should know about the reading.
    """
    refuse_overwriting([source, model], [output])
    settings = load_settings()
    models = demonstration_models(settings.demonstration_model)
    if model:
        models = _with_file(models, model)
    read = read_exams(source, options, own=models.own_fields, progress=portion(progress, 0, 0.3))
    rows = assess_table(read.findings, models, settings, portion(progress, 0.3, 0.85))
    progress(0.85, "Writing")
    if carried := _carried(read):
        rows = list(map(add, rows, zip(*carried.values(), strict=True)))
    write_table(output, (*column_names(), *carried), rows)
    return "\n".join((read.summary, *read.notes))


def _carried(read: Imported) -> dict[str, list[str]]:
    """What `validate` needs beside the results, as it is written: no coding is guessed here."""
    carried = {}
    for name in ("simulated", "outcome"):
        if column := column_of_field(read.table, read.corrections, name):
            cells = zip(read.table.rows, column.cells, strict=True)
            carried[name] = [column.texts[cell] for row, cell in cells if row not in read.left_out]
    return carried


def _with_file(models: Models, path: Path) -> Models:
    model = load_model(path)
    if isinstance(model, RiskModel):
        return replace(models, risk=_not_activated(model))
    return replace(models, types=model)


def _not_activated(model: RiskModel) -> RiskModel:
    """A file's model gives its own columns. Only an activated one may join the advice."""
    return replace(
        model,
        card=replace(model.card, top_line=TopLineRole.PANEL_ONLY),
        companion=model.companion and _not_activated(model.companion),
    )
