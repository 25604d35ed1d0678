"""What the record knows of the patient on the form: her name, date of birth and earlier lesions."""

from __future__ import annotations

from contextlib import suppress
from datetime import date
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from ovarian_desktop.refusal import Refusal
from ovarian_desktop.ui.account.login import Login
from ovarian_desktop.ui.clinic.open_exam import OpenExam

if TYPE_CHECKING:
    from ovarian_desktop.record.values import Patient


class PatientRecall(QObject):
    """Reads on the window's thread. It is one indexed look-up, which no writer holds up, and an
    answer that came later could land on a name that is being typed."""

    def __init__(self, login: Login, open_exam: OpenExam) -> None:
        super().__init__(login)
        self._login, self._open_exam, self._session = login, open_exam, open_exam.session
        self._id = ""
        self._day: date | None = None
        self._filled: dict[str, str] = {}
        self._session.edited.connect(self._edited)
        self._session.replaced.connect(self._begin)
        for signal in (open_exam.opened, login.changed, login.cases_changed):
            signal.connect(self._offer_lesions)

    def _begin(self) -> None:
        self._id, self._day, self._filled = self._session.exam.patient_id, None, {}
        self._day = self._exam_date()

    def _edited(self) -> None:
        other_id, day = self._session.exam.patient_id != self._id, self._exam_date()
        if other_id or day != self._day:
            self._id, self._day = self._session.exam.patient_id, day
            patient = self._offer_lesions()
            if other_id:
                self._fill_in(patient)

    def _exam_date(self) -> date | None:
        """A date that is half typed must not undo "the same lesion"."""
        lesions = [each.values for each in self._session.findings]
        day: date | None = lesions[0].get("exam_date")
        tied = [texts.get("earlier_date", "") for texts in self._session.exam.lesions]
        return day if day and all(earlier < day.isoformat() for earlier in tied) else self._day

    def _offer_lesions(self) -> Patient | None:
        clinic, case, patient = self._login.clinic, self._open_exam.case, None
        if clinic and self._id and not self._session.is_example:
            with suppress(Refusal):  # a fault shows in the draft or the save
                without = case.case if case else None
                patient = clinic.patients.known(self._id, before=self._day, without=without)
        self._session.show_earlier(patient.earlier if patient else [])
        return patient

    def _fill_in(self, patient: Patient | None) -> None:
        """What the last ID brought leaves with it. What the user typed is never replaced."""
        typed = self._session.exam.patient
        withdrawn = {name: "" for name, text in self._filled.items() if typed.get(name) == text}
        known = {"patient_name": patient.name, "birth_date": patient.birth_date} if patient else {}
        self._filled = {
            name: str(value)
            for name, value in known.items()
            if value and (name in withdrawn or typed.get(name, "") in ("", str(value)))
        }
        self._session.fill_in(withdrawn | self._filled)
