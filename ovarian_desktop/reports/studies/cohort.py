"""What both studies' reports say of their patients."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from ovarian_desktop.reports.document import Block, Document, Notice, Section
from ovarian_desktop.research.studies.cohort import StudyCohort
from ovarian_desktop.research.training.cases import Case, Cases

_NO_REPLICATION = (
    "This is no replication of the paper. {who} simulated, so the results show that the software "
    "works and say nothing about real patients. They neither confirm nor validate the published "
    "figures, which stand beside them for reference only."
)


def study_document(
    cohort: StudyCohort,
    title: str,
    paper: str,
    shortfalls: Iterable[str],
    sections: Mapping[str, Iterable[Block]],
) -> Document:
    """`shortfalls` say where these data did not allow the protocol as published."""
    cases = cohort.cases
    stamp = "Simulated patients" if cases.simulated == len(cases) else "Includes simulated patients"
    return Document(
        title,
        f"Run on {cohort.source}, with seed {cohort.seed}. Tables and figures are numbered as in "
        f"the paper ({paper}). Shaded columns headed “Paper” quote its results, on its own "
        "patients.",
        [Notice(text) for text in (*cautions(cases), *shortfalls)],
        [Section(heading, list(blocks)) for heading, blocks in sections.items()],
        stamp if cases.simulated else "",
    )


def description(cohort: StudyCohort) -> str:
    malignant = cohort.cases.malignant
    left_out = "".join(
        f" Left out, {reason}: {_counted(cases)}."
        for reason, cases in cohort.cases.left_out.items()
    )
    return (
        f"{malignant.size:,} cases from {cohort.source}, of which {malignant.sum():,} "
        f"({malignant.mean():.1%}) are malignant.{left_out} {' '.join(cohort.notes)}"
    ).rstrip()


def cautions(cases: Cases) -> Iterator[str]:
    if simulated := cases.simulated:
        who = "The patients are" if simulated == len(cases) else f"{simulated:,} of the cases are"
        yield _NO_REPLICATION.format(who=who)
    faults = [
        f"row {case.row}, {field}: {problem}"
        for case in cases.used
        for field, problem in case.findings.problems.items()
    ]
    if faults:
        yield (
            "Answers that are unreadable, impossible or contradictory count as gaps. "
            f"There are {len(faults):,}, starting with {'; '.join(faults[:5])}."
        )


def unused(candidates: Sequence[str], used: Sequence[str]) -> Iterator[str]:
    if absent := ", ".join(name for name in candidates if name not in used):
        yield f"No model uses these variables, which are absent or never vary: {absent}."


def _counted(cases: Sequence[Case]) -> str:
    """With the cancers among them: where only those lack an answer, the rest are a biased set."""
    malignant = sum(bool(case.findings.malignant) for case in cases)
    return f"{len(cases):,} ({malignant:,} malignant)" if malignant else f"{len(cases):,}"
