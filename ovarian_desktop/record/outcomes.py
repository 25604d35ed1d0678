"""What comes back after the exam, and the cases that it makes fit to learn from."""

from collections.abc import Iterator, Mapping, Sequence

from ovarian_desktop.exam.declaration import Field
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.record import cases
from ovarian_desktop.record.account import Topic
from ovarian_desktop.record.database import Connection
from ovarian_desktop.record.values import (
    NOT_OPERATED,
    OUTCOMES,
    CaseVersion,
    Histology,
    Operated,
)
from ovarian_desktop.refusal import Refusal


class Outcomes(Topic):
    def of_case(self, case: int) -> dict[int, Histology]:
        """By the lesion's position in the exam, from 0."""
        with self._account.reading() as db:
            return entered(db, case)

    def enter(self, of: CaseVersion, lesions: Mapping[int, Histology | None]) -> None:
        """Enter, correct or (with None) clear the histology of some of a case's lesions."""
        with self._account.writing() as db:
            if cases.latest(db, of.case) != of:
                raise Refusal("This case has just been amended. Look at it again before you go on.")
            findings, before = cases.read(db, of).exam.findings(), entered(db, of.case)
            for lesion, histology in lesions.items():
                if histology == before.get(lesion):
                    continue
                if histology and not (0 <= lesion < len(findings) and findings[lesion].has_lesion):
                    raise Refusal(f"Case {of.case} has no lesion {lesion + 1}.")
                put(db, of, lesion, histology)
                action = (
                    "cleared" if not histology else "changed" if lesion in before else "entered"
                )
                self._account.note(
                    db, f"histology {action}", f"case {of.case}, lesion {lesion + 1}"
                )

    def expect_no_ca125(self, case: int) -> None:
        """Take a case off the CA 125 worklist, because none was asked for."""
        with self._account.writing() as db:
            db.execute("UPDATE cases SET ca125_expected = 0 WHERE id = ?", (case,))
            self._account.note(db, "CA 125 not expected", f"case {case}")

    def training_cases(self, own_fields: Sequence[Field] = ()) -> list[Findings]:
        """The operated lesions as last amended, with their outcomes, oldest exam first."""
        with self._account.reading("train models") as db:
            rows = []
            for each in _operated(db, "cases.version"):
                findings = each.exam.findings(own_fields)[each.lesion]
                rows.append(
                    Findings({**findings.values, "outcome": each.outcome}, findings.problems)
                )
            return rows

    def as_issued(self) -> Iterator[Operated]:
        """The operated lesions as they stood before the outcome was known, oldest exam first."""
        with self._account.reading() as db:
            yield from _operated(db, "blind_version")


def entered(db: Connection, case: int) -> dict[int, Histology]:
    query = "SELECT lesion, outcome, diagnosis FROM histology WHERE case_id = ?"
    return {lesion: Histology(*rest) for lesion, *rest in db.execute(query, (case,))}


def put(db: Connection, of: CaseVersion, lesion: int, histology: Histology | None) -> None:
    if histology is None:
        db.execute("DELETE FROM histology WHERE case_id = ? AND lesion = ?", (of.case, lesion))
    elif histology.outcome not in OUTCOMES:
        raise Refusal(f"The outcome must be one of: {', '.join(OUTCOMES)}.")
    else:
        db.execute(
            """INSERT INTO histology VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
            outcome = excluded.outcome, diagnosis = excluded.diagnosis,
            blind_version = iif(outcome = ?, excluded.blind_version, blind_version)""",
            (of.case, lesion, histology.outcome, histology.diagnosis, of.number, NOT_OPERATED),
        )
    cases.relist_histology(db, of.case)


def _operated(db: Connection, version: str) -> Iterator[Operated]:
    rows = db.execute(
        f"""SELECT id, lesion, exam, issued, outcome, imported_as IS NOT NULL, cases.patient
        FROM cases JOIN histology ON histology.case_id = id
        JOIN versions ON versions.case_id = id AND number = {version}
        WHERE outcome != ? ORDER BY exam_date, id, lesion""",
        (NOT_OPERATED,),
    )
    for case, lesion, exam, issued, outcome, imported, patient in rows:
        parsed = cases.exam_from(exam), cases.issued_from(issued)
        yield Operated(case, lesion, *parsed, outcome, bool(imported), patient)
