"""Ways to read patients back from a model file. Each is first shown to work on the exact fit."""

import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from ovarian_desktop.cohorts.simulation import simulate
from ovarian_desktop.exam.findings import examine
from ovarian_desktop.exam.variables import CA125, PAIR_INPUTS
from ovarian_desktop.models import fitting
from ovarian_desktop.models.file import from_bytes, load_model, to_bytes
from ovarian_desktop.models.inputs import Input
from ovarian_desktop.models.privacy import without_patients
from ovarian_desktop.models.shipped import shipped_risk_model

NAMES = ["Age", CA125, "lesion_mm", "solid_mm", "Asc", "history_ovarian_cancer"]
CASES = [
    examine(row | {"history_ovarian_cancer": at == 7}) for at, row in enumerate(simulate(150, 1))
]
"""One patient alone has had ovarian cancer before."""
NEW = [examine(row | {"history_ovarian_cancer": False}) for row in simulate(200, 2)]
OLD_FILES = sorted((Path(__file__).parent / "format_1").glob("*.ovmodel"))


def exact_and_written(cases=CASES, **options):
    exact = fitting.fit_risk_model(cases, NAMES, row_free=False, **options)
    return exact, from_bytes(to_bytes(fitting.fit_risk_model(cases, NAMES, **options)))


def arrays_in(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = [name for name in archive.namelist() if name.endswith(".npy")]
        return [np.load(io.BytesIO(archive.read(name))) for name in names]


def nearest(arrays, rows):
    """The least distance between `rows` and any row of an array of their width."""
    tables = [each for each in arrays if each.ndim == 2 and each.shape[1] == rows.shape[1]]
    return cdist(np.vstack(tables), rows).min()


@pytest.mark.parametrize("options", [{}, {"prune": True}, {"hybrid": True}, {"posterior": "paper"}])
def test_an_rbf_holds_no_row_and_gives_nearly_the_same_risks(options):
    exact, written = exact_and_written(**options)
    rows = exact.design(CASES)[:, : len(NAMES)]
    assert nearest([exact.fitted.function.basis.centres], exact.fitted.standardiser(rows)) < 1e-9
    assert nearest(arrays_in(to_bytes(written)), written.fitted.standardiser(rows)) > 0.1
    before, after = (each.risks_and_limits(each.design(NEW)) for each in (exact, written))
    assert np.abs(after - before)[:, 0].mean() < 0.015
    assert not np.abs(after - before)[:, 1:].mean() > 0.03


def test_a_linear_models_variance_does_not_give_the_one_patient_with_a_finding():
    def solved(model):
        """ζ (ZᵀZ + I/γ) is the variance's inverse, and the finding's column of it is her row."""
        variance = model.fitted.probabilities.latent_variance
        products = np.linalg.inv((variance.root * variance.scales) @ variance.root.T)
        correlations = products[-1, :-1] / products[-1, -1]
        return correlations * (len(CASES) - 1 + 1 / model.fitted.gamma) / np.sqrt(len(CASES))

    exact, written = exact_and_written(kernel="linear")
    hers = exact.fitted.standardiser(exact.design(CASES))[7, :-1]
    assert solved(exact) == pytest.approx(hers, abs=0.02)
    assert solved(written) == pytest.approx(0 * hers, abs=1e-9)
    before, after = (each.risks_and_limits(each.design(NEW)) for each in (exact, written))
    assert after[:, 0] == pytest.approx(before[:, 0], abs=1e-12)
    assert np.abs(after - before).mean() < 0.005


def test_two_models_that_differ_by_one_patient_do_not_give_her_by_their_means():
    pairs = (exact_and_written(cases, kernel="linear") for cases in (CASES, CASES[:-1]))
    (exact, exact_less), (written, written_less) = zip(*pairs, strict=True)
    hers = exact.design(CASES)[-1, :4]

    def errors(model, less):
        row = 150 * model.fitted.standardiser.mean - 149 * less.fitted.standardiser.mean
        return np.abs(row[:4] - hers) * exact.fitted.standardiser.gain[:4]

    assert errors(exact, exact_less).max() < 1e-9
    assert errors(written, written_less).mean() > 0.3


def test_no_range_ends_on_a_patients_value():
    exact, written = exact_and_written()
    for column, each in zip(exact.design(CASES).T[:4], written.inputs, strict=False):
        assert each.low < column.min() or each.low == column.min() == 0
        assert each.high > column.max()
    assert [(each.low, each.high) for each in written.inputs[-2:]] == [(0, 1), (0, 1)]
    for model, is_exact in ((exact, True), (written, False)):
        scale, ca125 = model.fitted.standardiser, exact.design(CASES)[:, 1]
        ends = model.fitted.rising.grid[[0, -1]] / scale.gain[1] + scale.mean[1]
        assert list(np.isclose(ends, [ca125.min(), ca125.max()], 0, 1e-4)) == [is_exact] * 2


@given(st.lists(st.integers(-(10**7), 10**7), min_size=3, max_size=3), st.integers(-6, 3))
def test_a_rounded_range_holds_the_exact_one_closely_and_keeps_its_sign(digits, power):
    low, median, high = sorted(each * 10.0**power for each in digits)
    model = shipped_risk_model()
    exact = replace(
        model,
        inputs=(Input("HE4", False, False, low, median, high),),
        fitted=replace(shipped_risk_model("LS-SVM1 linear").fitted, is_row_free=False),
    )
    (found,), slack = without_patients(exact).inputs, 0.1001 * (high - low or abs(high))
    assert low - slack <= found.low <= found.median <= found.high <= high + slack
    assert (found.low < low or low == 0) and (found.high > high or high == 0)
    assert abs(found.median - median) <= slack and (found.low >= 0) == (low >= 0)


@pytest.mark.parametrize("path", OLD_FILES, ids=lambda path: path.stem)
def test_writing_an_old_model_cleans_it(path):
    old = load_model(path)
    data = to_bytes(old)
    clean = from_bytes(data)
    with zipfile.ZipFile(path) as before, zipfile.ZipFile(io.BytesIO(data)) as after:
        digests = json.loads(before.read("model.json"))["model"]["card"]["fingerprints"]
        assert not any(digest.encode() in after.read("model.json") for digest in digests)
    # Each array of the old file that is as large as a row: centres, matrices and means.
    kept = {each.tobytes() for each in arrays_in(data)}
    for each in arrays_in(path.read_bytes()):
        is_links_covariance = each.shape in ((2, 2), (3, 3)) and np.allclose(each, each.T)
        assert each.ndim == 1 or not each.size or is_links_covariance or each.tobytes() not in kept
    # These were fitted to 60 cases, which allow few landmarks.
    for part, own in zip(old.parts, clean.parts, strict=True):
        assert np.abs(own.exam_probabilities(NEW) - part.exam_probabilities(NEW)).mean() < 0.025
        assert own.card == part.card and own.inputs != part.inputs
    assert to_bytes(clean) == data


def test_tumour_types_hold_no_row():
    cases = [examine(row) for row in simulate(150, 1, "iota")]
    pairs = dict.fromkeys(PAIR_INPUTS, NAMES[:4])
    model = fitting.fit_type_model(cases, pairs, kernel="rbf")
    for pair in from_bytes(to_bytes(model)).fitted.parts:
        rows = pair.model.standardiser(model.design(cases))
        assert nearest([pair.model.function.basis.centres], rows) > 0.01
