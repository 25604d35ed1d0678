from dataclasses import replace
from datetime import date

import pytest

from ovarian_desktop.assessment.assess import assess_exam
from ovarian_desktop.assessment.results import demonstration_models
from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.exam.earlier import by_lesion, linked
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.models.decision import Thresholds
from ovarian_desktop.record.clinic import change_settings
from ovarian_desktop.record.settings import load_settings, settings_file
from ovarian_desktop.record.values import Waiting
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.exam.issuing import (
    add_ca125,
    doubt_text,
    is_as_issued,
    issued_with,
    save_exam,
)
from tests.made_up import answers, assessed
from tests.record.examples import exam, save, sonographer

IDENTITY = {"patient_id": "EX-1", "exam_date": "2026-03-02"}
STRICTER = Settings(thresholds=Thresholds(level=0.3))


def test_a_case_keeps_the_results_settings_and_model_versions_that_were_shown(clinic):
    shown = assessed(answers(IDENTITY), thresholds=STRICTER.thresholds)
    (version,) = clinic.cases.versions(save_exam(clinic, shown).case)
    assert version.issued.top_line == "Almost certainly benign"
    assert version.issued.lesions[0]["adnex_risk"] == shown.lesions[0].adnex.risk
    assert version.issued.lesions[0]["lssvm_risk"] == shown.lesions[0].lssvm.risk
    assert version.issued.settings["level"] == 0.3
    assert "EX-1" not in repr(replace(version.issued, report={}))  # erased on its own
    card = shown.models.risk.card
    assert len(clinic.search.find(model=f"{card.title}, version {card.version}")) == 1


@pytest.mark.parametrize(
    ("change", "field"), [({"patient_id": " "}, "Patient ID"), ({"exam_date": "3/4"}, "Exam date")]
)
def test_an_exam_that_could_not_be_found_again_is_not_saved(clinic, change, field):
    with pytest.raises(Refusal, match=field):
        save_exam(clinic, assessed(answers(IDENTITY, change)))


def test_a_late_ca125_is_assessed_afresh_as_a_new_version(clinic):
    pending = answers(IDENTITY, ca125=None, age=70.0, postmenopausal=True, lesion_mm=90.0)
    (first,) = clinic.cases.versions(save_exam(clinic, assessed(pending)).case)
    for text in ("", "high", "1,250"):
        with pytest.raises(Refusal, match="CA 125: "):
            add_ca125(clinic, first, text, demonstration_models(), Settings())
    add_ca125(clinic, first, "900", demonstration_models(), Settings())
    second, kept = clinic.cases.versions(first.of.case)
    assert kept == first
    assert (first.issued.top_line, second.issued.top_line) == (
        "Almost certainly benign",
        "Intermediate risk",
    )
    assert not set(first.issued.models) >= set(second.issued.models)


def test_a_doubt_names_what_the_record_has(clinic):
    save(clinic, patient_name="First {Example}", age="58")
    new = exam("ex-1", patient_name="Second Example", age="39")
    assert [doubt_text(doubt, new) for doubt in clinic.patients.doubts(new)] == [
        "The ID ex-1 is already in the record as First {Example}.",
        "The ID ex-1 is already in the record as aged 58 on 2026-03-02.",
        "ex-1 already has a saved exam of 2026-03-02.",
    ]


def test_anyone_changes_the_settings_until_there_is_a_record():
    change_settings(STRICTER, None)
    assert load_settings() == STRICTER


def test_then_only_an_administrator_does_and_it_is_audited(clinic):
    with sonographer(clinic) as user:
        for who in (None, user):
            with pytest.raises(Refusal, match="administrator"):
                change_settings(STRICTER, who)
    assert load_settings() == Settings()
    change_settings(STRICTER, clinic)
    assert load_settings() == STRICTER
    assert clinic.audit.trail("settings")[0].detail == "level from 0.4 to 0.3"


def test_anyone_gives_the_first_answer_on_oncology_centre_and_no_more(clinic):
    with pytest.raises(Refusal):
        change_settings(replace(STRICTER, oncology_centre=True), None)
    change_settings(Settings(oncology_centre=True), None)
    with pytest.raises(Refusal):
        change_settings(Settings(oncology_centre=False), None)
    assert load_settings() == Settings(oncology_centre=True)


def test_saving_mends_damaged_settings(clinic):
    settings_file().write_bytes(b"{")
    with pytest.raises(Refusal, match="damaged"):
        load_settings()
    change_settings(STRICTER, clinic)
    assert load_settings() == STRICTER


def test_a_reopened_exam_is_as_issued_until_the_rule_changes(clinic):
    flagged = answers(IDENTITY, ca125=300.0)
    (version,) = clinic.cases.versions(save_exam(clinic, assessed(flagged)).case)
    assert is_as_issued(assessed(flagged), version.issued)
    assert not is_as_issued(assessed(flagged, referral_risk=0.2), version.issued)


def test_a_late_ca125_keeps_the_growth_that_only_all_her_scans_show(clinic):
    for year, size in ((2024, 52.0), (2025, 66.0), (2026, 82.0)):
        today = {"exam_date": date(year, 3, 2), "lesion_mm": size, "ca125_status": "pending"}
        typed = Exam.of([answers(IDENTITY, today, side="left", ca125=None)])
        earlier = her.earlier if (her := clinic.patients.known("EX-1")) else []
        typed = replace(
            typed, lesions=(linked(typed.lesions[0], earlier[-1] if earlier else None),)
        )
        shown = assess_exam(typed, demonstration_models(), Settings(), by_lesion(earlier))
        saved = save_exam(clinic, shown)
    assert clinic.search.count(Waiting.CA125) == 3
    last = clinic.cases.versions(saved.case)[0]
    assert add_ca125(clinic, last, "9", demonstration_models(), Settings()).flags == shown.flags
    assert shown.flags and clinic.search.count(Waiting.CA125) == 2


def test_a_ca125_that_nobody_requested_is_not_awaited(clinic):
    save_exam(clinic, assessed(answers(IDENTITY, ca125=None, ca125_status="not-requested")))
    assert clinic.search.count(Waiting.CA125) == 0


def test_two_models_of_one_name_are_both_kept_with_their_versions():
    shipped = demonstration_models()
    risk, types = (
        replace(model, card=replace(model.card, name="Ours", version=version, simulated=False))
        for model, version in ((shipped.risk, "1111"), (shipped.types, "2222"))
    )
    exam = assessed(answers(IDENTITY)).exam
    shown = assess_exam(exam, replace(shipped, risk=risk, types=types), Settings())
    assert issued_with(shown).models == ["Ours, version 1111", "Ours, version 2222", "ADNEX"]
