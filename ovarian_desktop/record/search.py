"""Finding cases: by patient, by what they still wait for, and by the model that they used."""

import json
import re
from datetime import date, timedelta

from ovarian_desktop.exam.names import key_of_id, searchable
from ovarian_desktop.exam.parsing import date_readings
from ovarian_desktop.record.account import Topic
from ovarian_desktop.record.patients import key_of_code
from ovarian_desktop.record.values import DUE_WITHIN_DAYS, PAGE, Listed, Waiting

_MOST_WORDS = 12
_LACKS_CA125 = "lacks_ca125 AND ca125_expected"
_SELECT = f"""SELECT id, version, patient_id, patient_name, birth_date, exam_date, top_line,
    outcomes, simulated, {_LACKS_CA125}, awaits_histology, signed, withdrawn, follow_up_ended,
    advice, due FROM exams"""
_LATEST_FIRST = "ORDER BY exam_date DESC, id DESC"


class Search(Topic):
    def find(
        self,
        text: str = "",
        *,
        waiting: Waiting | None = None,
        model: str = "",
        after: Listed | None = None,
        paged: bool = True,
    ) -> list[Listed]:
        """One page of cases; pass the last one as `after` for the next page.

        The latest exam is first, or of those due, the earliest date. Each word of `text` must be
        part of the ID, the name or the date. The patient whose whole ID or study code it is comes
        before the page. #12 finds case 12, even if it was withdrawn.
        """
        number = re.fullmatch(r"#([0-9]{1,15})", text.strip())
        if number and (found := self._list("WHERE id = ?", [int(number[1])])):
            return found
        with self._account.reading() as db:
            coded = key_of_code(db, text)
        conditions, values = [_condition(waiting)], list[object]()
        for word in () if coded else searchable(text).split()[:_MOST_WORDS]:
            # 03/04/2026 finds both days it could mean. A bare number is an ID, not a day count.
            days = () if word.isdigit() else date_readings(word).values()
            ways = ["instr(words, ?)", "instr(exam_date, ?)", *("exam_date = ?" for _ in days)]
            conditions.append(f"({' OR '.join(ways)})")
            values += [word, word, *map(str, days)]
        if model:
            conditions.append("+id IN (SELECT exam FROM exam_models WHERE model = ?)")
            values.append(model)
        where, values = " AND ".join(conditions), [*values, coded or key_of_id(text)]
        clauses = f"INDEXED BY exams_patient WHERE {where} AND patient = ? {_LATEST_FIRST}"
        hers = [] if after else self._list(clauses, values)
        if coded:
            return hers
        where += " AND +id NOT IN (SELECT id FROM exams WHERE patient = ?)"
        by_due = waiting in (Waiting.DUE, Waiting.OVERDUE)
        if after:
            where += " AND (due, id) > (?, ?)" if by_due else " AND (exam_date, id) < (?, ?)"
            values += [str(after.due) if by_due else after.exam_date, after.case]
        # The index holds all that the conditions read, so only the rows shown are decrypted.
        index, order = (
            ("exams_due", "ORDER BY due, id") if by_due else ("exams_search", _LATEST_FIRST)
        )
        clauses = f"INDEXED BY {index} WHERE {where} {order}"
        return hers + self._list(clauses, values, PAGE if paged else -1)

    def scans_of(self, patient_id: str) -> list[Listed]:
        clauses = f"WHERE patient = ? AND withdrawn = '' {_LATEST_FIRST}"
        return self._list(clauses, [key_of_id(patient_id)])

    def count(self, waiting: Waiting) -> int:
        with self._account.reading() as db:
            query = f"SELECT count(*) FROM exams WHERE {_condition(waiting)}"
            return int(db.execute(query).fetchone()[0])

    def models_used(self) -> dict[str, int]:
        """How many cases each model gave a result for, in any of their versions."""
        with self._account.reading() as db:
            return dict(
                db.execute(
                    """SELECT model, count(*) FROM exam_models WHERE exam NOT IN
                    (SELECT id FROM exams INDEXED BY exams_search WHERE withdrawn != '')
                    GROUP BY model"""
                )
            )

    def _list(self, clauses: str, values: list[object], limit: int = -1) -> list[Listed]:
        with self._account.reading() as db:
            rows = db.execute(f"{_SELECT} {clauses} LIMIT ?", (*values, limit))
            return [
                Listed._make((*row, json.loads(advice), due and date.fromisoformat(due)))
                for *row, advice, due in rows
            ]


def _condition(waiting: Waiting | None) -> str:
    if waiting is Waiting.WITHDRAWN:
        return "withdrawn != ''"
    today = date.today()
    conditions = {
        None: "TRUE",
        Waiting.CA125: _LACKS_CA125,
        Waiting.HISTOLOGY: "awaits_histology",
        Waiting.SIGNATURE: "signed = 0",
        Waiting.DUE: f"due BETWEEN '{today}' AND '{today + timedelta(DUE_WITHIN_DAYS)}'",
        Waiting.OVERDUE: f"due < '{today}'",
    }
    return f"{conditions[waiting]} AND withdrawn = ''"
