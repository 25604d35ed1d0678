"""The migration from format 1, which kept results as words and a lesion by its place in a list.

The labels and cut-offs here are those of version 0.1.0, and never change.
"""

import json
import re
from typing import Any

from ovarian_desktop.exam.exam import LESION_ID, Exam
from ovarian_desktop.exam.fields import FIELDS
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.record.database import Connection
from ovarian_desktop.record.packing import pack, unpack
from ovarian_desktop.record.patients import new_study_code
from ovarian_desktop.record.worklists import settled_sides

_BANDS = {"Almost certainly benign": 2, "Low risk": 3, "Intermediate risk": 4, "High risk": 5}
_GRADES = {"benign": 0, "uncertain": 1, "inconclusive": 1, "malignant": 2}
_DEMONSTRATION = " (demonstration model, simulated patients)"
_SCORES = {  # each one's column and cut-off
    "examiner": ("impression", 1),
    "adnex": ("adnex_risk", 0.1),
    "lr2": ("lr2_risk", 0.1),
    "simple_rules": ("simple_rules", 1),
    "orads": ("orads", 4),
    "rmi1": ("rmi1", 200),
    "rmi2": ("rmi2", 200),
    "rmi3": ("rmi3", 200),
    "rmi4": ("rmi4", 450),
}
_LISTED = """id, version, patient, patient_id, patient_name, exam_date, words, top_line, simulated,
    lacks_ca125, ca125_expected, outcomes, imported_as"""
_COPY = f"""
UPDATE audit SET event = 'copy'
    WHERE action IN ('cases exported', 'model exported', 'backup saved');
INSERT INTO sqlite_sequence SELECT 'exams', seq FROM sqlite_sequence WHERE name = 'cases';
INSERT INTO exams (first_audit, {_LISTED}) SELECT 0, {_LISTED} FROM cases;
INSERT INTO exam_models SELECT * FROM model_uses;
INSERT INTO exam_drafts SELECT * FROM drafts ORDER BY rowid"""


def migrate(db: Connection) -> None:
    keys = db.execute("SELECT DISTINCT patient FROM cases").fetchall()
    db.executemany("INSERT INTO patients VALUES (?, ?)", [(*key, new_study_code()) for key in keys])
    for statement in _COPY.split(";\n"):
        db.execute(statement)
    saves = "SELECT id, detail FROM audit WHERE action IN ('case saved', 'cases imported')"
    for entry, detail in db.execute(saves).fetchall():
        if named := re.match(r"cases? (\d+)(?: to (\d+))?", detail):
            query = "UPDATE exams SET first_audit = ? WHERE id BETWEEN ? AND ?"
            db.execute(query, (entry - 1, named[1], named[2] or named[1]))
    for case, patient in db.execute("SELECT id, patient FROM cases ORDER BY id").fetchall():
        _move_case(db, case, patient)
    for table in ("drafts", "histology", "model_uses", "versions", "cases"):
        db.execute(f"DROP TABLE {table}")


def _move_case(db: Connection, case: int, patient: str) -> None:
    """Nothing says that two exams show the same lesion, so each exam's lesions are its own."""
    query = "SELECT * FROM versions WHERE case_id = ? ORDER BY number DESC"
    later: list[tuple[str, str]] = []  # each position's identity and side in the next version
    for *about, answers, packed in db.execute(query, (case,)).fetchall():
        stored, issued = json.loads(answers), unpack(packed)
        findings, own = Exam(stored["patient"], stored["lesions"]).findings(), []
        for at, (texts, lesion) in enumerate(zip(stored["lesions"], findings, strict=True)):
            side, identity = lesion.values.get("side", ""), ""
            if not later:
                identity = _add_lesion(db, case, patient, at, side, lesion.has_lesion)
            elif len(later) >= len(findings) and side in ("", later[at][1]):
                identity = later[at][0]  # the rule by which format 1 kept histology in place
            if identity:
                texts[LESION_ID] = identity
            own.append((identity, side))
        issued["results"] = _results(issued, [dict(each.values) for each in findings])
        if not later:
            _list(db, case, stored, findings, issued["results"])
        later = own
        db.execute(
            """INSERT INTO exam_versions
            (exam, number, saved_at, saved_by, reason, program, patient, answers, issued)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
            (*about, json.dumps(stored, separators=(",", ":")), pack(issued)),
        )


def _list(
    db: Connection, case: int, stored: Any, findings: list[Findings], results: dict[str, Any]
) -> None:
    """Format 1 issued no plan, so nothing is due. Low risk or O-RADS 3 meant gynaecology."""
    for at, lesion in enumerate(results["lesions"]):
        if max(lesion["advice"]["band"] or 0, lesion["advice"]["orads"] or 0) >= 3:
            db.execute("UPDATE scans SET sent_on = 1 WHERE exam = ? AND position = ?", (case, at))
    db.execute(
        """UPDATE exams SET age = ?, advice = ?, sides = ?, awaits_histology = EXISTS (SELECT 1
        FROM scans JOIN lesions ON lesions.id = lesion WHERE exam = ?4 AND sent_on AND outcome = '')
        WHERE id = ?4""",
        (
            findings[0].values.get("age"),
            json.dumps(results["advice"]),
            settled_sides(findings),
            case,
        ),
    )
    names = (name for texts in (stored["patient"], *stored["lesions"]) for name in texts)
    own = [(name,) for name in names if name not in FIELDS and name != LESION_ID]
    db.executemany("INSERT OR IGNORE INTO own_columns VALUES (?)", own)


def _add_lesion(db: Connection, case: int, patient: str, at: int, side: str, seen: bool) -> str:
    query = """SELECT outcome, diagnosis, iif(outcome = 'not-operated', NULL, blind_version)
        FROM histology WHERE case_id = ? AND lesion = ?"""
    outcome, diagnosis, blind = db.execute(query, (case, at)).fetchone() or ("", "", None)
    if not (seen or outcome):
        return ""
    query = "INSERT INTO lesions (patient, outcome, diagnosis) VALUES (?, ?, ?)"
    lesion = db.execute(query, (patient, outcome, diagnosis)).lastrowid
    query = "INSERT INTO scans (exam, lesion, position, side, blind_version) VALUES (?, ?, ?, ?, ?)"
    db.execute(query, (case, lesion, at, side, blind))
    return str(lesion)


def _results(issued: dict[str, Any], findings: list[dict[str, Any]]) -> dict[str, Any]:
    """The codes that the issued words stand for. Nothing is worked out afresh."""
    rows = [values | columns for values, columns in zip(findings, issued["lesions"], strict=True)]
    top, notes, band = issued["top_line"], rows[0]["exam_notes"], _BANDS.get(issued["top_line"])
    advice = [
        {
            "band": _BANDS.get(row["lesion_band"]),
            "finished": not re.search(
                rf"Lesion {number}( \(\w+\))? is (unfinished|not ass)", notes
            ),
            "pregnant": bool(row.get("pregnant")),
            "orads": row["orads"],
        }
        for number, row in enumerate(rows, 1)
    ]

    def leads(at: int) -> tuple[Any, ...]:
        """The notes name every unfinished lesion but the leading one."""
        own = advice[at]
        concern = own["band"] or own["orads"] or 0
        if top == "Unfinished":
            concern = (rows[at].get("finding", "lesion") == "lesion") + (own["orads"] is None)
        elif top == "Not assessable" or top.startswith("Pregnant: O-RADS 0"):
            concern = own["orads"] == 0
        return own["finished"], own["band"] == band, concern, rows[at]["adnex_risk"] or 0

    lead = max(range(len(rows)), key=leads)
    if top == "Unfinished" or advice[lead]["orads"] == 0 or "This lesion is unfinished." in notes:
        advice[lead]["finished"] = False
    finished = all(own["finished"] for own in advice)
    return {
        "advice": advice[lead] | {"band": band, "finished": finished, "leading": lead},
        "lesions": [
            {"advice": own, "scores": _scores(row, issued["models"])}
            for own, row in zip(advice, rows, strict=True)
        ],
        "declared": list(_SCORES),
    }


def _scores(row: dict[str, Any], models: list[str]) -> dict[str, Any]:
    scores = {}
    for score, (column, cut_off) in _SCORES.items():
        value = _GRADES.get(row.get(column, ""), row.get(column))
        if value is not None and (score, value) != ("orads", 0):
            scores[score] = {"value": value, "positive": value >= cut_off}
    if title := row["lssvm_model"]:
        prefix = f"{title}, version "
        scores["lssvm"] = {
            "value": row["lssvm_risk"],
            "positive": row["lssvm_decision"].startswith("malignant"),
            "model": title.removesuffix(_DEMONSTRATION),
            "version": next(name for name in models if name.startswith(prefix))[len(prefix) :],
            "simulated": title.endswith(_DEMONSTRATION),
        }
    return scores
