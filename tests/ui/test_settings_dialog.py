import pytest

from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.models.decision import Thresholds
from ovarian_desktop.record.settings import load_settings, settings_from
from ovarian_desktop.ui.settings_dialog import SettingsDialog
from tests.made_up import CANCER, answers
from tests.ui.user import click, fill, opened, press, seen


@pytest.fixture
def dialog(window, qtbot):
    fill(window, answers(CANCER))
    press("{Ctrl+,}")
    return opened(qtbot, window, SettingsDialog)


def enter(dialog, **texts):
    for name, keys in texts.items():
        dialog.questions[name].control.setFocus()
        press("{Ctrl+A}" + keys)


def test_settings_persist_and_reach_the_results_at_once(window, dialog):
    before = window.exam.results.lssvm.malignant.text()
    enter(dialog, clinic_name="Unit", prevalence="12,5", level="0,3", demonstration_model="4")
    click(dialog.ok)
    assert (
        load_settings()
        == window.session.settings
        == Settings(
            clinic_name="Unit",
            oncology_centre=False,
            demonstration_model="LS-SVM2 linear",
            # The adjusted prior was shown as 0.6667, and is still exactly two thirds.
            thresholds=Thresholds(prevalence=0.125, level=0.3),
        )
    )
    assert "LS-SVM2 linear" in seen(window.exam.results)
    assert "levels 0.3 (bold)" in seen(window.exam.results)
    assert window.exam.results.lssvm.malignant.text() != before


@pytest.mark.parametrize(
    ("name", "keys", "remark"),
    [
        ("level", "40", "Decision level: 40 is impossible"),
        ("level", "{Del}", "Decision level: it needs a value"),
        ("prevalence", "0.3", "Prevalence: 0.3 is impossible"),
    ],
)
def test_a_bad_value_is_named_and_nothing_is_saved(dialog, name, keys, remark):
    enter(dialog, clinic_name="Unit", **{name: keys})
    click(dialog.ok)
    assert remark in seen(dialog)
    assert load_settings().clinic_name == ""


@pytest.mark.parametrize("end", ["low", "high"])
def test_the_limits_that_the_dialog_states_can_be_saved(dialog, end):
    names = ("idle_minutes", "prevalence", "adjusted_prior", "level", "zone")
    limits = {name: getattr(dialog.questions[name].field, end) for name in names}
    enter(dialog, **{name: f"{limit:g}" for name, limit in limits.items()})
    click(dialog.ok)
    assert load_settings().thresholds.zone == limits["zone"]


def test_a_cost_ratio_takes_the_adjusted_priors_place_until_the_defaults_return(dialog):
    enter(dialog, cost_ratio="9")
    assert not dialog.questions["adjusted_prior"].control.isEnabled()
    click(dialog.defaults)
    click(dialog.ok)
    assert load_settings().thresholds == Thresholds()


def test_with_a_record_the_settings_need_an_administrator(window, clinic):
    press("{Ctrl+,}")
    assert window.findChild(SettingsDialog) is None


def test_the_clinics_guideline_and_threshold_reach_the_top_line(window, dialog):
    enter(dialog, guideline="2", referral_risk="7", fold_demonstration="y")
    click(dialog.ok)
    saved = load_settings()
    assert (saved.guideline, saved.referral_risk, saved.fold_demonstration) == (
        "rmi-250",
        0.07,
        True,
    )
    assert "RMI I is 360, at or above the cut-off of 250" in seen(window.exam.results.top_line)
    assert window.exam.results.scores.lines[0].row.reading == "At or above the 7% cut-off"


def test_settings_of_the_first_format_open_with_the_default_rule():
    first = b'{"format": 1, "clinic_name": "Unit", "oncology_centre": true, "idle_minutes": 5}'
    assert settings_from(first) == Settings(
        clinic_name="Unit", oncology_centre=True, idle_minutes=5
    )
