"""The two files that hospitals exchange: readable JSON with a version and a checksum."""

import hashlib
import json
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, model_validator

from ovarian_desktop.evaluation.discrimination import AUC
from ovarian_desktop.evaluation.intervals import Estimate
from ovarian_desktop.exam.variables import CA125
from ovarian_desktop.learning.spectrum import Moments
from ovarian_desktop.learning.summed import Sums
from ovarian_desktop.models.inputs import ADNEX, ADNEX_WITHOUT_CA125
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.saving import atomic_write

FORMAT = 1
FEWEST_CASES, FEWEST_OF_EACH = 50, 10
MOST_INPUTS, MOST_SITES, LONGEST_NAME = 30, 50, 40
_MAX_BYTES = 1_000_000


class JsonRecord(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class InputDefinition(JsonRecord):
    name: str
    meaning: str
    unit: str
    scale: Literal["yes/no", "number", "logarithm"]


class SiteSums(JsonRecord):
    """`Sums`, as they are sent. The last of the weighted figures are the target's."""

    inputs: list[str]
    benign: int = Field(ge=FEWEST_OF_EACH)
    malignant: int = Field(ge=FEWEST_OF_EACH)
    means: list[float]
    sums_of_squares: list[Annotated[float, Field(ge=0)]]
    total_weight: float = Field(gt=0)
    weighted_means: list[float]
    weighted_products: list[list[float]]

    @model_validator(mode="after")
    def _has_its_shapes(self) -> Self:
        bordered = [self.weighted_means, *self.weighted_products]
        sizes = {len(self.means), len(self.sums_of_squares), *(len(row) - 1 for row in bordered)}
        if sizes != {len(self.inputs)} or len(bordered) != len(self.inputs) + 2:
            raise ValueError("The sums are not those of the inputs.")
        return self

    @classmethod
    def of(cls, inputs: list[str], sums: Sums) -> Self:
        return cls(
            inputs=inputs,
            benign=sums.moments.cases - sums.positives,
            malignant=sums.positives,
            means=sums.mean.tolist(),
            sums_of_squares=sums.squares.tolist(),
            total_weight=sums.moments.weight,
            weighted_means=sums.moments.means.tolist(),
            weighted_products=sums.moments.products.tolist(),
        )

    @property
    def cases(self) -> int:
        return self.benign + self.malignant

    def sums(self, names: Iterable[str]) -> Sums:
        means, products = np.array(self.weighted_means), np.array(self.weighted_products)
        moments = Moments(self.cases, self.total_weight, means, products)
        every = Sums(self.malignant, np.array(self.means), np.array(self.sums_of_squares), moments)
        return every.columns(list(map(self.inputs.index, names)))


class CentreFigures(JsonRecord):
    auc: AUC
    slope: Estimate | None
    intercept: Estimate
    net_benefit: Estimate


class SiteResult(JsonRecord):
    """The model of the other sites, on this site's cases."""

    model: CentreFigures
    adnex: CentreFigures | None
    auc_gain: Estimate | None
    """Over ADNEX, by DeLong's method."""
    link_gradient: list[float]
    link_information: list[list[float]]


class SiteFile(JsonRecord):
    format: int = FORMAT
    kind: str
    site: str = Field(min_length=1, max_length=LONGEST_NAME)

    @cached_property
    def checksum(self) -> str:
        return _checksum(self.model_dump(mode="json"))

    def save(self, path: Path) -> None:
        content = self.model_dump(mode="json") | {"checksum": self.checksum}
        with atomic_write(path) as file:
            file.write(json.dumps(content, indent=1, ensure_ascii=False).encode())


class SiteSummary(SiteFile):
    kind: Literal["summary"] = "summary"
    site_key: str
    """Random, and the same in each summary of the same patients, whatever the site is called."""
    simulated: bool
    hybrid: bool
    inputs: list[InputDefinition]
    withheld: list[str]
    parts: list[SiteSums] = Field(min_length=1, max_length=2)
    """For the model, and for its companion without CA 125."""

    @model_validator(mode="after")
    def _has_its_parts(self) -> Self:
        sent = [name for name in self.names if name not in self.withheld]
        expected = [
            [*(name for name in part if name in sent), *starts_of(part, self.hybrid)]
            for part in parts_of(self.names)
        ]
        if [part.inputs for part in self.parts] != expected:
            raise ValueError("The sums are not those of the inputs.")
        return self

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.inputs]


class SiteCheck(SiteFile):
    kind: Literal["check"] = "check"
    summaries: dict[str, str]
    """The checksum of each site's summary."""
    parts: list[SiteResult] = Field(min_length=1, max_length=2)


_EITHER = TypeAdapter[SiteSummary | SiteCheck](
    Annotated[SiteSummary | SiteCheck, Field(discriminator="kind")]
)


def parts_of(names: list[str]) -> list[list[str]]:
    """The inputs of the model, and of its companion if it has one."""
    others = [name for name in names if name != CA125]
    return [names, others] if others and others != names else [names]


def starts_of(names: list[str], hybrid: bool) -> list[str]:
    """What follows a part's inputs: ADNEX's log-odds, or nothing."""
    return [ADNEX if CA125 in names else ADNEX_WITHOUT_CA125] if hybrid else []


def read_site_file(path: Path) -> SiteSummary | SiteCheck:
    try:
        with path.open("rb") as file:
            content = json.loads(file.read(_MAX_BYTES))
        version, checksum = content["format"], content.pop("checksum")
        if version == FORMAT and checksum == _checksum(content):
            return _EITHER.validate_python(content)
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}.") from error
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise Refusal(f"{path.name} is not a summary or a check, or it was cut short.") from error
    if version != FORMAT:
        raise Refusal(f"{path.name} has format {version}; this version reads format {FORMAT}.")
    raise Refusal(f"{path.name} is damaged or was edited: its checksum does not match.")


def read_site_files(paths: Iterable[Path]) -> tuple[list[SiteSummary], list[SiteCheck]]:
    files = list(map(read_site_file, paths))
    summaries = [each for each in files if isinstance(each, SiteSummary)]
    return summaries, [each for each in files if isinstance(each, SiteCheck)]


def _checksum(content: object) -> str:
    """Of the content, so that a mail program may change the line endings."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
