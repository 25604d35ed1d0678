"""`ovarian clinic`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ovarian_desktop.cli.console import progress_bar
from ovarian_desktop.cli.import_options import reads_table
from ovarian_desktop.exchange.tables.options import NO_OPTIONS, ImportOptions
from ovarian_desktop.progress import portion
from ovarian_desktop.refusal import Refusal

if TYPE_CHECKING:
    from ovarian_desktop.record.clinic import Clinic

app = typer.Typer(help="Work on the clinic's encrypted record.", no_args_is_help=True)

User = Annotated[str, typer.Option(help="Your user name.")]
PasswordStdin = Annotated[
    bool,
    typer.Option("--password-stdin", help="Read the password from standard input, not a prompt."),
]


@app.command()
def init(
    user: User,
    password_stdin: PasswordStdin = False,
    backups: Annotated[
        Path | None, typer.Option(help="The backups' folder. Best on another drive.")
    ] = None,
) -> None:
    """Create the record and its first administrator, and print the recovery code."""
    from ovarian_desktop.record.clinic import Clinic
    from ovarian_desktop.record.folders import default_backup_folder

    password = _secret(password_stdin, "New password", twice=True)
    if backups is None and not password_stdin:
        question = "Folder for the backups, best on another drive"
        backups = typer.prompt(question, default_backup_folder(), type=Path, err=True)
    clinic, code = Clinic.create(user, password, backups)
    with clinic:
        typer.echo(f"Backups go to {clinic.backups.folder()}", err=True)
    typer.echo(f"Recovery code: {code}")
    typer.echo("Write it down and keep it locked away. It is not shown again.", err=True)


@app.command("import")
@reads_table()
def import_(
    file: Path,
    user: User,
    password_stdin: PasswordStdin = False,
    keep: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN", help="Keep this column, though it looks like an identifier."
        ),
    ] = None,
    options: ImportOptions = NO_OPTIONS,
) -> None:
    """Add a table's exams. Those that the record already has are passed over."""
    from ovarian_desktop.exchange.tables.importing import read_cases
    from ovarian_desktop.record.settings import load_settings
    from ovarian_desktop.reports.case_files import gaps, identifiers, import_cases

    settings = load_settings()
    with sign_in(user, password_stdin) as clinic, progress_bar() as progress:
        table = read_cases(file, options, progress=portion(progress, 0, 0.2))
        adding = portion(progress, 0.2, 1)
        imported = import_cases(clinic, table.findings, table.rows, settings, adding, keep or ())
        try:
            clinic.backups.back_up_if_due(progress, leaving=True)
        except Refusal as refusal:
            typer.echo(f"The automatic backup failed. {refusal}", err=True)
    for note in (*table.notes, *gaps(table.findings, settings)):
        typer.echo(note, err=True)
    for name in identifiers(table.findings, keep or ()):
        typer.echo(f"“{name}” looks like an identifier, and was not kept. See --keep.", err=True)
    for row, why in sorted({**table.skipped, **imported.left_out}.items()):
        typer.echo(f"Row {row}: {why}.", err=True)
    if imported.nothing_usable:
        raise Refusal(f"No row of {file} could be imported.")
    typer.echo(imported)


@app.command()
def export(
    file: Path,
    user: User,
    password_stdin: PasswordStdin = False,
    names: Annotated[
        bool,
        typer.Option("--names", help="Include IDs, names, birth dates, free text and own columns."),
    ] = False,
    keep: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="Include this column of the clinic's own."),
    ] = None,
) -> None:
    """Write every case to a .csv or .xlsx file, one row for each lesion, under study codes."""
    from ovarian_desktop.exam.listing import listed
    from ovarian_desktop.reports.case_export import chosen_columns, export_cases, own_columns

    with sign_in(user, password_stdin) as clinic, progress_bar() as progress:
        rows = export_cases(clinic, file, names=names, keep=keep or (), progress=progress)
        own = own_columns(clinic)
    kept = own if names else chosen_columns(keep or (), own, "The record")
    if others := [name for name in own if name not in kept]:
        typer.echo(f"Own columns left out: {listed(others, most=20)}. See --keep.", err=True)
    typer.echo(f"Lesions written to {file}: {rows:,}.")


@app.command()
def identify(codes: list[str], user: User, password_stdin: PasswordStdin = False) -> None:
    """Print the patient ID that each study code of an export stands for."""
    with sign_in(user, password_stdin) as clinic:
        found = {code: clinic.patients.id_of(code) for code in codes}
    for code, patient_id in found.items():
        if patient_id:
            typer.echo(f"{code}\t{patient_id}")
    if unknown := [code for code in found if not found[code]]:
        raise Refusal(f"No patient in this record has the study code {', '.join(unknown)}.")


@app.command()
def backup(file: Path, user: User, password_stdin: PasswordStdin = False) -> None:
    """Write an encrypted backup."""

    with sign_in(user, password_stdin) as clinic, progress_bar() as progress:
        clinic.backups.back_up(file, progress)
    typer.echo(f"Wrote {file}")


@app.command()
def restore(file: Path, user: User, password_stdin: PasswordStdin = False) -> None:
    """Restore a backup with a password or the recovery code. A present record is set aside."""
    from ovarian_desktop.record.clinic import Clinic
    from ovarian_desktop.reports.restoring import restored_in_words

    secret = _secret(password_stdin, "Password or recovery code")
    with progress_bar() as progress:
        restored = Clinic.restore(file, user, secret, progress=progress)
    typer.echo(f"Restored {file}")
    for sentence in restored_in_words(restored):
        typer.echo(sentence, err=True)
    if restored.by_code:
        typer.echo("To set a new password, run: ovarian clinic recover", err=True)


@app.command()
def recover(user: User, password_stdin: PasswordStdin = False) -> None:
    """Make USER an administrator. Reads the recovery code, and then a new password."""
    from ovarian_desktop.record.clinic import Clinic

    code = _secret(password_stdin, "Recovery code")
    Clinic.recover(code, user, _secret(password_stdin, "New password", twice=True)).close()
    typer.echo(f"{user} is an administrator, with the new password.")


def sign_in(user: str, from_stdin: bool) -> "Clinic":
    from ovarian_desktop.record.clinic import Clinic
    from ovarian_desktop.reports.restoring import recovered_in_words

    clinic = Clinic.sign_in(user, _secret(from_stdin, "Password"))
    if clinic.backups.recovered:
        typer.echo(recovered_in_words(clinic.backups.recovered), err=True)
    return clinic


def _secret(from_stdin: bool, prompt: str, *, twice: bool = False) -> str:
    if not from_stdin:
        return str(typer.prompt(prompt, hide_input=True, confirmation_prompt=twice, err=True))
    try:  # as bytes, so that the console's code page cannot change a password
        return sys.stdin.buffer.readline().decode("utf-8-sig").rstrip("\r\n")
    except UnicodeDecodeError:
        raise Refusal("The password on standard input must be UTF-8 text.") from None
