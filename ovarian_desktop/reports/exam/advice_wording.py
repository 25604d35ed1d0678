"""The top line in words, for the screen, the report and the table alike."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from ovarian_desktop.assessment.advice import Advice
from ovarian_desktop.assessment.assess import Assessment
from ovarian_desktop.assessment.ca125 import tipping_points
from ovarian_desktop.assessment.issued import advice_codes
from ovarian_desktop.assessment.reasons import women_in_100
from ovarian_desktop.assessment.results import Results
from ovarian_desktop.exam.fields import label_of
from ovarian_desktop.exam.findings import Needs
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.exam.rules import doubts
from ovarian_desktop.models.risk import Risk
from ovarian_desktop.reports.exam import orads_wording
from ovarian_desktop.reports.exam.reason_wording import why
from ovarian_desktop.reports.exam.remarks import doubt_text
from ovarian_desktop.scores.adnex import Adnex
from ovarian_desktop.scores.bands import REFERRAL_RISK, Band, percent
from ovarian_desktop.scores.registry import SCORES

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
_GUIDELINE = "ESGO/ISUOG/IOTA/ESGE 2021"
_STEPS: dict[int, str] = {
    Band.ALMOST_CERTAINLY_BENIGN: "Follow up, if free of symptoms",
    Band.LOW: "Manage in general gynaecology",
    **dict.fromkeys((Band.INTERMEDIATE, Band.HIGH), "Refer to a gynaecological oncology centre"),
}


class TopLineText(NamedTuple):
    headline: str
    next_step: str = ""
    basis: str = ""
    guideline: str = ""
    notes: tuple[str, ...] = ()


def top_line_text(assessment: Assessment) -> TopLineText:
    top, results = assessment.top_line, assessment.lesions[assessment.leading]
    headline, notes = stored_headline(advice_codes(top, results)), tuple(_notes(assessment))
    if top.basis is None:
        return TopLineText(headline, basis=why(Needs(*top.needs)), notes=notes)
    if top.basis == "orads" and (orads := results.orads):
        basis = f"O-RADS {orads.category}: {orads_wording.row_text(orads)}"
        guideline = orads_wording.GUIDELINE
    else:
        basis, guideline = _two_steps(top, results), _GUIDELINE
    return TopLineText(headline, _next_step(top, results), basis, guideline, notes)


def stored_headline(advice: Mapping[str, Any]) -> str:
    """From the codes of `assessment.issued`."""
    if advice["band"]:
        return BANDS[advice["band"]]
    if advice["pregnant"] and advice["orads"] is not None:
        return f"Pregnant: O-RADS {advice['orads']}, no risk band"
    if advice["orads"] == 0:
        return "Not assessable"
    return "No lesion" if advice["finished"] else "Unfinished"


def lesion_name(assessment: Assessment, position: int) -> str:
    side = assessment.lesions[position].findings.values.get("side")
    return f"Lesion {position + 1}" + (f" ({side})" if side in ("left", "right") else "")


def model_name(estimate: Adnex | Risk) -> str:
    if isinstance(estimate, Risk):
        return estimate.model.card.name
    return "ADNEX" if estimate.with_ca125 else "ADNEX without CA 125"


def pending_ca125(assessment: Assessment) -> str | None:
    """At which values the next step would change. None unless the result is pending."""
    if (points := tipping_points(assessment)) is None:
        return None
    if not points:
        return "CA 125 is pending, but no value would change the advice."
    changes = (
        ("at any value" if value is None else f"{'above' if rises else 'below'} about {value} U/mL")
        + f" ({_next_step(advice, results).lower()})"
        for value, rises, advice, results in points
    )
    return f"CA 125 is pending: the advice changes {' and '.join(changes)}."


def frequency_sentence(assessment: Assessment) -> str:
    if (count := women_in_100(assessment)) is None:
        return ""
    share = {0: "Fewer than 1", 100: "More than 99"}.get(count, f"About {count}")
    return f"{share} in 100 women with these findings have a malignant or borderline tumour."


def _next_step(advice: Advice, results: Results) -> str:
    if advice.basis == "orads" and results.orads:
        return orads_wording.management_text(results.orads)
    return _STEPS[advice.concern]


def _two_steps(advice: Advice, results: Results) -> str:
    assert advice.estimate
    if isinstance(key := results.descriptor, str) and advice.estimate.risk < REFERRAL_RISK:
        return f"IOTA benign descriptor {key}: {DESCRIPTORS[key]}"
    return f"{percent(advice.estimate.risk)} by {model_name(advice.estimate)}"


def _notes(assessment: Assessment) -> Iterator[str]:
    """The leading lesion's notes, and whatever in any lesion should give pause."""
    top, lesions = assessment.top_line, assessment.lesions
    yield from _lesion_notes(top, lesions[assessment.leading], assessment)
    for position, (lesion, own) in enumerate(zip(lesions, assessment.advice, strict=True)):
        name = lesion_name(assessment, position) if len(lesions) > 1 else ""
        if position != assessment.leading and not own.finished:
            unseen = lesion.findings.values.get("finding") == "not-assessable"
            yield f"{name} is not assessable." if unseen else f"{name} is unfinished."
        if cautions := " ".join(_cautions(lesion, own, top.refers)):
            yield f"{name}: {cautions}" if name else cautions
    one_of_two = len(lesions) == 1 and lesions[0].findings.values.get("bilateral")
    if one_of_two and top.finished and not top.refers:
        yield "Both sides have a lesion, and this advice is for the one described."


def _lesion_notes(advice: Advice, results: Results, assessment: Assessment) -> Iterator[str]:
    if results.findings.values.get("pregnant"):
        yield "No risk model has been validated in pregnancy."
    if advice.estimate and advice.basis == "orads":
        yield f"O-RADS 5 overrides a lower result ({_two_steps(advice, results)})."
    if advice.estimate and advice.basis == "risk":
        if isinstance(key := results.descriptor, str):
            yield f"Benign descriptor {key} fits, but the risk is {_two_steps(advice, results)}."
        for field in advice.estimate.out_of_range:
            yield f"{label_of(field)} is outside the range of {model_name(advice.estimate)}."
    if advice.local_needs:
        name = assessment.models.risk.part_for(results.findings).card.name
        yield f"{name} is not part of this advice yet. {why(Needs(*advice.local_needs))}."
    if advice.needs and advice.basis:
        yield f"This lesion is unfinished. {why(Needs(*advice.needs))}."


def _cautions(results: Results, advice: Advice, exam_refers: bool) -> Iterator[str]:
    if advice.band and (sentence := _disagreement(_votes(results))):
        yield sentence
    # Beside a referral, advice to review a cyst would read as a way out of it.
    if results.orads and not exam_refers:
        yield from orads_wording.label_notes(results.orads)
    for field, doubt in doubts(results.findings.values).items():
        if field.endswith("_mm"):
            yield f"{label_of(field)}: {doubt_text(doubt)}."


def _votes(results: Results) -> tuple[tuple[str, bool], ...]:
    votes = []
    for key in dict.fromkeys(("adnex", "orads", *results.scores)):
        if (score := SCORES[key]).line and (value := results.value(score)) is not None:
            name = f"O-RADS {value}" if key == "orads" else score.name
            if (refers := score.refers(value)) is not None:
                votes.append((name, refers))
    return tuple(votes)


@cache
def _disagreement(votes: tuple[tuple[str, bool], ...]) -> str | None:
    in_favour = [name for name, refers in votes if refers]
    against = [name for name, refers in votes if not refers]
    if not (in_favour and against):
        return None
    return f"The scores disagree: referral by {listed(in_favour)}, but not by {listed(against)}."
