"""A saved version's report: its words as they were issued, under what has happened to it since."""

from collections.abc import Iterator
from dataclasses import replace

from pydantic import TypeAdapter

from ovarian_desktop.exam.fields import IDENTIFYING, label_of
from ovarian_desktop.record.values import Version
from ovarian_desktop.reports.exam import findings_text
from ovarian_desktop.reports.exam.page import ExamReport, Result
from ovarian_desktop.reports.exam.report import DRAFT, identity, made_up
from ovarian_desktop.reports.exam.score_table import written_value
from ovarian_desktop.scores.registry import shown_scores

_STORED = TypeAdapter(ExamReport)


def saved_report(version: Version, *, superseded: bool) -> ExamReport:
    stored = version.issued.report
    report = _STORED.validate_python(stored) if stored else _from_results(version)
    return replace(report, status=list(_status(version, superseded)))


def _status(version: Version, superseded: bool) -> Iterator[str]:
    if version.withdrawn:
        yield f"WITHDRAWN: {version.withdrawn}"
    if superseded:
        yield "SUPERSEDED by a later version."
    if signature := version.signature:
        yield f"Signed by {signature.name}, {signature.at.astimezone():%Y-%m-%d %H:%M}."
    else:
        yield DRAFT
    if version.of.number > 1:
        reason = f" Reason: {version.reason.removesuffix('.')}." if version.reason else ""
        yield f"Amended report, version {version.of.number}.{reason}"
    # A name that was corrected may be another woman's.
    changes = (
        label_of(name) + ("" if name in IDENTIFYING else f" from {old or '–'} to {new or '–'}")
        for _, name, old, new in version.changes
    )
    if changed := "; ".join(changes):
        yield f"Changed: {changed}."


def _from_results(version: Version) -> ExamReport:
    """For an exam that was imported, or saved by a program that kept no report."""
    lesions, issued = version.exam.findings(), version.issued
    names = [
        f"Lesion {number} ({each.values.get('side', 'side not given')})"
        for number, each in enumerate(lesions, 1)
    ]
    scores = [each["scores"] for each in issued.results["lesions"]]
    results = [
        (
            score.name,
            [
                Result(written_value(score, each[score.id]["value"]), "")
                if score.id in each
                else Result("", "Not given.")
                for each in scores
            ],
        )
        for score in shown_scores()
    ]
    words = issued.lesions[0]
    return ExamReport(
        clinic="",
        warning=made_up(lesions[0], example=False),
        identity=identity(lesions[0]),
        findings=[
            ("Patient", findings_text.history(lesions[0], ())),
            *zip(names, map(findings_text.lesion, lesions), strict=True),
            ("Pelvis", findings_text.pelvis(lesions[0])),
        ],
        lesions=names,
        results=results,
        headline=": ".join(filter(None, (issued.top_line, words.get("exam_next_step")))),
        advice=list(filter(None, (words.get("exam_basis"), words.get("exam_notes")))),
        versions=f"No report was stored with this exam. This one is drawn from its answers and "
        f"from the results of Ovarian Desktop {version.program}.",
    )
