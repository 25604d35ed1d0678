"""What a user can say about a file before it is read."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ImportOptions:
    sheet: str | None = None
    outcome: str | None = None
    """The header of the outcome's column."""
    malignant: str | None = None
    """The outcome's value for cancer, or several with commas between."""


NO_OPTIONS = ImportOptions()
