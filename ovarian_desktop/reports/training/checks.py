"""A validated model in words: its held-out results, and the finding of each activation check."""

from collections.abc import Collection

from ovarian_desktop.evaluation.intervals import Estimate
from ovarian_desktop.exam.listing import listed, lower_first
from ovarian_desktop.reports.results import ResultsReport
from ovarian_desktop.reports.training.cases import implausible_field
from ovarian_desktop.reports.wording import decimal, decimal_interval, p_phrase
from ovarian_desktop.research.training.active_model import ActiveRisks, Basis
from ovarian_desktop.research.training.candidate import ValidatedModel
from ovarian_desktop.research.training.checks import (
    LOWEST_AUC_LIMIT,
    SLOPES,
    ActivationChecks,
    Criterion,
)
from ovarian_desktop.research.training.diagnostics import reversed_outcome_message
from ovarian_desktop.research.training.scoring import FALL, MOST_FALLING
from ovarian_desktop.research.training.top_line import ACTIVE, ADNEX, CANDIDATE

TITLES: dict[Criterion, str] = {
    "real-patients": "Real patients",
    "posterior": "Calibrated posterior",
    "sample-size": "Enough cases",
    "outcome-direction": "Outcome the right way round",
    "plausible-inputs": "Plausible inputs",
    "new-patients": "New patients",
    "across-centres": "Validated across centres",
    "miscalibration": "Clear miscalibration",
    "held-out-gain": "Better on held-out cases",
    "discrimination": "Discrimination",
    "calibration": "Calibration",
    "adnex": "Against ADNEX",
    "active": "Against the active model",
    "risk-direction": "Risk rises with warning signs",
}
RESULTS = {True: "passed", False: "failed", None: "not checked"}

_BASES: dict[Basis, str] = {
    "all-cases": "",
    "new-cases": "It is compared on the others alone.",
    "refitted": "Its recipe stands in for it, fitted afresh in the same folds.",
    "not-refitted": "Its recipe cannot be refitted.",
    "needs-ca125": "The active model needs CA 125.",
}


def results_of(part: ValidatedModel, name: str = "Candidate") -> ResultsReport:
    notes = {ACTIVE: _active_note(part.active)} if part.active else {}
    names = {CANDIDATE: name} | ({} if part.against_ca125 else {ADNEX: "ADNEX without CA 125"})
    return ResultsReport(part.held_out, names, notes)


def _active_note(active: ActiveRisks) -> str:
    notes = (
        active.lacking
        and f"{active.lacking:,} of the {active.risks.size:,} cases lack an input of the active "
        "model.",
        active.seen and f"The active model was trained on {active.seen:,} of these cases.",
        _BASES[active.basis],
    )
    return " ".join(note for note in notes if note)


def summary(part: ValidatedModel) -> str:
    return f"{results_of(part).headline(CANDIDATE)}, by {part.validation.method}."


def verdict(part: ValidatedModel, noun: str = "candidate") -> str:
    """A recalibration changes no ranking, so it is judged by its risks and not by its AUC."""
    if part.checks.original == ADNEX:
        return f"{finding(part, 'miscalibration')} {finding(part, 'held-out-gain')}"
    return results_of(part).verdict(CANDIDATE, noun)


def fitness(checks: ActivationChecks) -> str:
    return fitness_of(checks.failed)


def fitness_of(failed: Collection[str], subject: str = "It") -> str:
    if titles := [lower_first(title) for each, title in TITLES.items() if each in failed]:
        return f"{subject} fails these activation checks: {listed(titles)}."
    return f"{subject} passes the activation checks."


def reasons(part: ValidatedModel) -> list[str]:
    """Why it cannot be activated."""
    return [finding(part, criterion) for criterion in part.checks.failed]


def finding(part: ValidatedModel, criterion: Criterion) -> str:
    checks = part.checks
    sample, passed = checks.sample, checks.results[criterion]
    match criterion:
        case "real-patients" if passed:
            return "No case is marked as simulated."
        case "real-patients" if not sample.simulated:
            return "This is a demonstration model, trained on simulated patients."
        case "real-patients":
            return (
                f"{sample.simulated:,} of the {sample.cases:,} cases are simulated, which makes "
                "this a demonstration model."
            )
        case "posterior" if passed:
            return "The posterior is the calibrated one."
        case "posterior":
            return "The posterior is the paper's uncalibrated one, which is overconfident."
        case "sample-size":
            held = ", ".join(f"{count:,} {name}" for name, count in sample.counts.items())
            copies = sum(sample.counts.values()) < sample.cases
            opening = "Counting identical rows once, the" if copies else "The"
            return f"{opening} cases are {held}; at least {checks.fewest} of each are needed."
        case "outcome-direction" if passed is None:
            return "The cases hold no known sign of malignancy to check it by."
        case "outcome-direction":
            found = (reversed_outcome_message(*each) for each in sample.reversed_outcomes.items())
            return (
                " ".join(found) or "The known signs of malignancy do not go with the benign cases."
            )
        case "plausible-inputs":
            doubts = " ".join(map(implausible_field, sample.implausible))
            return doubts or "No input contradicts the ages, its unit or the other findings."
        case "new-patients" if passed:
            return (
                "Nothing suggests that it was trained on these patients. A model file does not "
                "say who they were, so only you can be sure."
            )
        case "new-patients":
            return (
                "These cases match those that it was fitted to, in number and in every input's "
                "range, so they cannot validate it. Use other cases, or train or "
                "recalibrate on these in the Admin tab."
            )
        case "across-centres":
            joint = checks.joint
            assert joint
            area = decimal_interval(Estimate(joint.auc, joint.auc_low, joint.auc_high))
            return (
                f"By {joint.method}, with {joint.cases:,} cases in all, its AUC is {area} and its "
                f"calibration slope {decimal(joint.calibration_slope, 2)}. "
                + fitness_of(joint.failed, "There it")
            )
        case "miscalibration":
            intercept = checks.original_intercept
            verdict = "no clear error to correct"
            if passed and intercept:
                verdict = f"risks that are too {'low' if intercept.value > 0 else 'high'} here"
            return (
                f"Before recalibration the intercept is {decimal_interval(intercept, 2)}, which "
                f"shows {verdict}."
            )
        case "held-out-gain":
            ours, gain = checks.calibration.log_loss, checks.log_loss_gain(checks.original or ADNEX)
            return (
                f"The held-out log loss is {decimal(ours)} with the local intercept, and "
                f"{decimal(ours + gain.value)} without it. Lower is better."
            )
        case "discrimination":
            digits = 5 if round(checks.auc.low, 3) == LOWEST_AUC_LIMIT else 3
            return (
                f"The held-out AUC is {decimal_interval(checks.auc, digits)}: its lower limit is "
                f"{'not under' if passed else 'under'} {LOWEST_AUC_LIMIT:.2f}."
            )
        case "calibration" if passed is None:
            return "These risks have no finite calibration slope."
        case "calibration":
            slope = decimal_interval(checks.calibration.slope, 2)
            return (
                f"The calibration slope is {slope}: its interval "
                f"{'reaches into' if passed else 'lies wholly outside'} {SLOPES[0]}–{SLOPES[1]}."
            )
        case "adnex" | "active":
            return _against(part, criterion)
        case "risk-direction" if passed is None:
            return "Neither ascites nor a papillation moves its risk."
        case "risk-direction":
            return (
                f"Adding ascites or a papillation lowers the risk by over {100 * FALL:g} points in "
                f"{checks.falling:.1%} of the cases; at most {MOST_FALLING:.0%} is "
                "allowed."
            )


def _against(part: ValidatedModel, other: str) -> str:
    results = results_of(part)
    if other not in results.table:
        return "There was no active local model to compare with."
    if (found := part.checks.comparisons.get(other)) is None:
        return results.note(other) or "The held-out cases are too few to compare on."
    return (
        f"The AUC {'is' if found.verdict == 'worse' else 'is not'} significantly lower than that "
        f"of {results.in_a_sentence(other)}: {decimal(found.ours.value)} against "
        f"{decimal(found.theirs.value)} on {found.outcomes.size:,} cases "
        f"({p_phrase(found.difference.p)})."
    )
