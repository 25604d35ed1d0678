"""What the paper left undone: whether its probabilities come true, and are worth acting on."""

from collections.abc import Iterator

from ovarian_desktop.evaluation.calibration import calibration
from ovarian_desktop.exam.variables import CA125, MODEL1
from ovarian_desktop.learning.lssvm import fit_lssvm
from ovarian_desktop.learning.priors import shift_prior
from ovarian_desktop.reports.document import Block, Paragraph
from ovarian_desktop.reports.performance import (
    calibration_figure,
    calibration_table,
    decision_figure,
)
from ovarian_desktop.research.studies.binary.runs import ADJUSTED_PRIOR, FEATURED, Run
from ovarian_desktop.research.studies.binary.sample import Sample

_CALIBRATED = f"{FEATURED}, calibrated"


def calibration_and_benefit(sample: Sample, run: Run) -> Iterator[Block]:
    train, test = run.split.train, run.split.test
    symbols = sample.available(MODEL1)
    X, y = sample.inputs(symbols, run.split), sample.y
    rising = symbols.index(CA125) if CA125 in symbols else None
    model = fit_lssvm(X[train], y[train], prune=True, rising=rising)
    risks = {
        name: shift_prior(scores[test], ADJUSTED_PRIOR, model.prevalence)
        for name, scores in run.scores.items()
        if name != "RMI"
    }
    risks[_CALIBRATED] = model.probability(X[test])
    calibrations = {name: calibration(y[test], values) for name, values in risks.items()}
    drawn = (FEATURED, _CALIBRATED, "Logistic 1")

    yield Paragraph(
        "The paper reports neither. These are risks for the test cases of Table 2, at the "
        "training cases' share of cancers instead of the adjusted prior. The calibrated model has "
        "the posterior that patients get in place of the paper's: a logistic link on its "
        "leave-one-out outputs, which never falls as CA 125 rises."
    )
    yield calibration_table(calibrations)
    yield calibration_figure({name: calibrations[name] for name in drawn})
    yield decision_figure(y[test], {name: risks[name] for name in drawn})
