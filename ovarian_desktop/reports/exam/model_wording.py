"""The trained models' results in words, for the screen and the report alike."""

from collections.abc import Sequence
from typing import NamedTuple

from ovarian_desktop.assessment.assess import Assessment
from ovarian_desktop.assessment.reasons import OTHERS
from ovarian_desktop.exam.fields import FIELDS, label_of
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.listing import written
from ovarian_desktop.models.decision import Decision
from ovarian_desktop.models.risk import Risk
from ovarian_desktop.models.tumour_types import Types
from ovarian_desktop.scores.bands import BAND_EDGES, complement, percent


class RiskWording(NamedTuple):
    malignant: str
    benign: str
    interval: str
    decision: str
    legend: str


def decision_text(decision: Decision) -> str:
    word = "malignant" if decision.malignant else "benign"
    return f"{word} (uncertain: examine further)" if decision.uncertain else word


def risk_wording(risk: Risk, assessment: Assessment) -> RiskWording:
    scale = assessment.scale(risk)
    edges = (*BAND_EDGES, scale.cut_off, *scale.uncertain)
    # Rounded as the risk is, so that the two figures compare as the sentence says.
    cut_off = f"its {percent(scale.cut_off, edges)} cut-off"
    classed = scale.decision(risk.risk)
    if classed.malignant:
        decision = f"Reaches {cut_off}: classed {decision_text(classed)}"
    elif assessment.finished:
        decision = f"Below {cut_off}: classed {decision_text(classed)}"
    else:
        decision = "Not classed until the exam is finished"
    low, high = (percent(edge, ()) for edge in scale.uncertain)
    zone = f" Hatched: uncertain, {low} to {high}." if low != high else ""
    levels = (
        f"{level:g} (bold)" if level == scale.level else f"{level:g}"
        for level in sorted(scale.levels)
    )
    interval = ""
    if risk.has_interval:
        limits = f"{percent(risk.low, edges)} to {percent(risk.high, edges)}"
        interval = f"{risk.model.interval_level:.0%} interval {limits}"
    return RiskWording(
        percent(risk.risk, edges),
        complement(risk.risk, edges),
        interval,
        decision,
        f"Lines: levels {', '.join(levels)}.{zone}",
    )


def type_shares(types: Types) -> list[tuple[str, str, float]]:
    """Each malignant type's share of the malignant risk: name, figure and value.

    The type model is not the one behind the risk, so its own benign share is never shown.
    """
    shares = dict(zip(types.model.types, types.probabilities, strict=True))
    del shares["benign"]
    total = sum(shares.values())
    return [(name.capitalize(), percent(p / total, ()), p / total) for name, p in shares.items()]


def finding_text(name: str, findings: Findings) -> str:
    """One of the reasons for a risk."""
    if name not in findings.values:
        return "Other findings" if name == OTHERS else label_of(name)
    unit = FIELDS[name].unit if name in FIELDS else ""
    return f"{label_of(name)}: {written(findings.values[name])} {unit}".rstrip()


def beyond_training(fields: Sequence[str]) -> str:
    """A warning, or nothing if every input is within the model's training range."""
    return f"Outside the training range: {', '.join(map(label_of, fields))}." if fields else ""
