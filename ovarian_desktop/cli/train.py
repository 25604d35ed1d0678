"""`ovarian train`."""

from pathlib import Path
from typing import Annotated

import typer

from ovarian_desktop.cli.import_options import reads_table
from ovarian_desktop.cli.results import (
    AsJson,
    CandidateOutputs,
    Centre,
    File,
    Folder,
    Name,
    Report,
    Subgroups,
)
from ovarian_desktop.exchange.tables.options import NO_OPTIONS, ImportOptions
from ovarian_desktop.research.training.recipe import (
    PRUNED_UP_TO,
    Design,
    Kernel,
    Posterior,
    Recipe,
    Selection,
)


@reads_table()
def train(
    file: File,
    output: Annotated[Path, typer.Option(help="Where to write the model.")],
    inputs: Annotated[str, typer.Option(help="Columns or symbols, separated by commas.")] = "",
    kernel: Annotated[
        Kernel, typer.Option(help="auto is linear, unless the RBF is clearly better.")
    ] = Recipe.kernel,
    selection: Annotated[
        Selection, typer.Option(help="How to choose among the inputs, inside each fold.")
    ] = Recipe.selection,
    hybrid: Annotated[
        bool | None,
        typer.Option(
            help="Start from ADNEX. Tried by default, unless you shape the model yourself."
        ),
    ] = None,
    four_classes: Annotated[
        bool, typer.Option("--four-classes", help="Tell the tumour types apart.")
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
    name: Name = "",
    options: ImportOptions = NO_OPTIONS,
    oncology_centre: Centre = None,
    report: Report = None,
    folder: Folder = None,
    subgroup: Subgroups = None,
    as_json: AsJson = False,
) -> None:
    """Train a model on your own cases, and validate it on cases that it has not seen."""
    from ovarian_desktop.research.training import files

    shaped = inputs or kernel != "auto" or selection != "none" or prune is not None
    recipe = Recipe(
        four_classes=four_classes,
        kernel=kernel,
        inputs=tuple(filter(None, map(str.strip, inputs.split(",")))),
        selection=selection,
        log_skewed=log,
        prune=prune,
        hybrid=False if hybrid is None and shaped else hybrid,
        posterior=posterior,
        validation=validation,
    )
    cases = files.CaseFile(file, options, oncology_centre)
    outputs = CandidateOutputs(output, report, folder, subgroup or (), as_json)
    outputs.write([file], lambda progress: files.train_on_file(cases, recipe, name, progress))
