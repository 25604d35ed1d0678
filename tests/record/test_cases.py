import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ovarian_desktop import __version__
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.record import search
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.values import NOT_OPERATED, Histology, Waiting
from ovarian_desktop.refusal import Refusal
from tests.record.examples import ADMIN, as_typed, exam, issued, save, sonographer


def found(clinic, *args, **kwargs):
    return [each.patient_id for each in clinic.search.find(*args, **kwargs)]


def test_an_amendment_adds_a_version_and_leaves_the_first_as_issued(clinic):
    first = clinic.cases.save(exam(), issued(0.1, "model A"))
    with sonographer(clinic) as user:
        user.cases.save(exam(ca125=">5000"), issued(0.8, "model B"), amends=first, reason="Late")
    new, old = clinic.cases.versions(first.case)
    assert (as_typed(old.exam), old.issued, old.saved_by) == (
        exam(),
        issued(0.1, "model A"),
        "admin",
    )
    assert (new.of.number, new.reason, new.saved_by) == (2, "Late", "sonographer")
    assert (new.exam.patient["ca125"], new.program) == (">5000", __version__)
    assert [each.top_line for each in clinic.search.find()] == ["risk 0.8"]
    assert found(clinic, model="model A") == found(clinic, model="model B") == ["EX-1"]
    assert found(clinic, model="model C") == []
    assert clinic.search.models_used() == {"model A": 1, "model B": 1}


def test_a_second_copy_cannot_overwrite_an_amendment_it_has_not_seen(clinic):
    first = save(clinic)
    with Clinic.sign_in(*ADMIN) as other:
        other.cases.save(exam(age="45"), issued(), amends=first)
    with pytest.raises(Refusal, match="amended this case since"):
        clinic.cases.save(exam(age="46"), issued(), amends=first)
    assert clinic.cases.versions(first.case)[0].exam.patient["age"] == "45"


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(name=st.text(), query=st.text())
def test_any_text_comes_back_as_typed_and_any_search_runs(clinic, name, query):
    saved = save(clinic, patient_name=name)
    assert clinic.cases.versions(saved.case)[0].exam.patient["patient_name"] == name
    assert found(clinic, f"{query} no-such-word") == []


def test_search_ignores_case_accents_and_word_order_and_has_no_wildcards(clinic):
    save(clinic, "EX-1", patient_name="Première Exemple", exam_date="2026-01-05")
    save(clinic, "EX-2", patient_name="Second Example", exam_date="7 Feb 2026")
    assert found(clinic) == ["EX-2", "EX-1"]
    assert found(clinic, "exemple PREMIERE") == found(clinic, "x-1") == ["EX-1"]
    assert (
        found(clinic, "2026-02")
        == found(clinic, "7.2.2026")
        == found(clinic, "2/7/2026")
        == ["EX-2"]
    )
    assert found(clinic, "%") == found(clinic, "' OR 1 --") == []


def test_pages_of_results_hold_each_case_once(clinic, monkeypatch):
    monkeypatch.setattr(search, "PAGE", 2)
    for number in range(3):
        save(clinic, f"EX-{number}")
    first = clinic.search.find()
    assert [each.patient_id for each in first] == ["EX-2", "EX-1"]
    assert found(clinic, after=first[-1]) == ["EX-0"]


def test_the_patient_whose_whole_id_is_searched_for_comes_first_and_once(clinic, monkeypatch):
    monkeypatch.setattr(search, "PAGE", 2)
    for patient_id in ("EX-7", "EX-70", "EX-71", "EX-72"):
        save(clinic, patient_id)
    first = clinic.search.find("ex-7")
    assert [each.patient_id for each in first] == ["EX-7", "EX-72", "EX-71"]
    assert found(clinic, "ex-7", after=first[-1]) == ["EX-70"]


def test_earlier_scans_are_those_of_the_same_id(clinic):
    save(clinic, "EX-1", exam_date="2025-06-01")
    save(clinic, " ex-1")
    save(clinic, "EX-11")
    assert [each.exam_date for each in clinic.search.scans_of("Ex-1")] == [
        "2026-03-02",
        "2025-06-01",
    ]


def test_the_worklists_empty_as_results_come_back(clinic):
    both = clinic.cases.save(exam("EX-1", ("left", "right")), issued(lesions=2))
    other = save(clinic, "EX-2")
    clinic.cases.save(Exam({"patient_id": "EX-3"}, ({"finding": "none"},)), issued())
    assert found(clinic, waiting=Waiting.CA125) == ["EX-2", "EX-1"]
    clinic.outcomes.expect_no_ca125(other.case)
    both = clinic.cases.save(exam("EX-1", ("left", "right"), ca125="9"), issued(), amends=both)
    assert found(clinic, waiting=Waiting.CA125) == []
    clinic.outcomes.enter(other, {0: Histology(NOT_OPERATED)})
    clinic.outcomes.enter(both, {1: Histology("borderline", "serous")})
    assert found(clinic, waiting=Waiting.HISTOLOGY) == ["EX-1"]
    clinic.outcomes.enter(both, {0: Histology("benign")})
    assert found(clinic, waiting=Waiting.HISTOLOGY) == []
    rows = clinic.outcomes.training_cases()
    assert [(row.values["side"], row.malignant) for row in rows] == [
        ("left", False),
        ("right", True),
    ]
    clinic.outcomes.enter(both, {0: None})
    assert found(clinic, waiting=Waiting.HISTOLOGY) == ["EX-1"]


def test_hindsight_reaches_training_but_not_the_results_as_issued(clinic):
    blind = clinic.cases.save(exam(), issued(0.02))
    clinic.outcomes.enter(blind, {0: Histology("malignant")})
    later = clinic.cases.save(exam(age="54"), issued(0.9), amends=blind)
    clinic.outcomes.enter(later, {0: Histology("invasive")})
    (lesion,) = clinic.outcomes.as_issued()
    assert (lesion.issued, lesion.outcome) == (issued(0.02), "invasive")
    assert clinic.outcomes.training_cases()[0].values["age"] == 54


@pytest.mark.parametrize(
    ("before", "after"),
    [("left right", "right"), ("left right", "right right"), ("left left", "left")],
)
def test_an_amendment_cannot_move_histology_to_another_lesion(clinic, before, after):
    saved = save(clinic, sides=before.split())
    clinic.outcomes.enter(saved, {0: Histology("invasive")})
    with pytest.raises(Refusal, match="Clear the outcome first"):
        clinic.cases.save(exam(sides=after.split()), issued(), amends=saved)


def test_histology_stays_with_its_lesion_when_another_is_removed(clinic):
    saved = clinic.cases.save(exam(sides=("left", "left")), issued(0.3, lesions=2))
    clinic.outcomes.enter(saved, {1: Histology("invasive")})
    opened = clinic.cases.versions(saved.case)[0].exam
    clinic.cases.save(Exam(opened.patient, opened.lesions[1:]), issued(), amends=saved)
    assert clinic.outcomes.of_case(saved.case) == {0: Histology("invasive")}
    (operated,) = clinic.outcomes.as_issued()
    assert (operated.lesion, operated.issued) == (1, issued(0.3, lesions=2))


def test_lesions_that_change_places_are_known_by_their_sides(clinic):
    clinic.outcomes.enter(saved := save(clinic, sides=("left", "right")), {0: Histology("benign")})
    clinic.cases.save(exam(sides=("right", "left")), issued(), amends=saved)
    assert clinic.outcomes.of_case(saved.case) == {1: Histology("benign")}


def test_a_lesion_with_histology_cannot_be_amended_into_a_normal_ovary(clinic):
    clinic.outcomes.enter(saved := save(clinic), {0: Histology("invasive")})
    normal = Exam(exam().patient, ({"side": "left", "finding": "none"},))
    with pytest.raises(Refusal, match="Clear the outcome first"):
        clinic.cases.save(normal, issued(), amends=saved)


@pytest.mark.parametrize("entry", [{1: Histology("benign")}, {0: Histology("probably fine")}])
def test_histology_needs_a_lesion_and_a_known_outcome(clinic, entry):
    with pytest.raises(Refusal):
        clinic.outcomes.enter(save(clinic), entry)
    assert clinic.outcomes.of_case(1) == {}


def test_a_simulated_case_stays_marked_through_amendments(clinic):
    saved = clinic.cases.save(exam(), issued(), amends=save(clinic, simulated="yes"))
    clinic.outcomes.enter(saved, {0: Histology("benign")})
    assert clinic.search.find()[0].simulated
    assert clinic.outcomes.training_cases()[0].values["simulated"]


def test_a_draft_is_its_users_own_and_goes_with_the_save(clinic):
    clinic.drafts.keep("window 1", exam(age="4"), None)
    clinic.drafts.keep("window 1", exam(), None)
    saved = save(clinic, "EX-2")
    clinic.drafts.keep("window 2", exam("EX-2"), saved)
    with sonographer(clinic) as user:
        assert user.drafts.unfinished() == []
    assert [(each.exam, each.amends) for each in clinic.drafts.unfinished()] == [
        (exam("EX-2"), saved),
        (exam(), None),
    ]
    clinic.cases.save(exam(), issued(), draft="window 1")
    clinic.drafts.discard("window 2")
    assert clinic.drafts.unfinished() == []
