from dataclasses import replace

from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.reports.exam import findings_text
from ovarian_desktop.reports.exam.issuing import issued_with, save_exam
from ovarian_desktop.reports.exam.page import Standing, as_html, as_plain_text
from ovarian_desktop.reports.exam.report import exam_report
from ovarian_desktop.reports.exam.saved_report import saved_report
from tests.made_up import CANCER, answers, assessed
from tests.record.examples import ADMIN, FIRST_FORMAT

HER = {"patient_id": "EX-1", "exam_date": "2026-03-02", "side": "left"}


def saved(clinic, number=None):
    return saved_report(clinic.cases.versions(1), number, Settings(clinic_name="Renamed"))


def test_it_prints_with_the_words_and_the_logo_that_were_issued(clinic, monkeypatch):
    shown = assessed(answers(HER, earlier_mm=30.0), clinic_name="Example clinic", logo="bG9nbw==")
    issued = exam_report(shown)
    version = save_exam(clinic, shown)
    monkeypatch.setattr(findings_text, "lesion", lambda *_: "reworded since")
    assert as_html(replace(saved(clinic), standing=Standing())) == as_html(issued)
    assert saved(clinic).pictures == {"logo": b"logo"}
    assert "DRAFT" in saved(clinic).footer
    clinic.cases.sign(version)
    assert "DRAFT" not in as_plain_text(saved(clinic)) + saved(clinic).footer
    assert "Signed by admin" in as_plain_text(saved(clinic))


def test_an_amendment_says_what_changed_since_the_signed_version_but_not_whose_name(clinic):
    first = save_exam(clinic, assessed(answers(HER, patient_name="Wrong Woman")), sign=True)
    mended = answers(HER, patient_name="First Example", ca125=510.0)
    draft = save_exam(clinic, assessed(mended), amends=first, reason="a slip")
    both = assessed(mended | {"lesion_mm": 48.0}, mended | {"side": "right", "finding": "removed"})
    save_exam(clinic, both, amends=draft, reason="measured again", sign=True)
    assert saved(clinic).standing.amendment == [
        "Amended report, version 3. Reason: a slip; measured again.",
        "Changed since version 1: Name changed; CA 125 from 15 U/mL to 510 U/mL.",
        "Right side: from “not described” to “ovary removed”.",
        "Left side: Lesion size from 45 mm to 48 mm.",
        "The plan by the guidelines was: No follow-up.",
    ]
    assert "SUPERSEDED" in saved(clinic, 1).footer
    clinic.cases.withdraw(1, "wrong patient")
    assert "WITHDRAWN" in saved(clinic).footer


def test_an_exam_without_a_stored_report_prints_its_stored_results_and_is_no_draft(clinic):
    shown = assessed(answers(HER, CANCER, conclusion="Her own words"))
    issued = issued_with(shown)
    issued.results["lesions"][0]["scores"]["adnex"]["value"] = 0.4321
    clinic.cases.save(shown.exam, replace(issued, top_line="As it was worded"))
    text = as_plain_text(saved(clinic))
    for part in ("ADNEX: 43.2%", "As it was worded", "Her own words", "No report was", "Renamed"):
        assert part in text
    assert "DRAFT" not in text + saved(clinic).footer


def test_every_version_that_the_first_release_saved_prints_with_its_advice(cheap_passwords):
    Clinic.restore(FIRST_FORMAT / "varied.ovbackup", *ADMIN)
    with Clinic.sign_in(*ADMIN) as clinic:
        cases = [clinic.cases.versions(each.case) for each in clinic.search.find("")]
    assert any(len(versions) > 1 for versions in cases)
    for versions in cases:
        for version in versions:
            report = saved_report(versions, version.of.number)
            assert f"Conclusion: {version.issued.top_line}" in as_plain_text(report)
            assert "DRAFT" not in as_html(report)[0]
            assert bool(report.standing.amendment) == (version.of.number > 1)
