import pytest

from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exam.sizes import centimetre_readings, diameters, mean_diameter, volume_ml


def typed(**texts):
    return Exam(lesions=(texts,)).findings()[0]


@pytest.mark.parametrize(
    "text", ["42x35x30", "42 × 35 × 30 mm", "4,2 x 3,5 x 3 cm", "42mm X 35mm X 30mm", "42*35*30"]
)
def test_three_diameters_however_they_are_written(text):
    size = typed(lesion_mm=text).values["lesion_mm"]
    assert (size, diameters(size)) == (42, (42, 35, 30))
    assert (mean_diameter(size), volume_ml(size)) == pytest.approx((35.667, 23.091), abs=1e-3)


def test_the_largest_counts_wherever_it_stands_and_two_give_no_volume():
    size = typed(lesion_mm="35 x 42").values["lesion_mm"]
    assert (size, mean_diameter(size), volume_ml(size)) == (42, 38.5, None)


@pytest.mark.parametrize("text", ["42x", "x42", "42x35x30x20", "42x0", "42x3500", "42 x big"])
def test_what_is_no_size_is_a_problem(text):
    assert text in typed(lesion_mm=text).problems["lesion_mm"]


@pytest.mark.parametrize(
    ("size", "solid", "readings"),
    [
        ("18", "4", {"lesion_mm": (180, 40)}),
        ("18 x 12", "4 mm", {"lesion_mm": (180, 4)}),
        ("18 cm", "4", {"solid_mm": (180, 40)}),
        ("18 mm", "4", {}),
        ("31", "4", {}),
        ("60", "4", {"solid_mm": (60, 40)}),
    ],
)
def test_only_a_bare_size_that_fits_could_be_centimetres(size, solid, readings):
    findings = typed(lesion_mm=size, solid_mm=solid)
    assert {
        name: (other.values["lesion_mm"], other.values["solid_mm"])
        for name, other in centimetre_readings(findings)
    } == readings


def test_a_size_from_a_file_stays_settled_in_the_record():
    assert not list(centimetre_readings(Exam.of([{"lesion_mm": 18.0}]).findings()[0]))
