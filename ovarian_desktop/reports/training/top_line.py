"""What activating a model does to the exam's top line and to referrals, in words."""

from collections.abc import Iterator
from typing import Any

from ovarian_desktop.exam.listing import listed
from ovarian_desktop.models.card import TopLineRole
from ovarian_desktop.models.risk import RiskModel
from ovarian_desktop.reports.document import Table
from ovarian_desktop.reports.wording import decimal_interval, percent
from ovarian_desktop.research.training.candidate import Candidate, ValidatedModel
from ovarian_desktop.research.training.checks import ActivationChecks
from ovarian_desktop.research.training.top_line import ADNEX, Referrals

ROLES = {
    TopLineRole.REPLACES_ADNEX: "Replaces ADNEX",
    TopLineRole.HIGHER_OF_TWO: "The higher of it and ADNEX",
    TopLineRole.PANEL_ONLY: "No",
}
_OTHER_GUIDELINE = (
    "Your settings let O-RADS or RMI lead, and where they do, no local model counts. These figures "
    "are for a top line that ADNEX leads. "
)
_IF_ACTIVATED = {
    TopLineRole.REPLACES_ADNEX: "it replaces ADNEX on the exam's top line",
    TopLineRole.HIGHER_OF_TWO: "the higher of its risk and ADNEX's leads the exam's top line",
    TopLineRole.PANEL_ONLY: "it stays off the exam's top line",
}


def top_line_sentence(candidate: Candidate) -> str:
    """Nothing, for a model that cannot be activated, unless its decisions are of no use."""
    checks, role = candidate.main.checks, candidate.main.model.card.top_line
    if not candidate.activatable:
        return _reason(checks) if checks.role_reason == "refer-all" else ""
    sentence = f"If activated, {_IF_ACTIVATED[role]}. {_reason(checks)}"
    if candidate.companion and (pending := candidate.companion.model.card.top_line) is not role:
        sentence += f" While CA 125 is pending, {_IF_ACTIVATED[pending]}."
    return sentence


def _reason(checks: ActivationChecks) -> str:
    at = f"at {_threshold(checks)}"
    if checks.role_reason == "clearly-better":
        return f"{_gain(checks)}, and its net benefit {at} was no lower."
    if checks.role_reason in ("no-lower", "adds-nothing"):
        found = f"That rule's net benefit {at} was no lower than ADNEX's"
        if checks.role_reason == "adds-nothing":
            found = "Its risk was never above ADNEX's"
        return f"{found}. {_why_not_in_place(checks)}"
    return {
        "tumour-types": "A model of tumour types never joins the top line.",
        "refer-all": f"Its net benefit {at} is no better than that of referring everyone, so it "
        "can never join the top line.",
        "too-few": f"It was not compared with ADNEX on {checks.fewest} benign and "
        f"{checks.fewest} malignant held-out cases that have its inputs.",
        "lower": f"With it, the net benefit {at} would be lower than ADNEX's, or no better than "
        "that of referring everyone.",
    }[checks.role_reason]


def _why_not_in_place(checks: ActivationChecks) -> str:
    if not checks.may_replace:
        return "Too few cases have CA 125 for it to replace ADNEX."
    if checks.referrals.supports(TopLineRole.REPLACES_ADNEX):
        return "It was not clearly better than ADNEX, so it cannot replace it."
    found = checks.referrals.under(TopLineRole.REPLACES_ADNEX)
    return (
        f"In ADNEX's place it would miss {percent(found.missed)} cancers per 100 women and refer "
        f"{percent(found.needless)} needlessly, which is too low a net benefit."
    )


def _gain(checks: ActivationChecks) -> str:
    if checks.original == ADNEX:
        return "Held-out cases bore out the correction"
    gain = decimal_interval(checks.log_loss_gain(ADNEX))
    return f"It was clearly better on held-out cases, with a log loss lower by {gain}"


def referral_sentence(part: ValidatedModel) -> str:
    if (change := _change(part)) is None:
        return ""
    _, today, after = change
    otherwise = "" if part.checks.policy.adnex_leads else _OTHER_GUIDELINE
    effect = f"miss {percent(after.missed)} and refer {percent(after.needless)} needlessly"
    return (
        f"{otherwise}Per 100 women, today's top line misses {percent(today.missed)} cancers "
        f"and refers {percent(today.needless)} needlessly. With this model it would "
        f"{'do the same' if after == today else effect}."
    )


def referral_table(part: ValidatedModel) -> Table:
    checks = part.checks
    referrals, rows = checks.referrals, dict[str, Referrals]()
    note = "Net benefit is the cancers found, less the needless referrals weighted by the odds of "
    note += "the threshold."
    if change := _change(part):
        cases, rows["Today's top line"], rows["The top line with this model"] = change
        note += (
            f" The top line also refers every O-RADS 5 lesion; its rows are of {cases:,} held-out "
            "cases."
        )
        note += " This model is shown as if it had passed its checks." if checks.failed else ""
    rows |= {"This model's risk alone": referrals.alone, "Referring everyone": referrals.everyone}
    if checks.policy.prevalence is not None:
        note += f" Cases are weighted to the clinic's prevalence, {checks.policy.prevalence:.0%}."
    return Table(
        "referrals",
        f"Per 100 women, with referral to oncology from a risk of {_threshold(checks)}",
        ("Rule", "Missed cancers", "Needless referrals", "Net benefit"),
        [
            (rule, *map(percent, (each.missed, each.needless, each.net_benefit)))
            for rule, each in rows.items()
        ],
        note,
    )


def referral_figures(part: ValidatedModel) -> dict[str, Any]:
    """For JSON."""
    referrals = part.checks.referrals
    _, today, after = _change(part) or (0, None, None)
    rules = {"today": today, "with_model": after}
    rules |= {"model_alone": referrals.alone, "everyone": referrals.everyone}
    return {"threshold": referrals.policy.threshold} | {
        rule: each and {name: 100 * value for name, value in vars(each).items()}
        for rule, each in rules.items()
    }


def consequences(candidate: Candidate) -> Iterator[str]:
    """What activation changes in an exam."""
    main, model = candidate.main, candidate.model
    yield top_line_sentence(candidate)
    if sentence := referral_sentence(main):
        yield sentence
    if own := [field.label for field in model.own_fields]:
        yield f"The exam form will also ask for {listed(own)}."
    if main.checks.policy.prevalence is None and isinstance(model, RiskModel):
        yield (
            f"Its risks hold where {model.prevalence:.0%} of masses are malignant, as in the cases "
            "that it was fitted to. If your clinic sees another share, enter that under Exam > "
            "Settings."
        )


def _change(part: ValidatedModel) -> tuple[int, Referrals, Referrals] | None:
    """In the role on its card. One that cannot be activated is shown in the role it would get."""
    checks = part.checks
    if checks.role_reason == "tumour-types":
        return None
    return checks.referrals.today_and_after(
        checks.role if checks.failed else part.model.card.top_line
    )


def _threshold(checks: ActivationChecks) -> str:
    return f"{100 * checks.policy.threshold:.3g}%"
