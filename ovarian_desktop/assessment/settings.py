"""What a workstation can set. `record.settings` loads and saves it."""

from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Field

from ovarian_desktop.models.decision import Thresholds
from ovarian_desktop.models.shipped import DEFAULT_RISK_MODEL
from ovarian_desktop.scores.bands import REFERRAL_RISK
from ovarian_desktop.scores.registry import Score, shown_scores

RMI_CUT_OFFS = {"rmi-200": 200, "rmi-250": 250}
LARGEST_LOGO = 300_000
"""In bytes, as it is kept."""
_BASE64 = r"^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$"


@dataclass(frozen=True)
class Settings:
    format: Literal[1, 2] = 2
    clinic_name: str = ""
    letterhead: str = ""
    """The lines under the clinic's name on a report, such as its address."""
    logo: Annotated[str, Field(max_length=LARGEST_LOGO * 4 // 3, pattern=_BASE64)] = ""
    """A PNG or JPEG picture, in base 64."""
    oncology_centre: bool | None = None
    """ADNEX needs it, and it has no default: None means that it is still to be asked."""
    guideline: Literal["iota", "orads", "rmi-200", "rmi-250"] = "iota"
    """What gives the risk band."""
    referral_risk: Annotated[float, Field(ge=0.01, le=0.5)] = REFERRAL_RISK
    """From this risk, by ADNEX or the clinic's own model, the plan is oncology."""
    thresholds: Thresholds = field(default_factory=Thresholds)
    demonstration_model: str = DEFAULT_RISK_MODEL
    """The shipped model that is shown while no local one is in use."""
    fold_demonstration: bool = False
    """A demonstration model's panel starts folded."""
    idle_minutes: Annotated[int, Field(ge=1, le=240)] = 10

    def with_cut_off(self, score: Score) -> Score:
        """The score as this clinic reads it."""
        if score.id == "adnex":
            return replace(score, cut_off=self.referral_risk)
        if score.id == "rmi1" and self.guideline in RMI_CUT_OFFS:
            return replace(score, cut_off=RMI_CUT_OFFS[self.guideline])
        return score

    @cached_property
    def scores(self) -> list[Score]:
        """Those of the screen and the report, in their order."""
        return list(map(self.with_cut_off, shown_scores()))

    def by_name(self) -> dict[str, Any]:
        """Every setting, with the thresholds among the others."""
        values = asdict(self)
        thresholds: dict[str, Any] = values.pop("thresholds")
        return values | thresholds
