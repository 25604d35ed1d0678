import csv
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QApplication

from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.exam.variables import SYMBOLS
from ovarian_desktop.record.settings import load_settings, save_settings
from ovarian_desktop.reports.exam.assess_file import assess_file
from ovarian_desktop.scores.bands import percent
from ovarian_desktop.ui import session as session_module
from ovarian_desktop.ui.exam.examples import examples
from ovarian_desktop.ui.exam.variables_dialog import VariablesDialog
from ovarian_desktop.ui.results.facts_dialog import FactsDialog
from tests.made_up import CANCER, answers
from tests.ui.user import SIMPLE_CYST, click, fill, focused, opened, press, retype, seen


@pytest.fixture
def pane(window):
    return window.exam.results


def scores(pane):
    return {line.row.name: line.row.value for line in pane.scores.lines}


def test_the_window_and_the_command_line_give_the_same_numbers(window, pane, tmp_path):
    press("A-1\n\n\n61\nynnn\nl264\n14\n2\n2n\n2nunnn41\n")
    row = {**window.session.exam.patient, **window.session.exam.lesions[0], "oncology_centre": "no"}
    source, output = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_text(f"{','.join(row)}\n{','.join(row.values())}\n", encoding="utf-8")
    assess_file(source, output)
    (got,) = csv.DictReader(output.read_text(encoding="utf-8").splitlines())

    def shown(column):
        return percent(float(got[column]))

    assert scores(pane) == {
        "ADNEX": shown("adnex_risk"),
        "O-RADS": got["orads"],
        "Simple Rules": got["simple_rules"].capitalize(),
        "IOTA LR2": shown("lr2_risk"),
        "RMI I": f"{float(got['rmi1']):.0f}",
    }
    panel = seen(pane.lssvm)
    assert f"{shown('lssvm_risk')}\nrisk of malignancy" in panel
    assert f"{shown('lssvm_low')} to {shown('lssvm_high')}" in panel
    assert f"classed {got['lssvm_decision']}" in panel
    invasive = percent(float(got["p_invasive"]) / (1 - float(got["p_benign"])), ())
    assert f"Invasive {invasive}" in pane.lssvm.types.accessibleDescription()
    assert "Benign" not in pane.lssvm.types.accessibleDescription()
    assert f"Stage I {shown('adnex_stage_1')}" in pane.scores.outcomes.accessibleDescription()
    assert pane.top_line.headline.text() == got["exam_next_step"]
    assert pane.top_line.band.text().startswith(got["exam_advice"])


def test_a_result_shows_as_soon_as_its_own_inputs_are_there(window, pane):
    press("\n\n\n61\nynnn\nl4{F4}100\n")
    retype(window, "bilateral", "nyn")
    assert scores(pane)["RMI I"] == "900"
    assert "U 3 × M 3 × CA 125 100" in pane.scores.lines[4].accessibleName()
    assert scores(pane)["ADNEX"] == ""
    assert "Needs: Lesion size" in pane.scores.lines[0].accessibleName()


def test_what_is_still_needed_is_listed_once_and_else_in_brief(window, pane):
    press("\n\n\n61\n")
    assert "Needs: Lesion type, Lesion size, Solid part, Locules" in seen(pane.top_line)
    assert pane.scores.lines[0].row.brief == "Needs: Lesion size and 5 more"
    assert "Needs: Postmenopausal and 7 more" in seen(pane.lssvm)
    click(pane.scores.lines[0])
    assert "Papillations, Acoustic shadows and Ascites." in seen(pane.scores)


def test_an_impossible_value_blanks_the_results_that_use_it_at_once(window, pane):
    press(SIMPLE_CYST)
    assert pane.top_line.headline.text() == "No follow-up"
    retype(window, "ca125", "1x")
    assert pane.top_line.headline.text() == "Unfinished"
    assert (scores(pane)["ADNEX"], scores(pane)["RMI I"], scores(pane)["O-RADS"]) == ("", "", "2")
    assert "%" not in seen(pane)


def test_a_fault_leaves_no_stale_number_on_screen(window, pane, monkeypatch, qtbot):
    press(SIMPLE_CYST)
    with monkeypatch.context() as patch, qtbot.captureExceptions() as faults:
        patch.setattr(session_module, "assess_exam", lambda *_: 1 / 0)
        retype(window, "ascites", "y")
    assert faults[0][0] is ZeroDivisionError
    assert not pane.isVisible()
    assert window.session.exam.patient["ascites"] == "yes"
    press("n")
    assert "High risk" in seen(pane)


def test_nothing_reassures_while_a_second_lesion_is_unfinished(window, pane):
    press(SIMPLE_CYST + "{Ctrl+T}{Ctrl+1}")
    assert pane.top_line.property("tone") == "plain"
    assert "Lesion 2 sets the advice\nUnfinished" in seen(pane.top_line)
    assert "Not classed until the exam is finished" in seen(pane.lssvm)


def test_an_opened_exam_shows_its_leading_lesion_and_each_panel_names_its_own(window, pane):
    patient = {"age": 58.0, "postmenopausal": True, "bilateral": None}
    fill(window, answers(patient, side="right"), answers(CANCER, side="left"))
    assert "Lesion 2 (left)" in pane.lssvm.name.text()
    press("{Ctrl+1}")
    assert "Lesion 2 (left) sets the advice\nRefer to" in seen(pane.top_line)
    assert pane.lesion.text() == "Lesion 1 (right)"
    assert "Lesion 1 (right)" in pane.lssvm.name.text()
    press("{F8}")
    assert pane.lesion.text() == "Lesion 2 (left)"


def test_pregnancy_gives_no_band_and_no_reassuring_colour(window, pane):
    fill(window, answers(pregnant=True))
    assert pane.top_line.property("tone") == "plain"
    assert "no risk band" in seen(pane.top_line)
    assert "%" not in seen(pane)


@pytest.mark.parametrize(("key", "page"), [("{F6}", "reasons"), ("{F7}", "ca125")])
def test_a_demonstration_model_says_so_beside_each_of_its_numbers(window, pane, qtbot, key, page):
    fill(window, answers(CANCER))
    press(key)
    qtbot.waitUntil(lambda: not getattr(pane, page).worker.busy)
    assert "demonstration model" in seen(getattr(pane, page))
    assert "Demonstration model" in pane.lssvm.status.text()
    assert "demonstration model" in pane.lssvm.types_name.text()
    assert "LS-SVM" not in seen(pane.top_line)
    assert not pane.grab().isNull()


def test_the_reasons_go_at_an_edit_and_return_for_the_new_findings(window, pane, qtbot):
    fill(window, answers(CANCER))
    press("{F6}")
    qtbot.waitUntil(lambda: bool(pane.reasons.bars.moves))
    assert "Ascites: yes" not in dict(pane.reasons.bars.moves)
    retype(window, "ascites", "y")
    assert pane.reasons.bars.moves == ()
    qtbot.waitUntil(lambda: bool(pane.reasons.bars.moves))
    assert dict(pane.reasons.bars.moves)["Ascites: yes"] > 0


def test_a_pending_ca125_says_what_would_change_the_advice(window, pane, qtbot):
    window.open_example(examples()["Multilocular cyst, CA 125 pending"])
    qtbot.waitUntil(lambda: "U/mL: refer to" in seen(pane.top_line))
    assert "without CA 125" in pane.lssvm.name.text()
    press("{F4}2000")
    assert "pending" not in seen(pane.top_line)
    assert pane.top_line.headline.text().startswith("Refer")


def test_the_icon_array_counts_the_top_lines_risk_and_waits_for_a_finished_exam(window, pane):
    fill(window, answers(CANCER))
    press("{F8}")
    assert pane.frequency.women.count == round(100 * window.session.assessment.top_line.risk)
    assert "ADNEX" in seen(pane.frequency)
    retype(window, "shadows", "{Del}")
    assert pane.frequency.women.count is None


def test_one_scores_detail_opens_at_a_time(window, pane):
    fill(window, answers(CANCER))
    assert seen(pane.scores) == ""
    click(pane.scores.lines[0])
    assert "Stage II–IV" in seen(pane.scores)
    click(pane.scores.lines[4])
    assert "RMI IV" in seen(pane.scores)
    assert "Stage II–IV" not in seen(pane.scores)


def test_the_oncology_question_is_asked_once_and_does_not_block_the_form(window, pane):
    save_settings(Settings())
    window.session.use_settings(Settings())
    press(SIMPLE_CYST)
    assert "Needs: Oncology centre" in seen(pane.top_line)
    click(pane.centre_question.yes)
    assert load_settings().oncology_centre is True
    assert not pane.centre_question.isVisible()
    assert (window.session.assessment.finished, focused()) == (True, "ca125")


def test_the_27_variables_are_listed_and_follow_the_form(window, qtbot):
    press(SIMPLE_CYST + "{F3}")
    table = opened(qtbot, window, VariablesDialog).table
    assert [row[0] for row in table.rows] == list(SYMBOLS)
    assert table.rows[2] == ("L_CA125", "CA 125 (log)", "2.708", "yes")
    fill(window, answers(ca125=None))
    assert table.rows[2][2:] == ("unanswered", "")


def test_every_model_and_score_has_a_page_of_facts(window, pane, qtbot):
    click(pane.facts)
    dialog = opened(qtbot, window, FactsDialog)
    assert "simulated patients" in dialog.page.toPlainText()
    dialog.contents.setCurrentRow(3)
    QApplication.processEvents()
    assert dialog.page.toPlainText().startswith("ADNEX")
    assert "When not to use it" in dialog.page.toPlainText()


def test_the_boxs_colour_follows_the_plan_and_a_flag_is_named(window, pane):
    press(SIMPLE_CYST)
    assert pane.top_line.property("tone") == "good"
    retype(window, "ca125", "{Ctrl+A}450")
    assert pane.top_line.property("tone") == "caution"
    assert seen(pane.top_line).startswith("See a gynaecologist\nRaised CA 125")
    assert "certainly benign" not in seen(pane)


def test_no_figure_reassures_while_a_size_may_be_in_centimetres(window, pane):
    press(SIMPLE_CYST)
    retype(window, "lesion_mm", "18")
    assert (pane.top_line.headline.text(), pane.top_line.property("tone")) == (
        "Unfinished",
        "plain",
    )
    assert (scores(pane)["ADNEX"], scores(pane)["O-RADS"]) == ("", "")
    assert not pane.scores.outcomes.isVisible() and not pane.lssvm.malignant.text()
    press("\nc")
    assert pane.top_line.headline.text() == "See a gynaecologist"


def test_an_earlier_size_brings_the_change_and_its_chart(window, pane):
    fill(window, answers())
    assert not pane.growth.isVisible()
    fill(window, answers(exam_date="2025-06-01", earlier_mm=40.0, earlier_date="2024-06-01"))
    assert "from 40 to 45 mm (+12%) since 2024-06-01" in seen(pane.growth)
    assert pane.growth.chart.accessibleDescription() == "2024-06-01: 40 mm; 2025-06-01: 45 mm"
    assert not pane.growth.grab().isNull()


def test_a_demonstration_stands_last_and_folds_but_a_clinics_own_model_does_neither(window, pane):
    fill(window, answers(CANCER))
    assert pane.lssvm.y() > pane.tabs.parentWidget().y()
    click(pane.lssvm.fold)
    assert "%" not in seen(pane.lssvm)
    click(pane.lssvm.fold)
    assert "%" in seen(pane.lssvm)
    window.session.use_settings(Settings(oncology_centre=False, fold_demonstration=True))
    assert "%" not in seen(pane.lssvm)
    models = window.session.models
    own = replace(models.risk, card=replace(models.risk.card, simulated=False))
    window.session.use_models(replace(models, risk=own))
    QApplication.processEvents()
    assert "%" in seen(pane.lssvm)
    assert pane.lssvm.y() < pane.tabs.parentWidget().y()


def test_each_flag_has_a_line_of_its_own(window, pane):
    fill(window, answers(impression="malignant", acute_pain=True))
    assert pane.top_line.flags.text().splitlines() == [
        "Acute pain: torsion or rupture must be ruled out today.",
        "The examiner's impression is malignant.",
    ]
