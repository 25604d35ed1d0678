"""The day's appointments. Choosing one fills in who she is, and links her study."""

from __future__ import annotations

from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog

from ovarian_desktop.exam.attachments import (
    ImagingStudy,
    own_texts,
    study_of,
    typed_patient,
    with_study,
)
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exam.names import searchable
from ovarian_desktop.exchange.dicom.servers import Servers
from ovarian_desktop.progress import Progress
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports import study_list
from ovarian_desktop.ui.clinic.open_exam import OpenExam
from ovarian_desktop.ui.clinic.saving import Saving
from ovarian_desktop.ui.exam.screen import ExamScreen
from ovarian_desktop.ui.widgets.inputs import choice, line
from ovarian_desktop.ui.widgets.messages import choose
from ovarian_desktop.ui.widgets.panels import ProgressRow, column, row
from ovarian_desktop.ui.widgets.table import TableView
from ovarian_desktop.ui.widgets.text import NoticeLabel, button, label
from ovarian_desktop.ui.widgets.worker import Worker

if TYPE_CHECKING:
    from ovarian_desktop.exchange.dicom.queries import StudyList


class WorklistDialog(QDialog):
    def __init__(self, servers: Servers, saving: Saving, screen: ExamScreen) -> None:
        sources = {"Appointments": servers.worklist, "Scans in the PACS": servers.pacs}
        if not any(sources.values()):
            raise Refusal(
                "There is no worklist yet. An administrator enters it in the Clinic menu."
            )
        super().__init__(screen.window())
        self.setWindowTitle("Worklist")
        self._servers, self._saving, self._screen = servers, saving, screen
        self._day = date.today()
        self._all: list[ImagingStudy] = []
        self._shown: list[ImagingStudy] = []
        self.worker = Worker(self)
        self.source = choice(
            {of_pacs: text for of_pacs, text in enumerate(sources) if sources[text]}
        )
        self.source.setAccessibleName("What is listed")
        self.search = line(hint="Name, ID or accession. ↓ and Enter choose")
        self.search.setAccessibleName("Search the list")
        self.heading, self.extent = label(role="title"), label(role="muted")
        self.earlier = button("‹ &Earlier", partial(self._turn, -1), "quiet")
        self.later = button("&Later ›", partial(self._turn, 1), "quiet")
        self.notice = NoticeLabel()
        self.table = TableView("Worklist", study_list.HEADER, widest=260)
        self.go = button("Choose her", self._choose, "primary")
        again, close = button("&Refresh", self._ask), button("Close", self.reject)
        self.setLayout(
            column(
                row(self.heading, self.earlier, self.later, None, self.source),
                self.search,
                self.notice,
                self.table,
                ProgressRow(self.worker),
                row(self.extent, None, again, close, self.go),
                margin=12,
            )
        )
        self.setTabOrder(self.search, self.table)
        self.search.setFocus()
        self.resize(980, 540)
        self.search.textChanged.connect(self._filter)
        self.source.activated.connect(self._ask)
        self.table.doubleClicked.connect(self._choose)
        self.table.selected_changed.connect(
            lambda: self.go.setEnabled(self.table.selected is not None)
        )
        self.finished.connect(self.worker.abandon)
        self._ask()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose()
        elif event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Up) and self.search.hasFocus():
            step, at = 1 if event.key() == Qt.Key.Key_Down else -1, self.table.selected
            self.table.selectRow(0 if at is None else at + step)
        else:
            super().keyPressEvent(event)

    def _turn(self, days: int) -> None:
        self._day += timedelta(days)
        self._ask()

    def _ask(self) -> None:
        day, servers, of_pacs = self._day, self._servers, self.source.currentData()

        def work(progress: Progress) -> StudyList:
            from ovarian_desktop.exchange.dicom.queries import appointments, studies

            server = servers.pacs if of_pacs else servers.worklist
            assert server
            if of_pacs:
                return studies(server, day, progress)
            return appointments(server, day, servers.station, progress)

        self.heading.setText(f"Today, {day}" if day == date.today() else f"{day:%A}, {day}")
        self.later.setEnabled(day < date.today())
        self._all = []
        self._filter()
        self.notice.say("")
        self.extent.clear()
        self.worker.start(work, self._show, lambda cause: self.notice.say(str(cause), "danger"))

    def _show(self, found: StudyList) -> None:
        self._all = found.studies
        self._filter()
        count = len(found.studies)
        self.extent.setText(f"Only the first {count}" if found.broke_off else f"{count} in all")
        guessed = study_list.GUESSED if found.guessed_letters else ""
        not_whole = study_list.not_whole(found.broke_off)
        self.notice.say(not_whole or guessed, "danger" if not_whole else "caution")

    def _filter(self) -> None:
        words = searchable(self.search.text()).split()

        def fits(study: ImagingStudy) -> bool:
            text = searchable(f"{study.patient_id} {study.patient_name} {study.accession}")
            return all(word in text for word in words)

        self._shown = list(filter(fits, self._all))
        self.table.show_rows(list(map(study_list.cells, self._shown)))
        if words and len(self._shown) == 1:  # Never the first of several.
            self.table.selectRow(0)

    def _choose(self) -> None:
        if (at := self.table.selected) is None:
            return
        study = self._shown[at]
        if not study.patient_id:
            self.notice.say("This entry has no patient ID, so it cannot be chosen.", "danger")
            return
        self.accept()
        self._saving.open_exam.wanted.emit()
        _begin(replace(study, date=study.date or str(self._day)), self._saving, self._screen)


def _begin(study: ImagingStudy, saving: Saving, screen: ExamScreen) -> None:
    session = saving.open_exam.session
    if (goes_on := _is_hers(saving.open_exam, study, screen)) is None:
        return
    if not goes_on:
        if not saving.may_discard():
            return
        session.load(Exam())
    typed = own_texts(session.exam)
    given = {"examiner": screen.form.examiner, "exam_date": study.date} | study.answers
    own = {name: typed[name] for name in ("examiner", "indication") if typed.get(name)}
    patient = {**typed, **{name: text for name, text in given.items() if text}, **own}
    session.edit(with_study(replace(session.exam, patient=patient), study))
    screen.form.focus("postmenopausal" if study.birth_date else "age")
    pregnant = " The request says that she is pregnant." if study.pregnant else ""
    screen.announce(
        f"✓ Linked to the study of {study_list.whose(study)}.{pregnant}",
        "caution" if pregnant else "good",
    )


def _is_hers(here: OpenExam, study: ImagingStudy, screen: ExamScreen) -> bool | None:
    """Whether the open exam goes on. None for Cancel."""
    typed, linked = typed_patient(here.session.exam), study_of(here.session.exam)
    is_void = here.session.is_example or (here.version and here.version.withdrawn)
    if is_void or typed.birth_date not in ("", study.birth_date):
        return False
    whose = study_list.whose(study)
    if not typed.patient_id and here.unsaved:
        question = f"The open exam has answers, but no ID. Are they of {whose}?"
        yes = "They are hers"
    elif (typed.patient_id, typed.date) != (study.patient_id, study.date):
        return False
    elif linked and linked.uid != study.uid:
        question = (
            f"The open exam is linked to another study: {study_list.whose(linked)}.\n\n"
            f"Move it to that of {whose}? The first study's images then leave it."
        )
        yes = "Move it"
    else:
        return True
    return choose(screen, question, {True: yes, False: "Start a new exam"})
