"""What a model must show before it is activated, and before it joins the exam's top line."""

from collections import Counter
from dataclasses import dataclass

from ovarian_desktop.exam.variables import TUMOUR_TYPES
from ovarian_desktop.reports.wording import decimal, decimal_interval, p_phrase
from ovarian_desktop.research.training.cases import Cases, rarer
from ovarian_desktop.research.training.comparison import (
    ACTIVE,
    ADNEX,
    WORSE,
    HeldOut,
    in_a_sentence,
)
from ovarian_desktop.research.training.pitfalls import known_signs, reversed_outcomes
from ovarian_desktop.research.training.recipe import Recipe
from ovarian_desktop.research.training.scoring import FALL, MOST_FALLING

FEWEST_OF_TWO = 50
FEWEST_OF_FOUR = 20
LOWEST_AUC_LIMIT = 0.80
SLOPES = (0.8, 1.25)


@dataclass(frozen=True)
class Check:
    title: str
    passed: bool | None
    """None where the data do not allow the check, which is then no obstacle."""
    finding: str

    @property
    def word(self) -> str:
        return {True: "passed", False: "failed", None: "not checked"}[self.passed]


def activation_checks(
    cases: Cases, recipe: Recipe, held_out: HeldOut, falling: float | None
) -> tuple[Check, ...]:
    return (
        _real_patients(cases),
        _calibrated_posterior(recipe),
        _enough_cases(cases, recipe),
        _outcome_direction(cases),
        _discrimination(held_out),
        _calibration(held_out),
        _no_worse(held_out, ADNEX),
        _no_worse(held_out, ACTIVE),
        _risk_direction(falling),
    )


def top_line_check(recipe: Recipe, held_out: HeldOut) -> Check:
    """A test that finds no difference among a few cases does not show that there is none."""
    title, contest = "Joins the top line", held_out.contests.get(ADNEX)
    if recipe.four_classes:
        return Check(title, False, "A four-class model never joins the top line.")
    if contest is None or rarer(contest.malignant) < FEWEST_OF_TWO:
        return Check(
            title,
            False,
            f"It was not compared with ADNEX on {FEWEST_OF_TWO} benign and {FEWEST_OF_TWO} "
            "malignant held-out cases.",
        )
    passed = contest.difference.value >= 0
    return Check(
        title,
        passed,
        f"Its AUC is {'no lower' if passed else 'lower'} than ADNEX's on the same held-out cases "
        f"({decimal(contest.ours.value)} against {decimal(contest.theirs.value)}).",
    )


def _real_patients(cases: Cases) -> Check:
    finding = (
        f"{cases.simulated:,} of the {len(cases):,} cases are simulated, which makes this a "
        "demonstration model."
    )
    passed = not cases.simulated
    return Check("Real patients", passed, "No case is marked as simulated." if passed else finding)


def _calibrated_posterior(recipe: Recipe) -> Check:
    passed = recipe.posterior == "calibrated"
    finding = "calibrated one." if passed else "paper's uncalibrated one, which is overconfident."
    return Check("Calibrated posterior", passed, f"The posterior is the {finding}")


def _enough_cases(cases: Cases, recipe: Recipe) -> Check:
    copies = {position for group in cases.twins for position in group[1:]}
    found = Counter(
        lesion.values["outcome"] for at, lesion in enumerate(cases.findings) if at not in copies
    )
    if recipe.four_classes:
        counts, least = {name: found[name] for name in TUMOUR_TYPES}, FEWEST_OF_FOUR
    else:
        counts = {"benign": found.pop("benign", 0), "malignant": found.total()}
        least = FEWEST_OF_TWO
    held = ", ".join(f"{count:,} {name}" for name, count in counts.items())
    opening = "Counting identical rows once, the" if copies else "The"
    finding = f"{opening} cases are {held}; at least {least} of each are needed."
    return Check("Enough cases", min(counts.values()) >= least, finding)


def _outcome_direction(cases: Cases) -> Check:
    title = "Outcome the right way round"
    if found := reversed_outcomes(cases):
        return Check(title, False, " ".join(found))
    if not known_signs(cases):
        return Check(title, None, "The cases hold no known sign of malignancy to check it by.")
    return Check(title, True, "The known signs of malignancy do not go with the benign cases.")


def _discrimination(held_out: HeldOut) -> Check:
    area = held_out.auc
    passed = area.low >= LOWEST_AUC_LIMIT
    digits = 5 if round(area.low, 3) == LOWEST_AUC_LIMIT else 3
    return Check(
        "Discrimination",
        passed,
        f"The held-out AUC is {decimal_interval(area, digits)}: its lower limit is "
        f"{'not under' if passed else 'under'} {LOWEST_AUC_LIMIT:.2f}.",
    )


def _calibration(held_out: HeldOut) -> Check:
    slope, (low, high) = held_out.calibration.slope, SLOPES
    if slope is None:
        return Check("Calibration", None, "These risks have no finite calibration slope.")
    passed = slope.high >= low and slope.low <= high
    return Check(
        "Calibration",
        passed,
        f"The calibration slope is {decimal_interval(slope, 2)}: its interval "
        f"{'reaches into' if passed else 'lies wholly outside'} {low}–{high}.",
    )


def _no_worse(held_out: HeldOut, rival: str) -> Check:
    title = f"Against {in_a_sentence(rival)}"
    if (contest := held_out.contests.get(rival)) is None:
        notes = (each.note for each in held_out.rivals if each.name == rival)
        note = next(notes, "There was no active local model to compare with.")
        return Check(title, None, note or "The held-out cases are too few to compare on.")
    passed = contest.verdict != WORSE
    return Check(
        title,
        passed,
        f"The AUC {'is not' if passed else 'is'} significantly lower than that of "
        f"{in_a_sentence(rival)}: {decimal(contest.ours.value)} against "
        f"{decimal(contest.theirs.value)} on {contest.malignant.size:,} cases "
        f"({p_phrase(contest.difference.p)}).",
    )


def _risk_direction(falling: float | None) -> Check:
    title = "Risk rises with warning signs"
    if falling is None:
        return Check(title, None, "Neither ascites nor a papillation moves its risk.")
    return Check(
        title,
        falling <= MOST_FALLING,
        f"Adding ascites or a papillation lowers the risk by over {100 * FALL:g} points in "
        f"{falling:.1%} of the training cases; at most {MOST_FALLING:.0%} is allowed.",
    )
