"""`ovarian assess`."""

import sys
from pathlib import Path
from typing import Annotated

import typer


def assess(
    file: Annotated[Path, typer.Argument(help="A spreadsheet with one row per lesion.")],
    output: Annotated[Path, typer.Option(help="Where to write the results: .csv or .xlsx.")],
    model: Annotated[
        Path | None, typer.Option(help="A model file to use in place of the demonstration model.")
    ] = None,
    sheet: Annotated[str | None, typer.Option(help="The workbook's sheet to read.")] = None,
) -> None:
    """Give every score and the LS-SVM's risk for each row of a file."""
    from ovarian_desktop.cli.console import progress_bar
    from ovarian_desktop.reports.exam.assess_file import assess_file

    with progress_bar() as progress:
        summary = assess_file(file, output, model, sheet, progress)
    print(summary, file=sys.stderr)
