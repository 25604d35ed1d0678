"""The one rule for what may guide care. It gives a risk and a plan (see docs/scores.md).

A lesion's action is the most urgent of its band's, O-RADS's and its flags'. The most urgent
lesion leads, and nothing reassures while anything is unfinished or in contradiction.
"""

from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

from ovarian_desktop.assessment.flags import AT_LEAST, CA125_LIMITS, Flag, flags_of, is_over
from ovarian_desktop.assessment.growth import Change, at_follow_up, change_of
from ovarian_desktop.assessment.plan import Plan, PlanAction
from ovarian_desktop.assessment.results import Results
from ovarian_desktop.assessment.settings import RMI_CUT_OFFS, Settings
from ovarian_desktop.exam.earlier import EarlierLesion
from ovarian_desktop.exam.fields import FIELDS, PERSONAL
from ovarian_desktop.exam.findings import EXAM, Needs, NotGiven
from ovarian_desktop.models.card import TopLineRole
from ovarian_desktop.models.risk import Risk, RiskModel
from ovarian_desktop.scores.adnex import Adnex
from ovarian_desktop.scores.bands import REFERRAL_RISK, Band, band_of
from ovarian_desktop.scores.orads import Orads
from ovarian_desktop.scores.orads_management import MONTHS, Management

NONE, RESCAN, GYNAECOLOGIST, SPECIALIST_IMAGING, ONCOLOGY = PlanAction
_BY_CATEGORY = (NONE, NONE, NONE, GYNAECOLOGIST, SPECIALIST_IMAGING, ONCOLOGY)
_NOT_CLINICAL = {*PERSONAL, "exam_date", "outcome", "simulated"}
_NOTHING = Plan(NONE)

Basis = Literal["descriptor", "risk", "rmi", "orads"]


class BandReading(NamedTuple):
    """What the clinic's guideline makes of a lesion, before O-RADS's management and the flags."""

    basis: Basis | None = None
    band: Band | None = None
    action: PlanAction = NONE
    estimate: Adnex | Risk | None = None
    """The validated risk that counts, even where something else gives the band."""
    needs: tuple[str, ...] = ()
    local_needs: tuple[str, ...] = ()
    """Optional answers without which the clinic's own model is left out."""


_NO_BAND = BandReading()


class Advice(NamedTuple):
    """The advice for one lesion, or for an ovary that has none."""

    least: Plan = _NOTHING
    """What is known so far calls for at least this."""
    reading: BandReading = _NO_BAND
    orads: Orads | None = None
    """With the management of a later scan, if this is one."""
    flags: tuple[Flag, ...] = ()
    change: Change | None = None
    needs: tuple[str, ...] = ()
    """Fields to answer or to correct."""
    unsettled: tuple[str, ...] = ()
    """Sizes that may be in centimetres, and would then change the plan."""
    finished: bool = False

    @property
    def plan(self) -> Plan | None:
        """While the lesion is unfinished, only a warning is given."""
        warns = self.flags or self.least.action >= SPECIALIST_IMAGING
        return self.least if self.finished or warns else None

    @property
    def band(self) -> Band | None:
        band = self.reading.band
        return band if band and (self.finished or band.refers) else None

    @property
    def risk(self) -> float | None:
        """The validated risk behind the band, where the band rests on one."""
        basis, _, _, estimate, *_ = self.reading
        return estimate.risk if estimate and basis == "risk" and self.band else None

    @property
    def category(self) -> int:
        return self.orads.category if self.orads else 0


def may_guide_care(model: RiskModel) -> bool:
    return model.card.joins_top_line and not model.card.simulated


def lesion_advice(
    results: Results, model: RiskModel, settings: Settings, history: Sequence[EarlierLesion] = ()
) -> Advice:
    """`model` is the LS-SVM in use, and `history` the record's earlier scans of this lesion."""
    findings, orads = results.findings, results.orads
    values, problems = findings.values, findings.problems
    if EXAM in problems:
        return Advice(needs=(EXAM,))
    change = change_of(findings, orads, history) if "earlier_mm" in values else None
    if orads and change:
        orads = at_follow_up(orads, change)
    abnormal = findings.has_lesion and orads is not None and orads.category > 1
    flags = flags_of(values, abnormal, change.most_growth if change else 0)
    reading = _band(results, orads, model, settings)
    needs = reading.needs
    if orads:
        needs += orads.lacks
    elif isinstance(reason := results.scores["orads"], Needs):
        needs += reason.args
    if "postmenopausal" not in values and is_over(values.get("ca125", 0), CA125_LIMITS[True]):
        needs += ("postmenopausal",)
    if problems:
        needs += tuple(name for name in problems if name in FIELDS and name not in _NOT_CLINICAL)
    action, months, today = orads_plan(orads) if orads else _NOTHING
    if reading.action > action:
        action = reading.action
    for flag in flags:
        action, today = max(action, AT_LEAST[flag].action), today or AT_LEAST[flag].today
    # An ovary that could not be assessed may hold anything.
    finished = not needs and not (orads and orads.category == 0)
    return Advice(_plan(action, months, today), reading, orads, flags, change, needs, (), finished)


@cache
def orads_plan(orads: Orads) -> Plan:
    months = orads.months or MONTHS.get(orads.management)
    if orads.management is Management.LARGER_AT_TWO_YEARS:
        return Plan(GYNAECOLOGIST)
    return Plan(_BY_CATEGORY[orads.category] or (RESCAN if months else NONE), months)


@cache
def _plan(action: PlanAction, months: float | None, today: bool) -> Plan:
    # Beside a referral, a date for another scan would read as a way out of it.
    return Plan(action, months if action <= GYNAECOLOGIST else None, today)


def _band(
    results: Results, orads: Orads | None, model: RiskModel, settings: Settings
) -> BandReading:
    findings, category = results.findings, orads.category if orads else 0
    if findings.values.get("pregnant") or category == 1:
        return _NO_BAND
    if not findings.has_lesion or settings.guideline == "orads":
        return BandReading("orads", Band(category)) if category else _NO_BAND
    if settings.guideline in RMI_CUT_OFFS and not findings.is_empty("ca125"):
        reading = _by_rmi(results, RMI_CUT_OFFS[settings.guideline])
    else:
        reading = _by_two_steps(results, model, settings.referral_risk)
    if category == 5 and reading.band is not Band.HIGH:
        return reading._replace(basis="orads", band=Band.HIGH)
    return reading


def _by_rmi(results: Results, cut_off: int) -> BandReading:
    if isinstance(index := results.scores["rmi1"], NotGiven):
        return BandReading(needs=index.args)
    if index.value >= cut_off:
        return BandReading("rmi", Band.HIGH, ONCOLOGY)
    return BandReading("rmi", Band.LOW)


def _by_two_steps(results: Results, model: RiskModel, threshold: float) -> BandReading:
    estimate: Adnex | Risk | None = results.adnex
    adnex, descriptor, local = results.scores["adnex"], results.descriptor, results.lssvm
    needs = adnex.args if isinstance(adnex, Needs) else ()
    local_needs: tuple[str, ...] = ()
    if may_guide_care(part := model.part_for(results.findings)):
        if isinstance(local, Needs):
            # A blood test may be weeks away, so only the scan's own questions hold up the line.
            optional = all(name not in FIELDS or FIELDS[name].optional for name in local.fields)
            if optional and results.findings.problems.keys().isdisjoint(local.fields):
                local_needs = local.fields
            else:
                needs += local.fields
        elif isinstance(local, Risk) and part.card.top_line is TopLineRole.REPLACES_ADNEX:
            estimate, needs = local, ()
        elif isinstance(local, Risk) and (estimate is None or local.risk > estimate.risk):
            estimate = local
    if isinstance(descriptor, Needs):
        needs += descriptor.args
    if estimate is None:
        return BandReading(needs=needs)
    risk = estimate.risk
    if isinstance(descriptor, str) and risk < threshold and risk < REFERRAL_RISK:
        band = Band.ALMOST_CERTAINLY_BENIGN
        return BandReading("descriptor", band, NONE, estimate, needs, local_needs)
    band = band_of(risk)
    action = ONCOLOGY if risk >= threshold else GYNAECOLOGIST if band >= Band.LOW else NONE
    return BandReading("risk", band, action, estimate, needs, local_needs)


def without_reassurance(advice: Sequence[Advice]) -> tuple[Advice, ...]:
    """No lesion keeps the lowest band beside a flag or a referral anywhere in the exam."""
    for each in advice:
        if each.flags or each.least.action >= SPECIALIST_IMAGING:
            return tuple(map(_at_least_low, advice))
    return tuple(advice)


def _at_least_low(advice: Advice) -> Advice:
    reading = advice.reading
    if reading.band is not Band.ALMOST_CERTAINLY_BENIGN:
        return advice
    basis = "risk" if reading.basis == "descriptor" else reading.basis
    return advice._replace(reading=reading._replace(basis=basis, band=Band.LOW))


def exam_advice(advice: Sequence[Advice]) -> tuple[int, Plan | None, Sequence[Flag], bool]:
    """The leading lesion's position, the plan, the flags, and whether all is answered."""
    if len(advice) == 1:
        (only,) = advice
        return 0, only.plan, only.flags, not (only.needs or only.unsettled)
    flags = tuple(flag for flag in Flag if any(flag in each.flags for each in advice))
    finished = not any(each.needs or each.unsettled for each in advice)
    actions, months, today = zip(*(each.least for each in advice), strict=True)
    plan = _plan(max(actions), min(filter(None, months), default=None), any(today))
    if not finished:
        given = bool(flags) or plan.action >= SPECIALIST_IMAGING
    else:
        given = plan.action >= GYNAECOLOGIST or all(each.finished for each in advice)
    return _leading_lesion(advice), plan if given else None, flags, finished


def _leading_lesion(advice: Sequence[Advice]) -> int:
    """The position of the most urgent lesion. An unfinished one precedes any without a warning."""

    def precedence(position: int) -> tuple[float, ...]:
        own = advice[position]
        action, months, _ = own.least
        urgent, estimate = action >= SPECIALIST_IMAGING, own.reading.estimate
        soonest = -months if months and action is RESCAN else 0
        unfinished = not urgent and bool(own.needs or own.unsettled)
        unseen = not own.finished and action < GYNAECOLOGIST
        rank = RESCAN + 0.5 if unseen else action
        risk = estimate.risk if estimate else 0
        return urgent, unfinished, rank, soonest, own.band or 0, risk, own.category

    return max(range(len(advice)), key=precedence)
