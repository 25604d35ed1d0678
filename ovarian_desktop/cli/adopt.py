"""`ovarian recalibrate` and `ovarian clinic activate`."""

from pathlib import Path
from typing import Annotated

import typer

from ovarian_desktop.cli.clinic import PasswordStdin, User, sign_in
from ovarian_desktop.cli.console import progress_bar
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
from ovarian_desktop.progress import portion
from ovarian_desktop.refusal import Refusal


@reads_table()
def recalibrate(
    file: File,
    output: Annotated[Path, typer.Option(help="Where to write the recalibrated model.")],
    model: Annotated[Path | None, typer.Option(help="A model file. Left out, ADNEX.")] = None,
    name: Name = "",
    options: ImportOptions = NO_OPTIONS,
    oncology_centre: Centre = None,
    report: Report = None,
    folder: Folder = None,
    subgroup: Subgroups = None,
    as_json: AsJson = False,
) -> None:
    """Fit ADNEX's intercept, or a model's, to your cases, and validate that on held-out ones."""
    from ovarian_desktop.research.training import files

    outputs = CandidateOutputs(output, report, folder, subgroup or (), as_json)
    cases = files.CaseFile(file, options, oncology_centre)
    outputs.write(
        [file, model], lambda progress: files.recalibrate_on_file(cases, model, name, progress)
    )


@reads_table()
def activate(
    user: User,
    model: Annotated[
        Path | None, typer.Argument(help="A model file. Left out, ADNEX is recalibrated.")
    ] = None,
    password_stdin: PasswordStdin = False,
    data: Annotated[
        Path | None, typer.Option(help="Your cases in a spreadsheet, besides the saved ones.")
    ] = None,
    recalibrate: Annotated[
        bool, typer.Option("--recalibrate", help="Fit its intercept to your cases first.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the checks, and activate nothing.")
    ] = False,
    name: Name = "",
    options: ImportOptions = NO_OPTIONS,
    oncology_centre: Centre = None,
) -> None:
    """Validate a model on the clinic's own cases, and if it passes, use it for every exam."""
    from ovarian_desktop.models.file import load_model
    from ovarian_desktop.record.settings import load_settings
    from ovarian_desktop.reports.training.cases import data_warnings
    from ovarian_desktop.reports.training.checks import summary
    from ovarian_desktop.reports.training.report import overview
    from ovarian_desktop.research.training import activation, files
    from ovarian_desktop.research.training.adoption import Adoption
    from ovarian_desktop.research.training.cases import Source

    adoption = Adoption(load_model(model) if model else None, recalibrate)
    centre = load_settings().oncology_centre if oncology_centre is None else oncology_centre
    own_fields = adoption.imported.own_fields if adoption.imported else ()
    with sign_in(user, password_stdin) as clinic:
        clinic.require_administrator("activate a model")
        with progress_bar() as progress:
            source, notes = None, list[str]()
            if data:
                file = files.CaseFile(data, options, centre)
                table = files.read_for_adoption(file, adoption, portion(progress, 0, 0.3))[0]
                source, notes = Source.of_file(data.name, table), [table.summary, *table.notes]
            cases = activation.gather(clinic, own_fields, source, centre)
            candidate = activation.candidate_for_clinic(
                clinic, cases, adoption, summary, name, portion(progress, 0.3, 1)
            )
        notes += [f"Warning: {each}" for each in data_warnings(candidate.data.diagnostics)]
        typer.echo("\n".join(notes), err=True, nl=bool(notes))
        typer.echo("\n".join(overview(candidate)))
        if not candidate.activatable:
            raise Refusal("The model fails its checks. Nothing was activated.")
        if not dry_run:
            typer.echo(f"Now in use: {activation.activate(clinic, candidate, summary).name}.")
