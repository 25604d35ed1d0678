"""Where the record lives, and where what leaves it may go."""

from pathlib import Path

from ovarian_desktop.locations import OWN_FOLDERS, data_folder, record_folder
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.saving import outside_the_record

MENDED = "-mended"
"""Ends the name of a damaged record that was set aside once all its saves had been put back."""


def default_backup_folder() -> Path:
    return data_folder().resolve() / "backups"


def record_exists() -> bool:
    try:
        return record_folder().exists()
    except OSError:  # the calculator must still start, and a sign-in will say what is wrong
        return True


def own_model_marker() -> Path:
    return record_folder() / "own-model-in-use"


def has_own_model() -> bool:
    """Whether a model of the clinic's own is active. Known without a sign-in."""
    return Path(own_model_marker()).exists()  # which, unlike `Path.exists`, never raises


def replaced_records() -> list[Path]:
    """The records that a restore has set aside."""
    return sorted(data_folder().glob("replaced-*"))


def outside_the_program(path: Path) -> Path:
    """`path`, unless it would leave a clinic's model where the program is shipped from."""
    if any(map(path.resolve().is_relative_to, OWN_FOLDERS)):
        raise Refusal("Save a clinic's model outside the program's own folders.")
    return outside_the_record(path)
