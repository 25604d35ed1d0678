from hypothesis import given, settings

from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exam.findings import examine
from ovarian_desktop.reports.exam import findings_text
from tests.made_up import lesion, valid_answers


def typed(**texts):
    return Exam(lesions=(texts,)).findings()[0]


def test_a_simple_cyst_is_described_without_what_its_type_settles():
    assert findings_text.lesion(lesion(side="left")) == (
        "Unilocular cyst of 45 mm, smooth inner wall. Anechoic content, no acoustic shadows. "
        "Colour score 1 (no flow)."
    )


def test_bands_and_bounds_read_as_words_or_as_typed():
    findings = typed(
        lesion_type="multilocular-solid", locules="3-10", papillations=">3", ca125="<5"
    )
    assert "3 to 10 locules, more than 3 papillary projections, irregular inner wall" in (
        findings_text.lesion(findings)
    )
    assert "CA 125 <5 U/mL" in findings_text.history(findings)


def test_unanswered_is_never_written_as_no():
    assert findings_text.pelvis(lesion(ascites=None)) == (
        "Not bilateral, no peritoneal deposits. Not recorded: Ascites."
    )
    assert findings_text.lesion(typed()).startswith("Side not stated. Lesion. Not recorded:")


def test_an_unreadable_ca125_is_neither_printed_nor_called_unavailable():
    assert findings_text.history(typed(ca125="1x")).endswith("in error and not used: CA 125.")
    assert "CA 125 not available" in findings_text.history(typed())


def test_free_fluid_is_none_only_if_it_was_measured_as_none():
    assert "fluid" not in findings_text.pelvis(lesion())
    assert findings_text.pelvis(lesion(free_fluid_mm=0.0)).startswith("No free fluid")
    assert findings_text.pelvis(lesion(free_fluid_mm=12.0)).startswith("Free fluid 12 mm deep")


@settings(max_examples=50)
@given(valid_answers())
def test_a_complete_exam_leaves_nothing_unrecorded(values):
    findings = examine(values)
    for describe in (findings_text.history, findings_text.lesion, findings_text.pelvis):
        assert describe(findings).endswith(".")
        assert "Not recorded" not in describe(findings)
