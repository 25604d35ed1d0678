"""What each exam still waits for: a CA 125, a histology, or the next scan."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from ovarian_desktop.assessment.plan import ACTIONS, PlanAction
from ovarian_desktop.exam.fields import SIDES
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.record.database import Connection
from ovarian_desktop.record.values import GONE
from ovarian_desktop.scores.bands import Band

_EACH = "(SELECT value FROM json_each(?))"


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
    update_all(db, [case])


def update_all(db: Connection, cases: Sequence[int]) -> None:
    query = f"SELECT id, patient, patient_id FROM exams WHERE id IN {_EACH}"
    found = db.execute(query, (json.dumps(cases),)).fetchall()
    relist(db, "patient", *{patient for _, patient, has_id in found if has_id})
    # Alike exams without an ID need not be one woman's.
    relist(db, "id", *(case for case, _, has_id in found if not has_id))


def relist(db: Connection, column: Literal["patient", "id"], *values: object) -> None:
    """Bring up to date the exams that have one of these values."""
    lesions, exams = defaultdict[int, list[_Seen]](list), defaultdict[object, list[Any]](list)
    for exam, *seen in db.execute(
        f"""SELECT exam, lesion, side, sent_on, to_rescan, outcome FROM exams
        JOIN scans ON exam = exams.id JOIN lesions ON lesions.id = lesion
        WHERE exams.{column} IN {_EACH} ORDER BY position""",
        (json.dumps(values),),
    ):
        lesions[exam].append(_Seen(*seen))
    for whose, *row in db.execute(
        f"""SELECT {column}, id, exam_date, sides, planned_for, follow_up_ended, withdrawn,
        outcomes, awaits_histology, due FROM exams WHERE {column} IN {_EACH}
        ORDER BY exam_date DESC, id DESC""",
        (json.dumps(values),),
    ):
        exams[whose].append(row)
    db.executemany(
        "UPDATE exams SET outcomes = ?, awaits_histology = ?, due = ? WHERE id = ?",
        [change for hers in exams.values() for change in _changes(hers, lesions)],
    )


def _changes(exams: Sequence[Any], lesions: Mapping[int, list[_Seen]]) -> Iterator[list[object]]:
    """Of one woman's exams, the latest first.

    A lesion awaits histology at its last scan. A due date is open while a lesion needs it.
    """
    last_scan: dict[object, str] = {}  # the day on which each lesion, each side and she were seen
    for exam, day, sides, planned, ended, withdrawn, *listed in exams:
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
            yield [*now, exam]
        for subject in () if withdrawn else (None, *sides.split(), *(e.lesion for e in own)):
            last_scan.setdefault(subject, day)
