"""Many cases at once: into the record from a file, and out of it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import Enum, auto

from ovarian_desktop.exam.duplicates import fingerprint
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.progress import Progress
from ovarian_desktop.record import cases, histology
from ovarian_desktop.record.cases import NOT_OPERATED, CaseVersion, Issued, Version
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.database import Connection
from ovarian_desktop.record.faults import UNCHANGED
from ovarian_desktop.record.histology import Histology
from ovarian_desktop.record.patients import key_of_id
from ovarian_desktop.refusal import Refusal

IMPORT, EXPORT = "import cases", "export cases"
EXPORTED = "cases exported"
_IMPORTED, _CENTRE = "Imported", "oncology_centre"
_BATCH = 200
"""Exams in one transaction: few enough that a save from the exam screen hardly waits."""


class Fate(Enum):
    ADDED = auto()
    PRESENT = auto()
    COMPLETED = auto()
    """It was there, but without its histology or the answer on oncology centre."""
    DIFFERENT = auto()
    """The record has this patient's exam of that day with other findings or another outcome."""


@dataclass(frozen=True)
class Incoming:
    exam: Exam
    lesions: list[Findings]
    outcomes: dict[int, str]
    """By the lesion's position."""


def add_new(
    clinic: Clinic,
    incoming: Sequence[Incoming],
    assess: Callable[[Sequence[Incoming]], list[Issued]],
    progress: Progress,
) -> list[Fate]:
    """Add the exams that the record lacks. If it is stopped, running it again does the rest."""
    seen = Counter[str]()
    fates: list[Fate] = []
    for start in range(0, len(incoming), _BATCH):
        progress(start / len(incoming), "Adding cases")
        batch = incoming[start : start + _BATCH]
        results = assess(batch)
        with _partly_done(start), clinic.writing(IMPORT) as db:
            done = [_add(clinic, db, *pair, seen) for pair in zip(batch, results, strict=True)]
            if added := [case for fate, case in done if fate is Fate.ADDED]:
                clinic.note(db, "cases imported", f"cases {added[0]} to {added[-1]}")
        fates += [fate for fate, _ in done]
    return fates


def everything(clinic: Clinic) -> Iterator[tuple[Version, dict[int, Histology]]]:
    """Each case's latest version with its histology, in the order of saving."""
    with clinic.reading(EXPORT) as db:
        for case, number in db.execute("SELECT id, version FROM cases ORDER BY id").fetchall():
            yield cases.read(db, CaseVersion(case, number)), histology.entered(db, case)


def count(clinic: Clinic) -> int:
    with clinic.reading() as db:
        return int(db.execute("SELECT count(*) FROM cases").fetchone()[0])


@contextmanager
def _partly_done(exams: int) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        if not exams:
            raise
        cause = str(refusal).replace(UNCHANGED, f"The first {exams:,} exams are in the record.")
        raise Refusal(f"{cause} Importing again does the rest.") from refusal


def _add(
    clinic: Clinic, db: Connection, each: Incoming, issued: Issued, seen: Counter[str]
) -> tuple[Fate, int]:
    values, findings = each.lesions[0].values, fingerprint(*each.lesions)
    patient = key_of_id(values.get("patient_id", ""))
    # Rows without an ID may be alike and yet be different patients, so they are numbered.
    seen[row := f"{patient} {findings}"] += 1
    imported_as = f"{row} {seen[row]}"
    query = "SELECT id, version FROM cases WHERE "
    if found := db.execute(query + "imported_as = ?", (imported_as,)).fetchone():
        return _complete(clinic, db, CaseVersion(*found), each, issued), found[0]
    day = str(values.get("exam_date", ""))
    same_day = db.execute(query + "patient = ? AND exam_date = ?", (patient, day)).fetchall()
    for of in map(CaseVersion._make, same_day):
        if fingerprint(*cases.read(db, of).exam.findings()) == findings:
            return _complete(clinic, db, of, each, issued), of.case
    if same_day:
        return Fate.DIFFERENT, same_day[0][0]
    saved = cases.insert(db, clinic.user, each.exam, each.lesions, issued, _IMPORTED)
    # No blood test is on its way for a past exam, so it stays off that worklist.
    db.execute(
        "UPDATE cases SET imported_as = ?, ca125_expected = 0 WHERE id = ?",
        (imported_as, saved.case),
    )
    for lesion, outcome in each.outcomes.items():
        histology.put(db, saved, lesion, Histology(outcome))
    return Fate.ADDED, saved.case


def _complete(
    clinic: Clinic, db: Connection, of: CaseVersion, each: Incoming, issued: Issued
) -> Fate:
    """Give a case that is already there what it lacks. Nothing is overwritten."""
    known = {
        lesion: entry.outcome
        for lesion, entry in histology.entered(db, of.case).items()
        if entry.outcome != NOT_OPERATED
    }
    if any(known.get(lesion, outcome) != outcome for lesion, outcome in each.outcomes.items()):
        return Fate.DIFFERENT
    saved, fate = cases.read(db, of), Fate.PRESENT
    centre = each.exam.patient.get(_CENTRE)
    if centre and _CENTRE not in saved.exam.patient and (of.number, saved.reason) == (1, _IMPORTED):
        exam = replace(saved.exam, patient={**saved.exam.patient, _CENTRE: centre})
        of = cases.amend(db, clinic.user, of, exam, issued, "Oncology centre added")
        # The clinic's kind is no hindsight, and without it there is no ADNEX to monitor.
        db.execute("UPDATE histology SET blind_version = 2 WHERE case_id = ?", (of.case,))
        clinic.note(db, "case amended", f"case {of.case}, version {of.number}")
        fate = Fate.COMPLETED
    for lesion in sorted(each.outcomes.keys() - known.keys()):
        if _subjects(saved.exam.findings()) != _subjects(each.lesions):  # amended since
            return Fate.DIFFERENT
        histology.put(db, of, lesion, Histology(each.outcomes[lesion]))
        clinic.note(db, "histology imported", f"case {of.case}, lesion {lesion + 1}")
        fate = Fate.COMPLETED
    return fate


def _subjects(lesions: list[Findings]) -> list[tuple[str, str | None, bool]]:
    """Whose lesion each is, and which: all that an outcome is tied to."""
    return [
        (key_of_id(each.values.get("patient_id", "")), each.values.get("side"), each.has_lesion)
        for each in lesions
    ]
