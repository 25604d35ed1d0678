from dataclasses import replace

from ovarian_desktop.reports.exam import findings_text
from ovarian_desktop.reports.exam.issuing import issued_with, save_exam
from ovarian_desktop.reports.exam.page import as_plain_text
from ovarian_desktop.reports.exam.report import exam_report
from ovarian_desktop.reports.exam.saved_report import saved_report
from tests.made_up import CANCER, answers, assessed

HER = {"patient_id": "EX-1", "exam_date": "2026-03-02"}


def latest(clinic):
    return saved_report(clinic.cases.versions(1)[0], superseded=False)


def test_it_prints_in_the_words_that_were_issued(clinic, monkeypatch):
    shown = assessed(answers(HER), clinic_name="Example clinic")
    issued = exam_report(shown, "Example clinic")
    saved = save_exam(clinic, shown)
    monkeypatch.setattr(findings_text, "lesion", lambda *_: "reworded since")
    assert as_plain_text(latest(clinic)) == as_plain_text(issued)
    assert "DRAFT" in issued.status[0]
    clinic.cases.sign(saved)
    (status,) = latest(clinic).status
    assert status.startswith("Signed by admin")


def test_an_amendment_says_what_changed_but_not_whose_name_it_had(clinic):
    first = save_exam(clinic, assessed(answers(HER, patient_name="Wrong Woman")))
    mended = assessed(answers(HER, patient_name="First Example", ca125=51.0))
    save_exam(clinic, mended, amends=first, reason="a slip")
    assert latest(clinic).status[1:] == [
        "Amended report, version 2. Reason: a slip.",
        "Changed: Name; CA 125 from 15 to 51.",
    ]


def test_an_exam_without_a_stored_report_prints_its_stored_results(clinic):
    shown = assessed(answers(HER, CANCER))
    issued = issued_with(shown)
    issued.results["lesions"][0]["scores"]["adnex"]["value"] = 0.4321
    clinic.cases.save(shown.exam, replace(issued, top_line="As it was worded"))
    text = as_plain_text(latest(clinic))
    assert all(
        part in text for part in ("ADNEX: 43.2%", "As it was worded", "No report was stored")
    )
