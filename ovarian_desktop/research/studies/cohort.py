"""The patients that a study runs on: a researcher's file, or else simulated ones."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ovarian_desktop.cohorts.simulation import simulate
from ovarian_desktop.exam.findings import Findings, examine
from ovarian_desktop.exchange.tables.importing import read_cases
from ovarian_desktop.exchange.tables.options import NO_OPTIONS, ImportOptions
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.document import Block, Document, Notice, Section
from ovarian_desktop.research.training.cases import Case, Cases, Source, assemble
from ovarian_desktop.research.training.pitfalls import reversed_outcomes

_NO_REPLICATION = (
    "This is no replication of the paper. {who} simulated, so the results show that the software "
    "works and say nothing about real patients. They neither confirm nor validate the published "
    "figures, which stand beside them for reference only."
)


@dataclass(frozen=True)
class StudyCohort:
    source: str
    cases: Cases
    """Each has an outcome."""
    notes: tuple[str, ...] = ()
    """How the file was read."""

    @property
    def findings(self) -> list[Findings]:
        return self.cases.findings

    @property
    def patients(self) -> list[Hashable]:
        return self.cases.patients

    @property
    def stamp(self) -> str:
        if not self.cases.simulated:
            return ""
        return "Simulated patients" if self._all_simulated else "Includes simulated patients"

    @property
    def description(self) -> str:
        malignant = self.cases.malignant
        left_out = "".join(
            f" Left out, {reason}: {_counted(cases)}."
            for reason, cases in self.cases.left_out.items()
        )
        return (
            f"{malignant.size:,} cases from {self.source}, of which {malignant.sum():,} "
            f"({malignant.mean():.1%}) are malignant.{left_out} {' '.join(self.notes)}"
        ).rstrip()

    @property
    def notices(self) -> list[Notice]:
        """What belongs at the top of the report."""
        notices = []
        if simulated := self.cases.simulated:
            who = "The patients are" if self._all_simulated else f"{simulated:,} of the cases are"
            notices.append(Notice(_NO_REPLICATION.format(who=who)))
        faults = [
            f"row {case.row}, {field}: {problem}"
            for case in self.cases.used
            for field, problem in case.findings.problems.items()
        ]
        if faults:
            notices.append(
                Notice(
                    "Answers that are unreadable, impossible or contradictory count as gaps. "
                    f"There are {len(faults):,}, starting with {'; '.join(faults[:5])}."
                )
            )
        return notices

    def report(
        self,
        title: str,
        paper: str,
        seed: int,
        shortfalls: Iterable[str],
        sections: Mapping[str, Iterable[Block]],
    ) -> Document:
        """`shortfalls` say where these data did not allow the protocol as published."""
        return Document(
            title,
            f"Run on {self.source}, with seed {seed}. Tables and figures are numbered as in the "
            f"paper ({paper}). Shaded columns headed “Paper” quote its results, on its own "
            "patients.",
            [*self.notices, *map(Notice, shortfalls)],
            [Section(heading, list(blocks)) for heading, blocks in sections.items()],
            self.stamp,
        )

    @property
    def _all_simulated(self) -> bool:
        return self.cases.simulated == len(self.cases)


def _counted(cases: Sequence[Case]) -> str:
    """With the cancers among them: where only those lack an answer, the rest are a biased set."""
    malignant = sum(bool(case.findings.malignant) for case in cases)
    return f"{len(cases):,} ({malignant:,} malignant)" if malignant else f"{len(cases):,}"


def unused(candidates: Sequence[str], used: Sequence[str]) -> list[str]:
    """The shortfall of variables that these data lack, if there is one."""
    if absent := ", ".join(name for name in candidates if name not in used):
        return [f"No model uses these variables, which are absent or never vary: {absent}."]
    return []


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
                "value that means cancer, with --outcome COLUMN --malignant VALUE."
            )
        source, notes = Source.of_file(path.name, read), read.notes
    usable = assemble([source])
    usable.require_both_outcomes(2, "A study")
    if pitfalls := reversed_outcomes(usable):
        raise Refusal(str(pitfalls[0]))
    return StudyCohort(source.name, usable, notes)
