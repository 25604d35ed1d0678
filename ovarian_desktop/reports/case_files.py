"""Cases into the clinic record from a table, and out of it into one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ovarian_desktop.assessment.assess import assess_exams
from ovarian_desktop.assessment.results import demonstration_models
from ovarian_desktop.exam.assembly import exams_in
from ovarian_desktop.exam.duplicates import distinct_rows
from ovarian_desktop.exam.exam import LESION_ID, Exam
from ovarian_desktop.exam.fields import FIELDS, PERSONAL
from ovarian_desktop.exam.findings import EXAM, Findings
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.exam.parsing import AsTyped
from ovarian_desktop.exam.symbols import CODED_SYMBOLS
from ovarian_desktop.exchange.tables.importing import ROW
from ovarian_desktop.exchange.tables.measures import NINES
from ovarian_desktop.exchange.tables.writing import write_table
from ovarian_desktop.progress import Progress, portion, silent
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.folders import outside_the_record
from ovarian_desktop.record.settings import Settings
from ovarian_desktop.record.values import (
    NOT_OPERATED,
    Event,
    Histology,
    ImportStatus,
    Incoming,
    Issued,
    Version,
)
from ovarian_desktop.reports.exam.columns import COLUMNS, column_names
from ovarian_desktop.reports.exam.issuing import issued_with
from ovarian_desktop.research.training.cases import Source, assemble
from ovarian_desktop.research.training.diagnostics import require_outcome_direction

NAMES = (*(name for name in PERSONAL if name != "patient_id"), "diagnosis", "saved_by")
"""Left out of an export unless asked for. The diagnosis is free text, so it may hold a name."""

_OF_THE_CASE = ("diagnosis", "case_number", "case_version", "saved_at", "saved_by", "models")
_NOT_KEPT = {"outcome", *CODED_SYMBOLS} | {*COLUMNS, *_OF_THE_CASE} - FIELDS.keys()
"""The outcome becomes histology, a symbol the answer it implies; results are worked out anew."""
_MUST_BE_SOUND = {ROW, EXAM, *FIELDS}
_FINDINGS = FIELDS.keys() - {"patient_id", "exam_date", "outcome", *NAMES}
_WITH_ITS_EXAM = "another row of the same exam has a problem"
_DIFFERENT = "the record has this exam with other findings or another outcome; it was left as it is"


@dataclass(frozen=True)
class Tally:
    """Every row of the file is counted once."""

    added: int
    present: int
    completed: int
    left_out: dict[int, str]
    """Why, by row number."""

    @property
    def nothing_usable(self) -> bool:
        return not (self.added or self.present or self.completed)

    def __str__(self) -> str:
        counts = {
            "Rows added": self.added,
            "Already in the record": self.present,
            "Already there, and now completed": self.completed,
            "Left out": len(self.left_out),
        }
        shown = (f"{what}: {n:,}." for what, n in counts.items() if n or what == "Rows added")
        return " ".join(shown)


def import_cases(
    clinic: Clinic,
    findings: Sequence[Findings],
    row_numbers: Sequence[int],
    settings: Settings,
    progress: Progress = silent,
) -> Tally:
    """An exam with a problem is left out whole: correct the file, and import it again.

    Results are worked out with the published scores and the demonstration models. The clinic's
    own model may have been trained on these very rows, and would flatter itself in monitoring.
    """
    clinic.require_administrator("import cases")
    progress(0, "Checking the rows")
    require_outcome_direction(assemble([Source("the file", findings)]), "Nothing was imported.")
    incoming, rows, repeats = [], [], 0
    left_out: dict[int, str] = {}
    for positions in exams_in(lesion.values for lesion in findings):
        numbers = [row_numbers[position] for position in positions]
        lesions = [findings[position] for position in positions]
        if problem := _problem(lesions, numbers):
            left_out |= {number: problem.get(number, _WITH_ITS_EXAM) for number in numbers}
            continue
        distinct = distinct_rows(lesions)
        repeats += len(lesions) - len(distinct)
        incoming.append(_incoming(distinct, settings))
        rows.append(numbers[: len(distinct)])
    models = demonstration_models(settings.demonstration_model)

    def assess(batch: Sequence[Incoming]) -> list[Issued]:
        return list(map(issued_with, assess_exams([e.lesions for e in batch], models, settings)))

    counts = Counter({ImportStatus.PRESENT: repeats})
    statuses = clinic.transfer.add_new(incoming, assess, portion(progress, 0.1, 1))
    for status, numbers in zip(statuses, rows, strict=True):
        counts[status] += len(numbers)
        if status is ImportStatus.DIFFERENT:
            left_out |= dict.fromkeys(numbers, _DIFFERENT)
    by_row = dict(sorted(left_out.items()))
    return Tally(
        counts[ImportStatus.ADDED],
        counts[ImportStatus.PRESENT],
        counts[ImportStatus.COMPLETED],
        by_row,
    )


def gaps(findings: Sequence[Findings], settings: Settings) -> Iterator[str]:
    """What the record will lack of these rows."""
    vague = {
        name
        for lesion in findings
        for name in lesion.values.keys() & CODED_SYMBOLS.keys()
        if CODED_SYMBOLS[name].field not in lesion.values
    }
    if vague:
        yield f"{listed(sorted(vague))}: a cell that does not settle the answer is not kept."
    if not any("outcome" in lesion.values for lesion in findings):
        yield "No histology was read. If it is there, name the outcome's column and import again."
    if settings.oncology_centre is None and any(
        "oncology_centre" not in lesion.values for lesion in findings
    ):
        yield (
            "ADNEX and the top line need to know whether this is an oncology centre. Say so in "
            "the settings, or in a column oncology_centre, and import again."
        )


def export_cases(
    clinic: Clinic,
    path: Path,
    *,
    names: bool = False,
    for_excel: bool = False,
    progress: Progress = silent,
) -> int:
    """One row for each lesion: its latest findings, outcome and results. Gives the rows' count."""
    outside_the_record(path)
    total, rows = clinic.cases.count(), []
    for done, (version, histology) in enumerate(clinic.transfer.everything()):
        progress(min(done / total, 1) if total else 0, "Reading the cases")
        rows += _rows(version, histology)
    own = dict.fromkeys(name for row in rows for name in row)
    columns = dict.fromkeys((*FIELDS, *_OF_THE_CASE, *column_names(), *own))
    header = [name for name in columns if names or name not in NAMES]
    # Audited first: an export that fails does less harm on the trail than one that is not on it.
    clinic.audit.add(
        "cases exported",
        f"{len(rows)} lesions, {'with' if names else 'without'} names, to {path.absolute()}",
        Event.COPY,
    )
    write_table(
        path, header, ([row.get(name) for name in header] for row in rows), for_excel=for_excel
    )
    return len(rows)


def _problem(lesions: list[Findings], numbers: list[int]) -> dict[int, str]:
    """What keeps an exam's rows out, by row number."""
    found = {}
    for lesion, number in zip(lesions, numbers, strict=True):
        problems = [
            f"{name}: {why}" for name, why in lesion.problems.items() if name in _MUST_BE_SOUND
        ]
        if not problems and lesion.values.keys().isdisjoint(_FINDINGS):
            problems = ["it has no finding of an exam"]
        if problems:
            found[number] = "; ".join(problems)
    return found


def _incoming(lesions: list[Findings], settings: Settings) -> Incoming:
    kept = [{k: v for k, v in each.values.items() if k not in _NOT_KEPT} for each in lesions]
    kept[0].pop("simulated", None)
    if any(lesion.values.get("simulated") for lesion in lesions):
        kept[0]["simulated"] = True
    if settings.oncology_centre is not None:
        kept[0].setdefault("oncology_centre", settings.oncology_centre)
    exam = Exam.of(kept)
    outcomes = {
        position: lesion.values["outcome"]
        for position, lesion in enumerate(lesions)
        if "outcome" in lesion.values and lesion.has_lesion
    }
    return Incoming(exam, exam.findings(), outcomes)


def _rows(version: Version, histology: dict[int, Histology]) -> list[dict[str, object]]:
    rows = []
    for position, lesion in enumerate(version.exam.findings()):
        entry = histology.get(position, Histology(NOT_OPERATED))
        # What could not be read, a bound such as >5000, and a local model's inputs go as typed.
        typed = {**version.exam.patient, **version.exam.lesions[position]}
        typed.pop(LESION_ID, None)
        values = {k: v for k, v in lesion.values.items() if not isinstance(v, AsTyped)}
        if values.get("ca125") in NINES:  # without its unit it would be taken for a code
            values["ca125"] = f"{values['ca125']:g} {FIELDS['ca125'].unit}"
        outcome = None if entry.outcome == NOT_OPERATED else entry.outcome
        about = (entry.diagnosis, *version.of, version.saved_at, version.saved_by)
        rows.append(
            version.issued.lesions[position]
            | typed
            | values
            | dict(zip(_OF_THE_CASE, (*about, "; ".join(version.issued.models)), strict=True))
            | {"outcome": outcome}
        )
    return rows
