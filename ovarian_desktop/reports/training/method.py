"""How a candidate was made and validated, in the paragraphs that TRIPOD+AI asks for."""

from collections.abc import Iterable, Iterator

from ovarian_desktop.exam.listing import listed
from ovarian_desktop.exam.variables import CA125, variable
from ovarian_desktop.learning.intercept import PRIOR_DEVIATION
from ovarian_desktop.models.risk import RiskModel
from ovarian_desktop.reports.training.cautions import form_name
from ovarian_desktop.reports.wording import decimal
from ovarian_desktop.research.training.candidate import Candidate
from ovarian_desktop.research.training.fitting import MOST_SELECTED
from ovarian_desktop.research.training.recipe import Recipe
from ovarian_desktop.research.training.recipe_choice import (
    LEAST_GAIN,
    LEAST_SPARED,
    ModelForm,
    forms_of,
)

_SELECTION = {
    "none": "All were used.",
    "evidence": "Inputs were added one at a time while the Bayesian evidence rose.",
    "rank-one": f"Up to {MOST_SELECTED} were added one at a time by leave-one-out AUC.",
    "ard": f"The best {MOST_SELECTED} were kept by automatic relevance determination.",
}


def introduction(candidate: Candidate) -> str:
    """What the model is and where it came from."""
    main = candidate.main
    model, cases = main.model, f"{len(main.cases):,} cases from {listed(main.cases.rows_read)}"
    if local := model.recalibration if main.checks.original else None:
        subject = "ADNEX" if main.checks.new_patients is None else "The imported model"
        return (
            f"{subject} was recalibrated on {cases}: its log-odds are "
            f"{'raised' if local.shift > 0 else 'lowered'} by {decimal(abs(local.shift), 2)}."
        )
    inputs = f"Its inputs are {_labels(each.name for each in model.inputs)}."
    if candidate.recipe is None:
        return f"The imported model was validated, as it is, on {cases}. {inputs}"
    if not isinstance(model, RiskModel):
        return (
            f"A Bayesian LS-SVM was trained on {cases}, to estimate before surgery whether a mass "
            f"is {listed(model.types, 'or')}. {inputs}"
        )
    return (
        f"A Bayesian LS-SVM was trained on {cases}, to estimate before surgery whether a mass is "
        f"malignant. It is the {form_name(ModelForm.of(model))}. {inputs}"
    )


def method(candidate: Candidate) -> Iterator[str]:
    yield from _training(candidate, candidate.recipe) if candidate.recipe else _adoption(candidate)
    if len(areas := candidate.main.validation.repeat_aucs) > 1:
        yield (
            "Every figure is from the one repeat whose AUC was the median, in which each case is "
            f"held out once. The repeats' AUCs ran from {decimal(min(areas))} to "
            f"{decimal(max(areas))}."
        )


def _adoption(candidate: Candidate) -> Iterator[str]:
    main = candidate.main
    yield f"Model. Its source: {main.model.card.source}."
    yield "Missing data. Cases that lack an input were left out. Nothing was filled in."
    if main.checks.took_part:
        yield (
            "Validation. This centre helped to train the model, so its cases were scored by the "
            "model of the other centres alone. A model without ADNEX keeps the joint link, whose "
            "two coefficients these cases helped to set."
        )
    if main.checks.original:
        yield (
            "Recalibration. One intercept was added to the model's log-odds: the posterior mode "
            f"under a normal prior with mean 0 and standard deviation {PRIOR_DEVIATION}. Its "
            f"performance was estimated by {main.validation.method}, with all rows of a patient "
            "in one fold, and the intercept worked out anew from each training part."
        )


def _training(candidate: Candidate, recipe: Recipe) -> Iterator[str]:
    main = candidate.main
    origin = "named by the researcher" if recipe.inputs else "the default ones that these data hold"
    transforms = "Inputs were standardised."
    if recipe.log_skewed and any(candidate.data.columns[name].is_own for name in main.offered):
        transforms += " The clinic's own markers were logged if positive with a skewness above 1."
    yield (
        f"Predictors. The candidate inputs were {origin}: {_labels(main.offered)}. "
        f"{_SELECTION[recipe.selection]} {transforms}"
    )
    yield (
        "Missing data. The table of rows counts the cases that were left out for lack of an input. "
        "Other gaps, in training and in held-out cases, took the training cases' median. In an "
        "exam nothing is filled in. The outcomes were not rebalanced."
    )
    yield " ".join(_learner(recipe, CA125 in main.offered))
    offset = "" if recipe.hybrid is False else ", with ADNEX's log-odds wherever a hybrid had them"
    yield (
        f"Validation. Performance was estimated by {main.validation.method}, with all rows of a "
        "patient, and any likely copies of a row, on one side of each split. Filling, transforms, "
        "selection, the choice of recipe, hyperparameters and calibration were all worked out anew "
        "from each training part. Logistic regression was fitted to the same inputs in the same "
        f"splits{offset}. ADNEX and RMI were used as published. The final model was then fitted "
        "to all the cases."
    )


def _learner(recipe: Recipe, has_ca125: bool) -> Iterator[str]:
    yield (
        "Model. A least squares support vector machine, with its hyperparameters inferred by the "
        "Bayesian evidence."
    )
    if recipe.four_classes:
        yield "One was fitted for each pair of tumour types, and their probabilities were coupled."
    else:
        if recipe.hybrid is not False:
            yield "A hybrid starts from ADNEX's log-odds and learns a correction to them."
        first, *others = map(form_name, forms_of(recipe))
        if others and recipe.posterior == "calibrated":
            yield (
                f"The {first} stood unless {listed((f'the {each}' for each in others), 'or')} "
                f"lowered the leave-one-out log loss by {LEAST_GAIN:.0%} and by a standard error, "
                f"and put at least {LEAST_SPARED:.0%} as many benign cases under a risk of 10%."
            )
        if recipe.kernel == "auto":
            yield (
                "An RBF whose risk fell too often when ascites or a papillation was added gave way "
                "to the linear kernel."
            )
        if recipe.kernel == "auto" and not recipe.inputs:
            yield "If a plain linear model's did too, papillations were dropped from its inputs."
        if recipe.hybrid is None or (recipe.hybrid and not recipe.inputs):
            yield "A hybrid had the papillations through ADNEX alone."
    forms = (form for form in forms_of(recipe) if not form.hybrid and recipe.prunes(form.kernel))
    if pruned := listed((f"the {form_name(form)}" for form in forms), "or"):
        yield f"Cases with negative support values were pruned from {pruned}."
    if recipe.posterior == "paper":
        yield "Probabilities came from the uncalibrated posterior of Lu et al."
    else:
        yield "Probabilities came from a link fitted to its leave-one-out outputs."
    if has_ca125 and not recipe.four_classes:
        yield "The risk was made never to fall as CA 125 rises."


def _labels(names: Iterable[str]) -> str:
    return listed(variable(name).label for name in names)
