"""Training and recalibrating on a file, for the command line."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ovarian_desktop.exam.declaration import Field
from ovarian_desktop.exam.parsing import plain
from ovarian_desktop.exam.variables import VARIABLES, variable
from ovarian_desktop.exchange.tables.importing import Imported, read_cases
from ovarian_desktop.exchange.tables.options import NO_OPTIONS, ImportOptions
from ovarian_desktop.models.file import load_model
from ovarian_desktop.progress import Progress, portion
from ovarian_desktop.record.settings import load_settings
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.training.activation import referral_policy
from ovarian_desktop.research.training.adoption import Adoption, adopt
from ovarian_desktop.research.training.candidate import Candidate, train
from ovarian_desktop.research.training.cases import Cases, Source, assemble
from ovarian_desktop.research.training.recipe import Recipe
from ovarian_desktop.scores.registry import SCORES

_INPUT_FIELDS = frozenset(each.field for each in VARIABLES.values())
_NEEDED_BY_SOME = _INPUT_FIELDS | {"exam_date"}
_CORE = (
    "age", "postmenopausal", "ca125", "lesion_mm", "solid_mm", "locules", "papillations",
    "shadows", "ascites", "oncology_centre",
)  # fmt: skip
"""With the default inputs a column in doubt is left out, and a note says so. Without one of these
the model would be a poor one, and ADNEX or RMI no comparator, so the file is refused."""


class CaseFile(NamedTuple):
    path: Path
    options: ImportOptions = NO_OPTIONS
    oncology_centre: bool | None = None
    """For rows that do not say. Left open, the clinic's setting."""

    def read(
        self,
        needed: Collection[str],
        own: Sequence[Field] | None,
        progress: Progress,
        inputs: Collection[str] = (),
    ) -> tuple[Imported, Cases]:
        """A column that can be read in two ways is refused if it is `needed`, or one of `own`."""
        imported = read_cases(
            self.path,
            self.options,
            own=own,
            inputs=inputs,
            optional=_NEEDED_BY_SOME.difference(needed),
            progress=progress,
        )
        if all(lesion.is_empty("outcome") for lesion in imported.findings):
            raise Refusal(
                f"{self.path.name} holds no outcome. Name its column with --outcome, and the "
                f"value that means cancer with --malignant. {imported.unread}".strip()
            )
        centre = self.oncology_centre
        centre = load_settings().oncology_centre if centre is None else centre
        return imported, assemble([Source.of_file(self.path.name, imported)], centre)


def train_on_file(
    file: CaseFile, recipe: Recipe, name: str, progress: Progress
) -> tuple[Imported, Candidate]:
    """The recipe's inputs may be the file's headers."""
    needed = {"exam_date"} if recipe.validation == "temporal" else set()
    imported, cases = file.read(needed, None, portion(progress, 0, 0.1), recipe.inputs)
    recipe = replace(recipe, inputs=named_inputs(recipe.inputs, imported))
    policy, step = referral_policy(load_settings()), portion(progress, 0.1, 1)
    with naming_unread(imported):
        return imported, train(cases, recipe, name=name, policy=policy, progress=step)


def named_inputs(texts: Sequence[str], imported: Imported) -> tuple[str, ...]:
    """The variables that these headers or symbols stand for. None may be in doubt."""
    inputs = tuple(name for text in texts for name in _variables(text, imported))
    try:
        imported.require({variable(name).field for name in inputs} or _CORE)
    except Refusal as doubt:
        raise Refusal(f"{doubt}\nOr name other inputs with --inputs.") from doubt
    return inputs


def read_for_adoption(
    file: CaseFile, adoption: Adoption, progress: Progress
) -> tuple[Imported, Cases]:
    model = adoption.imported
    needed = {each.field for each in model.inputs} if model else SCORES["adnex"].inputs
    return file.read(needed, model.own_fields if model else (), progress)


def recalibrate_on_file(
    file: CaseFile, model: Path | None, name: str, progress: Progress
) -> tuple[Imported, Candidate]:
    """ADNEX, or the model in a file."""
    adoption = Adoption(load_model(model) if model else None, recalibrate=True)
    imported, cases = read_for_adoption(file, adoption, portion(progress, 0, 0.3))
    policy, step = referral_policy(load_settings()), portion(progress, 0.3, 1)
    with naming_unread(imported):
        return imported, adopt(cases, adoption, name=name, policy=policy, progress=step)


@contextmanager
def naming_unread(imported: Imported) -> Iterator[None]:
    """What a refusal finds lacking may be in a column that was not read."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{refusal} {imported.unread}".strip()) from refusal


def _variables(text: str, imported: Imported) -> list[str]:
    """What a header, a field's name or a paper's symbol stands for. A choice is several."""
    name = imported.name_of(text) or text
    if name in (own.name for own in imported.own_fields):
        return [name]
    found = [each for each in VARIABLES if plain(each) == plain(name)] or [
        each.name for each in VARIABLES.values() if plain(each.field) == plain(name)
    ]
    if not found:
        fields = _INPUT_FIELDS | VARIABLES.keys()
        usable = ", ".join(
            each.column.header
            for each in imported.columns
            if each.field and (each.is_own or each.field.name in fields)
        )
        raise Refusal(
            f"“{text}” cannot be an input. These columns can: {usable}. {imported.unread}".strip()
        )
    return found
