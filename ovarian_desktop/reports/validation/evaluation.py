"""A finished model's results on other cases, in words and as JSON."""

from typing import Any

from ovarian_desktop.exam.listing import listed
from ovarian_desktop.reports.document import Document, Notice, Paragraph, Section
from ovarian_desktop.reports.results import ResultsReport
from ovarian_desktop.reports.training.cases import flow_table, simulation_warning
from ovarian_desktop.reports.training.figures import result_figures
from ovarian_desktop.reports.validation.cautions import training_overlap
from ovarian_desktop.research.training.adoption import are_training_cases
from ovarian_desktop.research.training.diagnostics import (
    reversed_outcome_message,
    reversed_outcomes,
)
from ovarian_desktop.research.validation.external import Evaluation


def evaluation_summary(evaluation: Evaluation) -> str:
    results = _results(evaluation)
    figures = results.headline("model")
    if pending := _by_companion(evaluation):
        figures += f", of which its companion without CA 125 scored {pending:,}"
    return f"{figures}. {results.verdict('model', 'model')}"


def evaluation_report(evaluation: Evaluation) -> Document:
    card, cases = evaluation.model.card, evaluation.cases
    stamp = "Demonstration model" if card.simulated else ""
    return Document(
        card.title,
        f"Model version {card.version}, evaluated on {listed(cases.rows_read)}.",
        [Notice(text) for text in _warnings(evaluation)],
        [
            Section("Summary", [Paragraph(evaluation_summary(evaluation)), flow_table(cases)]),
            *_results(evaluation).sections("model"),
        ],
        "Simulated patients" if cases.simulated else stamp,
    )


def evaluation_figures(evaluation: Evaluation) -> dict[str, Any]:
    cases = evaluation.cases
    return {
        "model": evaluation.model.card.title,
        **result_figures(_results(evaluation), "model", cases),
        "training_cases": len(cases)
        if are_training_cases(evaluation.model, evaluation.eligible)
        else 0,
        "scored_by_companion": _by_companion(evaluation),
        "warnings": _warnings(evaluation),
    }


def _by_companion(evaluation: Evaluation) -> int:
    model = evaluation.model
    return sum(model.part_for(lesion) is not model for lesion in evaluation.cases.findings)


def _results(evaluation: Evaluation) -> ResultsReport:
    return ResultsReport(evaluation.table, {"model": "Model"})


def _warnings(evaluation: Evaluation) -> list[str]:
    cases = evaluation.cases
    warnings = list(training_overlap(evaluation.model, evaluation.eligible))
    if evaluation.model.card.simulated:
        warnings.append("This is a demonstration model, trained on simulated patients.")
    warnings += simulation_warning(cases)
    return warnings + [reversed_outcome_message(*each) for each in reversed_outcomes(cases).items()]
