import re
import shutil
import subprocess
import zipfile
from dataclasses import replace

import pytest

from ovarian_desktop.assessment.assess import assess_exam
from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.record import cases, database
from ovarian_desktop.record.clinic import Clinic, models_in_use
from ovarian_desktop.record.folders import default_backup_folder
from ovarian_desktop.record.journal import position_of, saves_in
from ovarian_desktop.record.values import Histology
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.exam.issuing import save_exam
from tests.made_up import answers
from tests.record.examples import ADMIN, as_typed, exam, files, issued, save
from tests.reports.test_case_files import bring

HER = {"patient_id": "EX-QUOKKA", "patient_name": "Wombat Example"}
WORDS = (b"quokka", b"wombat", b"numbat")


def fill(clinic):
    """Her text in each place that can hold it, among other patients."""
    for number in range(30):
        save(clinic, f"EX-{number}")
    first = save(clinic, **HER)
    second = clinic.cases.save(exam(**HER, age="45"), issued(), amends=first, reason="numbat")
    clinic.outcomes.enter(second, {0: Histology("invasive", "numbat " * 2000)})
    clinic.outcomes.end_follow_up(first.case, "numbat")
    clinic.cases.withdraw(save(clinic, **HER, exam_date="2026-09-01").case, "numbat")
    clinic.models.note_export("1234", exam(**HER).findings())
    clinic.drafts.keep("window", exam(**HER), None)
    clinic.backups.back_up_if_due()
    return first.case


def test_no_patient_text_is_on_disk_in_clear(clinic, home, tmp_path):
    fill(clinic)
    clinic.models.add(name="m", kind="risk", file=b"quokka", notes={}, trained_on=[])
    clinic.backups.back_up(tmp_path / "by hand.ovbackup")
    on_disk = files(tmp_path)
    assert any(path.name.endswith("-wal") and content for path, content in on_disk.items())
    clinic.close()
    for content in [*on_disk.values(), *files(tmp_path).values()]:
        for word in (*WORDS, b"unilocular", b"sqlite format"):
            assert word not in content.lower()
            assert word.decode().encode("utf-16-le") not in content.lower()


def decrypted(content, key):
    """Every page's clear text, free space included, by OpenSSL rather than through SQL."""
    openssl = shutil.which("openssl") or pytest.skip("needs the openssl command")
    # In CBC a block depends only on the one before it, so one pass reads all pages: only each
    # page's first block, which has its own IV, comes out wrong.
    command = [openssl, "enc", "-d", "-aes-256-cbc", "-nopad", "-K", key.hex(), "-iv", "00" * 16]
    return subprocess.run(command, input=content, capture_output=True, check=True).stdout.lower()


def readable_with_the_key(clinic):
    """Which of her words the holder of the key could find in the record and the backups."""
    database = clinic._account.database
    log = database.path.with_name("clinic.db-wal").read_bytes()
    contents = [database.path.read_bytes()]
    contents += (log[at : at + 4096] for at in range(32 + 24, len(log), 24 + 4096))
    for path in default_backup_folder().glob("*.ovbackup"):
        with zipfile.ZipFile(path) as archive:
            contents.append(archive.read("clinic.db"))
    clear = decrypted(b"".join(contents), clinic._account.database.key)
    with database.reading() as db:
        for each in saves_in(default_backup_folder(), position_of(db).record):
            clear += repr(database.journal.read(each)).lower().encode()
    return {word for word in WORDS if word in clear}


def test_an_erased_patient_is_gone_from_free_pages_the_log_and_the_backups(clinic):
    case = fill(clinic)
    assert readable_with_the_key(clinic) == set(WORDS)
    assert clinic.erasure.erase(case, with_models=False).cases == [case, case + 1]
    assert readable_with_the_key(clinic) == set()
    assert len(clinic.backups.automatic()) == 1
    assert len(clinic.search.find()) == 30
    assert clinic.audit.trail("erased")[0].detail == f"cases {case}, {case + 1}"
    assert save(clinic).case == case + 2
    with pytest.raises(Refusal, match="has been erased"):
        clinic.cases.versions(case)


@pytest.mark.parametrize("with_models", [False, True])
def test_erasing_names_the_models_and_copies_that_hold_her(clinic, tmp_path, with_models):
    case = save(clinic, **HER).case
    for name, patient in (("with her", "ex-quokka"), ("without her", "EX-2")):
        rows = exam(patient).findings()
        clinic.models.add(name=name, kind="risk", file=b"", notes={}, trained_on=rows)
    clinic.models.activate(1)
    clinic.backups.back_up(tmp_path / "stick.ovbackup")
    foreseen = clinic.erasure.traces(case)
    assert clinic.erasure.erase(case, with_models=with_models) == foreseen
    assert [model.name for model in foreseen.models] == ["with her"]
    assert ["stick.ovbackup" in copy for copy in foreseen.copies] == [True]
    left = {model.name: model.erased_patients for model in clinic.models.listed()}
    assert left == {"without her": 0} | ({} if with_models else {"with her": 1})
    assert (clinic.models.active("risk") is None) == with_models


def test_her_id_leaves_an_imported_exam_that_was_wrongly_filed_under_it(clinic):
    bring(clinic, [answers(HER)])
    clinic.cases.save(exam("EX-2"), issued(), amends=cases.CaseVersion(1, 1))
    clinic.erasure.erase(save(clinic, **HER).case, with_models=False)
    clinic.backups.back_up_if_due()
    assert readable_with_the_key(clinic) == set()


def test_her_name_leaves_an_exam_that_was_wrongly_filed_under_it(clinic):
    hers = exam(**HER, birth_date="1982-01-01"), replace(issued(), report={"name": "Wombat"})
    misfiled = clinic.cases.save(exam("EX-2"), issued(), amends=clinic.cases.save(*hers))
    clinic.erasure.erase(save(clinic, **HER).case, with_models=False)
    corrected, first = clinic.cases.versions(misfiled.case)
    assert as_typed(corrected.exam) == exam("EX-2")
    assert first.exam.patient == {"exam_date": "2026-03-02", "age": "44"}
    assert first.issued == issued()
    assert not any(word.decode() in repr(corrected).lower() for word in WORDS)


def test_what_was_typed_or_recalled_of_her_leaves_a_misfiled_exam_and_a_draft(clinic):
    case = save(clinic, **HER).case
    lesion = {"side": "left", "lesion_mm": "40", "earlier_mm": "137", "earlier_date": "2025-01-01"}
    wrong = replace(exam(**HER, comment="Mrs Wombat is well"), lesions=(lesion,))
    rule = Settings()
    misfiled = save_exam(clinic, assess_exam(wrong, models_in_use(clinic, rule), rule))
    assert "from 137" in repr(clinic.cases.versions(misfiled.case))
    clinic.cases.save(exam("EX-2"), issued(), amends=misfiled, reason="not Mrs Wombat")
    clinic.drafts.keep("no ID yet", exam("", patient_name=HER["patient_name"].upper()), None)
    clinic.drafts.keep("another's", exam(""), None)
    clinic.erasure.erase(case, with_models=False)
    assert not re.search(r"(?i)wombat|\b137\b|2025", repr(clinic.cases.versions(misfiled.case)))
    assert [draft.id for draft in clinic.drafts.unfinished()] == ["another's"]


def test_an_erasure_that_a_reader_holds_up_says_so_and_is_finished_later(clinic, monkeypatch):
    case = fill(clinic)
    monkeypatch.setattr(database, "PATIENCE_SECONDS", 0.01)
    with Clinic.sign_in(*ADMIN) as other:
        with clinic._account.reading():
            assert (
                "still in the record's log"
                in other.erasure.erase(case, with_models=False).unfinished
            )
        assert readable_with_the_key(clinic)
        other.backups.back_up_if_due()
    assert readable_with_the_key(clinic) == set()


def test_an_erasure_reaches_the_backup_drive_once_it_is_back(clinic, tmp_path, home):
    drive = tmp_path / "drive"
    drive.mkdir()
    clinic.backups.move_to(drive / "backups")
    case = fill(clinic)
    hers = files(drive).keys()
    (home / "staging-left-by-a-kill").mkdir()
    drive.rename(tmp_path / "unplugged")
    assert "drive" in clinic.erasure.erase(case, with_models=False).unfinished
    assert readable_with_the_key(clinic) == set()
    assert not list(home.glob("staging-*"))
    (tmp_path / "unplugged").rename(drive)
    clinic.backups.back_up_if_due()
    assert len(hers) > 30
    assert hers.isdisjoint(files(drive))


def test_the_list_of_copies_does_not_go_by_the_clock(clinic, tmp_path, monkeypatch):
    clinic.backups.back_up(tmp_path / "before her.ovbackup")
    with monkeypatch.context() as wrong:
        wrong.setattr("ovarian_desktop.record.cases.now", lambda: "2099-01-01T00:00:00+00:00")
        case = save(clinic, **HER).case
    clinic.backups.back_up(tmp_path / "with her.ovbackup")
    assert ["with her" in copy for copy in clinic.erasure.traces(case).copies] == [True]


def test_a_draft_without_an_id_is_known_as_hers_in_any_alphabets_capitals(clinic):
    case = save(clinic, **HER | {"patient_name": "Éva Пример"}).case
    clinic.drafts.keep("no ID yet", exam("", patient_name="éva ПРИМЕР"), None)
    clinic.drafts.keep("another's", exam("", patient_name="Eva Example"), None)
    clinic.erasure.erase(case, with_models=False)
    assert [draft.id for draft in clinic.drafts.unfinished()] == ["another's"]
