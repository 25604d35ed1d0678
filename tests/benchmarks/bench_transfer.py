"""`ovarian clinic import` and `export` as whole processes, with the sign-in and closing backup."""

import tempfile

from ovarian_desktop.locations import data_folder
from tests.benchmarks.release import OURS, against_release, ovarian, unpack_release
from tests.record.examples import ADMIN

EXAMS = 10_000


def run():
    folder, (user, password) = data_folder(), ADMIN
    source, release, homes = folder / "in.csv", unpack_release(folder), {}
    ovarian(OURS, folder, "simulate", "--cases", EXAMS, "--seed", 77, "--output", source)

    def clinic(tree, *arguments):
        options = ("--user", user, "--password-stdin")
        return ovarian(tree, homes[tree], "clinic", *arguments, *options, typed=password)

    def into_a_new_record(tree):
        homes[tree] = tempfile.mkdtemp(dir=folder)
        clinic(tree, "init")
        return clinic(tree, "import", source)

    def export(tree):
        return clinic(tree, "export", folder / "out.csv")

    for work, job in {"import": into_a_new_record, "export": export}.items():
        title = f"ovarian clinic {work}, {EXAMS:,} simulated exams"
        yield against_release(title, release, job, at_most=1 / 3)
