"""Saved exams. A version is never changed: an amendment adds the next one."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import chain, pairwise
from types import MappingProxyType
from typing import Any, NamedTuple

from ovarian_desktop import __version__
from ovarian_desktop.exam.changes import changes
from ovarian_desktop.exam.exam import NO_ANSWERS, Exam
from ovarian_desktop.exam.fields import FIELDS, LINKED_STUDY
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.names import searchable
from ovarian_desktop.record import images, lesions, pacs, patients, users, worklists
from ovarian_desktop.record.account import Topic
from ovarian_desktop.record.database import Connection, now
from ovarian_desktop.record.packing import pack, unpack
from ovarian_desktop.record.values import CaseVersion, Issued, Signature, Version
from ovarian_desktop.refusal import Refusal

_SHOWN = ("patient_id", "patient_name", "birth_date", "exam_date")
_as_json = json.JSONEncoder(separators=(",", ":")).encode


class Unsaved(NamedTuple):
    exam: Exam
    findings: list[Findings]
    issued: Issued
    columns: Mapping[str, object] = MappingProxyType({})
    """Values for the exam's row, in place of those that a save from the form would give."""


class SavedCases(Topic):
    def save(
        self,
        exam: Exam,
        issued: Issued,
        *,
        amends: CaseVersion | None = None,
        reason: str = "",
        draft: str = "",
        sign: bool = False,
    ) -> CaseVersion:
        """Add a case, or the version after `amends`. Its draft goes in the same transaction."""
        findings, user = exam.findings(), self._account.user
        with self._account.writing() as db:
            if amends is None:
                (saved,) = insert(db, user, [Unsaved(exam, findings, issued)], reason)
            else:
                saved = amend(db, user, amends, exam, issued, reason)
            worklists.update(db, saved.case)
            images.keep_with(db, saved.case, exam)
            images.discard_unsaved(db, draft)
            db.execute("DELETE FROM exam_drafts WHERE id = ?", (draft,))
            action = "case amended" if amends else "case saved"
            self._account.note(db, action, saved.named)
            if sign:
                self._sign(db, saved)
            return saved

    def sign(self, of: CaseVersion) -> None:
        """In the user's own name. Only the latest version can be signed, and only once."""
        with self._account.writing() as db:
            require_latest(db, of)
            if signature := read(db, of).signature:
                raise Refusal(f"{signature.name} has already signed this report.")
            self._sign(db, of)

    def withdraw(self, case: int, reason: str) -> None:
        """Take a mistaken exam out of lists, monitoring, training and exports. It is kept."""
        if not reason.strip():
            raise Refusal("Say why the exam is withdrawn.")
        with self._account.writing() as db:
            require_latest(db, latest(db, case))
            worklists.update(db, case, withdrawn=reason.strip())
            self._account.note(db, "case withdrawn", f"case {case}")

    def reinstate(self, case: int) -> None:
        with self._account.writing() as db:
            if read(db, latest(db, case)).withdrawn:
                worklists.update(db, case, withdrawn="")
                self._account.note(db, "case reinstated", f"case {case}")

    def version(self, case: int, number: int | None = None) -> Version:
        """Without a `number`, the latest. Only `versions` gives its changes."""
        with self._account.reading() as db:
            last = latest(db, case)
            return read(db, CaseVersion(case, number or last.number))

    def versions(self, case: int) -> list[Version]:
        """Every version of a case, the latest first."""
        with self._account.reading() as db:
            found = [read(db, CaseVersion(case, n)) for n in range(latest(db, case).number, 0, -1)]
        amended = (
            replace(new, changes=changes(old.exam, new.exam)) for new, old in pairwise(found)
        )
        return [*amended, found[-1]]

    def count(self) -> int:
        with self._account.reading() as db:
            return int(db.execute("SELECT count(*) FROM exams").fetchone()[0])

    def _sign(self, db: Connection, of: CaseVersion) -> None:
        db.execute(
            """UPDATE exam_versions SET signed_by = ?, signed_at = ?, signed_as = ?
            WHERE exam = ? AND number = ?""",
            (users.full_name_of(db, self._account.user), now(), self._account.user, *of),
        )
        db.execute("UPDATE exams SET signed = 1 WHERE id = ?", (of.case,))
        if LINKED_STUDY in read(db, of).exam.patient:
            pacs.expect(db, of)
        self._account.note(db, "report signed", of.named)


def latest(db: Connection, case: int) -> CaseVersion:
    row = db.execute("SELECT version FROM exams WHERE id = ?", (case,)).fetchone()
    if row is None:
        raise Refusal(f"Case {case} has been erased from the record.")
    return CaseVersion(case, row[0])


def require_latest(db: Connection, of: CaseVersion) -> None:
    """Refuse to change a case that was withdrawn, or amended since `of`."""
    current = read(db, latest(db, of.case))
    if current.withdrawn:
        raise Refusal(f"Case {of.case} has been withdrawn. Nothing was saved. Reinstate it first.")
    if current.of != of:
        raise Refusal(
            f"{current.saved_by} has amended this case since you opened it. Nothing was saved. "
            "Reopen it from the Cases tab and make your change again."
        )


def read(db: Connection, of: CaseVersion) -> Version:
    return read_all(db, "exam = ? AND number = ?", *of)[0]


def read_all(db: Connection, where: str, *values: object) -> list[Version]:
    rows = db.execute(
        f"""SELECT exam, number, saved_at, saved_by, reason, program, signed_by, signed_at,
        signed_as, withdrawn, picture, report, answers, issued FROM exams JOIN exam_versions
        ON id = exam LEFT JOIN logos ON digest = logo WHERE {where} ORDER BY id""",
        values,
    ).fetchall()
    versions = []
    for row, parts in zip(rows, [unpack(row[-1]) for row in rows], strict=True):
        case, number, at, by, reason, program, name, signed_at, user, withdrawn, *stored = row
        logo, report, answers, _ = stored
        issued = Issued(**parts, report=unpack(report) if report else {}, logo=logo or b"")
        signature = signed_at and Signature(name, datetime.fromisoformat(signed_at), user)
        of, at, exam = CaseVersion(case, number), datetime.fromisoformat(at), exam_from(answers)
        versions.append(Version(of, at, by, reason, program, exam, issued, signature, withdrawn))
    return versions


def exam_text(exam: Exam) -> str:
    return _as_json({"patient": dict(exam.patient), "lesions": list(map(dict, exam.lesions))})


def exam_from(text: str) -> Exam:
    stored = json.loads(text)
    return Exam(stored["patient"], tuple(stored["lesions"]))


def insert(db: Connection, user: str, new: Sequence[Unsaved], reason: str) -> list[CaseVersion]:
    """Add cases, all with the same `columns`. The caller then updates the worklists.

    Here and in `_add_versions` each step is taken for all the cases before the next. SQLite
    repeats one statement three times as fast as it runs several in turn.
    """
    listed = _listed(db, new)
    query = f"""INSERT INTO exams (version, first_audit, {", ".join(listed[0])})
        VALUES (1, (SELECT max(id) FROM audit){", ?" * len(listed[0])})"""
    saved = [CaseVersion(db.execute(query, [*row.values()]).lastrowid, 1) for row in listed]
    _add_versions(db, user, dict(zip(saved, new, strict=True)), reason)
    return saved


def amend(
    db: Connection,
    user: str,
    amends: CaseVersion,
    exam: Exam,
    issued: Issued,
    reason: str,
    **columns: object,
) -> CaseVersion:
    """As after `insert`, the caller updates the worklists."""
    require_latest(db, amends)
    if mark := read(db, amends).exam.patient.get("simulated"):
        exam = replace(exam, patient={**exam.patient, "simulated": mark})
    findings, after = exam.findings(), CaseVersion(amends.case, amends.number + 1)
    filed_under = patients.of_case(db, after.case)
    patients.correct_id(db, after.case, findings[0])
    unsaved = Unsaved(exam, findings, issued, columns)
    (listed,) = _listed(db, [unsaved])
    # A reason for ending her follow-up does not hold for another plan.
    db.execute(
        f"""UPDATE exams SET version = :number, {", ".join(f"{c} = :{c}" for c in listed)},
        follow_up_ended = iif(planned_for IS :planned_for, follow_up_ended, '') WHERE id = :case""",
        listed | after._asdict(),
    )
    _add_versions(db, user, {after: unsaved}, reason)
    if filed_under != listed["patient"]:
        worklists.relist(db, "patient", filed_under)
        patients.remove_if_unused(db, filed_under)
    return after


def _listed(db: Connection, new: Sequence[Unsaved]) -> list[dict[str, Any]]:
    """Their rows of the table of exams. A patient who is new is added."""
    keys = patients.register(db, [each.findings[0] for each in new])
    return [
        {"patient": key, **_columns(findings, issued), **columns}
        for key, (_, findings, issued, columns) in zip(keys, new, strict=True)
    ]


def _columns(findings: list[Findings], issued: Issued) -> dict[str, Any]:
    values, advice = findings[0].values, issued.results["advice"]
    shown = {name: str(values.get(name, "")) for name in _SHOWN}
    return shown | {
        "age": values.get("age"),
        "words": searchable(f"{shown['patient_id']} {shown['patient_name']}"),
        "simulated": bool(values.get("simulated")),
        "top_line": issued.top_line,
        "advice": _as_json(advice),
        "sides": worklists.settled_sides(findings),
        "lacks_ca125": worklists.lacks_ca125(findings),
        "signed": False,
        "planned_for": advice.get("due"),
    }


def _add_versions(
    db: Connection, user: str, new: Mapping[CaseVersion, Unsaved], reason: str
) -> None:
    exams = [
        lesions.identify(db, of, each.exam, each.findings, each.issued.results)
        for of, each in new.items()
    ]
    contents = [_packed(db, each.issued) for each in new.values()]
    about = (now(), user, reason, __version__)
    db.executemany(
        "INSERT INTO exam_versions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL, NULL)",
        [
            (*of, *about, patients.key_of_row(new[of].findings[0]), exam_text(exam), *content)
            for of, exam, content in zip(new, exams, contents, strict=True)
        ],
    )
    used = [(of.case, model) for of, each in new.items() for model in each.issued.models]
    db.executemany("INSERT OR IGNORE INTO exam_models VALUES (?, ?)", used)
    texts = [texts for each in new.values() for texts in (each.exam.patient, *each.exam.lesions)]
    names = dict.fromkeys(chain.from_iterable(texts))
    own = [(name,) for name in names if name not in FIELDS and name not in NO_ANSWERS]
    db.executemany("INSERT OR IGNORE INTO own_columns VALUES (?)", own)


def _packed(db: Connection, issued: Issued) -> tuple[bytes, bytes | None, str | None]:
    """The results, the report, and the digest under which the logo is now kept."""
    parts = dict(vars(issued))
    report, picture, digest = parts.pop("report"), parts.pop("logo"), None
    if picture:
        digest = hashlib.sha256(picture).hexdigest()
        db.execute("INSERT OR IGNORE INTO logos VALUES (?, ?)", (digest, picture))
    return pack(parts), pack(report) if report else None, digest
