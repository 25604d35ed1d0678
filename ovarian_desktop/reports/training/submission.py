"""A candidate's folder for a journal."""

from collections.abc import Iterable
from pathlib import Path

from ovarian_desktop.exchange.tables.importing import Imported
from ovarian_desktop.progress import Progress, portion, silent
from ovarian_desktop.reports.submission.folder import write_submission
from ovarian_desktop.reports.training.checks import results_of
from ovarian_desktop.reports.training.report import tripod_report
from ovarian_desktop.research.training.candidate import Candidate
from ovarian_desktop.research.training.top_line import CANDIDATE
from ovarian_desktop.research.validation.candidate_imputation import imputed_validation
from ovarian_desktop.research.validation.subgroups import groups_of


def write_training_folder(
    candidate: Candidate,
    folder: Path,
    subgroups: Iterable[str] = (),
    imported: Imported | None = None,
    progress: Progress = silent,
) -> Path:
    """`subgroups` are fields, or columns of the `imported` file. Returns the report's path."""
    main = candidate.main
    return write_submission(
        tripod_report(candidate),
        main.tested,
        results_of(main),
        CANDIDATE,
        folder,
        models=[candidate.model],
        groups=groups_of(main.tested, subgroups, imported),
        imputed=imputed_validation(candidate, portion(progress, 0, 0.5)),
        progress=portion(progress, 0.5, 1),
    )
