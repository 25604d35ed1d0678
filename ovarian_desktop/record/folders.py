"""Where the record lives, and where what leaves it may go."""

from datetime import datetime
from pathlib import Path

from ovarian_desktop.locations import OWN_FOLDERS, data_folder, record_folder
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.saving import outside_the_record, rename

MENDED = "-mended"
"""Ends the name of a damaged record that was set aside once all its saves had been put back."""


def default_backup_folder() -> Path:
    return data_folder().resolve() / "backups"


def record_exists() -> bool:
    try:
        return record_folder().exists() or _leaving().exists()
    except OSError:  # the calculator must still start, and a sign-in will say what is wrong
        return True


def _leaving() -> Path:
    """Where the record is for a moment, while another takes its place."""
    return data_folder() / "record-being-replaced"


def swap_in(folder: Path, *, mended: bool) -> Path | None:
    """Make `folder` the record. Gives the place of the one that it has replaced."""
    finish_swap()
    if record_folder().exists():
        rename(record_folder(), _leaving())
    try:
        rename(folder, record_folder())
    finally:
        aside = finish_swap(mended=mended)
    return aside


def finish_swap(*, mended: bool = False) -> Path | None:
    """Set the old record aside, or put it back if a kill or a fault left none in its place."""
    if not _leaving().exists():
        return None
    aside = data_folder() / f"replaced-{datetime.now():%Y-%m-%d-%H%M%S-%f}{MENDED * mended}"
    rename(_leaving(), place := aside if record_folder().exists() else record_folder())
    return place


def own_model_marker() -> Path:
    return record_folder() / "own-model-in-use"


def has_own_model() -> bool:
    """Whether a model of the clinic's own is active. Known without a sign-in."""
    try:
        return own_model_marker().exists()
    except OSError:  # as in `record_exists`
        return False


def replaced_records() -> list[Path]:
    """The records that a restore has set aside."""
    return sorted(data_folder().glob("replaced-*"))


def outside_the_program(path: Path) -> Path:
    """`path`, unless it would leave a clinic's model where the program is shipped from."""
    if any(map(path.resolve().is_relative_to, OWN_FOLDERS)):
        raise Refusal("Save a clinic's model outside the program's own folders.")
    return outside_the_record(path)
