"""`ovarian validate` and `ovarian evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from ovarian_desktop.cli.console import progress_bar
from ovarian_desktop.cli.import_options import reads_table
from ovarian_desktop.cli.results import AsJson, Centre, File, Report, show_results
from ovarian_desktop.exchange.tables.options import NO_OPTIONS, ImportOptions
from ovarian_desktop.progress import portion
from ovarian_desktop.saving import refuse_overwriting


@reads_table()
def validate(
    file: File,
    output: Annotated[Path, typer.Option(help="The folder for the report, tables and figures.")],
    model: Annotated[
        list[Path] | None, typer.Option(help="A model file to validate too. May be repeated.")
    ] = None,
    score: Annotated[
        list[str] | None,
        typer.Option(help="A column that holds a score, or COLUMN=CUTOFF. May be repeated."),
    ] = None,
    subgroup: Annotated[
        list[str] | None, typer.Option(help="A column to give the results by. May be repeated.")
    ] = None,
    options: ImportOptions = NO_OPTIONS,
    oncology_centre: Centre = None,
    as_json: AsJson = False,
) -> None:
    """Measure the published scores, and any model or column, on cases with a known outcome."""
    from ovarian_desktop.reports.publishing import own_files
    from ovarian_desktop.reports.validation.report import validation_report, write_validation
    from ovarian_desktop.reports.validation.summary import overview, validation_figures
    from ovarian_desktop.research.training.files import CaseFile
    from ovarian_desktop.research.validation.files import validate_file

    refuse_overwriting([file, *(model or ())], own_files(output))
    cases = CaseFile(file, options, oncology_centre)
    with progress_bar() as progress:
        imported, validation = validate_file(
            cases, model or (), score or (), subgroup or (), portion(progress, 0, 0.5)
        )
        document = validation_report(validation)
        report = write_validation(validation, document, output, portion(progress, 0.5, 1))
    warnings = [notice.text for notice in document.notices]
    figures = {**validation_figures(validation), "warnings": warnings}
    show_results(imported, figures, overview(validation), as_json)
    typer.echo(f"Wrote {report}", err=True)


@reads_table()
def evaluate(
    model: Annotated[Path, typer.Argument(help="A model file.")],
    file: File,
    options: ImportOptions = NO_OPTIONS,
    oncology_centre: Centre = None,
    report: Report = None,
    as_json: AsJson = False,
) -> None:
    """Measure a model on other cases with a known outcome."""
    from ovarian_desktop.reports.publishing import write_report
    from ovarian_desktop.reports.validation.evaluation import (
        evaluation_figures,
        evaluation_report,
        evaluation_summary,
    )
    from ovarian_desktop.research.training.files import CaseFile
    from ovarian_desktop.research.validation.files import evaluate_file

    refuse_overwriting([model, file], [report])
    with progress_bar() as progress:
        cases = CaseFile(file, options, oncology_centre)
        imported, evaluation = evaluate_file(model, cases, progress)
        if report:
            write_report(evaluation_report(evaluation), report)
    lines = [evaluation.model.card.title, evaluation_summary(evaluation)]
    show_results(imported, evaluation_figures(evaluation), lines, as_json)
