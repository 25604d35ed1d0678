import datetime
from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from ovarian_desktop.exam.declaration import Level
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exam.fields import FIELDS
from ovarian_desktop.exam.findings import examine
from ovarian_desktop.models.fitting import fit_risk_model
from ovarian_desktop.record.folders import own_model_marker
from ovarian_desktop.ui.exam.examples import examples
from tests.made_up import MULTILOCULAR, answers
from tests.ui.user import SIMPLE_CYST, click, fill, focused, press, retype, seen, will_answer


@pytest.fixture
def questions(window):
    return window.exam.form.questions


def values(window, lesion=0):
    return window.session.findings[lesion].values


def test_every_field_of_the_scan_is_asked_and_nothing_is_preselected(window, questions):
    asked = {
        name for name, each in FIELDS.items() if each.level not in (Level.CLINIC, Level.RECORD)
    }
    assert questions.keys() ^ asked == {
        "finding",
        "right_ovary",
        "left_ovary",
        "same_lesion",
        "unit",
    }
    assert not any(question.control.text() for question in questions.values())
    assert window.session.exam == Exam()


def test_a_typical_exam_takes_at_most_40_keystrokes_and_no_mouse(window):
    # The age and the type that leave the most to be asked, with an ID and a CA 125 of three digits.
    strokes = press("4711\n\n\n41\nnnnnnnl485\n32\n3\n2y2n\n3ymyn120")
    assert strokes <= 40
    assert window.session.assessment.finished
    assert values(window) == {
        "patient_id": "4711", "exam_date": datetime.date.today(), "age": 41,
        "postmenopausal": False, "history_ovarian_cancer": False, "ca125": 120,
        "inherited_risk": False, "acute_pain": False, "pregnant": False,
        "side": "left", "lesion_type": "multilocular-solid", "lesion_mm": 85, "solid_mm": 32,
        "locules": 3, "papillations": 2, "wall": "irregular", "thick_septa": True,
        "content": "low-level", "shadows": False, "colour_score": 3, "papillary_flow": True,
        "impression": "malignant", "bilateral": False, "ascites": True, "metastases": False,
    }  # fmt: skip


def test_tab_stops_at_every_question_in_the_order_of_the_form(window, questions):
    window.resize(1920, 1000)
    asked = [name for name, each in questions.items() if window.exam.form.is_open(each)]
    stops = [focused()]
    for _ in asked[1:]:
        press("{Tab}")
        stops.append(focused())
    assert stops == asked
    assert {"examiner", "pi", "conclusion"} <= set(stops)


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [("ri", "0,45", 0.45), ("ri", "0.45", 0.45), ("ca125", "1250", 1250), ("ca125", ">5000", 5000)],
)
def test_numbers_stay_as_typed(window, questions, name, typed, value):
    retype(window, name, typed + "\n")
    assert (questions[name].control.text(), values(window)[name]) == (typed, value)


def test_the_wheel_changes_nothing(window, questions):
    press(SIMPLE_CYST)
    before, still = window.session.exam, QPointF(5, 5)
    for name in ("age", "content", "ascites"):
        window.exam.form.focus(name)
        wheel = QWheelEvent(
            still, still, QPoint(), QPoint(0, 120), Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, 0
        )
        QApplication.sendEvent(questions[name].control, wheel)
    assert window.session.exam == before


def test_a_key_that_is_held_down_answers_one_question_only(window):
    retype(window, "bilateral", "n")
    repeat = QKeyEvent(QEvent.KeyPress, Qt.Key_N, Qt.NoModifier, "n", True)
    QApplication.sendEvent(QApplication.focusWidget(), repeat)
    assert values(window)["bilateral"] is False
    assert "ascites" not in values(window)


def test_backspace_goes_back_to_a_wrong_answer_and_clears_it(window):
    retype(window, "bilateral", "y{Backspace}")
    assert (focused(), values(window)["bilateral"]) == ("bilateral", True)
    press("{Backspace}")
    assert "bilateral" not in values(window)


def test_arrow_keys_choose_without_moving_on(window):
    retype(window, "content", "{Right}{Right}")
    assert (focused(), values(window)["content"]) == ("content", "low-level")
    press("{Del}{Left}")
    assert values(window)["content"] == "none"


def test_a_click_chooses_a_second_click_clears_and_a_double_click_does_not(window, questions):
    solid = questions["lesion_type"].control.segments[4]
    click(solid)
    assert (values(window)["lesion_type"], focused()) == ("solid", "lesion_mm")
    QTest.mouseDClick(solid, Qt.LeftButton)
    assert solid.isChecked()
    click(solid)
    assert "lesion_type" not in values(window)
    assert not solid.isChecked()


def test_a_settled_question_shows_its_value_and_its_earlier_text_does_not_count(window, questions):
    retype(window, "lesion_type", "260\n25\n")
    retype(window, "lesion_type", "1")
    solid = questions["solid_mm"]
    assert (solid.control.isEnabled(), solid.caption) == (False, "Solid part: 0")
    assert "no solid part" in solid.accessibleName()
    assert "solid_mm" not in window.session.exam.lesions[0]
    assert not window.session.findings[0].problems
    retype(window, "lesion_type", "2")
    assert (solid.control.text(), values(window)["solid_mm"]) == ("25", 25)


def test_an_imported_contradiction_stays_in_view_until_it_is_corrected(window, questions):
    fill(window, answers(solid_mm=20.0))
    retype(window, "age", "40\n")
    assert "has no solid part" in seen(window.exam.form)
    assert questions["solid_mm"].control.isEnabled()
    retype(window, "solid_mm", "{Del}")
    assert window.session.assessment.finished


def test_an_imported_count_lights_its_band(window, questions):
    fill(window, answers(MULTILOCULAR, locules=7))
    chosen = [each.text() for each in questions["locules"].control.segments if each.isChecked()]
    assert chosen == ["4–10"]
    assert values(window)["locules"] == 7


def test_an_impossible_value_is_marked_once_the_field_is_left(window, questions):
    retype(window, "age", "4")
    assert "impossible" not in seen(window.exam.form)
    press("\n")
    assert questions["age"].caption == "! Age"
    assert "Age: 4 is impossible" in seen(window.exam.form)
    retype(window, "age", "45")
    assert "impossible" not in seen(window.exam.form)


def test_centimetres_for_millimetres_are_queried_at_the_field(window, questions):
    press(SIMPLE_CYST)
    retype(window, "lesion_mm", "6,5\n")
    assert focused() == "unit"
    assert [each.text() for each in questions["unit"].control.segments] == ["6.5 mm", "6.5 cm"]
    press("c")
    assert (questions["lesion_mm"].caption, values(window)["lesion_mm"]) == ("Lesion size: 65", 65)
    assert not questions["unit"].isVisible()


def test_a_size_that_is_settled_as_millimetres_is_never_queried_again(window, questions):
    press(SIMPLE_CYST)
    retype(window, "lesion_mm", "12\nm")
    window.session.load(window.session.exam)
    assert (values(window)["lesion_mm"], questions["unit"].isVisible()) == (12, False)
    assert window.session.assessment.finished


def test_a_digit_always_means_its_number(window, questions):
    for name, keys, count, lit in [
        ("locules", "3\n", 3, "3"),
        ("locules", "4\n", 4, "4–10"),
        ("locules", "10\n", 10, "4–10"),
        ("locules", "20\n", 20, ">10"),
        ("locules", ">\n", 11, ">10"),
        ("locules", ">10\n", 11, ">10"),
        ("locules", "1{Shift}2\n", 12, ">10"),
        ("papillations", "4\n", 4, ">3"),
        ("papillations", "12\n", 12, ">3"),
        ("papillations", ">\n", 4, ">3"),
        ("papillations", ">3\n", 4, ">3"),
    ]:
        window.session.load(Exam(lesions=({"lesion_type": "multilocular-solid"},)))
        retype(window, name, keys)
        assert [b.text() for b in questions[name].control.segments if b.isChecked()] == [lit]
        assert {"locules", "papillations"} & values(window).keys() == {name}
        assert (values(window)[name], focused() == name) == (count, False)


def test_a_letter_ends_a_count_and_a_digit_never_reaches_the_next_question(window):
    retype(window, "lesion_type", "260\n20\n12")
    assert (values(window)["papillations"], "content" in values(window)) == (12, False)
    retype(window, "lesion_type", "3\n12s")
    assert (values(window)["locules"], values(window)["wall"]) == (12, "smooth")
    assert focused() == "thick_septa"


def test_each_lesion_keeps_its_own_answers_and_is_named_by_its_side(window, questions):
    press(SIMPLE_CYST + "{Ctrl+T}")
    assert (questions["lesion_mm"].control.text(), questions["age"].control.text()) == ("", "35")
    press("l570")
    tabs = window.exam.form.lesion_bar.tabs
    assert [tab.text() for tab in tabs] == ["Lesion 1 · Right", "Lesion 2 · Left"]
    # The earlier "no" gives way: it is no contradiction to find a second lesion later.
    assert (questions["bilateral"].caption, values(window)["bilateral"]) == ("Bilateral: yes", True)
    click(tabs[0])
    assert questions["lesion_mm"].control.text() == "45"
    press("{Ctrl+2}")
    assert questions["lesion_mm"].control.text() == "70"


@pytest.mark.parametrize(("answer", "left"), [("Cancel", [45, 70]), ("Remove", [70])])
def test_removing_a_lesion_asks_first(window, answer, left):
    press(SIMPLE_CYST + "{Ctrl+T}l570{Ctrl+1}")
    will_answer(answer)
    click(window.exam.form.lesion_bar.remove)
    assert [each.values["lesion_mm"] for each in window.session.findings] == left


def test_an_imported_exam_may_have_more_lesions_than_the_form_offers(window):
    fill(window, *(answers(lesion_mm=size) for size in (20.0, 30.0, 40.0, 50.0, 60.0)))
    click(window.exam.form.lesion_bar.tabs[4])
    assert window.exam.form.questions["lesion_mm"].control.text() == "60"


def test_new_exam_clears_everything_beyond_recall(window, questions, qtbot):
    press("A-1\nName\n\n61\n")
    retype(window, "lesion_type", "260\n25\n")
    retype(window, "lesion_type", "1{Ctrl+T}")
    retype(window, "patient_name", "{Del}")
    will_answer("Discard")
    with qtbot.waitActive(window):
        press("{Ctrl+N}")
        window.activateWindow()
    assert (window.session.exam, focused()) == (Exam(), "patient_id")
    assert not any(question.control.text() for question in questions.values())
    retype(window, "patient_name", "{Ctrl+Z}")
    retype(window, "lesion_type", "2")
    assert questions["patient_name"].control.text() == questions["solid_mm"].control.text() == ""


def test_a_new_exam_names_whoever_is_signed_in_as_its_examiner(window, clinic):
    window.login.admit(clinic)
    press("1")
    assert values(window)["examiner"] == "admin"


def test_a_local_models_own_field_is_asked_only_while_it_is_in_use(window):
    cases = [
        examine(
            {"age": 30.0 + i % 7, "HE4": 20.0 + 5 * i, "outcome": ("benign", "malignant")[i > 12]}
        )
        for i in range(30)
    ]
    session, shipped = window.session, window.session.models
    session.use_models(replace(shipped, risk=fit_risk_model(cases, ["Age", "HE4"])))
    press(SIMPLE_CYST)
    assert (focused(), "Needs: HE4" in seen(window.exam.results)) == ("HE4", True)
    press("150")
    assert "95% interval" in seen(window.exam.results.lssvm)
    session.use_models(shipped)
    assert "HE4" not in window.exam.form.questions


@pytest.mark.parametrize("title", examples())
def test_each_example_is_finished_marked_and_fits_without_scrolling(window, title):
    window.open_example(examples()[title])
    QApplication.processEvents()
    assert window.session.assessment.finished
    assert "EXAMPLE" in seen(window.exam.results.top_line)
    assert (window.width(), window.height()) == (1366, 700)
    for area in (window.exam.form_area, window.exam.results.lower_area):
        assert area.horizontalScrollBar().maximum() == area.verticalScrollBar().maximum() == 0


def test_1366_by_768_at_200_percent_cuts_nothing_off_at_the_side(window, clinic, qtbot):
    own_model_marker().touch()
    window.login.changed.emit()  # the longest status says that the clinic's model is out of use
    window.resize(683, 360)
    press(SIMPLE_CYST + "{Ctrl+T}l570\n70\n0in6n\n4m")
    assert "own model is not in use" in seen(window.status)
    areas = (window.exam.form_area, window.exam.results.lower_area)
    qtbot.waitUntil(lambda: not any(area.horizontalScrollBar().maximum() for area in areas))
    assert (window.width(), window.height()) == (683, 360)


def test_on_a_narrow_screen_the_form_folds_and_follows_the_keyboard(window, questions, qtbot):
    area = window.exam.form_area
    window.resize(960, 500)
    qtbot.waitUntil(lambda: area.verticalScrollBar().maximum() > 0)
    qtbot.waitUntil(lambda: area.horizontalScrollBar().maximum() == 0)
    press(SIMPLE_CYST)
    assert window.session.assessment.finished
    assert not questions["metastases"].visibleRegion().isEmpty()
    window.resize(1366, 700)
    qtbot.waitUntil(lambda: area.verticalScrollBar().maximum() == 0)
