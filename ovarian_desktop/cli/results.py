"""The options and the output that training, recalibration and validation share."""

import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from ovarian_desktop.cli.console import progress_bar
from ovarian_desktop.progress import Progress, portion
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.saving import refuse_overwriting

if TYPE_CHECKING:
    from ovarian_desktop.exchange.tables.importing import Imported
    from ovarian_desktop.research.training.candidate import Candidate

_PROBLEMS_SHOWN = 5

File = Annotated[Path, typer.Argument(help="A spreadsheet with one row per lesion.")]
Centre = Annotated[
    bool | None,
    typer.Option(
        "--oncology-centre/--other-centre",
        help="For ADNEX, where the file does not say. Left out, the clinic's setting.",
        show_default=False,
    ),
]
Report = Annotated[Path | None, typer.Option(help="Also write the full report, as HTML.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the figures as one JSON object.")]
Name = Annotated[str, typer.Option(help="The model's name.")]
Folder = Annotated[
    Path | None, typer.Option(help="Also write a folder that is ready to submit to a journal.")
]
Subgroups = Annotated[
    list[str] | None,
    typer.Option(help="A column to give the folder's results by. May be repeated."),
]


class CandidateOutputs(NamedTuple):
    model: Path
    report: Path | None
    folder: Path | None
    subgroups: Sequence[str]
    as_json: bool

    def write(
        self,
        inputs: Iterable[Path | None],
        work: Callable[[Progress], tuple["Imported", "Candidate"]],
    ) -> None:
        """Check the paths, do the work, and write its model, even one that fails its checks."""
        from ovarian_desktop.models.file import save_model
        from ovarian_desktop.record.folders import outside_the_program
        from ovarian_desktop.reports.publishing import own_files, write_report
        from ovarian_desktop.reports.training.figures import training_figures
        from ovarian_desktop.reports.training.report import PRIVACY, overview, tripod_report

        folder = self.folder
        refuse_overwriting(
            inputs, [self.model, self.report, *(own_files(folder) if folder else ())]
        )
        outside_the_program(self.model)
        if self.subgroups and not folder:
            raise Refusal("Subgroups are part of the folder: name one with --folder.")
        with progress_bar() as progress:
            imported, candidate = work(portion(progress, 0, 0.4 if folder else 1))
            save_model(candidate.model, self.model)
            if self.report:
                write_report(tripod_report(candidate), self.report)
            if folder:
                from ovarian_desktop.reports.training.submission import write_training_folder

                step = portion(progress, 0.4, 1)
                write_training_folder(candidate, folder, self.subgroups, imported, step)
        show_results(imported, training_figures(candidate), overview(candidate), self.as_json)
        typer.echo(f"Wrote {self.model}. {PRIVACY}", err=True)


def show_results(
    imported: "Imported", figures: dict[str, Any], lines: Iterable[str], as_json: bool
) -> None:
    """Results go to standard output, and all that concerns the file to standard error."""
    remarks = file_remarks(imported)
    remarks += [f"Left out, {reason}: {count:,}." for reason, count in figures["left_out"].items()]
    remarks += [f"Warning: {warning}" for warning in figures["warnings"]]
    typer.echo("\n".join(remarks), err=True)
    figures = {**figures, "notes": imported.notes}
    typer.echo(json.dumps(figures, allow_nan=False) if as_json else "\n".join(lines))


def file_remarks(imported: "Imported") -> list[str]:
    # A column in doubt has a note, which need not be repeated for each of its rows.
    noted = {
        each.column.header
        for each in imported.columns
        if any(question.cells is None for question in each.questions)
    }
    problems = [str(each) for each in imported.problems if each.column not in noted]
    remarks = [imported.summary, *imported.notes, *problems[:_PROBLEMS_SHOWN]]
    if len(problems) > _PROBLEMS_SHOWN:
        remarks.append(f"… and {len(problems) - _PROBLEMS_SHOWN:,} more problems.")
    return remarks
