"""A saved version's report: its words as they were issued, under what has happened to it since."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from pydantic import TypeAdapter

from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.exam.changes import AnswerChange, changes
from ovarian_desktop.exam.exam import Exam, Texts, parse_texts
from ovarian_desktop.exam.fields import ATTACHED, FIELDS, PERSONAL, SIDES, label_of
from ovarian_desktop.exam.listing import listed, sentence
from ovarian_desktop.record.values import Version
from ovarian_desktop.reports.exam.advice_wording import name_among, stored_headline
from ovarian_desktop.reports.exam.findings_text import lesion_in_brief, phrase
from ovarian_desktop.reports.exam.page import LOGO, ExamReport, Passage, Result, Standing
from ovarian_desktop.reports.exam.passages import findings_of, heading_of, with_own_words
from ovarian_desktop.reports.exam.report import made_up, with_letterhead
from ovarian_desktop.reports.exam.score_table import written_value
from ovarian_desktop.scores.registry import shown_scores

_STORED = TypeAdapter(ExamReport)
_LABELS = {
    "impression": "Examiner's impression",
    "specific_diagnosis": "Most likely diagnosis",
    "conclusion": "Examiner's conclusion",
    "own_action": "Examiner's plan",
    "own_rescan_months": "Time to the next scan",
    "own_plan_reason": "Reason for the plan",
}
"""Where the form's label addresses the examiner."""


def saved_report(
    versions: Sequence[Version], number: int | None = None, settings: Settings | None = None
) -> ExamReport:
    """`versions` are all of a case's, the latest first. Without a `number`, it is the latest's.

    `settings` give the letterhead of a version that has no stored report.
    """
    version, *earlier = versions[len(versions) - number :] if number else versions
    stored, logo = version.issued.report, version.issued.logo
    if stored:
        report = replace(_STORED.validate_python(stored), pictures={LOGO: logo} if logo else {})
    else:
        report = with_letterhead(_from_results(version), settings or Settings())
    # Until a user's first signature gives her full name, the form stamps her user name.
    if (signed := version.signature) and report.heading.examiner == signed.user:
        report = replace(report, heading=report.heading._replace(examiner=signed.name))
    return replace(report, standing=_standing(version, earlier, versions[0].of.number))


def _standing(version: Version, earlier: Sequence[Version], latest: int) -> Standing:
    number, notices = version.of.number, dict[str, str]()
    if version.withdrawn:
        notices["WITHDRAWN"] = sentence(f"WITHDRAWN: {version.withdrawn}")
    if number < latest:
        notices["SUPERSEDED"] = f"SUPERSEDED by version {latest}."
    if signed := version.signature:
        signature = f"Signed by {signed.name} on {signed.at.astimezone():%Y-%m-%d at %H:%M}."
    elif version.is_draft:
        signature, notices["DRAFT"] = "Not signed.", "DRAFT: not signed."
    else:
        signature = f"Entered by {version.saved_by} on {version.saved_at.astimezone():%Y-%m-%d}."
    mark = ", ".join((f"case {version.of.case}, version {number}", *notices))
    amendment = list(_amendment(version, earlier)) if earlier else []
    return Standing(mark, [*notices.values()], amendment, signature)


def _amendment(version: Version, earlier: Sequence[Version]) -> Iterator[str]:
    # Its reader holds the last version that was issued, and has seen no draft since.
    before = next((each for each in earlier if not each.is_draft), earlier[0])
    since = [each for each in (version, *earlier) if each.of.number > before.of.number]
    title = f"Amended report, version {version.of.number}."
    reasons = "; ".join(dict.fromkeys(each.reason for each in reversed(since) if each.reason))
    yield f"{title} {sentence(f'Reason: {reasons}')}" if reasons else title
    first, *others = [*_changed(before.exam, version.exam)] or ["the results, but no answer."]
    yield f"Changed since version {before.of.number}: {first}"
    yield from others
    then, now = (each.issued.results["advice"] for each in (before, version))
    if then.get("action") and stored_headline(then) != stored_headline(now):
        yield f"The plan by the guidelines was: {stored_headline(then)}."


def _changed(before: Exam, after: Exam) -> Iterator[str]:
    """A line for what is asked once, and one for each side whose findings differ."""
    if once := _differences(changes(Exam(before.patient), Exam(after.patient))):
        yield f"{once}."
    for side in (*SIDES, "uncertain", None):
        old, new = ([e for e in exam.lesions if e.get("side") == side] for exam in (before, after))
        name = f"{side.capitalize()} side" if side in SIDES else "Side not known"
        found = changes(Exam({}, tuple(old)), Exam({}, tuple(new)))
        if len(old) != len(new) or any(each.field == "finding" for each in found):
            yield f"{name}: from “{_in_brief(old)}” to “{_in_brief(new)}”."
            continue
        for at, own in groupby(found, lambda each: each.lesion or 0):
            which = f", lesion {at + 1} of {len(new)}" if len(new) > 1 else ""
            yield f"{name}{which}: {_differences(own)}."


def _in_brief(entries: Sequence[Texts]) -> str:
    values = (parse_texts(each)[0] for each in entries)
    said = (
        lesion_in_brief(each)
        if each.get("finding", "lesion") == "lesion"
        else phrase(FIELDS["finding"], each)
        for each in values
    )
    return listed(said) or "not described"


def _differences(found: Iterable[AnswerChange]) -> str:
    return "; ".join(_difference(name, old, new) for _, name, old, new in found)


def _difference(name: str, old: str, new: str) -> str:
    label = _LABELS.get(name) or label_of(name)
    # A name that was corrected may be another woman's, and free text may be long.
    if name in PERSONAL or name in ATTACHED:
        return f"{label} {'changed' if old and new else 'added' if new else 'removed'}"
    if not old:
        return f"{label} added ({_answer(name, new)})"
    return f"{label} from {_answer(name, old)} to {_answer(name, new)}"


def _answer(name: str, text: str) -> str:
    if not text or name not in FIELDS:
        return text or "not given"
    field = FIELDS[name]
    labels = {each.value: each.label.lower() for each in field.choices}
    return labels.get(text, text if text[-1].isalpha() else f"{text} {field.unit}".rstrip())


def _from_results(version: Version) -> ExamReport:
    """For an exam that was imported, or saved by a program that kept no report."""
    lesions, issued = version.exam.findings(), version.issued
    scored = [at for at, each in enumerate(lesions) if each.has_lesion]
    scores = [issued.results["lesions"][at]["scores"] for at in scored]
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
    basis, step, notes = (
        issued.lesions[0].get(f"exam_{n}") for n in ("basis", "next_step", "notes")
    )
    summary = with_own_words(
        lesions[0],
        Passage("Conclusion", [sentence(basis)] if basis else [], issued.top_line),
        Passage("Plan", [notes] if notes else [], step or "None was recorded"),
    )
    return ExamReport(
        warning=made_up(lesions[0], example=False),
        heading=heading_of(lesions[0]),
        summary=summary,
        findings=findings_of(version.exam, lesions),
        lesions=[name_among(lesions, at) for at in scored],
        results=results,
        versions=f"No report was stored with this exam. This one is drawn from its answers and "
        f"from the results of Ovarian Desktop {version.program}.",
    )
