"""What a workstation can set. `record.settings` loads and saves it."""

from dataclasses import asdict, dataclass, field
from typing import Annotated, Any, Literal

from pydantic import Field

from ovarian_desktop.models.decision import Thresholds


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
