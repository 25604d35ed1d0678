"""The results by menopause, without borderline tumours, and by the chosen columns."""

from collections.abc import Iterator, Mapping

from ovarian_desktop.evaluation.predictions import Predictions
from ovarian_desktop.reports.charts import ForestChart
from ovarian_desktop.reports.document import Block, Figure, Paragraph, Table
from ovarian_desktop.reports.results import FEWEST, MENOPAUSE, SCORE_HEADINGS, ResultsReport
from ovarian_desktop.reports.wording import decimal_interval
from ovarian_desktop.research.validation.subgroups import Grouping


def subgroups(
    results: ResultsReport, subject: str, groups: Mapping[str, Grouping]
) -> Iterator[Block]:
    table = results.table
    menopause = {MENOPAUSE[value]: part for value, part in table.by("postmenopausal").items()}
    if menopause:
        yield _table("subgroups-menopause", "By menopause", results, menopause)
    else:
        yield Paragraph("The cases do not say who is past the menopause.")
    drawn = {"All cases": table, **menopause}
    if (borderline := table.attributes["outcome"] == "borderline").any():
        drawn |= (without := {"Without borderline tumours": table.take(~borderline)})
        yield _table("without-borderline", "Without borderline tumours", results, without)
    else:
        yield Paragraph(
            "No tumour is recorded as borderline, so there is no analysis without them."
        )
    for number, (title, grouping) in enumerate(groups.items(), 1):
        parts = {label: table.take(grouping.labels == label) for label in grouping.order}
        drawn |= {f"{title}: {label}": part for label, part in parts.items()}
        yield _table(f"subgroups-{number}", f"By {title}", results, parts)
    areas = {
        f"{label} (n = {part[subject].scored.sum():,})": area
        for label, part in drawn.items()
        if (area := part.auc(subject, FEWEST))
    }
    if len(areas) > 1:
        yield Figure(
            "subgroups",
            f"AUC of {results.in_a_sentence(subject)} by subgroup",
            ForestChart(areas, "AUC"),
            "With 95% intervals. The line marks all cases.",
        )


def _table(
    name: str, title: str, results: ResultsReport, parts: Mapping[str, Predictions]
) -> Table:
    rows = []
    for label, part in parts.items():
        for id in part.ids:
            fit = part.slope_and_intercept(id, FEWEST)
            cells = (*results.on(part).score_cells(id), *(decimal_interval(e, 2) for e in fit))
            rows.append((label, results.name(id), *cells))
    return Table(
        name,
        title,
        ("Subgroup", "Score", *SCORE_HEADINGS, "Calibration slope", "Calibration intercept"),
        rows,
        f"Each score at its own cut-off, and a model at 10%. An AUC needs {FEWEST} cases of each "
        "outcome. A case of unknown subgroup is in none. In brackets: the 95% interval.",
        labels=2,
    )
