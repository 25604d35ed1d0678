"""The columns that a set of cases offers, which a model may draw on, and which cases are eligible.

Only these exclusions see every case's outcome. They drop what would flatter a model, and never
choose a column for predicting well, so they need not be repeated inside the folds.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

from ovarian_desktop.evaluation.cases import Flags, Floats
from ovarian_desktop.evaluation.discrimination import auc_estimate
from ovarian_desktop.exam.fields import FIELDS, label_of
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.exam.variables import (
    CA125,
    MODEL1,
    PAIR_INPUTS,
    TUMOUR_TYPES,
    VARIABLES,
    matrix,
    variable,
)
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.predictions import comparators
from ovarian_desktop.research.training.cases import Cases, rarer
from ovarian_desktop.research.training.plausibility import implausible_fields
from ovarian_desktop.research.training.recipe import Recipe
from ovarian_desktop.scores.registry import SCORES

USUAL = (*MODEL1, "Age", "lesion_mm", "solid_mm")
"""The first paper's inputs, and the measurements that ADNEX adds to them.

Inputs named beforehand spend none of a small sample on choosing.
"""
_OF_PAIRS = tuple(dict.fromkeys(name for names in PAIR_INPUTS.values() for name in names))
# An exam is never imputed, so a model that needed the Doppler indices would seldom answer.
_ALWAYS_ASKED = tuple(
    name for name, each in VARIABLES.items() if name == CA125 or not FIELDS[each.field].optional
)
_FEWEST_TO_VARY = 5
_MOSTLY = 0.8
_FEW_GAPS = 0.1
_MOST_INPUTS = 100
_FEWEST_METASTASES = 5


@dataclass(frozen=True)
class InputProfile:
    name: str
    missing_benign: int
    missing_malignant: int
    answered: float
    """The share of cases."""
    varies: bool
    informative_missingness: bool
    """Whether it was recorded depends on the outcome."""
    is_row_number: bool
    outcome_proxy: bool
    """It numbers rows that are in order of outcome, or all but copies the outcome."""
    implausible: bool

    @property
    def label(self) -> str:
        return variable(self.name).label

    @property
    def is_own(self) -> bool:
        return self.name not in VARIABLES

    @property
    def leaks(self) -> bool:
        # Cases without CA 125 are left out and never filled in, so its gaps cannot reach a model.
        return self.outcome_proxy or (self.informative_missingness and self.name != CA125)

    @property
    def suitable(self) -> bool:
        """Fit to be an input without having been asked for."""
        answered = self.answered >= (0.5 if self.name == CA125 else _MOSTLY)
        return (
            answered and self.varies and not (self.leaks or self.is_row_number or self.implausible)
        )


def profile_inputs(cases: Cases) -> dict[str, InputProfile]:
    """Every exam variable and own column that at least one case answers."""
    answered = {field for lesion in cases.findings for field in lesion.values}
    # A conventional value, such as a Doppler index's without flow, does not make a column.
    names = [name for name, each in VARIABLES.items() if {name, each.field} & answered]
    names += [own.name for own in cases.own_fields]
    table = zip(names, matrix(cases.findings, names).T, strict=True)
    held = {name: values for name, values in table if not np.isnan(values).all()}
    doubted = {each.field for each in implausible_fields(cases)}
    return {
        name: _profile(name, values, cases.malignant, len(held), variable(name).field in doubted)
        for name, values in held.items()
    }


def _profile(
    name: str, values: Floats, malignant: Flags, columns: int, implausible: bool
) -> InputProfile:
    gap = np.isnan(values)
    given, outcomes = values[~gap], malignant[~gap]
    counts = np.unique(given, return_counts=True)[1]
    varies = bool(given.size - counts.max() >= _FEWEST_TO_VARY)
    own = name not in VARIABLES
    is_row_number = own and varies and _is_row_number(given, counts.size)
    copies_outcome = own and _separation(outcomes, given)[0] > 0.99
    return InputProfile(
        name,
        missing_benign=int((gap & ~malignant).sum()),
        missing_malignant=int((gap & malignant).sum()),
        answered=given.size / values.size,
        varies=varies,
        informative_missingness=varies and _depends_on_outcome(gap, malignant, columns),
        is_row_number=is_row_number,
        outcome_proxy=_sorted_by_outcome(outcomes, given) if is_row_number else copies_outcome,
        implausible=implausible,
    )


def _depends_on_outcome(gap: Flags, malignant: Flags, columns: int) -> bool:
    """A threefold odds ratio or more, with Fisher's test corrected for the number of columns."""
    if not gap.any():
        return False
    table = [[(rows & side).sum() for side in (malignant, ~malignant)] for rows in (gap, ~gap)]
    odds_ratio, p = stats.fisher_exact(table)
    return bool(p < 0.05 / columns and not 1 / 3 < odds_ratio < 3)


def _is_row_number(given: Floats, distinct: int) -> bool:
    """Whole numbers that hardly repeat, and either fill their range or follow the rows."""
    if distinct < 0.9 * given.size or (given % 1).any():
        return False
    return bool(np.ptp(given) < 2 * distinct or np.mean(np.diff(given) > 0) > 0.9)


def _sorted_by_outcome(malignant: Flags, positions: Floats) -> bool:
    """Whether the outcome can be told from a case's place in a sequence."""
    area, at_least = _separation(malignant, positions)
    return area > 0.7 and at_least > 0.6


def _separation(malignant: Flags, values: Floats) -> tuple[float, float]:
    """The AUC in whichever direction it points, and its lower limit."""
    if rarer(malignant) < 10:
        return 0.5, 0.5
    area = auc_estimate(malignant, values)
    return max(area.value, 1 - area.value), max(area.low, 1 - area.high)


def lacks_a_sparse_input(rows: Floats) -> Flags:
    """Which rows have a gap in a column that has too many gaps to be a default input."""
    gaps = np.isnan(rows)
    return np.asarray(gaps[:, (~gaps).mean(axis=0) < _MOSTLY].any(axis=1))


def inputs_for(recipe: Recipe, columns: Mapping[str, InputProfile]) -> tuple[str, ...]:
    """The recipe's inputs, once checked, or else the default ones."""
    names = tuple(dict.fromkeys(recipe.inputs)) or default_inputs(recipe, columns)
    for name in names:
        if name not in columns:
            raise Refusal(f"No case has a value for {variable(name).label}.")
        if columns[name].is_row_number and columns[name].outcome_proxy:
            raise Refusal(
                f"{name} cannot be an input: it numbers the rows, and they are in order of outcome."
            )
    if not names:
        raise Refusal("No column is fit to be a default input. Choose the inputs yourself.")
    if len(names) > _MOST_INPUTS:
        raise Refusal(f"Choose at most {_MOST_INPUTS} inputs, not {len(names):,}.")
    return names


def default_inputs(recipe: Recipe, columns: Mapping[str, InputProfile]) -> tuple[str, ...]:
    """What the exam form asks anyway. A file's own columns come in only if it has none of that."""
    suitable = [name for name, column in columns.items() if column.suitable]
    if recipe.hybrid:
        # ADNEX counts papillations already. A correction for them often made the risk fall.
        suitable = [name for name in suitable if variable(name).field != "papillations"]
    named = _OF_PAIRS if recipe.four_classes else USUAL
    for choice in (named if recipe.selection == "none" else (), _ALWAYS_ASKED, suitable):
        if found := tuple(name for name in choice if name in suitable):
            return found
    return ()


def eligible_cases(
    cases: Cases, names: Sequence[str], recipe: Recipe, columns: Mapping[str, InputProfile]
) -> Cases:
    """The cases that a model of these inputs can be fitted to. The rest are counted as left out."""
    if recipe.four_classes:
        vague = (lesion.values["outcome"] not in TUMOUR_TYPES for lesion in cases.findings)
        cases = cases.without(vague, "malignant, but of no stated type")
        cases = without_rare_metastases(cases)
    if CA125 in names:
        cases = cases.without(gaps_in(cases, CA125), "no CA 125")
    for column in (columns[name] for name in names if columns[name].informative_missingness):
        gaps = gaps_in(cases, column.name)
        # Filled in, they would make a spike at the median, by which an RBF could tell the outcome.
        outcomes = (cases.malignant, ~cases.malignant)
        if any(gaps[side].sum() > _FEW_GAPS * side.sum() for side in outcomes):
            cases = cases.without(gaps, f"no {column.label}, whose gaps give away the outcome")
    if recipe.hybrid is not False:
        start = comparators(cases.findings, with_ca125=CA125 in names)[0]
        if len(cases) and not start.scored.any():
            raise Refusal(
                "This model cannot start from ADNEX. ADNEX cannot be worked out for any of the "
                f"{len(cases):,} cases, for want of {listed(map(label_of, start.lacking), 'or')}."
            )
        cases = cases.without(~start.scored, "ADNEX cannot be worked out")
    blank = map(all, np.isnan(matrix(cases.findings, names)))
    return cases.without(blank, "none of the inputs is answered")


def without_rare_metastases(cases: Cases) -> Cases:
    """With too few to put one in each fold, a model of tumour types has the other three."""
    metastatic = [lesion.values["outcome"] == "metastatic" for lesion in cases.findings]
    rare = sum(metastatic) < _FEWEST_METASTASES
    return cases.without(metastatic, "metastatic, of which there are too few") if rare else cases


def adnex_covers(cases: Cases, columns: Mapping[str, InputProfile]) -> bool:
    """Whether ADNEX's inputs are plausible, and complete in nine of ten cases of each outcome."""
    doubted = {variable(name).field for name, each in columns.items() if each.implausible}
    gaps, y = ~comparators(cases.findings, with_ca125=False)[0].scored, cases.malignant
    few_gaps = max(gaps[y].mean(), gaps[~y].mean()) <= _FEW_GAPS
    return bool(few_gaps) and doubted.isdisjoint(SCORES["adnex"].inputs)


def gaps_in(cases: Cases, name: str) -> Flags:
    return np.isnan(matrix(cases.findings, [name])[:, 0])
