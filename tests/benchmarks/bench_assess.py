"""`ovarian assess` as a whole process, from its start to the written file."""

from functools import partial

from ovarian_desktop.locations import data_folder
from tests.benchmarks.harness import Row, seconds
from tests.benchmarks.release import OURS, against_release, ovarian, unpack_release


def run():
    home = data_folder()
    source = home / "in.csv"

    def simulate(rows):
        ovarian(OURS, home, "simulate", "--cases", rows, "--seed", 77, "--output", source)

    def assess(tree):
        return ovarian(tree, home, "assess", source, "--output", home / "out.csv")

    for rows, target, repeats in ((1, 0.5, 9), (100_000, 10, 3)):
        simulate(rows)
        took = seconds(partial(assess, OURS), repeats)
        yield Row(f"ovarian assess, {rows:,} simulated rows", took, target)
    simulate(10_000)
    work = "ovarian assess, 10,000 simulated rows"
    yield against_release(work, unpack_release(home), assess, at_most=1, turns=5)
