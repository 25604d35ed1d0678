"""The `ovarian` command. Each command imports its work when it runs, to keep start-up short."""

import gc
import io
import os
import sys
from typing import Annotated

import typer

from ovarian_desktop import __version__
from ovarian_desktop.cli import (
    adopt,
    assess,
    clinic,
    dicom,
    joint,
    selftest,
    simulate,
    study,
    train,
    validate,
)
from ovarian_desktop.refusal import Refusal

# A plain traceback: the decorated one can print local variables, which hold patients' data.
app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(assess.assess)
app.command()(simulate.simulate)
app.command()(train.train)
app.command()(adopt.recalibrate)
app.command()(validate.validate)
app.command()(validate.evaluate)
app.command()(study.study)
clinic.app.command()(adopt.activate)
app.add_typer(clinic.app, name="clinic")
app.add_typer(joint.app, name="joint")
app.add_typer(dicom.app, name="dicom")
app.command()(selftest.selftest)


@app.callback(invoke_without_command=True)
def options(version: Annotated[bool, typer.Option("--version", help="Show it.")] = False) -> None:
    """Risk of malignancy of an ovarian mass. The window is `ovarian-desktop`."""
    if version:
        print(__version__)
        raise typer.Exit


def main() -> None:
    # A large file makes millions of objects that all stay alive: looking for cycles is wasted.
    gc.set_threshold(1_000_000)
    # The matrices are small, and a second BLAS thread only spins between them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        # A redirected Windows console has a code page that lacks σ and most names.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")
    try:
        app(windows_expand_args=False)  # cases[1].csv is a name, not a pattern
    except Refusal as refusal:
        print(refusal, file=sys.stderr)
        sys.exit(2)
    finally:
        gc.freeze()  # Nor is it worth looking on the way out.
