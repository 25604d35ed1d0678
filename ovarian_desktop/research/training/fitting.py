"""A recipe applied to some cases. Every choice that the data decide is made here, from those
cases alone, so that validation repeats all of it inside each fold.
"""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy import stats

from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exam.variables import CA125, PAIR_INPUTS, VARIABLES, matrix, variable
from ovarian_desktop.learning.evidence_selection import select_by_evidence
from ovarian_desktop.learning.rank_one import forward_rank_one
from ovarian_desktop.learning.relevance import rank_by_relevance
from ovarian_desktop.models.file import Model
from ovarian_desktop.models.fitting import as_written, fit_risk_model, fit_type_model
from ovarian_desktop.models.inputs import describe_inputs, design
from ovarian_desktop.models.risk import RiskModel
from ovarian_desktop.models.tumour_types import TypeModel
from ovarian_desktop.progress import Progress, portion
from ovarian_desktop.research.training.recipe import Recipe
from ovarian_desktop.research.training.recipe_choice import ModelForm, forms_of, simplest_adequate
from ovarian_desktop.research.training.scoring import MOST_FALLING, falling_share

MOST_SELECTED = 8
"""By the second paper's two rankings, as in that paper."""
_SKEWED = 1.0


def fit_recipe(
    findings: Sequence[Findings], names: Sequence[str], recipe: Recipe, progress: Progress
) -> Model:
    progress(0, "Fitting")
    # A seldom answered input may have no answer at all among one fold's training cases.
    names = [name for name in names if _is_answered(findings, name)] or names
    logged = _skewed_markers(findings, names) if recipe.log_skewed else []
    fit = _fit_types if recipe.four_classes else _fit_risk
    return fit(findings, names, logged, recipe, progress)


def _is_answered(findings: Sequence[Findings], name: str) -> bool:
    return any(not math.isnan(variable(name).of(lesion.values)) for lesion in findings)


def _skewed_markers(findings: Sequence[Findings], names: Sequence[str]) -> list[str]:
    own = [name for name in names if name not in VARIABLES]
    answers = (column[~np.isnan(column)] for column in matrix(findings, own).T)
    return [
        name
        for name, values in zip(own, answers, strict=True)
        if np.unique(values).size > 2 and values.min() > 0 and stats.skew(values) > _SKEWED
    ]


def _fit_risk(
    findings: Sequence[Findings],
    names: Sequence[str],
    logged: list[str],
    recipe: Recipe,
    progress: Progress,
) -> RiskModel:
    malignant = np.array([bool(lesion.malignant) for lesion in findings])
    search = "rbf" if recipe.kernel == "auto" else recipe.kernel
    chosen = _selected(findings, malignant.tolist(), names, logged, recipe, search, progress)
    # Beside the solid part and the wall, which it also changes, a papillation's own weight is
    # small, and now and then negative by chance. Inputs that the user named are left alone,
    # but for a hybrid that she did not ask for: it has the papillations through ADNEX.
    fewer = [name for name in chosen if variable(name).field != "papillations"] or chosen
    if recipe.inputs and recipe.hybrid is not None:
        fewer = chosen

    @cache
    def exact(form: ModelForm, papillations: bool, prune: bool) -> RiskModel:
        progress(0.9, "Fitting")
        inputs = chosen if papillations and not form.hybrid else fewer
        if form.hybrid and CA125 in names and CA125 not in inputs:
            inputs = [*inputs, CA125]  # It decides which of the two ADNEX models is the start.
        return fit_risk_model(
            findings,
            inputs,
            kernel=form.kernel,
            logged=logged,
            hybrid=form.hybrid,
            prune=prune,
            posterior=recipe.posterior,
            row_free=False,
        )

    def fit(form: ModelForm, papillations: bool = True) -> RiskModel:
        model = exact(form, papillations, not form.hybrid and recipe.prunes(form.kernel))
        return as_written(model, findings)

    forms = forms_of(recipe)
    # The paper's posterior has no leave-one-out risks to choose by, and that paper's best is RBF.
    best = forms[-1]
    if recipe.posterior == "calibrated":
        best = simplest_adequate(forms, lambda form: exact(form, True, False), malignant)
    if recipe.kernel != "auto":
        return fit(best)
    linear = best._replace(kernel="linear")
    must_keep = best.hybrid or bool(recipe.inputs) or fewer == chosen
    *earlier, last = dict.fromkeys([(best, True), (linear, True), (linear, must_keep)])
    for attempt in earlier:
        if (falling_share(model := fit(*attempt), findings) or 0) <= MOST_FALLING:
            return model
    return fit(*last)


def _fit_types(
    findings: Sequence[Findings],
    names: Sequence[str],
    logged: list[str],
    recipe: Recipe,
    progress: Progress,
) -> TypeModel:
    kernel = "linear" if recipe.kernel == "auto" else recipe.kernel
    as_published = not recipe.inputs and recipe.selection == "none"
    by_pair = {}
    present = {lesion.values["outcome"] for lesion in findings}
    pairs = {pair: inputs for pair, inputs in PAIR_INPUTS.items() if present.issuperset(pair)}
    for done, (pair, published) in enumerate(pairs.items()):
        members = [lesion for lesion in findings if lesion.values["outcome"] in pair]
        second = [lesion.values["outcome"] == pair[1] for lesion in members]
        offered = [name for name in published if as_published and name in names] or names
        part = portion(progress, done / len(pairs), (done + 1) / len(pairs))
        by_pair[pair] = _selected(members, second, offered, logged, recipe, kernel, part)
    return fit_type_model(findings, by_pair, kernel=kernel, logged=logged)


def _selected(
    findings: Sequence[Findings],
    outcomes: Sequence[bool],
    names: Sequence[str],
    logged: list[str],
    recipe: Recipe,
    kernel: str,
    progress: Progress,
) -> list[str]:
    if recipe.selection == "none" or len(names) == 1:
        return list(names)
    X = design(describe_inputs(findings, names, logged), findings, fill=True)
    match recipe.selection:
        case "evidence":
            columns = select_by_evidence(X, outcomes, kernel, progress=progress).inputs
        case "rank-one":
            ranking = forward_rank_one(X, outcomes, MOST_SELECTED, progress)
            columns = ranking.columns[: int(np.argmax(ranking.auc)) + 1]
        case "ard":
            columns = rank_by_relevance(X, outcomes, kernel, MOST_SELECTED, progress)
            columns = columns[:MOST_SELECTED]
    return [names[column] for column in columns]
