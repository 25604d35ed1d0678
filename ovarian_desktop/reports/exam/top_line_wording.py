"""The top line in words, for the screen, the report and the table alike."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ovarian_desktop.assessment.advice import Basis, orads_plan
from ovarian_desktop.assessment.assess import Assessment
from ovarian_desktop.assessment.ca125 import HIGHEST_PLAUSIBLE, tipping_points
from ovarian_desktop.assessment.flags import AT_LEAST, Flag
from ovarian_desktop.assessment.plan import PlanAction
from ovarian_desktop.assessment.reasons import women_in_100
from ovarian_desktop.assessment.settings import RMI_CUT_OFFS
from ovarian_desktop.exam.fields import label_of
from ovarian_desktop.exam.findings import EXAM, Needs
from ovarian_desktop.exam.listing import listed, lower_first, sentence, upper_first, written
from ovarian_desktop.reports.exam import orads_wording
from ovarian_desktop.reports.exam.advice_notes import flag_sentences, notes
from ovarian_desktop.reports.exam.advice_wording import (
    ACTION_SENTENCES,
    BANDS,
    PARTLY_CLEAR,
    lesion_name,
    model_name,
    plan_parts,
    plan_text,
)
from ovarian_desktop.reports.exam.reason_wording import why
from ovarian_desktop.scores.bands import BAND_EDGES, REFERRAL_RISK, Band, percent
from ovarian_desktop.scores.orads import Orads

_FLAGS = {
    Flag.ACUTE_PAIN: "acute pain",
    Flag.IMPRESSION: "a malignant impression",
    Flag.CA125: "raised CA 125",
    Flag.GROWTH: "growth by half or more",
    Flag.HISTORY: "earlier ovarian cancer",
    Flag.INHERITED_RISK: "inherited risk",
}
_GUIDELINE = "ESGO/ISUOG/IOTA/ESGE 2021"
_UNASSESSABLE = "Repeat the scan, or MRI"
_OVARIES = {
    "not-seen": "not seen",
    "removed": "removed",
    "not-assessable": f"not assessable. {_UNASSESSABLE}",
}


class TopLineText(NamedTuple):
    headline: str
    """The risk band, or what stands in its place."""
    action: str = ""
    when: str = ""
    """What goes with the action."""
    risk: str = ""
    """What the band rests on, or what the exam still needs."""
    set_by: str = ""
    flags: tuple[str, ...] = ()
    lesions: tuple[str, ...] = ()
    """Each one's own plan, if there are several."""
    remarks: tuple[str, ...] = ()

    @property
    def next_step(self) -> str:
        return f"{self.action}. {self.when}" if self.when else self.action

    @property
    def basis(self) -> str:
        return (
            f"{self.risk}. {self.set_by}" if self.risk and self.set_by else self.risk or self.set_by
        )

    @property
    def notes(self) -> tuple[str, ...]:
        return self.flags + self.lesions + self.remarks


def top_line_text(assessment: Assessment, *, changes: bool = True) -> TopLineText:
    """`changes` is whether to include each lesion's change since its earlier scan."""
    plan, lead, finished = assessment.plan, assessment.leading, assessment.finished
    lesions = tuple(lesion_plans(assessment)) if len(assessment.advice) > 1 else ()
    remarks = tuple(notes(assessment, changes))
    lacking = "" if finished else _lacking(assessment, lead)
    if plan is None:
        headline, action = ("Not assessable", _UNASSESSABLE) if finished else ("Unfinished", "")
        return TopLineText(headline, action, risk=lacking, lesions=lesions, remarks=remarks)
    action, when = plan_parts(plan)
    if not finished:
        # The plan is the most urgent lesion's, though an unfinished one may be on show.
        if assessment.advice[lead].least.action < plan.action:
            lead = [each.least.action for each in assessment.advice].index(plan.action)
        if plan.action < PlanAction.ONCOLOGY:
            when = ". ".join(
                filter(None, (when if plan.today else "", "The finished exam may call for more"))
            )
        if lacking:
            remarks = (sentence(lacking), *remarks)
    elif plan.action is PlanAction.NONE and not assessment.covers_both_sides:
        action = PARTLY_CLEAR
    headline, risk = _headline(assessment, lead), risk_basis(assessment, lead)
    top, threshold = assessment.advice[lead], assessment.settings.referral_risk
    band = top.reading.basis, top.reading.action
    set_by = _set_by(top.least.action, band, top.orads, top.flags, threshold)
    flags = flag_sentences(assessment) if assessment.flags else ()
    return TopLineText(headline, action, when, risk, set_by, flags, lesions, remarks)


def lesion_plans(assessment: Assessment) -> Iterator[str]:
    """Each lesion's own plan if there are several, and each ovary that is not simply normal."""
    for position, own in enumerate(assessment.advice):
        name = lesion_name(assessment, position)
        if (finding := assessment.lesions[position].findings.values.get("finding")) in _OVARIES:
            yield f"{name}: {_OVARIES[finding]}."
        elif finding == "none" or not assessment.several:
            continue
        elif not own.finished:
            yield f"{name}: unfinished."
        else:
            risk = "" if own.risk is None else f", {_percent(own.risk, assessment)}"
            yield f"{name}: O-RADS {own.category}{risk}. {plan_text(own.least)}."


def risk_basis(assessment: Assessment, position: int) -> str:
    """What a lesion's band rests on, where that is not O-RADS."""
    own, results = assessment.advice[position], assessment.lesions[position]
    basis, _, _, estimate, *_ = own.reading
    if not own.band:
        return ""
    if basis == "risk" and estimate:
        return f"{_percent(estimate.risk, assessment)} by {model_name(estimate)}"
    if basis == "descriptor":
        return f"IOTA benign descriptor {results.descriptor}"
    if basis == "rmi":
        index, cut_off = results.scores["rmi1"].value, RMI_CUT_OFFS[assessment.settings.guideline]
        side = "at or above" if index >= cut_off else "below"
        return f"RMI I is {int(index)}, {side} the cut-off of {cut_off}"
    return ""


def _percent(risk: float, assessment: Assessment) -> str:
    return percent(risk, (*BAND_EDGES, assessment.settings.referral_risk))


def _headline(assessment: Assessment, lead: int) -> str:
    top = assessment.advice[lead]
    band, values = top.band, assessment.lesions[lead].findings.values
    if band and band.refers:
        return BANDS[band]
    if not assessment.finished:
        return "Unfinished"
    concerns = [_FLAGS[flag] for flag in assessment.flags]
    if values.get("pregnant") and top.orads:
        found = f"Pregnant: O-RADS {top.category}, no risk band"
    elif band:
        found = BANDS[band]
        concerns += ["O-RADS 4"] * (top.category == 4)
    else:
        found = _without_band(assessment)
    if not concerns:
        return found
    rest = lower_first(found)
    if all(own.finished for own in assessment.advice) and not values.get("pregnant"):
        rest = f"otherwise {rest}"
    return f"{upper_first(listed(concerns))}; {rest}"


def _without_band(assessment: Assessment) -> str:
    findings = [each.findings.values.get("finding", "lesion") for each in assessment.lesions]
    if "not-assessable" in findings:
        return "Not assessable"
    if any(each.category > 1 for each in assessment.advice):
        return BANDS[Band.LOW]
    if "lesion" in findings:
        return "Physiological finding"
    both = not assessment.undescribed and set(findings) == {"none"}
    return "Normal ovaries" if both else "No lesion"


@lru_cache(1024)
def _set_by(
    action: PlanAction, band: tuple[Basis | None, PlanAction], orads: Orads | None,
    flags: tuple[Flag, ...], threshold: float,
) -> str:  # fmt: skip
    causes = []
    if band == ("rmi", action) and action:
        causes.append("the RMI")
    elif band[1] is action and action:
        own = f"this clinic refers from {100 * threshold:g}%"
        causes.append(f"the risk ({_GUIDELINE if threshold == REFERRAL_RISK else own})")
    if orads and orads_plan(orads).action is action:
        causes.append(f"O-RADS {orads.category} ({orads_wording.row_text(orads)})")
    causes += [_FLAGS[flag] for flag in flags if AT_LEAST[flag].action is action]
    return f"Plan set by {listed(causes)}" if causes else ""


def _lacking(assessment: Assessment, position: int) -> str:
    own, findings = assessment.advice[position], assessment.lesions[position].findings
    if EXAM in findings.problems:
        return f"No advice: {findings.problems[EXAM]}"
    if own.unsettled:
        name = own.unsettled[0]
        return f"{label_of(name)}: is {written(findings.values[name])} in mm or in cm?"
    return why(Needs(*own.needs)) if own.needs else ""


def pending_ca125(assessment: Assessment) -> str | None:
    """What a CA 125 that is not there could change. None if there is nothing to say."""
    status = assessment.lesions[0].findings.values.get("ca125_status")
    # Nobody misses the marker beside normal ovaries, unless it was asked for.
    if status != "pending" and all(each.category <= 1 for each in assessment.advice):
        return None
    if (points := tipping_points(assessment)) is None:
        return None
    state = {"pending": "CA 125 is pending.", "not-requested": "CA 125 was not requested."}.get(
        status or "", "There is no CA 125."
    )
    if not points:
        if assessment.plan and assessment.plan.action is PlanAction.ONCOLOGY:
            return f"{state} No plausible result would change the plan."
        return f"{state} No result up to {HIGHEST_PLAUSIBLE:,} U/mL would change the plan."
    changes = (
        f"With any result: {words}."
        if value is None
        else f"{'Above' if rises else 'Below'} {value} U/mL: {words}."
        for value, rises, action in points
        for words in [lower_first(ACTION_SENTENCES[action])]
    )
    return " ".join((state, *changes))


def frequency_text(assessment: Assessment) -> tuple[str, str] | None:
    """The risk as women in 100, and its source."""
    if (found := women_in_100(assessment)) is None:
        return None
    count, lesion, at_most = found
    estimate = assessment.advice[lesion].reading.estimate
    assert estimate
    source = f"{_percent(estimate.risk, assessment)} by {model_name(estimate)}."
    share = {0: "Fewer than 1", 100: "More than 99"}.get(count, f"About {count}")
    if at_most:
        share = f"At most about {count}"
        source += " It also fits an IOTA benign descriptor, and such masses have a lower risk."
    sentence = f"{share} in 100 women with these findings have a malignant or borderline tumour."
    return sentence, source
