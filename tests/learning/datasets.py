"""Data for the LS-SVM's tests and benchmarks: generators, and readers of the outside sets."""

import csv

import numpy as np

from ovarian_desktop.cohorts.simulation import simulate
from ovarian_desktop.exam.findings import examine
from ovarian_desktop.exam.variables import MODEL1, matrix
from ovarian_desktop.learning.priors import expit


def _drawn(X, log_odds, random):
    risk = expit(log_odds)
    return X, random.random(len(X)) < risk, risk


def straight(cases, seed, inputs=11):
    """Inputs, outcomes and true risks of a logistic model."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(cases, inputs))
    return _drawn(X, X @ (1.5 * (-0.75) ** np.arange(inputs)) - 1, random)


def curved(cases, seed, inputs=11):
    """The same with a wave, a product and a square; the inputs after the fifth are noise."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(cases, inputs))
    a, b, c, d, e = X.T[:5]
    return _drawn(X, 1.5 * a + 1.5 * np.sin(1.5 * b) + c * d + 0.7 * e**2 - 1.5, random)


def clinical(cases, seed):
    """The same with one marker and ten correlated yes/no findings."""
    random = np.random.default_rng(seed)
    scores = 0.5 * random.normal(size=(cases, 1)) + 0.87 * random.normal(size=(cases, 11))
    X = np.column_stack([3.7 + 1.6 * scores[:, 0], scores[:, 1:] > np.linspace(0, 1.2, 10)])
    effects = [0.8, 1.2, 1.0, 0.5, 1.4, 0.8, -1.0, 1.5, 0.3, 0.9, 1.6]
    return _drawn(X, X @ effects + 0.5 * X[:, 1] * (X[:, 0] - 3.7) - 6.5, random)


def with_random_labels(y, seed, share=0.08):
    """`y`, with about that share of the outcomes drawn afresh at even odds."""
    random = np.random.default_rng([seed, 1])
    return np.where(random.random(len(y)) < share, random.random(len(y)) < 0.5, y)


def patients(cases, seed, inputs=MODEL1):
    """Inputs and outcomes of simulated leuven patients."""
    findings = [examine(row) for row in simulate(cases, seed)]
    return matrix(findings, inputs), np.array([lesion.malignant for lesion in findings])


def _columns(path, names):
    """The rows that are complete in the named columns, as text."""
    with path.open(encoding="utf-8") as file:
        rows = [[row[name].strip("<>\t ") for name in names] for row in csv.DictReader(file)]
    return np.array([row for row in rows if not {"", "NA"} & set(row)])


def mass(shared, name):
    """One of ripley_train, ripley_test, pima_train and pima_test."""
    table = np.loadtxt(shared / "data" / f"{name}.csv", delimiter=",", skiprows=1)
    return table[:, :-1], table[:, -1] > 0


def real_sets(shared):
    """Inputs and outcomes by name, complete cases only."""

    def whole(name):
        parts = [mass(shared, f"{name}_{part}") for part in ("train", "test")]
        return tuple(np.concatenate(arrays) for arrays in zip(*parts, strict=True))

    def soochow(markers):
        table = _columns(shared / "data/soochow.csv", ["TYPE", "Age", "Menopause", *markers])
        table = table.astype(float)
        return np.column_stack([table[:, 1:3], np.log(table[:, 3:] + 0.01)]), table[:, 0] == 0

    biopsies = _columns(
        shared / "data/wisconsin_biopsy.csv", ["class", *(f"V{n}" for n in range(1, 10))]
    )
    traces = np.loadtxt(shared / "data/cardiotocography.csv", delimiter=",", skiprows=1)
    return {
        "Wisconsin": (biopsies[:, 1:].astype(float), biopsies[:, 0] == "malignant"),
        "Ripley": whole("ripley"),
        "Soochow": soochow(["CA125"]),
        "Soochow with HE4 and CEA": soochow(["CA125", "HE4", "CEA"]),
        "Pima": whole("pima"),
        "Cardiotocography": (traces[:, :-2], traces[:, -1] > 1),
    }
