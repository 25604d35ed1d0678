"""The top line: the one rule for what may guide care.

1. IOTA's two-step strategy gives the band: a benign descriptor if one fits, else ADNEX.
2. A risk of 10% or more, or O-RADS 5, overrides any reassurance.
3. A local model that was no worse than ADNEX takes its place whenever it is the more cautious.
   A demonstration model never counts.
4. The highest-risk lesion leads, and nothing reassures while a lesion is unfinished.
5. In pregnancy there is no band, only O-RADS.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ovarian_desktop.assessment.results import Results
from ovarian_desktop.exam.fields import FIELDS
from ovarian_desktop.exam.findings import Needs
from ovarian_desktop.models.risk import Risk, RiskModel
from ovarian_desktop.scores.adnex import Adnex
from ovarian_desktop.scores.bands import REFERRAL_RISK, Band, band_of


class Advice(NamedTuple):
    """The advice for one lesion."""

    basis: str | None = None
    """What it rests on: "descriptor", "risk" or "orads". None if there is no advice yet."""
    band: Band | None = None
    concern: int = 0
    """Orders the lesions: the band, or where there is none, the O-RADS category."""
    finished: bool = False
    estimate: Adnex | Risk | None = None
    """The highest validated risk, even where a descriptor or O-RADS 5 gives the band."""
    needs: tuple[str, ...] = ()
    local_needs: tuple[str, ...] = ()
    """Optional answers without which the clinic's own model is left out."""

    @property
    def risk(self) -> float | None:
        """The validated risk behind the band, where the band rests on one."""
        return self.estimate.risk if self.estimate and self.basis == "risk" else None

    @property
    def refers(self) -> bool:
        return self.concern >= Band.INTERMEDIATE


def may_guide_care(model: RiskModel) -> bool:
    return model.card.joins_top_line and not model.card.simulated


def lesion_advice(results: Results, model: RiskModel) -> Advice:
    """`model` is the LS-SVM in use."""
    findings, orads = results.findings, results.orads
    if findings.values.get("pregnant") or not findings.has_lesion:
        if orads is None:
            return Advice(needs=results.scores["orads"].args)
        high = orads.category == 5 and not findings.values.get("pregnant")
        # An ovary that could not be seen may hold anything, so O-RADS 0 is unfinished.
        return Advice("orads", Band.HIGH if high else None, orads.category, orads.category != 0)
    local = results.lssvm if may_guide_care(model.part_for(findings)) else None
    waiting = [results.scores["adnex"], results.descriptor, results.scores["orads"]]
    local_needs: tuple[str, ...] = ()
    if isinstance(local, Needs):
        # A blood test may be weeks away, so only the scan's own questions hold up the line.
        optional = (name not in FIELDS or FIELDS[name].optional for name in local.fields)
        if all(optional) and findings.problems.keys().isdisjoint(local.fields):
            local_needs = local.fields
        else:
            waiting.append(local)
    needs = tuple([name for each in waiting if isinstance(each, Needs) for name in each.args])
    estimate: Adnex | Risk | None = results.adnex
    if isinstance(local, Risk) and (estimate is None or local.risk > estimate.risk):
        estimate = local
    basis, band = "risk", estimate and band_of(estimate.risk)
    if orads and orads.category == 5 and band is not Band.HIGH:
        basis, band = "orads", Band.HIGH
    elif estimate and estimate.risk < REFERRAL_RISK and isinstance(results.descriptor, str):
        basis, band = "descriptor", Band.ALMOST_CERTAINLY_BENIGN
    if not band or (needs and not band.refers):
        return Advice(needs=needs)
    return Advice(basis, band, band, not needs, estimate, needs, local_needs)


def leading_lesion(results: Sequence[Results], advice: Sequence[Advice]) -> int:
    """The position of the lesion whose advice is the exam's."""

    def precedence(position: int) -> tuple[bool, bool, int, float, int]:
        own, lesion = advice[position], results[position]
        category = lesion.orads.category if lesion.orads else 0
        risk = own.risk or (lesion.adnex.risk if lesion.adnex else 0)
        return own.refers, not (own.refers or own.finished), own.concern, risk, category

    return max(range(len(advice)), key=precedence) if len(advice) > 1 else 0
