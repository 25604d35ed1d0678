"""One exam's report as plain values, and its two forms: text, and a page to print."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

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


def as_plain_text(report: ExamReport) -> str:
    lines = [*filter(None, (report.warning, TITLE, report.clinic))]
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

    def cells(first: str, *others: str, tag: str = "td") -> str:
        rest = "".join(f'<{tag} width="{82 // len(others)}%">{each}</{tag}>' for each in others)
        return f'<tr><{tag} width="18%" class="label">{first}</{tag}>{rest}</tr>'

    def result(each: Result) -> str:
        value = f"<b>{escape(each.value)}</b>&nbsp;&nbsp;" if each.value else ""
        return value + escape(each.words)

    def table(first: int) -> str:
        shown = slice(first, first + SIDE_BY_SIDE)
        header = cells("", *map(escape, report.lesions[shown]), tag="th")
        rows = (cells(escape(name), *map(result, row[shown])) for name, row in report.results)
        new_page = ' style="page-break-before: always"' if first else ""
        return (
            f'<h3{new_page}>Results</h3><table width="100%" cellspacing="0" class="ruled">'
            f"<thead>{header}</thead>{''.join(rows)}</table>"
        )

    identity = "".join(
        f'<td><span class="label">{escape(name)}</span><br><b>{escape(value)}</b></td>'
        for name, value in report.identity
    )
    findings = "".join(cells(escape(name), escape(text)) for name, text in report.findings)
    results = "".join(map(table, range(0, len(report.lesions), SIDE_BY_SIDE)))
    advice = "<br>".join(map(escape, report.advice))
    warning = f'<p class="warning">{escape(report.warning)}</p>' if report.warning else ""
    return f"""<style>{_STYLE}</style>{warning}
<h2>{TITLE}</h2><p class="label">{escape(report.clinic)}</p>
<table width="100%" cellspacing="0" class="identity"><tr>{identity}</tr></table>
<h3>Advice</h3>
<table width="100%" cellspacing="0" class="advice"><tr><td>
<big><b>{escape(report.headline)}</b></big><br>{advice}</td></tr></table>
<h3>Findings</h3><table width="100%" cellspacing="0" class="ruled">{findings}</table>
{results}
<p class="label" style="margin-top: 12px"><small>{escape(report.versions)}</small></p>"""


_STYLE = """
h2 { margin: 0; }
h3 { margin: 12px 0 4px 0; }
p { margin: 0 0 4px 0; }
table { border-collapse: collapse; }
th { text-align: left; }
.label { color: #4a5560; }
.warning { font-weight: bold; color: #a01f18; }
.identity td { padding: 4px 12px 2px 0; }
.advice td { padding: 7px; background: #eef1f4; }
.ruled td, .ruled th { padding: 3px 14px 3px 0; border-bottom: 1px solid #c9d0d8; }
"""
