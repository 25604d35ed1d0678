"""The workstation's settings. They hold no patient data, so they are read without a sign-in."""

import json
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from pydantic import TypeAdapter

from ovarian_desktop.assessment.settings import Settings as Settings
from ovarian_desktop.locations import data_folder
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.saving import atomic_write


def settings_from(content: bytes) -> Settings:
    """Raises ValueError if these are no settings."""
    settings = TypeAdapter(Settings).validate_json(content, strict=True, extra="forbid")
    return replace(settings, format=2)  # Format 2 only added settings, each with a default.


def settings_file() -> Path:
    return data_folder() / "settings.json"


def _spare_file() -> Path:
    return data_folder() / "settings-spare.json"


def spare_settings() -> Settings:
    """Those that the program last saved, or the defaults."""
    with suppress(OSError, ValueError):
        return settings_from(_spare_file().read_bytes())
    return Settings()


def load_settings() -> Settings:
    """The saved settings, or the defaults if none have been saved."""
    path = settings_file()
    try:
        return settings_from(path.read_bytes())
    except FileNotFoundError:
        return spare_settings()
    except OSError as error:
        raise Refusal(f"The settings in {path} cannot be read: {error.strerror}.") from error
    except ValueError as error:
        raise Refusal(
            f"The settings in {path} are damaged, or from a newer version. "
            "Delete that file to go back to those that were last saved."
        ) from error


def save_settings(settings: Settings) -> None:
    """Who may do this is decided in `record.clinic.change_settings`."""
    with suppress(OSError):  # if it cannot be made, the write says why
        data_folder().mkdir(parents=True, exist_ok=True)
    for path in (settings_file(), _spare_file()):
        with atomic_write(path) as file:
            file.write(json.dumps(asdict(settings), indent=1).encode())
