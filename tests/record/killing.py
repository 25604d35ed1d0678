"""Kill a process while it saves, and check the record against what it had acknowledged."""

import random
import subprocess
import sys
import time
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from ovarian_desktop.record.clinic import Clinic
from tests.record.examples import ADMIN, as_typed, exam, issued


def content(case, version):
    """Long enough to span pages, so that a torn write would show."""
    return exam(f"EX-{case}", examiner=f"{case}.{version} " * 800), issued(1 / (case + version))


def save_for_ever():
    with Clinic.sign_in(*ADMIN) as clinic:
        for case in count(clinic.cases.count() + 1):
            saved = None
            for version in (1, 2):
                saved = clinic.cases.save(*content(case, version), amends=saved)
                print(*saved, flush=True)


@dataclass(frozen=True)
class Survival:
    acknowledged: int
    lost: int
    torn: int
    """Versions, acknowledged or not, that differ from what was saved or lack their audit entry."""
    sound: bool


def kill_during_saves(kills):
    """Needs a record in OVARIAN_HOME that holds no cases."""
    chance, acknowledged = random.Random(0), set()
    command, root = [sys.executable, "-m", "tests.record.killing"], Path(__file__).parents[2]
    for _ in range(kills):
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=root) as saver:
            lines = [saver.stdout.readline()]
            assert lines[0], "the record did not open after the last kill"
            time.sleep(chance.uniform(0, 0.03))
            saver.kill()
            lines += saver.stdout
        acknowledged |= {tuple(map(int, line.split())) for line in lines if line.endswith("\n")}
    with Clinic.sign_in(*ADMIN) as clinic:
        audited = {entry.detail for entry in clinic.audit.trail("case", limit=-1)}
        stored = {
            version.of: (as_typed(version.exam), version.issued) == content(*version.of)
            and "case {}, version {}".format(*version.of) in audited
            for case in range(1, clinic.cases.count() + 1)
            for version in clinic.cases.versions(case)
        }
        with clinic._account.reading() as db:
            sound = db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    lost, torn = acknowledged - stored.keys(), len(stored) - sum(stored.values())
    return Survival(len(acknowledged), len(lost), torn, sound)


if __name__ == "__main__":
    save_for_ever()
