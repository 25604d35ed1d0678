"""What becomes of a lesion after the exam, and the cases that this makes fit to learn from."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta

from ovarian_desktop.exam.declaration import Field
from ovarian_desktop.exam.exam import LESION_ID
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.record import cases, worklists
from ovarian_desktop.record.account import Topic
from ovarian_desktop.record.database import Connection
from ovarian_desktop.record.packing import unpack
from ovarian_desktop.record.values import (
    HISTOLOGIES,
    NOT_OPERATED,
    OUTCOMES,
    RESOLVED,
    STABLE,
    STAGES,
    CaseVersion,
    Histology,
    Issued,
    Operated,
)
from ovarian_desktop.refusal import Refusal

_YEAR = timedelta(365)
_ByCase = defaultdict[int, dict[int, Histology]]


def _scan_of_lesion(*, last: bool, blind: bool) -> str:
    """SQL for the exam of a lesion's first scan, or of its last before its outcome.

    With `blind`, scans are passed over that were tied to it when its outcome was already known.
    """
    scans = f"""SELECT exam FROM scans AS own JOIN exams AS its ON its.id = own.exam
        WHERE own.lesion = lesions.id AND its.withdrawn = '' {"AND own.blind_version" * blind}"""
    first = f"({scans} ORDER BY its.exam_date, its.id LIMIT 1)"
    before = f"""({scans} AND its.exam_date <= coalesce(lesions.date, its.exam_date)
        ORDER BY its.exam_date DESC, its.id DESC LIMIT 1)"""
    return f"coalesce({before}, {first})" if last else first


LAST = _scan_of_lesion(last=True, blind=False)


class Outcomes(Topic):
    def of_case(self, case: int) -> dict[int, Histology]:
        """By the lesion's position in the latest version, from 0."""
        with self._account.reading() as db:
            return entered(db, case)

    def enter(self, of: CaseVersion, entries: Mapping[int, Histology | None]) -> None:
        """Enter, correct or (with None) clear outcomes. Each holds for all its lesion's exams."""
        with self._account.writing() as db:
            cases.require_latest(db, of)
            before = entered(db, of.case)
            for position, entry in entries.items():
                if entry != (old := before.get(position)):
                    put(db, {(of.case, position): entry})
                    action = "cleared" if not entry else "changed" if old else "entered"
                    where = f"case {of.case}, lesion {position + 1}"
                    self._account.note(db, f"outcome {action}", where)
            worklists.update(db, of.case)

    def expect_no_ca125(self, case: int) -> None:
        """Take a case off the CA 125 worklist, because none was asked for."""
        with self._account.writing() as db:
            db.execute("UPDATE exams SET ca125_expected = 0 WHERE id = ?", (case,))
            self._account.note(db, "CA 125 not expected", f"case {case}")

    def end_follow_up(self, case: int, reason: str) -> None:
        """Take a case off the lists of those due, without a scan or an operation."""
        if not reason.strip():
            raise Refusal("Say why she needs no further scan here.")
        with self._account.writing() as db:
            cases.latest(db, case)
            worklists.update(db, case, follow_up_ended=reason.strip())
            self._account.note(db, "follow-up ended", f"case {case}")

    def resume_follow_up(self, case: int) -> None:
        with self._account.writing() as db:
            cases.latest(db, case)
            worklists.update(db, case, follow_up_ended="")
            self._account.note(db, "follow-up resumed", f"case {case}")

    def training_cases(self, own_fields: Sequence[Field] = ()) -> list[Findings]:
        """Each operated lesion at its last scan, as last amended, oldest exam first."""
        with self._account.reading("train models") as db:
            rows = []
            for each in _with_outcome(db, HISTOLOGIES, LAST, "exams.version"):
                found = each.exam.findings(own_fields)[each.lesion]
                rows.append(Findings({**found.values, "outcome": each.outcome}, found.problems))
            return rows

    def as_issued(self, *, followed: bool = False) -> Iterator[Operated]:
        """Each operated lesion at its last scan, as it stood before the outcome was known.

        With `followed`, every lesion with an outcome, operated or not, at its first scan. So a
        cancer is seen that was reassured at first. Oldest exam first, in both.
        """
        kinds = (*HISTOLOGIES, RESOLVED, STABLE) if followed else HISTOLOGIES
        scan = _scan_of_lesion(last=not followed, blind=True)
        with self._account.reading() as db:
            yield from _with_outcome(db, kinds, scan, "blind_version")


def entered(db: Connection, case: int) -> dict[int, Histology]:
    return _by_case(db, "exam = ?", case)[case]


def at_last_scans(db: Connection) -> _ByCase:
    """Every outcome, with the last scan before it."""
    return _by_case(db, f"exam = {LAST}")


def _by_case(db: Connection, where: str, *values: object) -> _ByCase:
    found: _ByCase = defaultdict(dict)
    for case, position, outcome, diagnosis, day, stage in db.execute(
        f"""SELECT exam, position, outcome, diagnosis, date, stage FROM scans
        JOIN lesions ON id = lesion WHERE outcome != '' AND {where} ORDER BY position""",
        values,
    ):
        found[case][position] = Histology(
            outcome, diagnosis, day and date.fromisoformat(day), stage
        )
    return found


def put(db: Connection, entries: Mapping[tuple[int, int], Histology | None]) -> None:
    """By case and position."""
    query = (
        "SELECT id, outcome FROM scans JOIN lesions ON id = lesion WHERE exam = ? AND position = ?"
    )
    lesions, scans = [], []
    for (case, position), entry in entries.items():
        if (found := db.execute(query, (case, position)).fetchone()) is None:
            raise Refusal(f"Case {case} has no lesion {position + 1}.")
        lesion, before = found
        if entry and (fault := _fault(db, lesion, entry)):
            raise Refusal(f"Lesion {position + 1}: {fault}.")
        entry = entry or Histology("")
        day = entry.date and str(entry.date)
        lesions.append((entry.outcome, entry.diagnosis, day, entry.stage, lesion))
        # Correcting an outcome gives no hindsight back, so the blind version stays.
        corrected = before == entry.outcome or before in HISTOLOGIES
        scans.append((entry.outcome in ("", NOT_OPERATED), corrected, lesion))
    db.executemany(
        "UPDATE lesions SET outcome = ?, diagnosis = ?, date = ?, stage = ? WHERE id = ?", lesions
    )
    db.executemany(
        """UPDATE scans SET blind_version = CASE WHEN ? THEN NULL WHEN ? THEN blind_version
        ELSE (SELECT version FROM exams WHERE id = exam) END WHERE lesion = ?""",
        scans,
    )


def _fault(db: Connection, lesion: int, entry: Histology) -> str:
    if entry.outcome not in OUTCOMES:
        return f"the outcome must be one of: {', '.join(OUTCOMES)}"
    if entry.stage and entry.stage not in STAGES:
        return f"the stage must be one of: {', '.join(STAGES)}"
    if entry.stage and (entry.outcome == "benign" or entry.outcome not in HISTOLOGIES):
        return "only a borderline or malignant tumour has a stage"
    if not entry.date and entry.outcome != STABLE:
        return ""
    if entry.date and entry.date > date.today():
        return f"{entry.date} is in the future"
    query = """SELECT exam_date FROM scans JOIN exams ON id = exam
        WHERE lesion = ? AND withdrawn = '' AND exam_date != '' ORDER BY exam_date"""
    scans = [date.fromisoformat(day) for (day,) in db.execute(query, (lesion,))]
    if scans and entry.date and entry.date < scans[0]:
        return f"{entry.date} is before its first scan, of {scans[0]}"
    if scans and entry.date and entry.date < scans[-1] and entry.outcome == RESOLVED:
        return f"it was still seen on {scans[-1]}"
    if entry.outcome == STABLE and not (
        scans and max(scans[-1], entry.date or date.min) - scans[0] >= _YEAR
    ):
        return "it has not been followed for a year. If it was, elsewhere, give that scan's date"
    return ""


def _with_outcome(
    db: Connection, kinds: tuple[str, ...], scan: str, version: str
) -> Iterator[Operated]:
    rows = db.execute(
        f"""SELECT exams.id, lesion, answers, issued, outcome, imported_as IS NOT NULL,
        exams.patient FROM lesions CROSS JOIN scans ON lesion = lesions.id
        CROSS JOIN exams ON exams.id = scans.exam
        CROSS JOIN exam_versions ON exam_versions.exam = exams.id AND number = {version}
        WHERE outcome IN {kinds} AND scans.exam = {scan} ORDER BY exam_date, exams.id, position"""
    )
    for case, lesion, answers, packed, outcome, imported, patient in rows:
        exam, issued, id = cases.exam_from(answers), Issued(**unpack(packed)), str(lesion)
        position = [texts.get(LESION_ID) for texts in exam.lesions].index(id)
        yield Operated(case, position, exam, issued, outcome, bool(imported), patient, id)
