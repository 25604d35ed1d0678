"""One lesion across exams: its history, its due dates and its outcome."""

import random
from contextlib import suppress
from datetime import date, timedelta

import pytest

from ovarian_desktop.exam.exam import LESION_ID, Exam
from ovarian_desktop.record import search, worklists
from ovarian_desktop.record.values import (
    HISTOLOGIES,
    NOT_OPERATED,
    RESOLVED,
    STABLE,
    Histology,
    Waiting,
)
from ovarian_desktop.refusal import Refusal
from tests.record.examples import exam, issued, save


def day(days_ago):
    return date.today() - timedelta(days_ago)


def visit(clinic, days_ago, mm=40, *, same=True, side="left", who="EX-1", due=None, **options):
    """A scan of one lesion. It is to be scanned again if it is `due`, and else is sent on."""
    lesion = {"side": side, "lesion_type": "unilocular", "lesion_mm": str(mm)}
    if same and (her := clinic.patients.known("EX-1", before=day(days_ago))) and her.lesions:
        last = her.lesions[0]
        lesion |= {LESION_ID: last.id, "earlier_date": str(last.scans[-1].date)}
    plan = {"action": "gynaecologist"}
    if due is not None:
        plan = {"action": "rescan", "rescan_months": 6, "due": str(day(-due))}
    typed = Exam({"patient_id": who, "exam_date": str(day(days_ago))}, (lesion,))
    return clinic.cases.save(typed, issued(mm / 1000, **plan), **options)


def normal(clinic, days_ago, side, finding="none"):
    her = {"patient_id": "EX-1", "exam_date": str(day(days_ago))}
    return clinic.cases.save(Exam(her, ({"side": side, "finding": finding},)), issued())


def waiting(clinic, worklist):
    cases = [each.case for each in clinic.search.find(waiting=worklist)]
    assert clinic.search.count(worklist) == len(cases)
    return cases


def sizes(clinic, **options):
    lesions = clinic.patients.known("ex-1", **options).lesions
    return [[scan.texts["lesion_mm"] for scan in each.scans] for each in lesions]


def test_a_known_id_gives_her_name_and_each_lesions_scans(clinic):
    save(clinic, patient_name="First Example", exam_date=str(day(900)), sides=("right",))
    *_, last = (visit(clinic, *s, same=s[0] < 400) for s in ((400, 42), (200, 58), (0, 88)))
    her = clinic.patients.known(" ex-1 ")
    assert (her.patient_id, her.name) == ("EX-1", "First Example")
    assert sizes(clinic) == [["42", "58", "88"], ["40"]]
    assert [(each.date, each.orads) for each in her.earlier[1:]] == [
        (day(days), 4) for days in (400, 200, 0)
    ]
    assert sizes(clinic, before=day(200)) == [["42"], ["40"]]
    assert sizes(clinic, without=last.case)[0] == ["42", "58"]
    assert clinic.patients.known("EX-2") is clinic.patients.known("") is None


@pytest.mark.parametrize(
    ("side", "finding", "offered"),
    [("left", "none", False), ("right", "none", True), ("left", "not-assessable", True)],
)
def test_a_lesion_is_offered_and_due_until_its_side_is_seen(clinic, side, finding, offered):
    visit(clinic, 200, due=-20)
    normal(clinic, 10, side, finding)
    assert bool(clinic.patients.known("EX-1").earlier) == offered
    assert bool(waiting(clinic, Waiting.OVERDUE)) == offered


@pytest.mark.parametrize(
    ("change", "cause"), [({"who": "EX-2"}, "another patient"), ({"side": "right"}, "other side")]
)
def test_the_same_lesion_is_never_another_womans_nor_on_the_other_side(clinic, change, cause):
    visit(clinic, 200)
    with pytest.raises(Refusal, match=cause):
        visit(clinic, 0, **change)
    assert clinic.cases.count() == 1


def test_a_lesion_that_was_removed_does_not_come_back(clinic):
    clinic.outcomes.enter(visit(clinic, 200), {0: Histology("benign", date=day(100))})
    assert clinic.patients.known("EX-1").earlier == []
    with pytest.raises(Refusal, match="operated on"):
        visit(clinic, 0)


def test_a_saved_exam_that_is_reused_for_a_new_one_ties_no_lesions(clinic):
    clinic.outcomes.enter(first := visit(clinic, 200), {0: Histology("invasive")})
    opened = clinic.cases.versions(first.case)[0].exam
    reused = Exam(opened.patient | {"exam_date": str(day(0))}, opened.lesions)
    assert clinic.outcomes.of_case(clinic.cases.save(reused, issued()).case) == {}


def test_an_amendment_can_untie_a_lesion_and_the_first_scan_keeps_its_ties(clinic):
    first, second = visit(clinic, 200, 42), visit(clinic, 0, 58)
    visit(clinic, 200, 43, amends=first)
    assert sizes(clinic) == [["43", "58"]]
    clinic.outcomes.enter(second, {0: Histology("benign")})
    visit(clinic, 0, 58, same=False, amends=second)
    assert sizes(clinic) == [["58"], ["43"]]
    assert (len(clinic.outcomes.of_case(first.case)), clinic.outcomes.of_case(second.case)) == (
        1,
        {},
    )


def test_an_exam_that_was_another_womans_leaves_her_lesion_and_her_due_date_returns(clinic):
    first, second = visit(clinic, 200, 42, due=-20), visit(clinic, 0, 58)
    assert waiting(clinic, Waiting.OVERDUE) == []
    visit(clinic, 0, 58, same=False, who="EX-2", amends=second)
    assert (sizes(clinic), waiting(clinic, Waiting.OVERDUE)) == ([["42"]], [first.case])


def test_the_lists_of_those_due_are_in_order_of_date(clinic, monkeypatch):
    cases = {
        due: visit(clinic, 100, same=False, who=f"EX-{due}", due=due).case
        for due in (31, 30, -1, 0, -90, 7)
    }
    assert waiting(clinic, Waiting.DUE) == [cases[0], cases[7], cases[30]]
    assert waiting(clinic, Waiting.OVERDUE) == [cases[-90], cases[-1]]
    monkeypatch.setattr(search, "PAGE", 2)
    page = clinic.search.find(waiting=Waiting.DUE)
    assert [each.due for each in page] == [day(0), day(-7)]
    assert [each.due for each in clinic.search.find(waiting=Waiting.DUE, after=page[-1])] == [
        day(-30)
    ]
    assert len(clinic.search.find(waiting=Waiting.DUE, paged=False)) == 3


@pytest.mark.parametrize(
    ("event", "still_due"),
    [
        (lambda clinic, of: visit(clinic, 0), False),
        (lambda clinic, of: visit(clinic, 0, same=False), False),
        (lambda clinic, of: clinic.outcomes.enter(of, {0: Histology("benign")}), False),
        (lambda clinic, of: clinic.outcomes.enter(of, {0: Histology(RESOLVED)}), False),
        (lambda clinic, of: clinic.outcomes.end_follow_up(of.case, "Moved away"), False),
        (lambda clinic, of: clinic.cases.withdraw(of.case, "A mistake"), False),
        (lambda clinic, of: clinic.outcomes.enter(of, {0: Histology(NOT_OPERATED)}), True),
        (lambda clinic, of: visit(clinic, 300, same=False), True),
        (lambda clinic, of: clinic.cases.withdraw(visit(clinic, 0).case, "A mistake"), True),
    ],
)
def test_a_scan_an_operation_or_a_reason_takes_her_off_the_list(clinic, event, still_due):
    event(clinic, saved := visit(clinic, 200, due=-20))
    assert waiting(clinic, Waiting.OVERDUE) == [saved.case] * still_due


def test_the_reason_for_ending_follow_up_holds_only_for_that_plan(clinic):
    saved = visit(clinic, 200, due=-20)
    with pytest.raises(Refusal, match="Say why"):
        clinic.outcomes.end_follow_up(saved.case, " ")
    clinic.outcomes.end_follow_up(saved.case, "Declined")
    saved = visit(clinic, 200, 41, due=-20, amends=saved)
    assert [(each.due, each.follow_up_ended) for each in clinic.search.find()] == [
        (None, "Declined")
    ]
    visit(clinic, 200, 61, due=-110, amends=saved)
    assert waiting(clinic, Waiting.OVERDUE) == [saved.case]


def test_only_a_lesion_that_was_sent_on_at_its_last_scan_awaits_histology(clinic):
    visit(clinic, 400, due=-200)
    assert waiting(clinic, Waiting.HISTOLOGY) == []
    second = visit(clinic, 200)
    assert waiting(clinic, Waiting.HISTOLOGY) == [second.case]
    clinic.outcomes.enter(second, {0: Histology(NOT_OPERATED)})
    assert waiting(clinic, Waiting.HISTOLOGY) == []
    third = visit(clinic, 0)
    assert waiting(clinic, Waiting.HISTOLOGY) == [third.case]


@pytest.mark.parametrize(
    ("rule", "own", "awaits"), [("rescan", "oncology", True), ("gynaecologist", "rescan", False)]
)
def test_the_examiners_own_plan_decides_who_is_sent_on(clinic, rule, own, awaits):
    clinic.cases.save(exam(), issued(action=rule, own_action=own))
    assert bool(waiting(clinic, Waiting.HISTOLOGY)) == awaits


def test_a_lesion_counts_once_by_its_last_scan_before_the_operation_or_by_its_first(clinic):
    first, second, _ = (visit(clinic, *scan) for scan in ((400, 42), (200, 58), (0, 88)))
    entry = Histology("invasive", "serous", day(100), "IC")  # the last scan was tied to it in error
    clinic.outcomes.enter(second, {0: entry})
    assert clinic.outcomes.of_case(first.case) == {0: entry}
    assert [each.case for each in clinic.outcomes.as_issued()] == [second.case]
    assert [row.values["lesion_mm"] for row in clinic.outcomes.training_cases()] == [58]
    assert [each.case for each in clinic.outcomes.as_issued(followed=True)] == [first.case]


def test_a_stable_lesion_is_followed_and_is_no_training_case(clinic):
    first = visit(clinic, 365, due=-180)
    with pytest.raises(Refusal, match="not been followed for a year"):
        clinic.outcomes.enter(visit(clinic, 1, due=0), {0: Histology(STABLE)})
    clinic.outcomes.enter(last := visit(clinic, 0, due=20), {0: Histology(STABLE)})
    assert [(e.case, e.outcome) for e in clinic.outcomes.as_issued(followed=True)] == [
        (first.case, STABLE)
    ]
    assert list(clinic.outcomes.as_issued()) == clinic.outcomes.training_cases() == []
    assert waiting(clinic, Waiting.DUE) == [last.case]


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (Histology("benign", date=day(-1)), "future"),
        (Histology("benign", date=day(201)), "before its first scan"),
        (Histology(RESOLVED, date=day(150)), "still seen"),
        (Histology("benign", stage="IA"), "has a stage"),
        (Histology("invasive", stage="V"), "one of"),
    ],
)
def test_an_impossible_outcome_is_refused(clinic, entry, cause):
    visit(clinic, 200)
    with pytest.raises(Refusal, match=f"Lesion 1: .*{cause}"):
        clinic.outcomes.enter(visit(clinic, 100), {0: entry})


@pytest.mark.parametrize("seed", [7, 20])
def test_no_order_of_work_leaves_the_record_at_odds_with_itself(clinic, seed):
    chance = random.Random(seed)

    def saving(amends=None):
        tie = {"same": chance.random() < 0.7, "due": chance.choice([None, -20])}
        where = {
            "side": chance.choice(["left"] * 3 + ["right"]),
            "who": f"EX-{chance.choice('112')}",
        }
        visit(clinic, chance.randrange(0, 900, 100), **tie, **where, amends=amends)

    def outcome(of):
        kind = chance.choice(["benign", "invasive", RESOLVED, STABLE, NOT_OPERATED, None])
        when = chance.choice([None, day(chance.randrange(500))])
        clinic.outcomes.enter(of, {0: kind and Histology(kind, date=when)})

    steps = [lambda of: saving()] * 2 + [saving] * 3 + [outcome] * 2
    steps += [
        lambda of: clinic.cases.withdraw(of.case, "?"),
        lambda of: clinic.cases.reinstate(of.case),
    ]
    saving()
    for _ in range(40):
        with suppress(Refusal):
            chance.choice(steps)(
                clinic.cases.versions(chance.randint(1, clinic.cases.count()))[0].of
            )
        with clinic._account.reading() as db:
            listed = db.execute("SELECT * FROM exams").fetchall()
            for key in ("ex-1", "ex-2"):
                worklists.relist(db, "patient", key)
            assert db.execute("SELECT * FROM exams").fetchall() == listed
            scans = (
                """FROM scans JOIN exams ON exams.id = exam JOIN lesions ON lesions.id = lesion"""
            )
            assert not db.execute(
                f"SELECT 1 {scans} WHERE exams.patient != lesions.patient"
            ).fetchall()
            assert not db.execute(
                "SELECT id FROM lesions EXCEPT SELECT lesion FROM scans"
            ).fetchall()
            operated = (
                f"SELECT DISTINCT lesion {scans} WHERE withdrawn = '' AND outcome IN {HISTOLOGIES}"
            )
            count = len(db.execute(operated).fetchall())
            blind = sorted(str(id) for (id,) in db.execute(f"{operated} AND blind_version"))
        assert sorted(each.lesion_id for each in clinic.outcomes.as_issued()) == blind
        assert len(clinic.outcomes.training_cases()) == count
