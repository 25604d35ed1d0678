"""The longest stall of the window on opening each tab, with 10,000 exams in the record."""

import json
import subprocess
import sys

from ovarian_desktop.locations import data_folder
from tests.benchmarks.harness import Row
from tests.benchmarks.release import OURS, ovarian
from tests.record.examples import ADMIN

# In a process of its own, which has imported no more than a user's would have.
_OPENING = """
import json, sys, time
from ovarian_desktop.ui.app import start
app, window = start()
sys.excepthook = sys.__excepthook__
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.ui.widgets.worker import Worker
from tests.benchmarks.heartbeat import heartbeat

def settle():
    idle = 0
    while idle < 50:
        app.processEvents()
        time.sleep(0.002)
        idle = 0 if any(each.busy for each in window.findChildren(Worker)) else idle + 1

window.login.admit(Clinic.sign_in(*sys.argv[1:]))
settle()
stalls = {}
for tab in (*range(1, window.tabs.count()), 0):
    with heartbeat() as gaps:
        window.tabs.setCurrentIndex(tab)
        settle()
    stalls[window.tabs.tabText(tab)] = max(gaps)
print(json.dumps(stalls))
window.shut_down()
"""


def run():
    home, (user, password) = data_folder(), ADMIN
    ovarian(OURS, home, "simulate", "--cases", 10_000, "--output", source := home / "in.csv")
    for command in (["init"], ["import", source]):
        ovarian(OURS, home, "clinic", *command, "--user", user, "--password-stdin", typed=password)
    command = [sys.executable, "-c", _OPENING, *ADMIN]
    stalls = json.loads(subprocess.run(command, cwd=OURS, check=True, capture_output=True).stdout)
    for tab, stall in stalls.items():
        yield Row(f"Longest stall on opening {tab}", stall, 0.05)
