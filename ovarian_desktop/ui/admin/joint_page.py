"""A joint model with other hospitals: whose file is awaited, and what to send next."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QFormLayout, QWidget

from ovarian_desktop.models.file import save_model
from ovarian_desktop.models.risk import RiskModel
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.folders import outside_the_program
from ovarian_desktop.record.values import Event
from ovarian_desktop.reports.document import Document
from ovarian_desktop.reports.joint import contents
from ovarian_desktop.reports.joint.report import joint_report
from ovarian_desktop.reports.publishing import write_report
from ovarian_desktop.research.joint.checking import PreparedCheck, check
from ovarian_desktop.research.joint.consortium import Consortium
from ovarian_desktop.research.joint.files import (
    LONGEST_NAME,
    SiteCheck,
    SiteFile,
    SiteSummary,
    read_site_files,
)
from ovarian_desktop.research.joint.fitting import fit_jointly
from ovarian_desktop.research.joint.rounds import JointStage, Rounds
from ovarian_desktop.research.joint.summarising import OF_ADNEX, PreparedSummary, summarise
from ovarian_desktop.research.training.cases import Cases
from ovarian_desktop.ui.admin.models_page import where_to_export
from ovarian_desktop.ui.admin.validate_page import Run
from ovarian_desktop.ui.widgets.document_view import DocumentView
from ovarian_desktop.ui.widgets.inputs import choice, line, where_to_save
from ovarian_desktop.ui.widgets.messages import ask
from ovarian_desktop.ui.widgets.panels import Card, column, row
from ovarian_desktop.ui.widgets.text import NoticeLabel, button, label
from ovarian_desktop.ui.widgets.worker import Worker

_KINDS = "Summaries and checks (*.json)"
_ADD = "Add the files received…"
_ACTIONS: dict[JointStage, str] = {
    "summarise": "Make my summary",
    "await-summaries": _ADD,
    "check": "Score my cases",
    "await-checks": _ADD,
    "fit": "Test it on my cases",
}
_MODELS = {
    "hybrid": "Starting from ADNEX (recommended)",
    "adnex-inputs": "Starting from ADNEX, with its own inputs only",
    "plain": "From our cases alone",
}

_Shown = tuple[Rounds, Document | None, RiskModel | None]


class JointPage(QWidget):
    def __init__(
        self,
        cases: Cases,
        clinic: Callable[[], Clinic | None],
        run: Run,
        adopt: Callable[[RiskModel], None],
    ) -> None:
        super().__init__()
        self._cases, self._clinic, self._run, self._adopt = cases, clinic, run, adopt
        self._rounds = Rounds()
        self._model: RiskModel | None = None
        self._unsent: PreparedSummary | PreparedCheck | None = None
        self.status, self.view = NoticeLabel(), DocumentView("The joint model")
        self.site = line(hint="As the other sites will see it")
        self.site.setMaxLength(LONGEST_NAME)
        self.partners = line(hint="Their names, separated by commas")
        self.kind = choice(_MODELS)
        form = QFormLayout(verticalSpacing=8)
        questions = {"This site": self.site, "The other sites": self.partners, "Model": self.kind}
        for text, control in questions.items():
            control.setAccessibleName(text)
            form.addRow(label(text), control)
        self._questions = Card(form, label("Every site must choose the same model.", "muted"))
        self.again = button("Start again", self._start_again, "quiet")
        self.add = button(_ADD, self._add)
        self.copy = button("Save my file again…", self._save_again)
        self.report = button("Export the report…", self._export_report)
        self.export = button("Export the model…", self._export_model)
        self.go = button(_ACTIONS["summarise"], self._onward, "primary")
        foot = row(self.again, None, self.add, self.copy, self.report, self.export, self.go)
        self.setLayout(layout := column(self.status, self._questions, self.view, foot))
        layout.setStretchFactor(self.view, 1)
        for signal in (self.site.textEdited, self.kind.activated):
            signal.connect(lambda: self._show((self._rounds, None, None)))
        self._show((self._rounds, None, None))
        Worker(self).start(
            lambda _: _shown(), self._show, lambda refusal: self.status.say(str(refusal), "danger")
        )

    def _show(self, shown: _Shown) -> None:
        (self._rounds, document, self._model), self._unsent = shown, None
        stage = self._rounds.stage
        self.status.say(contents.next_step(self._rounds))
        self.view.show_document(document)
        self.go.setText(_ACTIONS[stage])
        self._questions.setVisible(stage == "summarise")
        self.add.setVisible(stage in ("summarise", "check"))
        self.copy.setVisible(stage != "summarise")
        for each in (self.report, self.export):
            each.setVisible(stage == "fit")

    def _change(self, change: Callable[[], Rounds]) -> None:
        def work(_: object) -> _Shown:
            change().save()
            return _shown()

        self._run(work, self._show)

    def _onward(self) -> None:
        cases, rounds = self._cases, self._rounds
        site, kind = self.site.text(), self.kind.currentData()
        inputs = OF_ADNEX if kind == "adnex-inputs" else ()
        if self._unsent:
            self._issue(self._unsent)
        elif self._model:
            self._adopt(self._model)
        elif rounds.stage == "summarise":
            self._run(lambda _: summarise(cases, site, inputs, kind != "plain"), self._preview)
        elif rounds.stage == "check":
            self._run(lambda _: check(cases, Consortium.of(rounds.summaries)), self._preview)
        else:
            self._add()

    def _preview(self, unsent: PreparedSummary | PreparedCheck) -> None:
        self._unsent = unsent
        if isinstance(unsent, PreparedSummary):
            document = contents.summary_contents(unsent.summary, contents.left_out(unsent))
        else:
            document = contents.check_contents(unsent.check, unsent.others.card.simulated)
        self.view.show_document(document)
        self.status.say("Read what the file holds. Then save it, and send it to every other site.")
        self.go.setText("Save it to send…")

    def _issue(self, unsent: PreparedSummary | PreparedCheck) -> None:
        if isinstance(unsent, PreparedSummary):
            self._send(unsent.summary, unsent.issue, [unsent.summary], [])
        else:
            self._send(unsent.check, unsent.issue, [], [unsent.check])

    def _named_rounds(self) -> Rounds:
        if self._rounds.own:
            return self._rounds
        names = filter(None, map(str.strip, re.split("[,;]", self.partners.text())))
        return replace(self._rounds, partners=list(dict.fromkeys(names)))

    def _save_again(self) -> None:
        if file := self._rounds.own_check or self._rounds.own:
            self._send(file, file.save, [], [])

    def _send(
        self,
        file: SiteFile,
        write: Callable[[Path], None],
        summaries: list[SiteSummary],
        checks: list[SiteCheck],
    ) -> None:
        clinic, name = self._clinic(), re.sub(r"\W+", "-", f"{file.kind} {file.site}")
        rounds = self._named_rounds()
        if path := where_to_save(self, f"Save the {file.kind}", f"{name}.json", _KINDS):

            def change() -> Rounds:
                after = rounds.adding(summaries, checks)
                if clinic:
                    action, detail = f"joint {file.kind} exported", f"{file.site}, to {path}"
                    clinic.audit.add(action, detail, Event.COPY, only_to="export results")
                write(path)
                return after

            self._change(change)

    def _add(self) -> None:
        rounds = self._named_rounds()
        if paths := QFileDialog.getOpenFileNames(self, "Add the files received", "", _KINDS)[0]:
            self._change(lambda: rounds.adding(*read_site_files(map(Path, paths))))

    def _start_again(self) -> None:
        if ask(self, "Drop the files gathered here, and start a new joint model?", "Start again"):
            self._change(Rounds)

    def _export_report(self) -> None:
        document = self.view.document
        path = where_to_save(self, "Export the report", "joint-report.html", "Web page (*.html)")
        if document and path:
            self._write(path, lambda: write_report(document, path))

    def _export_model(self) -> None:
        if (model := self._model) and (path := where_to_export(self)):
            self._write(path, lambda: save_model(model, outside_the_program(path)))

    def _write(self, path: Path, write: Callable[[], None]) -> None:
        self._run(lambda _: write(), lambda _: self.status.say(f"Wrote {path}.", "good"))


def _shown() -> _Shown:
    """The latest that the gathered files give: the site's summary, its check, or the model."""
    rounds = Rounds.load()
    if rounds.stage == "fit":
        fit = fit_jointly(Consortium.of(rounds.summaries), rounds.checks)
        return rounds, joint_report(fit), fit.model
    if rounds.own_check:
        simulated = Consortium.of(rounds.summaries).simulated
        return rounds, contents.check_contents(rounds.own_check, simulated), None
    return rounds, contents.summary_contents(rounds.own, []) if rounds.own else None, None
