"""The published scores of one lesion in words: the compact table of the screen and the report."""

import math
from collections.abc import Iterable
from functools import singledispatch
from itertools import compress
from typing import NamedTuple

from ovarian_desktop.assessment.advice import Advice
from ovarian_desktop.assessment.assess import Assessment
from ovarian_desktop.exam.fields import label_of
from ovarian_desktop.exam.findings import NotGiven
from ovarian_desktop.exam.listing import upper_first, written
from ovarian_desktop.exam.parsing import AsTyped
from ovarian_desktop.exam.sizes import SIZES
from ovarian_desktop.reports.exam.advice_wording import DESCRIPTORS, model_name
from ovarian_desktop.reports.exam.orads_wording import (
    GUIDELINE,
    label_notes,
    management_text,
    row_text,
)
from ovarian_desktop.reports.exam.reason_wording import briefly, why
from ovarian_desktop.scores.adnex import Adnex
from ovarian_desktop.scores.bands import BAND_EDGES, complement, percent
from ovarian_desktop.scores.orads import Orads
from ovarian_desktop.scores.registry import Score
from ovarian_desktop.scores.rmi import Rmi
from ovarian_desktop.scores.simple_rules import SimpleRules

_LONG_NAMES = {"lr2": "IOTA LR2"}
_ADNEX_OUTCOMES = ("Benign", "Borderline", "Stage I", "Stage II–IV", "Metastatic")
_FEATURES = {
    "B1": "unilocular",
    "B2": "solid part under 7 mm",
    "B3": "acoustic shadows",
    "B4": "smooth multilocular, under 100 mm",
    "B5": "no flow",
    "M1": "irregular solid tumour",
    "M2": "ascites",
    "M3": "four or more papillations",
    "M4": "irregular multilocular-solid, 100 mm or more",
    "M5": "very strong flow",
}
_RMI_FEATURES = ("multilocular", "solid areas", "bilateral", "ascites", "deposits")


class ScoreRow(NamedTuple):
    name: str
    value: str
    """Empty when the score cannot be given; `reading` then says why."""
    reading: str
    refers: bool | None = None
    """Whether it points to referral. None is neither."""
    details: tuple[str, ...] = ()
    brief: str = ""
    """The reading cut to one line, where the whole of it may be long."""


def score_rows(assessment: Assessment, lesion: int) -> list[ScoreRow]:
    """The line of each score that has one."""
    return [score_row(score, assessment, lesion) for score in assessment.settings.scores]


def score_row(score: Score, assessment: Assessment, lesion: int) -> ScoreRow:
    results, advice = assessment.lesions[lesion], assessment.advice[lesion]
    result = (advice.orads if score.id == "orads" else None) or results.scores[score.id]
    name = _LONG_NAMES.get(score.id, score.name)
    if isinstance(result, NotGiven):
        return ScoreRow(name, "", why(result), brief=briefly(result))
    if reason := withheld(advice, score.inputs, is_model=score.is_model):
        return ScoreRow(name, "", reason)
    row = ScoreRow(name, "", "")
    if (value := score.value(result)) is not None:
        cut_off = (
            f"{100 * score.cut_off:g}% cut-off" if score.is_risk else f"cut-off of {score.cut_off}"
        )
        reading = f"{'At or above' if score.positive(value) else 'Below'} the {cut_off}"
        row = ScoreRow(name, written_value(score, value), reading, score.refers(value))
    row = _described(result, score, row)
    if score.id == "adnex" and isinstance(descriptor := results.descriptor, str):
        fits = f"Benign descriptor {descriptor} fits: {DESCRIPTORS[descriptor]}."
        return row._replace(details=(*row.details, fits))
    return row


def withheld(advice: Advice, inputs: Iterable[str] = SIZES, *, is_model: bool = True) -> str:
    """Why a result that could be worked out is not shown. Empty if it is shown."""
    if advice.unsettled and not set(inputs).isdisjoint(advice.unsettled):
        return "Needs: the size's unit, mm or cm"
    return "Does not apply to a physiological finding" if is_model and advice.category == 1 else ""


def written_value(score: Score, value: float) -> str:
    if score.grades:
        return score.grades[int(value)]
    # An index is rounded down, so that 199.6 does not read as the cut-off.
    return percent(value, (*BAND_EDGES, score.cut_off)) if score.is_risk else str(math.floor(value))


@singledispatch
def _described(result: object, score: Score, row: ScoreRow) -> ScoreRow:
    """`row` gives the value against the cut-off. Some kinds of result have more to say."""
    return row


@_described.register
def _adnex(score: Adnex, _: Score, row: ScoreRow) -> ScoreRow:
    details = [", ".join(f"{name} {figure}" for name, figure, _ in adnex_shares(score)) + "."]
    details += (f"{label_of(name)} is outside the model's range." for name in score.out_of_range)
    reading = row.reading + (", but an input is out of range" if score.out_of_range else "")
    return row._replace(name=model_name(score), reading=reading, details=tuple(details))


def adnex_shares(score: Adnex) -> list[tuple[str, str, float]]:
    shares = [percent(share, ()) for share in score.probabilities[1:]]
    return list(
        zip(_ADNEX_OUTCOMES, (complement(score.risk), *shares), score.probabilities, strict=True)
    )


@_described.register
def _orads(score: Orads, _: Score, row: ScoreRow) -> ScoreRow:
    reading = upper_first(row_text(score))
    details = (f"By {GUIDELINE} alone: {management_text(score)}.", *label_notes(score))
    return ScoreRow(row.name, str(score.category), reading, row.refers, details)


@_described.register
def _simple_rules(score: SimpleRules, _: Score, row: ScoreRow) -> ScoreRow:
    reading = "; ".join(f"{key} {_FEATURES[key]}" for key in score.features) or "No feature applies"
    brief = ", ".join(score.features) if len(score.features) > 2 else ""
    return ScoreRow(row.name, score.result.capitalize(), reading, row.refers, brief=brief)


@_described.register
def _rmi(score: Rmi, _: Score, row: ScoreRow) -> ScoreRow:
    factors = f"U {score.ultrasound} × M {score.menopause} × CA 125 {written(score.ca125)}"
    if score.size:
        factors += f" × S {score.size}"
    features = ", ".join(compress(_RMI_FEATURES, score.present))
    row = row._replace(details=(f"Ultrasound features: {features or 'none'}.",))
    if score.ultrasound == 0:
        reading = f"{factors}: with no ultrasound feature it is 0, whatever CA 125 is"
        return row._replace(reading=reading)
    sign = score.ca125.text[0] if isinstance(score.ca125, AsTyped) else ""
    value = sign + row.value if score.value >= 1 else "<1"
    return row._replace(value=value, reading=f"{factors}: {row.reading.lower()}")
