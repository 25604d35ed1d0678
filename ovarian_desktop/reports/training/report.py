"""A training run as documents: the comparison, and the whole report in TRIPOD+AI's order."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ovarian_desktop.exam.listing import listed
from ovarian_desktop.exam.variables import CA125, variable
from ovarian_desktop.models.inputs import STARTS
from ovarian_desktop.models.risk import RiskModel
from ovarian_desktop.reports.document import Block, Document, Notice, Paragraph, Section, Table
from ovarian_desktop.reports.exploration import table_one
from ovarian_desktop.reports.results import renamed
from ovarian_desktop.reports.training.cases import (
    data_warnings,
    document,
    flow_table,
    missing_values,
    sample_size,
)
from ovarian_desktop.reports.training.checks import (
    RESULTS,
    TITLES,
    finding,
    fitness,
    reasons,
    results_of,
    summary,
    top_line_finding,
)
from ovarian_desktop.reports.wording import NONE, decimal, percent
from ovarian_desktop.research.training.candidate import Candidate, ValidatedModel
from ovarian_desktop.research.training.checks import CANDIDATE
from ovarian_desktop.research.training.fitting import MOST_SELECTED

HOLDS_ROWS = "A kernel model contains its training patients' rows: keep it as you would their data."

_SELECTION = {
    "none": "All were used.",
    "evidence": "Inputs were added one at a time while the Bayesian evidence rose.",
    "rank-one": f"Up to {MOST_SELECTED} were added one at a time by leave-one-out AUC.",
    "ard": f"The best {MOST_SELECTED} were kept by automatic relevance determination.",
}
FOR_THE_AUTHORS = (
    "The program cannot know these, and TRIPOD+AI asks for them: the clinical setting, the centres "
    "and who was eligible; why these patients were operated on, and how long after the scan; "
    "whether examiners and pathologists were blind to each other's findings; the examiners' "
    "experience; social and demographic groups, and the model's fairness to them; funding, "
    "conflicts of interest, ethical approval, protocol and registration; the sharing of data; and "
    "how patients were involved."
)


def comparison(part: ValidatedModel, subject: str) -> Document:
    sections = [
        *results_of(part, subject).sections(CANDIDATE),
        Section("The model", list(_model(part))),
    ]
    return document("Comparison", "", part.cases, [], sections)


def tripod_report(candidate: Candidate) -> Document:
    main, companion, card = candidate.main, candidate.companion, candidate.main.model.card
    sections = [
        Section("Summary", [Paragraph(text) for text in _abstract(candidate)]),
        Section("Data and participants", list(_data(candidate))),
        Section("Method", [Paragraph(text) for text in _method(candidate)]),
        *comparison(main, "Candidate").sections,
        _checks(main, top_line_sentence(candidate)),
    ]
    if companion:
        own = [*comparison(companion, "Companion").sections, _checks(companion)]
        sections += map(_of_the_companion, own)
    sections.append(Section("Limits", [Paragraph(text) for text in _limits(candidate)]))
    return document(
        card.title,
        "Development and internal validation of a model for the malignancy of an ovarian mass. "
        f"Model version {card.version}, made on {card.created} with Ovarian Desktop "
        f"{card.program_version}.",
        candidate.data.cases,
        data_warnings(candidate.data.diagnostics),
        sections,
    )


def _abstract(candidate: Candidate) -> Iterator[str]:
    main, companion = candidate.main, candidate.companion
    aim = "a mass's tumour type" if candidate.recipe.four_classes else "whether a mass is malignant"
    yield (
        f"A Bayesian LS-SVM was trained on {main.model.card.source}, to estimate before surgery "
        f"{aim}. Its inputs are {_labels(each.name for each in main.model.inputs)}. "
        f"{summary(main)} {results_of(main).verdict(CANDIDATE, 'candidate')} {fitness(main.checks)}"
    )
    if companion:
        yield (
            "A companion without CA 125 was trained and validated separately, for exams at which "
            f"that result is pending. {summary(companion)} {fitness(companion.checks)}"
        )


def overview(candidate: Candidate) -> list[str]:
    """For the command line, which has no page of checks and no list of inputs to tick."""
    main = candidate.main
    lines = [main.model.card.title, *_abstract(candidate)]
    lines += filter(None, map(results_of(main).note, main.held_out.ids))
    lines += [f"Cannot be activated: {reason}" for reason in reasons(main)]
    spare = [
        name
        for name, column in candidate.data.columns.items()
        if column.is_own and column.suitable and name not in main.offered
    ]
    if spare and not candidate.recipe.inputs:
        lines.append(f"Not used unless named with --inputs: {listed(spare, most=8)}.")
    return lines


def _data(candidate: Candidate) -> Iterator[Block]:
    cases, offered = candidate.main.cases, candidate.main.offered
    dates = sorted(filter(None, (lesion.values.get("exam_date") for lesion in cases.findings)))
    period = f"The exams date from {dates[0]} to {dates[-1]}." if dates else "No exam is dated."
    yield Paragraph(
        f"{period} A case is one lesion with its histology. Borderline, primary invasive and "
        "metastatic tumours count as malignant."
    )
    yield flow_table(cases)
    yield Paragraph(sample_size(cases, len(offered)))
    yield table_one(cases.findings, offered)
    yield missing_values(candidate.data.cases, [candidate.data.columns[name] for name in offered])


def _method(candidate: Candidate) -> Iterator[str]:
    recipe, main = candidate.recipe, candidate.main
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
    yield " ".join(_learner(candidate))
    yield (
        f"Validation. Performance was estimated by {main.validation.method}, with all rows of a "
        "patient, and any copies of a row, on one side of each split. Filling, transforms, "
        "selection, kernel, hyperparameters and calibration were all worked out anew from each "
        "training part. Logistic regression was fitted to the same inputs in the same splits. "
        "ADNEX and RMI were used as published. The final model was then fitted to all the cases."
    )
    if len(areas := main.validation.repeat_aucs) > 1:
        yield (
            "Every figure is from the one repeat whose AUC was the median, in which each case is "
            f"held out once. The repeats' AUCs ran from {decimal(min(areas))} to "
            f"{decimal(max(areas))}."
        )


def _labels(names: Iterable[str]) -> str:
    return listed(variable(name).label for name in names)


def _learner(candidate: Candidate) -> Iterator[str]:
    recipe = candidate.recipe
    yield (
        "Model. A least squares support vector machine, with its hyperparameters inferred by the "
        "Bayesian evidence."
    )
    if recipe.four_classes:
        yield "One was fitted for each pair of tumour types, and their probabilities were coupled."
    elif recipe.kernel == "auto":
        yield (
            "The kernel was RBF, or linear if the RBF's risk fell too often when ascites or a "
            "papillation was added."
        )
        if not recipe.inputs:
            yield "If the linear model's did too, papillations were dropped from its inputs."
    if recipe.hybrid:
        yield "It starts from ADNEX's log-odds and learns a correction to them."
    if recipe.prune:
        yield "Cases with negative support values were pruned."
    if recipe.posterior == "paper":
        yield "Probabilities came from the uncalibrated posterior of Lu et al."
    else:
        yield "Probabilities came from a logistic link fitted to its leave-one-out outputs."
    if CA125 in candidate.main.offered and not recipe.four_classes:
        yield "The risk was made never to fall as CA 125 rises."


def _model(part: ValidatedModel) -> Iterator[Block]:
    model, validated = part.model, part.validation
    if isinstance(model, RiskModel) and (fitted := model.fitted):
        kernel = "linear kernel" if fitted.sigma is None else f"RBF kernel, σ = {fitted.sigma:.3g}"
        yield Paragraph(
            f"Fitted to {len(part.cases):,} cases, {percent(fitted.prevalence)}% of them "
            f"malignant: {kernel}, γ = {fitted.gamma:.3g}, {fitted.effective_parameters:.1f} "
            f"effective parameters, {fitted.support_vectors:,} support vectors."
        )
    folds = len(validated.splits) * len(validated.repeat_aucs)
    rows = []
    for each in model.inputs:
        label, used = variable(each.name).label, f"{validated.chosen[each.name]} of {folds}"
        if each.name in STARTS:
            label, used = f"{label} (log-odds)", NONE
        spread = (f"{value:.4g}" for value in (each.low, each.median, each.high))
        rows.append((f"{label} (log)" if each.log else label, *spread, used))
    header = ("Input", "Lowest", "Median", "Highest", "Folds that used it")
    yield Table("inputs", "The final model's inputs", header, rows)


def _checks(part: ValidatedModel, *remarks: str) -> Section:
    blocks: list[Block] = []
    for criterion, passed in part.checks.results.items():
        text = f"{TITLES[criterion]}: {RESULTS[passed]}. {finding(part, criterion)}"
        blocks.append(Notice(text) if passed is False else Paragraph(text))
    return Section("Activation checks", [*blocks, *map(Paragraph, filter(None, remarks))])


def top_line_sentence(candidate: Candidate) -> str:
    """Nothing, for a model that cannot be activated."""
    main, companion = candidate.main, candidate.companion
    if not candidate.activatable:
        return ""
    if not main.model.card.joins_top_line:
        return f"If activated, it stays off the exam's top line. {top_line_finding(main.checks)}"
    sentence = (
        f"If activated, it joins ADNEX on the exam's top line. {top_line_finding(main.checks)}"
    )
    if companion and not companion.model.card.joins_top_line:
        sentence += " While CA 125 is pending, it stays off."
    return sentence


def consequences(candidate: Candidate, prevalence: float | None) -> Iterator[str]:
    """What activation changes in an exam. `prevalence` is the clinic's setting."""
    yield top_line_sentence(candidate)
    if own := [field.label for field in candidate.model.own_fields]:
        yield f"The exam form will also ask for {listed(own)}."
    if prevalence is None and not candidate.recipe.four_classes:
        yield (
            f"Its risks hold where {candidate.main.cases.malignant.mean():.0%} of masses are "
            "malignant, as in its training cases. If your clinic sees another share, enter that "
            "under Exam > Settings."
        )


def _of_the_companion(section: Section) -> Section:
    blocks = [renamed(block, "companion") for block in section.blocks]
    return replace(section, title=f"Without CA 125: {section.title.lower()}", blocks=blocks)


def _limits(candidate: Candidate) -> Iterator[str]:
    cases = candidate.main.cases
    yield (
        "This is internal validation, and the model has not been tested elsewhere. Only operated "
        "patients have a histology, so its risks may not hold for masses that are managed "
        "conservatively. The intervals treat the held-out risks as fixed and so are somewhat "
        "narrow. If several recipes were tried and the best was kept, its figures are optimistic."
    )
    if (patients := len(set(cases.ids))) < len(cases):
        yield (
            f"The {len(cases):,} cases are of {patients:,} patients, and the intervals and tests "
            "treat them as independent."
        )
    yield FOR_THE_AUTHORS
