"""Finding cases: by patient, by what they still wait for, and by the model that they used."""

import re

from ovarian_desktop.exam.parsing import date_readings
from ovarian_desktop.record.account import Topic
from ovarian_desktop.record.values import PAGE, Listed, Waiting, key_of_id, searchable

_MOST_WORDS = 12
_WAITS = {Waiting.CA125: "lacks_ca125 AND ca125_expected", Waiting.HISTOLOGY: "awaits_histology"}


_SELECT = f"""SELECT id, version, patient_id, patient_name, exam_date, top_line, outcomes,
    simulated, {_WAITS[Waiting.CA125]}, {_WAITS[Waiting.HISTOLOGY]} FROM exams"""
_LATEST_FIRST = "ORDER BY exam_date DESC, id DESC"


class Search(Topic):
    def find(
        self,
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
        if number and (found := self._list("WHERE id = ?", [int(number[1])])):
            return found
        conditions: list[str] = [_WAITS[waiting]] if waiting else ["TRUE"]
        values: list[object] = []
        for word in searchable(text).split()[:_MOST_WORDS]:
            # 03/04/2026 finds both days it could mean. A bare number is an ID, not a day count.
            days = () if word.isdigit() else date_readings(word).values()
            ways = ["instr(words, ?)", "instr(exam_date, ?)", *("exam_date = ?" for _ in days)]
            conditions.append(f"({' OR '.join(ways)})")
            values += [word, word, *map(str, days)]
        if model:
            conditions.append("+id IN (SELECT exam FROM exam_models WHERE model = ?)")
            values.append(model)
        where, values = " AND ".join(conditions), [*values, key_of_id(text)]
        hers = self._list(f"WHERE {where} AND patient = ? {_LATEST_FIRST}", values)
        where += " AND +id NOT IN (SELECT id FROM exams WHERE patient = ?)"
        if after:
            hers, where = [], f"{where} AND (exam_date, id) < (?, ?)"
            values += [after.exam_date, after.case]
        # The index holds all that the conditions read, so only the rows shown are decrypted.
        clauses = f"INDEXED BY exams_search WHERE {where} {_LATEST_FIRST}"
        return hers + self._list(clauses, values, PAGE)

    def scans_of(self, patient_id: str) -> list[Listed]:
        return self._list(f"WHERE patient = ? {_LATEST_FIRST}", [key_of_id(patient_id)])

    def models_used(self) -> dict[str, int]:
        """How many cases each model gave a result for, in any of their versions."""
        with self._account.reading() as db:
            return dict(db.execute("SELECT model, count(*) FROM exam_models GROUP BY model"))

    def _list(self, clauses: str, values: list[object], limit: int = -1) -> list[Listed]:
        with self._account.reading() as db:
            rows = db.execute(f"{_SELECT} {clauses} LIMIT ?", (*values, limit))
            return [Listed(*row) for row in rows]
