"""A finished model's results on other cases, in words and as JSON."""

from typing import Any

from ovarian_desktop.exam.listing import listed
from ovarian_desktop.reports.document import Document, Notice, Paragraph, Section
from ovarian_desktop.reports.results import ResultsReport
from ovarian_desktop.reports.training.cases import flow_table, simulation_warning
from ovarian_desktop.reports.training.figures import result_figures
from ovarian_desktop.research.training.diagnostics import (
    reversed_outcome_message,
    reversed_outcomes,
)
from ovarian_desktop.research.training.external import MODEL, Evaluation


def evaluation_summary(evaluation: Evaluation) -> str:
    results = _results(evaluation)
    figures = results.headline(MODEL)
    if evaluation.by_companion:
        figures += f", of which its companion without CA 125 scored {evaluation.by_companion:,}"
    return f"{figures}. {results.verdict(MODEL, 'model')}"


def evaluation_report(evaluation: Evaluation) -> Document:
    card, cases = evaluation.model.card, evaluation.cases
    stamp = "Demonstration model" if card.simulated else ""
    return Document(
        card.title,
        f"Model version {card.version}, evaluated on {listed(cases.rows_read)}.",
        [Notice(text) for text in _warnings(evaluation)],
        [
            Section("Summary", [Paragraph(evaluation_summary(evaluation)), flow_table(cases)]),
            *_results(evaluation).sections(MODEL),
        ],
        "Simulated patients" if cases.simulated else stamp,
    )


def evaluation_figures(evaluation: Evaluation) -> dict[str, Any]:
    return {
        "model": evaluation.model.card.title,
        **result_figures(_results(evaluation), MODEL, evaluation.cases),
        "training_cases": evaluation.seen,
        "scored_by_companion": evaluation.by_companion,
        "warnings": _warnings(evaluation),
    }


def _results(evaluation: Evaluation) -> ResultsReport:
    return ResultsReport(evaluation.results, {MODEL: "Model"})


def _warnings(evaluation: Evaluation) -> list[str]:
    cases, warnings = evaluation.cases, []
    if evaluation.seen:
        warnings.append(
            f"{evaluation.seen:,} of these {len(cases):,} cases match the model's own training "
            "cases, so these figures flatter it and are no validation."
        )
    if evaluation.model.card.simulated:
        warnings.append("This is a demonstration model, trained on simulated patients.")
    warnings += simulation_warning(cases)
    return warnings + [reversed_outcome_message(*each) for each in reversed_outcomes(cases).items()]
