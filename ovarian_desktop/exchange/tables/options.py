"""What a user can say about a file before it is read."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class ImportOptions:
    """As they are typed on the command line. `answers.py` turns them into corrections."""

    sheet: str | None = None
    encoding: str | None = None
    column: Sequence[str] = ()
    """Each is FIELD=HEADER."""
    answer: Sequence[str] = ()
    """Each is HEADER=ANSWER, or HEADER:VALUE=MEANING."""
    leave_out: Sequence[str] = ()
    """Each is a value of the outcome, or HEADER=VALUE."""
    outcome: str | None = None
    """The header of the outcome's column."""
    malignant: str | None = None
    """The outcome's value for cancer, or several with commas between."""
    accept_histology: bool = False


NO_OPTIONS = ImportOptions()
