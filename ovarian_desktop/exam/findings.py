"""One lesion's answers once the rules between the fields have been applied."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ovarian_desktop.exam import rules
from ovarian_desktop.exam.fields import FIELDS, SIDES
from ovarian_desktop.exam.symbols import fields_from_symbols

EXAM = "exam"
"""The name under which findings hold a problem of their whole exam, which then gets no advice."""

_ORDER = {name: position for position, name in enumerate(FIELDS)}


class NotGiven(Exception):
    """Why a result is not given. It is kept and shown in the result's place."""


class Needs(NotGiven):
    """A result cannot be given until these fields are answered or corrected."""

    @property
    def fields(self) -> tuple[str, ...]:
        return tuple(sorted(set(self.args), key=lambda name: (_ORDER.get(name, len(_ORDER)), name)))


@dataclass(frozen=True, slots=True)
class Findings:
    """A field is in `values`, or in `problems` with what is wrong, or else it is unanswered."""

    values: Mapping[str, Any]
    problems: Mapping[str, str]

    def need(self, *names: str) -> list[Any]:
        """The values of these fields. Raises `Needs` with all that are lacking."""
        values = self.values
        try:
            return [*map(values.__getitem__, names)]
        except KeyError:
            raise Needs(*(name for name in names if name not in values)) from None

    def unreadable(self, *names: str) -> Needs | None:
        """Those of these optional fields that are in error, and so cannot be passed over."""
        in_error = self.problems and self.problems.keys() & names
        return Needs(*in_error) if in_error else None

    def is_empty(self, name: str) -> bool:
        """Neither answered nor in error: a CA 125 that cannot be read is not a pending one."""
        return name not in self.values and name not in self.problems

    def at_centre(self, oncology_centre: bool | None) -> "Findings":
        """These findings with the clinic's setting, unless they have an answer of their own."""
        if oncology_centre is None or not self.is_empty("oncology_centre"):
            return self
        return Findings({**self.values, "oncology_centre": oncology_centre}, self.problems)

    @property
    def has_lesion(self) -> bool:
        return bool(self.values.get("finding", "lesion") == "lesion")

    @property
    def malignant(self) -> bool | None:
        """The histology, if known. Borderline tumours count as malignant."""
        outcome = self.values.get("outcome")
        return None if outcome is None else bool(outcome != "benign")


def examine(values: Mapping[str, Any], problems: Mapping[str, str] | None = None) -> Findings:
    """Check one lesion's parsed answers against each other, and fill in what they settle.

    `problems` are the fields that could not be parsed. Of two answers that contradict each
    other either may be the wrong one, so both are set aside.
    """
    answers, faults = dict(values), dict(problems or ())
    fields_from_symbols(answers, faults)
    for names, message in rules.contradictions(answers):
        faults.update(dict.fromkeys(names, message))
    for name in faults:
        answers.pop(name, None)
    rules.settle(answers, faults)
    return Findings(answers, faults)


def undescribed_sides(lesions: Iterable[Findings]) -> list[str]:
    """The sides of which an exam says nothing."""
    described = {lesion.values.get("side") for lesion in lesions}
    return [side for side in SIDES if side not in described]
