"""Known cases, replayed through the code that patients get, on the machine that it runs on."""

import math
import tomllib
from collections.abc import Iterator
from typing import NamedTuple

from ovarian_desktop.assessment.assess import assess_exam
from ovarian_desktop.assessment.results import demonstration_models
from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.locations import RESOURCES
from ovarian_desktop.models.file import load_model
from ovarian_desktop.models.shipped import RISK_MODELS, TYPE_MODEL, shipped_path
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.reports.exam.columns import Cell, lesion_records


class Check(NamedTuple):
    name: str
    passed: bool
    detail: str


def run_selftest() -> list[Check]:
    checks = [_check_model(name) for name in (*RISK_MODELS, TYPE_MODEL)]
    # An exam is assessed with the models, so it cannot be tried while one is damaged.
    return [*checks, *_check_exams()] if all(check.passed for check in checks) else checks


def _check_model(name: str) -> Check:
    try:
        model = load_model(shipped_path(name))
    except Refusal as refusal:
        return Check(name, False, str(refusal))
    return Check(model.card.title, True, "checksum and known cases agree")


def _check_exams() -> Iterator[Check]:
    known = tomllib.loads((RESOURCES / "known_cases.toml").read_text(encoding="utf-8"))
    for name, case in known.items():
        exam = Exam(case["patient"], (case["lesion"],))
        (got,) = lesion_records(assess_exam(exam, demonstration_models(), Settings()))
        wrong = [
            f"{column} is {got[column]}, not {expected}"
            for column, expected in case["expected"].items()
            if not _agree(got[column], expected)
        ]
        yield Check(name, not wrong, "; ".join(wrong) or f"{', '.join(case['expected'])} agree")


def _agree(got: Cell, expected: Cell) -> bool:
    if isinstance(got, float) and isinstance(expected, float | int):
        return math.isclose(got, expected, abs_tol=1e-6)
    return got == expected
