"""The clinic record: 200 kills, a flipped bit in every page, and 10,000 and 100,000 exams."""

import os
from datetime import timedelta
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.cohorts.simulation import simulate
from ovarian_desktop.exam.findings import examine
from ovarian_desktop.locations import data_folder
from ovarian_desktop.record import keys
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.values import Waiting
from ovarian_desktop.reports.case_export import export_cases
from ovarian_desktop.reports.case_files import import_cases
from ovarian_desktop.reports.exam.issuing import save_exam
from ovarian_desktop.reports.monitoring import monitoring_report
from tests.benchmarks.harness import Row, seconds
from tests.made_up import answers, assessed
from tests.record.examples import ADMIN
from tests.record.flipping import flip_every_page
from tests.record.killing import kill_during_saves

KILLS = 200
INSTANT = 0.1


def run():
    home = data_folder()
    for part, rows in enumerate((_kills(), _flips(), _timings(10_000), _timings(100_000))):
        os.environ["OVARIAN_HOME"] = str(home / str(part))
        yield from rows
    os.environ["OVARIAN_HOME"] = str(home)


def _kills():
    with mock.patch.multiple(keys, PASSES=1, MEMORY=8192):  # each restart signs in
        Clinic.create(*ADMIN)[0].close()
    survival = kill_during_saves(KILLS)
    assert survival.sound, "the integrity check failed"
    yield Row(f"Saves acknowledged before {KILLS} kills", survival.acknowledged, unit="saves")
    # The target is none, and a ratio needs a reference above 0.
    faulty = survival.lost + survival.torn
    yield Row("Of those, lost or torn", faulty, 1, "fewer than one", at_most=0, unit="saves")


def _flips():
    for closed, state in enumerate(("killed", "closed")):
        with mock.patch.multiple(keys, PASSES=1, MEMORY=8192), TemporaryDirectory() as folder:
            ways = flip_every_page(Path(folder), saves=40, closed=closed)
        for way in ("unharmed", "recovered", "restored"):
            yield Row(f"A bit flipped in each page, {state} record: {way}", ways[way], unit="pages")
        yield Row("Pages that lost a save", ways["lost"], 1, "fewer than one", 0, unit="pages")


def _findings(exams):
    """Simulated patients over ten years, one in five with histology. The first has 20 scans."""
    rows = simulate(exams, seed=0)
    for number, row in enumerate(rows):
        row["patient_name"] = f"Example Patient {number * 7919 % exams:06}"
        row["exam_date"] = rows[0]["exam_date"] + timedelta(number * 3650 // exams)
        if number % 5:
            del row["outcome"]
    her = rows[1] | {"patient_id": "FOLLOWED", "side": "left"}
    rows[:20] = (her | {"exam_date": her["exam_date"] + timedelta(30 * n)} for n in range(20))
    return list(map(examine, rows))


def _timings(exams):
    def row(work, job, target=None, repeats=1):
        return Row(f"{work}, {exams:,} exams", seconds(job, repeats), target)

    with Clinic.create(*ADMIN)[0] as clinic:
        findings, settings = _findings(exams), Settings(oncology_centre=False)
        yield row("Import", lambda: import_cases(clinic, findings, range(exams), settings))
        # An import makes nothing due. A third overdue is far more than a clinic would have.
        with clinic._account.writing() as db:
            db.execute(
                "UPDATE exams SET due = date('now', -(id % 900) || ' days') WHERE id % 3 = 0"
            )
    numbers = count()

    def save():
        shown = assessed(answers(patient_id=f"EX-{next(numbers)}", exam_date="2026-03-02"))
        clinic.patients.doubts(shown.exam)
        save_exam(clinic, shown)

    yield row("Sign in", lambda: Clinic.sign_in(*ADMIN).close())
    with Clinic.sign_in(*ADMIN) as clinic:
        # A search that finds nothing reads the whole index.
        yield row("First search, no match", lambda: clinic.search.find("nobody"), INSTANT)
        model = next(iter(clinic.search.models_used()))
        for work, job in {
            "Search, no match": lambda: clinic.search.find("example nobody"),
            "Search, one match": lambda: clinic.search.find("patient 000000"),
            "Search, a full page": lambda: clinic.search.find("ex"),
            "Worklist, empty": lambda: clinic.search.find(waiting=Waiting.CA125),
            "Exams by model": lambda: clinic.search.find(model=model),
            "A known ID, with 20 scans": lambda: clinic.patients.known("FOLLOWED").earlier,
            "Due": lambda: clinic.search.find(waiting=Waiting.DUE),
            "Overdue": lambda: clinic.search.find(waiting=Waiting.OVERDUE),
            "Overdue, no match": lambda: clinic.search.find("nobody", waiting=Waiting.OVERDUE),
            "Counts of all worklists": lambda: list(map(clinic.search.count, Waiting)),
            "Models used": clinic.search.models_used,
            "Assess and save": save,
        }.items():
            yield row(work, job, INSTANT, repeats=15)
        backup = data_folder() / "by hand.ovbackup"
        yield row("Monitoring, a fifth operated", lambda: monitoring_report(clinic))
        yield row("Export", lambda: export_cases(clinic, data_folder() / "cases.csv"))
        yield row("Erase a patient", lambda: clinic.erasure.erase(1, with_models=False))
        yield row("Backup", lambda: clinic.backups.back_up(backup))
        yield Row(f"Backup's size, {exams:,} exams", backup.stat().st_size / 1e6, unit="MB")
    yield row("Restore", lambda: Clinic.restore(backup, *ADMIN))
