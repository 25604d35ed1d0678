"""Many cases at once: into the record from a file, and out of it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from ovarian_desktop.exam.duplicates import fingerprint
from ovarian_desktop.exam.earlier import EarlierLesion, linked
from ovarian_desktop.exam.exam import Exam, Texts
from ovarian_desktop.exam.fields import FIELDS, SIDES
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.names import key_of_id
from ovarian_desktop.progress import Progress
from ovarian_desktop.record import cases, outcomes, patients, worklists
from ovarian_desktop.record.account import Topic
from ovarian_desktop.record.database import Connection
from ovarian_desktop.record.faults import NotWritten
from ovarian_desktop.record.values import (
    GONE,
    CaseVersion,
    Histology,
    ImportStatus,
    Incoming,
    Issued,
    Outgoing,
)
from ovarian_desktop.refusal import Refusal

Assess = Callable[[Sequence[Incoming]], list[Issued]]

_PAST = {"signed": None, "planned_for": None}
"""An imported exam's plan was never given to her, so it is not signed, and nothing falls due."""
_LONGEST_GAP = 30
"""Months between two scans of one lesion. O-RADS advises at most 24."""
_BATCH = 400
"""Exams in one transaction: few enough that a save from the exam screen hardly waits."""


class _Offer(NamedTuple):
    incoming: Incoming
    patient: str
    """Her key, or empty without an ID."""
    findings: str
    """Their fingerprint."""
    imported_as: str
    issued: Issued


class Transfer(Topic):
    def add_new(
        self,
        incoming: Sequence[Incoming],
        assess: Assess,
        progress: Progress,
    ) -> list[ImportStatus]:
        """Add the exams that the record lacks. If it is stopped, running it again does the rest."""
        seen = Counter[str]()
        statuses: list[ImportStatus] = []
        for start in range(0, len(incoming), _BATCH):
            progress(start / len(incoming), "Adding cases")
            batch = incoming[start : start + _BATCH]
            assessed = assess(batch)
            findings = [fingerprint(*each.lesions) for each in batch]
            with _partly_done(start), self._account.writing("import cases") as db:
                offers = _offers(db, batch, findings, assessed, seen)
                done = [each for run in _runs(offers) for each in self._add(db, run, assess)]
                changed = (ImportStatus.ADDED, ImportStatus.COMPLETED)
                worklists.update_all(db, [case for status, case in done if status in changed])
                if added := [case for status, case in done if status is ImportStatus.ADDED]:
                    self._account.note(db, "cases imported", f"cases {added[0]} to {added[-1]}")
            statuses += [status for status, _ in done]
        return statuses

    def everything(self) -> Iterator[list[Outgoing]]:
        """Each case's latest version, in batches, in the order of saving. None is withdrawn."""
        with self._account.reading("export cases") as db:
            counted = outcomes.at_last_scans(db)
            listed = db.execute(
                """SELECT id, study_code FROM exams
                JOIN patients ON key = patient WHERE withdrawn = '' ORDER BY id"""
            )
            where = "id BETWEEN ? AND ? AND number = version AND withdrawn = ''"
            while codes := dict(listed.fetchmany(_BATCH)):
                yield [
                    Outgoing(version, codes[version.of.case], counted[version.of.case])
                    for version in cases.read_all(db, where, min(codes), max(codes))
                ]

    def own_columns(self) -> list[str]:
        """The names among the saved answers that are no field, the oldest first."""
        with self._account.reading() as db:
            return [name for (name,) in db.execute("SELECT name FROM own_columns ORDER BY rowid")]

    def _add(
        self, db: Connection, run: Sequence[_Offer], assess: Assess
    ) -> list[tuple[ImportStatus, int]]:
        """Each exam's status and case. No two are one patient's, so none bears on another."""
        found = [self._match(db, offer, assess) for offer in run]
        new = {at: each for at, each in enumerate(found) if isinstance(each, cases.Unsaved)}
        saved = cases.insert(db, self._account.user, [*new.values()], "Imported") if new else []
        added = dict(zip(new, saved, strict=True))
        histology = {
            (of.case, lesion): Histology(outcome)
            for at, of in added.items()
            for lesion, outcome in run[at].incoming.outcomes.items()
        }
        outcomes.put(db, histology)
        return [
            (ImportStatus.ADDED, added[at].case) if isinstance(each, cases.Unsaved) else each
            for at, each in enumerate(found)
        ]

    def _match(
        self, db: Connection, offer: _Offer, assess: Assess
    ) -> tuple[ImportStatus, int] | cases.Unsaved:
        """What became of an exam that the record has, or else the exam as it is to be saved."""
        each, patient, findings, imported_as, issued = offer
        values = each.lesions[0].values
        day = str(values.get("exam_date", ""))
        query = "SELECT id, version FROM exams WHERE imported_as = ?"
        if found := db.execute(query, (imported_as,)).fetchone():
            return self._complete(db, CaseVersion(*found), each, assess), found[0]
        # One without an ID that was amended since its import is filed under its new findings.
        hers = db.execute(
            """SELECT id, version, exam_date FROM exams
            WHERE patient = ? AND (patient_id != '' OR version > 1)""",
            (patient or findings,),
        ).fetchall()
        saved = [cases.read(db, CaseVersion(*of)) for *of, on in hers if on == day]
        for version in saved:
            if fingerprint(*version.exam.findings()) == findings:
                return self._complete(db, version.of, each, assess), version.of.case
        if others := [version for version in saved if not version.withdrawn]:
            return ImportStatus.DIFFERENT, others[0].of.case
        if hers and day and (tied := _tied(db, patient, day, each)) != each.exam:
            each = replace(each, exam=tied)
            (issued,) = assess([each])
        pending = values.get("ca125_status") == "pending"  # else no test is on its way any more
        columns = {**_PAST, "imported_as": imported_as, "ca125_expected": pending}
        return cases.Unsaved(each.exam, each.lesions, issued, columns)

    def _complete(
        self, db: Connection, of: CaseVersion, each: Incoming, assess: Assess
    ) -> ImportStatus:
        """Give a case that is already there what it lacks. Nothing is overwritten."""
        saved, status = cases.read(db, of), ImportStatus.PRESENT
        if saved.withdrawn:
            return status
        entered = outcomes.entered(db, of.case).items()
        known = {lesion: entry.outcome for lesion, entry in entered if entry.outcome in GONE}
        if any(known.get(lesion, outcome) != outcome for lesion, outcome in each.outcomes.items()):
            return ImportStatus.DIFFERENT
        new = each.outcomes.keys() - known.keys()
        last = f"""SELECT position FROM scans JOIN lesions ON id = lesion
            WHERE exam = ? AND exam = {outcomes.LAST}"""
        if new and (
            _subjects(saved.exam.findings()) != _subjects(each.lesions)  # amended since
            or new - {position for (position,) in db.execute(last, (of.case,))}  # scanned again
        ):
            return ImportStatus.DIFFERENT
        untouched = "SELECT 1 FROM exams WHERE id = ? AND version = 1 AND imported_as IS NOT NULL"
        if db.execute(untouched, (of.case,)).fetchone() and (
            (exam := _completed(saved.exam, each.exam)) != saved.exam
        ):
            (issued,) = assess([Incoming(exam, {})])
            why = "Completed from the file"
            of = cases.amend(db, self._account.user, of, exam, issued, why, **_PAST)
            # These answers are no hindsight, and without them there is no ADNEX to monitor.
            query = "UPDATE scans SET blind_version = 2 WHERE exam = ? AND blind_version"
            db.execute(query, (of.case,))
            self._account.note(db, "case amended", of.named)
            status = ImportStatus.COMPLETED
        for lesion in sorted(new):
            outcomes.put(db, {(of.case, lesion): Histology(each.outcomes[lesion])})
            self._account.note(db, "histology imported", f"case {of.case}, lesion {lesion + 1}")
            status = ImportStatus.COMPLETED
        return status


def _offers(
    db: Connection,
    batch: Sequence[Incoming],
    fingerprints: Sequence[str],
    assessed: Sequence[Issued],
    seen: Counter[str],
) -> Iterator[_Offer]:
    """`seen` counts the like rows so far: those without an ID may yet be different patients."""
    for each, findings, issued in zip(batch, fingerprints, assessed, strict=True):
        if real_id := patients.id_of(db, each.exam.patient_id):
            decoded = replace(each.exam, patient={**each.exam.patient, "patient_id": real_id})
            each = replace(each, exam=decoded)
        patient = key_of_id(each.lesions[0].values.get("patient_id", ""))
        seen[row := f"{patient} {findings}"] += 1
        yield _Offer(each, patient, findings, f"{row} {seen[row]}", issued)


def _runs(offers: Iterable[_Offer]) -> Iterator[list[_Offer]]:
    """The offers in order, with a new run wherever a patient comes again."""
    run: dict[str, _Offer] = {}
    for offer in offers:
        if (patient := offer.patient or offer.findings) in run:
            yield [*run.values()]
            run = {}
        run[patient] = offer
    yield [*run.values()]


def _tied(db: Connection, patient: str, day: str, each: Incoming) -> Exam:
    """The exam with its lesions tied to earlier ones, where only one reading is possible.

    That needs one lesion on a side, both now and when the side was last described, which has not
    gone or been scanned since. The file's own earlier size and date are never overruled.
    """
    sides = {at: row.values.get("side") for at, row in enumerate(each.lesions) if row.has_lesion}
    texts = list(each.exam.lesions)
    for at, side in sides.items():
        if side not in SIDES or sum(s == side or s not in SIDES for s in sides.values()) > 1:
            continue
        found = db.execute(
            f"""SELECT exam, version, exam_date, position, CAST(lesion AS TEXT),
            side = :side AND outcome NOT IN {GONE} AND exam = {outcomes.LAST}
            FROM scans JOIN exams ON exams.id = exam JOIN lesions ON lesions.id = lesion
            WHERE (side = :side OR side NOT IN {SIDES}) AND exam = (
                SELECT id FROM exams WHERE patient = :patient AND withdrawn = ''
                AND exam_date BETWEEN date(:day, '-{_LONGEST_GAP} months') AND date(:day, '-1 day')
                AND instr(sides, :side) ORDER BY exam_date DESC LIMIT 1)""",
            {"patient": patient, "day": day, "side": side},
        ).fetchall()
        if len(found) != 1:
            continue
        case, number, then, position, lesion, is_open = found[0]
        given = texts[at].get("earlier_date", "earlier_mm" in texts[at] or then)
        if is_open and given == then:
            before = cases.read(db, CaseVersion(case, number)).exam.lesions[position]
            earlier = EarlierLesion(lesion, date.fromisoformat(then), before)
            texts[at] = {**linked(texts[at], earlier), **texts[at]}
    return replace(each.exam, lesions=tuple(texts))


def _completed(saved: Exam, offered: Exam) -> Exam:
    """With what an earlier import may have lacked: the kind of centre, symbols and own columns."""
    present = {name for texts in (saved.patient, *saved.lesions) for name in texts}
    final = present | (FIELDS.keys() - {"oncology_centre"})

    def filled(own: Texts, more: Texts) -> Texts:
        return {**own, **{name: text for name, text in more.items() if name not in final}}

    lesions = map(filled, saved.lesions, offered.lesions)
    return Exam(filled(saved.patient, offered.patient), tuple(lesions))


@contextmanager
def _partly_done(exams: int) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        if not exams:
            raise
        done = f"The first {exams:,} exams are in the record."
        cause = (
            refusal.with_outcome(done) if isinstance(refusal, NotWritten) else f"{refusal} {done}"
        )
        raise Refusal(f"{cause} Importing again does the rest.") from refusal


def _subjects(rows: list[Findings]) -> list[tuple[str, str | None, bool]]:
    """Whose lesion each is, and which: all that an outcome is tied to."""
    return [
        (key_of_id(each.values.get("patient_id", "")), each.values.get("side"), each.has_lesion)
        for each in rows
    ]
