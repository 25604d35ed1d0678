"""`ovarian simulate`."""

from pathlib import Path
from typing import Annotated

import typer


def simulate(
    cases: Annotated[int, typer.Option(help="How many patients to simulate.")],
    output: Annotated[Path, typer.Option(help="The file to write, .csv or .xlsx.")],
    seed: Annotated[int, typer.Option(help="The same seed gives the same patients.")] = 0,
    cohort: Annotated[
        str, typer.Option(help="leuven (benign or malignant) or iota (four tumour types).")
    ] = "leuven",
) -> None:
    """Write complete exams of simulated patients, with their outcomes."""
    from ovarian_desktop.cohorts import simulation
    from ovarian_desktop.exchange.tables.writing import write_table

    rows = simulation.simulate(cases, seed, cohort)
    columns = simulation.COLUMNS
    write_table(output, columns, ([row.get(name) for name in columns] for row in rows))
    typer.echo(f"Wrote the simulated {cohort} cohort to {output} (cases: {cases:,}).", err=True)
