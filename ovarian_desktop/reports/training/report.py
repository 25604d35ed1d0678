"""A training run as documents: the comparison, and the whole report in TRIPOD+AI's order."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ovarian_desktop.exam.listing import listed
from ovarian_desktop.exam.variables import variable
from ovarian_desktop.models.inputs import STARTS
from ovarian_desktop.models.risk import RiskModel
from ovarian_desktop.reports.document import Block, Document, Notice, Paragraph, Section, Table
from ovarian_desktop.reports.results import renamed
from ovarian_desktop.reports.submission.participants import characteristics, missing_data
from ovarian_desktop.reports.training.cases import (
    data_warnings,
    document,
    flow_table,
    sample_size,
)
from ovarian_desktop.reports.training.cautions import cautions, form_name
from ovarian_desktop.reports.training.checks import (
    RESULTS,
    TITLES,
    finding,
    fitness,
    reasons,
    results_of,
    summary,
    verdict,
)
from ovarian_desktop.reports.training.method import introduction, method
from ovarian_desktop.reports.training.top_line import (
    referral_sentence,
    referral_table,
    top_line_sentence,
)
from ovarian_desktop.reports.wording import percent
from ovarian_desktop.research.training.candidate import Candidate, ValidatedModel
from ovarian_desktop.research.training.cases import Cases
from ovarian_desktop.research.training.recipe_choice import ModelForm
from ovarian_desktop.research.training.top_line import ADNEX, CANDIDATE
from ovarian_desktop.research.validation.missingness import answered_names, missingness
from ovarian_desktop.scores.registry import SCORES

PRIVACY = "A model file holds no patient's row, but that is no formal guarantee of privacy."

_FOR_THE_AUTHORS = (
    "The program cannot know these, and TRIPOD+AI asks for them: the clinical setting, the centres "
    "and who was eligible; why these patients were operated on, and how long after the scan; "
    "whether examiners and pathologists were blind to each other's findings; the examiners' "
    "experience; social and demographic groups, and the model's fairness to them; funding, "
    "conflicts of interest, ethical approval, protocol and registration; the sharing of data; and "
    "how patients were involved."
)


class ComparisonPage(NamedTuple):
    summary: str
    is_worse: bool
    """Than some comparator."""
    document: Document


def comparison_pages(candidate: Candidate) -> list[ComparisonPage]:
    """For the window: the model's, and then its companion's."""
    pages = []
    for part, subject in zip(candidate.parts, ("Candidate", "Companion"), strict=False):
        sentence = verdict(part, subject.lower())
        if candidate.recipe and isinstance(part.model, RiskModel):
            sentence += f" It is the {form_name(ModelForm.of(part.model))}."
        verdicts = [each.verdict for each in part.checks.comparisons.values()]
        is_worse = "worse" in verdicts and part.checks.original != ADNEX
        text = "\n".join((sentence, summary(part), *cautions(part)))
        pages.append(ComparisonPage(text, is_worse, comparison(part, subject)))
    return pages


def comparison(part: ValidatedModel, subject: str) -> Document:
    sections = results_of(part, subject).sections(CANDIDATE)
    if isinstance(part.model, RiskModel):
        sections.insert(0, Section("Referrals", [referral_table(part)]))
    if blocks := list(_model(part)):
        sections.append(Section("The model", blocks))
    return document("Comparison", "", part.cases, [], sections)


def tripod_report(candidate: Candidate) -> Document:
    main, companion, card = candidate.main, candidate.companion, candidate.main.model.card
    sections = [
        Section("Summary", [Paragraph(text) for text in _abstract(candidate)]),
        Section("Data and participants", list(_data(candidate))),
        Section("Method", [Paragraph(text) for text in method(candidate)]),
        *comparison(main, "Candidate").sections,
        _checks(main),
    ]
    if companion:
        own = [*comparison(companion, "Companion").sections, _checks(companion)]
        sections += map(_of_the_companion, own)
    study = "Development and internal validation" if candidate.recipe else "Local validation"
    sections.append(Section("Limits", [Paragraph(text) for text in _limits(candidate)]))
    return document(
        card.title,
        f"{study} of a model for the malignancy of an ovarian mass. "
        f"Model version {card.version}, made on {card.created} with Ovarian Desktop "
        f"{card.program_version}.",
        candidate.data.cases,
        data_warnings(candidate.data.diagnostics),
        sections,
    )


def _abstract(candidate: Candidate) -> Iterator[str]:
    main, companion = candidate.main, candidate.companion
    yield f"{introduction(candidate)} {summary(main)} {verdict(main)} {fitness(main.checks)}"
    yield from filter(None, (top_line_sentence(candidate), referral_sentence(main)))
    yield from cautions(main)
    if companion:
        yield (
            "A companion without CA 125 was validated separately, for exams at which that result "
            f"is pending. {summary(companion)} {fitness(companion.checks)}"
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
    if spare and candidate.recipe and not candidate.recipe.inputs:
        lines.append(f"Not used unless named with --inputs: {listed(spare, most=8)}.")
    return lines


def period(cases: Cases) -> str:
    dates = sorted(filter(None, (lesion.values.get("exam_date") for lesion in cases.findings)))
    return f"The exams date from {dates[0]} to {dates[-1]}." if dates else "No exam is dated."


def _data(candidate: Candidate) -> Iterator[Block]:
    cases, offered = candidate.main.cases, candidate.main.offered
    yield Paragraph(
        f"{period(cases)} A case is one lesion with its histology. Borderline, primary invasive "
        "and metastatic tumours count as malignant."
    )
    yield flow_table(cases)
    if candidate.recipe:
        yield Paragraph(sample_size(cases, len(offered)))
    fields = [variable(name).field for name in offered if name not in STARTS]
    if not {*STARTS}.isdisjoint(each.name for each in candidate.main.model.inputs):
        fields += SCORES[ADNEX].inputs
    names = answered_names(cases.findings, dict.fromkeys(fields))
    yield characteristics(cases, names)
    yield missing_data(candidate.data.cases, missingness(candidate.data.cases, names))


def _model(part: ValidatedModel) -> Iterator[Block]:
    model, folds = part.model, part.validation.models
    if isinstance(model, RiskModel):
        if not (fitted := model.fitted):
            return
        kernel = "linear kernel" if fitted.sigma is None else f"RBF kernel, σ = {fitted.sigma:.3g}"
        yield Paragraph(
            f"Fitted to {sum(model.card.counts.values()):,} cases, {percent(fitted.prevalence)}% "
            f"of them malignant: {kernel}, γ = {fitted.gamma:.3g}, "
            f"{fitted.effective_parameters:.1f} effective parameters, "
            f"{fitted.support_vectors:,} support vectors."
        )
    used = Counter(each.name for fold in folds for each in fold.inputs)
    rows = []
    for each in model.inputs:
        scale = " (log-odds)" if each.name in STARTS else " (log)" if each.log else ""
        spread = (f"{value:.4g}" for value in (each.low, each.median, each.high))
        rows.append(
            (variable(each.name).label + scale, *spread, f"{used[each.name]} of {len(folds)}")
        )
    header = ("Input", "From about", "Median, about", "To about", "Folds that used it")
    yield Table("inputs", "The final model's inputs", header, rows)


def _checks(part: ValidatedModel) -> Section:
    blocks: list[Block] = []
    for criterion, passed in part.checks.results.items():
        text = f"{TITLES[criterion]}: {RESULTS[passed]}. {finding(part, criterion)}"
        blocks.append(Notice(text) if passed is False else Paragraph(text))
    return Section("Activation checks", blocks)


def _of_the_companion(section: Section) -> Section:
    blocks = [renamed(block, "companion") for block in section.blocks]
    return replace(section, title=f"Without CA 125: {section.title.lower()}", blocks=blocks)


def _limits(candidate: Candidate) -> Iterator[str]:
    yield (
        "Only operated patients have a histology, so the risks may not hold for masses that are "
        "managed conservatively."
    )
    if candidate.recipe or candidate.main.checks.original:
        yield (
            "This is internal validation, and the result has not been tested elsewhere. The "
            "intervals treat the held-out risks as fixed and so are somewhat narrow. If you tried "
            "several settings and kept the best, its figures are optimistic."
        )
    yield from shared_limits(candidate.main.cases)


def shared_limits(cases: Cases) -> Iterator[str]:
    """Those of training and of validation alike."""
    if (patients := len(set(cases.ids))) < len(cases):
        yield (
            f"The {len(cases):,} cases are of {patients:,} patients, and the intervals and tests "
            "treat them as independent."
        )
    yield _FOR_THE_AUTHORS
