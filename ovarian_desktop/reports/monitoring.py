"""The monitoring report: missed cancers, discrimination and calibration, in all and over time."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from datetime import date
from math import isnan
from pathlib import Path

import numpy as np

from ovarian_desktop.assessment.plan import PlanAction
from ovarian_desktop.evaluation.cases import Flags, Floats
from ovarian_desktop.evaluation.intervals import Estimate, proportion
from ovarian_desktop.evaluation.predictions import Predictions
from ovarian_desktop.progress import Progress, silent
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.reports.charts import TrendChart
from ovarian_desktop.reports.document import (
    Block,
    Document,
    Figure,
    Notice,
    Paragraph,
    Section,
    Table,
)
from ovarian_desktop.reports.exam.advice_wording import ACTION_WORDS, stored_headline
from ovarian_desktop.reports.publishing import write_report
from ovarian_desktop.reports.results import FEWEST, SCORE_HEADINGS, ResultsReport, too_few
from ovarian_desktop.reports.wording import NONE, decimal_interval, percent_interval
from ovarian_desktop.research.monitoring import FOLLOWED, Monitoring, monitor
from ovarian_desktop.research.predictions import TOP_LINE
from ovarian_desktop.saving import outside_the_record
from ovarian_desktop.scores.bands import percent
from ovarian_desktop.scores.registry import SCORES

_MOST_LISTED = 50


def monitoring_report(
    clinic: Clinic, *, with_imported: bool = True, progress: Progress = silent
) -> Document | None:
    """None while no lesion has an outcome."""
    if not (monitoring := monitor(clinic, with_imported=with_imported, progress=progress)):
        return None
    table, first, names = monitoring.operated, monitoring.first_scans, {}
    for id, model in monitoring.models.items():
        kind = " (demonstration model, simulated patients)" if model["simulated"] else ""
        names[id] = f"{model['model']}{kind}, version {model['version']}"
    report = ResultsReport(table, names)
    parts = (
        _overall(report, monitoring.computed_later),
        _beside_examiners(report),
        _missed(table),
        _from_first_scan(report.on(first)) if first else (),
        _calibration(report),
        _over_time(report),
    )
    sections: list[Section] = []
    for done, part in enumerate(parts):
        progress(0.5 + done / len(parts) / 2, "Working out the figures")
        sections += part
    outcomes = (first or table).attributes["outcome"]
    followed = f"Followed: {count:,}. " if (count := np.isin(outcomes, FOLLOWED).sum()) else ""
    return Document(
        "Monitoring",
        f"Operated lesions: {len(table):,}. Malignant: {table.outcomes.sum():,}. {followed}"
        f"Patients: {len(set((first or table).attributes['patient'])):,}. Made on {date.today()}.",
        [Notice(text) for text in _cautions(monitoring)],
        sections,
        stamp="Simulated patients" if monitoring.simulated else "",
    )


def export_report(clinic: Clinic, report: Document, path: Path) -> None:
    place = str(outside_the_record(path).absolute())
    clinic.audit.add("monitoring report exported", place, only_to="export the monitoring report")
    write_report(report, path)


def _cautions(monitoring: Monitoring) -> Iterator[str]:
    table = monitoring.first_scans or monitoring.operated
    if monitoring.simulated:
        yield "These are simulated patients. The figures say nothing about any real clinic."
    if monitoring.simulated_left_out:
        yield f"Simulated lesions are left out: {monitoring.simulated_left_out:,}."
    if imported := table.attributes["imported"].sum():
        yield (
            f"Imported lesions: {imported:,} of {len(table):,}. Their results were worked out "
            "at the import, and were not issued at the exam."
        )
    yield from too_few(monitoring.operated)


def _overall(report: ResultsReport, computed_later: Mapping[str, int]) -> Iterator[Section]:
    if not report.table:
        return
    table = report.score_table(
        "Results are those last saved before the histology was entered. Borderline tumours count "
        "as malignant. In brackets: 95% intervals, which take each lesion as "
        f"independent. An AUC needs {FEWEST} lesions of each kind, and is lower for a score with "
        "few categories. Only operated lesions count here, each by its last scan. An exam from "
        "before there were plans is positive from intermediate risk."
    )
    later = (
        Paragraph(
            f"{SCORES[id].name} was added to the program after {count:,} of the lesions were "
            "saved, and for those is worked out from the saved findings."
        )
        for id, count in computed_later.items()
    )
    yield Section("Results against histology", [table, *later])


def _beside_examiners(report: ResultsReport) -> Iterator[Section]:
    title = "Beside the examiners' own impressions"
    if not report.table:
        return
    if "examiner" not in report.table:
        advice = "No impression has been recorded. Answer “Your impression” during the exam."
        yield Section(title, [Paragraph(advice)])
        return
    rows = []
    for id in report.table.ids:
        if id != "examiner" and (both := report.table.complete(id, "examiner")):
            ours, theirs = map(report.on(both).score_cells, (id, "examiner"))
            rows.append((report.name(id), *ours[:2], theirs[1], ours[3], theirs[3]))
    header = ["Score", "Lesions", "Cancers it missed", "Cancers the examiner missed"]
    header += ["Its specificity (%)", "The examiner's (%)"]
    note = "The examiner could see the scores, so the two are not independent."
    yield Section(title, [Table("examiners", "On the same lesions", header, rows, note)])


def _missed(table: Predictions) -> Iterator[Section]:
    if TOP_LINE in table:
        not_referred = table[TOP_LINE].scored & ~table[TOP_LINE].positive()
        for listing in _cancers(table, not_referred, "missed-cancers", "To review"):
            yield Section("Cancers that the top line did not refer to a specialist", [listing])


def _cancers(table: Predictions, among: Flags, name: str, title: str) -> Iterator[Table]:
    cancers, known = np.flatnonzero(table.outcomes & among), table.attributes
    adnex = table["adnex"].values if "adnex" in table else np.full(len(table), np.nan)
    rows = [
        (
            *(str(known[each][at] or NONE) for each in ("case", "day", "side", "outcome")),
            stored_headline(known["advice"][at]),
            NONE if isnan(adnex[at]) else percent(adnex[at]),
        )
        for at in cancers[::-1][:_MOST_LISTED]
    ]
    if cancers.size > len(rows):
        title = f"{title}: the latest {len(rows)} of {cancers.size:,}"
    if rows:
        header = ("Case", "Exam date", "Side", "Histology", "Top line as issued", "ADNEX")
        note = "To open one, search the Cases tab for # and its number."
        yield Table(name, title, header, rows, note, labels=5)


def _from_first_scan(report: ResultsReport) -> Iterator[Section]:
    table = report.table
    blocks: list[Block] = [
        Paragraph(
            "Here the followed lesions count too, as benign, and each lesion counts by its first "
            "scan. So a cancer is seen that was at first only followed. Lesions without an outcome "
            "are not counted."
        )
    ]
    if TOP_LINE in table:
        actions = np.floor(table[TOP_LINE].values)
        reassured = actions <= PlanAction.RESCAN
        blocks.append(_outcomes_by_plan(table, actions))
        blocks += _cancers(table, reassured, "reassured-cancers", "Cancers that were reassured")
    scores = report.score_table("In brackets: 95% intervals.")
    blocks.append(replace(scores, name="first-scans", title="Each score at the first scan"))
    yield Section("With the followed lesions, from the first scan", blocks)


def _outcomes_by_plan(table: Predictions, actions: Floats) -> Table:
    rows = []
    for action in PlanAction:
        if part := table.take(actions == action):
            cancers = int(part.outcomes.sum())
            others = ((part.attributes["outcome"] == each).sum() for each in (*FOLLOWED, "benign"))
            counts = (f"{count:,}" for count in (len(part), *others, cancers))
            rows.append(
                (
                    ACTION_WORDS[action.code],
                    *counts,
                    percent_interval(proportion(cancers, len(part))),
                )
            )
    return Table(
        "plans",
        "Outcomes by the plan that was issued",
        ("Plan", "Lesions", "Resolved", "Stable", "Operated, benign", "Malignant", "Malignant (%)"),
        rows,
        "The plan is the top line's, not the examiner's own. An exam from before there were plans "
        "counts by its band: almost certainly benign as no follow-up, low risk as gynaecologist, "
        "and the others as oncology.",
    )


def _calibration(report: ResultsReport) -> Iterator[Section]:
    table = report.table
    if risks := [id for id in table.risks if table.complete(id).rarer >= FEWEST]:
        report = report.on(table.only(risks))
        figures = replace(report.calibration_table(), title="Risks as issued")
        yield Section("Calibration", [figures, report.calibration_figure()])


def _sensitivity(table: Predictions, id: str) -> Estimate | None:
    return table.confusion(id).sensitivity


def _intercept(table: Predictions, id: str) -> Estimate | None:
    return table.slope_and_intercept(id, FEWEST)[1]


def _over_time(report: ResultsReport) -> Iterator[Section]:
    periods = report.table.by("period")
    if len(periods) < 2:
        return
    # A figure stays legible with a few lines: the table has all the scores.
    latest_model = report.table.only(report.names).ids[:1]

    def trend(
        name: str, title: str, first: str, measure: Callable[[Predictions, str], Estimate | None]
    ) -> Iterator[Figure]:
        drawn = report.table.only((first, "examiner", *latest_model)).ids
        series = {report.name(id): [measure(part, id) for part in periods.values()] for id in drawn}
        if series := {label: line for label, line in series.items() if any(line)}:
            yield Figure(name, f"{title} by period", TrendChart(list(periods), series, title))

    table = Table(
        "over-time",
        "By the exam's date",
        ("Score", "Period", *SCORE_HEADINGS, "Calibration intercept"),
        [
            (
                report.name(id),
                period,
                *report.on(part).score_cells(id),
                decimal_interval(_intercept(part, id), 2),
            )
            for id in report.table.ids
            for period, part in periods.items()
            if part[id].scored.any()
        ],
        labels=2,
    )
    blocks: list[Figure | Paragraph] = [
        *trend("sensitivity-over-time", "Sensitivity", TOP_LINE, _sensitivity),
        *trend("auc-over-time", "AUC", "adnex", lambda part, id: part.auc(id, FEWEST)),
        Paragraph("A calibration intercept above 0 means that the risks were too low."),
        *trend("calibration-over-time", "Calibration intercept", "adnex", _intercept),
    ]
    yield Section("Over time", [*blocks, table])
