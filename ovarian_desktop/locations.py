"""Where the program's own files are, and where the clinic's are."""

import os
import sys
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
# A wheel or a bundle carries these folders inside the package; a checkout has them beside it.
PROGRAM = _PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent

RESOURCES = PROGRAM / "resources"
TRAINED_MODELS = PROGRAM / "trained_models"
DOCS = PROGRAM / "docs"

_INSTALLED = Path(sys.executable).resolve().parent if getattr(sys, "frozen", False) else _PACKAGE
OWN_FOLDERS = (_INSTALLED, RESOURCES, TRAINED_MODELS, DOCS)
"""What is shipped, and replaced by an upgrade."""


def data_folder() -> Path:
    """The clinic's folder, which all Windows accounts of a workstation share."""
    if override := os.environ.get("OVARIAN_HOME"):
        return Path(override)
    folder = platformdirs.site_data_path if sys.platform == "win32" else platformdirs.user_data_path
    return folder("OvarianDesktop", appauthor=False)


DATABASE = "clinic.db"
BACKUP_SUFFIX, SAVE_SUFFIX = ".ovbackup", ".ovsave"


def record_folder() -> Path:
    """Holds the database and its key files, which appear and are replaced together."""
    return data_folder() / "record"
