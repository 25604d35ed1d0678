"""The workstation's settings, asked and parsed as the exam's own fields are."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QDialog, QWidget

from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.exam.declaration import Choice, Field, Kind, Level, yes_no
from ovarian_desktop.exam.exam import parse_texts
from ovarian_desktop.exam.fields import FIELDS
from ovarian_desktop.exam.parsing import as_text
from ovarian_desktop.models.decision import Thresholds
from ovarian_desktop.models.shipped import RISK_MODELS
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.ui.exam.question import Answer
from ovarian_desktop.ui.exam.question_row import QuestionRow
from ovarian_desktop.ui.report.logo import LogoChooser
from ovarian_desktop.ui.widgets.panels import Card, column, row, scrolling
from ovarian_desktop.ui.widgets.text import NoticeLabel, button, label, note

_LETTERHEAD = (
    Field("clinic_name", "Clinic name", Kind.TEXT, Level.CLINIC, "It heads each report.",
          optional=True),
    Field("letterhead", "Address and telephone", Kind.TEXT, Level.CLINIC,
          "The lines under the clinic's name.", high=300, optional=True),
)  # fmt: skip
_CLINIC = (
    replace(FIELDS["oncology_centre"], optional=True),
    Field("idle_minutes", "Lock when idle", Kind.COUNT, Level.CLINIC,
          "While someone is signed in, the window locks after this long without use.",
          unit="min", low=1, high=240),
)  # fmt: skip
_ADVICE = (
    Field("guideline", "The risk comes from", Kind.CHOICE, Level.CLINIC,
          "O-RADS's management and the flags hold whichever gives the risk.",
          choices=(Choice("iota", "IOTA two-step", "I", "Benign descriptors, then ADNEX."),
                   Choice("orads", "O-RADS", "O", "The category alone."),
                   Choice("rmi-200", "RMI I, 200", "1", "RMI I, which refers from 200 (RCOG)."),
                   Choice("rmi-250", "RMI I, 250", "2", "RMI I, which refers from 250 (NICE)."))),
    Field("referral_risk", "Refer from a risk of", Kind.NUMBER, Level.CLINIC,
          "From this risk, by ADNEX or the clinic's own model, the plan is oncology.",
          unit="%", low=1, high=50),
)  # fmt: skip
_FOLD = yes_no("fold_demonstration", "Fold it away", Level.CLINIC, "Its panel starts folded.")
_PERCENTAGES = ("prevalence", "referral_risk")
_MODEL = Field(
    "demonstration_model", "Demonstration model", Kind.CHOICE, Level.CLINIC,
    "Shown while the clinic has no model of its own in use.",
    choices=tuple(Choice(name, name, str(key)) for key, name in enumerate(RISK_MODELS, start=1)),
)  # fmt: skip
_THRESHOLDS = (
    Field("prevalence", "Prevalence", Kind.NUMBER, Level.CLINIC,
          "the share of this clinic's masses that are malignant. It changes every LS-SVM risk. "
          "Left empty, it is that of the model's training cases.",
          unit="%", low=1, high=99, optional=True),
    Field("adjusted_prior", "Adjusted prior", Kind.NUMBER, Level.CLINIC,
          "weighs a missed cancer against a false alarm. It changes the decision, not the risk.",
          low=0.001, high=0.999),
    Field("cost_ratio", "Cost ratio", Kind.NUMBER, Level.CLINIC,
          "how many false alarms one missed cancer is worth. If given, it sets the adjusted prior.",
          low=0.01, high=1000, optional=True),
    Field("level", "Decision level", Kind.NUMBER, Level.CLINIC,
          "the decision is malignant from this score, under the adjusted prior, upwards.",
          low=0.001, high=0.999),
    Field("zone", "Uncertain zone", Kind.NUMBER, Level.CLINIC,
          "scores within this distance of 0.5 are flagged for further examination.",
          low=0, high=0.49),
)  # fmt: skip
_ROWS = (_LETTERHEAD, _CLINIC, _ADVICE, (_MODEL, _FOLD), _THRESHOLDS)
_FIELDS = {field.name: field for fields in _ROWS for field in fields}


def _texts_of(settings: Settings) -> dict[str, str]:
    values = settings.by_name()
    values |= {name: 100 * values[name] for name in _PERCENTAGES if values[name]}
    shown = {name: values[name] for name in _FIELDS if values[name] is not None}
    return {
        name: as_text(round(value, 4) if isinstance(value, float) else value)
        for name, value in shown.items()
    }


class SettingsDialog(QDialog):
    def __init__(
        self, settings: Settings, save: Callable[[Settings], None], parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Settings")
        self._before, self._save = settings, save
        self._texts = _texts_of(settings)
        self._rows = list(map(QuestionRow, _ROWS))
        self.logo = LogoChooser(settings.logo)
        self.questions = {each.field.name: each for line in self._rows for each in line.questions}
        self.questions["clinic_name"].setMinimumWidth(300)
        for name, question in self.questions.items():
            question.control.edited.connect(partial(self._edit, name))
        meanings = note("\n".join(f"{field.label}: {field.definition}" for field in _THRESHOLDS))
        self.notice = NoticeLabel()
        self.ok = button("Save", self._accept, "primary")
        self.ok.setDefault(True)
        self.defaults = button("Default thresholds", self._restore_thresholds, "quiet")
        clinic = Card(label("This clinic", "heading"), self._rows[0], self.logo, self._rows[1])
        model = Card(label("The LS-SVM and its decision", "heading"), *self._rows[3:], meanings)
        said = note(_ADVICE[0].definition)
        advice = Card(label("The advice", "heading"), self._rows[2], said)
        cards = QWidget()
        cards.setLayout(column(clinic, advice, model, None))
        buttons = row(self.defaults, None, self.ok, button("Cancel", self.reject))
        self.setLayout(column(scrolling(cards, "Settings"), self.notice, buttons, margin=10))
        self.resize(780, 620)
        self._show({})

    def _edit(self, name: str, text: str) -> None:
        self._texts[name] = text
        self._show({})

    def _restore_thresholds(self) -> None:
        defaults = _texts_of(Settings())
        self._before = replace(self._before, thresholds=Thresholds())
        self._texts |= {field.name: defaults.get(field.name, "") for field in _THRESHOLDS}
        self._show({})

    def _show(self, problems: Mapping[str, str]) -> None:
        replaced = "The cost ratio sets it" if self._texts.get("cost_ratio") else ""
        for name, question in self.questions.items():
            reason = replaced if name == "adjusted_prior" else ""
            text = self._texts.get(name, "")
            question.show_answer(Answer(text, None, reason, problems.get(name, "")))
        for line in self._rows:
            line.show_remarks()

    def _accept(self) -> None:
        # What was not touched keeps its exact value: the adjusted prior of 2/3 is shown rounded.
        shown = _texts_of(self._before)
        edited = {
            name: text
            for name, text in self._texts.items()
            if text != shown.get(name, "") and self.questions[name].asked
        }
        values, unreadable = parse_texts(edited, _FIELDS)
        empty = (name for name in edited if name not in values and not _FIELDS[name].optional)
        problems = dict.fromkeys(empty, "it needs a value") | dict(unreadable)
        self._show(problems)
        if problems:
            return
        try:
            self._save(self._changed({name: values.get(name) for name in edited}))
        except Refusal as refusal:
            self.notice.say(str(refusal), "danger")
        else:
            self.accept()

    def _changed(self, changes: dict[str, Any]) -> Settings:
        changes |= {name: changes[name] / 100 for name in _PERCENTAGES if changes.get(name)}
        changes |= {f.name: changes[f.name] or "" for f in _LETTERHEAD if f.name in changes}
        limits = {each.name: changes.pop(each.name) for each in _THRESHOLDS if each.name in changes}
        thresholds = replace(self._before.thresholds, **limits)
        return replace(self._before, thresholds=thresholds, logo=self.logo.logo, **changes)
