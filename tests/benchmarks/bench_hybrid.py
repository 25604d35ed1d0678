"""The hybrid against its parents, ADNEX and the plain LS-SVM, in two simulated clinics.

Each figure is the mean over 20 training sets, on the same 5,000 other patients. The lower the
better, so discrimination is given as 1 − AUC.
"""

import numpy as np

from ovarian_desktop.cohorts.simulation import simulate
from ovarian_desktop.evaluation.calibration import calibration
from ovarian_desktop.evaluation.discrimination import auc
from ovarian_desktop.exam.findings import examine
from ovarian_desktop.progress import silent
from ovarian_desktop.research.training.cases import Source, assemble
from ovarian_desktop.research.training.fitting import fit_recipe
from ovarian_desktop.research.training.inputs import default_inputs, profile_inputs
from ovarian_desktop.research.training.recipe import Recipe
from ovarian_desktop.research.training.scoring import filled_risks
from ovarian_desktop.scores.adnex import adnex
from tests.benchmarks.harness import Row

SIZES, SAMPLES = (100, 265, 1000), 20
MEASURES = ("log loss", "1 − AUC")


def unlike_adnex(cases, seed):
    """The leuven cohort as it is: ADNEX has no part in how its patients are drawn."""
    return simulate(cases, seed)


def as_adnex_says(cases, seed):
    """The same exams, with outcomes drawn from ADNEX's risks. No model can beat ADNEX here."""
    rows = simulate(cases, seed)
    draws = np.random.default_rng([seed, 1]).random(cases)
    return [
        row | {"outcome": "malignant" if draw < adnex(examine(row)).risk else "benign"}
        for row, draw in zip(rows, draws, strict=True)
    ]


def cases_of(rows):
    return assemble([Source("simulated", [examine(row) for row in rows])])


def errors(test, risks):
    return calibration(test.malignant, risks).log_loss, 1 - auc(test.malignant, risks)


def fitted(cases, recipe):
    return fit_recipe(cases.findings, default_inputs(recipe, profile_inputs(cases)), recipe, silent)


def run():
    for name, clinic in (("unlike ADNEX", unlike_adnex), ("as ADNEX says", as_adnex_says)):
        test = cases_of(clinic(5000, 999))
        published = np.array(errors(test, [adnex(lesion).risk for lesion in test.findings]))
        for error, measure in zip(published, MEASURES, strict=True):
            yield Row(f"ADNEX, clinic {name}", error, unit=measure)
        for size in SIZES:
            samples = [cases_of(clinic(size, 100 + seed)) for seed in range(SAMPLES)]
            plain, hybrid = (
                np.array(
                    [errors(test, filled_risks(fitted(s, recipe), test.findings)) for s in samples]
                )
                for recipe in (Recipe(hybrid=False), Recipe(hybrid=True))
            )
            work = f"Hybrid, clinic {name}, {size:,} cases"
            for at, measure in enumerate(MEASURES):
                ours = hybrid[:, at].mean()
                yield Row(work, ours, plain[:, at].mean(), "plain LS-SVM", unit=measure)
                # Where ADNEX is the truth it is the ceiling, and no target.
                if clinic is unlike_adnex:
                    yield Row(work, ours, published[at], "ADNEX", unit=measure)
            losses = (hybrid[:, 0] >= np.minimum(plain[:, 0], published[0])).sum()
            yield Row(f"{work}: a parent had the lower log loss", losses, unit=f"of {SAMPLES}")
