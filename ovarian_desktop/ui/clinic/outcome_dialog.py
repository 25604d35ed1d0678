"""What became of a lesion: its histology, or that it resolved or stayed stable."""

from typing import Any

from ovarian_desktop.exam.fields import FIELDS
from ovarian_desktop.exam.parsing import Unreadable, parse_date
from ovarian_desktop.progress import Progress
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.values import (
    HISTOLOGIES,
    NOT_OPERATED,
    OUTCOMES,
    STAGES,
    Histology,
    Version,
)
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.ui.account.login import Login
from ovarian_desktop.ui.clinic.wording import entry_name
from ovarian_desktop.ui.exam.boxes import DateBox
from ovarian_desktop.ui.widgets.forms import FormDialog
from ovarian_desktop.ui.widgets.inputs import choice, line
from ovarian_desktop.ui.wording import patient

_ADVICE = (
    "The date is that of the operation, or of the scan that showed it resolved or stable. "
    "The outcome holds for every scan of this lesion."
)


def enter_outcome(login: Login, clinic: Clinic, version: Version, position: int) -> None:
    known = clinic.outcomes.of_case(version.of.case).get(position, Histology(""))
    outcome = choice({"": "Not known yet", **OUTCOMES}, known.outcome)
    diagnosis = line(known.diagnosis, "optional; the pathologist's words")
    day = DateBox(FIELDS["exam_date"])
    day.show_answer(str(known.date or ""), "plain")
    stage = choice({"": "Not given", **{each: each for each in STAGES}}, known.stage)

    def ask_what_applies() -> None:
        code = outcome.currentData()
        diagnosis.setEnabled(code in HISTOLOGIES)
        day.setEnabled(code not in ("", NOT_OPERATED))
        stage.setEnabled(code in HISTOLOGIES and code != "benign")

    def enter(answers: list[Any], progress: Progress) -> None:
        code, words, typed, figo = answers
        try:
            on = parse_date(typed.strip(), day.day_first) if typed.strip() else None
        except Unreadable as problem:
            raise Refusal(f"Date: {problem}.") from None
        entry = Histology(code, words.strip(), on, figo) if code else None
        clinic.outcomes.enter(version.of, {position: entry})

    outcome.currentIndexChanged.connect(ask_what_applies)
    ask_what_applies()
    FormDialog(
        login.window,
        f"Outcome: {entry_name(version.exam, position)}",
        f"{patient(version.exam)}\n\n{_ADVICE}",
        {"Outcome": outcome, "Diagnosis": diagnosis, "Date": day, "FIGO stage": stage},
        "Save",
        enter,
        lambda _: login.cases_changed.emit(),
    )
    outcome.setFocus()
