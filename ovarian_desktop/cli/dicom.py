"""`ovarian dicom`."""

import datetime
import json
from pathlib import Path
from typing import Annotated

import typer

from ovarian_desktop.exchange.dicom.servers import OWN_TITLE, TIMEOUT_SECONDS, Server, Tls
from ovarian_desktop.refusal import Refusal

app = typer.Typer(no_args_is_help=True, help="Ask the hospital's DICOM servers.")


@app.command()
def worklist(
    server: Annotated[str, typer.Option(metavar="TITLE@HOST:PORT", help="The worklist server.")],
    date: Annotated[str, typer.Option(help="As 2027-01-31. Today if left out.")] = "",
    as_json: Annotated[bool, typer.Option("--json", help="Print a list of objects.")] = False,
    own_title: Annotated[str, typer.Option(help="This workstation's AE title.")] = OWN_TITLE,
    station: Annotated[str, typer.Option(help="Only the scanner with this AE title.")] = "",
    character_set: Annotated[
        str, typer.Option(help="For a server that names none, such as 'ISO_IR 144'.")
    ] = "",
    timeout: Annotated[float, typer.Option(help="Seconds of silence.")] = TIMEOUT_SECONDS,
    tls: Annotated[bool, typer.Option("--tls", help="Encrypt the connection.")] = False,
    authority: Annotated[
        Path | None, typer.Option(help="PEM file of who signed its certificate. Implies --tls.")
    ] = None,
    certificate: Annotated[
        Path | None, typer.Option(help="PEM file of our certificate and key. Implies --tls.")
    ] = None,
) -> None:
    """List a day's ultrasound appointments. A list that broke off is not printed: it exits 2."""
    from ovarian_desktop.exchange.dicom.queries import appointments
    from ovarian_desktop.reports import study_list

    try:
        day = datetime.date.fromisoformat(date) if date else datetime.date.today()
    except ValueError as error:
        raise Refusal(f"Write --date as 2027-01-31, not as “{date}”.") from error
    files = Tls(str(authority or ""), str(certificate or ""))
    secured = files if tls or authority or certificate else None
    found = appointments(
        Server.at(server, own_title, secured, character_set, timeout), day, station
    )
    if found.broke_off:
        raise Refusal(study_list.not_whole(found.broke_off))
    if found.guessed_letters:
        typer.echo(f"{study_list.GUESSED} Here, use --character-set.", err=True)
    if as_json:
        objects = [
            each.answers
            | {"date": each.date, "time": study_list.clock(each), "procedure": each.description}
            | {"issuer": each.issuer, "study_uid": each.uid}
            for each in found.studies
        ]
        print(json.dumps(objects, ensure_ascii=False, indent=1))
    else:
        for row in (study_list.HEADER, *map(study_list.cells, found.studies)):
            print(*row, sep="\t")
