"""A finished model tried on other cases, as an exam would meet it: nothing is filled in."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from ovarian_desktop.exam.fields import label_of
from ovarian_desktop.exam.findings import Needs
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.models.file import Model
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.document import Document, Notice, Paragraph, Section
from ovarian_desktop.reports.training.results import result_sections
from ovarian_desktop.research.training.cases import Cases
from ovarian_desktop.research.training.comparison import HeldOut, published_rivals
from ovarian_desktop.research.training.exploration import flow_table, simulation_warning
from ovarian_desktop.research.training.incumbent import trained_on
from ovarian_desktop.research.training.pitfalls import reversed_outcomes
from ovarian_desktop.research.training.scoring import risks_of


@dataclass(frozen=True)
class Evaluation:
    model: Model
    results: HeldOut
    seen: int
    """How many of the cases match rows that the model was trained on."""
    by_companion: int

    @property
    def summary(self) -> str:
        figures = self.results.headline
        if self.by_companion:
            figures += f", of which its companion without CA 125 scored {self.by_companion:,}"
        return f"{figures}. {self.results.verdict('model')}"

    @property
    def warnings(self) -> list[str]:
        cases, warnings = self.results.cases, []
        if self.seen:
            warnings.append(
                f"{self.seen:,} of these {len(cases):,} cases match the model's own training "
                "cases, so these figures flatter it and are no validation."
            )
        if self.model.card.simulated:
            warnings.append("This is a demonstration model, trained on simulated patients.")
        return [*warnings, *simulation_warning(cases), *reversed_outcomes(cases)]


def evaluate(model: Model, cases: Cases) -> Evaluation:
    probabilities = model.exam_probabilities(cases.findings)
    unscored = np.isnan(risks_of(probabilities))
    if unscored.any():
        gaps = _lacking(model, cases.take(np.flatnonzero(unscored)))
        if unscored.all():
            raise Refusal(f"The model can score none of these cases: they are lacking {gaps}.")
        cases = cases.without(unscored, f"lacking {gaps}")
    cases.require_both_outcomes(2, "Evaluation")
    return Evaluation(
        model,
        HeldOut(cases, probabilities[~unscored], published_rivals(cases.findings)),
        seen=int(trained_on(model, cases.findings).sum()),
        by_companion=sum(model.part_for(lesion) is not model for lesion in cases.findings),
    )


def _lacking(model: Model, unscored: Cases) -> str:
    """The fields whose absence left these cases without a risk, the commonest first."""
    results = model.assess(unscored.findings)
    fields = Counter(name for each in results if isinstance(each, Needs) for name in each.fields)
    return listed((label_of(name) for name, _ in fields.most_common()), "or")


def evaluation_report(evaluation: Evaluation) -> Document:
    card, cases = evaluation.model.card, evaluation.results.cases
    stamp = "Demonstration model" if card.simulated else ""
    return Document(
        card.title,
        f"Model version {card.version}, evaluated on {listed(cases.rows_read)}.",
        [Notice(text) for text in evaluation.warnings],
        [
            Section("Summary", [Paragraph(evaluation.summary), flow_table(cases)]),
            *result_sections(evaluation.results, "Model"),
        ],
        "Simulated patients" if cases.simulated else stamp,
    )
