"""What this data folder remembers of the summaries that it has issued. It is never sent.

Two summaries can be subtracted, which leaves the sums of the patients in whom they differ. So each
case is remembered by a mark: 24 bits of a keyed hash, far too few to give her findings back.
"""

import hashlib
import secrets
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from ovarian_desktop.evaluation.cases import Flags
from ovarian_desktop.locations import data_folder
from ovarian_desktop.models.inputs import Array, Input, design
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.joint.files import JsonRecord, SiteSummary
from ovarian_desktop.research.training.cases import Cases
from ovarian_desktop.saving import atomic_write, make_folder


class IssuedSummary(JsonRecord):
    summary: SiteSummary
    columns: list[str]
    """Those whose values went into the sums, and so into the marks."""
    secret: str
    parts: Sequence[list[int]] = ()
    """The marks of the cases in each part of the summary."""
    checked: Sequence[list[int]] = ()
    """The same for each check that was made with it."""

    @classmethod
    def of(cls, summary: SiteSummary, columns: list[str], parts: list[Cases]) -> "IssuedSummary":
        new = cls(summary=summary, columns=columns, secret=secrets.token_hex(16))
        return new.model_copy(update={"parts": [sorted(new.marks(each)) for each in parts]})

    def marks(self, cases: Cases) -> list[int]:
        """A new ID, date or row order changes no sum, and so no mark."""
        rows = np.column_stack([raw_rows(cases, self.columns), cases.malignant]).round(6) + 0.0
        key = self.secret.encode()
        hashes = (hashlib.blake2b(row.tobytes(), digest_size=3, key=key) for row in rows)
        return [int.from_bytes(each.digest()) for each in hashes]


_LEDGER = TypeAdapter(list[IssuedSummary])


def raw_rows(cases: Cases, names: Sequence[str]) -> Array:
    """With their gaps, even where no case has a value."""
    return design([Input(name, False, False, 0, 0, 0) for name in names], cases.findings)


def among(marks: Sequence[int], earlier: Sequence[int]) -> Flags:
    """Which of `marks` are among the earlier ones, each of which stands for one case."""
    left, found = Counter(earlier), np.zeros(len(marks), dtype=bool)
    for at, mark in enumerate(marks):
        found[at] = left[mark] > 0
        left[mark] -= 1
    return found


def issued() -> list[IssuedSummary]:
    try:
        return _LEDGER.validate_json(_path().read_bytes()) if _path().exists() else []
    except (OSError, ValueError) as error:
        raise Refusal(
            f"{_path()} cannot be read, so it is not known which summaries were sent before."
        ) from error


def remember(new: IssuedSummary) -> None:
    entries = {each.summary.checksum: each for each in (*issued(), new)}
    make_folder(_path().parent)
    with atomic_write(_path()) as file:
        file.write(_LEDGER.dump_json(list(entries.values())))


def _path() -> Path:
    return data_folder() / "joint" / "issued-1.json"
