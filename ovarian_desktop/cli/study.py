"""`ovarian study`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ovarian_desktop.cli.console import progress_bar
from ovarian_desktop.cli.import_options import reads_table
from ovarian_desktop.exchange.tables.options import NO_OPTIONS, ImportOptions
from ovarian_desktop.progress import portion


class Paper(StrEnum):
    BINARY = "binary"
    MULTICLASS = "multiclass"


@reads_table()
def study(
    paper: Annotated[
        Paper,
        typer.Argument(
            help="binary: benign or malignant (Lu et al.). "
            "multiclass: four tumour types (Van Calster et al.)."
        ),
    ],
    output: Annotated[Path, typer.Option(help="The folder for the report, tables and figures.")],
    data: Annotated[
        Path | None, typer.Option(help="Your own cases. Without it, the patients are simulated.")
    ] = None,
    options: ImportOptions = NO_OPTIONS,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same report.")] = 0,
) -> None:
    """Run a paper's whole protocol, and write its report."""
    from ovarian_desktop.reports.publishing import prepare_folder, write_folder
    from ovarian_desktop.reports.studies.binary.report import binary_report
    from ovarian_desktop.reports.studies.multiclass.report import multiclass_report
    from ovarian_desktop.research.studies.binary.study import run_binary_study
    from ovarian_desktop.research.studies.cohort import load_cohort
    from ovarian_desktop.research.studies.multiclass.study import run_multiclass_study

    if data is None and options != NO_OPTIONS:
        raise typer.BadParameter("The options for reading a file need --data.")
    simulated, cases = ("leuven", 425) if paper is Paper.BINARY else ("iota", 1066)
    cohort = load_cohort(data, simulated, cases, seed, options)
    prepare_folder(output)
    with progress_bar() as progress:
        running = portion(progress, 0, 0.8)
        if paper is Paper.BINARY:
            document = binary_report(run_binary_study(cohort, progress=running))
        else:
            document = multiclass_report(run_multiclass_study(cohort, progress=running))
        report = write_folder(document, output, portion(progress, 0.8, 1))
    for notice in document.notices:
        typer.echo(notice.text, err=True)
    typer.echo(f"Wrote {report}")
