"""The layout of a model in its file: typed records, whose names and keys are fixed here.

Renaming a class or an attribute changes only the right-hand side of an entry. Changing a record's
name or key makes a new format, which needs a function in `upgrades`.
"""

from functools import cache
from typing import Any

from pydantic import ConfigDict, TypeAdapter

from ovarian_desktop.learning.arrays import Standardiser
from ovarian_desktop.learning.asymptotes import Asymptotes
from ovarian_desktop.learning.classifier import LSSVM
from ovarian_desktop.learning.intercept import Recalibration
from ovarian_desktop.learning.kernels import Basis
from ovarian_desktop.learning.latent import Latent, Variance
from ovarian_desktop.learning.link import CalibratedPosterior, Link
from ovarian_desktop.learning.multiclass import Multiclass, Submodel
from ovarian_desktop.learning.paper_posterior import ClassGaussian, PaperPosterior
from ovarian_desktop.learning.rising import Rearrangement
from ovarian_desktop.models.card import JointValidation, ModelCard, Validation
from ovarian_desktop.models.inputs import Input
from ovarian_desktop.models.risk import RiskModel
from ovarian_desktop.models.tumour_types import TypeModel

TYPE = "$type"


def _record(cls: type, keys: str, **attributes: str) -> tuple[type, dict[str, str]]:
    """A class, and its attribute for each key. `attributes` names those that differ."""
    return cls, {key: key for key in keys.split()} | attributes


RECORDS = {
    "risk model": _record(RiskModel, "card inputs fitted companion recalibration"),
    "type model": _record(TypeModel, "card inputs fitted recalibration"),
    "card": _record(
        ModelCard,
        "name version source created program_version simulated counts validation top_line",
    ),
    "validation": _record(Validation, "method cases auc auc_low auc_high calibration_slope"),
    "joint validation": _record(
        JointValidation, "method cases auc auc_low auc_high calibration_slope failed"
    ),
    "input": _record(Input, "name log binary low median high no_flow"),
    "recalibration": _record(Recalibration, "shift deviation cases prevalence"),
    "pairwise coupling": _record(Multiclass, "method classes width parts"),
    "pair": _record(Submodel, "classes columns model"),
    "ls-svm": _record(
        LSSVM,
        "standardiser rising takes_offset prevalence gamma effective_parameters log_evidence"
        " support_vectors is_row_free",
        latent="function",
        posterior="probabilities",
    ),
    "standardiser": _record(Standardiser, "mean gain"),
    "rearrangement": _record(Rearrangement, "column grid"),
    "latent": _record(Latent, "basis weights bias"),
    "basis": _record(Basis, "centres sigma"),
    "variance": _record(Variance, "root scales linear constant"),
    "calibrated posterior": _record(
        CalibratedPosterior,
        "link asymptotes basis latent_variance has_cubic_term shrinkage shape_error level",
    ),
    "link": _record(Link, "coefficients covariance"),
    "asymptotes": _record(Asymptotes, "floor ceiling floor_deviation ceiling_deviation"),
    "paper posterior": _record(PaperPosterior, "basis latent_variance positive negative"),
    "class gaussian": _record(ClassGaussian, "centre noise mean_terms linear constant"),
}
_NAMES = {cls: name for name, (cls, _) in RECORDS.items()}


def encode(value: object) -> Any:
    """`value` as JSON, but for its arrays."""
    if isinstance(value, tuple):
        return list(map(encode, value))
    if (name := _NAMES.get(type(value))) is None:
        return value
    attributes = RECORDS[name][1].items()
    return {TYPE: name} | {key: encode(getattr(value, each)) for key, each in attributes}


def decode(record: dict[str, Any]) -> RiskModel | TypeModel:
    """The model. A record that lacks a key raises KeyError, and a wrong type ValueError."""
    return _adapter().validate_python((_by_attribute(record),))[0]


def _by_attribute(value: object) -> object:
    if isinstance(value, list):
        return list(map(_by_attribute, value))
    if isinstance(value, dict) and TYPE in value:
        return {each: _by_attribute(value[key]) for key, each in RECORDS[value[TYPE]][1].items()}
    return value


@cache
def _adapter() -> TypeAdapter[tuple[RiskModel | TypeModel]]:
    # pydantic takes a config only for a container, not for a dataclass itself.
    config = ConfigDict(arbitrary_types_allowed=True)
    return TypeAdapter(tuple[RiskModel | TypeModel], config=config)
