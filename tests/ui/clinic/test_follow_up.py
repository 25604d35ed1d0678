from datetime import date

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication

from ovarian_desktop.exam.exam import LESION_ID
from ovarian_desktop.record import search
from ovarian_desktop.record.values import Histology, Waiting
from ovarian_desktop.ui import theme
from tests.made_up import CANCER
from tests.record.examples import ADMIN
from tests.ui.clinic.scans import days_ago, scan
from tests.ui.user import on_paper, seen

HER = {"patient_name": "First Example", "birth_date": "1990-05-01", "age": None}
FOLLOWED = {"side": "left", "lesion_mm": 60.0}


def test_a_known_id_brings_her_details_and_they_leave_with_it(user, clinic):
    scan(clinic, "EX-1", **HER, **FOLLOWED)
    user.press("ex-1")
    patient = user.session.exam.patient
    assert (patient["patient_name"], patient["birth_date"]) == ("First Example", "1990-05-01")
    assert "60 mm" in user.window.exam.form.earlier.text()
    assert user.session.exam.lesions == ({},)
    user.press("0")
    assert user.session.exam.patient.keys().isdisjoint(HER)
    assert user.session.history == {}
    user.type(patient_name="Typed Name", patient_id="EX-1")
    assert user.session.exam.patient["patient_name"] == "Typed Name"


def test_the_same_lesion_outlasts_retyping_the_date_but_not_another_id(user, clinic):
    scan(clinic, "EX-1", **HER, **FOLLOWED)
    user.type(patient_id="EX-1", left_ovary="l", same_lesion="s")
    user.type(exam_date="3/3/2026")
    assert user.session.exam.lesions[0]["earlier_mm"] == "60"
    user.type(patient_id="EX-2")
    assert user.session.exam.lesions[0].keys().isdisjoint((LESION_ID, "earlier_mm"))


def test_opening_a_saved_exam_fills_nothing_in_and_offers_only_earlier_scans(user, clinic):
    scan(clinic, "EX-1", "2025-01-06", **HER, **FOLLOWED)
    scan(clinic, "EX-1", "2025-06-06", side="right")
    scan(clinic, "EX-1", "2026-01-06", side="right")
    cases = user.tab("Cases").content
    cases.table.selectRow(1)
    user.click(cases, "Open")
    assert not user.window.open_exam.unsaved
    assert [str(each.date) for (each,) in user.session.history.values()] == ["2025-01-06"]


def test_a_scan_an_operation_or_a_reason_takes_her_off_the_lists(user, clinic):
    for number, days in enumerate((420, 410, 400, 350, 10)):
        scan(clinic, f"EX-{number}", days_ago(days), **HER, **FOLLOWED)
    assert user.worklist(Waiting.DUE) == ["EX-3"]
    assert user.worklist(Waiting.OVERDUE) == ["EX-0", "EX-1", "EX-2"]
    cases = user.tab("Cases").content
    assert cases.worklist.tabText(cases.worklist.currentIndex()) == "Overdue (3)"

    user.click(cases, "End follow-up…")
    user.fill(" ")
    assert "Say why" in user.dialog.form.problem.text()
    user.fill("moved away")
    user.click(cases, "Outcome…")
    user.fill("Be")
    assert user.worklist(Waiting.OVERDUE) == ["EX-2"]

    user.click(cases, "New scan")
    assert user.session.exam.patient["patient_name"] == "First Example"
    user.type(left_ovary="n")
    user.press("{Ctrl+S}")
    assert user.worklist(Waiting.OVERDUE) == []

    user.press("#1")
    user.settle()
    assert "Follow-up was ended: moved away" in cases.panel.state.text()
    user.more("Resume follow-up")
    cases.search.clear()
    assert user.worklist(Waiting.OVERDUE) == ["EX-0"]


def test_an_outcome_asks_what_applies_and_refuses_what_cannot_be(user, clinic):
    case = scan(clinic, "EX-1", **CANCER).case
    user.click(user.tab("Cases"), "Outcome…")
    user.fill("Prim", "serous carcinoma", "soon", "IIIC")
    assert user.dialog.form.problem.text().startswith("Date: ")
    user.fill("", "", "31.3.2026")
    entry = Histology("invasive", "serous carcinoma", date(2026, 3, 31), "IIIC")
    assert clinic.outcomes.of_case(case) == {0: entry}
    assert "serous carcinoma, stage IIIC" in user.tab("Cases").content.panel.state.text()
    user.click(user.tab("Cases"), "Outcome…")
    user.fill("Stable")
    assert "not been followed for a year" in user.dialog.form.problem.text()
    user.qtbot.keyClick(user.dialog.form.questions["Outcome"], Qt.Key.Key_Up)
    user.fill()
    assert clinic.outcomes.of_case(case) == {0: Histology("resolved", date=entry.date)}


def test_the_list_gives_the_plan_by_word_and_colour(user, clinic):
    scan(clinic, "EX-1", "2026-03-03", **CANCER)
    scan(clinic, "EX-2", "2026-03-02", **FOLLOWED)
    scan(clinic, "EX-3", "2026-03-01", **CANCER, own_action="none", own_plan_reason="her wish")
    model = user.tab("Cases").content.table.model()
    plans = [model.index(row, 3) for row in range(3)]
    words = ["Oncology", "Scan again in 12 months", "Oncology (own plan: No follow-up)"]
    assert [each.data() for each in plans] == words
    colours = [QColor(theme.colours().ink(tone)) for tone in ("danger", "info", "danger")]
    assert [each.data(Qt.ItemDataRole.DecorationRole) for each in plans] == colours


def test_the_cases_tab_takes_typing_at_once_and_from_the_list(user, clinic):
    scan(clinic, "EX-1")
    scan(clinic, "XY-2")
    user.press("{Alt+2}ex")
    user.settle()
    assert user.window.cases.content.panel.listed.patient_id == "EX-1"
    user.press("{Down}xy")
    user.settle()
    assert user.window.cases.content.panel.listed.patient_id == "XY-2"
    user.press("{Alt+1}{Alt+2}ex")
    assert user.window.cases.content.search.text() == "ex"


def test_a_list_prints_whole_with_names_as_text(user, clinic, pick_file, tmp_path, monkeypatch):
    monkeypatch.setattr(search, "PAGE", 1)
    for number in range(2):
        scan(clinic, f"EX-{number}", days_ago(400), patient_name="<b>First</b>", **FOLLOWED)
    assert user.worklist(Waiting.OVERDUE) == ["EX-0"]
    user.click(user.tab("Cases"), "Print the list…")
    user.settle()
    page = on_paper(user.qtbot, user.dialog)
    assert page.startswith("Overdue for a scan")
    assert page.count("<b>First</b>") == 2
    path = pick_file(tmp_path / "list.pdf")
    user.click(user.dialog, "Save PDF…")
    user.settle()
    assert path.read_bytes().startswith(b"%PDF")
    assert "list printed" in clinic.erasure.traces(1).copies[0]


GROWN = "EX-1\n\n\nnnnnnnl199\ns1n\n1bnn12\n"


def test_signing_in_only_to_save_does_not_miss_that_the_cyst_has_grown(arrive, clinic):
    scan(clinic, "EX-1", days_ago(200), **FOLLOWED)
    user = arrive()
    user.press(GROWN.replace("\n\n\n", "\n\n\n36\n") + "{Ctrl+S}")
    user.answers = ["The same lesion"]
    user.fill(*ADMIN)
    user.was_told("the same as the left unilocular cyst of 60 mm")
    assert clinic.cases.versions(2)[0].issued.results["advice"]["action"] == "gynaecologist"
    assert len(clinic.patients.known("EX-1").lesions) == 1


def test_a_lesion_that_is_called_new_is_saved_so_and_the_report_names_the_earlier(user, clinic):
    scan(clinic, "EX-1", days_ago(200), **HER, **FOLLOWED)
    user.press(GROWN.replace("nl1", "nl\n1") + "{Ctrl+S}")
    assert (len(user.read), clinic.cases.count()) == (1, 1)
    user.answers = ["A new lesion"]
    user.press("{Ctrl+S}")
    user.press("{F9}")
    assert len(clinic.patients.known("EX-1").lesions) == 2
    assert "Not compared with this scan: the left" in QGuiApplication.clipboard().text()


def test_the_report_says_that_an_earlier_cyst_has_gone(user, clinic):
    scan(clinic, "EX-1", "2026-03-02", **HER, **FOLLOWED)
    user.press("EX-1\n\n\nnnnnnnnnn{Ctrl+S}")
    user.press("{F9}")
    gone = "No longer present: the left unilocular cyst of 60 mm seen on 2026-03-02."
    assert gone in QGuiApplication.clipboard().text()


def test_withdrawing_or_resizing_a_scan_warns_of_those_compared_with_it(user, clinic):
    scan(clinic, "EX-1", days_ago(200), **HER, **FOLLOWED)
    user.press(GROWN.replace("nl1", "nls1") + "{Ctrl+S}")
    warning = f"Her scans since ({date.today()}) were compared with this one"
    for row in (0, 1):
        user.tab("Cases").content.table.selectRow(row)
        user.more("Withdraw this exam…")
        assert (warning in seen(user.dialog)) == bool(row)
        user.dialog.reject()
    user.click(user.tab("Cases"), "Open")
    user.type(lesion_mm="90")
    user.press("{Ctrl+S}")
    assert warning in seen(user.dialog)


def test_growth_short_of_a_half_is_not_rounded_up_to_it_in_the_cases_tab(user, clinic):
    scan(clinic, "EX-1", lesion_mm=59.9, earlier_mm=40.0)
    assert ("Growth", "+49%") in user.tab("Cases").content.panel.results.rows
