"""`ovarian assess`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ovarian_desktop.cli.console import progress_bar
from ovarian_desktop.cli.import_options import reads_table
from ovarian_desktop.cli.results import File
from ovarian_desktop.exchange.tables.options import NO_OPTIONS, ImportOptions


@reads_table(with_outcome=False)
def assess(
    file: File,
    output: Annotated[Path, typer.Option(help="Where to write the results: .csv or .xlsx.")],
    model: Annotated[
        Path | None, typer.Option(help="A model file to use in place of the demonstration model.")
    ] = None,
    options: ImportOptions = NO_OPTIONS,
) -> None:
    """Give every score and the LS-SVM's risk for each row of a file."""
    from ovarian_desktop.reports.exam.assess_file import assess_file

    with progress_bar() as progress:
        summary = assess_file(file, output, model, options, progress)
    print(summary, file=sys.stderr)
