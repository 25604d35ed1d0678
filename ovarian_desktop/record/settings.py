"""The workstation's settings. They hold no patient data, so they are read without a sign-in."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from ovarian_desktop.locations import data_folder
from ovarian_desktop.models.decision import Thresholds
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.saving import atomic_write


@dataclass(frozen=True)
class Settings:
    format: Literal[1] = 1
    clinic_name: str = ""
    oncology_centre: bool | None = None
    """ADNEX needs it, and it has no default: None means that it is still to be asked."""
    thresholds: Thresholds = field(default_factory=Thresholds)
    demonstration_model: str = "LS-SVM1 RBF"
    """The shipped model that is shown while no local one is in use."""
    idle_minutes: Annotated[int, Field(ge=1, le=240)] = 10

    def by_name(self) -> dict[str, Any]:
        """Every setting, with the thresholds among the others."""
        values = asdict(self)
        thresholds: dict[str, Any] = values.pop("thresholds")
        return values | thresholds


def settings_from(content: bytes) -> Settings:
    """Raises ValueError if these are no settings."""
    return TypeAdapter(Settings).validate_json(content, strict=True, extra="forbid")


def settings_file() -> Path:
    return data_folder() / "settings.json"


def load_settings() -> Settings:
    """The saved settings, or the defaults if none have been saved."""
    path = settings_file()
    try:
        return settings_from(path.read_bytes())
    except FileNotFoundError:
        return Settings()
    except OSError as error:
        raise Refusal(f"The settings in {path} cannot be read: {error.strerror}.") from error
    except ValueError as error:
        raise Refusal(f"The settings in {path} are damaged, or from a newer version.") from error


def save_settings(settings: Settings) -> None:
    """Who may do this is decided in `record.saving.change_settings`."""
    with suppress(OSError):  # if it cannot be made, the write says why
        data_folder().mkdir(parents=True, exist_ok=True)
    with atomic_write(settings_file()) as file:
        file.write(json.dumps(asdict(settings), indent=1).encode())
