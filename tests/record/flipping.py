"""Flip one bit in each page of each file of a killed record, and see what a user gets back."""

import os
import random
import shutil
from collections import Counter
from contextlib import suppress

from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.faults import Damaged
from ovarian_desktop.refusal import Refusal
from tests.record.examples import ADMIN, save

PAGE = 4096


def killed_record(home, copy, saves, closed=False):
    """Leave in `copy` what a kill would: a backup, later saves, and a log that holds half."""
    os.environ["OVARIAN_HOME"] = str(home)
    clinic = Clinic.create(*ADMIN)[0]
    for number in range(saves):
        if number == saves // 4:
            clinic.backups.back_up_if_due(leaving=True)
        if number == saves // 2:
            clinic.close()
            clinic = Clinic.sign_in(*ADMIN)
        save(clinic, f"EX-{number}", examiner=f"{number} " * 300)
    with clinic:
        saved = contents(clinic)
        if closed:
            clinic.close()
        shutil.copytree(home, copy)
        return saved


def contents(clinic):
    return {each.case: clinic.cases.versions(each.case) for each in clinic.search.find()}


def flip(path, at):
    content = bytearray(path.read_bytes())
    content[at] ^= 1
    path.write_bytes(content)


def as_a_user_would(home):
    """Sign in, and on a report of damage restore the latest backup. Gives the way and the cases."""
    way = "unharmed"
    try:
        clinic = Clinic.sign_in(*ADMIN)
    except Damaged:
        way = "restored"
        for backup in sorted((home / "backups").glob("*.ovbackup"), reverse=True):
            with suppress(Refusal):
                Clinic.restore(backup, *ADMIN)
                break
        clinic = Clinic.sign_in(*ADMIN)
    with clinic:
        clinic.backups.back_up_if_due()
        return "recovered" if clinic.backups.recovered else way, contents(clinic)


def flip_every_page(folder, saves, every=1, closed=False):
    """Counts the flips by how the record came back, and those that "lost" a save."""
    home, killed, chance = folder / "flipped", folder / "killed", random.Random(0)
    saved, ways = killed_record(home, killed, saves, closed), Counter()
    for path in sorted(killed.rglob("*")):
        size = path.stat().st_size if path.is_file() else 0
        for start in range(0, size, PAGE * every):
            shutil.rmtree(home)
            shutil.copytree(killed, home)
            flip(home / path.relative_to(killed), chance.randrange(start, min(start + PAGE, size)))
            way, found = as_a_user_would(home)
            ways[way if found == saved else "lost"] += 1
    return ways
