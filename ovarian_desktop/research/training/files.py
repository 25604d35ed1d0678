"""Training and evaluating on a file, for the command line."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ovarian_desktop.exam.declaration import Field
from ovarian_desktop.exam.parsing import plain
from ovarian_desktop.exam.variables import VARIABLES, variable
from ovarian_desktop.exchange.tables.importing import Imported, read_cases
from ovarian_desktop.exchange.tables.options import NO_OPTIONS, ImportOptions
from ovarian_desktop.models.file import save_model
from ovarian_desktop.progress import Progress, portion
from ovarian_desktop.record.folders import outside_the_program
from ovarian_desktop.record.settings import load_settings
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.research.training.candidate import Candidate, train
from ovarian_desktop.research.training.cases import Cases, Source, assemble
from ovarian_desktop.research.training.recipe import Recipe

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
        self, needed: Collection[str], own: Sequence[Field] | None, progress: Progress
    ) -> tuple[Imported, Cases]:
        """A column that can be read in two ways is refused if it is `needed`, or one of `own`."""
        imported = read_cases(
            self.path,
            self.options,
            own=own,
            optional=_NEEDED_BY_SOME.difference(needed),
            progress=progress,
        )
        if all(lesion.is_empty("outcome") for lesion in imported.findings):
            raise Refusal(
                f"{self.path.name} holds no outcome. Name its column with --outcome, and the "
                "value that means cancer with --malignant."
            )
        centre = self.oncology_centre
        centre = load_settings().oncology_centre if centre is None else centre
        return imported, assemble([Source.of_file(self.path.name, imported)], centre)


def train_on_file(
    file: CaseFile, recipe: Recipe, name: str, output: Path, progress: Progress
) -> tuple[Imported, Candidate]:
    """The recipe's inputs may be the file's headers. The model is written even if it fails."""
    outside_the_program(output)
    needed = {"exam_date"} if recipe.validation == "temporal" else set()
    imported, cases = file.read(needed, None, portion(progress, 0, 0.1))
    inputs = tuple(name for text in recipe.inputs for name in _variables(text, imported))
    try:
        imported.require({variable(name).field for name in inputs} or _CORE)
    except Refusal as doubt:
        raise Refusal(f"{doubt}\nOr name other inputs with --inputs.") from doubt
    recipe = replace(recipe, inputs=inputs)
    candidate = train(cases, recipe, name=name, progress=portion(progress, 0.1, 1))
    save_model(candidate.model, output)
    return imported, candidate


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
        raise Refusal(f"“{text}” cannot be an input. These columns can: {usable}.")
    return found
