"""What can be declared about a field."""

from dataclasses import dataclass
from enum import Enum


class Kind(Enum):
    """What a field holds: `str`, `date`, `float`, `int`, `bool`, or the value of a choice."""

    TEXT = "text"
    DATE = "date"
    NUMBER = "number"
    COUNT = "count"
    YES_NO = "yes/no"
    CHOICE = "choice"


class Level(Enum):
    """What a field describes, and so how often it is asked."""

    PATIENT = "patient"
    """The same at each of her exams."""
    EXAM = "exam"
    OVARY = "ovary"
    LESION = "lesion"
    CLINIC = "clinic"
    RECORD = "record"
    """Not asked during the scan."""


@dataclass(frozen=True)
class Choice:
    """One button on the form. `value` is the text that stands for it in files."""

    value: str
    label: str
    key: str
    definition: str = ""
    synonyms: tuple[str, ...] = ()
    counts_as: int | None = None
    """For a band of counts such as >10: the count that the scores use."""


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    kind: Kind
    level: Level
    definition: str
    unit: str = ""
    low: float = float("-inf")
    high: float = float("inf")
    above_low: bool = False
    """`low` itself is not allowed."""
    censored: bool = False
    """Values such as <5 and >5000 are allowed."""
    optional: bool = False
    """An exam can be complete without it."""
    identifies: bool = False
    """It says who she is. Erasing a patient removes it."""
    choices: tuple[Choice, ...] = ()
    synonyms: tuple[str, ...] = ()
    """Column headers that mean this field, beside its name and label."""

    def __hash__(self) -> int:
        # The parser looks a field up for every answer, and hashing all its choices is slow.
        return hash(self.name)

    def allows(self, number: float) -> bool:
        return self.low <= number <= self.high and not (self.above_low and number == self.low)

    @property
    def free_text(self) -> bool:
        """Anything may be typed here, a name too."""
        return self.kind is Kind.TEXT

    @property
    def range_text(self) -> str:
        start = f"above {self.low:g}, up to" if self.above_low else f"{self.low:g} to"
        return f"{start} {self.high:g} {self.unit}".rstrip()


_YES_NO = (
    Choice("no", "No", "N", synonyms=("n", "0", "false", "absent")),
    Choice("yes", "Yes", "Y", synonyms=("y", "1", "true", "present")),
)


def yes_no(
    name: str,
    label: str,
    level: Level,
    definition: str,
    *,
    optional: bool = False,
    synonyms: tuple[str, ...] = (),
) -> Field:
    return Field(
        name,
        label,
        Kind.YES_NO,
        level,
        definition,
        optional=optional,
        choices=_YES_NO,
        synonyms=synonyms,
    )
