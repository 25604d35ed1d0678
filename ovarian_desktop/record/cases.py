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
from ovarian_desktop.record import lesions, patients
from ovarian_desktop.record.account import Topic
from ovarian_desktop.record.database import Connection, now
from ovarian_desktop.record.values import CaseVersion, Issued, Version, searchable
from ovarian_desktop.refusal import Refusal

_SHOWN = ("patient_id", "patient_name", "exam_date")


class SavedCases(Topic):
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
        findings = exam.findings()
        with self._account.writing() as db:
            if amends is None:
                saved = insert(db, self._account.user, exam, findings, issued, reason)
            else:
                saved = amend(db, self._account.user, amends, exam, issued, reason)
            db.execute("DELETE FROM exam_drafts WHERE id = ?", (draft,))
            action = "case amended" if amends else "case saved"
            self._account.note(db, action, f"case {saved.case}, version {saved.number}")
            return saved

    def versions(self, case: int) -> list[Version]:
        """Every version of a case, the latest first."""
        with self._account.reading() as db:
            return [read(db, CaseVersion(case, n)) for n in range(latest(db, case).number, 0, -1)]

    def count(self) -> int:
        with self._account.reading() as db:
            return int(db.execute("SELECT count(*) FROM exams").fetchone()[0])


def latest(db: Connection, case: int) -> CaseVersion:
    row = db.execute("SELECT version FROM exams WHERE id = ?", (case,)).fetchone()
    if row is None:
        raise Refusal(f"Case {case} has been erased from the record.")
    return CaseVersion(case, row[0])


def read(db: Connection, of: CaseVersion) -> Version:
    at, by, reason, program, exam, issued = db.execute(
        """SELECT saved_at, saved_by, reason, program, answers, issued FROM exam_versions
        WHERE exam = ? AND number = ?""",
        of,
    ).fetchone()
    saved_at = datetime.fromisoformat(at)
    return Version(of, saved_at, by, reason, program, exam_from(exam), issued_from(issued))


def insert(
    db: Connection, user: str, exam: Exam, findings: list[Findings], issued: Issued, reason: str
) -> CaseVersion:
    listed = _listed(db, findings, issued)
    case = db.execute(
        f"""INSERT INTO exams (version, first_audit, {", ".join(listed)})
        VALUES (1, (SELECT max(id) FROM audit), :{", :".join(listed)})""",
        listed,
    ).lastrowid
    return _add_version(db, user, CaseVersion(case, 1), exam, findings, issued, reason)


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
    if mark := before.exam.patient.get("simulated"):
        exam = replace(exam, patient={**exam.patient, "simulated": mark})
    findings, after = exam.findings(), CaseVersion(amends.case, amends.number + 1)
    filed_under, listed = patients.of_case(db, after.case), _listed(db, findings, issued)
    db.execute(
        f"""UPDATE exams SET version = :number, {", ".join(f"{c} = :{c}" for c in listed)}
        WHERE id = :case""",
        listed | after._asdict(),
    )
    _add_version(db, user, after, exam, findings, issued, reason)
    patients.remove_if_unused(db, filed_under)
    return after


def _listed(db: Connection, findings: list[Findings], issued: Issued) -> dict[str, Any]:
    values = findings[0].values
    shown = {name: str(values.get(name, "")) for name in _SHOWN}
    return shown | {
        "patient": patients.register(db, findings[0]),
        "words": searchable(f"{shown['patient_id']} {shown['patient_name']}"),
        "top_line": issued.top_line,
        "simulated": bool(values.get("simulated")),
        "lacks_ca125": "ca125" not in values and any(each.has_lesion for each in findings),
    }


def _add_version(
    db: Connection,
    user: str,
    of: CaseVersion,
    exam: Exam,
    findings: list[Findings],
    issued: Issued,
    reason: str,
) -> CaseVersion:
    patient = patients.key_of_row(findings[0])
    answers = exam_text(lesions.identify(db, patient, of.case, exam, findings))
    db.execute(
        "INSERT INTO exam_versions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (*of, now(), user, reason, __version__, patient, answers, zlib.compress(to_json(issued))),
    )
    db.executemany(
        "INSERT OR IGNORE INTO exam_models VALUES (?, ?)", [(of.case, m) for m in issued.models]
    )
    return of
