"""What can be declared about a field."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any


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


class Place(Enum):
    """A field's row on the form, from the top. The report groups its phrases by these too."""

    IDENTITY = auto()
    HISTORY = auto()
    OVARIES = auto()
    SIDE = auto()
    TYPE = auto()
    STRUCTURE = auto()
    CONTENT = auto()
    TYPICAL = auto()
    FLOW = auto()
    OPINION = auto()
    PELVIS = auto()
    MARKERS = auto()
    # The rest are optional, and off the quick path.
    INDICES = auto()
    EARLIER = auto()
    REFERRAL = auto()
    TECHNIQUE = auto()
    UTERUS = auto()
    SUMMARY = auto()
    OWN_PLAN = auto()


@dataclass(frozen=True)
class Choice:
    """One button on the form. `value` is the text that stands for it in files."""

    value: str
    label: str
    key: str = ""
    """Without one it has no button, though a file or a list may give it."""
    definition: str = ""
    synonyms: tuple[str, ...] = ()
    counts_as: int | None = None
    """For a band of counts such as >10: the count that the scores use."""
    phrase: str | None = None
    """How the report words this answer, if not by the field's phrase."""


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
    """For a text of several lines: the most characters."""
    above_low: bool = False
    """`low` itself is not allowed."""
    censored: bool = False
    """Values such as <5 and >5000 are allowed."""
    diameters: bool = False
    """Up to three are allowed, as 42 x 35 x 30. The largest counts."""
    optional: bool = False
    """An exam can be complete without it."""
    identifies: bool = False
    """It says who she is. Erasing a patient removes it."""
    choices: tuple[Choice, ...] = ()
    synonyms: tuple[str, ...] = ()
    """Column headers that mean this field, beside its name and label."""
    place: Place | None = None
    seldom: bool = False
    """Moving on through the form passes over it. Tab and the arrow keys stop at it."""
    phrase: str = ""
    """How the report words it, with {} for the answer. By default: label, answer and unit."""

    def __hash__(self) -> int:
        # The parser looks a field up for every answer, and hashing all its choices is slow.
        return hash(self.name)

    def allows(self, number: float) -> bool:
        return self.low <= number <= self.high and not (self.above_low and number == self.low)

    @property
    def several_digits(self) -> bool:
        """A count that may pass 9, so that on the form one digit cannot end it."""
        return self.kind is Kind.COUNT and self.high > 9

    @property
    def free_text(self) -> bool:
        """Anything may be typed here, a name too."""
        return self.kind is Kind.TEXT

    @property
    def range_text(self) -> str:
        start = f"above {self.low:g}, up to" if self.above_low else f"{self.low:g} to"
        return f"{start} {self.high:g} {self.unit}".rstrip()


def yes_no(
    name: str,
    label: str,
    level: Level,
    definition: str,
    *,
    phrases: tuple[str | None, str | None] = (None, None),
    **others: Any,
) -> Field:
    """`phrases` are the report's for no and for yes."""
    choices = (
        Choice("no", "No", "N", synonyms=("n", "0", "false", "absent"), phrase=phrases[0]),
        Choice("yes", "Yes", "Y", synonyms=("y", "1", "true", "present"), phrase=phrases[1]),
    )
    return Field(name, label, Kind.YES_NO, level, definition, choices=choices, **others)
