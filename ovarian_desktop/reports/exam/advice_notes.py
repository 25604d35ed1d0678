"""The sentences under the top line: the flags, and whatever else should give pause."""

from collections.abc import Iterator
from functools import cache

from ovarian_desktop.assessment.advice import Advice, orads_plan
from ovarian_desktop.assessment.assess import Assessment
from ovarian_desktop.assessment.flags import CA125_LIMITS, Flag
from ovarian_desktop.assessment.plan import PlanAction
from ovarian_desktop.assessment.results import Results
from ovarian_desktop.assessment.settings import RMI_CUT_OFFS
from ovarian_desktop.exam.fields import label_of
from ovarian_desktop.exam.findings import Needs, NotGiven
from ovarian_desktop.exam.listing import listed, written
from ovarian_desktop.exam.rules import SOLID_PART
from ovarian_desktop.reports.exam import orads_wording
from ovarian_desktop.reports.exam.advice_wording import lesion_name, model_name
from ovarian_desktop.reports.exam.growth_wording import change_text
from ovarian_desktop.reports.exam.reason_wording import why
from ovarian_desktop.scores.bands import percent

_FLAGS = {
    Flag.ACUTE_PAIN: "Acute pain: torsion or rupture must be ruled out today.",
    Flag.IMPRESSION: "The examiner's impression is malignant.",
    Flag.GROWTH: "The lesion has grown by half or more.",
    Flag.HISTORY: "She has had ovarian cancer, and O-RADS assumes average risk.",
    Flag.INHERITED_RISK: "She has an inherited risk, and O-RADS assumes average risk.",
}
_CA125 = {
    True: "CA 125 is {} U/mL, over {} after the menopause.",
    False: "CA 125 is {} U/mL, over {} before the menopause.",
    None: "CA 125 is {} U/mL, over {}.",
}


def flag_sentences(assessment: Assessment) -> tuple[str, ...]:
    sentences: list[str] = []
    for flag in assessment.flags:
        if flag is Flag.CA125:
            values = assessment.lesions[0].findings.values
            after = values.get("postmenopausal")
            sentences.append(
                _CA125[after].format(written(values["ca125"]), CA125_LIMITS[bool(after)])
            )
            if assessment.plan and assessment.plan.action < PlanAction.ONCOLOGY:
                sentences.append("Consider asking an oncologist.")
        elif assessment.several and flag in (Flag.IMPRESSION, Flag.GROWTH):
            flagged = (at for at, own in enumerate(assessment.advice) if flag in own.flags)
            sentences.append(
                f"{listed(lesion_name(assessment, at) for at in flagged)}: {_FLAGS[flag]}"
            )
        else:
            sentences.append(_FLAGS[flag])
    return tuple(sentences)


def notes(assessment: Assessment, changes: bool) -> Iterator[str]:
    plan, lesions = assessment.plan, assessment.lesions
    first = lesions[0].findings.values
    referred = plan is not None and plan.action >= PlanAction.SPECIALIST_IMAGING
    for position, (results, own) in enumerate(zip(lesions, assessment.advice, strict=True)):
        said = [change_text(own.change)] if changes and own.change else []
        said += _of_lesion(results, own, assessment, referred)
        if said and assessment.several:
            said = [f"{lesion_name(assessment, position)}: {' '.join(said)}"]
        yield from said
    if first.get("pregnant"):
        yield "No risk model has been validated in pregnancy."
    if first.get("age", 40) < 40 and any(
        results.findings.values.get("lesion_type") in SOLID_PART and own.category > 1
        for results, own in zip(lesions, assessment.advice, strict=True)
    ):
        yield "Under 40, with solid tissue: consider LDH, AFP and hCG."
    if not assessment.finished:
        return
    reassures = plan is not None and plan.action < PlanAction.GYNAECOLOGIST
    if reassures and "history_ovarian_cancer" not in first and assessment.top_line.category > 1:
        yield "Earlier ovarian cancer is unanswered, and the plan assumes average risk."
    if assessment.one_of_two:
        yield "Both sides have a lesion, and this advice is for the one described."
    elif sides := assessment.undescribed:
        if len(sides) == 1 and len(lesions) == 1:
            yield f"The {sides[0]} side is not described."
        elif len(lesions) == 1:
            yield "The other side is not described."
        else:
            yield f"Nothing is described on the {listed(sides, 'or')} side."


def _of_lesion(
    results: Results, own: Advice, assessment: Assessment, referred: bool
) -> Iterator[str]:
    basis, _, action, estimate, _, local_needs = own.reading
    if (orads := own.orads) and orads.label:
        yield from orads_wording.label_notes(orads)
    # Beside a referral, advice to review a cyst would read as a way out of it.
    if orads and own.finished and not referred and (advised := orads_wording.more_advice(orads)):
        yield advised
    if not own.band:
        return
    if estimate and basis == "orads":
        yield f"O-RADS 5 overrides {percent(estimate.risk)} by {model_name(estimate)}."
    elif estimate and basis == "risk":
        if action and isinstance(results.descriptor, str):
            yield f"Benign descriptor {results.descriptor} fits, but the risk overrides it."
        if orads and orads.row.startswith("typical") and action > orads_plan(orads).action:
            yield orads_wording.label_overridden(orads, model_name(estimate))
        for field in estimate.out_of_range:
            yield f"{label_of(field)} is outside the range of {model_name(estimate)}."
    if local_needs:
        name = assessment.models.risk.part_for(results.findings).card.name
        yield f"{name} is not part of this advice yet. {why(Needs(*local_needs))}."
    if estimate and assessment.settings.guideline in RMI_CUT_OFFS:
        yield "The RMI needs CA 125, so IOTA's two steps stand in for it."
    if results.findings.has_lesion and (sentence := _disagreement(results, assessment)):
        yield sentence


def _disagreement(results: Results, assessment: Assessment) -> str | None:
    scores = results.scores
    votes = [
        (score.name, refers)
        for score in assessment.settings.scores
        if not isinstance(result := scores[score.id], NotGiven)
        and (value := score.value(result)) is not None
        and (refers := score.refers(value)) is not None
    ]
    return _for_and_against(tuple(votes))


@cache
def _for_and_against(votes: tuple[tuple[str, bool], ...]) -> str | None:
    in_favour = [name for name, refers in votes if refers]
    against = [name for name, refers in votes if not refers]
    if not (in_favour and against):
        return None
    return f"The scores disagree: referral by {listed(in_favour)}, but not by {listed(against)}."
