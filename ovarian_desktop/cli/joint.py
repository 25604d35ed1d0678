"""`ovarian joint`."""

from pathlib import Path
from typing import Annotated

import typer

from ovarian_desktop.cli.console import progress_bar
from ovarian_desktop.cli.import_options import reads_table
from ovarian_desktop.cli.results import Centre, File, Name, Report, file_remarks
from ovarian_desktop.exchange.tables.options import NO_OPTIONS, ImportOptions
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.saving import refuse_overwriting

app = typer.Typer(
    no_args_is_help=True, help="Train one model with other hospitals, without sharing any row."
)


@app.command()
@reads_table()
def summarise(
    file: File,
    output: Annotated[Path, typer.Option(help="Where to write the summary, as JSON.")],
    site: Annotated[str, typer.Option(help="What the other sites will call yours.")] = "",
    inputs: Annotated[
        str, typer.Option(help="Columns or symbols, separated by commas. The same at every site.")
    ] = "",
    hybrid: Annotated[bool, typer.Option(help="Start from ADNEX. The same at every site.")] = True,
    options: ImportOptions = NO_OPTIONS,
    oncology_centre: Centre = None,
) -> None:
    """Round 1: sum your cases into a file to send to every other site."""
    from ovarian_desktop.reports.joint import contents
    from ovarian_desktop.research.joint import summarising
    from ovarian_desktop.research.training import files

    refuse_overwriting([file], [output])
    texts = list(filter(None, map(str.strip, inputs.split(","))))
    with progress_bar() as progress:
        table, cases = files.CaseFile(file, options, oncology_centre).read(
            (), None, progress, texts
        )
        names = files.named_inputs(texts or summarising.default_inputs(hybrid), table)
        with files.naming_unread(table):
            prepared = summarising.summarise(cases, site, names if texts else (), hybrid)
    prepared.issue(output)
    typer.echo("\n".join([*file_remarks(table), *contents.left_out(prepared)]), err=True)
    summary = prepared.summary
    typer.echo("\n".join([contents.headline(summary), *contents.summary_remarks(summary)]))
    typer.echo(f"Wrote {output}. Send it to the other sites, and `check` with theirs.", err=True)


@app.command()
@reads_table()
def check(
    file: File,
    summaries: Annotated[list[Path], typer.Argument(help="Every site's summary, yours too.")],
    output: Annotated[Path, typer.Option(help="Where to write the check, as JSON.")],
    options: ImportOptions = NO_OPTIONS,
    oncology_centre: Centre = None,
) -> None:
    """Round 2: score your cases by a model of the other sites, into a second file to send."""
    from ovarian_desktop.exam.variables import VARIABLES
    from ovarian_desktop.reports.joint.contents import check_table
    from ovarian_desktop.research.joint import checking
    from ovarian_desktop.research.joint.consortium import Consortium
    from ovarian_desktop.research.joint.files import read_site_files
    from ovarian_desktop.research.training.files import CaseFile

    refuse_overwriting([file, *summaries], [output])
    found, checks = read_site_files(summaries)
    if checks:
        raise Refusal(f"The file of {checks[0].site} is a check. This round takes the summaries.")
    consortium = Consortium.of(found)
    own = [name for name in found[0].names if name not in VARIABLES]
    with progress_bar() as progress:
        cases = CaseFile(file, options, oncology_centre).read((), None, progress, own)[1]
        prepared = checking.check(cases, consortium)
    prepared.issue(output)
    table = check_table(prepared.check, consortium.simulated)
    typer.echo(f"{table.title}:")
    for part, scorer, *figures in table.rows:
        pairs = (" ".join(pair) for pair in zip(table.header[2:], figures, strict=True))
        typer.echo(f"{part}. {scorer}: {'; '.join(pairs)}")
    typer.echo(f"Wrote {output}. Send it to the other sites, and `fit` with theirs.", err=True)


@app.command()
def fit(
    files: Annotated[list[Path], typer.Argument(help="Every site's summary and check.")],
    output: Annotated[Path, typer.Option(help="Where to write the model.")],
    report: Report = None,
    name: Name = "",
) -> None:
    """Fit the joint model. Each site then tests it with `clinic activate`."""
    from ovarian_desktop.models.file import save_model
    from ovarian_desktop.record.folders import outside_the_program
    from ovarian_desktop.reports.joint.report import joint_report, overview
    from ovarian_desktop.reports.publishing import write_report
    from ovarian_desktop.research.joint.consortium import Consortium
    from ovarian_desktop.research.joint.files import read_site_files
    from ovarian_desktop.research.joint.fitting import fit_jointly

    refuse_overwriting(files, [output, report])
    summaries, checks = read_site_files(files)
    found = fit_jointly(Consortium.of(summaries), checks, name)
    save_model(found.model, outside_the_program(output))
    if report:
        write_report(joint_report(found), report)
    typer.echo("\n".join(overview(found)))
    typer.echo(f"Wrote {output}.", err=True)
