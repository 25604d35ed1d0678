"""A lesion's identity, which lasts across versions and exams, and the outcome that it carries."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ovarian_desktop.exam.exam import LESION_ID, Exam
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.record.database import Connection
from ovarian_desktop.record.values import NOT_OPERATED, OUTCOMES, Histology
from ovarian_desktop.refusal import Refusal


class _Saved(NamedTuple):
    """A lesion in the version that is being amended."""

    lesion: str
    position: int
    side: str
    outcome: str


def identify(
    db: Connection, patient: str, case: int, exam: Exam, findings: Sequence[Findings]
) -> Exam:
    """File the lesions of a case's new version, and give the exam with each one's identity."""
    query = """SELECT CAST(lesion AS TEXT), position, side, outcome FROM scans
        JOIN lesions ON id = lesion WHERE exam = ? ORDER BY position"""
    saved = [_Saved(*row) for row in db.execute(query, (case,))]
    sides = {at: each.values.get("side", "") for at, each in enumerate(findings) if each.has_lesion}
    positions: dict[str, int] = {}
    for at in sides:
        if (given := exam.lesions[at].get(LESION_ID, "")) in (each.lesion for each in saved):
            positions.setdefault(given, at)
    positions |= _matched(
        [each for each in saved if each.lesion not in positions],
        {at: side for at, side in sides.items() if at not in positions.values()},
    )
    for each in saved:
        kept = each.lesion in positions
        if each.outcome and not (kept and each.side in ("", sides[positions[each.lesion]])):
            raise Refusal(
                f"Lesion {each.position + 1} has its histology entered, so it cannot be removed "
                "and its side cannot change. Nothing was saved. Clear the histology first."
            )
        if kept:  # her ID may have been corrected
            db.execute("UPDATE lesions SET patient = ? WHERE id = ?", (patient, each.lesion))
        else:
            db.execute("DELETE FROM lesions WHERE id = ?", (each.lesion,))
    ids = {at: lesion for lesion, at in positions.items()}
    for at, side in sides.items():
        if at not in ids:
            added = db.execute("INSERT INTO lesions (patient) VALUES (?)", (patient,))
            ids[at] = str(added.lastrowid)
        db.execute(
            """INSERT INTO scans (exam, lesion, position, side) VALUES (?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET position = excluded.position, side = excluded.side""",
            (case, ids[at], at, side),
        )
    _relist(db, case)
    lesions = (
        {name: text for name, text in texts.items() if name != LESION_ID}
        | ({LESION_ID: ids[at]} if at in ids else {})
        for at, texts in enumerate(exam.lesions)
    )
    return replace(exam, lesions=tuple(lesions))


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


def outcomes_in(db: Connection, case: int) -> dict[int, Histology]:
    """By the lesion's position in the latest version."""
    rows = db.execute(
        """SELECT position, outcome, diagnosis FROM scans JOIN lesions ON id = lesion
        WHERE exam = ? AND outcome != '' ORDER BY position""",
        (case,),
    )
    return {position: Histology(*rest) for position, *rest in rows}


def set_outcome(db: Connection, case: int, position: int, histology: Histology | None) -> None:
    query = "SELECT lesion FROM scans WHERE exam = ? AND position = ?"
    if (found := db.execute(query, (case, position)).fetchone()) is None:
        raise Refusal(f"Case {case} has no lesion {position + 1}.")
    if histology and histology.outcome not in OUTCOMES:
        raise Refusal(f"The outcome must be one of: {', '.join(OUTCOMES)}.")
    entry = histology or Histology("")
    db.execute(
        "UPDATE lesions SET outcome = ?, diagnosis = ? WHERE id = ?",
        (entry.outcome, entry.diagnosis, *found),
    )
    # Correcting an outcome leaves the blind version where it was.
    db.execute(
        """UPDATE scans SET blind_version =
        iif(?, coalesce(blind_version, (SELECT version FROM exams WHERE id = exam)), NULL)
        WHERE lesion = ?""",
        (entry.outcome not in ("", NOT_OPERATED), *found),
    )
    _relist(db, case)


def _relist(db: Connection, case: int) -> None:
    """Bring what lists show of a case's histology up to date."""
    outcomes = [each.outcome for each in outcomes_in(db, case).values()]
    db.execute(
        """UPDATE exams SET outcomes = ?,
        awaits_histology = (SELECT count(*) FROM scans WHERE exam = id) > ? WHERE id = ?""",
        (" ".join(outcomes), len(outcomes), case),
    )
