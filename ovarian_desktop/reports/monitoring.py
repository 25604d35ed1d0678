"""The monitoring report: missed cancers, discrimination and calibration, in all and over time."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date
from math import isnan
from pathlib import Path

import numpy as np

from ovarian_desktop.evaluation.intervals import Estimate
from ovarian_desktop.evaluation.predictions import Predictions
from ovarian_desktop.progress import Progress, silent
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.folders import outside_the_record
from ovarian_desktop.reports.charts import TrendChart
from ovarian_desktop.reports.document import Document, Figure, Notice, Paragraph, Section, Table
from ovarian_desktop.reports.exam.advice_wording import stored_headline
from ovarian_desktop.reports.publishing import write_report
from ovarian_desktop.reports.results import FEWEST, SCORE_HEADINGS, ResultsReport, too_few
from ovarian_desktop.reports.wording import NONE, decimal_interval
from ovarian_desktop.research.monitoring import Monitoring, monitor
from ovarian_desktop.research.predictions import TOP_LINE
from ovarian_desktop.scores.bands import percent
from ovarian_desktop.scores.registry import SCORES

_MOST_LISTED = 50


def monitoring_report(
    clinic: Clinic, *, with_imported: bool = True, progress: Progress = silent
) -> Document | None:
    """None while no lesion has its histology."""
    if not (monitoring := monitor(clinic, with_imported=with_imported, progress=progress)):
        return None
    table, names = monitoring.table, {}
    for id, model in monitoring.models.items():
        kind = " (demonstration model, simulated patients)" if model["simulated"] else ""
        names[id] = f"{model['model']}{kind}, version {model['version']}"
    parts = (_overall, _beside_examiners, _missed, _calibration, _over_time)
    sections: list[Section] = []
    for done, part in enumerate(parts):
        progress(0.5 + done / len(parts) / 2, "Working out the figures")
        sections += part(ResultsReport(table, names))
    later = [
        Paragraph(
            f"{SCORES[id].name} was added to the program after {count:,} of the lesions were "
            "saved, and for those is worked out from the saved findings."
        )
        for id, count in monitoring.computed_later.items()
    ]
    sections[0] = replace(sections[0], blocks=[*sections[0].blocks, *later])
    return Document(
        "Monitoring",
        f"Operated lesions: {len(table):,}. Malignant: {table.outcomes.sum():,}. "
        f"Patients: {len(set(table.attributes['patient'])):,}. Made on {date.today()}.",
        [Notice(text) for text in _cautions(monitoring)],
        sections,
        stamp="Simulated patients" if monitoring.simulated else "",
    )


def export_report(clinic: Clinic, report: Document, path: Path) -> None:
    place = str(outside_the_record(path).absolute())
    clinic.audit.add("monitoring report exported", place, only_to="export the monitoring report")
    write_report(report, path)


def _cautions(monitoring: Monitoring) -> Iterator[str]:
    table = monitoring.table
    if monitoring.simulated:
        yield "These are simulated patients. The figures say nothing about any real clinic."
    if monitoring.simulated_left_out:
        yield f"Simulated lesions are left out: {monitoring.simulated_left_out:,}."
    if imported := table.attributes["imported"].sum():
        yield (
            f"Imported lesions: {imported:,} of {len(table):,}. Their results were worked out "
            "at the import, and were not issued at the exam."
        )
    yield from too_few(table)


def _overall(report: ResultsReport) -> Iterator[Section]:
    table = report.score_table(
        "Results are those last saved before the histology was entered. Borderline tumours count "
        "as malignant. In brackets: 95% intervals, which take each lesion as "
        f"independent. An AUC needs {FEWEST} lesions of each kind, and is lower for a score with "
        "few categories. Only operated lesions count, so a cancer that was never operated on is "
        "not seen here."
    )
    yield Section("Results against histology", [table])


def _beside_examiners(report: ResultsReport) -> Iterator[Section]:
    title = "Beside the examiners' own impressions"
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


def _missed(report: ResultsReport) -> Iterator[Section]:
    table = report.table
    if TOP_LINE not in table:
        return
    missed = np.flatnonzero(table.outcomes & table[TOP_LINE].scored & ~table[TOP_LINE].positive())
    adnex = table["adnex"].values if "adnex" in table else np.full(len(table), np.nan)
    rows = [
        (
            *(
                str(table.attributes[name][at] or NONE)
                for name in ("case", "day", "side", "outcome")
            ),
            stored_headline(table.attributes["advice"][at]),
            NONE if isnan(adnex[at]) else percent(adnex[at]),
        )
        for at in missed[::-1][:_MOST_LISTED]
    ]
    if rows:
        header = ("Case", "Exam date", "Side", "Histology", "Top line as issued", "ADNEX")
        some = f"The latest {len(rows)} of {missed.size:,}"
        title = some if missed.size > len(rows) else "To review"
        note = "To open one, search the Cases tab for # and its number."
        listing = Table("missed-cancers", title, header, rows, note, labels=5)
        yield Section("Cancers that the top line did not refer", [listing])


def _calibration(report: ResultsReport) -> Iterator[Section]:
    table = report.table
    if risks := [id for id in table.risks if table.complete(id).rarer >= FEWEST]:
        report = report.on(table.only(risks))
        figures = replace(report.calibration_table(), title="Risks as issued")
        yield Section("Calibration", [figures, report.calibration_figure()])


def _sensitivity(table: Predictions, id: str) -> Estimate | None:
    return table.confusion(id).sensitivity


def _intercept(table: Predictions, id: str) -> Estimate | None:
    fitted = table.calibration(id, FEWEST)
    return fitted.intercept if fitted else None


def _over_time(report: ResultsReport) -> Iterator[Section]:
    periods = report.table.by("period")
    if len(periods) < 2:
        return
    # A figure stays legible with a few lines: the table has all the scores.
    latest_model = list(report.names)[:1]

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
