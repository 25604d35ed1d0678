"""The report of a validation without training, in the order of TRIPOD+AI."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np

from ovarian_desktop.evaluation.decisions import confusion
from ovarian_desktop.exam.fields import label_of
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.progress import Progress, silent
from ovarian_desktop.reports.document import (
    Block,
    Document,
    Figure,
    Notice,
    Paragraph,
    Section,
    Table,
)
from ovarian_desktop.reports.results import ResultsReport, counted
from ovarian_desktop.reports.submission.flow import flow_figure
from ovarian_desktop.reports.submission.folder import further_analyses, write_with_predictions
from ovarian_desktop.reports.submission.participants import characteristics, missing_data
from ovarian_desktop.reports.submission.uncertainty import (
    MOST_DRAWN,
    calibration_bands,
    net_benefits,
)
from ovarian_desktop.reports.training.cases import flow_table
from ovarian_desktop.reports.training.report import period, shared_limits
from ovarian_desktop.reports.validation.cautions import validation_warnings
from ovarian_desktop.reports.validation.summary import results_of, summary
from ovarian_desktop.reports.wording import percent_interval
from ovarian_desktop.research.predictions import TOP_LINE
from ovarian_desktop.research.validation.external import ExternalValidation
from ovarian_desktop.scores import roma

_SCORES_NOTE = (
    "Each score is judged on the cases that it gives a result for, so compare scores in the table "
    "of paired AUCs. Borderline tumours count as malignant. In brackets: 95% intervals. A score "
    "with few categories has a lower AUC for that alone."
)


def validation_report(validation: ExternalValidation) -> Document:
    cases, results, subject = validation.cases, results_of(validation), validation.subject
    participants: list[Block] = [
        flow_figure(cases),
        flow_table(cases),
        characteristics(cases, validation.described),
        missing_data(cases, validation.missing),
    ]
    sections: dict[str, Iterable[Block]] = {
        "Summary": [*map(Paragraph, summary(validation)), results.score_table(_SCORES_NOTE)],
        "Participants": participants,
        "Method": [*map(Paragraph, _method(validation, results)), *_unscored(validation, results)],
        "Discrimination": _discrimination(validation, results),
        "Calibration": [results.calibration_table(), *calibration_bands(results)],
        "Decisions": _decisions(results, subject),
    }
    if not results.table.risks:
        del sections["Calibration"]
    models = validation.models.values()
    stamp = "Demonstration model" if any(each.card.simulated for each in models) else ""
    return Document(
        "Validation of scores for the malignancy of an ovarian mass",
        f"On {listed(cases.rows_read)}. Made on {date.today()}.",
        [Notice(text) for text in validation_warnings(validation, results)],
        [
            *(Section(title, found) for title, each in sections.items() if (found := list(each))),
            *results.type_sections(),
            *further_analyses(results, subject, models, validation.groups, validation.imputed),
            Section("Limits", [Paragraph(text) for text in _limits(validation)]),
        ],
        "Simulated patients" if cases.simulated else stamp,
    )


def write_validation(
    validation: ExternalValidation, document: Document, folder: Path, progress: Progress = silent
) -> Path:
    cases, groups = validation.cases, validation.groups
    return write_with_predictions(document, cases, results_of(validation), groups, folder, progress)


def _method(validation: ExternalValidation, results: ResultsReport) -> Iterator[str]:
    cases, table = validation.cases, validation.table
    yield (
        f"{period(cases)} A case is one lesion with its histology. Nothing was fitted to these "
        "cases: each score was worked out as published, and each model as it is in its file. In "
        "the main analysis no answer is filled in."
    )
    if TOP_LINE in table:
        yield (
            "The top line is the plan that the exam screen gives for each lesion, under this "
            "clinic's settings and without any local model. Its AUC ranks plans by their urgency."
        )
    if "adnex" in table:
        lesions = zip(cases.findings, table["adnex"].scored, strict=True)
        if pending := sum(scored and each.is_empty("ca125") for each, scored in lesions):
            yield f"For {pending:,} cases without CA 125, ADNEX is its version without it."
    for id, model in validation.models.items():
        card = model.card
        yield f"{results.name(id)} is version {card.version}. Its training data: {card.source}."
    for id, title in validation.columns.items():
        kind = "as risks from 0 to 1" if table[id].is_risk else "as a score and not as a risk"
        yield f"The column {title} is read {kind}, with a higher value more suspect."
    yield from results.notes.values()


def _unscored(validation: ExternalValidation, results: ResultsReport) -> Iterator[Table]:
    predictors = [(each, f"{(~each.scored).sum():,}") for each in validation.table.predictors]
    predictors += [(each, "left out") for each in validation.unavailable]
    rows = [
        (results.name(each.id), count, listed(map(label_of, each.lacking), "or"))
        for each, count in predictors
        if each.lacking
    ]
    if rows:
        header = ("Score", "Cases without a result", "For want of")
        yield Table(
            "unscored", "Scores that could not always be worked out", header, rows, labels=3
        )


def _discrimination(validation: ExternalValidation, results: ResultsReport) -> Iterator[Block]:
    subjects = [*validation.models, *validation.columns] or [validation.subject]
    for number, id in enumerate(subjects, 1):
        table = replace(results.comparison_table(id), title=f"Paired AUCs: {results.name(id)}")
        yield replace(table, name=f"auc-{number}")
    shared = results.table.shared(validation.subject)
    for number, start in enumerate(range(0, len(shared.ids), MOST_DRAWN), 1):
        figure = results.on(shared.only(shared.ids[start : start + MOST_DRAWN])).roc_figure()
        title = f"{figure.title}, continued" if start else figure.title
        yield Figure(f"roc-{number}", title, figure.chart, f"On the same {counted(shared)}.")


def _decisions(results: ResultsReport, subject: str) -> Iterator[Block]:
    table = results.table
    if table.risks:
        yield results.on(table.only(table.risks)).threshold_table()
    if "roma" in table:
        own = table.complete("roma")
        cut_offs = np.take(roma.OTHER_CUT_OFFS, own.attributes["postmenopausal"].astype(int))
        counts = confusion(own.outcomes, own["roma"].values >= cut_offs)
        yield Paragraph(
            f"ROMA refers from {roma.CUT_OFFS[0]:.1%} before the menopause and "
            f"{roma.CUT_OFFS[1]:.1%} after it, with HE4 in pmol/L. These depend on the assay. At "
            f"{roma.OTHER_CUT_OFFS[0]:.1%} and {roma.OTHER_CUT_OFFS[1]:.1%}, its sensitivity (%) "
            f"is {percent_interval(counts.sensitivity)} and its specificity "
            f"{percent_interval(counts.specificity)}."
        )
    yield from net_benefits(results, subject)


def _limits(validation: ExternalValidation) -> Iterator[str]:
    yield (
        "Only operated patients have a histology, so these figures may not hold for masses that "
        "are followed. The tests and subgroups are not adjusted for their number."
    )
    yield from shared_limits(validation.cases)
