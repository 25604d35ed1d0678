from functools import cache

import pytest

from ovarian_desktop.cohorts.simulation import simulate
from ovarian_desktop.exam.findings import examine
from ovarian_desktop.research.training.cases import Source, assemble


@pytest.fixture(scope="session")
def rows():
    """Simulated rows without their mark, which stand in for a clinic's real ones."""
    simulated = cache(simulate)

    def make(cases=300, seed=1, cohort="leuven", drop=()):
        return [
            {name: value for name, value in row.items() if name not in ("simulated", *drop)}
            for row in simulated(cases, seed, cohort)
        ]

    return make


@pytest.fixture(scope="session")
def source():
    def make(rows, name="cases.csv", own_fields=()):
        return Source(name, [examine(row) for row in rows], range(2, len(rows) + 2), own_fields)

    return make


@pytest.fixture(scope="session")
def cases_of(source):
    return lambda rows, own_fields=(): assemble([source(rows, own_fields=own_fields)])
