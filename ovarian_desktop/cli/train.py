"""`ovarian train` and `ovarian evaluate`."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ovarian_desktop.cli.console import progress_bar
from ovarian_desktop.cli.import_options import reads_table
from ovarian_desktop.exchange.tables.options import NO_OPTIONS, ImportOptions
from ovarian_desktop.research.training.recipe import (
    PRUNED_UP_TO,
    Design,
    Kernel,
    Posterior,
    Recipe,
    Selection,
)
from ovarian_desktop.saving import refuse_overwriting

if TYPE_CHECKING:
    from ovarian_desktop.exchange.tables.importing import Imported

_PROBLEMS_SHOWN = 5

File = Annotated[Path, typer.Argument(help="A spreadsheet with one row per lesion.")]
Centre = Annotated[
    bool | None,
    typer.Option(
        "--oncology-centre/--other-centre",
        help="For ADNEX, where the file does not say. Left out, the clinic's setting.",
        show_default=False,
    ),
]
Report = Annotated[Path | None, typer.Option(help="Also write the full report, as HTML.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the figures as one JSON object.")]


@reads_table()
def train(
    file: File,
    output: Annotated[Path, typer.Option(help="Where to write the model.")],
    inputs: Annotated[str, typer.Option(help="Columns or symbols, separated by commas.")] = "",
    kernel: Annotated[
        Kernel, typer.Option(help="auto is RBF, or linear if the RBF's risk falls wrongly.")
    ] = Recipe.kernel,
    selection: Annotated[
        Selection, typer.Option(help="How to choose among the inputs, inside each fold.")
    ] = Recipe.selection,
    hybrid: Annotated[bool, typer.Option("--hybrid", help="Start from ADNEX.")] = False,
    four_classes: Annotated[
        bool, typer.Option("--four-classes", help="Tell the four tumour types apart.")
    ] = False,
    prune: Annotated[
        bool | None,
        typer.Option(help=f"Drop the easy cases. By default, of up to {PRUNED_UP_TO:,}."),
    ] = None,
    log: Annotated[bool, typer.Option(help="Log the file's skewed markers.")] = Recipe.log_skewed,
    posterior: Annotated[
        Posterior, typer.Option(help="The paper's cannot be activated.")
    ] = Recipe.posterior,
    validation: Annotated[
        Design, typer.Option(help="Repeated cross-validation, or the later exams.")
    ] = Recipe.validation,
    name: Annotated[str, typer.Option(help="The model's name.")] = "",
    options: ImportOptions = NO_OPTIONS,
    oncology_centre: Centre = None,
    report: Report = None,
    as_json: AsJson = False,
) -> None:
    """Train a model on your own cases, and validate it on cases that it has not seen."""
    from ovarian_desktop.reports.publishing import write_report
    from ovarian_desktop.reports.training.figures import training_figures
    from ovarian_desktop.reports.training.report import HOLDS_ROWS, overview, tripod_report
    from ovarian_desktop.research.training import files

    refuse_overwriting([file], [output, report])
    recipe = Recipe(
        four_classes=four_classes,
        kernel=kernel,
        inputs=tuple(filter(None, map(str.strip, inputs.split(",")))),
        selection=selection,
        log_skewed=log,
        prune=prune,
        hybrid=hybrid,
        posterior=posterior,
        validation=validation,
    )
    cases = files.CaseFile(file, options, oncology_centre)
    with progress_bar() as progress:
        imported, candidate = files.train_on_file(cases, recipe, name, output, progress)
        if report:
            write_report(tripod_report(candidate), report)
    show_results(imported, training_figures(candidate), overview(candidate), as_json)
    typer.echo(f"Wrote {output}. {HOLDS_ROWS}", err=True)


def show_results(
    imported: "Imported", figures: dict[str, Any], lines: Iterable[str], as_json: bool
) -> None:
    """Results go to standard output, and all that concerns the file to standard error."""
    # A column in doubt has a note, which need not be repeated for each of its rows.
    noted = {
        each.column.header
        for each in imported.columns
        if any(question.cells is None for question in each.questions)
    }
    problems = [str(each) for each in imported.problems if each.column not in noted]
    remarks = [imported.summary, *imported.notes, *problems[:_PROBLEMS_SHOWN]]
    if len(problems) > _PROBLEMS_SHOWN:
        remarks.append(f"… and {len(problems) - _PROBLEMS_SHOWN:,} more problems.")
    remarks += [f"Left out, {reason}: {count:,}." for reason, count in figures["left_out"].items()]
    remarks += [f"Warning: {warning}" for warning in figures["warnings"]]
    typer.echo("\n".join(remarks), err=True)
    figures = {**figures, "notes": imported.notes}
    typer.echo(json.dumps(figures, allow_nan=False) if as_json else "\n".join(lines))
