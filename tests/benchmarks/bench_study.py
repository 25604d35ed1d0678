"""The papers' studies and a validation as a user runs them, and their measures."""

import tempfile
from pathlib import Path

import numpy as np
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from ovarian_desktop.cohorts.simulation import COLUMNS, simulate
from ovarian_desktop.evaluation.calibration import calibration
from ovarian_desktop.evaluation.discrimination import auc_estimate, compare_aucs
from ovarian_desktop.exchange.tables.writing import write_table
from tests.benchmarks.harness import Row, seconds
from tests.benchmarks.release import OURS, against_release, ovarian, unpack_release


def studies(folder):
    release, data = unpack_release(folder), folder / "cases.csv"

    def study(paper, *options):
        return lambda tree: ovarian(tree, folder, "study", paper, "--output", folder, *options)

    yield (binary := against_release("Binary study, 425 cases", release, study("binary"), 1 / 2))
    ovarian(OURS, folder, "simulate", "--cases", 4250, "--output", data)
    large = study("binary", "--data", data)(OURS)
    yield Row("The same on a file of 4,250", large, binary.ours, "425 cases", 10)
    yield against_release("Multi-class study, 1,066 cases", release, study("multiclass"), 1 / 2, 1)


def validations(folder):
    """A sixth of the cases lack CA 125, so that there is something to impute."""
    for cases in (400, 4000):
        rows = simulate(cases, seed=2, cohort="iota")
        for row in rows[::6]:
            del row["ca125"]
        write_table(data := folder / "cases.csv", COLUMNS, ([*map(r.get, COLUMNS)] for r in rows))
        took = ovarian(OURS, folder, "validate", data, "--output", folder / "validation")
        yield Row(f"`ovarian validate`, {cases:,} cases", took)


def measures(cases):
    rng = np.random.default_rng(0)
    risks, others = expit(rng.normal(-1, 2, (2, cases)))
    y = rng.random(cases) < risks
    yield Row(
        f"AUC with DeLong's interval, {cases:,} cases",
        seconds(lambda: auc_estimate(y, risks)),
        seconds(lambda: roc_auc_score(y, risks)),
        "scikit-learn, without an interval",
    )
    yield Row(f"DeLong's test, {cases:,} cases", seconds(lambda: compare_aucs(y, risks, others)))
    yield Row(f"Calibration, {cases:,} cases", seconds(lambda: calibration(y, risks)))


def run():
    with tempfile.TemporaryDirectory() as folder:
        yield from studies(Path(folder))
        yield from validations(Path(folder))
    for cases in (1000, 100_000):
        yield from measures(cases)
