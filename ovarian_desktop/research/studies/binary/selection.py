"""Inputs chosen from the training cases, and how they fare beside the paper's (section 4.2)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ovarian_desktop.evaluation.predictions import Predictions, Predictor
from ovarian_desktop.evaluation.splits import Split
from ovarian_desktop.exam.variables import MODEL1, MODEL2
from ovarian_desktop.learning.evidence_selection import ForwardSelection, select_by_evidence
from ovarian_desktop.learning.logistic import select_stepwise
from ovarian_desktop.progress import Progress, portion
from ovarian_desktop.research.studies.binary.runs import as_in_the_paper
from ovarian_desktop.research.studies.binary.sample import BinarySample

MODEL0 = (
    *("L_CA125", "Pap", "Sol", "Colsc4", "Unsol", "Colsc3"),
    *("Bilat", "Shadows", "Asc", "Smooth", "Meno"),
)
"""The paper's choice with the linear kernel."""


@dataclass(frozen=True)
class InputSets:
    by_evidence: Mapping[str, ForwardSelection]
    """By kernel."""
    sets: Mapping[str, tuple[str, Sequence[str]]]
    """Each set's kernel and symbols, by id."""
    log_evidence: Mapping[str, float]
    test: Predictions
    """Of each set that is not empty."""


def select_inputs(sample: BinarySample, split: Split, progress: Progress) -> InputSets:
    X, y = sample.inputs(sample.symbols, split)[split.train], sample.y[split.train]
    chosen = {
        "rbf": select_by_evidence(X, y, "rbf", progress=portion(progress, 0, 0.8)),
        "linear": select_by_evidence(X, y, "linear", progress=portion(progress, 0.8, 0.85)),
    }
    stepwise = select_stepwise(X, y, progress=portion(progress, 0.85, 1))
    sets = {
        **{k: (k, [sample.symbols[at] for at in each.inputs]) for k, each in chosen.items()},
        "stepwise": ("rbf", [sample.symbols[at] for at in stepwise]),
        "MODEL0": ("linear", sample.available(MODEL0)),
        "MODEL1": ("rbf", sample.available(MODEL1)),
        "MODEL2": ("rbf", sample.available(MODEL2)),
    }
    log_evidence, predictors = {}, []
    for id, (kernel, symbols) in sets.items():
        if symbols:
            model, scores = as_in_the_paper(sample, split, symbols, kernel)
            log_evidence[id] = model.log_evidence
            predictors.append(Predictor(id, scores))
    return InputSets(chosen, sets, log_evidence, Predictions(sample.y, predictors).take(split.test))
