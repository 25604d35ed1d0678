"""One exam's report as plain values, and its two forms: text, and a page to print."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ovarian_desktop.reports.templates import render

TITLE = "Adnexal ultrasound report"
SIDE_BY_SIDE = 2
"""How many lesions share a table of results, and so a page."""


class Result(NamedTuple):
    value: str
    """Empty when the score cannot be given; `words` then says why."""
    words: str


@dataclass(frozen=True)
class ExamReport:
    clinic: str
    warning: str
    """Above all else, such as that the exam is an example."""
    identity: Sequence[tuple[str, str]]
    findings: Sequence[tuple[str, str]]
    """Headings and their paragraphs."""
    lesions: Sequence[str]
    results: Sequence[tuple[str, Sequence[Result]]]
    """Each score's name, and its result for each lesion."""
    headline: str
    advice: Sequence[str]
    versions: str
    status: Sequence[str] = ()
    """Whether it is signed, amended or withdrawn."""


def as_plain_text(report: ExamReport) -> str:
    lines = [*filter(None, (report.warning, TITLE, report.clinic, *report.status))]
    lines += (f"{name}: {value}" for name, value in report.identity)
    lines += ("", "FINDINGS", *(f"{name}: {text}" for name, text in report.findings))
    for position, lesion in enumerate(report.lesions):
        lines += ("", f"RESULTS, {lesion}")
        for name, results in report.results:
            lines.append(f"{name}: {'. '.join(filter(None, results[position]))}")
    lines += ("", "ADVICE", report.headline, *report.advice, "", report.versions)
    return "\n".join(lines) + "\n"


def as_html(report: ExamReport) -> str:
    """In the subset of HTML that Qt lays out. Every value is escaped, so markup stays text."""
    return render("exam.html", report=report, title=TITLE, side_by_side=SIDE_BY_SIDE)
