"""The monitoring report: missed cancers, discrimination and calibration, in all and over time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from pathlib import Path

from ovarian_desktop.evaluation.calibration import Calibration, calibration
from ovarian_desktop.evaluation.decisions import confusion
from ovarian_desktop.evaluation.discrimination import auc_estimate
from ovarian_desktop.evaluation.intervals import Estimate
from ovarian_desktop.progress import Progress, silent
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.folders import outside_the_record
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
from ovarian_desktop.reports.exam.advice_wording import BANDS
from ovarian_desktop.reports.performance import calibration_figure, calibration_table
from ovarian_desktop.reports.publishing import write_report
from ovarian_desktop.reports.wording import NONE, decimal_interval, percent_interval
from ovarian_desktop.research.monitoring import (
    ADNEX,
    EXAMINER,
    PUBLISHED,
    TOP_LINE,
    Lesion,
    Score,
    operated_lesions,
)
from ovarian_desktop.scores.bands import percent

FEWEST = 5
"""Benign and malignant lesions, each, below which no AUC or calibration is worked out."""
_ENOUGH = 100
_MOST_LISTED = 50
_MOST_PERIODS = 12


class Performance:
    """One score, on those of the lesions that it gave a result for."""

    def __init__(self, score: Score, lesions: Sequence[Lesion]) -> None:
        scored = [each for each in lesions if score in each.calls]
        self.is_risk = score.is_risk
        self.malignant = [each.malignant for each in scored]
        self.values = [each.calls[score].value for each in scored]
        self.counts = confusion(self.malignant, [each.calls[score].positive for each in scored])
        self.measurable = min(self.malignant.count(True), self.malignant.count(False)) >= FEWEST

    @cached_property
    def auc(self) -> Estimate | None:
        return auc_estimate(self.malignant, self.values) if self.measurable else None

    @cached_property
    def calibration(self) -> Calibration | None:
        wanted = self.measurable and self.is_risk
        return calibration(self.malignant, self.values) if wanted else None


def monitoring_report(
    clinic: Clinic, *, with_imported: bool = True, progress: Progress = silent
) -> Document | None:
    """None while no lesion has its histology. Simulated and real patients are never pooled."""
    every = operated_lesions(clinic, with_imported, progress)
    lesions = [each for each in every if not each.simulated] or every
    if not lesions:
        return None
    used = dict.fromkeys(score for each in reversed(lesions) for score in each.calls)
    scores = [*filter(used.__contains__, PUBLISHED), *(s for s in used if s not in PUBLISHED)]
    parts = (_overall, _beside_examiners, _missed, _calibration, _over_time)
    sections: list[Section] = []
    for done, part in enumerate(parts):
        progress(0.5 + done / len(parts) / 2, "Working out the figures")
        sections += part(lesions, scores)
    patients, cancers = len({each.patient for each in lesions}), sum(e.malignant for e in lesions)
    return Document(
        "Monitoring",
        f"Operated lesions: {len(lesions):,}. Malignant: {cancers:,}. Patients: {patients:,}. "
        f"Made on {date.today()}.",
        [Notice(text) for text in _cautions(lesions, len(every) - len(lesions))],
        sections,
        stamp="Simulated patients" if lesions[0].simulated else "",
    )


def export_report(clinic: Clinic, report: Document, path: Path) -> None:
    place = str(outside_the_record(path).absolute())
    clinic.audit.add("monitoring report exported", place, only_to="export the monitoring report")
    write_report(report, path)


def _cautions(lesions: list[Lesion], simulated_left_out: int) -> Iterator[str]:
    if lesions[0].simulated:
        yield "These are simulated patients. The figures say nothing about any real clinic."
    if simulated_left_out:
        yield f"Simulated lesions are left out: {simulated_left_out:,}."
    if imported := sum(each.imported for each in lesions):
        yield (
            f"Imported lesions: {imported:,} of {len(lesions):,}. Their results were worked out "
            "at the import, and were not issued at the exam."
        )
    outcomes = Counter(each.malignant for each in lesions)
    if min(outcomes[True], outcomes[False]) < _ENOUGH:
        yield (
            f"With fewer than {_ENOUGH} benign and {_ENOUGH} malignant lesions the figures are "
            "rough: go by the intervals."
        )


_HEADINGS = ("Lesions", "Missed cancers", "Sensitivity (%)", "Specificity (%)", "AUC")


def _cells(result: Performance) -> tuple[str, ...]:
    counts = result.counts
    return (
        f"{counts.cases:,}",
        f"{counts.false_negatives:,} of {sum(result.malignant):,}",
        percent_interval(counts.sensitivity),
        percent_interval(counts.specificity),
        decimal_interval(result.auc),
    )


def _overall(lesions: list[Lesion], scores: list[Score]) -> Iterator[Section]:
    table = Table(
        "scores",
        "Each score, on the lesions that it gave a result for",
        ("Score", "Counts as malignant", *_HEADINGS),
        [(score.name, score.positive, *_cells(Performance(score, lesions))) for score in scores],
        "Results are those last saved before the histology was entered. Borderline tumours count "
        "as malignant. In brackets: 95% intervals, which take each lesion as "
        f"independent. An AUC needs {FEWEST} lesions of each kind, and is lower for a score with "
        "few categories. Only operated lesions count, so a cancer that was never operated on is "
        "not seen here.",
        labels=2,
    )
    yield Section("Results against histology", [table])


def _beside_examiners(lesions: list[Lesion], scores: list[Score]) -> Iterator[Section]:
    title = "Beside the examiners' own impressions"
    if EXAMINER not in scores:
        advice = "No impression has been recorded. Answer “Your impression” during the exam."
        yield Section(title, [Paragraph(advice)])
        return
    rows = []
    for score in scores:
        both = [each for each in lesions if score in each.calls and EXAMINER in each.calls]
        if both and score != EXAMINER:
            ours, theirs = (_cells(Performance(each, both)) for each in (score, EXAMINER))
            rows.append((score.name, *ours[:2], theirs[1], ours[3], theirs[3]))
    header = ["Score", "Lesions", "Cancers it missed", "Cancers the examiner missed"]
    header += ["Its specificity (%)", "The examiner's (%)"]
    note = "The examiner could see the scores, so the two are not independent."
    yield Section(title, [Table("examiners", "On the same lesions", header, rows, note)])


def _missed(lesions: list[Lesion], scores: list[Score]) -> Iterator[Section]:
    missed = [
        each
        for each in reversed(lesions)
        if each.malignant and TOP_LINE in each.calls and not each.calls[TOP_LINE].positive
    ]
    rows = [
        (
            str(each.case),
            str(each.day or NONE),
            each.side or NONE,
            each.outcome,
            BANDS[int(each.calls[TOP_LINE].value)],
            percent(each.calls[ADNEX].value) if ADNEX in each.calls else NONE,
        )
        for each in missed[:_MOST_LISTED]
    ]
    if rows:
        header = ("Case", "Exam date", "Side", "Histology", "Band as issued", "ADNEX")
        title = (
            f"The latest {len(rows)} of {len(missed):,}" if missed[_MOST_LISTED:] else "To review"
        )
        note = "To open one, search the Cases tab for # and its number."
        table = Table("missed-cancers", title, header, rows, note, labels=5)
        yield Section("Cancers that the top line did not refer", [table])


def _calibration(lesions: list[Lesion], scores: list[Score]) -> Iterator[Section]:
    results = {s.name: fit for s in scores if (fit := Performance(s, lesions).calibration)}
    if results:
        table = replace(calibration_table(results), title="Risks as issued")
        yield Section("Calibration", [table, calibration_figure(results)])


def _over_time(lesions: list[Lesion], scores: list[Score]) -> Iterator[Section]:
    periods = _periods(lesions)
    if len(periods) < 2:
        return
    results = {s: [Performance(s, part) for part in periods.values()] for s in scores}
    # A figure stays legible with a few lines: the table has all the scores.
    lssvm = [score for score in scores if score not in PUBLISHED][:1]

    def trend(
        name: str, title: str, first: Score, measure: Callable[[Performance], Estimate | None]
    ) -> Iterator[Figure]:
        drawn = [score for score in (first, EXAMINER, *lssvm) if score in results]
        series = {score.name: list(map(measure, results[score])) for score in drawn}
        if series := {label: line for label, line in series.items() if any(line)}:
            yield Figure(name, f"{title} by period", TrendChart(list(periods), series, title))

    def intercept(result: Performance) -> Estimate | None:
        return result.calibration.intercept if result.calibration else None

    table = Table(
        "over-time",
        "By the exam's date",
        ("Score", "Period", *_HEADINGS, "Calibration intercept"),
        [
            (score.name, period, *_cells(result), decimal_interval(intercept(result), 2))
            for score in scores
            for period, result in zip(periods, results[score], strict=True)
            if result.values
        ],
        labels=2,
    )
    figures: tuple[Block, ...] = (
        *trend("sensitivity-over-time", "Sensitivity", TOP_LINE, lambda r: r.counts.sensitivity),
        *trend("auc-over-time", "AUC", ADNEX, lambda result: result.auc),
        Paragraph("A calibration intercept above 0 means that the risks were too low."),
        *trend("calibration-over-time", "Calibration intercept", ADNEX, intercept),
    )
    yield Section("Over time", [*figures, table])


def _periods(lesions: list[Lesion]) -> Mapping[str, list[Lesion]]:
    """Quarters while the exams span under two years, and then the latest years."""
    dated = [(each.day, each) for each in lesions if each.day]
    by_quarter = bool(dated) and (dated[-1][0] - dated[0][0]).days < 2 * 365
    periods = defaultdict[str, list[Lesion]](list)
    for day, lesion in dated:
        name = f"{day.year} Q{(day.month + 2) // 3}" if by_quarter else str(day.year)
        periods[name].append(lesion)
    return dict(sorted(periods.items())[-_MOST_PERIODS:])
