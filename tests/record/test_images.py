"""Key images, the study link and sends, on a real record."""

from dataclasses import replace

import pytest

from ovarian_desktop.exam.attachments import KeyImage, apart_from, with_images, with_study
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exchange.dicom.servers import Server, Servers
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.case_export import export_cases
from tests.exchange.dicom.made_up import ANNA, EWA
from tests.record.examples import ADMIN, exam, files, issued, sonographer

SERVERS = Servers(pacs=Server("PACS", "127.0.0.1", 104), send_reports=True)
PASTED = KeyImage(b"pasted pixels")
SCANNED = KeyImage(b"scanned pixels", ANNA)


def linked(**patient):
    return with_study(exam(**ANNA.answers, exam_date=ANNA.date, **patient), ANNA)


def attached(clinic, draft="d"):
    ids = [clinic.images.add(each, linked(), draft) for each in (PASTED, SCANNED)]
    return with_images(linked(), 0, ids), ids


def test_images_outlast_their_draft_only_in_a_saved_version(clinic, home, tmp_path):
    _, discarded = attached(clinic, "other")
    shown, ids = attached(clinic)
    removed = clinic.images.add(PASTED, shown, "d")
    first = clinic.cases.save(shown, issued(), draft="d")
    clinic.cases.save(with_images(shown, 0, ids[:1]), issued(), amends=first, draft="d")
    clinic.drafts.discard("other")
    assert list(clinic.images.read([*discarded, removed, *ids])) == ids
    assert clinic.cases.versions(1)[0].changes == ((0, "key_images", "2", "1"),)
    assert not any(b"pasted pixels" in content for content in files(home).values())
    export_cases(clinic, tmp_path / "all.csv", names=True)
    exported = (tmp_path / "all.csv").read_text(encoding="utf-8")
    assert not any(each in exported for each in (*ids, "key_images", "linked_study", ANNA.uid))


def test_the_record_itself_keeps_an_image_from_another_patient_or_exam(clinic):
    for image, to in ((replace(SCANNED, study=EWA), linked()), (PASTED, Exam())):
        with pytest.raises(Refusal):
            clinic.images.add(image, to, "d")
    shown, ids = attached(clinic)
    for id in ids:
        with pytest.raises(Refusal, match="another exam"):
            clinic.cases.save(with_images(exam("P12"), 0, [id]), issued())
    clinic.cases.save(shown, issued())
    with pytest.raises(Refusal, match="another exam"):
        clinic.cases.save(shown, issued())
    again = apart_from(shown, shown)
    assert clinic.cases.save(again, issued()).case == 2
    assert again.patient.keys().isdisjoint({"accession", "linked_study"})


def test_an_erasure_takes_her_images_and_says_that_the_pacs_has_her_report(clinic):
    clinic.pacs.set_servers(SERVERS)
    misfiled, hers = attached(clinic, "a")
    first = clinic.cases.save(misfiled, issued(), draft="a")
    others = clinic.images.add(PASTED, exam("P12"), "a")
    clinic.cases.save(with_images(exam("P12"), 0, [others]), issued(), amends=first)
    shown, saved = attached(clinic, "b")
    of = clinic.cases.save(shown, issued(), draft="b", sign=True)
    _, unsaved = attached(clinic, "c")
    clinic.pacs.begin(of, "PACS")
    clinic.pacs.finish(of)
    traces = clinic.erasure.erase(of.case, with_models=True)
    assert "the PACS: the report of case 2, version 1" in traces.copies
    assert list(clinic.images.read([others, *hers, *saved, *unsaved])) == [others]
    assert clinic.pacs.send_of(of) is None
    left = str(clinic.cases.versions(1)[1].exam)
    assert not any(each in left for each in ("Anna", "P1", "A1", ANNA.uid))


def test_a_restore_brings_back_images_and_sends_from_after_the_backup(clinic, home, tmp_path):
    clinic.pacs.set_servers(SERVERS)
    clinic.backups.back_up(backup := tmp_path / "before.ovbackup")
    shown, ids = attached(clinic)
    send = clinic.pacs.send_of(clinic.cases.save(shown, issued(), sign=True))
    clinic.close()
    (home / "record" / "clinic.db").write_bytes(b"damaged")
    Clinic.restore(backup, *ADMIN)
    with Clinic.sign_in(*ADMIN) as restored:
        assert restored.images.read(ids)[ids[0]] == PASTED.jpeg and restored.pacs.unsent() == [send]


def test_each_version_has_its_own_uid_and_is_unsent_until_it_is_stored(clinic):
    with sonographer(clinic) as other, pytest.raises(Refusal, match="administrator"):
        other.pacs.set_servers(SERVERS)
    assert clinic.pacs.servers() == Servers()
    clinic.pacs.set_servers(SERVERS)
    first = clinic.cases.save(linked(), issued(), sign=True)
    attempt = clinic.pacs.begin(first, "PACS")
    assert "not finished" in clinic.pacs.unsent()[0].problem
    assert clinic.pacs.begin(first, "PACS").instance_uid == attempt.instance_uid
    clinic.pacs.finish(first)
    assert not clinic.pacs.unsent()
    second = clinic.cases.save(linked(age="45"), issued(), amends=first)
    simulated = clinic.cases.save(linked(simulated="yes"), issued(), sign=True)
    for barred in (first, second, simulated):
        with pytest.raises(Refusal, match="Only the latest"):
            clinic.pacs.begin(barred, "PACS")
    clinic.cases.sign(second)
    (waiting,) = clinic.pacs.unsent()
    assert waiting.of == second and waiting.instance_uid != attempt.instance_uid
    clinic.cases.withdraw(1, "twice")
    assert not clinic.pacs.unsent()
