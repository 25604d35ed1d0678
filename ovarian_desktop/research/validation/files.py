"""Validating and evaluating on a file, for the command line."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from ovarian_desktop.exchange.tables.importing import Imported
from ovarian_desktop.models.file import Model, load_model
from ovarian_desktop.progress import Progress, portion
from ovarian_desktop.record.settings import load_settings
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.predictions import score_predictor
from ovarian_desktop.research.training.files import CaseFile, naming_unread
from ovarian_desktop.research.validation.external import (
    Evaluation,
    ExternalValidation,
    ValidationPlan,
    evaluate,
    parse_cut_off,
    validate,
)
from ovarian_desktop.scores.registry import SCORES
from ovarian_desktop.scores.roma import he4_among


def validate_file(
    file: CaseFile,
    model_files: Sequence[Path],
    scores: Sequence[str],
    subgroups: Sequence[str],
    progress: Progress,
) -> tuple[Imported, ExternalValidation]:
    """A score is a column's header, with "=" and its cut-off if it has one."""
    models = load_models(model_files)
    needed = {*SCORES["adnex"].inputs, "postmenopausal"}
    needed |= {each.field for model in models.values() for each in model.inputs}
    imported, cases = file.read(needed, None, portion(progress, 0, 0.2))
    columns = dict(_column_and_cut_off(text, imported) for text in scores)
    he4 = he4_among(own.name for own in imported.own_fields)
    imported.require(
        set(filter(None, (he4, *map(imported.name_of, [*columns, *subgroups, *needed]))))
    )
    if any(lesion.is_empty("oncology_centre") for lesion in cases.findings):
        at_centre = [lesion.at_centre(True) for lesion in cases.findings]
        with_, without = (score_predictor(SCORES["adnex"], x) for x in (at_centre, cases.findings))
        if with_.scored.any() and not without.scored.any():
            raise Refusal(
                "ADNEX needs to know where these scans were done. Add --oncology-centre or "
                "--other-centre."
            )
    plan = ValidationPlan(models, columns, subgroups, load_settings())
    return imported.using(subgroups), validate(cases, plan, imported, portion(progress, 0.2, 1))


def evaluate_file(path: Path, file: CaseFile, progress: Progress) -> tuple[Imported, Evaluation]:
    model = load_model(path)
    imported, cases = file.read({each.field for each in model.inputs}, model.own_fields, progress)
    with naming_unread(imported):
        return imported, evaluate(model, cases)


def load_models(paths: Iterable[Path]) -> dict[str, Model]:
    """By the file's name without its suffix, or by its whole path where two share a name."""
    files = list(dict.fromkeys(paths))
    stems = [path.stem for path in files]
    return {p.stem if stems.count(p.stem) == 1 else str(p): load_model(p) for p in files}


def _column_and_cut_off(text: str, imported: Imported) -> tuple[str, float | None]:
    column, _, cut_off = text.rpartition("=")
    if not column or imported.name_of(text):
        return text, None
    return column.strip(), parse_cut_off(column, cut_off)
