"""The paper's seven models, fitted on one split (section 4.3)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ovarian_desktop.evaluation.cases import Floats
from ovarian_desktop.evaluation.predictions import Predictions, Predictor
from ovarian_desktop.evaluation.splits import Split
from ovarian_desktop.exam.variables import CA125, MODEL1, MODEL2
from ovarian_desktop.learning.classifier import LSSVM
from ovarian_desktop.learning.logistic import fit_logistic
from ovarian_desktop.learning.lssvm import fit_lssvm
from ovarian_desktop.learning.priors import shift_prior
from ovarian_desktop.research.studies.binary.sample import BinarySample

ADJUSTED_PRIOR = 2 / 3
KERNEL_NAMES = {"linear": "linear", "rbf": "RBF"}
FEATURED = "LS-SVM1 RBF"
"""The model that the paper recommends, and uses for rejection and against the examiners."""
CALIBRATED = f"{FEATURED}, calibrated"


@dataclass(frozen=True)
class Run:
    split: Split
    table: Predictions
    """Of every case: the RMI, and each model's probability under the adjusted prior. The ids are
    those of the paper's tables in resources/papers."""
    support_vectors: Mapping[str, int]

    @cached_property
    def test(self) -> Predictions:
        return self.table.take(self.split.test)

    @cached_property
    def training(self) -> Predictions:
        return self.table.take(self.split.train)


def run_models(sample: BinarySample, split: Split) -> Run:
    predictors, support_vectors = [], {}
    if (index := sample.rmi(split)) is not None:
        predictors.append(Predictor("RMI", index, is_risk=False))
    for number, published in enumerate((MODEL1, MODEL2), 1):
        if not (symbols := sample.available(published)):
            continue
        X = sample.inputs(symbols, split)
        logistic = fit_logistic(X[split.train], sample.y[split.train])
        predictors.append(Predictor(f"Logistic {number}", logistic.probability(X, ADJUSTED_PRIOR)))
        for kernel, kernel_name in KERNEL_NAMES.items():
            model, scores = as_in_the_paper(sample, split, symbols, kernel)
            predictors.append(Predictor(id := f"LS-SVM{number} {kernel_name}", scores))
            support_vectors[id] = model.support_vectors
    return Run(split, Predictions(sample.y, predictors), support_vectors)


def as_in_the_paper(
    sample: BinarySample, split: Split, symbols: Sequence[str], kernel: str
) -> tuple[LSSVM, Floats]:
    """A pruned LS-SVM with the paper's posterior, and its score for every case."""
    X = sample.inputs(symbols, split)
    model = fit_lssvm(X[split.train], sample.y[split.train], kernel, prune=True, posterior="paper")
    return model, model.probability(X, ADJUSTED_PRIOR)


def held_out_risks(sample: BinarySample, run: Run) -> Predictions:
    """The test cases' risks at the training prevalence, and those of the calibrated posterior."""
    symbols, train = sample.available(MODEL1), run.split.train
    X = sample.inputs(symbols, run.split)
    rising = symbols.index(CA125) if CA125 in symbols else None
    model = fit_lssvm(X[train], sample.y[train], prune=True, rising=rising)
    shifted = (
        Predictor(id, shift_prior(run.test[id].values, ADJUSTED_PRIOR, model.prevalence))
        for id in run.test.risks
    )
    calibrated = Predictor(CALIBRATED, model.probability(X[run.split.test]))
    return Predictions(run.test.outcomes, [*shifted, calibrated])
