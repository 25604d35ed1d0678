"""Which models the exam screen uses. This is imported at start-up, so it needs numpy alone."""

from weakref import WeakKeyDictionary

from ovarian_desktop.assessment.results import Models, demonstration_models
from ovarian_desktop.models.file import Model, from_bytes
from ovarian_desktop.models.risk import RiskModel
from ovarian_desktop.models.tumour_types import TypeModel
from ovarian_desktop.record import local_models
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.local_models import Kind, LocalModel
from ovarian_desktop.record.settings import Settings

# A large kernel model takes a second to unpack. Whoever changes the active one unpacks it in the
# background, and the window then finds it here.
_unpacked = WeakKeyDictionary[Clinic, dict[Kind, tuple[LocalModel, Model]]]()


def models_in_use(clinic: Clinic | None, settings: Settings) -> Models:
    """The clinic's active models once someone is signed in; otherwise the demonstration ones."""
    shipped = demonstration_models(settings.demonstration_model)
    if clinic is None:
        return shipped
    risk, types = (active_model(clinic, kind) for kind in ("risk", "type"))
    return Models(
        risk[1] if risk and isinstance(risk[1], RiskModel) else shipped.risk,
        types[1] if types and isinstance(types[1], TypeModel) else shipped.types,
    )


def active_model(clinic: Clinic, kind: Kind) -> tuple[LocalModel, Model] | None:
    known = _unpacked.setdefault(clinic, {})
    entry = local_models.active(clinic, kind)
    if entry is None:
        known.pop(kind, None)
    elif kind not in known or known[kind][0] != entry:
        name = f"The active model, {entry.name},"
        known[kind] = entry, from_bytes(local_models.load(clinic, entry.id), name)
    return known.get(kind)
