"""Simulated hospitals, each with its own data folder, and the two rounds between them."""

import os
from functools import cache
from unittest.mock import patch

from ovarian_desktop.cohorts.simulation import simulate
from ovarian_desktop.exam.findings import examine
from ovarian_desktop.research.joint.checking import check
from ovarian_desktop.research.joint.consortium import Consortium
from ovarian_desktop.research.joint.fitting import fit_jointly
from ovarian_desktop.research.joint.summarising import summarise
from ovarian_desktop.research.training.cases import Source, assemble


@cache
def patients(cases, seed, share=0.25):
    """Simulated rows without their mark, which stand in for a clinic's real ones."""
    rows, cancers = simulate(3 * cases, seed), round(share * cases)
    benign = [row for row in rows if row["outcome"] == "benign"][: cases - cancers]
    malignant = [row for row in rows if row["outcome"] != "benign"][:cancers]
    chosen = sorted(benign + malignant, key=lambda row: row["patient_id"])
    return [{**row, "simulated": False} for row in chosen]


def cases_of(rows, own_fields=()):
    return assemble([Source("cases.csv", [examine(row) for row in rows], own_fields=own_fields)])


def at(folder):
    return patch.dict(os.environ, OVARIAN_HOME=str(folder))


def issue_summary(folder, cases, **options):
    with at(folder):
        prepared = summarise(cases, **{"site": folder.name} | options)
        prepared.issue(folder / "summary.json")
    return prepared.summary


def both_rounds(folder, sites, **options):
    """The fit, and the checks. `sites` are each one's cases."""
    homes = [folder / chr(ord("A") + number) for number in range(len(sites))]
    pairs, checks = list(zip(homes, sites, strict=True)), []
    consortium = Consortium.of([issue_summary(*each, **options) for each in pairs])
    for home, cases in pairs:
        with at(home):
            prepared = check(cases, consortium)
            prepared.issue(home / "check.json")
        checks.append(prepared.check)
    return fit_jointly(consortium, checks), checks
