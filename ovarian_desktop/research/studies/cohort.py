"""The patients that a study runs on: a researcher's file, or else simulated ones."""

from dataclasses import dataclass
from pathlib import Path

from ovarian_desktop.cohorts.simulation import simulate
from ovarian_desktop.exam.findings import examine
from ovarian_desktop.exchange.tables.importing import read_cases
from ovarian_desktop.exchange.tables.options import NO_OPTIONS, ImportOptions
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.training.cases import Cases, Source, assemble
from ovarian_desktop.research.training.diagnostics import require_outcome_direction


@dataclass(frozen=True)
class StudyCohort:
    source: str
    cases: Cases
    """Each has an outcome."""
    seed: int = 0
    notes: tuple[str, ...] = ()
    """How the file was read."""


def load_cohort(
    path: Path | None,
    cohort: str,
    cases: int,
    seed: int,
    options: ImportOptions = NO_OPTIONS,
) -> StudyCohort:
    """The file's cases, or without a file that many of the named simulated cohort."""
    notes: tuple[str, ...] = ()
    if path is None:
        rows = simulate(cases, seed, cohort)
        source = Source(f"the simulated {cohort} cohort", [examine(row) for row in rows])
    else:
        read = read_cases(path, options, own=())
        if all(case.malignant is None for case in read.findings):
            raise Refusal(
                f"No row of {path.name} has an outcome that can be read. Name its column, and the "
                f"value that means cancer, with --outcome COLUMN --malignant VALUE. {read.unread}"
            )
        source, notes = Source.of_file(path.name, read), read.notes
    usable = assemble([source])
    usable.require_both_outcomes(2, "A study")
    require_outcome_direction(usable)
    return StudyCohort(source.name, usable, seed, notes)
