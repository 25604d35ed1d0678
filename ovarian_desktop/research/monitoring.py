"""The operated lesions that count, each with what every score said of it beforehand."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from ovarian_desktop.exam.exam import parse_texts
from ovarian_desktop.progress import Progress
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.values import Operated
from ovarian_desktop.reports.exam.issuing import VERSION
from ovarian_desktop.scores.bands import REFERRAL_RISK, Band
from ovarian_desktop.scores.rmi import VERSIONS


class Score(NamedTuple):
    name: str
    positive: str
    """When it counts as calling a lesion malignant."""
    is_risk: bool = False


class Call(NamedTuple):
    value: float
    """Higher is more suspect. For a score that `is_risk`, the risk."""
    positive: bool


_REFERRAL = f"{REFERRAL_RISK:.0%} or more"
TOP_LINE = Score("Top line", "intermediate or high risk")
EXAMINER = Score("Examiner", "uncertain or malignant")
ADNEX = Score("ADNEX", _REFERRAL, is_risk=True)
LR2 = Score("LR2", _REFERRAL, is_risk=True)
SIMPLE_RULES = Score("Simple Rules", "inconclusive or malignant")
ORADS = Score("O-RADS", "4 or 5")
RMI = {n: Score(version.name, f"{version.cut_off} or more") for n, version in VERSIONS.items()}
PUBLISHED = (TOP_LINE, EXAMINER, ADNEX, LR2, SIMPLE_RULES, ORADS, *RMI.values())

_BANDS = dict(
    zip(
        ("Almost certainly benign", "Low risk", "Intermediate risk", "High risk"), Band, strict=True
    )
)
_SUSPICION = {"benign": 0, "uncertain": 1, "inconclusive": 1, "malignant": 2}


@dataclass(frozen=True)
class Lesion:
    case: int
    patient: str
    day: date | None
    side: str
    outcome: str
    simulated: bool
    imported: bool
    calls: Mapping[Score, Call]

    @property
    def malignant(self) -> bool:
        return self.outcome != "benign"


def operated_lesions(clinic: Clinic, with_imported: bool, progress: Progress) -> list[Lesion]:
    """A lesion that was scanned several times and entered with each scan counts by the last.

    That is taken to be so for the same patient, side and outcome within a year.
    """
    lesions: list[Lesion | None] = []
    last_scan: dict[tuple[str, str, str], tuple[int, date, int]] = {}
    for operated in clinic.outcomes.as_issued():
        progress(0, "Reading the cases")
        if operated.imported and not with_imported:
            continue
        lesion = _lesion(operated)
        if lesion.day:
            same = (lesion.patient, lesion.side, lesion.outcome)
            if same in last_scan:
                position, day, case = last_scan[same]
                if case != lesion.case and (lesion.day - day).days <= 365:
                    lesions[position] = None
            last_scan[same] = (len(lesions), lesion.day, lesion.case)
        lesions.append(lesion)
    return [lesion for lesion in lesions if lesion]


def _lesion(operated: Operated) -> Lesion:
    texts = {**operated.exam.patient, **operated.exam.lesions[operated.lesion]}
    wanted = ("exam_date", "side", "impression", "simulated")
    values = parse_texts({name: texts.get(name, "") for name in wanted})[0]
    results = operated.issued.lesions[operated.lesion]
    return Lesion(
        operated.case,
        operated.patient,
        values.get("exam_date"),
        values.get("side", ""),
        operated.outcome,
        bool(values.get("simulated")),
        operated.imported,
        dict(_calls(results, values.get("impression"), operated.issued.models)),
    )


def _calls(
    results: Mapping[str, Any], impression: str | None, models: list[str]
) -> Iterator[tuple[Score, Call]]:
    if band := _BANDS.get(results["lesion_band"]):
        yield TOP_LINE, Call(band, band.refers)
    for score, word in ((EXAMINER, impression), (SIMPLE_RULES, results["simple_rules"])):
        if word:
            yield score, Call(_SUSPICION[word], word != "benign")
    for score, risk in ((ADNEX, results["adnex_risk"]), (LR2, results["lr2_risk"])):
        if risk is not None:
            yield score, Call(risk, risk >= REFERRAL_RISK)
    if category := results["orads"]:
        yield ORADS, Call(category, category >= Band.INTERMEDIATE)
    for number, score in RMI.items():
        if (index := results[f"rmi{number}"]) is not None:
            yield score, Call(index, index >= VERSIONS[number].cut_off)
    if title := results["lssvm_model"]:
        name = next(model for model in models if model.startswith(title + VERSION))
        score = Score(name, "its decision as issued", is_risk=True)
        yield score, Call(results["lssvm_risk"], results["lssvm_decision"].startswith("malignant"))
