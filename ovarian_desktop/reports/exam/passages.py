"""A report's heading, its conclusion and plan, and its findings, organ by organ."""

from collections.abc import Iterator, Sequence
from datetime import date

from ovarian_desktop.assessment.assess import Assessment
from ovarian_desktop.assessment.growth import Change, Measurement
from ovarian_desktop.assessment.plan import PlanAction, examiners_plan
from ovarian_desktop.exam.attachments import images_of
from ovarian_desktop.exam.declaration import Field
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exam.fields import FIELDS, SIDES
from ovarian_desktop.exam.findings import Findings, undescribed_sides
from ovarian_desktop.exam.listing import sentence
from ovarian_desktop.exam.ovaries import state_of
from ovarian_desktop.reports.exam import findings_text
from ovarian_desktop.reports.exam.advice_wording import name_among, plan_text
from ovarian_desktop.reports.exam.findings_text import phrase
from ovarian_desktop.reports.exam.growth_wording import change_text, size_chart
from ovarian_desktop.reports.exam.page import Heading, Passage, PlottedScan
from ovarian_desktop.reports.exam.top_line_wording import (
    TopLineText,
    pending_ca125,
    risk_basis,
    top_line_text,
)

_HEADING = (
    "patient_name", "patient_id", "birth_date", "age", "exam_date", "examiner", "referrer",
    "accession",
)  # fmt: skip
_STATES = {each.value: each.label for each in FIELDS["finding"].choices}
_IN_ERROR = "Entered in error, and not printed."


def heading_of(findings: Findings) -> Heading:
    values = dict(findings.values)
    if "age" in values:
        values["age"] = int(values["age"])
    return Heading(
        *("not readable" if n in findings.problems else str(values.get(n, "")) for n in _HEADING)
    )


def summary_of(assessment: Assessment) -> list[Passage]:
    top = top_line_text(assessment, changes=False)
    found = (*_in_brief(assessment), *_unmatched(assessment), *top.flags)
    conclusion = _passage("Conclusion", *found, lead=top.headline)
    plan = _passage("Plan", *_advised(assessment, top), lead=top.next_step or "None yet")
    return with_own_words(assessment.lesions[0].findings, conclusion, plan, assessment.due)


def with_own_words(
    findings: Findings, conclusion: Passage, plan: Passage, due: date | None = None
) -> list[Passage]:
    """The program's conclusion and plan, among what the examiner wrote."""
    values, plans = findings.values, [plan]
    if own := examiners_plan(values):
        reason = "No reason is given."
        if "own_plan_reason" in values:
            reason = sentence(f"Reason: {values['own_plan_reason']}")
        plans = [
            _passage("Examiner's plan", reason, lead=plan_text(own, own=True)),
            plan._replace(heading="Plan by the guidelines"),
        ]
    if due:
        plans[0] = plans[0]._replace(lines=[f"The next scan is due by {due}.", *plans[0].lines])
    typed = _typed("Examiner's conclusion", findings, "conclusion")
    text = "".join(typed.lines)
    # A long one would push the plan off the first page.
    rest = [*plans, typed] if len(text) + 80 * text.count("\n") > 800 else [typed, *plans]
    passages = (_typed("Indication", findings, "indication"), conclusion, *rest)
    return [each for each in passages if each.lead or each.lines]


def findings_of(
    exam: Exam,
    lesions: Sequence[Findings],
    own_fields: Sequence[Field] = (),
    changes: Sequence[Change | None] = (),
) -> list[Passage]:
    first = next((each for each in lesions if each.has_lesion), lesions[0])
    undescribed = undescribed_sides(lesions)
    passages = [
        _passage("History", findings_text.history(first, own_fields)),
        _passage("Technique", findings_text.technique(first)),
        _passage("Uterus", findings_text.uterus(first)),
    ]
    for side in (*SIDES, "uncertain", None):
        if side in undescribed:
            passages.append(_passage(_organ(side, "ovary"), "Not described."))
        for at, findings in enumerate(lesions):
            if findings.values.get("side") == side:
                change = changes[at] if changes else None
                lesion = _lesion(side, lesions, at, change)
                passages.append(lesion._replace(images=images_of(exam.lesions[at])))
    passages += [
        _passage("Pelvis", findings_text.pelvis(first, sides_known=not undescribed)),
        _typed("Comment", first, "comment"),
    ]
    return [each for each in passages if each.lines]


def _organ(side: str | None, organ: str) -> str:
    return f"{side.capitalize()} {organ}" if side in SIDES else "Adnexa"


def _lesion(
    side: str | None, lesions: Sequence[Findings], at: int, change: Change | None
) -> Passage:
    if not lesions[at].has_lesion:
        return _passage(_organ(side, "ovary"), f"{_STATES[lesions[at].values['finding']]}.")
    text = findings_text.lesion(lesions[at])
    if sum(each.has_lesion for each in lesions) > 1:
        text = f"{name_among(lesions, at)}: {text}"
    points = zip(size_chart(change), change.scans, strict=True) if change else ()
    scans = [PlottedScan(*point, _measured(scan, point.mm)) for point, scan in points]
    # A lesion may lie beside the ovary, as a hydrosalpinx does.
    return Passage(_organ(side, "adnexa"), [text], scans=scans)


def _in_brief(assessment: Assessment) -> Iterator[str]:
    """Each lesion and each other ovary in a line, unless the headline says that both are normal."""
    lesions = [each.findings for each in assessment.lesions]
    if [each.values.get("finding") for each in lesions] == ["none", "none"]:
        return
    for at, (findings, own) in enumerate(zip(lesions, assessment.advice, strict=True)):
        values, name = findings.values, name_among(lesions, at)
        if not findings.has_lesion:
            yield f"{name}: {_STATES[values['finding']].lower()}."
            continue
        if not assessment.several and values.get("side") in SIDES:
            name = f"{values['side'].capitalize()} adnexa"
        parts = (
            findings_text.lesion_in_brief(values),
            f"O-RADS {own.category}" if own.finished else "unfinished",
            phrase(FIELDS["specific_diagnosis"], values)
            or phrase(FIELDS["typical_lesion"], values),
        )
        risk = risk_basis(assessment, at)
        if risk and own.reading.basis == "risk":
            risk = f"Risk of malignancy {risk}"
        change = change_text(own.change) if own.change else ""
        line = f"{name}: {', '.join(filter(None, parts))}."
        yield " ".join(filter(None, (line, sentence(risk), change)))


def _unmatched(assessment: Assessment) -> Iterator[str]:
    """Whoever referred her for an earlier lesion must read what became of it."""
    for earlier in assessment.unmatched:
        state = state_of(assessment.exam, earlier.texts.get("side", ""))
        status = (
            "No longer present" if state in ("none", "removed") else "Not compared with this scan"
        )
        yield f"{status}: {findings_text.earlier_lesion(earlier)}."


def _advised(assessment: Assessment, top: TopLineText) -> Iterator[str | None]:
    """What stands under the plan."""
    states = {each.findings.values.get("finding", "lesion") for each in assessment.lesions}
    if assessment.several or "not-assessable" in states:
        yield from top.lesions
    if assessment.plan is None:
        yield sentence(top.risk)
    elif "lesion" in states or assessment.flags:
        yield sentence(top.set_by)
    yield from (*top.remarks, pending_ca125(assessment))
    # The rule does not read the uterus, and must not seem to clear a thick endometrium.
    if assessment.plan and assessment.plan.action < PlanAction.GYNAECOLOGIST:
        yield "This plan covers the ovaries and adnexa only."


def _measured(scan: Measurement, plotted: float) -> str:
    mean = "" if plotted == scan.size else f" (mean {plotted:.0f})"
    category = f", O-RADS {scan.category}" if scan.category else ""
    return findings_text.size(scan.size) + mean + category


def _typed(heading: str, findings: Findings, name: str) -> Passage:
    return _passage(heading, _IN_ERROR if name in findings.problems else findings.values.get(name))


def _passage(heading: str, *lines: str | None, lead: str = "") -> Passage:
    return Passage(heading, [line for line in lines if line], lead)
