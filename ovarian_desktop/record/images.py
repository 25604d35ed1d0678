"""Key images. Each is written when it is attached, so a save or a draft carries only its ID."""

import secrets
from collections.abc import Iterable

from ovarian_desktop.exam.attachments import (
    FROM_STUDY,
    KeyImage,
    all_images,
    study_of,
    typed_patient,
)
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exam.names import key_of_id
from ovarian_desktop.exchange.dicom.identity import require_belongs
from ovarian_desktop.record.account import Topic
from ovarian_desktop.record.database import Connection, now
from ovarian_desktop.refusal import Refusal


class Images(Topic):
    def add(self, image: KeyImage, exam: Exam, draft: str) -> str:
        """Its ID. It lasts as long as the draft does, or for good once a saved exam shows it."""
        if not (patient := key_of_id(typed_patient(exam).patient_id)):
            raise Refusal("Enter the patient's ID before you attach an image.")
        if image.study:
            require_belongs(exam, image.study, "The image")
        id = (FROM_STUDY if image.study else "") + secrets.token_hex(8)
        with self._account.writing() as db:
            # Left by a crash before their draft was kept.
            db.execute(
                """DELETE FROM images WHERE exam IS NULL AND added_at < date('now', '-1 day')
                AND draft NOT IN (SELECT id FROM exam_drafts)"""
            )
            study = image.study.uid if image.study else ""
            db.execute(
                "INSERT INTO images VALUES (?, NULL, ?, ?, ?, ?)",
                (id, draft, patient, study, now()),
            )
            db.execute("INSERT INTO image_files VALUES (?, ?)", (id, image.jpeg))
        return id

    def read(self, ids: Iterable[str]) -> dict[str, bytes]:
        """As JPEG. Those that have been erased are left out."""
        query = "SELECT jpeg FROM image_files WHERE image = ?"
        with self._account.reading() as db:
            rows = {id: db.execute(query, (id,)).fetchone() for id in ids}
        return {id: row[0] for id, row in rows.items() if row}


def keep_with(db: Connection, case: int, exam: Exam) -> None:
    linked, her = study_of(exam), key_of_id(exam.patient_id)
    query = "SELECT exam, study FROM images WHERE id = ? AND patient = ?"
    for id in all_images(exam):
        found = db.execute(query, (id, her)).fetchone()
        if not found or found[0] not in (None, case) or found[1] not in ("", linked and linked.uid):
            raise Refusal(
                "A key image is no longer in the record, or belongs to another exam. "
                "Nothing was saved. Remove it, and attach it again."
            )
        if found[0] is None:
            db.execute("UPDATE images SET exam = ? WHERE id = ?", (case, id))


def discard_unsaved(db: Connection, draft: str) -> None:
    db.execute("DELETE FROM images WHERE exam IS NULL AND draft = ?", (draft,))
