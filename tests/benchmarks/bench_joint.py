"""A joint model against one of the pooled rows: the figures of docs/joint-models.md."""

import tempfile
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from sklearn.metrics import log_loss

from ovarian_desktop.models.fitting import fit_risk_model
from ovarian_desktop.models.inputs import shared_columns
from ovarian_desktop.models.recalibration import adnex_model
from ovarian_desktop.research.joint.files import parts_of
from ovarian_desktop.research.joint.summarising import default_inputs, summarise
from tests.benchmarks.harness import Row, seconds
from tests.research.joint.sites import both_rounds, cases_of, patients

DRAWS = 10
SHARES = {"equal": (0.2, 0.2, 0.2), "unequal": (0.08, 0.17, 0.35)}


def losses(test, count, shares, hybrid, draw):
    """For the model and its companion: joint, pooled with every input, and ADNEX."""
    rows = [patients(140, 100 * draw + site, shares[site % 3]) for site in range(count)]
    sites = list(map(cases_of, rows))
    with tempfile.TemporaryDirectory() as folder:
        fit, _ = both_rounds(Path(folder), sites, hybrid=hybrid)
    everyone = [lesion for site in sites for lesion in site.findings]
    inputs = parts_of(default_inputs(hybrid))
    for part, names, adnex in zip(fit.parts, inputs, adnex_model().parts, strict=True):
        pooled = fit_risk_model(everyone, names, kernel="linear", hybrid=hybrid)
        risks = (m.probabilities(m.design(test.findings)) for m in (part.model, pooled, adnex))
        yield [*(log_loss(test.malignant, each) for each in risks), len(fit.consortium.withheld)]


def run():
    test = cases_of(patients(5000, 99_999, 0.2))
    for hybrid, count, (kind, shares) in product((True, False), (3, 9), SHARES.items()):
        with shared_columns(test.findings):
            draws = [list(losses(test, count, shares, hybrid, draw)) for draw in range(DRAWS)]
        (ours, pooled, adnex, withheld), companion = np.mean(draws, axis=0)
        work = f"{'hybrid' if hybrid else 'plain'}, {count} sites of 140, {kind} shares"
        about = f"{work} (ADNEX {adnex:.3f}; {withheld:.1f} inputs withheld)"
        yield Row(f"Log loss: {about}", ours, pooled, "pooled rows", 1.03, unit="")
        yield Row(f"Log loss, companion: {work}", *companion[:2], "pooled rows", 1.03, unit="")
    for size in (1_000, 10_000):
        ours = seconds(partial(summarise, cases_of(patients(size, 1))), 1)
        yield Row(f"Summarising {size:,} cases", ours)
