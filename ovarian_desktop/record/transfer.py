"""Many cases at once: into the record from a file, and out of it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from ovarian_desktop.exam.duplicates import fingerprint
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.progress import Progress
from ovarian_desktop.record import cases, outcomes
from ovarian_desktop.record.account import Topic
from ovarian_desktop.record.database import Connection
from ovarian_desktop.record.faults import UNCHANGED
from ovarian_desktop.record.values import (
    NOT_OPERATED,
    CaseVersion,
    Histology,
    ImportStatus,
    Incoming,
    Issued,
    Version,
    key_of_id,
)
from ovarian_desktop.refusal import Refusal

_IMPORTED, _CENTRE = "Imported", "oncology_centre"
_BATCH = 200
"""Exams in one transaction: few enough that a save from the exam screen hardly waits."""


class Transfer(Topic):
    def add_new(
        self,
        incoming: Sequence[Incoming],
        assess: Callable[[Sequence[Incoming]], list[Issued]],
        progress: Progress,
    ) -> list[ImportStatus]:
        """Add the exams that the record lacks. If it is stopped, running it again does the rest."""
        seen = Counter[str]()
        statuses: list[ImportStatus] = []
        for start in range(0, len(incoming), _BATCH):
            progress(start / len(incoming), "Adding cases")
            batch = incoming[start : start + _BATCH]
            results = assess(batch)
            with _partly_done(start), self._account.writing("import cases") as db:
                done = [self._add(db, *pair, seen) for pair in zip(batch, results, strict=True)]
                if added := [case for status, case in done if status is ImportStatus.ADDED]:
                    self._account.note(db, "cases imported", f"cases {added[0]} to {added[-1]}")
            statuses += [status for status, _ in done]
        return statuses

    def everything(self) -> Iterator[tuple[Version, dict[int, Histology]]]:
        """Each case's latest version with its histology, in the order of saving."""
        with self._account.reading("export cases") as db:
            for case, number in db.execute(
                "SELECT id, version FROM exams WHERE withdrawn = '' ORDER BY id"
            ).fetchall():
                yield cases.read(db, CaseVersion(case, number)), outcomes.entered(db, case)

    def _add(
        self, db: Connection, each: Incoming, issued: Issued, seen: Counter[str]
    ) -> tuple[ImportStatus, int]:
        values, findings = each.lesions[0].values, fingerprint(*each.lesions)
        patient = key_of_id(values.get("patient_id", ""))
        # Rows without an ID may be alike and yet be different patients, so they are numbered.
        seen[row := f"{patient} {findings}"] += 1
        imported_as = f"{row} {seen[row]}"
        query = "SELECT id, version FROM exams WHERE "
        if found := db.execute(query + "imported_as = ?", (imported_as,)).fetchone():
            return self._complete(db, CaseVersion(*found), each, issued), found[0]
        day = str(values.get("exam_date", ""))
        same_day = db.execute(query + "patient = ? AND exam_date = ?", (patient, day)).fetchall()
        for of in map(CaseVersion._make, same_day):
            if fingerprint(*cases.read(db, of).exam.findings()) == findings:
                return self._complete(db, of, each, issued), of.case
        if same_day:
            return ImportStatus.DIFFERENT, same_day[0][0]
        saved = cases.insert(
            db,
            self._account.user,
            each.exam,
            each.lesions,
            issued,
            _IMPORTED,
            signed=None,
            planned_for=None,
        )
        # No blood test is on its way for a past exam, so it stays off that worklist.
        db.execute(
            "UPDATE exams SET imported_as = ?, ca125_expected = 0 WHERE id = ?",
            (imported_as, saved.case),
        )
        for lesion, outcome in each.outcomes.items():
            outcomes.put(db, saved.case, lesion, Histology(outcome))
        return ImportStatus.ADDED, saved.case

    def _complete(
        self, db: Connection, of: CaseVersion, each: Incoming, issued: Issued
    ) -> ImportStatus:
        """Give a case that is already there what it lacks. Nothing is overwritten."""
        known = {
            lesion: entry.outcome
            for lesion, entry in outcomes.entered(db, of.case).items()
            if entry.outcome != NOT_OPERATED
        }
        if any(known.get(lesion, outcome) != outcome for lesion, outcome in each.outcomes.items()):
            return ImportStatus.DIFFERENT
        saved, status = cases.read(db, of), ImportStatus.PRESENT
        centre = each.exam.patient.get(_CENTRE)
        if (
            centre
            and _CENTRE not in saved.exam.patient
            and (of.number, saved.reason) == (1, _IMPORTED)
        ):
            exam = replace(saved.exam, patient={**saved.exam.patient, _CENTRE: centre})
            of = cases.amend(db, self._account.user, of, exam, issued, "Oncology centre added")
            # The clinic's kind is no hindsight, and without it there is no ADNEX to monitor.
            db.execute(
                "UPDATE scans SET blind_version = 2 WHERE exam = ? AND blind_version", (of.case,)
            )
            self._account.note(db, "case amended", f"case {of.case}, version {of.number}")
            status = ImportStatus.COMPLETED
        for lesion in sorted(each.outcomes.keys() - known.keys()):
            if _subjects(saved.exam.findings()) != _subjects(each.lesions):  # amended since
                return ImportStatus.DIFFERENT
            outcomes.put(db, of.case, lesion, Histology(each.outcomes[lesion]))
            self._account.note(db, "histology imported", f"case {of.case}, lesion {lesion + 1}")
            status = ImportStatus.COMPLETED
        return status


@contextmanager
def _partly_done(exams: int) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        if not exams:
            raise
        cause = str(refusal).replace(UNCHANGED, f"The first {exams:,} exams are in the record.")
        raise Refusal(f"{cause} Importing again does the rest.") from refusal


def _subjects(rows: list[Findings]) -> list[tuple[str, str | None, bool]]:
    """Whose lesion each is, and which: all that an outcome is tied to."""
    return [
        (key_of_id(each.values.get("patient_id", "")), each.values.get("side"), each.has_lesion)
        for each in rows
    ]
