"""The top line: the one rule for what may guide care.

1. IOTA's two-step strategy gives the band: a benign descriptor if one fits, else ADNEX.
2. A risk of 10% or more, or O-RADS 5, overrides any reassurance.
3. A local model that was no worse than ADNEX takes its place whenever it is the more cautious.
   A demonstration model never counts.
4. The highest-risk lesion leads, and nothing reassures while a lesion is unfinished.
5. In pregnancy there is no band, only O-RADS.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from ovarian_desktop.assessment.results import Results
from ovarian_desktop.exam.fields import FIELDS, label_of
from ovarian_desktop.exam.findings import Findings, Needs, NotGiven
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.exam.rules import doubts
from ovarian_desktop.models.risk import Risk, RiskModel
from ovarian_desktop.scores import bands, orads
from ovarian_desktop.scores.adnex import Adnex
from ovarian_desktop.scores.bands import REFERRAL_RISK, Band, band_of, percent
from ovarian_desktop.scores.descriptors import DESCRIPTORS
from ovarian_desktop.scores.orads import Orads
from ovarian_desktop.scores.rmi import Rmi
from ovarian_desktop.scores.simple_rules import SimpleRules


class Advice(NamedTuple):
    """What the top line says, for one lesion or for the exam."""

    headline: str
    next_step: str = ""
    basis: str = ""
    """The model and its figure."""
    guideline: str = ""
    band: Band | None = None
    risk: float | None = None
    """The validated risk behind the band, where the band rests on one."""
    concern: int = 0
    """Orders the lesions: the band, or where there is none, the O-RADS category."""
    finished: bool = True
    notes: tuple[str, ...] = ()


def may_guide_care(model: RiskModel) -> bool:
    return model.card.joins_top_line and not model.card.simulated


def lesion_advice(results: Results, model: RiskModel) -> Advice:
    """`model` is the LS-SVM in use."""
    findings = results.findings
    if findings.values.get("pregnant") or not findings.has_lesion:
        return _by_orads_alone(results)
    part = model.part_for(findings)
    local = results.lssvm if may_guide_care(part) else None
    waiting = [results.scores["adnex"], results.descriptor, results.scores["orads"]]
    notes: list[str] = []
    if isinstance(local, Needs):
        # A blood test may be weeks away, so only the scan's own questions hold up the line.
        optional = (name not in FIELDS or FIELDS[name].optional for name in local.fields)
        if all(optional) and findings.problems.keys().isdisjoint(local.fields):
            notes.append(f"{part.card.name} is not part of this advice yet. {local}.")
        else:
            waiting.append(local)
    needs = [name for each in waiting if isinstance(each, Needs) for name in each.args]
    advice = _by_two_steps(results, local if isinstance(local, Risk) else None)
    advice = _overridden_by_orads(advice, results.orads)
    if advice is None or (needs and advice.concern < Band.INTERMEDIATE):
        return Advice("Unfinished", basis=str(Needs(*needs)), finished=False)
    if needs:
        notes.append(f"This lesion is unfinished. {Needs(*needs)}.")
    return advice._replace(finished=not needs, notes=(*advice.notes, *notes)) if notes else advice


def _by_two_steps(results: Results, local: Risk | None) -> Advice | None:
    risks: list[tuple[float, str, tuple[str, ...]]] = []
    if isinstance(adnex := results.adnex, Adnex):
        risks.append((adnex.risk, adnex.name, adnex.out_of_range))
    if local:
        risks.append((local.risk, local.model.card.name, local.out_of_range))
    if not risks:
        return None
    risk, name, beyond = max(risks)
    descriptor = results.descriptor
    if isinstance(descriptor, str) and risk < REFERRAL_RISK:
        basis = f"IOTA benign descriptor {descriptor}: {DESCRIPTORS[descriptor]}"
        return _banded(Band.ALMOST_CERTAINLY_BENIGN, basis, None, [])
    basis = f"{percent(risk)} by {name}"
    notes = [f"{label_of(field)} is outside the range of {name}." for field in beyond]
    if isinstance(descriptor, str):
        notes.insert(0, f"Benign descriptor {descriptor} fits, but the risk is {basis}.")
    return _banded(band_of(risk), basis, risk, notes)


def _banded(band: Band, basis: str, risk: float | None, notes: list[str]) -> Advice:
    return Advice(
        band.label, band.next_step, basis, bands.GUIDELINE, band, risk, band, notes=tuple(notes)
    )


def _overridden_by_orads(advice: Advice | None, score: Orads | None) -> Advice | None:
    if not isinstance(score, Orads) or score.category < 5 or (advice and advice.band is Band.HIGH):
        return advice
    notes = (f"O-RADS 5 overrides a lower result ({advice.basis}).",) if advice else ()
    basis = f"O-RADS 5: {score.row}"
    return Advice(
        Band.HIGH.label, score.management, basis, orads.GUIDELINE, Band.HIGH, None, 5, notes=notes
    )


def _by_orads_alone(results: Results) -> Advice:
    score, pregnant = results.scores["orads"], results.findings.values.get("pregnant")
    notes = ("No risk model has been validated in pregnancy.",) if pregnant else ()
    if isinstance(score, NotGiven):
        return Advice("Unfinished", basis=str(score), finished=False, notes=notes)
    if pregnant:
        headline = f"Pregnant: O-RADS {score.category}, no risk band"
    else:
        headline = {0: "Not assessable", 1: "No lesion", 5: Band.HIGH.label}[score.category]
    return Advice(
        headline,
        score.management,
        f"O-RADS {score.category}: {score.row}",
        orads.GUIDELINE,
        band=Band.HIGH if score.category == 5 and not pregnant else None,
        concern=score.category,
        # An ovary that could not be seen may hold anything.
        finished=score.category != 0,
        notes=notes,
    )


def leading_lesion(results: Sequence[Results], advice: Sequence[Advice]) -> int:
    """The position of the lesion whose advice is the exam's."""

    def precedence(position: int) -> tuple[bool, bool, int, float, int]:
        own, lesion = advice[position], results[position]
        refers = own.concern >= Band.INTERMEDIATE
        category = lesion.orads.category if isinstance(lesion.orads, Orads) else 0
        adnex = lesion.adnex.risk if isinstance(lesion.adnex, Adnex) else 0
        return refers, not (refers or own.finished), own.concern, own.risk or adnex, category

    return max(range(len(advice)), key=precedence) if len(advice) > 1 else 0


def lesion_name(findings: Findings, position: int) -> str:
    side = findings.values.get("side")
    return f"Lesion {position + 1}" + (f" ({side})" if side in ("left", "right") else "")


def top_line(results: Sequence[Results], advice: Sequence[Advice]) -> Advice:
    """The leading lesion's advice, with whatever in any lesion should give pause."""
    lead = leading_lesion(results, advice)
    top, notes = advice[lead], list(advice[lead].notes)
    refers = top.concern >= Band.INTERMEDIATE
    for position, (lesion, own) in enumerate(zip(results, advice, strict=True)):
        name = lesion_name(lesion.findings, position) if len(results) > 1 else ""
        if position != lead and not own.finished:
            unseen = lesion.findings.values.get("finding") == "not-assessable"
            notes.append(f"{name} is {'not assessable' if unseen else 'unfinished'}.")
        if cautions := " ".join(_cautions(lesion, own, refers)):
            notes.append(f"{name}: {cautions}" if name else cautions)
    one_of_two = len(results) == 1 and results[0].findings.values.get("bilateral")
    if one_of_two and top.finished and not refers:
        notes.append("Both sides have a lesion, and this advice is for the one described.")
    return top._replace(notes=tuple(notes)) if len(notes) > len(top.notes) else top


def _cautions(results: Results, advice: Advice, exam_refers: bool) -> Iterator[str]:
    if sentence := _disagreement(results, advice):
        yield sentence
    # Beside a referral, advice to review a cyst would read as a way out of it.
    if isinstance(results.orads, Orads) and not exam_refers:
        yield from results.orads.notes
    for field, doubt in doubts(results.findings.values).items():
        if field.endswith("_mm"):
            yield f"{label_of(field)}: {doubt}."


def _disagreement(results: Results, advice: Advice) -> str | None:
    """One sentence, if the validated scores differ about referral."""
    if advice.band is None:
        return None
    refers: dict[str, bool] = {}
    if isinstance(results.adnex, Adnex):
        refers["ADNEX"] = results.adnex.risk >= REFERRAL_RISK
    if isinstance(results.orads, Orads):
        refers[f"O-RADS {results.orads.category}"] = results.orads.category >= 4
    if isinstance(results.scores["lr2"], float):
        refers["LR2"] = results.scores["lr2"] >= REFERRAL_RISK
    rules = results.scores["simple_rules"]
    if isinstance(rules, SimpleRules) and rules.result != "inconclusive":
        refers["Simple Rules"] = rules.result == "malignant"
    if isinstance(results.scores["rmi1"], Rmi):
        refers["RMI I"] = results.scores["rmi1"].value >= 200
    return _for_and_against(tuple(refers.items()))


@cache
def _for_and_against(refers: tuple[tuple[str, bool], ...]) -> str | None:
    in_favour = [name for name, refer in refers if refer]
    against = [name for name, refer in refers if not refer]
    if not (in_favour and against):
        return None
    return f"The scores disagree: referral by {listed(in_favour)}, but not by {listed(against)}."
