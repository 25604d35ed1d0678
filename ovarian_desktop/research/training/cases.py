"""The cases that a model learns from: the clinic's saved ones, a file's, or both."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, zip_longest
from typing import Self

import numpy as np

from ovarian_desktop.evaluation.cases import Flags
from ovarian_desktop.exam.declaration import Field
from ovarian_desktop.exam.duplicates import linked, repeated, twins
from ovarian_desktop.exam.findings import Findings
from ovarian_desktop.exchange.tables.importing import ROW, Imported
from ovarian_desktop.refusal import Refusal

SAVED = "the clinic's saved cases"
NEAR_COPY = "a near-copy of an earlier row"


@dataclass(frozen=True)
class Source:
    name: str
    findings: Sequence[Findings]
    row_numbers: Sequence[int] = ()
    """As a spreadsheet shows them. Saved cases have none."""
    own_fields: Sequence[Field] = ()
    """Columns that are no exam field, such as HE4."""
    passed_over: Mapping[int, str] = field(default_factory=dict)
    """Rows that hold no case, such as empty ones, each with what it is."""

    @classmethod
    def of_file(cls, name: str, read: Imported) -> Self:
        return cls(name, read.findings, read.rows, read.own_fields, read.skipped)


@dataclass(frozen=True)
class Case:
    findings: Findings
    source: str
    row: int | None


@dataclass(frozen=True)
class Cases:
    """Every row that was read is either one of `used` or counted in `left_out`."""

    used: tuple[Case, ...]
    left_out: Mapping[str, tuple[Case, ...]] = field(default_factory=dict)
    """By reason."""
    own_fields: tuple[Field, ...] = ()

    def __len__(self) -> int:
        return len(self.used)

    @cached_property
    def findings(self) -> list[Findings]:
        return [case.findings for case in self.used]

    @cached_property
    def malignant(self) -> Flags:
        return np.array([lesion.malignant for lesion in self.findings], dtype=bool)

    @property
    def ids(self) -> list[Hashable]:
        """A row without a patient ID is a patient of its own."""
        return [lesion.values.get("patient_id", at) for at, lesion in enumerate(self.findings)]

    @cached_property
    def twins(self) -> list[list[int]]:
        """Groups of rows that have the same findings, under different IDs or dates."""
        return twins([lesion.values for lesion in self.findings])

    @cached_property
    def copies(self) -> set[int]:
        """The positions of all but the first of each group of twins."""
        return {position for group in self.twins for position in group[1:]}

    @cached_property
    def patients(self) -> list[Hashable]:
        """Equal for rows that validation must keep on one side, lest one test the other."""
        return linked(self.ids, self.twins)

    @property
    def simulated(self) -> int:
        """A mark that cannot be read counts too."""
        return sum(
            bool(lesion.values.get("simulated")) or "simulated" in lesion.problems
            for lesion in self.findings
        )

    @property
    def rows_read(self) -> Counter[str]:
        """By source."""
        return Counter(case.source for case in chain(self.used, *self.left_out.values()))

    def by_source(self) -> dict[str, "Cases"]:
        return {
            source: Cases(tuple(case for case in self.used if case.source == source))
            for source in self.rows_read
        }

    def take(self, rows: Iterable[int]) -> "Cases":
        return Cases(tuple(self.used[row] for row in rows))

    def without(self, unwanted: Iterable[bool], reason: str) -> "Cases":
        return self.excluding(reason if drop else "" for drop in unwanted)

    def excluding(self, reasons: Iterable[str]) -> "Cases":
        """With each case left out for its reason, if it has one."""
        by_reason = defaultdict[str, list[Case]](list)
        for case, reason in zip(self.used, reasons, strict=True):
            by_reason[reason].append(case)
        left_out = dict(self.left_out)
        for reason in filter(None, by_reason):
            left_out[reason] = (*left_out.get(reason, ()), *by_reason[reason])
        return Cases(tuple(by_reason[""]), left_out, self.own_fields)

    def require_both_outcomes(self, least: int, purpose: str) -> None:
        if rarer(self.malignant) < least:
            left_out = "".join(
                f" Left out, {reason}: {len(cases):,}." for reason, cases in self.left_out.items()
            )
            raise Refusal(
                f"{purpose} needs at least {least} benign and {least} malignant cases. There are "
                f"{split_by_outcome(self.malignant)}.{left_out}"
            )


def rarer(malignant: Flags) -> int:
    """How many cases have the rarer of the two outcomes."""
    return int(min(malignant.sum(), (~malignant).sum()))


def split_by_outcome(malignant: Flags) -> str:
    return f"{(~malignant).sum():,} benign and {malignant.sum():,} malignant"


def assemble(sources: Sequence[Source], oncology_centre: bool | None = None) -> Cases:
    """The rows that a model can learn from, each case once. Of a repeated case the first is kept.

    `oncology_centre` is the clinic's setting, which ADNEX needs, for rows that do not say.
    """
    rows, reasons = [], []
    for source in sources:
        for number, reason in source.passed_over.items():
            rows.append(Case(Findings({}, {}), source.name, number))
            reasons.append(reason)
        for lesion, row in zip_longest(source.findings, source.row_numbers):
            rows.append(Case(lesion.at_centre(oncology_centre), source.name, row))
            reasons.append(_unusable(lesion))
    own_fields = {own.name: own for source in sources for own in source.own_fields}
    usable = Cases(tuple(rows), {}, tuple(own_fields.values())).excluding(reasons)
    return usable.excluding(_repeats(usable))


def _unusable(lesion: Findings) -> str:
    if ROW in lesion.problems:
        return "the row is broken"
    if lesion.malignant is None:
        return "the outcome cannot be read" if "outcome" in lesion.problems else "no outcome"
    if not lesion.has_lesion:
        return "no lesion was described"
    return "pregnant" if lesion.values.get("pregnant") else ""


def _repeats(cases: Cases) -> list[str]:
    reasons = [""] * len(cases)
    rows = [lesion.values for lesion in cases.findings]
    for earlier, later in repeated(rows, [case.source for case in cases.used]):
        if cases.malignant[earlier] != cases.malignant[later]:
            reasons[earlier] = reasons[later] = "entered both as benign and as malignant"
        elif not reasons[later]:
            reasons[later] = "a repeat of an earlier row"
    return reasons
