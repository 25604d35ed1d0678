"""Saved exams. A version is never changed: an amendment adds the next one."""

import json
import zlib
from dataclasses import replace
from datetime import datetime
from typing import Any

from pydantic_core import from_json, to_json

from ovarian_desktop import __version__
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.record.account import Topic
from ovarian_desktop.record.database import Connection, now
from ovarian_desktop.record.patients import key_of_row
from ovarian_desktop.record.values import CaseVersion, Issued, Version, searchable
from ovarian_desktop.refusal import Refusal


class Cases(Topic):
    def save(
        self,
        exam: Exam,
        issued: Issued,
        *,
        amends: CaseVersion | None = None,
        reason: str = "",
        draft: str = "",
    ) -> CaseVersion:
        """Add a case, or the version after `amends`. Its draft goes in the same transaction."""
        lesions = exam.findings()
        with self._account.writing() as db:
            if amends is None:
                saved = insert(db, self._account.user, exam, lesions, issued, reason)
            else:
                saved = amend(db, self._account.user, amends, exam, issued, reason)
            db.execute("DELETE FROM drafts WHERE id = ?", (draft,))
            action = "case amended" if amends else "case saved"
            self._account.note(db, action, f"case {saved.case}, version {saved.number}")
            return saved

    def versions(self, case: int) -> list[Version]:
        """Every version of a case, the latest first."""
        with self._account.reading() as db:
            return [read(db, CaseVersion(case, n)) for n in range(latest(db, case).number, 0, -1)]

    def count(self) -> int:
        with self._account.reading() as db:
            return int(db.execute("SELECT count(*) FROM cases").fetchone()[0])


def latest(db: Connection, case: int) -> CaseVersion:
    row = db.execute("SELECT version FROM cases WHERE id = ?", (case,)).fetchone()
    if row is None:
        raise Refusal(f"Case {case} has been erased from the record.")
    return CaseVersion(case, row[0])


def read(db: Connection, of: CaseVersion) -> Version:
    at, by, reason, program, exam, issued = db.execute(
        """SELECT saved_at, saved_by, reason, program, exam, issued FROM versions
        WHERE case_id = ? AND number = ?""",
        of,
    ).fetchone()
    saved_at = datetime.fromisoformat(at)
    return Version(of, saved_at, by, reason, program, exam_from(exam), issued_from(issued))


def insert(
    db: Connection, user: str, exam: Exam, lesions: list[Findings], issued: Issued, reason: str
) -> CaseVersion:
    listed = _listed(lesions, issued)
    case = db.execute(
        f"""INSERT INTO cases (version, awaits_histology, {", ".join(listed)})
        VALUES (1, :lesions > 0, :{", :".join(listed)})""",
        listed,
    ).lastrowid
    return _add_version(db, user, CaseVersion(case, 1), listed["patient"], exam, issued, reason)


def relist_histology(db: Connection, case: int) -> None:
    """Bring what lists show of a case's histology up to date."""
    query = "SELECT outcome FROM histology WHERE case_id = ? ORDER BY lesion"
    outcomes = [outcome for (outcome,) in db.execute(query, (case,))]
    db.execute(
        "UPDATE cases SET outcomes = ?, awaits_histology = lesions > ? WHERE id = ?",
        (" ".join(outcomes), len(outcomes), case),
    )


def exam_text(exam: Exam) -> str:
    texts = {"patient": dict(exam.patient), "lesions": list(map(dict, exam.lesions))}
    return json.dumps(texts, separators=(",", ":"))


def exam_from(text: str) -> Exam:
    stored = json.loads(text)
    return Exam(stored["patient"], tuple(stored["lesions"]))


def issued_from(packed: bytes) -> Issued:
    return Issued(**from_json(zlib.decompress(packed)))


def amend(
    db: Connection, user: str, amends: CaseVersion, exam: Exam, issued: Issued, reason: str
) -> CaseVersion:
    before = read(db, latest(db, amends.case))
    if before.of != amends:
        raise Refusal(
            f"{before.saved_by} has amended this case since you opened it. Nothing was saved. "
            "Reopen it from the Cases tab and make your change again."
        )
    _keep_histology_on_its_lesion(db, before, exam)
    if mark := before.exam.patient.get("simulated"):
        exam = replace(exam, patient={**exam.patient, "simulated": mark})
    listed = _listed(exam.findings(), issued)
    after = CaseVersion(amends.case, amends.number + 1)
    db.execute(
        f"""UPDATE cases SET version = :number, {", ".join(f"{c} = :{c}" for c in listed)}
        WHERE id = :case""",
        listed | after._asdict(),
    )
    relist_histology(db, after.case)
    return _add_version(db, user, after, listed["patient"], exam, issued, reason)


def _keep_histology_on_its_lesion(db: Connection, before: Version, exam: Exam) -> None:
    """Histology is tied to a lesion's position, so that position must keep its lesion."""
    query = "SELECT lesion FROM histology WHERE case_id = ?"
    old, new = before.exam.findings(), exam.findings()
    for (lesion,) in db.execute(query, (before.of.case,)).fetchall():
        side = old[lesion].values.get("side")
        removed = len(new) < len(old) or not new[lesion].has_lesion
        if removed or side not in (None, new[lesion].values.get("side")):
            raise Refusal(
                f"Lesion {lesion + 1} has its histology entered, so no lesion can be removed and "
                "its side cannot change. Nothing was saved. Clear the histology first."
            )


def _listed(lesions: list[Findings], issued: Issued) -> dict[str, Any]:
    values = lesions[0].values
    patient_id, name, day = (
        str(values.get(field, "")) for field in ("patient_id", "patient_name", "exam_date")
    )
    masses = sum(lesion.has_lesion for lesion in lesions)
    return {
        "patient": key_of_row(lesions[0]),
        "patient_id": patient_id,
        "patient_name": name,
        "exam_date": day,
        "words": searchable(f"{patient_id} {name}"),
        "top_line": issued.top_line,
        "simulated": bool(values.get("simulated")),
        "lesions": masses,
        "lacks_ca125": masses > 0 and "ca125" not in values,
    }


def _add_version(
    db: Connection, user: str, of: CaseVersion, patient: str, exam: Exam, issued: Issued, why: str
) -> CaseVersion:
    packed = zlib.compress(to_json(vars(issued)))
    db.execute(
        "INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (*of, now(), user, why, __version__, patient, exam_text(exam), packed),
    )
    db.executemany(
        "INSERT OR IGNORE INTO model_uses VALUES (?, ?)", [(of.case, m) for m in issued.models]
    )
    return of
