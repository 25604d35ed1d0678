"""The paper's seven models, fitted on one split (section 4.3)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ovarian_desktop.evaluation.cases import Flags, Floats
from ovarian_desktop.evaluation.splits import Split
from ovarian_desktop.exam.variables import MODEL1, MODEL2
from ovarian_desktop.learning.logistic import fit_logistic
from ovarian_desktop.learning.lssvm import LSSVM, fit_lssvm
from ovarian_desktop.research.studies.binary.sample import Sample

ADJUSTED_PRIOR = 2 / 3
KERNEL_NAMES = {"linear": "linear", "rbf": "RBF"}
FEATURED = "LS-SVM1 RBF"
"""The model that the paper recommends, and uses for rejection and against the examiners."""


@dataclass(frozen=True)
class Run:
    y: Flags
    split: Split
    scores: Mapping[str, Floats]
    """By model, for every case: the RMI, or the probability under the adjusted prior."""
    support_vectors: Mapping[str, int]

    def tested(self, model: str) -> tuple[Flags, Floats]:
        """The test cases' outcomes and scores."""
        return self.y[self.split.test], self.scores[model][self.split.test]

    def recalled(self, model: str) -> tuple[Flags, Floats]:
        """The training cases' outcomes and scores."""
        return self.y[self.split.train], self.scores[model][self.split.train]


def run_models(sample: Sample, split: Split) -> Run:
    scores, support_vectors = {}, {}
    if (index := sample.rmi(split)) is not None:
        scores["RMI"] = index
    for number, published in enumerate((MODEL1, MODEL2), 1):
        if not (symbols := sample.available(published)):
            continue
        X = sample.inputs(symbols, split)
        logistic = fit_logistic(X[split.train], sample.y[split.train])
        scores[f"Logistic {number}"] = logistic.probability(X, ADJUSTED_PRIOR)
        for kernel, kernel_name in KERNEL_NAMES.items():
            name = f"LS-SVM{number} {kernel_name}"
            model, scores[name] = as_in_the_paper(sample, split, symbols, kernel)
            support_vectors[name] = model.support_vectors
    return Run(sample.y, split, scores, support_vectors)


def as_in_the_paper(
    sample: Sample, split: Split, symbols: Sequence[str], kernel: str
) -> tuple[LSSVM, Floats]:
    """A pruned LS-SVM with the paper's posterior, and its score for every case."""
    X = sample.inputs(symbols, split)
    model = fit_lssvm(X[split.train], sample.y[split.train], kernel, prune=True, posterior="paper")
    return model, model.probability(X, ADJUSTED_PRIOR)
