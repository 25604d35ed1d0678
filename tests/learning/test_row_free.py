import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from ovarian_desktop.learning import fit_lssvm
from ovarian_desktop.learning.row_free import row_free
from tests.learning.datasets import clinical

OPTIONS = [{}, {"prune": True}, {"posterior": "paper"}, {"rising": 0}]


@settings(max_examples=40)
@given(
    st.sampled_from([2, 5, 40]),
    st.lists(st.sampled_from(["normal", "binary", "constant", "copy"]), min_size=1, max_size=4),
    st.sampled_from(["rbf", "linear"]),
    st.sampled_from(OPTIONS),
    st.booleans(),
)
def test_any_fit_can_be_restated(cases, kinds, kernel, options, with_rows):
    values = np.random.default_rng(cases).normal(size=(len(kinds), cases))
    columns = [
        {"normal": 1e4 * own, "binary": own > 1, "constant": 0 * own + 7, "copy": values[0]}[kind]
        for kind, own in zip(kinds, values, strict=True)
    ]
    X = np.column_stack(columns).astype(float)
    model = fit_lssvm(X, values[0] > np.median(values[0]), kernel, **options)
    restated = row_free(model, X if with_rows else None)
    risks = restated.probability(X)
    assert np.abs(risks - model.probability(X)).mean() < 0.1
    if model.posterior == "calibrated":
        low, high = restated.interval(X)
        assert ((low <= risks) & (risks <= high)).all()


def test_the_order_of_the_rows_changes_nothing_and_the_interval_keeps_its_width():
    X, y, _ = clinical(300, 0)
    model = fit_lssvm(X, y, prune=True)
    restated, reordered = row_free(model, X), row_free(model, X[::-1])
    assert_allclose(restated.interval(X), reordered.interval(X), atol=1e-9)
    widths = [np.ptp(each.interval(X), axis=0).mean() for each in (restated, model)]
    assert 0.95 < widths[0] / widths[1] < 1.15
