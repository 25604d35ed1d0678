"""What comes back after the exam, and the cases that it makes fit to learn from."""

from collections.abc import Iterator, Mapping, Sequence

from ovarian_desktop.exam.declaration import Field
from ovarian_desktop.exam.exam import LESION_ID
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.record import cases, lesions
from ovarian_desktop.record.account import Topic
from ovarian_desktop.record.database import Connection
from ovarian_desktop.record.values import (
    CaseVersion,
    Histology,
    Operated,
)
from ovarian_desktop.refusal import Refusal


class Outcomes(Topic):
    def of_case(self, case: int) -> dict[int, Histology]:
        """By the lesion's position in the exam, from 0."""
        with self._account.reading() as db:
            return lesions.outcomes_in(db, case)

    def enter(self, of: CaseVersion, entries: Mapping[int, Histology | None]) -> None:
        """Enter, correct or (with None) clear the histology of some of a case's lesions."""
        with self._account.writing() as db:
            if cases.latest(db, of.case) != of:
                raise Refusal("This case has just been amended. Look at it again before you go on.")
            before = lesions.outcomes_in(db, of.case)
            for position, histology in entries.items():
                if histology != (old := before.get(position)):
                    lesions.set_outcome(db, of.case, position, histology)
                    action = "cleared" if not histology else "changed" if old else "entered"
                    where = f"case {of.case}, lesion {position + 1}"
                    self._account.note(db, f"histology {action}", where)

    def expect_no_ca125(self, case: int) -> None:
        """Take a case off the CA 125 worklist, because none was asked for."""
        with self._account.writing() as db:
            db.execute("UPDATE exams SET ca125_expected = 0 WHERE id = ?", (case,))
            self._account.note(db, "CA 125 not expected", f"case {case}")

    def training_cases(self, own_fields: Sequence[Field] = ()) -> list[Findings]:
        """The operated lesions as last amended, with their outcomes, oldest exam first."""
        with self._account.reading("train models") as db:
            rows = []
            for each in _operated(db, "exams.version"):
                findings = each.exam.findings(own_fields)[each.lesion]
                rows.append(
                    Findings({**findings.values, "outcome": each.outcome}, findings.problems)
                )
            return rows

    def as_issued(self) -> Iterator[Operated]:
        """The operated lesions as they stood before the outcome was known, oldest exam first."""
        with self._account.reading() as db:
            yield from _operated(db, "blind_version")


def _operated(db: Connection, version: str) -> Iterator[Operated]:
    rows = db.execute(
        f"""SELECT exams.id, lesion, answers, issued, outcome, imported_as IS NOT NULL,
        exams.patient FROM lesions JOIN scans ON lesion = lesions.id
        JOIN exams ON exams.id = scans.exam
        JOIN exam_versions ON exam_versions.exam = exams.id AND number = {version}
        WHERE blind_version ORDER BY exam_date, exams.id, position"""
    )
    for case, lesion, answers, packed, outcome, imported, patient in rows:
        exam, issued = cases.exam_from(answers), cases.issued_from(packed)
        position = [texts.get(LESION_ID) for texts in exam.lesions].index(str(lesion))
        yield Operated(case, position, exam, issued, outcome, bool(imported), patient, str(lesion))
