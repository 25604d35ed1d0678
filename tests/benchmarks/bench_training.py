"""The default Train: as a command, and in the real window with the longest that it stalls."""

from PySide6.QtWidgets import QApplication

from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.locations import data_folder
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.ui import theme
from ovarian_desktop.ui.garbage import Collector
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.window import Window
from tests.benchmarks.harness import Row, seconds
from tests.benchmarks.heartbeat import heartbeat
from tests.benchmarks.release import against_release, ovarian, unpack_release
from tests.ui.admin.researcher import Researcher, write_cases

TARGETS = {425: 10, 4250: 60}


def command():
    home = data_folder()
    release = unpack_release(home)
    for cases in TARGETS:
        file = write_cases(home / "cases.csv", cases, drop=())

        def train(tree, file=file):
            return ovarian(tree, home, "train", file, "--output", home / "model.ovmodel")

        yield against_release(f"ovarian train, {cases:,} cases", release, train, 1 / 1.5, turns=5)


def run():
    yield from command()
    app = QApplication.instance() or QApplication([])
    collector = Collector(app)
    theme.apply(theme.LIGHT)
    window = Window(Session(Settings(oncology_centre=False)))
    window.show()
    window.login.admit(Clinic.create("admin", "admin password")[0])
    app.processEvents()
    researcher = Researcher(window)

    for cases, target in TARGETS.items():
        file = write_cases(data_folder() / "cases.csv", cases, drop=())
        with heartbeat() as gaps:
            researcher.open(file)
            exploring = seconds(researcher.onward, repeats=1)
            researcher.onward()
            training = seconds(researcher.onward, repeats=1)
            assert researcher.step == "Compare"
            researcher.onward()
        yield Row(f"Explore, figures drawn, {cases:,} cases", exploring)
        yield Row(f"Default Train, validated and drawn, {cases:,} cases", training, target)
        yield Row(f"Longest stall from Data to Activate, {cases:,} cases", max(gaps), 0.05)
    window.close()
    collector.close()
