"""Erasing a patient, and saying truthfully where she may still be."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from ovarian_desktop.exam.declaration import Place
from ovarian_desktop.exam.exam import Exam, Texts
from ovarian_desktop.exam.fields import LINKED_STUDY, PERSONAL, fields_at
from ovarian_desktop.exam.names import key_of_id
from ovarian_desktop.locations import DATABASE
from ovarian_desktop.record import backups, cases, local_models, patients, schema
from ovarian_desktop.record.account import Topic
from ovarian_desktop.record.database import Connection, Database
from ovarian_desktop.record.faults import Damaged
from ovarian_desktop.record.folders import MENDED, replaced_records
from ovarian_desktop.record.packing import pack, unpack
from ovarian_desktop.record.values import Event, Traces
from ovarian_desktop.refusal import Refusal

_FROM_HER = {*PERSONAL, LINKED_STUDY, *(field.name for field in fields_at(Place.EARLIER))}
"""What an exam that was wrongly filed under her may say of her."""
_ERASE = "erase a patient"
_ERASED = "erased study codes"
"""They are random, so they say nothing, but they find her in a backup from before her erasure."""
_HER_CASES = "SELECT id FROM exams WHERE patient = :patient"
# Her ID may have been corrected since a model was trained, so every version's counts.
_HER_MODELS = f"""SELECT DISTINCT model FROM model_patients
    WHERE patient IN (SELECT patient FROM exam_versions WHERE exam IN ({_HER_CASES}))"""


class Erasure(Topic):
    def traces(self, case: int) -> Traces:
        """Where the patient of this case is. Nothing is changed."""
        with self._account.reading(_ERASE) as db:
            return _traces(db, _patient_of(db, case), self._in_replaced_records())

    def erase(self, case: int, *, with_models: bool) -> Traces:
        """Erase this case's patient and her drafts, and on request the models that hold her.

        Then one new backup replaces the others and the journal. If that fails, the result says
        why, and each later backup tries again.
        """
        with self._account.reading(_ERASE) as db:
            her = _patient_of(db, case)
        out_of_reach = self._in_replaced_records(erase=her)
        with self._account.writing(_ERASE) as db:
            her = _patient_of(db, case)
            found = _traces(db, her, out_of_reach)
            _remove(db, her)
            for model in found.models if with_models else ():
                local_models.remove(self._account, db, model)
            backups.outdate(db)
            self._account.note(db, "patient erased", f"cases {', '.join(map(str, found.cases))}")
        try:
            backups.Backups(self._account).back_up_if_due()
        except Refusal as refusal:
            return replace(found, unfinished=str(refusal))
        return found

    def _in_replaced_records(self, erase: dict[str, str] | None = None) -> list[Path]:
        """The records that a restore has set aside, and from which nobody can be erased."""
        out_of_reach = []
        for old in replaced_records():
            try:
                if not old.name.endswith(MENDED):
                    with _opened(old, self._account.database.key) as db:
                        if erase:
                            _remove(db, erase)
                elif erase:
                    shutil.rmtree(old)
            except (Refusal, OSError):
                out_of_reach.append(old)
        return out_of_reach


def erased_codes(db: Connection) -> list[str]:
    return schema.fact(db, _ERASED).split()


def erase_again(db: Connection, codes: list[str]) -> int:
    """Repeat erasures in a backup from before them. Gives the number of patients that it held."""
    keys = [key for code in codes if (key := patients.key_of_code(db, code))]
    for key in keys:
        _remove(db, {"patient": key})
    _note_erased(db, codes)
    return len(keys)


def _note_erased(db: Connection, codes: Iterable[str]) -> None:
    schema.set_fact(db, _ERASED, " ".join(sorted({*erased_codes(db), *codes})))


@contextmanager
def _opened(folder: Path, key: bytes) -> Iterator[Connection]:
    with closing(Database(folder / DATABASE, key)) as database:
        if not database.path.is_file() or schema.version(database) < len(schema.STEPS):
            raise Damaged(folder)
        with database.writing() as db:
            yield db


def _remove(db: Connection, her: dict[str, str]) -> None:
    db.execute(
        f"UPDATE models SET erased_patients = erased_patients + 1 WHERE id IN ({_HER_MODELS})", her
    )
    for table in ("model_patients", "exported_patients"):
        db.execute(
            f"""DELETE FROM {table} WHERE patient IN
            (SELECT patient FROM exam_versions WHERE exam IN ({_HER_CASES}))
            AND patient NOT IN (SELECT key FROM patients WHERE key != :patient)""",
            her,
        )
    # A saved exam's images go with it. Any that was attached under her ID may show her name.
    db.execute(
        """DELETE FROM images WHERE patient = :patient
        OR exam IS NULL AND draft IN (SELECT id FROM exam_drafts WHERE patient = :patient)""",
        her,
    )
    _remove_drafts_in_her_name(db, her)
    gone = db.execute("DELETE FROM patients WHERE key = :patient RETURNING study_code", her)
    _note_erased(db, [code for (code,) in gone])
    db.execute("DELETE FROM exam_drafts WHERE patient = :patient", her)
    # What is left under her ID was another woman's exam, filed wrongly and since corrected.
    db.execute(
        """UPDATE exams SET imported_as = id WHERE imported_as IS NOT NULL
        AND id IN (SELECT exam FROM exam_versions WHERE patient = :patient)""",
        her,
    )
    misfiled = "SELECT exam, number, answers, issued FROM exam_versions WHERE patient = :patient"
    for case, number, answers, issued in db.execute(misfiled, her).fetchall():
        exam = cases.exam_from(answers)
        cleaned = Exam(_without_her(exam.patient), tuple(map(_without_her, exam.lesions)))
        if any("earlier_mm" in lesion for lesion in exam.lesions):
            issued = _without_growth(issued)
        db.execute(
            """UPDATE exam_versions SET patient = '', report = NULL, answers = ?, issued = ?
            WHERE exam = ? AND number = ?""",
            (cases.exam_text(cleaned), issued, case, number),
        )
        # The reason for the correction is likely to name her.
        db.execute(
            """UPDATE exam_versions SET reason = 'Erased with another patient'
            WHERE exam = ? AND number IN (?, ?) AND reason != ''""",
            (case, number, number + 1),
        )


def _remove_drafts_in_her_name(db: Connection, her: dict[str, str]) -> None:
    """Those without an ID. Names are compared here, since SQLite's `lower` knows only ASCII."""
    query = "SELECT patient_name FROM exams WHERE patient = :patient AND patient_name != ''"
    names = {key_of_id(name) for (name,) in db.execute(query, her)}
    query = "SELECT id, answers ->> '$.patient.patient_name' FROM exam_drafts WHERE patient = ''"
    hers = [(id,) for id, name in db.execute(query) if key_of_id(name or "") in names]
    db.executemany("DELETE FROM exam_drafts WHERE id = ?", hers)


def _without_her(texts: Texts) -> Texts:
    return {name: text for name, text in texts.items() if name not in _FROM_HER}


def _without_growth(packed: bytes) -> bytes:
    """The notes compare the lesion with hers, and give its size and date."""
    issued = unpack(packed)
    for lesion in issued["lesions"]:
        lesion.update({name: None for name in lesion if name.endswith("notes")})
    return pack(issued)


def _patient_of(db: Connection, case: int) -> dict[str, str]:
    cases.latest(db, case)
    return {"patient": patients.of_case(db, case)}


def _traces(db: Connection, her: dict[str, str], replaced: list[Path]) -> Traces:
    copies = db.execute(
        f"""SELECT date(at, 'localtime') || ', ' || action || ': ' || detail FROM audit
        WHERE event = '{Event.COPY}'
        AND id > (SELECT min(first_audit) FROM exams WHERE patient = :patient)""",
        her,
    ).fetchall()
    copies += db.execute(
        f"""SELECT 'the PACS: the report of case ' || exam || ', version ' || number
        FROM sends JOIN exam_versions USING (exam, number) WHERE (sent_at IS NOT NULL
        OR problem != '') AND (patient = :patient OR exam IN ({_HER_CASES}))""",
        her,
    ).fetchall()
    return Traces(
        [case for (case,) in db.execute(f"{_HER_CASES} ORDER BY id", her)],
        [local_models.described(db, model) for (model,) in db.execute(_HER_MODELS, her).fetchall()],
        [copy for (copy,) in copies] + [f"a replaced record: {old}" for old in replaced],
    )
