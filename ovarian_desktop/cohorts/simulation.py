"""Simulated patients: complete, valid exams with a known outcome, the same for the same seed."""

from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ovarian_desktop.cohorts.copula import Scores
from ovarian_desktop.cohorts.draw import Columns, draw_findings
from ovarian_desktop.cohorts.parameters import read_correlations, read_groups
from ovarian_desktop.exam.parsing import Value
from ovarian_desktop.refusal import Refusal

COLUMNS = (
    "patient_id", "exam_date", "age", "postmenopausal", "pregnant", "history_ovarian_cancer",
    "ca125", "side", "finding", "lesion_type", "lesion_mm", "solid_mm", "locules", "papillations",
    "wall", "thick_septa", "content", "shadows", "colour_score", "papillary_flow", "pi", "ri",
    "psv", "tamx", "bilateral", "ascites", "metastases", "oncology_centre", "outcome", "simulated",
)  # fmt: skip

MAX_CASES = 200_000
_FIRST_EXAM, _AFTER_LAST_EXAM = np.datetime64("2020-01-02"), np.datetime64("2025-01-01")


def simulate(cases: int, seed: int, cohort: str = "leuven") -> list[dict[str, Value]]:
    """One row for each woman, in order of exam date. A question that does not apply is absent.

    Outcomes come in the cohort's exact proportions. Given her outcome, each woman is an
    independent draw, so neither her ID nor her date says anything about her.
    """
    if not 1 <= cases <= MAX_CASES:
        raise Refusal(f"The number of cases must be from 1 to {MAX_CASES:,}, not {cases:,}.")
    if seed < 0:
        raise Refusal(f"The seed must be 0 or more, not {seed}.")
    random = np.random.default_rng(seed)
    # Another run's patients are other women, and must not be filed as these ones' later exams.
    run = f"{crc32(f'{cohort} {cases} {seed}'.encode()):08X}"
    columns: Columns = {
        "patient_id": np.array([f"SIM-{run}-{number:06}" for number in range(1, cases + 1)]),
        "exam_date": _working_days(cases, random),
        "pregnant": np.full(cases, False),
        "finding": np.full(cases, "lesion"),
        **_shuffled_groups(cases, cohort, random),
        "simulated": np.full(cases, True),
    }
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [
        {name: value for name, value in zip(columns, row, strict=True) if value is not None}
        for row in rows
    ]


def _shuffled_groups(cases: int, cohort: str, random: np.random.Generator) -> Columns:
    groups, correlations = read_groups(cohort), read_correlations()
    ends = np.round(cases * np.cumsum([group.share for group in groups.values()])).astype(int)
    sizes = np.diff(ends, prepend=0)
    drawn = [
        draw_findings(group, Scores(random, size, correlations))
        | {"outcome": np.full(size, outcome)}
        for (outcome, group), size in zip(groups.items(), sizes, strict=True)
    ]
    order = random.permutation(cases)
    return {name: np.concatenate([part[name] for part in drawn])[order] for name in drawn[0]}


def _working_days(cases: int, random: np.random.Generator) -> NDArray[np.datetime64]:
    days = random.integers(np.busday_count(_FIRST_EXAM, _AFTER_LAST_EXAM), size=cases)
    return np.busday_offset(_FIRST_EXAM, np.sort(days))
