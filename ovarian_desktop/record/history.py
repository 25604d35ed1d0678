"""What the record knows of a patient, and whether an exam fits it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any, NamedTuple

from ovarian_desktop.exam.exam import LESION_ID, Exam
from ovarian_desktop.exam.names import key_of_id, searchable
from ovarian_desktop.record import cases, outcomes, patients
from ovarian_desktop.record.account import Topic
from ovarian_desktop.record.packing import unpack
from ovarian_desktop.record.values import (
    GONE,
    CaseVersion,
    DoubtKind,
    Histology,
    IdentityDoubt,
    Lesion,
    Patient,
    Scan,
)

_AGE_TOLERANCE = 1.5
"""Years. Two ages in whole years differ from the time between them by up to one."""


class _Identity(NamedTuple):
    """Who an exam says that she is. What it does not say is empty."""

    patient_id: str
    patient_name: str
    birth_date: str
    exam_date: str
    age: float | None


_IDENTITIES = f"SELECT {', '.join(_Identity._fields)} FROM exams"
_HERS = "patient = ? AND withdrawn = '' AND id IS NOT ?"
_LATEST_FIRST = "ORDER BY exam_date DESC, id DESC"


class Patients(Topic):
    def known(
        self, patient_id: str, *, before: date | None = None, without: int | None = None
    ) -> Patient | None:
        """Her lesions are those of her exams `before` that day. The case `without` is left out."""
        key = key_of_id(patient_id)
        scans, ends = defaultdict[str, list[Scan]](list), dict[str, Histology]()
        superseded, later = set[str](), set[str]()
        with self._account.reading() as db:
            rows = db.execute(f"{_IDENTITIES} WHERE {_HERS} {_LATEST_FIRST}", (key, without))
            if not (said := list(map(_Identity._make, rows))):
                return None
            (code,) = db.execute("SELECT study_code FROM patients WHERE key = ?", (key,)).fetchone()
            settled: dict[str, str] = {}  # the last day on which each side was described
            for case, day, sides, answers, packed in db.execute(
                f"""SELECT id, exam_date, sides, answers, issued FROM exams JOIN exam_versions
                ON exam = id AND number = version WHERE exams.patient = ? AND withdrawn = ''
                AND exam_date != '' {_LATEST_FIRST}""",
                (key,),
            ).fetchall():
                exam, results = cases.exam_from(answers), unpack(packed)["results"]
                seen = {at: t[LESION_ID] for at, t in enumerate(exam.lesions) if LESION_ID in t}
                if case == without or (before and day >= str(before)):
                    later |= set(seen.values())
                    continue
                ends |= {seen[at]: entry for at, entry in outcomes.entered(db, case).items()}
                for at, lesion in seen.items():
                    texts, own = {**exam.patient, **exam.lesions[at]}, results["lesions"][at]
                    if lesion not in scans and settled.get(texts.get("side", ""), "") > day:
                        superseded.add(lesion)
                    scan = Scan(case, date.fromisoformat(day), texts, own["advice"], own["scores"])
                    scans[lesion].insert(0, scan)
                settled = dict.fromkeys(sides.split(), day) | settled
        superseded |= {lesion for lesion, end in ends.items() if end.outcome in GONE}
        lesions = [
            Lesion(id, own, ends.get(id), id in later or id not in superseded)
            for id, own in scans.items()
        ]
        name = next((each.patient_name for each in said if each.patient_name), "")
        born = next((date.fromisoformat(each.birth_date) for each in said if each.birth_date), None)
        return Patient(said[0].patient_id, name, born, code, lesions)

    def id_of(self, study_code: str) -> str | None:
        """The patient ID that a study code stands for."""
        with self._account.reading() as db:
            return patients.id_of(db, study_code)

    def doubts(self, exam: Exam, amends: CaseVersion | None = None) -> list[IdentityDoubt]:
        """At most one of each kind, those about an amendment first."""
        new, case = _identity(exam.findings()[0].values), amends.case if amends else None
        found, same_as_saved = [], False
        with self._account.reading() as db:
            if saved := db.execute(f"{_IDENTITIES} WHERE id = ?", (case,)).fetchone():
                found = list(_against_saved(_Identity(*saved), new))
                same_as_saved = not found
            query = f"{_IDENTITIES} WHERE {_HERS} {_LATEST_FIRST}"
            for old in map(_Identity._make, db.execute(query, (key_of_id(new.patient_id), case))):
                found += _mismatches(old, new)
                if new.exam_date and new.exam_date == old.exam_date and not same_as_saved:
                    found.append(IdentityDoubt(DoubtKind.SAME_DAY, old.exam_date, old.exam_date))
        first = {doubt.kind: doubt for doubt in reversed(found)}
        return [first[kind] for kind in DoubtKind if kind in first]


def _identity(values: Mapping[str, Any]) -> _Identity:
    texts = (str(values.get(name, "")) for name in _Identity._fields[:-1])
    return _Identity._make((*texts, values.get("age")))


def _against_saved(old: _Identity, new: _Identity) -> Iterator[IdentityDoubt]:
    if old.patient_id and key_of_id(old.patient_id) != key_of_id(new.patient_id):
        yield IdentityDoubt(DoubtKind.AMENDED_ID, old.patient_id, old.exam_date)
    if old.exam_date and old.exam_date != new.exam_date:
        yield IdentityDoubt(DoubtKind.AMENDED_DATE, old.exam_date, old.exam_date)
    for doubt in _mismatches(old, new):
        yield doubt._replace(kind=DoubtKind.AMENDED_WOMAN)


def _mismatches(old: _Identity, new: _Identity) -> Iterator[IdentityDoubt]:
    """A name may be given in part, or in another order."""
    was, now = (set(searchable(e.patient_name).replace(",", " ").split()) for e in (old, new))
    if not (was <= now or now <= was):
        yield IdentityDoubt(DoubtKind.OTHER_NAME, old.patient_name, old.exam_date)
    if old.birth_date and new.birth_date:
        if old.birth_date != new.birth_date:
            yield IdentityDoubt(DoubtKind.OTHER_BIRTH_DATE, old.birth_date, old.exam_date)
    elif old.age and new.age and old.exam_date and new.exam_date:
        years = (
            date.fromisoformat(new.exam_date) - date.fromisoformat(old.exam_date)
        ).days / 365.25
        if abs(old.age + years - new.age) > _AGE_TOLERANCE:
            yield IdentityDoubt(DoubtKind.OTHER_AGE, f"{old.age:g}", old.exam_date)
