import datetime
import random

import pytest
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QApplication

from ovarian_desktop.exam.earlier import EarlierLesion
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.ui.exam.draft import not_asked, text_at
from tests.ui.user import SIMPLE_CYST, click, focused, press, retype, seen

HER_DETAILS = "A-1\n\n\n61\nynnn"
LAST_YEAR = datetime.date.today().replace(month=3, day=3) - datetime.timedelta(366)


def values(window, lesion=0):
    return window.session.findings[lesion].values


def entries(window):
    return [(each.get("side"), each.get("finding")) for each in window.session.exam.lesions]


def earlier(lesion_id, side, size):
    texts = {"side": side, "lesion_type": "unilocular", "lesion_mm": size, "wall": "smooth"}
    return EarlierLesion(lesion_id, LAST_YEAR, texts)


def test_a_normal_scan_takes_under_ten_keys_after_her_details(window):
    press(HER_DETAILS)
    assert press("nnnn\nn") < 10
    assert entries(window) == [("right", "none"), ("left", "none")]
    assert values(window)["ca125_status"] == "not-requested"
    assert window.session.assessment.finished
    assert not window.exam.form.questions["lesion_type"].isVisible()


def test_one_normal_ovary_does_not_finish_the_exam(window):
    press(HER_DETAILS + "n")
    retype(window, "ascites", "nn")
    assert not window.session.assessment.finished
    retype(window, "left_ovary", "r")
    assert entries(window) == [("right", "none"), ("left", "removed")]
    assert window.session.assessment.finished


def test_a_lesion_added_to_a_normal_scan_can_be_removed(window):
    press(HER_DETAILS + "nn{Ctrl+T}")
    assert focused() == "side"
    click(window.exam.form.lesion_bar.remove)
    assert entries(window) == [("right", "none"), ("left", "none")]


def test_with_a_lesion_on_each_side_the_keys_lead_through_both(window):
    press(HER_DETAILS + "ll145\ns1n\n1b")
    assert (window.session.lesion, focused()) == (1, "lesion_type")
    press("160\ns1n\n1b")
    assert focused() == "ascites"
    sizes = [(values(window, at)["side"], values(window, at)["lesion_mm"]) for at in (0, 1)]
    assert sizes == [("right", 45), ("left", 60)]


def test_a_lesion_that_was_called_normal_by_a_slip_comes_back(window):
    press(SIMPLE_CYST)
    described = window.session.exam
    retype(window, "right_ovary", "n")
    assert entries(window) == [("left", "none"), ("right", "none")]
    retype(window, "right_ovary", "l")
    assert window.session.exam == described


def test_an_answer_that_was_set_aside_never_lands_in_another_lesion(window):
    retype(window, "right_ovary", "l\n260\n25\n")
    retype(window, "lesion_type", "1")
    retype(window, "right_ovary", "{Del}")
    assert window.session.exam.lesions == ({},)


@pytest.mark.parametrize(("locale", "born"), [("en_GB", "3 Apr 1961"), ("en_US", "4 Mar 1961")])
def test_a_slashed_date_follows_the_system_and_gives_the_age(request, locale, born):
    request.addfinalizer(lambda before=QLocale(): QLocale.setDefault(before))  # noqa: B008
    QLocale.setDefault(QLocale(locale))
    window = request.getfixturevalue("window")
    press("A-1\n\n3/4/61\n")
    assert focused() == "postmenopausal"
    retype(window, "exam_date", "2025-06-01\n")
    questions = window.exam.form.questions
    assert (questions["birth_date"].control.text(), questions["age"].caption) == (born, "Age: 64")


@pytest.mark.parametrize(
    ("key", "size", "action"), [("m", 18, "none"), ("c", 180, "gynaecologist")]
)
def test_nothing_reassures_until_one_key_settles_the_unit(window, key, size, action):
    press(SIMPLE_CYST.replace("145", "118"))
    assert (focused(), window.session.assessment.plan) == ("unit", None)
    assert window.exam.form_area.verticalScrollBar().maximum() == 0
    press(key)
    assert values(window)["lesion_mm"] == size
    assert window.session.assessment.plan.action.code == action


def test_three_diameters_show_their_mean_and_volume(window):
    retype(window, "lesion_mm", "42x35x30\n")
    assert window.exam.form.questions["lesion_mm"].caption == "Mean 36 mm · 23 mL"
    assert values(window)["lesion_mm"] == 42


def test_a_label_s_own_questions_are_asked_only_where_they_matter(window):
    retype(window, "lesion_type", "1")
    stops = {
        ("n", "\n2"): "impression",
        ("n", "31"): "impression",
        ("n", "32"): "internal_flow",
        ("n", "62"): "impression",
        ("n", "11"): "impression",
        ("y", "11"): "late_menopause",
        ("y", "31"): "impression",
    }
    for (menopause, keys), stop in stops.items():
        retype(window, "postmenopausal", menopause)
        assert (focused() == "pregnant") == (menopause == "n")
        retype(window, "typical_lesion", keys)
        assert focused() == stop


def test_a_label_beside_a_solid_part_is_queried(window):
    retype(window, "lesion_type", "2")
    for key, word in (("1", "clot"), ("2", "plug"), ("6", "tubal folds")):
        assert word in window.exam.form.questions["solid_mm"].toolTip().lower()
        retype(window, "typical_lesion", key)
        assert word in seen(window.exam.form)


def test_undo_takes_back_a_choice_or_a_whole_number_and_redo_returns_it(window):
    press(SIMPLE_CYST)
    whole = window.session.exam
    retype(window, "lesion_type", "5120")
    press("{Ctrl+Z}")
    assert (focused(), values(window)["lesion_mm"]) == ("lesion_mm", 45)
    press("{Ctrl+Z}")
    assert (focused(), window.session.exam) == ("lesion_type", whole)
    press("{Ctrl+Shift+Z}")
    assert values(window)["lesion_type"] == "solid"


def test_the_details_take_turns_with_the_findings_unless_there_is_room(window, qtbot):
    form, area = window.exam.form, window.exam.form_area
    press(SIMPLE_CYST + "{Ctrl+D}Pain\nDr Example\nv")
    retype(window, "conclusion", "<b>One\nTwo{Tab}r")
    assert not form.questions["content"].isVisible()
    press("3\n{Ctrl+D}")
    assert form.turn.text().startswith("! Details")  # The reason for her own plan is lacking.
    click(form.turn)
    retype(window, "own_plan_reason", "Her wish")
    assert not window.session.findings[0].problems
    typed = ("indication", "route", "conclusion", "own_action", "own_rescan_months")
    assert [values(window)[name] for name in typed] == [
        "Pain", "transvaginal", "<b>One\nTwo", "rescan", 3,
    ]  # fmt: skip
    assert area.verticalScrollBar().maximum() == 0
    window.resize(1920, 1000)
    qtbot.waitUntil(form.questions["content"].isVisible)
    assert form.questions["conclusion"].isVisible()
    qtbot.waitUntil(lambda: area.verticalScrollBar().maximum() == 0)


def test_the_first_letters_choose_a_diagnosis(window):
    retype(window, "specific_diagnosis", "bor")
    assert values(window)["specific_diagnosis"] == "borderline"
    press("{Del}")
    assert "specific_diagnosis" not in values(window)


def test_one_key_says_the_same_lesion_and_copies_no_finding(window):
    press(HER_DETAILS)
    window.session.show_earlier([earlier("r", "right", "70"), earlier("l", "left", "12x10x9")])
    assert "left unilocular cyst, 12 mm on" in seen(window.exam.form)
    press("nl")
    assert focused() == "same_lesion"
    press("s")
    assert window.session.exam.lesions[0] == {
        "side": "left", "lesion_id": "l", "earlier_mm": "12 x 10 x 9 mm",
        "earlier_date": LAST_YEAR.isoformat(),
    }  # fmt: skip
    assert not window.exam.form.questions["unit"].isVisible()
    window.session.show_earlier([])  # The ID was another woman's.
    assert window.session.exam.lesions[0] == {"side": "left"}


def test_an_earlier_lesion_is_offered_to_one_of_today_s_only(window):
    window.session.show_earlier([earlier("r", "right", "70")])
    retype(window, "right_ovary", "lns{Ctrl+T}r")
    assert focused() == "lesion_type"


def test_no_keys_leave_an_answer_unseen_and_undo_leads_back_to_the_blank_form(window):
    keys, choose = [*"nnnyylllsr12345\n\n", "{Up}", "{Del}", "{Ctrl+T}"], random.Random(1).choice
    form = window.exam.form
    for _ in range(40):
        form.focus(choose([name for name, each in form.questions.items() if form.is_open(each)]))
        press(choose(keys) + choose(keys))
        exam = window.session.exam
        assert [slot for slot in not_asked(exam) if text_at(exam, slot)] == []
        assert QApplication.focusWidget().isVisible()
    press("{Ctrl+Z}" * 80)
    assert window.session.exam == Exam()


def test_ascites_and_deposits_never_answer_other_cause_which_stands_out_when_it_matters(window):
    other = window.exam.form.questions["ascites_other_cause"]
    press(SIMPLE_CYST.replace("bnn15", "byy15"))
    assert (values(window)["metastases"], other.answer.text) == (True, "")
    assert not other.answer.urgent
    retype(window, "metastases", "n")
    assert other.answer.urgent
    retype(window, "ascites_other_cause", "y")
    assert (other.answer.urgent, window.session.assessment.top_line.category) == (False, 2)


def test_a_question_that_a_label_awaits_stands_out(window):
    inside = window.exam.form.questions["internal_flow"]
    press("\n\n\n28\nnnnnnln520 mm\n20 mm\n0sn6n73\nbnn")
    assert (inside.answer.urgent, window.session.assessment.top_line.category) == (True, 4)
    retype(window, "internal_flow", "n")
    assert (inside.answer.urgent, window.session.assessment.top_line.category) == (False, 1)
