"""The words for bands, plans and lesions, wherever they are shown."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, Literal

from ovarian_desktop.assessment.assess import Assessment
from ovarian_desktop.assessment.plan import ACTIONS, Plan, PlanAction
from ovarian_desktop.exam.fields import SIDES
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.models.risk import Risk
from ovarian_desktop.scores.adnex import Adnex
from ovarian_desktop.scores.bands import Band

BANDS: dict[int, str] = {
    Band.ALMOST_CERTAINLY_BENIGN: "Almost certainly benign",
    Band.LOW: "Low risk",
    Band.INTERMEDIATE: "Intermediate risk",
    Band.HIGH: "High risk",
}
DESCRIPTORS = {
    "BD1": "unilocular ground-glass cyst under 100 mm, before the menopause",
    "BD2": "unilocular mixed cyst with shadows, under 100 mm, before the menopause",
    "BD3": "smooth anechoic unilocular cyst under 100 mm",
    "BD4": "smooth unilocular cyst under 100 mm",
}
ACTION_WORDS = {
    "none": "No follow-up",
    "rescan": "Rescan",
    "gynaecologist": "Gynaecologist",
    "specialist-imaging": "Specialist imaging",
    "oncology": "Oncology",
}
"""By code, for a list or a table."""
ACTION_SENTENCES = {
    PlanAction.NONE: "No follow-up",
    PlanAction.RESCAN: "Scan again",
    PlanAction.GYNAECOLOGIST: "See a gynaecologist",
    PlanAction.SPECIALIST_IMAGING: "Specialist scan or MRI",
    PlanAction.ONCOLOGY: "Refer to gynaecological oncology",
}
PARTLY_CLEAR = "No follow-up for what is described"

PlanTone = Literal["plain", "info", "good", "caution", "danger"]
_TONES: tuple[PlanTone, ...] = ("good", "info", "caution", "caution", "danger")


@cache
def plan_parts(plan: Plan, *, own: bool = False) -> tuple[str, str]:
    """What to do, and what goes with it. `own` is for the examiner's plan."""
    action, months, today = plan
    if today and action is PlanAction.GYNAECOLOGIST:
        return "See a gynaecologist today", ""
    if today:
        return ACTION_SENTENCES[action], "See a gynaecologist today"
    if months is None:
        return ACTION_SENTENCES[action], ""
    interval = "1 month" if months == 1 else f"{months:g} months"
    if months == 2 and not own:
        interval = "2–3 months"
    if action is PlanAction.RESCAN:
        return f"Scan again in {interval}", ""
    if own:
        return ACTION_SENTENCES[action], f"Scan again in {interval}"
    return ACTION_SENTENCES[action], f"Scan again within {interval}, unless it is removed"


def plan_text(plan: Plan, *, own: bool = False) -> str:
    return ". ".join(filter(None, plan_parts(plan, own=own)))


def own_plan_text(assessment: Assessment) -> str:
    """The examiner's own plan with its reason, or nothing if they set none."""
    if (plan := assessment.own_plan) is None:
        return ""
    reason = assessment.lesions[0].findings.values.get("own_plan_reason")
    why = f"Reason: {reason.removesuffix('.')}." if reason else "No reason is given."
    return f"The examiner's own plan: {plan_text(plan, own=True)}. {why}"


def stored_headline(advice: Mapping[str, Any]) -> str:
    """The plan, from the codes of `assessment.issued`. Format 1 had a band and no plan."""
    if action := advice.get("action"):
        plan = Plan(ACTIONS[action], advice["rescan_months"], advice["today"])
        partial = action == "none" and not (advice.get("clears", True) or advice["pregnant"])
        return PARTLY_CLEAR if partial else plan_parts(plan)[0]
    if advice["orads"] == 0 and (advice["finished"] or "clears" not in advice):
        return "Not assessable"
    if "action" in advice or not advice["finished"]:
        return BANDS[advice["band"]] if (advice["band"] or 0) >= Band.INTERMEDIATE else "Unfinished"
    if advice["pregnant"]:
        return f"Pregnant: O-RADS {advice['orads']}, no risk band"
    return BANDS.get(advice["band"], "No lesion")


def tone_of(advice: Mapping[str, Any]) -> PlanTone:
    """The plan's colour, from the codes of `assessment.issued`."""
    if not advice.get("action"):
        return "danger" if (advice["band"] or 0) >= Band.INTERMEDIATE else "plain"
    if advice["today"]:
        return "danger"
    tone = _TONES[ACTIONS[advice["action"]]]
    return "plain" if tone == "good" and not advice.get("clears") else tone


def lesion_name(assessment: Assessment, position: int) -> str:
    return name_among([each.findings for each in assessment.lesions], position)


def name_among(lesions: Sequence[Findings], position: int) -> str:
    findings = lesions[position]
    side = findings.values.get("side", "")
    if not findings.has_lesion:
        return {"left": "Left ovary", "right": "Right ovary"}.get(side, f"Ovary {position + 1}")
    number = sum(each.has_lesion for each in lesions[: position + 1])
    return f"Lesion {number}" + (f" ({side})" if side in SIDES else "")


def model_name(estimate: Adnex | Risk) -> str:
    if isinstance(estimate, Risk):
        return estimate.model.card.name
    return "ADNEX" if estimate.with_ca125 else "ADNEX without CA 125"
