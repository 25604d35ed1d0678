import shutil
import subprocess
from dataclasses import replace

import pytest
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage

from ovarian_desktop.reports.exam.report import exam_report
from ovarian_desktop.ui.report.pages import Pages, as_pdf, page_layout, report_printout
from tests.made_up import answers, assessed

HER = {"patient_id": "EX-1", "patient_name": "First Example", "birth_date": "1990-05-01"}
HER |= {"exam_date": "2026-03-02", "age": None, "side": "left"}


def texts(report, paper="A4"):
    pages = Pages(report_printout(report), page_layout(paper))
    return list(map(pages.text, range(len(pages))))


@pytest.mark.parametrize(("paper", "points"), [("A4", b"595"), ("Letter", b"612")])
def test_a_cyst_with_its_chart_fits_one_page(qapp, paper, points):
    report = exam_report(assessed(answers(HER, earlier_mm=40.0, earlier_date="2025-03-01")))
    assert len(texts(report, paper)) == 1
    assert not report_printout(report).images.popitem()[1].isNull()
    assert b"/MediaBox [0 0 " + points in as_pdf(report, paper)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler")
def test_a_long_report_loses_no_word_and_names_her_on_every_page(qapp):
    words = [f"w{number}" for number in range(900)]
    long = answers(HER, conclusion="\n".join(words[:100]), comment=" ".join(words[100:]))
    pdf = as_pdf(exam_report(assessed(long)), "Letter")
    read = subprocess.run(
        ["pdftotext", "-raw", "-", "-"], input=pdf, capture_output=True, check=True
    )
    *pages, _ = read.stdout.decode().split("\f")
    assert len(pages) > 2
    # Qt also writes, clipped out of sight, the line before a paragraph's continuation.
    assert [word for word in dict.fromkeys(" ".join(pages).split()) if word in words] == words
    assert "No follow-up" in pages[0]
    for number, page in enumerate(pages, 1):
        for part in (
            "First Example",
            "EX-1",
            "1990-05-01",
            "DRAFT",
            f"Page {number} of {len(pages)}",
        ):
            assert part.replace(" ", "") in page.replace(" ", "")


def test_a_table_of_scores_is_never_divided_nor_the_signature_left_alone(qapp):
    for lines in range(10, 46, 5):
        *_, last = texts(exam_report(assessed(answers(comment="line\n" * lines))))
        assert all(part in last for part in ("Risk scores", "Simple Rules", "RMI I", "Signature"))


@pytest.mark.parametrize("name", ["<b>EX</b> &amp; <img src=x><!-- block -->", "見本 مثال Пример"])
def test_text_is_printed_as_it_was_typed(qapp, name):
    exam = assessed(answers(patient_name=name, comment=name), clinic_name=name)
    assert "".join(texts(exam_report(exam))).count(name) == 3


def test_a_key_image_is_printed_or_said_to_be_missing(qapp):
    picture = QBuffer()
    QImage(60, 90, QImage.Format.Format_Mono).save(picture, "PNG")
    report = exam_report(assessed(answers()))
    findings = [report.findings[0]._replace(images=["here", "gone"])]
    report = replace(report, findings=findings, pictures={"here": picture.data().data()})
    assert "".join(texts(report)).count("image is not available") == 1
    assert b"/Height 90" in as_pdf(report, "A4")
