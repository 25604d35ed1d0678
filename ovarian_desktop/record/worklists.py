"""What each exam still waits for: a CA 125, a histology, or the next scan."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from ovarian_desktop.assessment.plan import ACTIONS, PlanAction
from ovarian_desktop.exam.fields import SIDES
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.record.database import Connection
from ovarian_desktop.record.values import GONE
from ovarian_desktop.scores.bands import Band


class _Seen(NamedTuple):
    lesion: int
    side: str
    sent_on: int
    to_rescan: int
    outcome: str


def lacks_ca125(findings: Sequence[Findings]) -> bool:
    """Where nobody said whether one was requested, it is awaited if there is a lesion."""
    values = findings[0].values
    unsaid = "pending" if any(each.has_lesion for each in findings) else None
    return "ca125" not in values and values.get("ca125_status", unsaid) == "pending"


def settled_sides(findings: Sequence[Findings]) -> str:
    """The sides of which an exam says whether they have a lesion."""
    seen = [each.values for each in findings if each.values.get("finding") != "not-assessable"]
    return " ".join(sorted({each.get("side", "") for each in seen}.intersection(SIDES)))


def plan_for(results: Mapping[str, Any], position: int) -> tuple[bool, bool]:
    """Whether a lesion was sent on, and whether it is to be scanned again."""
    exam, own = results["advice"], results["lesions"][position]["advice"]
    if own.get("action"):
        sent_on = ACTIONS[own["action"]] >= PlanAction.GYNAECOLOGIST
    else:  # unfinished, and so without a plan
        sent_on = max(own["band"] or 0, own["orads"] or 0) >= Band.LOW
    if exam.get("own_action"):  # the examiner's plan is for the exam, and overrules
        leads = position == exam["leading"]
        sent_on = ACTIONS[exam["own_action"]] >= PlanAction.GYNAECOLOGIST and (sent_on or leads)
        return sent_on, True
    return sent_on, bool(own.get("rescan_months"))


def update(db: Connection, case: int, **columns: object) -> None:
    """Set these columns of an exam, if any, and bring its patient's worklists up to date."""
    for name, value in columns.items():
        db.execute(f"UPDATE exams SET {name} = ? WHERE id = ?", (value, case))
    query = "SELECT patient, patient_id FROM exams WHERE id = ?"
    patient, has_id = db.execute(query, (case,)).fetchone()
    if has_id:
        relist(db, "patient", patient)
    else:  # alike exams without an ID need not be one woman's
        relist(db, "id", case)


def relist(db: Connection, column: Literal["patient", "id"], value: object) -> None:
    """A lesion awaits histology at its last scan. A due date is open while a lesion needs it."""
    lesions = defaultdict[int, list[_Seen]](list)
    for exam, *seen in db.execute(
        f"""SELECT exam, lesion, side, sent_on, to_rescan, outcome FROM exams
        JOIN scans ON exam = exams.id JOIN lesions ON lesions.id = lesion
        WHERE exams.{column} = ? ORDER BY position""",
        (value,),
    ):
        lesions[exam].append(_Seen(*seen))
    last_scan: dict[object, str] = {}  # the day on which each lesion, each side and she were seen
    for exam, day, sides, planned, ended, withdrawn, *listed in db.execute(
        f"""SELECT id, exam_date, sides, planned_for, follow_up_ended, withdrawn,
        outcomes, awaits_histology, due FROM exams WHERE {column} = ?
        ORDER BY exam_date DESC, id DESC""",
        (value,),
    ).fetchall():
        own = lesions[exam]
        awaits = any(e.sent_on and not e.outcome and e.lesion not in last_scan for e in own)
        needs = [
            (each.lesion, each.side if each.side in SIDES else None)
            for each in [each for each in own if each.to_rescan] or own
            if each.outcome not in GONE
        ]
        is_open = any(
            all(last_scan.get(subject, "") <= day for subject in subjects)
            for subjects in (needs if own else [(None,)])
        )
        due = planned if is_open and not (ended or withdrawn) else None
        now = [" ".join(e.outcome for e in own if e.outcome), awaits and not withdrawn, due]
        if now != listed:
            query = "UPDATE exams SET outcomes = ?, awaits_histology = ?, due = ? WHERE id = ?"
            db.execute(query, (*now, exam))
        for subject in () if withdrawn else (None, *sides.split(), *(e.lesion for e in own)):
            last_scan.setdefault(subject, day)
