"""The published scores of one lesion in words: the compact table of the screen and the report."""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from ovarian_desktop.assessment.results import Results
from ovarian_desktop.exam.fields import label_of
from ovarian_desktop.exam.findings import NotGiven
from ovarian_desktop.exam.listing import written
from ovarian_desktop.exam.parsing import AsTyped
from ovarian_desktop.scores.adnex import OUTCOMES, Adnex
from ovarian_desktop.scores.bands import REFERRAL_RISK, band_of, percent
from ovarian_desktop.scores.descriptors import DESCRIPTORS
from ovarian_desktop.scores.orads import GUIDELINE, Orads
from ovarian_desktop.scores.rmi import VERSIONS, Rmi
from ovarian_desktop.scores.simple_rules import FEATURES, SimpleRules

T = TypeVar("T")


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


def score_rows(results: Results) -> list[ScoreRow]:
    """ADNEX, O-RADS, Simple Rules, LR2 and RMI I."""
    adnex = _row("ADNEX", results.adnex, _adnex)
    if isinstance(descriptor := results.descriptor, str):
        fits = f"Benign descriptor {descriptor} fits: {DESCRIPTORS[descriptor]}."
        adnex = adnex._replace(details=(*adnex.details, fits))
    return [
        adnex,
        _row("O-RADS", results.orads, _orads),
        _row("Simple Rules", results.simple_rules, _simple_rules),
        _row("IOTA LR2", results.lr2, _lr2),
        rmi_rows(results)[0],
    ]


def rmi_rows(results: Results) -> list[ScoreRow]:
    """RMI I to IV."""
    return [
        _row(version.name, index, _rmi)
        for version, index in zip(VERSIONS.values(), results.rmi, strict=True)
    ]


def _row(name: str, result: T | NotGiven, word: Callable[[str, T], ScoreRow]) -> ScoreRow:
    if isinstance(result, NotGiven):
        return ScoreRow(name, "", str(result), brief=result.brief)
    return word(name, result)


def _adnex(_: str, score: Adnex) -> ScoreRow:
    band = band_of(score.risk)
    shares = zip(OUTCOMES.values(), score.probabilities, strict=True)
    details = [", ".join(f"{name} {percent(share, ())}" for name, share in shares) + "."]
    details += (f"{label_of(name)} is outside the model's range." for name in score.out_of_range)
    reading = band.label + (", but an input is out of range" if score.out_of_range else "")
    return ScoreRow(score.name, percent(score.risk), reading, band.refers, tuple(details))


def _orads(name: str, score: Orads) -> ScoreRow:
    notes = (note for note in score.notes if note != f"{score.management}.")
    details = (f"{score.management} ({GUIDELINE}).", *notes)
    reading = score.row[0].upper() + score.row[1:]
    refers = score.category >= 4 if score.category else None
    return ScoreRow(name, str(score.category), reading, refers, details)


def _simple_rules(name: str, score: SimpleRules) -> ScoreRow:
    refers = None if score.result == "inconclusive" else score.result == "malignant"
    reading = "; ".join(f"{key} {FEATURES[key]}" for key in score.features) or "No feature applies"
    brief = ", ".join(score.features) if len(score.features) > 2 else ""
    return ScoreRow(name, score.result.capitalize(), reading, refers, brief=brief)


def _lr2(name: str, risk: float) -> ScoreRow:
    refers = risk >= REFERRAL_RISK
    return ScoreRow(name, percent(risk), f"{_side(refers)} the 10% cut-off", refers)


def _rmi(name: str, score: Rmi) -> ScoreRow:
    factors = f"U {score.ultrasound} × M {score.menopause} × CA 125 {written(score.ca125)}"
    if score.version == 4:
        factors += f" × S {score.size}"
    details = (f"Ultrasound features: {', '.join(score.features) or 'none'}.",)
    if score.ultrasound == 0:
        reading = f"{factors}: with no ultrasound feature it is 0, whatever CA 125 is"
        return ScoreRow(name, "0", reading, False, details)
    # Rounded down, so that 199.6 does not read as the cut-off.
    value = f"{math.floor(score.value)}" if score.value >= 1 else "<1"
    if isinstance(score.ca125, AsTyped) and score.value >= 1:
        value = score.ca125.text[0] + value
    reading = f"{factors}: {_side(score.high).lower()} the cut-off of {score.cut_off}"
    return ScoreRow(name, value, reading, score.high, details)


def _side(high: bool) -> str:
    return "At or above" if high else "Below"
