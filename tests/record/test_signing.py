"""The report as it was issued, its signature, and withdrawing an exam."""

from dataclasses import replace

import pytest

from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.record.values import Histology, Waiting
from ovarian_desktop.refusal import Refusal
from tests.record.examples import exam, issued, save, sonographer


def test_a_version_is_a_draft_until_signed_and_keeps_the_name_that_signed_it(clinic):
    first = save(clinic)
    assert clinic.search.count(Waiting.SIGNATURE) == 1
    with sonographer(clinic) as user:
        user.users.set_full_name("Sonographer", " Dr  Example ")
        user.cases.sign(first)
        user.users.set_full_name("sonographer", "Professor Example")
        with pytest.raises(Refusal, match="administrator"):
            user.users.set_full_name("admin", "Somebody")
    assert clinic.search.count(Waiting.SIGNATURE) == 0
    with pytest.raises(Refusal, match="Dr Example has already signed"):
        clinic.cases.sign(first)
    second = clinic.cases.save(exam(age="45"), issued(), amends=first)
    assert clinic.search.count(Waiting.SIGNATURE) == 1
    clinic.cases.save(exam(age="46"), issued(), amends=second, sign=True)
    with pytest.raises(Refusal, match="amended this case since"):
        clinic.cases.sign(second)
    signatures = [each.signature for each in clinic.cases.versions(first.case)]
    assert [each and each.name for each in signatures] == ["admin", None, "Dr Example"]
    assert len(clinic.audit.trail("report signed")) == 2


def test_each_version_keeps_its_report_and_a_logo_is_stored_once(clinic):
    saved = None
    kept = [
        replace(issued(), report={"n": n}, logo=logo) for n, logo in enumerate((b"a", b"a", b"b"))
    ]
    for each in kept:
        saved = clinic.cases.save(exam(), each, amends=saved)
    assert [each.issued for each in clinic.cases.versions(saved.case)] == kept[::-1]
    with clinic._account.reading() as db:
        assert db.execute("SELECT count(*) FROM logos").fetchone() == (2,)


def test_a_version_says_what_changed_lesion_by_lesion(clinic):
    saved = save(clinic, sides=("left", "right"))
    opened = clinic.cases.versions(saved.case)[0].exam
    amended = Exam(opened.patient | {"ca125": "9"}, (opened.lesions[1] | {"lesion_mm": "44"},))
    clinic.cases.save(amended, issued(), amends=saved)
    second, first = clinic.cases.versions(saved.case)
    assert first.changes == ()
    assert second.changes[:3] == (
        (None, "ca125", "", "9"),
        (0, "lesion_mm", "40", "44"),
        (0, "side", "left", ""),
    )


def test_a_withdrawn_exam_is_kept_but_counts_nowhere(clinic):
    saved = save(clinic, sides=("left", "right"), patient_name="Example")
    clinic.outcomes.enter(saved, {0: Histology("benign")})

    def appearances():
        lists = (None, Waiting.CA125, Waiting.HISTOLOGY, Waiting.SIGNATURE)
        return [
            *(clinic.search.find(text, waiting=each) for each in lists for text in ("", "EX-1")),
            *(list(clinic.outcomes.as_issued(followed=each)) for each in (False, True)),
            clinic.search.scans_of("EX-1"),
            clinic.search.models_used(),
            clinic.patients.known("EX-1"),
            clinic.patients.doubts(exam(patient_name="Another")),
            clinic.outcomes.training_cases(),
            list(clinic.transfer.everything()),
        ]

    before = appearances()
    with pytest.raises(Refusal, match="Say why"):
        clinic.cases.withdraw(saved.case, "")
    clinic.cases.withdraw(saved.case, "Wombat's exam")
    assert all(before) and not any(appearances())
    assert clinic.search.find("#1") == clinic.search.find(waiting=Waiting.WITHDRAWN) != []
    assert clinic.cases.versions(saved.case)[0].withdrawn == "Wombat's exam"
    assert [each.detail for each in clinic.audit.trail("withdrawn")] == ["case 1"]
    with pytest.raises(Refusal, match="withdrawn"):
        clinic.cases.save(exam(), issued(), amends=saved)
    clinic.cases.reinstate(saved.case)
    assert appearances() == before
