"""One exam's report as plain values, and its two forms: text, and pages to print."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ovarian_desktop.reports.templates import render

TITLE = "Pelvic ultrasound report"
LOGO = "logo"
"""The logo's name among a report's pictures."""


class Result(NamedTuple):
    value: str
    """Empty when the score cannot be given; `words` then says why."""
    words: str


class PlottedScan(NamedTuple):
    at: float
    """From 0, the first scan, to 1, this one."""
    mm: float
    day: str
    measured: str
    """Its diameters and category."""


class Passage(NamedTuple):
    heading: str
    lines: Sequence[str]
    lead: str = ""
    """In bold, above the lines."""
    scans: Sequence[PlottedScan] = ()
    images: Sequence[str] = ()
    """Names among the report's pictures."""


class Heading(NamedTuple):
    """Whose report it is, and who asked for it. What is not given is empty."""

    name: str
    patient_id: str
    born: str
    age: str
    day: str
    examiner: str
    referrer: str
    accession: str

    @property
    def patient(self) -> list[tuple[str, str]]:
        born = f"{self.born} (age {self.age})" if self.born and self.age else self.born
        third = ("Age", self.age) if self.age and not born else ("Date of birth", born)
        return _stated(("Name", self.name), ("Patient ID", self.patient_id), third)

    @property
    def exam(self) -> list[tuple[str, str]]:
        optional = (("Referrer", self.referrer), ("Accession no.", self.accession))
        always = _stated(("Exam date", self.day), ("Examiner", self.examiner))
        return always + [each for each in optional if each[1]]

    @property
    def identifiers(self) -> str:
        parts = (self.name, self.patient_id and f"ID {self.patient_id}")
        born = self.born and f"born {self.born}"
        return " · ".join(filter(None, (*parts, born))) or "Patient not identified"


class Standing(NamedTuple):
    """What has become of a report: it is never stored with it."""

    mark: str = "DRAFT"
    """On every page."""
    notices: Sequence[str] = ("DRAFT until signed.",)
    """Above the conclusion."""
    amendment: Sequence[str] = ()
    signature: str = ""
    """Without one, the page has a line to sign on."""


@dataclass(frozen=True)
class ExamReport:
    warning: str
    """Above all else, such as that the exam is an example."""
    heading: Heading
    summary: Sequence[Passage]
    findings: Sequence[Passage]
    lesions: Sequence[str]
    results: Sequence[tuple[str, Sequence[Result]]]
    """Each score's name, and its result for each lesion."""
    versions: str
    letterhead: Sequence[str] = ()
    standing: Standing = field(default_factory=Standing)
    pictures: Mapping[str, bytes] = field(default_factory=dict)
    format: Literal[1] = 1

    @property
    def footer(self) -> str:
        """A page that gets separated from the others must still say whose it is."""
        day = self.heading.day and f"exam {self.heading.day}"
        parts = (self.heading.identifiers, day, self.standing.mark, self.warning)
        return " · ".join(filter(None, parts))


def as_plain_text(report: ExamReport) -> str:
    standing, heading = report.standing, report.heading
    lines = [*filter(None, (report.warning, TITLE, *report.letterhead)), ""]
    lines += (f"{name}: {value}" for name, value in (*heading.patient, *heading.exam))
    if standing.notices or standing.amendment:
        lines += ("", *standing.notices, *standing.amendment)
    lines += ("", *_as_text(report.summary), "", "FINDINGS", *_as_text(report.findings))
    for position, lesion in enumerate(report.lesions):
        lines += ("", f"RISK SCORES, {lesion}")
        for name, results in report.results:
            lines.append(f"{name}: {'. '.join(filter(None, results[position]))}")
    lines += ("", *filter(None, (standing.signature, report.versions)))
    return "\n".join(lines) + "\n"


def as_html(report: ExamReport) -> tuple[str, dict[str, bytes]]:
    """With the pictures that it names. Every value is escaped, so markup stays text."""
    charts = {
        f"chart{position}": render("size_chart.svg", scans=passage.scans).encode()
        for position, passage in enumerate(report.findings)
        if passage.scans
    }
    return render("exam.html", report=report, title=TITLE), {**report.pictures, **charts}


def _as_text(passages: Sequence[Passage]) -> Iterator[str]:
    for passage in passages:
        first, *others = filter(None, (passage.lead, *passage.lines))
        yield f"{passage.heading}: {first}"
        yield from (f"  {line}" for line in others)
        yield from (f"  {scan.day}: {scan.measured}" for scan in passage.scans)
        if passage.images:
            yield f"  Key images, in the printed report: {len(passage.images)}."


def _stated(*items: tuple[str, str]) -> list[tuple[str, str]]:
    return [(name, value or "not given") for name, value in items]
