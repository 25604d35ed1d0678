"""A lesion's identity, which lasts across versions and exams."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ovarian_desktop.exam.exam import LESION_ID, Exam
from ovarian_desktop.exam.fields import SIDES
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.record import patients, worklists
from ovarian_desktop.record.database import Connection
from ovarian_desktop.record.values import GONE, NOT_OPERATED, STABLE, CaseVersion
from ovarian_desktop.refusal import Refusal


class _Saved(NamedTuple):
    """A lesion in the version that is being amended."""

    lesion: str
    position: int
    side: str
    outcome: str
    other_scans: int
    earlier_scans: int


def identify(
    db: Connection,
    of: CaseVersion,
    exam: Exam,
    findings: Sequence[Findings],
    results: Mapping[str, Any],
) -> Exam:
    """File the lesions of a case's new version, and give the exam with each one's identity."""
    case, patient = of.case, patients.key_of_row(findings[0])
    day = str(findings[0].values.get("exam_date", ""))
    saved = _saved(db, case, day) if of.number > 1 else []
    own = {each.lesion for each in saved}
    sides = {at: each.values.get("side", "") for at, each in enumerate(findings) if each.has_lesion}
    # Only "the same lesion" also fills in the earlier date. An identity without one came along
    # when a saved exam was reused for a new one, and says nothing.
    claimed = {at for at in sides if exam.lesions[at].get("earlier_date")}
    positions: dict[str, int] = {}
    for at in sides:
        if (given := exam.lesions[at].get(LESION_ID)) and (given in own or at in claimed):
            positions.setdefault(given, at)
    positions |= _matched(
        [each for each in saved if each.lesion not in positions and not each.earlier_scans],
        {at: side for at, side in sides.items() if at not in positions.values()},
    )
    for lesion, at in list(positions.items()):
        if conflict := _conflict(db, lesion, case, patient, day, sides[at], lesion in own):
            if at in claimed:
                raise Refusal(
                    f"Lesion {at + 1} is marked as the same as an earlier one {conflict}. "
                    "Nothing was saved. Mark it as a new lesion."
                )
            del positions[lesion]
    for each in saved:
        _refile(db, case, patient, each, sides.get(positions.get(each.lesion, -1)))
    ids = {at: lesion for lesion, at in positions.items()}
    for at, side in sides.items():
        sent_on, to_rescan = worklists.plan_for(results, at)
        if at not in ids:
            added = db.execute("INSERT INTO lesions (patient) VALUES (?)", (patient,))
            ids[at] = str(added.lastrowid)
        elif sent_on and ids[at] not in own:
            _reopen(db, ids[at])
        db.execute(
            """INSERT INTO scans VALUES (?1, ?2, ?3, ?4, NULL, ?5, ?6) ON CONFLICT DO UPDATE
            SET position = ?3, side = ?4, sent_on = ?5, to_rescan = ?6""",
            (case, ids[at], at, side, sent_on, to_rescan),
        )
    lesions = (
        {name: text for name, text in texts.items() if name != LESION_ID}
        | ({LESION_ID: ids[at]} if at in ids else {})
        for at, texts in enumerate(exam.lesions)
    )
    return Exam(exam.patient, tuple(lesions))


def _saved(db: Connection, case: int, day: str) -> list[_Saved]:
    others = """SELECT count(*) FROM scans AS other JOIN exams ON exams.id = other.exam
        WHERE other.lesion = scans.lesion AND other.exam != scans.exam"""
    rows = db.execute(
        f"""SELECT CAST(lesion AS TEXT), position, side, outcome, ({others}),
        ({others} AND exam_date < ?) FROM scans JOIN lesions ON id = lesion
        WHERE exam = ? ORDER BY position""",
        (day, case),
    )
    return list(map(_Saved._make, rows))


def _matched(saved: Sequence[_Saved], sides: Mapping[int, str]) -> dict[str, int]:
    """The new positions of saved lesions, where the amendment does not name them.

    A side that has as many lesions as before has the same ones. The others keep their positions,
    unless a lesion was removed: then nothing says which.
    """
    found: dict[str, int] = {}
    for side in set(sides.values()):
        old = [each.lesion for each in saved if each.side == side]
        new = [at for at in sides if sides[at] == side]
        if len(old) == len(new):
            found |= zip(old, new, strict=True)
    for each in saved if len(sides) >= len(saved) else ():
        if each.position in sides.keys() - found.values():
            found.setdefault(each.lesion, each.position)
    return found


def _conflict(
    db: Connection, lesion: str, case: int, patient: str, day: str, side: str, is_own: bool
) -> str:
    """What in the lesion's other scans says that this exam cannot show it."""
    others = db.execute(
        """SELECT exams.patient, side, exam_date, outcome, date FROM scans
        JOIN exams ON exams.id = exam JOIN lesions ON lesions.id = lesion
        WHERE lesion = ? AND exam != ? ORDER BY exam_date""",
        (lesion, case),
    ).fetchall()
    if not others:
        return "" if is_own else "that is no longer in the record"
    whose, _, last_seen, outcome, gone_on = others[-1]
    if whose != patient:
        return "of another patient"
    if set(SIDES) <= {side, *(other[1] for other in others)}:
        return "on the other side"
    if outcome in GONE and not is_own and day > (gone_on or last_seen):
        return "that has been operated on, or has resolved"
    return ""


def _refile(db: Connection, case: int, patient: str, saved: _Saved, side: str | None) -> None:
    """Follow an amendment. `side` is the lesion's now, or None if it has left the exam."""
    moved = side is None or saved.side not in ("", side)
    if moved and saved.outcome and not saved.other_scans:
        raise Refusal(
            f"Lesion {saved.position + 1} has its outcome entered, so it cannot be removed and "
            "its side cannot change. Nothing was saved. Clear the outcome first."
        )
    if side is not None:  # her ID may have been corrected
        db.execute("UPDATE lesions SET patient = ? WHERE id = ?", (patient, saved.lesion))
    elif saved.other_scans:
        db.execute("DELETE FROM scans WHERE exam = ? AND lesion = ?", (case, saved.lesion))
    else:
        db.execute("DELETE FROM lesions WHERE id = ?", (saved.lesion,))


def _reopen(db: Connection, lesion: str) -> None:
    """A lesion that is sent on at a new scan awaits its histology, whatever was said before."""
    query = "UPDATE lesions SET outcome = '', date = NULL WHERE id = ? AND outcome IN (?, ?)"
    if db.execute(query, (lesion, NOT_OPERATED, STABLE)).rowcount:
        db.execute("UPDATE scans SET blind_version = NULL WHERE lesion = ?", (lesion,))
