from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from itertools import combinations

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.image import imread

from ovarian_desktop.evaluation.calibration import calibration
from ovarian_desktop.evaluation.decisions import decision_curve
from ovarian_desktop.evaluation.discrimination import roc_curve
from ovarian_desktop.evaluation.intervals import Estimate
from ovarian_desktop.reports import charts
from ovarian_desktop.reports.biplot_chart import label_places
from ovarian_desktop.reports.drawing import _figure, _settings, render, render_each

Y, RISKS = [0, 0, 1, 0, 1, 1], np.array([0.1, 0.2, 0.3, 0.5, 0.7, 0.9])
AWKWARD = r"_costs $\oops^$ 卵巢"


def every_chart(name):
    return [
        charts.RocChart({name: roc_curve(Y, RISKS)}),
        charts.CalibrationChart({name: calibration(Y, RISKS)}),
        charts.DecisionChart({name: decision_curve(Y, RISKS)}),
        charts.LineChart({name: ([1, 2], [3, 4])}, name, name),
        charts.TrendChart(["2024", "2025"], {name: [None, Estimate(0.9, 0.8, 1)]}, "AUC"),
        charts.BoxChart({name: RISKS, "empty": np.array([])}),
        charts.Histogram({name: RISKS, "empty": np.array([])}),
    ]


def drawn(chart):
    axes = Figure().add_subplot()
    chart.draw(axes)
    return axes


@pytest.mark.parametrize("chart", every_chart(AWKWARD), ids=lambda chart: type(chart).__name__)
def test_a_users_label_is_drawn_as_typed(chart):
    assert r"$\oops^$" in render(chart, "svg").decode()


def test_letters_that_the_usual_font_lacks_are_drawn_from_another():
    if not {"Noto Sans CJK JP", "Microsoft YaHei"} & set(fontManager.get_font_names()):
        pytest.skip("No Chinese font is installed.")
    # Two missing letters would be drawn as the same box.
    first, second = (render(every_chart(letter)[3], "png", dpi=50) for letter in "卵巢")
    assert first != second


def test_a_very_long_label_leaves_room_for_the_chart():
    panels = charts.Panels({"x" * 500: every_chart("y" * 500)[0]})
    assert render(panels, "png", dpi=20).startswith(b"\x89PNG")


def test_long_names_move_the_roc_legend_off_the_curves():
    name = "LS-SVM1 linear (demonstration model, simulated patients)"
    chart = charts.RocChart({f"{n}{name}": roc_curve(Y, RISKS) for n in range(6)})
    with matplotlib.rc_context(_settings("white")):
        figure = _figure(chart, "", 100)
        figure.draw_without_rendering()
    box = figure.legends[0].get_window_extent()
    assert not box.overlaps(figure.axes[0].get_tightbbox())
    assert 0 <= box.x0 < box.x1 <= figure.bbox.width


def test_series_differ_by_more_than_colour():
    axes = drawn(charts.LineChart({str(n): ([0, 1], [n, n]) for n in range(7)}, "x", "y"))
    assert len({line.get_marker() for line in axes.lines}) == 7
    assert len({charts.line_style(n)["linestyle"] for n in range(7)}) == 7


def test_the_roc_chart_puts_sensitivity_upwards():
    curve = drawn(every_chart("model")[0]).lines[0]
    assert (0, pytest.approx(2 / 3)) in zip(curve.get_xdata(), curve.get_ydata(), strict=True)


def test_files_are_stamped_and_fit_for_print():
    files = render_each(every_chart("model")[0], ("svg", "pdf", "png"), stamp="Simulated patients")
    assert b"Simulated patients" in files["svg"]
    assert b"/FontFile2" in files["pdf"]
    assert b"/Type3" not in files["pdf"]
    assert imread(BytesIO(files["png"])).shape[:2] == (1380, 1380)


def test_threads_neither_mix_their_themes_nor_leave_settings_behind():
    chart, before = every_chart("model")[3], matplotlib.rcParams["font.size"]
    with ThreadPoolExecutor(4) as pool:
        papers = ["white", "#1a212a"] * 2
        pictures = list(pool.map(lambda paper: render(chart, "png", dpi=30, paper=paper), papers))
    assert pictures[:2] == pictures[2:]
    light, dark = (255 * imread(BytesIO(picture))[..., :3] for picture in pictures[:2])
    assert [light[0, 0].tolist(), dark[0, 0].round().tolist()] == [[255] * 3, [0x1A, 0x21, 0x2A]]
    assert light.min() < 100 < dark.min(axis=2).max()
    assert matplotlib.rcParams["font.size"] == before


def test_names_of_arrows_that_coincide_do_not():
    places = label_places(np.full((6, 2), 0.5), ["Colsc4"] * 6)
    for first, second in combinations(places, 2):
        assert (np.abs(first - second) > (0.2, 0.06)).any()
