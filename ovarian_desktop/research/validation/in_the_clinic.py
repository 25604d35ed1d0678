"""What the clinic's record adds to a validation: its models, whom they have seen, and the audit."""

from collections.abc import Sequence
from pathlib import Path

from ovarian_desktop.models.file import Model, from_bytes
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.values import Event
from ovarian_desktop.research.training.cases import Cases
from ovarian_desktop.research.validation.files import load_models
from ovarian_desktop.saving import outside_the_record


def chosen_models(
    clinic: Clinic | None, chosen: Sequence[int | Path], cases: Cases
) -> tuple[dict[str, Model], dict[str, list[bool]]]:
    """Model files and the clinic's own by number, and the cases that each is known to have seen."""
    models = load_models(each for each in chosen if isinstance(each, Path))
    if clinic is None:
        return models, {}
    known = clinic.models.trained_on
    seen = {name: known(each.card.version, cases.findings) or [] for name, each in models.items()}
    for number in (each for each in chosen if isinstance(each, int)):
        models[f"local-{number}"] = from_bytes(clinic.models.load(number))
        seen[f"local-{number}"] = clinic.models.has_seen(number, cases.findings)
    return models, {name: rows for name, rows in seen.items() if any(rows)}


def note_export(clinic: Clinic | None, folder: Path) -> None:
    """The folder holds each case's predictions, so writing it is audited."""
    if clinic:
        place = str(outside_the_record(folder).absolute())
        clinic.audit.add("results exported", place, event=Event.COPY, only_to="export results")
