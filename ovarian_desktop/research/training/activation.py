"""Training under the clinic's record, and putting the result to use."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path

from pydantic import TypeAdapter

from ovarian_desktop.assessment.settings import Settings
from ovarian_desktop.exam.declaration import Field
from ovarian_desktop.exam.findings import Findings, Needs
from ovarian_desktop.models.file import save_model, to_bytes
from ovarian_desktop.progress import Progress, silent
from ovarian_desktop.record.clinic import Clinic
from ovarian_desktop.record.folders import outside_the_program, record_exists
from ovarian_desktop.record.settings import load_settings
from ovarian_desktop.record.values import Event, LocalModel, ModelKind
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.training.active_model import ActiveModel
from ovarian_desktop.research.training.adoption import Adoption, adopt
from ovarian_desktop.research.training.candidate import Candidate, ValidatedModel, train
from ovarian_desktop.research.training.cases import SAVED, Cases, Source, assemble
from ovarian_desktop.research.training.recipe import Recipe
from ovarian_desktop.research.training.scoring import types_of
from ovarian_desktop.research.training.top_line import ReferralPolicy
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


def referral_policy(settings: Settings) -> ReferralPolicy:
    prevalence = settings.thresholds.prevalence
    return ReferralPolicy(settings.referral_risk, prevalence, settings.guideline == "iota")


def candidate_for_clinic(
    clinic: Clinic | None,
    cases: Cases,
    plan: Recipe | Adoption,
    summary: Summary,
    name: str = "",
    progress: Progress = silent,
) -> Candidate:
    """Anyone may train until there is a clinic record; from then on, only an administrator."""
    if clinic is None and record_exists():
        raise Refusal("Sign in as an administrator to train models.")
    active, policy = None, referral_policy(load_settings())
    if clinic:
        clinic.require_administrator("train models")
        by_type = plan.four_classes if isinstance(plan, Recipe) else plan.is_of_types
        active = _active(clinic, "type" if by_type else "risk")
    if isinstance(plan, Recipe):
        candidate = train(cases, plan, name=name, active=active, policy=policy, progress=progress)
    else:
        if clinic and plan.imported:
            seen = clinic.models.trained_on(plan.imported.card.version, cases.findings)
            cases = cases.without(seen, "the model was trained on her") if seen else cases
        candidate = adopt(cases, plan, name=name, active=active, policy=policy, progress=progress)
    if clinic:
        card = candidate.main.model.card
        detail = f"{card.name}, version {card.version}. {summary(candidate.main)}"
        clinic.audit.add("model trained" if candidate.recipe else "model validated", detail)
    return candidate


def activate(clinic: Clinic, candidate: Candidate, summary: Summary) -> LocalModel:
    """Keep the candidate in the record and use it from now on, if it has passed every check."""
    clinic.require_administrator("activate a model")
    if failed := candidate.main.checks.failed:
        raise Refusal(f"This model cannot be activated. It fails: {', '.join(failed)}.")
    model = candidate.model
    kind: ModelKind = "type" if types_of(model) else "risk"
    current = clinic.models.active(kind)
    policy = candidate.main.checks.policy
    if policy.terms != referral_policy(load_settings()).terms:
        raise Refusal("The referral risk or the prevalence has changed. Validate the model again.")
    if (
        current
        and current.notes["version"] == model.card.version
        and is_judged_for(current, policy)
    ):
        raise Refusal(f"This model is already in use, as {current.name}.")
    if current and current.id != candidate.compared_with:
        raise Refusal(
            f"{current.name} is active, and this model was not compared with it. Train again."
        )
    entry = clinic.models.add(
        name=model.card.name,
        kind=kind,
        file=to_bytes(model),
        notes={
            "recipe": candidate.recipe and asdict(candidate.recipe),
            "offered": candidate.main.offered,
            "version": model.card.version,
            "validation": summary(candidate.main),
            "joins_top_line": model.card.joins_top_line,
            "top_line": model.card.top_line,
            "judged_for": policy.terms,
        },
        trained_on=candidate.fitted_to,
    )
    clinic.models.activate(entry.id)
    return entry


def is_judged_for(entry: LocalModel, policy: ReferralPolicy) -> bool:
    """Whether its place in the top line was earned at this referral risk and prevalence."""
    return tuple(entry.notes.get("judged_for", ())) == policy.terms


def export(clinic: Clinic | None, candidate: Candidate, path: Path) -> None:
    """Write the candidate's file."""
    path = outside_the_program(path)
    if clinic:
        clinic.require_administrator("export a model")
        clinic.audit.add(
            "model exported", f"{candidate.main.model.card.name}, to {path}", Event.COPY
        )
        clinic.models.note_export(candidate.model.card.version, candidate.fitted_to)
    save_model(candidate.model, path)


def _adnex_lacks_only_the_centre(lesion: Findings) -> bool:
    if not lesion.is_empty("oncology_centre"):
        return False
    try:
        adnex(lesion.at_centre(True))
    except Needs:
        return False
    return True


def _active(clinic: Clinic, kind: ModelKind) -> ActiveModel | None:
    if (active := clinic.models.active_model(kind)) is None:
        return None
    entry, model = active
    return ActiveModel(
        entry.id,
        model,
        TypeAdapter(Recipe | None).validate_python(entry.notes["recipe"]),
        tuple(entry.notes["offered"]),
        partial(clinic.models.has_seen, entry.id),
    )
