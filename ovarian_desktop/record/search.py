"""Finding cases: by patient, by what they still wait for, and by the model that they used."""

import re
from dataclasses import dataclass
from enum import Enum

from ovarian_desktop.exam.parsing import date_readings
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.patients import key_of_id, searchable

PAGE = 200
_MOST_WORDS = 12


class Waiting(Enum):
    """The worklists, each with its condition."""

    CA125 = "lacks_ca125 AND ca125_expected"
    HISTOLOGY = "awaits_histology"


@dataclass(frozen=True)
class Listed:
    """A case's line in a list."""

    case: int
    version: int
    patient_id: str
    patient_name: str
    exam_date: str
    top_line: str
    outcomes: str
    simulated: int
    awaits_ca125: int
    awaits_histology: int


_SELECT = f"""SELECT id, version, patient_id, patient_name, exam_date, top_line, outcomes,
    simulated, {Waiting.CA125.value}, {Waiting.HISTOLOGY.value} FROM cases"""
_LATEST_FIRST = "ORDER BY exam_date DESC, id DESC"


def search(
    clinic: Clinic,
    text: str = "",
    *,
    waiting: Waiting | None = None,
    model: str = "",
    after: Listed | None = None,
) -> list[Listed]:
    """One page of cases, latest exam first; pass the last one as `after` for the next page.

    Each word of `text` must be part of the ID, the name or the date. The patient whose whole ID
    it is comes before the page. #12 finds case 12.
    """
    number = re.fullmatch(r"#([0-9]{1,15})", text.strip())
    if number and (found := _list(clinic, "WHERE id = ?", [int(number[1])])):
        return found
    conditions: list[str] = [waiting.value] if waiting else ["TRUE"]
    values: list[object] = []
    for word in searchable(text).split()[:_MOST_WORDS]:
        # 03/04/2026 finds both days that it could mean. A bare number is an ID, not a day count.
        days = () if word.isdigit() else date_readings(word).values()
        ways = ["instr(words, ?)", "instr(exam_date, ?)", *("exam_date = ?" for _ in days)]
        conditions.append(f"({' OR '.join(ways)})")
        values += [word, word, *map(str, days)]
    if model:
        conditions.append("+id IN (SELECT case_id FROM model_uses WHERE model = ?)")
        values.append(model)
    where, values = " AND ".join(conditions), [*values, key_of_id(text)]
    hers = _list(clinic, f"WHERE {where} AND patient = ? {_LATEST_FIRST}", values)
    where += " AND +id NOT IN (SELECT id FROM cases WHERE patient = ?)"
    if after:
        hers, where = [], f"{where} AND (exam_date, id) < (?, ?)"
        values += [after.exam_date, after.case]
    # The index holds all that the conditions read, so only the rows shown are decrypted.
    clauses = f"INDEXED BY cases_search WHERE {where} {_LATEST_FIRST}"
    return hers + _list(clinic, clauses, values, PAGE)


def scans_of(clinic: Clinic, patient_id: str) -> list[Listed]:
    return _list(clinic, f"WHERE patient = ? {_LATEST_FIRST}", [key_of_id(patient_id)])


def models_used(clinic: Clinic) -> dict[str, int]:
    """How many cases each model gave a result for, in any of their versions."""
    with clinic.reading() as db:
        return dict(db.execute("SELECT model, count(*) FROM model_uses GROUP BY model"))


def _list(clinic: Clinic, clauses: str, values: list[object], limit: int = -1) -> list[Listed]:
    with clinic.reading() as db:
        rows = db.execute(f"{_SELECT} {clauses} LIMIT ?", (*values, limit))
        return [Listed(*row) for row in rows]
