"""Cases from a table into the clinic record."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from ovarian_desktop.assessment.assess import assess_exams
from ovarian_desktop.assessment.results import demonstration_models
from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.exam.assembly import exams_in
from ovarian_desktop.exam.duplicates import distinct_rows
from ovarian_desktop.exam.exam import NO_ANSWERS, Exam
from ovarian_desktop.exam.fields import FIELDS, PERSONAL
from ovarian_desktop.exam.findings import EXAM, Findings
from ovarian_desktop.exam.names import key_of_id, searchable
from ovarian_desktop.exam.symbols import CODED_SYMBOLS
from ovarian_desktop.exchange.tables.importing import ROW
from ovarian_desktop.progress import Progress, portion, silent
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.values import ImportStatus, Incoming, Issued
from ovarian_desktop.reports.case_export import chosen_columns, standard_columns
from ovarian_desktop.reports.exam.issuing import issued_with_each
from ovarian_desktop.research.training.cases import Source, assemble
from ovarian_desktop.research.training.diagnostics import require_outcome_direction

_MUST_BE_SOUND = {ROW, EXAM, *FIELDS}
_FINDINGS = FIELDS.keys() - {"exam_date", "outcome", *PERSONAL}
_WITH_ITS_EXAM = "another row of the same exam has a problem"
_DIFFERENT = "the record has this exam with other findings or another outcome; it was left as it is"
_NAMES_AN_IDENTIFIER = re.compile(
    r"\b(id|(number|num|no|nr)(?! of)|tel|mobile|dob|born|zip|mrn|nhs|ssn|bsn|cpr|pesel)\b"
    r"|ident|phone|birth ?(d|y)|(date|year) of birth|post ?(al )?code|passport|insurance|accession"
)
_LARGER_THAN_MEASUREMENTS = 10_000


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
    keep: Collection[str] = (),
) -> Tally:
    """An exam with a problem is left out whole: correct the file, and import it again.

    Of the columns that look like identifiers, only those in `keep` are kept. Results are worked
    out with the published scores and the demonstration models. The clinic's own model may have
    been trained on these very rows, and would flatter itself in monitoring.
    """
    clinic.require_administrator("import cases")
    progress(0, "Checking the rows")
    require_outcome_direction(assemble([Source("the file", findings)]), "Nothing was imported.")
    # The outcome becomes histology, and results are worked out anew.
    not_kept = {"outcome", *NO_ANSWERS, *(set(standard_columns()) - FIELDS.keys())}
    not_kept |= set(identifiers(findings, keep))
    incoming, rows, repeats = [], [], 0
    left_out: dict[int, str] = {}
    for positions in _each_patients_in_order(findings):
        numbers = [row_numbers[position] for position in positions]
        lesions = [findings[position] for position in positions]
        if problem := _problem(lesions, numbers):
            left_out |= {number: problem.get(number, _WITH_ITS_EXAM) for number in numbers}
            continue
        distinct = distinct_rows(lesions)
        repeats += len(lesions) - len(distinct)
        incoming.append(_incoming(distinct, not_kept, settings))
        rows.append(numbers[: len(distinct)])
    models = demonstration_models(settings.demonstration_model)

    def assess(batch: Sequence[Incoming]) -> list[Issued]:
        assessments = assess_exams([each.lesions for each in batch], models, settings)
        return issued_with_each(assessments)

    counts = Counter({ImportStatus.PRESENT: repeats})
    statuses = clinic.transfer.add_new(incoming, assess, portion(progress, 0.1, 1))
    for status, numbers in zip(statuses, rows, strict=True):
        counts[status] += len(numbers)
        if status is ImportStatus.DIFFERENT:
            left_out |= dict.fromkeys(numbers, _DIFFERENT)
    kinds = (ImportStatus.ADDED, ImportStatus.PRESENT, ImportStatus.COMPLETED)
    added, present, completed = (counts[status] for status in kinds)
    return Tally(added, present, completed, dict(sorted(left_out.items())))


def identifiers(findings: Sequence[Findings], keep: Collection[str] = ()) -> list[str]:
    """The own columns, but for `keep`, that could name her: by their header, or their numbers.

    National numbers, phone numbers, postcodes and dates are whole and have five digits or more.
    """
    known, columns = {*standard_columns(), *CODED_SYMBOLS}, defaultdict[str, list[object]](list)
    for lesion in findings:
        for name in lesion.values.keys() - known:
            columns[name].append(lesion.values[name])

    def looks_like_one(name: str) -> bool:
        numbers = [value for value in columns[name] if isinstance(value, float)]
        words = re.sub(r"[\W_]+", " ", searchable(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))
        long = sum(n.is_integer() and n >= _LARGER_THAN_MEASUREMENTS for n in numbers)
        return bool(numbers and (_NAMES_AN_IDENTIFIER.search(words) or 2 * long > len(numbers)))

    kept = chosen_columns(keep, columns, "The file")
    return sorted(name for name in columns if name not in kept and looks_like_one(name))


def gaps(findings: Sequence[Findings], settings: Settings) -> Iterator[str]:
    """What the record will lack of these rows."""
    if not any("outcome" in lesion.values for lesion in findings):
        yield "No histology was read. If it is there, name the outcome's column and import again."
    if settings.oncology_centre is None and any(
        "oncology_centre" not in lesion.values for lesion in findings
    ):
        yield (
            "ADNEX and the top line need to know whether this is an oncology centre. Say so in "
            "the settings, or in a column oncology_centre, and import again."
        )


def _each_patients_in_order(findings: Sequence[Findings]) -> list[list[int]]:
    """The exams as the file has them, but each woman's by date, so that her lesions can be tied."""
    exams = exams_in(lesion.values for lesion in findings)
    places = defaultdict[str, list[int]](list)
    for place, positions in enumerate(exams):
        if patient_id := findings[positions[0]].values.get("patient_id"):
            places[key_of_id(patient_id)].append(place)
    for hers in places.values():
        own = [exams[place] for place in hers]
        own.sort(key=lambda positions: findings[positions[0]].values.get("exam_date", date.min))
        for place, positions in zip(hers, own, strict=True):
            exams[place] = positions
    return exams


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


def _incoming(lesions: list[Findings], not_kept: set[str], settings: Settings) -> Incoming:
    """A symbol is kept only where it settles no answer, as locules_gt_10 = no does not."""
    kept = [
        {
            name: value
            for name, value in each.values.items()
            if name not in not_kept
            and not (name in CODED_SYMBOLS and CODED_SYMBOLS[name].field in each.values)
        }
        for each in lesions
    ]
    kept[0].pop("simulated", None)
    if any(lesion.values.get("simulated") for lesion in lesions):
        kept[0]["simulated"] = True
    if settings.oncology_centre is not None:
        kept[0].setdefault("oncology_centre", settings.oncology_centre)
    outcomes = {
        position: lesion.values["outcome"]
        for position, lesion in enumerate(lesions)
        if "outcome" in lesion.values and lesion.has_lesion
    }
    return Incoming(Exam.of(kept), outcomes)
