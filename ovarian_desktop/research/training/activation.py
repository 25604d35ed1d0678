"""Training under the clinic's record, and putting the result to use."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path

from pydantic import TypeAdapter

from ovarian_desktop.exam.declaration import Field
from ovarian_desktop.exam.findings import Findings, Needs
from ovarian_desktop.models.file import save_model, to_bytes
from ovarian_desktop.progress import Progress, silent
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.folders import outside_the_program, record_exists
from ovarian_desktop.record.values import Event, LocalModel, ModelKind
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.training.active_model import ActiveModel
from ovarian_desktop.research.training.candidate import Candidate, ValidatedModel, train
from ovarian_desktop.research.training.cases import SAVED, Cases, Source, assemble
from ovarian_desktop.research.training.recipe import Recipe
from ovarian_desktop.scores.adnex import adnex

Summary = Callable[[ValidatedModel], str]
"""Words a model's results for the record's audit trail and its list of models."""


def gather(
    saved_in: Clinic | None,
    own_fields: Sequence[Field],
    file: Source | None,
    oncology_centre: bool | None,
) -> Cases:
    """The saved cases come first, so that they stand for their copies in the file.

    `own_fields` are those that the exam form asks for the active models.
    """
    sources = [file] if file else []
    if saved_in:
        own = [*own_fields, *(file.own_fields if file else ())]
        sources.insert(0, Source(SAVED, saved_in.outcomes.training_cases(own), own_fields=own))
    cases = assemble(sources, oncology_centre)
    if any(map(_adnex_lacks_only_the_centre, cases.findings)):
        raise Refusal(
            "Say whether these scans were done at an oncology centre. ADNEX needs to know, and "
            "your model must be compared with it."
        )
    return cases


def train_for_clinic(
    clinic: Clinic | None,
    cases: Cases,
    recipe: Recipe,
    summary: Summary,
    name: str = "",
    progress: Progress = silent,
) -> Candidate:
    """Anyone may train until there is a clinic record; from then on, only an administrator."""
    if clinic is None:
        if record_exists():
            raise Refusal("Sign in as an administrator to train models.")
        return train(cases, recipe, name=name, progress=progress)
    clinic.require_administrator("train models")
    active = _active(clinic, _kind(recipe))
    candidate = train(cases, recipe, name=name, active=active, progress=progress)
    card = candidate.main.model.card
    detail = f"{card.name}, version {card.version}. {summary(candidate.main)}"
    clinic.audit.add("model trained", detail)
    return candidate


def activate(clinic: Clinic, candidate: Candidate, summary: Summary) -> LocalModel:
    """Keep the candidate in the record and use it from now on, if it has passed every check."""
    clinic.require_administrator("activate a model")
    if failed := candidate.main.checks.failed:
        raise Refusal(f"This model cannot be activated. It fails: {', '.join(failed)}.")
    kind, model = _kind(candidate.recipe), candidate.model
    current = clinic.models.active(kind)
    if current and current.notes["version"] == model.card.version:
        raise Refusal(f"This model is already in use, as {current.name}.")
    if current and current.id != candidate.compared_with:
        raise Refusal(
            f"{current.name} is active, and this model was not compared with it. Train again."
        )
    with_companion = candidate.companion if candidate.carries_companion else None
    entry = clinic.models.add(
        name=model.card.name,
        kind=kind,
        file=to_bytes(model),
        notes={
            "recipe": asdict(candidate.recipe),
            "offered": candidate.main.offered,
            "version": model.card.version,
            "validation": summary(candidate.main),
            "joins_top_line": model.card.joins_top_line,
        },
        trained_on=(with_companion or candidate.main).cases.findings,
    )
    clinic.models.activate(entry.id)
    return entry


def export(clinic: Clinic | None, candidate: Candidate, path: Path) -> None:
    """Write the candidate's file. The caller first says that it holds patients' rows."""
    path = outside_the_program(path)
    if clinic:
        clinic.require_administrator("export a model")
        clinic.audit.add(
            "model exported", f"{candidate.main.model.card.name}, to {path}", Event.COPY
        )
    save_model(candidate.model, path)


def _adnex_lacks_only_the_centre(lesion: Findings) -> bool:
    if not lesion.is_empty("oncology_centre"):
        return False
    try:
        adnex(lesion.at_centre(True))
    except Needs:
        return False
    return True


def _kind(recipe: Recipe) -> ModelKind:
    return "type" if recipe.four_classes else "risk"


def _active(clinic: Clinic, kind: ModelKind) -> ActiveModel | None:
    if (active := clinic.models.active_model(kind)) is None:
        return None
    entry, model = active
    return ActiveModel(
        entry.id,
        model,
        TypeAdapter(Recipe).validate_python(entry.notes["recipe"]),
        tuple(entry.notes["offered"]),
        partial(clinic.models.has_seen, entry.id),
    )
